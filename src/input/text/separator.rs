//! What stands between the fields of a row.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Semicolon,
    Tab,
    Comma,
    Bar,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    /// The separators, starting with the least likely to occur inside a field.
    pub const ALL: [Self; 5] = [
        Self::Semicolon,
        Self::Tab,
        Self::Comma,
        Self::Bar,
        Self::Spaces,
    ];

    pub fn bytes(self) -> [u8; 2] {
        match self {
            Self::Semicolon => [b';'; 2],
            Self::Tab => [b'\t'; 2],
            Self::Comma => [b','; 2],
            Self::Bar => [b'|'; 2],
            Self::Spaces => [b' ', b'\t'],
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Semicolon => "semicolons",
            Self::Tab => "tabs",
            Self::Comma => "commas",
            Self::Bar => "vertical bars",
            Self::Spaces => "spaces",
        })
    }
}
