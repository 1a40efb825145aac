//! Trying a layout on the first rows of a file.

use crate::error::Result;
use crate::input::Head;
use crate::input::trials::decode::Decoder;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::metrics::class::Class;
use crate::support::memory::Memory;
use crate::trials::batch::Batch;
use crate::trials::collect::collector::Needs;
use crate::trials::slices::ClassSlices;
use crate::trials::source::collect;
/// The trials that a layout makes of the sample.
#[derive(PartialEq)]
pub struct DryRun {
    /// Each trial's class, the bits of its score, and its count.
    trials: Vec<(Class, u64, u64)>,
    /// False if the sample is the whole file and lacks a class.
    pub would_succeed: bool,
}

impl DryRun {
    pub fn of(head: &Head, layout: &Layout, options: &ReadOptions) -> Result<Self> {
        let mut run = Self {
            trials: Vec::new(),
            would_succeed: true,
        };
        let mut decoder = Decoder::new(layout, &[], 0);
        let mut keep = |batch: Batch| {
            if !batch.is_left_out {
                run.trials.extend((0..batch.len()).map(|index| {
                    (
                        batch.classes[index],
                        batch.scores[index].to_bits(),
                        batch.count(index),
                    )
                }));
            }
            Ok(())
        };
        if !(options.flatten && matches!(layout.purpose, Purpose::OneClass(_))) {
            head.visit(&layout.profile, &mut |rows| decoder.decode(rows, &mut keep))?;
        }
        run.would_succeed = !options.needs_classes(layout.purpose)
            || !layout.profile.is_complete
            || run.has_both_classes();
        Ok(run)
    }

    pub fn has_both_classes(&self) -> bool {
        self.trials.iter().any(|trial| trial.0 == Class::Genuine)
            && self.trials.iter().any(|trial| trial.0 != Class::Genuine)
    }

    /// Whether both layouts give the same trials, with both classes among them.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other && self.has_both_classes()
    }

    /// Whether the trials of `runs` together would raise the question about reversed scores.
    pub fn seem_reversed(runs: &[Self], memory: &Memory) -> bool {
        let trials = runs.iter().flat_map(|run| &run.trials);
        let (genuine, impostor): (Vec<&(Class, u64, u64)>, Vec<_>) =
            trials.partition(|trial| trial.0 == Class::Genuine);
        let [genuine, impostor] = [genuine, impostor].map(|trials| {
            trials
                .iter()
                .map(|trial| f64::from_bits(trial.1))
                .collect::<Vec<_>>()
        });
        collect(
            &ClassSlices {
                genuine: &genuine,
                impostor: &impostor,
            },
            Needs::default(),
            memory,
        )
        .is_ok_and(|collected| collected.seems_reversed())
    }
}
