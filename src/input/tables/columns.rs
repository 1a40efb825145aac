//! The user's description of a table's columns.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, ensure, error};
use crate::input::tables::header::normalise;
use crate::input::tables::profile::Profile;
use crate::support::text::counted;

/// The value of an option such as `--columns`. A word is a role, a name of the user's own, or empty
/// for `-`.
#[derive(Clone, Debug, PartialEq)]
pub enum Columns {
    /// A word for each column.
    ByPosition(Vec<String>),
    /// Each word with the heading or the number of its column.
    ByName(Vec<(String, String)>),
}

impl Columns {
    /// Finds the column of each word. `option` is the option's name, for messages.
    pub(crate) fn locate(&self, profile: &Profile, option: &str) -> Result<Vec<(&str, usize)>> {
        match self {
            Self::ByPosition(words) => {
                ensure!(
                    words.len() == profile.width(),
                    error!(
                        ShapeMismatch,
                        "{option} asks for {}, but the rows from line {} have {}",
                        counted(words.len(), "column"),
                        profile.rows.first().map_or(1, |row| row.line),
                        profile.width()
                    )
                    .at(&profile.file)
                );
                Ok(words
                    .iter()
                    .map(String::as_str)
                    .zip(0..)
                    .filter(|(word, _)| !word.is_empty())
                    .collect())
            }
            Self::ByName(pairs) => pairs
                .iter()
                .map(|(word, name)| Ok((word.as_str(), profile.require(name, option)?)))
                .collect(),
        }
    }

    /// Whether the user names a column by `heading`, which shows a row to be the header.
    pub(crate) fn names(&self, heading: &str) -> bool {
        let Self::ByName(pairs) = self else {
            return false;
        };
        pairs
            .iter()
            .any(|(_, name)| normalise(name) == normalise(heading))
    }

    /// Describes the columns by name or by position, whichever is easier to read.
    pub(crate) fn of(words: &[(&str, usize)], profile: &Profile) -> Self {
        if profile.has_names() || profile.width() > 8 {
            return Self::ByName(
                words
                    .iter()
                    .map(|&(word, column)| (word.to_owned(), profile.reference(column)))
                    .collect(),
            );
        }
        let mut by_position = vec![String::new(); profile.width()];
        for &(word, column) in words {
            word.clone_into(&mut by_position[column]);
        }
        Self::ByPosition(by_position)
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut words, mut names) = (Vec::new(), Vec::new());
        for item in text.split(',') {
            let (word, name) = item
                .split_once('=')
                .map_or((item, None), |(word, name)| (word, Some(name)));
            let word = normalise(word);
            ensure!(
                word.is_empty() || !words.contains(&word),
                InvalidOption,
                "`{word}` is given to two columns"
            );
            words.push(word);
            names.extend(name.map(|name| name.trim().to_owned()));
        }
        if names.is_empty() {
            return Ok(Self::ByPosition(words));
        }
        ensure!(
            names.len() == words.len(),
            InvalidOption,
            "give every column by position (label,-,score) or every one by name (score=llr)"
        );
        Ok(Self::ByName(words.into_iter().zip(names).collect()))
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let items: Vec<_> = match self {
            Self::ByPosition(words) => words
                .iter()
                .map(|word| if word.is_empty() { "-" } else { word }.to_owned())
                .collect(),
            Self::ByName(pairs) => pairs
                .iter()
                .map(|(word, name)| format!("{word}={name}"))
                .collect(),
        };
        f.write_str(&items.join(","))
    }
}
