//! Pairing scores with a key file row by row, where one of the two has no ids.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Result, RowError, ensure};
use crate::support::text::{counted, lossy};
use crate::trials::batch::{Batch, Field};
use crate::trials::join::tuples::merge_columns;
use crate::trials::sink::Sink;
use crate::trials::table::TrialTable;
/// Scores in the order of their input.
pub enum ScoreList<'a> {
    /// A table, which also has the rows that were left out.
    Table(&'a TrialTable),
    /// The number of scores, and a function that reads a range of them.
    Array(usize, &'a (dyn Fn(Range<usize>) -> Result<Vec<f64>> + Sync)),
}

/// The sink for the key file's rows. It gives each the score at its position, and passes it on.
pub struct ByPosition<'a> {
    scores: ScoreList<'a>,
    /// Whether the line of each row of the key file is its position from 1. If not, the batches
    /// must arrive in order.
    has_row_numbers: bool,
    key_rows: AtomicUsize,
    next: &'a dyn Sink,
}

impl<'a> ByPosition<'a> {
    pub fn new(scores: ScoreList<'a>, has_row_numbers: bool, next: &'a dyn Sink) -> Self {
        Self {
            scores,
            has_row_numbers,
            key_rows: AtomicUsize::new(0),
            next,
        }
    }

    fn score_count(&self) -> usize {
        match self.scores {
            ScoreList::Table(table) => table.len(),
            ScoreList::Array(count, _) => count,
        }
    }

    /// Fails unless the key file had a row for each score.
    pub fn finish(&self, scores: &str, key: &str) -> Result<()> {
        require_equal_lengths([
            (scores, self.score_count()),
            (key, self.key_rows.load(Ordering::Relaxed)),
        ])
    }
}

impl Sink for ByPosition<'_> {
    fn wanted(&self) -> &[Field] {
        self.next.wanted()
    }

    fn wants_left_out(&self) -> bool {
        true
    }

    fn add(&self, key: Batch) -> Result<(), RowError> {
        let rows_before = self.key_rows.fetch_add(key.len(), Ordering::Relaxed);
        let start = if self.has_row_numbers {
            key.lines.get(0) as usize - 1
        } else {
            rows_before
        };
        let range = start..start + key.len();
        // A key file that is too long is reported once its length is known.
        if key.is_left_out || range.end > self.score_count() {
            return Ok(());
        }
        let table = match self.scores {
            ScoreList::Array(_, read) => {
                return self.next.add(Batch {
                    scores: read(range)?.into(),
                    ..key
                });
            }
            ScoreList::Table(table) => table,
        };
        let mut joined = Batch {
            scores: table.scores[range.clone()].into(),
            ..key
        };
        let mut of_key = std::mem::take(&mut joined.columns);
        joined = joined.with_columns(self.wanted(), |field| {
            let place = of_key.iter().position(|(other, _)| *other == field);
            let of_scores = table
                .column(field)
                .and_then(|column| column.texts(range.clone()));
            merge_columns(
                field,
                place.map(|place| of_key.swap_remove(place).1),
                of_scores,
            )
        });
        if let Some(is_left_out) = table.is_left_out.get(range) {
            joined = joined.filter(|index| !is_left_out[index]);
        }
        self.next.add(joined)
    }
}

/// Fails unless two inputs, each given with its name, have equally many rows.
pub fn require_equal_lengths([(first, ours), (second, theirs)]: [(&str, usize); 2]) -> Result<()> {
    ensure!(
        ours == theirs,
        ShapeMismatch,
        "{first} has {}, but {second} has {}; without ids in both, they are paired by position",
        counted(ours, "score"),
        counted(theirs, "trial")
    );
    Ok(())
}

/// Whether the index of a data frame shows that its rows were sorted or shuffled. A frame that was
/// only filtered has a rising index, and frames that were concatenated start it again.
pub fn has_shuffled_index(table: &TrialTable) -> bool {
    let Some(index) = table.column(&Field::Index) else {
        return false;
    };
    let numbers: Vec<_> = index
        .names
        .iter()
        .map(|name| lossy(name).parse::<i64>().ok())
        .collect();
    let has_repeats = numbers.len() < table.len();
    !has_repeats && !index.codes.is_sorted_by_key(|&code| numbers[code as usize])
}
