//! Where trials come from.

use crate::error::{Locate, Result};
use crate::support::memory::Memory;
use crate::trials::collect::collector::{Collected, Collector, Needs};
use crate::trials::sink::Sink;
/// One set of one system's trials, from a file, from memory or from pairs of vectors.
pub trait TrialSource {
    /// What messages and reports call the source.
    fn name(&self) -> String;

    /// Hands every trial to `sink`, in batches, from any thread and in any order.
    fn scan(&self, sink: &dyn Sink) -> Result<()>;

    /// Looks at what the last scan gave. A source whose layout was recognised fails here if the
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
