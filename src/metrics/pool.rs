//! The trials of a set or of a group, by class.

use std::collections::BTreeMap;

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::metrics::intervals::census::Census;
use crate::metrics::intervals::units;
use crate::metrics::sweep::{ClassScores, RunBuilder, Sorted, Store};
use crate::support::names::Names;

const MOST_ATTACK_TYPES: usize = 1000;

pub struct PoolBuilder {
    builders: [RunBuilder; 3],
    failed: [u64; 3],
    pub rows: [Vec<units::UnitRow>; 3],
    store: Store,
    type_names: Names,
    attack_types: Vec<Self>,
}

impl PoolBuilder {
    pub fn new(store: &Store) -> Self {
        Self {
            builders: Class::ALL.map(|_| RunBuilder::new(store)),
            failed: [0; 3],
            rows: Default::default(),
            store: store.clone(),
            type_names: Names::default(),
            attack_types: Vec::new(),
        }
    }

    /// The pool for the attacks of one type.
    pub fn of_attack_type(&mut self, name: &[u8]) -> Result<&mut Self> {
        let number = self.type_names.number([name]) as usize;
        if number == self.attack_types.len() {
            let limit = MOST_ATTACK_TYPES as u64;
            ensure!(
                number < MOST_ATTACK_TYPES,
                LimitExceeded,
                "there are more than {limit} types of attack; is that column an id?"
            );
            self.attack_types.push(Self::new(&self.store));
        }
        Ok(&mut self.attack_types[number])
    }

    #[inline(always)]
    pub fn add(&mut self, class: Class, score: f64, count: u64) -> Result<()> {
        if score.is_nan() {
            self.failed[class as usize] += count;
            return Ok(());
        }
        self.builders[class as usize].push(score, count)
    }

    /// Adds each score once.
    pub fn add_each(&mut self, classes: &[Class], scores: &[f64]) -> Result<()> {
        // Most batches hold only impostors, and need no splitting by class.
        let is_impostor =
            |(&class, score): (&Class, &f64)| (class == Class::Impostor) & !score.is_nan();
        if classes
            .iter()
            .zip(scores)
            .map(is_impostor)
            .fold(true, |all, is| all & is)
        {
            return self.builders[Class::Impostor as usize].push_all(scores);
        }
        for (class, (builder, failed)) in Class::ALL
            .into_iter()
            .zip(self.builders.iter_mut().zip(&mut self.failed))
        {
            let attempts = classes
                .iter()
                .map(|&other| u32::from(other == class))
                .sum::<u32>() as usize;
            if attempts > 0 {
                let offered = classes
                    .iter()
                    .zip(scores)
                    .map(|(&other, &score)| (score, (other == class) & !score.is_nan()));
                *failed += (attempts - builder.push_chosen(offered)?) as u64;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Pool> {
        let mut pool = Pool::default();
        for (of_type, number) in self.attack_types.into_iter().zip(0..) {
            pool.attack_types
                .insert(self.type_names.text(number), of_type.finish()?);
        }
        for (class, ((builder, failed), rows)) in self
            .builders
            .into_iter()
            .zip(self.failed)
            .zip(self.rows)
            .enumerate()
        {
            *pool.classes_mut()[class] = Trials {
                scores: ClassScores::new(builder.finish()?),
                failed,
                rows,
                ..Trials::default()
            };
        }
        Ok(pool)
    }
}

/// The trials of one class.
#[derive(Default)]
pub struct Trials {
    pub scores: ClassScores,
    pub failed: u64,
    pub rows: Vec<units::UnitRow>,
    /// Whether the lower scores were only counted, which rules out metrics of the whole curve.
    pub has_floor: bool,
    /// What resampling needs if only the higher scores have rows.
    pub census: Option<Census>,
}

impl Trials {
    pub fn attempts(&self) -> u64 {
        self.scores.total() + self.failed
    }
}

/// The trials of a set or of a group, by class.
#[derive(Default)]
pub struct Pool {
    pub genuine: Trials,
    pub impostor: Trials,
    pub attack: Trials,
    /// A pool of attacks for each type, if that was requested.
    pub attack_types: BTreeMap<String, Self>,
}

impl Pool {
    /// In the order of `Class::ALL`.
    pub fn classes(&self) -> [&Trials; 3] {
        [&self.genuine, &self.impostor, &self.attack]
    }

    pub fn classes_mut(&mut self) -> [&mut Trials; 3] {
        [&mut self.genuine, &mut self.impostor, &mut self.attack]
    }

    pub fn of(&self, class: Class) -> &Trials {
        self.classes()[class as usize]
    }

    /// The rows for resampling: its own, and then those of each type of attack.
    pub fn rows_mut(&mut self) -> Vec<units::RowsByClass<'_>> {
        let own = [
            &mut self.genuine.rows,
            &mut self.impostor.rows,
            &mut self.attack.rows,
        ];
        std::iter::once(own)
            .chain(self.attack_types.values_mut().flat_map(Self::rows_mut))
            .collect()
    }

    pub fn absorb(&mut self, other: Self) {
        for (name, of_type) in other.attack_types {
            self.attack_types.entry(name).or_default().absorb(of_type);
        }
        for (ours, mut theirs) in
            self.classes_mut()
                .into_iter()
                .zip([other.genuine, other.impostor, other.attack])
        {
            ours.scores.absorb(theirs.scores);
            ours.failed += theirs.failed;
            ours.rows.append(&mut theirs.rows);
        }
    }
}
