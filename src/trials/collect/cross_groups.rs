//! The impostor scores for each pair of groups of subjects.

use std::collections::BTreeMap;

use crate::error::{Result, RowError};
use crate::metrics::class::Class;
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::sweep::Store;
use crate::support::memory::Allowance;
use crate::support::names::Names;
use crate::support::text::lossy;
use crate::trials::batch::{Batch, Field, group_name};

pub struct CrossGroups {
    /// The group of the model, and that of the probe.
    pairs: Names<2>,
    pools: Vec<PoolBuilder>,
    store: Store,
    trials: usize,
    allowance: Allowance,
}

impl CrossGroups {
    pub fn new(store: &Store) -> Self {
        Self {
            pairs: Names::default(),
            pools: Vec::new(),
            store: store.clone(),
            trials: 0,
            allowance: store.memory.allowance("--cross-groups"),
        }
    }

    /// `sides` has the attributes that give the model's group, and those that give the probe's.
    pub fn add(&mut self, batch: &Batch, sides: &[Vec<Field>; 2]) -> Result<(), RowError> {
        let columns = sides.each_ref().map(|fields| {
            fields
                .iter()
                .map(|field| batch.column(field))
                .collect::<Vec<_>>()
        });
        let [mut model, mut probe] = [Vec::new(), Vec::new()];
        batch.each(|index| {
            let (class, score) = (batch.classes[index], batch.scores[index]);
            group_name(&columns[0], index, &mut model);
            group_name(&columns[1], index, &mut probe);
            if class != Class::Impostor || score.is_nan() || model.is_empty() || probe.is_empty() {
                return Ok(());
            }
            let pair = self.pairs.number([&model, &probe]) as usize;
            self.pools
                .resize_with(self.pairs.len(), || PoolBuilder::new(&self.store));
            self.pools[pair].add(class, score, batch.count(index))
        })?;
        // Each pool buffers its own runs of scores, which cannot go to disk until they are full.
        self.trials += batch.len();
        let unsorted = 8 * self.trials.min(self.pools.len() << 18);
        Ok(self
            .allowance
            .hold(unsorted + 2 * size_of_val(&self.pools[..]))?)
    }

    pub fn finish(self) -> Result<BTreeMap<[String; 2], Pool>> {
        let pools = self.pools.into_iter().zip(0..);
        pools
            .map(|(pool, pair)| Ok((self.pairs.get(pair).map(lossy), pool.finish()?)))
            .collect()
    }
}
