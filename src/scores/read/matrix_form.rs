//! Which columns of a table are a matrix of scores, and whether it compares samples with
//! themselves.

use std::ops::Range;

use regex::Regex;

use crate::error::question::Answer;
use crate::error::{Result, ensure};
use crate::input::spellings::subject_in;
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::{Content, Profile};
use crate::input::text::number;
use crate::input::trials::labels::kind_in;
use crate::input::{SampleRow, Table, Use};

pub struct MatrixForm {
    pub profile: Profile,
    /// The column of the rows' names.
    pub names: Option<usize>,
    pub scores: Range<usize>,
    /// The name of each column of scores. Empty if they have none.
    pub column_names: Vec<String>,
    /// The first column of scores that has each name.
    places: foldhash::HashMap<String, usize>,
}

impl MatrixForm {
    /// Every column holds scores, apart from an index or text at the start.
    pub fn of(profile: Profile) -> Self {
        let has_names = profile.is_index(0) || profile.columns[0].content == Content::Text;
        let names = has_names.then_some(0);
        let is_headed = profile.has_names();
        Self::new(profile, names, is_headed)
    }

    fn new(profile: Profile, names: Option<usize>, is_headed: bool) -> Self {
        let scores = match names {
            Some(0) => 1..profile.width(),
            Some(last) => 0..last,
            None => 0..profile.width(),
        };
        let header = profile.preamble.header.as_ref().filter(|_| is_headed);
        let column_names =
            header.map_or(Vec::new(), |header| header.fields[scores.clone()].to_vec());
        Self {
            places: column_names
                .iter()
                .cloned()
                .zip(0..column_names.len())
                .rev()
                .collect(),
            profile,
            names,
            scores,
            column_names,
        }
    }

    /// The form of a table of numbers whose header has the names, or the subjects, of its rows.
    pub fn with_repeated_names(table: &Table, pattern: Option<&Regex>) -> Option<Self> {
        let names = column_of_names(table)?;
        let profile = table.profile(HeaderRule {
            given: Some(true),
            ..HeaderRule::knowing(&|_| false)
        });
        if profile.preamble.header.is_none() || profile.width() <= names.max(2) {
            return None;
        }
        let form = Self::new(profile, Some(names), true);
        let subjects = |names: &mut dyn Iterator<Item = &str>| {
            let subject = |name: &str| {
                pattern
                    .and_then(|pattern| subject_in(name, pattern))
                    .unwrap_or(name.into())
                    .into_owned()
            };
            names.map(subject).collect::<foldhash::HashSet<_>>()
        };
        let row_names = &form.profile.columns[names];
        let of_rows = subjects(&mut row_names.distinct());
        let of_columns = subjects(&mut form.column_names.iter().map(String::as_str));
        let shared = of_rows.intersection(&of_columns).count();
        let repeats = if form.is_numbered() {
            shared == of_rows.len()
                && (!form.profile.is_complete
                    || !form.has_only_default_names()
                    || shared == of_columns.len())
        } else {
            2 * shared > of_rows.len().min(of_columns.len())
        };
        // A column of probabilities for each label is not a matrix of subjects.
        (repeats && shared >= 2 && kind_in(row_names).is_none()).then_some(form)
    }

    /// Whether the columns have the numbers that a data frame gives those without names.
    fn is_numbered(&self) -> bool {
        let mut names = self.column_names.iter().enumerate();
        names.all(|(number, name)| *name == number.to_string())
    }

    /// A data frame's own numbers say nothing of the subjects.
    pub fn has_only_default_names(&self) -> bool {
        self.is_numbered()
            && self
                .names
                .is_some_and(|names| !self.profile.columns[names].has_repeats())
    }

    pub fn uses(&self, of_scores: Use) -> Vec<Use> {
        let use_of = |column| {
            if self.names == Some(column) {
                Use::Text
            } else {
                of_scores
            }
        };
        (0..self.profile.width()).map(use_of).collect()
    }

    /// The name of each row, if they have any, and its line.
    pub fn list_rows(&self, mut table: Table) -> Result<(Vec<String>, Vec<u64>)> {
        table.follow(&self.profile);
        table.read_only(self.uses(Use::Nothing));
        let (mut names, mut lines) = (Vec::new(), Vec::new());
        table
            .kept_in_memory("listing the rows", 128, 0)
            .for_each(|row| {
                names.extend(
                    self.names
                        .filter(|&column| column < row.width())
                        .map(|column| row.text(column)),
                );
                lines.push(row.line);
                Ok(())
            })?;
        Ok((names, lines))
    }

    /// The column of scores that is the same sample as the row of this name on this line.
    pub fn column_like(&self, name: &str, line: u64) -> Option<usize> {
        // Where names repeat, only the position tells the samples apart.
        let place = (line - self.profile.rows[0].line) as usize;
        if self
            .column_names
            .get(place)
            .is_some_and(|column| column == name)
        {
            Some(place)
        } else {
            self.places.get(name).copied()
        }
    }

    /// Whether the rows have the names of the columns, in their order.
    pub fn has_same_names(&self) -> bool {
        let mut pairs = self.profile.rows.iter().zip(&self.column_names);
        pairs.all(|(row, name)| self.names.is_some_and(|names| row.field(names) == name))
    }

    pub fn has_same_distinct_names(&self) -> bool {
        !self.places.is_empty()
            && self.places.len() == self.column_names.len()
            && self.has_same_names()
    }

    /// Whether the first rows are symmetric, or have the diagonal of a similarity or a distance.
    ///
    /// It asks if they have any other constant diagonal.
    pub fn compares_samples_with_themselves(&self, models: &[String]) -> Result<bool> {
        let (profile, side) = (
            &self.profile,
            self.profile.rows.len().min(self.scores.len()),
        );
        let score = |row: usize, column: usize| {
            let field = profile.rows[row].field(self.scores.start + column);
            profile.decimal.parse(field.as_bytes()).unwrap_or(f64::NAN)
        };
        let is_near =
            |a: f64, b: f64| (a - b).abs() <= 1e-5 * a.abs().max(1.0) || (a.is_nan() && b.is_nan());
        let has_diagonal = |value| (0..side).all(|place| is_near(score(place, place), value));
        let is_symmetric = (0..side)
            .all(|row| (0..row).all(|column| is_near(score(row, column), score(column, row))));
        if side > 1 && (is_symmetric || [1.0, 0.0, f64::NAN].into_iter().any(has_diagonal)) {
            return Ok(true);
        }
        let answers =
            ["self", "genuine"].map(|diagonal| Answer::default().with("diagonal", diagonal));
        // Without the diagonal, columns that each have a subject of their own would leave no
        // genuine score.
        let has_mates = models.iter().collect::<foldhash::HashSet<_>>().len() < models.len();
        ensure!(
            side < 2 || !has_mates || !has_diagonal(score(0, 0)),
            profile.question(
                "its diagonal is constant, as that of samples against themselves is",
                answers.into()
            )
        );
        Ok(false)
    }
}

/// Where the names are, if the first rows look like a header above numbers with a name each.
fn column_of_names(table: &Table) -> Option<usize> {
    const MOST_TITLES: usize = 3;
    let mut sample = table.head.sample(table.separator, 12);
    let last = sample.width().checked_sub(1).filter(|&last| last >= 2)?;
    let names = if let Some(header) = sample.known_header {
        // In Parquet, pandas puts an index that has a name last.
        let ends_in_text = sample.rows.iter().any(|row| is_word(row.field(last)));
        let header = header?;
        let ends_in_name = is_number(header.field(0)) && is_word(header.field(last));
        if ends_in_text || ends_in_name {
            last
        } else {
            0
        }
    } else {
        let is_full = |row: &SampleRow| row.filled().count() >= last;
        let place = sample.rows.iter().take(MOST_TITLES + 1).position(is_full)?;
        let header = sample.rows.drain(..=place).next_back()?;
        // R writes no heading above the names. Otherwise, a corner that is not a number marks the
        // header.
        (header.fields.len() == last || !is_number(header.field(0))).then_some(0)?
    };
    let is_numbers = |row: &SampleRow| {
        let mut fields = row.fields.iter().enumerate();
        fields.all(|(column, field)| column == names || !is_word(field))
    };
    sample.rows.iter().all(is_numbers).then_some(names)
}

fn is_number(field: &str) -> bool {
    number::is_number(field.as_bytes())
}

fn is_word(field: &str) -> bool {
    !is_number(field) && !number::is_missing(field.as_bytes())
}
