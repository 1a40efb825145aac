//! A table of trials as their source, with other scores in place of its own.

use std::ops::Range;

use crate::error::Result;
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::collector::{Collected, Collecting};
use crate::trials::source::TrialSource;
use crate::trials::table::TrialTable;

const BATCH: usize = 1 << 12;

pub struct Replay<'a> {
    pub name: String,
    pub table: &'a TrialTable,
    pub scores: &'a [f64],
}

impl TrialSource for Replay<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        let Self { table, scores, .. } = *self;
        let starts = (0..table.len()).step_by(BATCH);
        let batches: Vec<_> = starts
            .map(|start| start..table.len().min(start + BATCH))
            .collect();
        let mut collected = collecting.in_parallel(&batches, |collector, rows| {
            let rows = rows.clone();
            collector
                .add_batch(&TableRows {
                    table,
                    scores,
                    rows,
                })
                .map_err(|(_, error)| error)
        })?;
        collected.take_attacks_as_impostors()?;
        Ok(collected)
    }
}

struct TableRows<'a> {
    table: &'a TrialTable,
    scores: &'a [f64],
    rows: Range<usize>,
}

impl Batch for TableRows<'_> {
    fn classes(&self) -> &[Class] {
        &self.table.classes[self.rows.clone()]
    }

    fn scores(&self) -> &[f64] {
        &self.scores[self.rows.clone()]
    }

    fn counts(&self) -> &[u64] {
        self.table.counts.get(self.rows.clone()).unwrap_or_default()
    }

    #[inline(always)]
    fn trial(&self, row: usize) -> Trial<'_> {
        self.table.trial_with(self.scores, self.rows.start + row)
    }
}
