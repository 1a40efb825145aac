//! Where batches of trials go.

use std::ops::Range;

use crate::error::{Result, RowError};
use crate::support::parallel::in_lanes;
use crate::trials::batch::{Batch, Field};
/// Takes batches from several threads at once.
pub trait Sink: Sync {
    /// The text columns that batches should have. Sources do not decode the others.
    fn wanted(&self) -> &[Field];

    /// Whether the sink also takes the rows that a filter has ruled out, as a join must.
    fn wants_left_out(&self) -> bool {
        false
    }

    fn add(&self, batch: Batch) -> Result<(), RowError>;
}

/// Sources in memory cut their trials into batches of this size, which fit a core's cache.
const BATCH_SIZE: usize = 1 << 12;

/// Scans `count` trials that are in memory, on every thread. `batch_of` gives a range of them.
pub fn scan_ranges<'a>(
    name: &str,
    count: usize,
    sink: &dyn Sink,
    batch_of: impl Fn(Range<usize>) -> Batch<'a> + Sync,
) -> Result<()> {
    let ranges: Vec<_> = ranges(count).collect();
    in_lanes(&ranges, |range| {
        sink.add(batch_of(range.clone()))
            .map_err(|error| error.in_file(name))
    })?;
    Ok(())
}

/// The ranges of the batches that `count` trials make.
pub fn ranges(count: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..count)
        .step_by(BATCH_SIZE)
        .map(move |start| start..count.min(start + BATCH_SIZE))
}

/// A sink that is a function.
pub struct FnSink<F> {
    wanted: Vec<Field>,
    wants_left_out: bool,
    add: F,
}

impl<F: Fn(Batch) -> Result<(), RowError> + Sync> FnSink<F> {
    pub fn new(wanted: Vec<Field>, add: F) -> Self {
        Self {
            wanted,
            wants_left_out: false,
            add,
        }
    }

    pub fn with_left_out(self) -> Self {
        Self {
            wants_left_out: true,
            ..self
        }
    }
}

impl<F: Fn(Batch) -> Result<(), RowError> + Sync> Sink for FnSink<F> {
    fn wanted(&self) -> &[Field] {
        &self.wanted
    }

    fn wants_left_out(&self) -> bool {
        self.wants_left_out
    }

    fn add(&self, batch: Batch) -> Result<(), RowError> {
        (self.add)(batch)
    }
}
