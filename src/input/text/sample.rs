//! The first rows of a file, from which its separator, decimal mark and layout are recognised.

use std::sync::Arc;

use crate::input::tables::row::Row;
use crate::input::text::blocks::Block;
use crate::input::text::number::{Decimal, could_be_thousands, is_number};
use crate::input::text::separator::Separator;
use crate::input::text::split::split;

/// Separators and decimal marks take far fewer rows to recognise than a column's role.
const ROWS_FOR_PUNCTUATION: usize = 40;

#[derive(Clone, Debug)]
pub struct SampleRow {
    pub line: u64,
    pub fields: Arc<Vec<String>>,
    /// Whether the line starts with a quote.
    pub is_quoted: bool,
}

impl SampleRow {
    pub fn of(row: &Row) -> Self {
        Self {
            line: row.line,
            fields: Arc::new((0..row.width()).map(|column| row.text(column)).collect()),
            is_quoted: row.raw().starts_with(b"\""),
        }
    }

    /// The field, or nothing where the row is too short.
    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields
            .iter()
            .map(String::as_str)
            .filter(|field| !field.is_empty())
    }

    pub fn has_number(&self) -> bool {
        self.filled().any(|field| is_number(field.as_bytes()))
    }

    pub fn has_word(&self) -> bool {
        self.filled().any(|field| !is_number(field.as_bytes()))
    }
}

/// How many fields there are without the empty ones that spreadsheets pad rows with.
pub fn filled_width(fields: &[String]) -> usize {
    fields
        .iter()
        .rposition(|field| !field.is_empty())
        .map_or(0, |last| last + 1)
}

/// Rows other than empty ones and comments, under one separator.
#[derive(Clone)]
pub struct Sample {
    pub separator: Separator,
    pub rows: Vec<SampleRow>,
    /// Whether the file has no other rows.
    pub is_complete: bool,
    /// The header or its absence, if the format itself states that.
    pub known_header: Option<Option<SampleRow>>,
}

impl Sample {
    pub fn first_rows(block: &Block, separator: Separator, limit: usize) -> Self {
        let mut rows = Vec::new();
        let _ = split(block, separator, &mut |lines| {
            // A line that cannot be split is reported later, when the whole file is read.
            let data = lines
                .iter()
                .flat_map(|lines| (0..lines.len()).map(|index| lines.row(index)))
                .filter(Row::is_data);
            rows.extend(data.take(limit - rows.len()).map(|row| SampleRow::of(&row)));
            if rows.len() < limit { Ok(()) } else { Err(()) }
        });
        Self {
            separator,
            rows,
            is_complete: false,
            known_header: None,
        }
    }

    /// The commonest number of fields, among rows with a number if there are any.
    pub fn width(&self) -> usize {
        let mut widths: Vec<_> = self
            .rows
            .iter()
            .filter(|row| row.has_number())
            .map(|row| row.fields.len())
            .collect();
        if 2 * widths.len() < self.rows.len().saturating_sub(4) || widths.is_empty() {
            widths = self.rows.iter().map(|row| row.fields.len()).collect();
        }
        widths.sort_unstable();
        widths
            .chunk_by(PartialEq::eq)
            .max_by_key(|same| same.len())
            .map_or(0, |same| same[0])
    }

    pub fn decimal(&self) -> Decimal {
        let numbers_with = |mark: char| {
            let fields = self
                .rows
                .iter()
                .take(ROWS_FOR_PUNCTUATION)
                .flat_map(SampleRow::filled);
            fields.filter(move |field| field.contains(mark) && is_number(field.as_bytes()))
        };
        let settles = |mark: u8| {
            numbers_with(mark.into()).any(|field| !could_be_thousands(field.as_bytes(), mark))
        };
        let is_mixed_with_whole = |mark: char| {
            let holds = |column: usize, test: &dyn Fn(&[u8]) -> bool| {
                self.rows
                    .iter()
                    .any(|row| test(row.field(column).as_bytes()))
            };
            (0..self.width()).any(|column| {
                holds(column, &|field| could_be_thousands(field, mark as u8))
                    && holds(column, &|field| {
                        !field.is_empty() && field.iter().all(u8::is_ascii_digit)
                    })
            })
        };
        // Among semicolons either mark is usual. Where a mark may separate thousands, the other one
        // is chosen, so that the doubtful number is refused with its line.
        if settles(b'.') {
            Decimal::Point
        } else if settles(b',') {
            Decimal::Comma
        } else if self.separator != Separator::Semicolon || is_mixed_with_whole(',') {
            Decimal::Point
        } else if is_mixed_with_whole('.') {
            Decimal::Comma
        } else if numbers_with(',').chain(numbers_with('.')).next().is_some() {
            Decimal::Undecided
        } else {
            Decimal::Point
        }
    }

    fn count(&self, is_good: impl Fn(&SampleRow) -> bool) -> usize {
        self.rows
            .iter()
            .filter(|row| row.fields.len() > 1 && is_good(row))
            .count()
    }

    fn is_even(&self) -> bool {
        let mut rows = self.rows.iter().filter(|row| row.has_number());
        let width = rows.next().map(|row| row.fields.len());
        rows.all(|row| Some(row.fields.len()) == width)
    }

    /// Whether this separator splits every row alike, while spaces would give at most one number in
    /// each, as in `s01,Site 1`.
    fn explains_better_than(&self, spaces: &Self) -> bool {
        let numbers = |row: &SampleRow| {
            row.filled()
                .filter(|field| is_number(field.as_bytes()))
                .count()
        };
        let is_alike =
            |row: &SampleRow| row.fields.len() == self.rows[self.rows.len() - 1].fields.len();
        !self.rows.is_empty()
            && self.count(is_alike) + 1 >= self.rows.len().max(2)
            && spaces.rows.iter().all(|row| numbers(row) <= 1)
    }

    /// Whether splitting at spaces leaves every comma inside a number, as in `a a x 3,5`.
    fn has_only_decimal_commas(&self) -> bool {
        let with_comma =
            |row: &&SampleRow| row.has_number() && row.filled().any(|field| field.contains(','));
        let is_decimal = |field: &str| {
            is_number(field.as_bytes()) && !field.ends_with(',') && !field.starts_with(',')
        };
        let mut rows = self.rows.iter().filter(with_comma).peekable();
        rows.peek().is_some()
            && rows.all(|row| {
                row.fields.len() > 1
                    && row
                        .filled()
                        .all(|field| !field.contains(',') || is_decimal(field))
            })
    }
}

/// The separators that could be this file's, the likeliest first. Never empty.
pub fn likely_separators(block: &Block) -> Vec<Separator> {
    let occurs = |separator: &Separator| {
        *separator == Separator::Spaces
            || memchr::memchr(separator.bytes()[0], block.text()).is_some()
    };
    let present: Vec<_> = Separator::ALL.into_iter().filter(occurs).collect();
    if present.len() == 1 {
        return present;
    }
    let samples: Vec<_> = present
        .iter()
        .map(|&separator| Sample::first_rows(block, separator, ROWS_FOR_PUNCTUATION))
        .collect();
    let spaces = samples.last().expect("spaces are always tried");
    let most = |count: &dyn Fn(&Sample) -> usize| samples.iter().map(count).max().unwrap_or(0);
    let with_numbers = |sample: &Sample| sample.count(SampleRow::has_number);
    let with_fields = |sample: &Sample| sample.count(|_| true);
    // Key files and label files may hold no numbers, apart from one in a title.
    let merit: &dyn Fn(&Sample) -> usize = if 4 * most(&with_numbers) > most(&with_fields) {
        &with_numbers
    } else {
        &with_fields
    };
    let best = most(merit);
    let is_likely = |sample: &&Sample| match sample.separator {
        Separator::Spaces => true,
        _ if 2 * merit(sample) <= best && !sample.explains_better_than(spaces) => false,
        Separator::Comma => !spaces.has_only_decimal_commas(),
        // Tabs that line up columns come in varying numbers.
        Separator::Tab => sample.is_even() || !spaces.is_even(),
        _ => true,
    };
    samples
        .iter()
        .filter(is_likely)
        .map(|sample| sample.separator)
        .collect()
}
