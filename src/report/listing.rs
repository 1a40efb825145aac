//! Tables of things other than metrics.

use super::metric::Unit;
use super::result_row::Set;

/// A table of things other than metrics, such as the worst rows of a file.
pub struct Listing {
    /// Its name in JSON.
    pub code: &'static str,
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
    /// Set if the listing answers a question about one result. Its title is then a sentence, which stands even without rows.
    pub about: Option<About>,
}

/// The result that a finding is about.
pub struct About {
    pub system: String,
    pub set: Option<Set>,
}

#[derive(Clone)]
pub enum Entry {
    /// Nothing, which is null in JSON.
    Absent,
    Text(String),
    Count(u64),
    /// So many of so many trials. In JSON and CSV that is two fields, such as `errors` and `errors_of`.
    Share(u64, u64),
    Number(f64, Unit),
    PValue(f64),
}

impl Listing {
    /// Tables for people show so many rows of a finding, so that all findings fit on a screen.
    pub const ROWS_OF_FINDING: usize = 5;
    pub const COMPARISON: &str = "comparison";
    /// Tables have its figures in their cells, so only JSON and CSV show it.
    pub const RUNS: &str = "runs";
    /// Its first three columns are the row, the column and the value of a square table.
    pub const CROSS_GROUPS: &str = "cross-groups";

    pub fn new(
        code: &'static str,
        title: String,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: Vec<Vec<Entry>>,
    ) -> Self {
        Self {
            code,
            title,
            columns: columns.into_iter().map(Into::into).collect(),
            rows,
            about: None,
        }
    }

    /// A row's fields with their names, as JSON and CSV have them.
    pub fn fields_of<'a>(&'a self, row: &'a [Entry]) -> impl Iterator<Item = (String, Entry)> + 'a {
        self.columns.iter().zip(row).flat_map(|(heading, entry)| {
            let name = heading.to_lowercase().replace(' ', "_");
            match *entry {
                Entry::Share(part, whole) => vec![
                    (name.clone(), Entry::Count(part)),
                    (name + "_of", Entry::Count(whole)),
                ],
                _ => vec![(name, entry.clone())],
            }
        })
    }
}
