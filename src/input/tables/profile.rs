//! What each column of a table holds, judged by its first rows. Every reader chooses its layout
//! from this.

use crate::error::question::Answer;
use crate::error::{OrFail, Question, Result, error};
use crate::input::tables::header::{HeaderRule, Preamble, normalise};
use crate::input::text::number::{Decimal, is_missing};
use crate::input::text::sample::{Sample, SampleRow, filled_width};
use crate::input::text::separator::Separator;
use crate::report::Reading;
use crate::support::text::{first_few, quoted, suits_an_answer};

/// What most rows of a column hold. One damaged row is thus reported, and does not change the
/// layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Empty,
    Text,
    /// Whole numbers that rise by one from row to row.
    Counter,
    WholeNumbers,
    Fractions,
}

#[derive(Clone)]
pub struct Column {
    /// The heading as written. Empty if there is no header, or it only numbers the columns.
    pub heading: String,
    /// The heading, normalised.
    pub name: String,
    pub content: Content,
    /// The distinct values, in the order of their first rows, each with the number of rows that
    /// hold it.
    pub values: Vec<(String, usize)>,
}

impl Column {
    fn new<'a>(heading: &str, fields: impl Iterator<Item = &'a str>) -> Self {
        let mut places = foldhash::HashMap::default();
        let mut values: Vec<(String, usize)> = Vec::new();
        for field in fields.filter(|field| !field.is_empty()) {
            let place = *places.entry(field).or_insert(values.len());
            if place == values.len() {
                values.push((field.to_owned(), 0));
            }
            values[place].1 += 1;
        }
        Self {
            heading: heading.to_owned(),
            name: normalise(heading),
            content: content_of(&values),
            values,
        }
    }

    pub fn distinct(&self) -> impl Iterator<Item = &str> + Clone {
        self.values.iter().map(|(value, _)| value.as_str())
    }

    /// How many rows hold a value that passes `test`.
    pub fn count(&self, test: impl Fn(&str) -> bool) -> usize {
        self.values
            .iter()
            .filter(|(value, _)| test(value))
            .map(|(_, rows)| rows)
            .sum()
    }

    pub fn has_repeats(&self) -> bool {
        self.values.iter().any(|(_, rows)| *rows > 1)
    }

    pub fn holds_numbers(&self) -> bool {
        !matches!(self.content, Content::Empty | Content::Text)
    }
}

fn content_of(values: &[(String, usize)]) -> Content {
    let mut numbers = Vec::new();
    let (mut number_rows, mut text_rows) = (0, 0);
    for (value, rows) in values {
        match Decimal::parse_any(value.as_bytes()) {
            Some(number) if !number.is_nan() => {
                numbers.push(number);
                number_rows += rows;
            }
            _ if is_missing(value.as_bytes()) => {}
            _ => text_rows += rows,
        }
    }
    let counts_up =
        numbers.len() == number_rows && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    if values.is_empty() {
        Content::Empty
    } else if text_rows > number_rows {
        Content::Text
    } else if numbers.is_empty() || numbers.iter().any(|number| number.fract() != 0.0) {
        Content::Fractions
    } else if counts_up && numbers.len() > 2 {
        Content::Counter
    } else {
        Content::WholeNumbers
    }
}

/// The top of a table: its titles, its header, and what the columns hold in the first rows.
#[derive(Clone)]
pub struct Profile {
    pub file: String,
    pub separator: Separator,
    pub decimal: Decimal,
    pub preamble: Preamble,
    pub rows: Vec<SampleRow>,
    /// Whether `rows` is the whole table.
    pub is_complete: bool,
    /// Whether the format itself separates the header from the rows.
    pub is_typed: bool,
    pub columns: Vec<Column>,
    /// For each column, whether it is treated as empty.
    is_ignored: Vec<bool>,
}

impl Profile {
    pub fn new(file: &str, sample: Sample, rule: HeaderRule) -> Self {
        Self::ignoring(file, sample, rule, |_, _| false)
    }

    /// Like `new`, but treats as empty the columns whose index and heading pass `is_ignored`.
    pub fn ignoring(
        file: &str,
        mut sample: Sample,
        rule: HeaderRule,
        is_ignored: impl Fn(usize, &str) -> bool,
    ) -> Self {
        let usual_width = sample.width();
        let preamble = Preamble::take_from(&mut sample, rule);
        let decimal = sample.decimal();
        let mut headings = Vec::new();
        let width = if let Some(header) = &preamble.header {
            let is_numbering = rule.is_numbering(header);
            let heading = |field: &String| {
                if is_numbering && field.parse::<usize>().is_ok() {
                    String::new()
                } else {
                    field.clone()
                }
            };
            headings.extend(header.fields.iter().map(heading));
            if sample.known_header.is_some() {
                header.fields.len()
            } else {
                filled_width(&header.fields)
            }
        } else {
            let usual_rows = sample
                .rows
                .iter()
                .filter(|row| row.fields.len() == usual_width);
            usual_rows
                .map(|row| filled_width(&row.fields))
                .max()
                .unwrap_or(usual_width)
        };
        headings.resize(width, String::new());
        let Sample {
            separator,
            rows,
            is_complete,
            known_header,
        } = sample;
        let mut profile = Self {
            file: file.to_owned(),
            separator,
            decimal,
            preamble,
            rows,
            is_complete,
            is_typed: known_header.is_some(),
            columns: Vec::new(),
            is_ignored: headings
                .iter()
                .enumerate()
                .map(|(column, heading)| is_ignored(column, heading))
                .collect(),
        };
        profile.columns = profile.columns_headed(&headings);
        profile
    }

    fn columns_headed(&self, headings: &[String]) -> Vec<Column> {
        let full_rows = self
            .rows
            .iter()
            .filter(|row| row.fields.len() >= headings.len());
        let column = |(index, heading): (usize, &String)| {
            let rows = if self.is_ignored.get(index) == Some(&true) {
                0
            } else {
                usize::MAX
            };
            Column::new(
                heading,
                full_rows.clone().take(rows).map(|row| row.field(index)),
            )
        };
        headings.iter().enumerate().map(column).collect()
    }

    /// Judges the columns by the rows that pass `test` alone, if there are any.
    pub fn narrow(&mut self, test: impl Fn(&SampleRow) -> bool) {
        if self.rows.iter().any(&test) {
            self.rows.retain(test);
            let headings: Vec<_> = self
                .columns
                .iter()
                .map(|column| column.heading.clone())
                .collect();
            self.columns = self.columns_headed(&headings);
        }
    }

    /// Judges the columns of a table without a header again, after a change to each row.
    pub fn rewrite_rows(&mut self, change: impl Fn(&mut SampleRow)) {
        self.rows.iter_mut().for_each(change);
        let sample = Sample {
            separator: self.separator,
            rows: std::mem::take(&mut self.rows),
            is_complete: false,
            known_header: None,
        };
        let headings = vec![String::new(); sample.width()];
        self.rows = sample.rows;
        self.columns = self.columns_headed(&headings);
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The numbers, from 0, of the columns that pass `test`.
    pub fn columns_where(&self, test: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.width())
            .filter(|&index| test(&self.columns[index]))
            .collect()
    }

    /// The columns that hold anything, apart from a data frame's index of numbers.
    pub fn filled_columns(&self) -> Vec<usize> {
        let mut columns = self.columns_where(|column| column.content != Content::Empty);
        columns.retain(|&column| {
            !self.is_index(column) || self.columns[column].content == Content::Text
        });
        columns
    }

    /// Whether a header gives names to the columns.
    pub fn has_names(&self) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty())
    }

    /// Whether this is the unnamed column of row numbers or row names that pandas and R put first.
    pub fn is_index(&self, column: usize) -> bool {
        let is_unnamed =
            |header: &SampleRow| header.field(0).is_empty() || header.field(0) == "Unnamed: 0";
        column == 0 && self.preamble.header.as_ref().is_some_and(is_unnamed)
    }

    /// Whether the first column holds the numbers that the rows had in a data frame: its index, or
    /// what `reset_index` makes of that.
    pub fn has_row_numbers(&self) -> bool {
        self.columns.first().is_some_and(|first| {
            (self.is_index(0) || first.heading == "index") && first.content != Content::Text
        })
    }

    /// Whether the row numbers show that the rows were sorted or shuffled. Repeated numbers do not,
    /// since concatenated data frames restart theirs.
    pub fn has_shuffled_index(&self) -> bool {
        self.has_row_numbers()
            && !self.columns[0].has_repeats()
            && !self.columns[0]
                .distinct()
                .is_sorted_by_key(|number| number.parse::<i64>().ok())
    }

    /// The column that the user calls by its heading, or by its number from 1.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.trim();
        let normal = normalise(name);
        let exact = self
            .columns
            .iter()
            .position(|column| column.heading == name && !name.is_empty());
        let alike = || {
            self.columns
                .iter()
                .position(|column| column.name == normal && !normal.is_empty())
        };
        let numbered = || {
            name.parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < self.width())
        };
        exact.or_else(alike).or_else(numbered)
    }

    /// Like `find`, but fails if the column that `option` names is missing.
    pub fn require(&self, name: &str, option: &str) -> Result<usize> {
        self.find(name).or_fail(|| {
            error!(
                MissingColumn,
                "{} has no column {} for {option}; {}",
                self.file,
                quoted(name),
                self.list_columns()
            )
        })
    }

    pub fn list_columns(&self) -> String {
        if self.has_names() {
            let named = self.columns_where(|column| !column.name.is_empty());
            let shown = named
                .iter()
                .take(20)
                .map(|&column| quoted(&self.columns[column].heading));
            let more = if named.len() > 20 { ", …" } else { "" };
            format!(
                "its columns are {}{more}",
                shown.collect::<Vec<_>>().join(", ")
            )
        } else {
            format!(
                "it has no names, so its columns go by their numbers, from 1 to {}",
                self.width()
            )
        }
    }

    /// The column's name or number for a suggested option, in a form that `find` accepts.
    pub fn reference(&self, column: usize) -> String {
        let heading = &self.columns[column].heading;
        if suits_an_answer(heading)
            && !heading.starts_with('-')
            && self.find(heading) == Some(column)
        {
            heading.clone()
        } else {
            (column + 1).to_string()
        }
    }

    /// What a message calls a column.
    pub fn mention(&self, column: usize) -> String {
        let heading = &self.columns[column].heading;
        if heading.is_empty() {
            format!("column {}", column + 1)
        } else {
            quoted(heading)
        }
    }

    pub fn mention_all(&self, columns: &[usize]) -> String {
        first_few(
            columns.iter().map(|&column| self.mention(column)),
            columns.len(),
        )
    }

    pub fn question(&self, cause: impl Into<String>, answers: Vec<Answer>) -> Question {
        let first_row = self
            .rows
            .first()
            .map(|row| (row.line, quoted(row.fields.join(" "))));
        Question {
            first_row,
            ..Question::new(&self.file, cause, answers)
        }
    }

    /// The record of having read this table as `layout`, without the `unused` columns.
    pub fn reading(&self, layout: impl Into<String>, unused: &[usize]) -> Reading {
        let mut reading = Reading::new(&self.file, layout);
        for title in &self.preamble.titles {
            let text = title.filled().collect::<Vec<_>>().join(" ");
            reading
                .left_out
                .push(format!("the title {} on line {}", quoted(text), title.line));
        }
        if let Some(header) = &self.preamble.header
            && !self.has_names()
            && !self.is_typed
        {
            reading.left_out.push(format!(
                "the header {} on line {}",
                quoted(header.fields.join(" ")),
                header.line
            ));
        }
        if !unused.is_empty() {
            reading.left_out.push(self.mention_all(unused));
        }
        reading
    }
}

#[cfg(test)]
pub mod tests {
    use super::Content::*;
    use super::*;
    use crate::input::Table;

    pub fn profile(text: &str) -> Profile {
        Table::of_text(text).profile(HeaderRule::knowing(&|name| {
            ["name", "score"].contains(&name)
        }))
    }

    #[test]
    fn each_column_is_judged_by_most_of_its_rows() {
        let profile = profile("7,a,1,0.5,2.0,\n8,b,0,oops,5.0,\n9,4,1,nan,3.0,\n10,c,1,1.5,3.0,\n");
        let contents: Vec<_> = profile
            .columns
            .iter()
            .map(|column| column.content)
            .collect();
        assert_eq!(
            contents,
            [Counter, Text, WholeNumbers, Fractions, WholeNumbers]
        );
    }

    #[test]
    fn a_header_is_told_from_a_first_row() {
        let headers = [
            "name,x\na,b\n",
            "who,what\nann,0.5\n",
            "0,1\n0.9,1\n",
            "name,0,1\na,3,4\n",
            "0\n0.5\n",
        ];
        let rows = [
            "0,1\n5,1\n",
            "ann,None\nbob,0.5\n",
            "a1,oops\na2,0.5\n",
            "0\n7\n0.5\n",
            "name,b\nname,c\n",
        ];
        for text in headers {
            assert!(profile(text).preamble.header.is_some(), "{text}");
        }
        for text in rows {
            assert_eq!(profile(text).rows.len(), text.lines().count(), "{text}");
        }
    }

    #[test]
    fn a_column_is_found_by_what_an_answer_calls_it() {
        let profile = profile("name,\"a,b\",Score,score\nx,1,2,3\n");
        let references: Vec<_> = (0..4).map(|column| profile.reference(column)).collect();
        assert_eq!(references, ["name", "2", "Score", "score"]);
        assert!((0..4).all(|column| profile.find(&references[column]) == Some(column)));
    }
}
