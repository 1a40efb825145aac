//! A text column that is held in memory, with each distinct value stored once.

use std::ops::Range;

use crate::support::names::Names;
/// A dictionary-encoded column. Without codes it is absent, and each of its values is empty.
#[derive(Clone, Default)]
pub struct TextColumn {
    pub names: Names,
    pub codes: Vec<u32>,
}

impl TextColumn {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut column = Self::default();
        values.into_iter().for_each(|value| column.push(value));
        column
    }

    pub fn is_absent(&self) -> bool {
        self.codes.is_empty()
    }

    #[inline(always)]
    pub fn push(&mut self, value: &[u8]) {
        // Neighbouring rows often share a value.
        let last = self.codes.last().copied().unwrap_or_default();
        self.codes.push(self.names.number_like(last, [value]));
    }

    /// Fills the column up to `length` with empty values.
    pub fn pad(&mut self, length: usize) {
        if self.codes.len() < length {
            self.codes.resize(length, self.names.number([b""]));
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> &[u8] {
        self.codes
            .get(row)
            .map_or(&[], |&code| self.names.get(code)[0])
    }

    /// The values of some rows, as a batch holds them; none if the column is absent.
    pub fn texts(&self, rows: Range<usize>) -> Option<Vec<&[u8]>> {
        (!self.is_absent()).then(|| {
            self.codes[rows]
                .iter()
                .map(|&code| self.names.get(code)[0])
                .collect()
        })
    }

    /// Whether both columns have the same value in each row.
    pub fn equals(&self, other: &Self) -> bool {
        let ours: Vec<_> = other
            .names
            .iter()
            .map(|name| self.names.find([name]))
            .collect();
        self.codes
            .iter()
            .map(|&code| Some(code))
            .eq(other.codes.iter().map(|&code| ours[code as usize]))
    }

    pub fn bytes_held(&self) -> usize {
        self.names.bytes_held() + size_of_val(&self.codes[..])
    }
}
