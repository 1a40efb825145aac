//! One value of a typed file, such as Parquet.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Flag(bool),
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Text(&'a [u8]),
}

impl Cell<'_> {
    /// NaN for anything but a number or a flag.
    #[inline(always)]
    pub fn number(self) -> f64 {
        match self {
            Self::Missing | Self::Text(_) => f64::NAN,
            Self::Flag(flag) => u8::from(flag).into(),
            Self::Signed(number) => number as f64,
            Self::Unsigned(number) => number as f64,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
        }
    }

    /// The value, if it is a whole number. A label or an id is often stored as 3.0.
    #[inline(always)]
    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Signed(number) => Some(number),
            Self::Unsigned(number) => number.try_into().ok(),
            Self::Single(_) | Self::Double(_) => {
                let (number, whole) = (self.number(), self.number() as i64);
                (number == whole as f64 && number.abs() < 1e18).then_some(whole)
            }
            Self::Missing | Self::Flag(_) | Self::Text(_) => None,
        }
    }

    /// Appends the value as a text file would have it.
    pub fn write(self, text: &mut Vec<u8>) {
        let (mut integer, mut fraction) = (itoa::Buffer::new(), zmij::Buffer::new());
        let written = match (self, self.whole()) {
            (_, Some(whole)) => integer.format(whole),
            (Self::Text(bytes), _) => return text.extend_from_slice(bytes.trim_ascii()),
            (Self::Flag(true), _) => "true",
            (Self::Flag(false), _) => "false",
            (Self::Unsigned(number), _) => integer.format(number),
            (Self::Single(number), _) => fraction.format(number),
            (Self::Double(number), _) => fraction.format(number),
            (Self::Missing | Self::Signed(_), _) => "",
        };
        text.extend_from_slice(written.as_bytes());
    }
}
