//! Turning trials into the rows that the bootstrap resamples.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::metrics::class::Class;
use crate::metrics::intervals::bootstrap::digest;
use crate::metrics::intervals::units::{POSITION, RECORDING, UNKNOWN, UnitRow};
use crate::metrics::sweep::sort_key;
use crate::support::memory::{Allowance, Memory};
use crate::support::names::{Names, SharedNames};
/// One thread's maker of rows. A trial's ids decide the resampling units of its row.
pub struct RowMaker {
    ids: SharedNames,
    made: usize,
    allowance: Allowance,
}

impl RowMaker {
    pub fn new(ids: &Arc<Mutex<Names>>, memory: &Memory) -> Self {
        Self {
            ids: SharedNames::new(ids),
            made: 0,
            allowance: memory.allowance("--ci"),
        }
    }

    /// The resampling units of a trial, from the ids of a four-column file, which may be empty. If
    /// all are, `position` may identify the trial across systems.
    #[inline(always)]
    pub fn units(&mut self, class: Class, ids: [&[u8]; 3], position: Option<u64>) -> [u32; 2] {
        match (ids, position) {
            ([[], [], []], Some(position)) => [POSITION, digest(0, &position.to_le_bytes()) as u32],
            ([[], [], probe], _) => [UNKNOWN, digest(0, probe) as u32],
            ([model, [], []], _) => [self.ids.number(model); 2],
            ([model, [], probe], _) => [self.ids.number(model), self.ids.number(probe) | RECORDING],
            ([[], subject, _], _) => [self.ids.number(subject); 2],
            ([model, subject, _], _) => match class {
                Class::Genuine => [self.ids.number(subject); 2],
                Class::Impostor => [self.ids.number(model), self.ids.number(subject)],
                Class::Attack => [self.ids.number(model); 2],
            },
        }
    }

    /// Adds a row for each of the `count` comparisons of a trial, unless it failed.
    #[inline(always)]
    pub fn add(
        &mut self,
        rows: &mut Vec<UnitRow>,
        units: [u32; 2],
        score: f64,
        count: u64,
    ) -> Result<()> {
        if score.is_nan() {
            return Ok(());
        }
        self.made = self
            .made
            .saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
        // Joining the threads' rows copies half of them.
        let bytes = self.made.saturating_mul(size_of::<UnitRow>() * 3 / 2);
        self.allowance
            .hold(bytes.saturating_add(2 * self.ids.bytes_held()))?;
        for copy in 0..count {
            let mut row = UnitRow {
                key: sort_key::of(score),
                units,
            };
            if units[0] == POSITION && copy > 0 {
                row.units[1] = digest(copy, &units[1].to_le_bytes()) as u32;
            }
            rows.push(row);
        }
        Ok(())
    }

    pub fn into_allowance(self) -> Allowance {
        self.allowance
    }
}
