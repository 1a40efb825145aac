//! Where trials come from.

use crate::error::{Locate, Result};
use crate::support::memory::Memory;
use crate::trials::batch::Field;
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::sink::Sink;
/// What a file says of its own scores.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ScoreScale {
    pub is_distance: bool,
    /// The base, if they are logarithms of likelihood ratios.
    pub log_base: Option<f64>,
    /// Whether they are only each search's best candidates.
    pub are_candidates: bool,
}

/// One set of one system's trials, from a file, from memory or from pairs of vectors.
pub trait TrialSource {
    /// What messages and reports call the source.
    fn name(&self) -> String;

    /// Hands every trial to `sink`, in batches, from any thread and in any order.
    fn scan(&self, sink: &dyn Sink) -> Result<()>;

    /// What the source says of its scores, before they are read.
    fn scale(&self) -> Result<ScoreScale> {
        Ok(ScoreScale::default())
    }

    /// Whether a program handed over the trials, whose roles are then never in doubt.
    fn is_in_memory(&self) -> bool {
        true
    }

    /// The value of `--classes` that swaps the labels of the last scan, if their meaning was
    /// assumed.
    fn swapped_labels(&self) -> Option<String> {
        None
    }

    /// The spare columns that the last scan gave, with their headings.
    fn spare_columns(&self) -> Vec<(Field, String)> {
        Vec::new()
    }

    /// Checks the result of the last scan. A source whose layout was guessed fails here if the
    /// result shows that it was misread.
    fn check(&self, _collected: &Collected) -> Result<()> {
        Ok(())
    }
}

/// Collects every trial of `source`, which must have both classes.
pub fn collect(source: &dyn TrialSource, needs: Needs, memory: &Memory) -> Result<Collected> {
    let collector = Collector::new(needs, memory);
    source.scan(&collector)?;
    let collected = collector.finish()?;
    check(source, &collected)?;
    Ok(collected)
}

/// Fails unless what was collected from `source` is fit to be measured.
pub fn check(source: &dyn TrialSource, collected: &Collected) -> Result<()> {
    source.check(collected)?;
    collected.require_both_classes().at(|| source.name())
}
