//! Separating the titles and the header at the top of a file from its data.

use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::input::text::number::{is_missing, is_number};
use crate::input::text::sample::{Sample, SampleRow, filled_width};
use crate::support::text::quoted;

/// Nobody writes a longer preamble without marking it as comments.
pub const MOST_TITLES: usize = 30;

pub use crate::support::text::normalise;

/// The words and numbers of a name, in lower case: `sessionIndex_2` gives `session`, `index` and
/// `2`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        let starts_word = character.is_uppercase() && previous.is_lowercase();
        if starts_word || character.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() {
            character
        } else {
            ' '
        });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// What a reader knows of its files' headers.
#[derive(Clone, Copy)]
pub struct HeaderRule<'a> {
    /// Whether there is a header, if the user has said.
    pub given: Option<bool>,
    /// Whether a heading is one that the reader understands.
    pub is_name: &'a dyn Fn(&str) -> bool,
    /// Whether a word is a value that the reader understands, such as a label.
    pub is_value: &'a dyn Fn(&str) -> bool,
}

impl<'a> HeaderRule<'a> {
    pub fn knowing(is_name: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            given: None,
            is_name,
            is_value: &|_| false,
        }
    }

    fn accepts(&self, row: &SampleRow, below: &[SampleRow], width: usize) -> bool {
        // R writes no heading above its row names.
        let has_row_names = || {
            below
                .iter()
                .map(|other| other.field(0))
                .collect::<foldhash::HashSet<_>>()
                .len()
                == below.len()
        };
        let has_width = row.fields.len() >= width
            || (row.fields.len() + 1 == width && (has_row_names() || is_written_by_r(row, below)));
        let fits = has_width
            && filled_width(&row.fields) <= width
            && (row.filled().count() > 1 || width <= 2);
        match self.given {
            _ if !fits => false,
            Some(has_header) => has_header && row.filled().count() + 1 >= width,
            None if row.has_number() => {
                self.is_numbering(row)
                    && (row.has_word()
                        || row.field(0).is_empty()
                        || width > 8
                        || is_unlike_numbers(row, below))
            }
            None => {
                self.names_a_column(row, below)
                    || (row.fields.len() + 1 == width && is_written_by_r(row, below))
                    || (row.fields.len() == width && self.is_unlike_data(row, below))
            }
        }
    }

    /// Whether `row` is `0,1,2…`, as pandas heads unnamed columns. Some columns may have names.
    pub fn is_numbering(&self, row: &SampleRow) -> bool {
        let (numbers, names): (Vec<_>, Vec<_>) =
            row.filled().partition(|field| is_number(field.as_bytes()));
        let counts_from = |first: usize| {
            numbers
                .iter()
                .zip(first..)
                .all(|(field, n)| *field == n.to_string())
        };
        // Data frames that were put side by side each count from 0.
        let starts_again = numbers.len() > 3
            && numbers[0] == "0"
            && numbers[1..]
                .iter()
                .zip(0..)
                .all(|(field, n): (_, usize)| *field == n.to_string());
        let may_count_from_one = numbers.len() > 8 || !names.is_empty();
        (counts_from(0) || starts_again || (may_count_from_one && counts_from(1)))
            && numbers.len() > usize::from(!names.is_empty())
            && names
                .iter()
                .all(|name| (self.is_name)(name) && !(self.is_value)(name))
    }

    fn names_a_column(&self, row: &SampleRow, below: &[SampleRow]) -> bool {
        row.fields.iter().enumerate().any(|(column, field)| {
            // Files that were joined by `cat` repeat their whole header.
            let mut others = below
                .iter()
                .filter(|other| other.fields != row.fields)
                .map(|other| other.field(column));
            // `target` may head a column of labels, but above other labels it could be a label
            // itself.
            let is_data = others
                .any(|other| other == field || ((self.is_value)(field) && (self.is_value)(other)));
            (self.is_name)(field) && !is_data
        })
    }

    /// Whether `row` has distinct words, one of them above numbers or labels. `ann,None,None` is a
    /// damaged row, not a header.
    fn is_unlike_data(&self, row: &SampleRow, below: &[SampleRow]) -> bool {
        let is_value = |field: &str| is_number(field.as_bytes()) || (self.is_value)(field);
        let heads_values = |column: usize| {
            let values = below
                .iter()
                .filter(|other| is_value(other.field(column)))
                .count();
            2 * values > below.len() && !row.field(column).is_empty()
        };
        let distinct: foldhash::HashSet<_> = row.filled().collect();
        distinct.len() == row.filled().count().max(2)
            && !distinct
                .iter()
                .any(|field| is_value(field) || is_missing(field.as_bytes()))
            && (0..row.fields.len()).any(heads_values)
            && !resembles(row, below)
    }
}

/// R quotes its headings and its row names, and calls columns that have no names `V1`, `V2` or `x`.
fn is_written_by_r(row: &SampleRow, below: &[SampleRow]) -> bool {
    let is_unnamed = |field: &str| field == "x" || (field.len() > 1 && outline(field) == "V");
    row.filled().all(is_unnamed) || (row.is_quoted && below.iter().all(|other| other.is_quoted))
}

/// Whether one of the whole numbers in `row` stands above a column that has none.
fn is_unlike_numbers(row: &SampleRow, below: &[SampleRow]) -> bool {
    let is_whole = |field: &str| {
        field
            .trim_start_matches('-')
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    let lacks_whole_numbers = |column: usize| {
        let mut fields = below
            .iter()
            .map(|other| other.field(column))
            .filter(|field| !field.is_empty())
            .peekable();
        fields.peek().is_some() && !fields.any(is_whole)
    };
    (0..row.fields.len()).any(lacks_whole_numbers)
}

/// What stands above the data.
#[derive(Clone, Default)]
pub struct Preamble {
    pub titles: Vec<SampleRow>,
    pub header: Option<SampleRow>,
}

impl Preamble {
    /// Takes the preamble out of `sample`. A row is removed only if it is the header, is above it,
    /// or is unlike any data. So a damaged first row stays, and is reported when it is read.
    pub fn take_from(sample: &mut Sample, rule: HeaderRule) -> Self {
        if let Some(header) = sample.known_header.clone() {
            let titles = Vec::new();
            return Self { titles, header };
        }
        let width = sample.width();
        let rows = &sample.rows;
        let mut header = None;
        for (index, row) in rows.iter().enumerate().take(MOST_TITLES) {
            let below = &rows[index + 1..];
            // A title may read like a header. The real one then follows it.
            let may_follow =
                rule.given.is_none() && !row.has_number() && row.filled().any(rule.is_name);
            if (header.is_none() || may_follow) && rule.accepts(row, below, width) {
                header = Some(index);
            } else if header.is_some()
                || (row.filled().count() == width
                    && (row.filled().any(rule.is_value) || resembles(row, below)))
            {
                break;
            }
        }
        let title_count = header.unwrap_or_else(|| {
            let is_title = |&index: &usize| is_title(&rows[index], &rows[index + 1..], width);
            (0..rows.len().saturating_sub(1).min(MOST_TITLES))
                .take_while(is_title)
                .count()
        });
        let titles = sample.rows.drain(..title_count).collect();
        let mut header = header.map(|_| sample.rows.remove(0));
        if let Some(header) = &mut header {
            sample.rows.retain(|row| row.fields != header.fields);
            if header.fields.len() < width {
                Arc::make_mut(&mut header.fields).insert(0, String::new());
            }
        }
        Self { titles, header }
    }

    /// The line after the last title or the header.
    pub fn first_line_of_data(&self) -> u64 {
        self.header
            .as_ref()
            .or(self.titles.last())
            .map_or(1, |row| row.line + 1)
    }
}

fn is_title(row: &SampleRow, below: &[SampleRow], width: usize) -> bool {
    let words = || {
        row.filled()
            .flat_map(|field| field.split([' ', '\t', ',', ';']))
    };
    let has_fraction = words().any(|word| word.contains('.') && is_number(word.as_bytes()));
    let has_prose = words().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 2);
    let filled = row.filled().count();
    let has_other_shape = if row.fields.len() == width {
        filled == 1 && width > 1
    } else {
        filled != width
    };
    let data: Vec<_> = below
        .iter()
        .filter(|row| row.fields.len() == width)
        .cloned()
        .collect();
    let is_mostly_numbers =
        2 * words().filter(|word| is_number(word.as_bytes())).count() > words().count().max(2);
    has_prose && has_other_shape && !has_fraction && !is_mostly_numbers && !resembles(row, &data)
}

/// `text` without its digits, which is the same for the ids of one kind.
pub fn outline(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether a word of `row`, digits aside, is also a field of the data, or has the extension of one.
pub fn resembles(row: &SampleRow, data: &[SampleRow]) -> bool {
    let likeness = |text: &str| {
        let extension = text
            .rfind('.')
            .map(|dot| &text[dot..])
            .filter(|ending| (4..=5).contains(&ending.len()));
        outline(extension.unwrap_or(text))
    };
    let words = row
        .filled()
        .flat_map(|field| field.split([' ', '\t', ',', ';']));
    let ours: foldhash::HashSet<_> = words
        .map(likeness)
        .filter(|word| word.chars().any(char::is_alphabetic))
        .collect();
    let others = data
        .iter()
        .filter(|other| other.filled().count() > 1 && other.fields != row.fields);
    ours.is_empty()
        || others
            .flat_map(SampleRow::filled)
            .any(|field| ours.contains(&likeness(field)))
}

/// Fails on a name such as `total`, which marks a spreadsheet's summary row.
pub fn refuse_total(name: &[u8]) -> Result<()> {
    let is_total = ["total", "totals", "average", "mean"]
        .iter()
        .any(|word| name.eq_ignore_ascii_case(word.as_bytes()));
    ensure!(
        !is_total,
        MalformedRow,
        "{} seems to sum up the other rows; remove it, or give it another name",
        quoted(name)
    );
    Ok(())
}
