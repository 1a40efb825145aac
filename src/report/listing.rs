//! Tables of things other than metrics.

use super::metric::Unit;
use super::result_row::Set;

/// A table of things other than metrics, such as the worst rows of a file.
pub struct Listing {
    /// The listing's name in JSON.
    pub code: &'static str,
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
    /// The result that the listing answers a question about, if any. Such a listing is a finding:
    /// its title is a sentence, which is shown even without rows.
    pub about: Option<About>,
}

/// The result that a finding is about.
pub struct About {
    pub system: String,
    pub set: Option<Set>,
}

#[derive(Clone)]
pub enum Entry {
    /// No value, which is null in JSON.
    Absent,
    Text(String),
    Count(u64),
    /// A count and its total. JSON and CSV have two fields, such as `errors` and `errors_of`.
    Share(u64, u64),
    Number(f64, Unit),
    PValue(f64),
}

impl Listing {
    /// The most rows of a finding that text tables show, so that all findings fit on a screen.
    pub const ROWS_OF_FINDING: usize = 5;
    pub const COMPARISON: &str = "comparison";
    /// The means over runs. Only JSON and CSV show this listing, since tables have the same numbers
    /// in their cells.
    pub const RUNS: &str = "runs";
    /// The listing whose first three columns are the row, column and value of a square table.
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
