//! The values of a Parquet column, whatever their type, as cells.

use std::fmt::Write;

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use crate::error::Result;
use crate::input::tables::cell::Cell;
use crate::input::tables::parquet::file::cause_of;
use crate::input::tables::parquet::pages::Pages;

/// What the stored integers or bytes of a column stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum LogicalKind {
    Plain,
    Unsigned,
    /// A decimal number with this many digits after the point.
    Decimal(i32),
    Half,
    Uuid,
    /// A date or a time, which must not be taken for a score or a feature.
    Time,
}

impl LogicalKind {
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, DECIMAL) => Self::Decimal(column.type_scale()),
            (_, UINT_32 | UINT_64) => Self::Unsigned,
            (Some(LogicalType::Time { .. } | LogicalType::Timestamp { .. }), _)
            | (_, DATE | TIME_MILLIS | TIME_MICROS | TIMESTAMP_MILLIS | TIMESTAMP_MICROS) => {
                Self::Time
            }
            _ => Self::Plain,
        }
    }

    #[inline(always)]
    fn of_integer(self, value: i64, unsigned: u64, text: &mut String) -> Cell<'_> {
        match self {
            Self::Unsigned => Cell::Unsigned(unsigned),
            Self::Decimal(scale @ 1..) => Cell::Double(value as f64 / 10_f64.powi(scale)),
            Self::Time => written(text, format_args!("t{value}")),
            _ => Cell::Signed(value),
        }
    }

    #[inline(always)]
    fn of_bytes<'a>(self, bytes: &'a [u8], text: &'a mut String) -> Cell<'a> {
        match (self, bytes) {
            (Self::Half, &[low, high]) => {
                Cell::Single(half::f16::from_le_bytes([low, high]).into())
            }
            (Self::Decimal(scale), [first, rest @ ..]) => {
                let value = rest.iter().fold(i128::from(*first as i8), |value, &byte| {
                    value << 8 | i128::from(byte)
                });
                match i64::try_from(value) {
                    Ok(small) => self.of_integer(small, 0, text),
                    Err(_) => Cell::Double(value as f64 / 10_f64.powi(scale)),
                }
            }
            (Self::Uuid, _) => {
                let id = bytes.iter().fold(0, |id, &byte| id << 8 | u128::from(byte));
                let part = |shift: u32, bits: u32| id >> shift & ((1 << bits) - 1);
                let [a, b, c, d, e] = [
                    part(96, 32),
                    part(80, 16),
                    part(64, 16),
                    part(48, 16),
                    part(0, 48),
                ];
                written(
                    text,
                    format_args!("{a:08x}-{b:04x}-{c:04x}-{d:04x}-{e:012x}"),
                )
            }
            _ => Cell::Text(bytes),
        }
    }
}

fn written<'a>(text: &'a mut String, value: std::fmt::Arguments) -> Cell<'a> {
    text.clear();
    text.write_fmt(value).expect("a string takes any text");
    Cell::Text(text.as_bytes())
}

pub fn holds_numbers(column: &ColumnDescriptor) -> bool {
    match (LogicalKind::of(column), column.physical_type()) {
        (LogicalKind::Half | LogicalKind::Decimal(_), _) => true,
        (LogicalKind::Time, _) => false,
        (_, stored) => matches!(
            stored,
            Type::INT32 | Type::INT64 | Type::FLOAT | Type::DOUBLE
        ),
    }
}

/// A reader with the values of the rows that it read last.
pub struct Values {
    reader: ColumnReader,
    meaning: LogicalKind,
    /// The definition level of each value or null: how much of its path is present. Empty if
    /// nothing can be null.
    pub definitions: Vec<i16>,
    /// The repetition level of each value or null: the depth of the list that it continues. 0
    /// starts a row.
    pub repetitions: Vec<i16>,
    flags: Vec<bool>,
    pub integers: Vec<i32>,
    longs: Vec<i64>,
    times: Vec<Int96>,
    singles: Vec<f32>,
    doubles: Vec<f64>,
    texts: Vec<ByteArray>,
    blocks: Vec<FixedLenByteArray>,
}

/// Runs `$action` with the reader of whichever type, and the list of that type.
macro_rules! with_reader {
    ($values:ident, |$reader:ident, $list:pat_param| $action:expr) => {
        with_reader!($values, $reader, $list, $action, BoolColumnReader flags, Int32ColumnReader integers,
            Int64ColumnReader longs, Int96ColumnReader times, FloatColumnReader singles,
            DoubleColumnReader doubles, ByteArrayColumnReader texts,
            FixedLenByteArrayColumnReader blocks)
    };
    ($values:ident, $reader:ident, $list:pat_param, $action:expr, $($variant:ident $field:ident),*) => {
        match &mut $values.reader {
            $(ColumnReader::$variant($reader) => {
                let $list = &mut $values.$field;
                $action
            })*
        }
    };
}

impl Values {
    pub fn new(column: ColumnDescPtr, pages: Pages) -> Self {
        Self {
            meaning: LogicalKind::of(&column),
            reader: get_column_reader(column, Box::new(pages)),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            flags: Vec::new(),
            integers: Vec::new(),
            longs: Vec::new(),
            times: Vec::new(),
            singles: Vec::new(),
            doubles: Vec::new(),
            texts: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// Reads up to `rows` rows. Returns the numbers of rows and of non-null values read.
    pub fn read(&mut self, rows: usize) -> Result<(usize, usize)> {
        self.definitions.clear();
        self.repetitions.clear();
        let read = with_reader!(self, |reader, list| {
            list.clear();
            reader.read_records(
                rows,
                Some(&mut self.definitions),
                Some(&mut self.repetitions),
                list,
            )
        });
        read.map(|(rows, values, _)| (rows, values))
            .map_err(cause_of)
    }

    pub fn skip(&mut self, rows: usize) -> Result<usize> {
        with_reader!(self, |reader, _| reader.skip_records(rows)).map_err(cause_of)
    }

    /// Visits the values that are not null, in order.
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut(Cell)) {
        let (meaning, text) = (self.meaning, &mut String::new());
        // Only the list of the column's type holds anything.
        for &flag in &self.flags {
            visit(Cell::Flag(flag));
        }
        for &value in &self.integers {
            visit(meaning.of_integer(value.into(), (value as u32).into(), text));
        }
        for &value in &self.longs {
            visit(meaning.of_integer(value, value as u64, text));
        }
        for time in &self.times {
            visit(LogicalKind::Time.of_integer(time.to_micros(), 0, text));
        }
        for &value in &self.singles {
            visit(Cell::Single(value));
        }
        for &value in &self.doubles {
            visit(Cell::Double(value));
        }
        for bytes in &self.texts {
            visit(meaning.of_bytes(bytes.data(), text));
        }
        for bytes in &self.blocks {
            visit(meaning.of_bytes(bytes.data(), text));
        }
    }
}
