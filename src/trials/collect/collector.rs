//! Taking in trials on many threads, and keeping of them only what the plan asks for.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result, ensure};
use crate::metrics::direction::Direction;
use crate::metrics::intervals::units::RowMaker;
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::ranks::ProbeTable;
use crate::metrics::sweep::{ClassScores, Sorted, Store};
use crate::scores::measure::groups::SubjectTable;
use crate::support::memory::{Allowance, Memory};
use crate::support::names::Names;
use crate::support::{parallel, stop};
use crate::trials::batch::{Batch, Class, Trial};
use crate::trials::collect::worst::Worst;
use crate::trials::table::{Keep, TrialTable};

/// More than this, and the column is an id rather than a group.
const MOST_GROUPS: usize = 1000;

/// What to keep besides the scores.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    pub direction: Direction,
    pub rank_depth: Option<usize>,
    pub groups: bool,
    pub subject_table: Option<&'a SubjectTable>,
    pub worst: usize,
    pub resampling: bool,
    /// Whether a resample must draw the same lines for each system, where trials have no ids.
    pub pairs_by_line: bool,
    pub attack_types: bool,
    pub trial_table: Option<Keep>,
}

impl Needs<'_> {
    pub fn has_ids(&self) -> bool {
        self.rank_depth.is_some() || self.has_other_ids()
    }

    /// Apart from those that ranks need.
    fn has_other_ids(&self) -> bool {
        self.groups
            || self.worst > 0
            || self.resampling
            || self.attack_types
            || self.trial_table.is_some_and(|keep| keep.ids)
    }
}

/// What the collectors of one set share.
pub struct Collecting<'a> {
    needs: Needs<'a>,
    store: Store,
    subjects: Mutex<Names>,
}

impl<'a> Collecting<'a> {
    pub fn new(needs: Needs<'a>, memory: &Memory) -> Self {
        Self {
            needs,
            store: Store::new(memory),
            subjects: Mutex::default(),
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.store.memory
    }

    /// Whether trials must carry their ids.
    pub fn needs_ids(&self) -> bool {
        self.needs.has_ids()
    }

    /// Whether anything is kept of a trial beyond its class and its score.
    pub fn needs_each_trial(&self) -> bool {
        self.needs.has_ids() || self.needs.trial_table.is_some()
    }

    pub fn collector(&self) -> Collector<'_> {
        let needs = &self.needs;
        Collector {
            collecting: self,
            direction: needs.direction,
            needs_more_than_ranks: needs.has_other_ids() || needs.trial_table.is_some(),
            rows: 0,
            whole: PoolBuilder::new(&self.store),
            group_names: Names::default(),
            groups: Vec::new(),
            group_allowance: self.memory().allowance("--group-by"),
            row_maker: needs
                .resampling
                .then(|| RowMaker::new(&self.subjects, needs.pairs_by_line, self.memory())),
            probes: needs
                .rank_depth
                .map(|depth| ProbeTable::new(depth, self.memory())),
            attack_probes: needs
                .rank_depth
                .map(|depth| ProbeTable::new(depth, self.memory())),
            worst: Worst::new(needs.worst, self.memory()),
            trial_table: needs
                .trial_table
                .map(|keep| TrialTable::new(keep, self.memory())),
        }
    }

    /// Collects on every thread. `add` hands the trials of one job to that thread's collector.
    pub fn in_parallel<Job: Sync>(
        &self,
        jobs: &[Job],
        add: impl Fn(&mut Collector, &Job) -> Result<()> + Sync,
    ) -> Result<Collected> {
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut collector = self.collector();
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                stop::if_requested();
                add(&mut collector, job)?;
            }
            Ok(collector)
        };
        let collectors: Result<_> = parallel::try_map(0..rayon::current_num_threads(), work);
        Collector::finish_all(collectors?)
    }

    /// The subjects that the rows for resampling refer to by number.
    pub fn into_subjects(self) -> Names {
        self.subjects.into_inner().expect("no holder panics")
    }
}

/// One thread's share of a set.
pub struct Collector<'c> {
    collecting: &'c Collecting<'c>,
    direction: Direction,
    needs_more_than_ranks: bool,
    /// How many trials there are so far, each taken as often as its count says.
    rows: u64,
    whole: PoolBuilder<'c>,
    group_names: Names,
    groups: Vec<PoolBuilder<'c>>,
    group_allowance: Allowance,
    row_maker: Option<RowMaker<'c>>,
    probes: Option<ProbeTable>,
    attack_probes: Option<ProbeTable>,
    worst: Worst,
    trial_table: Option<TrialTable>,
}

impl Collector<'_> {
    #[inline(always)]
    pub fn add(&mut self, trial: Trial) -> Result<()> {
        self.rows = add_counts(self.rows, trial.count)?;
        self.whole
            .add(trial.class, self.direction.orient(trial.score), trial.count)?;
        if self.probes.is_some() {
            self.add_to_probe(trial)?;
        }
        if self.needs_more_than_ranks {
            self.add_ids(trial)?;
        }
        Ok(())
    }

    /// An error comes with the row that it arose at.
    #[inline]
    pub fn add_batch(&mut self, batch: &impl Batch) -> Result<(), (usize, Error)> {
        let rows = batch.scores().len();
        self.add_scores(batch.classes(), batch.scores(), batch.counts())
            .map_err(|error| (rows - 1, error))?;
        // Ranks have a loop of their own, in which no whole trial has to be put together.
        if self.probes.is_some() {
            for row in 0..rows {
                self.add_to_probe(batch.trial(row))
                    .map_err(|error| (row, error))?;
            }
        }
        if self.needs_more_than_ranks {
            for row in 0..rows {
                self.add_ids(batch.trial(row))
                    .map_err(|error| (row, error))?;
            }
        }
        Ok(())
    }

    /// Without `counts`, each trial occurs once. This is enough unless each trial is needed.
    pub fn add_scores(&mut self, classes: &[Class], scores: &[f64], counts: &[u64]) -> Result<()> {
        if counts.is_empty() {
            self.rows = add_counts(self.rows, scores.len() as u64)?;
            return self.whole.add_each(classes, scores, self.direction);
        }
        for ((&class, &score), &count) in classes.iter().zip(scores).zip(counts) {
            self.rows = add_counts(self.rows, count)?;
            self.whole.add(class, self.direction.orient(score), count)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add_to_probe(&mut self, mut trial: Trial) -> Result<()> {
        trial.score = self.direction.orient(trial.score);
        let probes = if trial.class == Class::Attack {
            &mut self.attack_probes
        } else {
            &mut self.probes
        };
        if let Some(probes) = probes {
            probes.add(&trial)?;
        }
        Ok(())
    }

    /// Hands a trial to the other features that need its ids.
    #[inline(always)]
    fn add_ids(&mut self, mut trial: Trial) -> Result<()> {
        trial.score = self.direction.orient(trial.score);
        let trial = &trial;
        let group = if self.collecting.needs.groups {
            self.add_to_group(trial)?
        } else {
            None
        };
        if let Some(maker) = &mut self.row_maker {
            maker.add(trial, &mut self.whole.rows)?;
            group.map_or(Ok(()), |group| {
                maker.add(trial, &mut self.groups[group].rows)
            })?;
        }
        let has_type = trial.class == Class::Attack
            || (trial.class == Class::Impostor && !trial.attack_type.is_empty());
        if self.collecting.needs.attack_types && has_type {
            self.add_to_attack_type(trial, group)?;
        }
        self.worst.add(trial)?;
        if let Some(table) = &mut self.trial_table {
            table.add(trial)?;
        }
        Ok(())
    }

    fn add_to_attack_type(&mut self, trial: &Trial, group: Option<usize>) -> Result<()> {
        let attack = Trial {
            class: Class::Attack,
            ..*trial
        };
        for pool in
            std::iter::once(&mut self.whole).chain(group.map(|group| &mut self.groups[group]))
        {
            let of_type = pool.of_attack_type(trial.attack_type)?;
            of_type.add(Class::Attack, trial.score, trial.count)?;
            if let Some(maker) = &mut self.row_maker {
                maker.add(&attack, &mut of_type.rows)?;
            }
        }
        Ok(())
    }

    fn add_to_group(&mut self, trial: &Trial) -> Result<Option<usize>> {
        let name = self
            .collecting
            .needs
            .subject_table
            .map_or(Ok(trial.group), |table| table.group_of(trial))?;
        if matches!(name, b"" | b"-") {
            return Ok(None);
        }
        let group = self.group_names.number([name]) as usize;
        if group == self.groups.len() {
            check_group_count(group + 1)?;
            self.groups.push(PoolBuilder::new(&self.collecting.store));
        }
        self.groups[group].add(trial.class, trial.score, trial.count)?;
        // Each group fills runs of its own, which cannot go to disk until they are full.
        self.group_allowance
            .hold(8 * (self.rows as usize).min(self.groups.len() << 18))?;
        Ok(Some(group))
    }

    pub fn finish_all(collectors: Vec<Self>) -> Result<Collected> {
        Collected::merge(parallel::try_map(collectors, Self::finish)?)
    }

    fn finish(self) -> Result<Collected> {
        let names = &self.group_names;
        let groups = self
            .groups
            .into_iter()
            .zip(0..)
            .map(|(group, number)| Ok((names.text(number), group.finish()?)));
        Ok(Collected {
            rows: self.rows,
            attacks_are_impostors: false,
            whole: self.whole.finish()?,
            groups: groups.collect::<Result<_>>()?,
            probes: self.probes,
            attack_probes: self.attack_probes,
            worst: self.worst,
            trial_tables: self.trial_table.into_iter().collect(),
            allowances: self
                .row_maker
                .map(RowMaker::into_allowance)
                .into_iter()
                .collect(),
        })
    }
}

#[inline(always)]
fn add_counts(a: u64, b: u64) -> Result<u64> {
    let sum = a.saturating_add(b);
    ensure!(
        sum < 1 << 63,
        LimitExceeded,
        "the counts add up to more than the limit of 2^63"
    );
    Ok(sum)
}

fn check_group_count(count: usize) -> Result<()> {
    ensure!(
        count <= MOST_GROUPS,
        LimitExceeded,
        "--group-by finds more than the limit of {MOST_GROUPS} groups; is that column an id?"
    );
    Ok(())
}

pub struct Collected {
    rows: u64,
    /// Whether the set has only attacks against its genuine trials, which stand in for impostors.
    pub attacks_are_impostors: bool,
    pub whole: Pool,
    pub groups: BTreeMap<String, Pool>,
    pub probes: Option<ProbeTable>,
    /// These are ranked only if the attacks turn out to be the negative class.
    attack_probes: Option<ProbeTable>,
    pub worst: Worst,
    pub trial_tables: Vec<TrialTable>,
    allowances: Vec<Allowance>,
}

impl Collected {
    /// Of at least one part.
    pub fn merge(parts: Vec<Self>) -> Result<Self> {
        let mut parts = parts.into_iter();
        let mut all = parts.next().expect("something was read");
        for part in parts {
            all.rows = add_counts(all.rows, part.rows)?;
            all.whole.absorb(part.whole);
            part.groups
                .into_iter()
                .for_each(|(name, group)| all.groups.entry(name).or_default().absorb(group));
            for (ours, theirs) in [
                (&mut all.probes, part.probes),
                (&mut all.attack_probes, part.attack_probes),
            ] {
                if let Some((ours, theirs)) = ours.as_mut().zip(theirs) {
                    ours.absorb(theirs)?;
                }
            }
            all.worst.absorb(part.worst);
            all.trial_tables.extend(part.trial_tables);
            all.allowances.extend(part.allowances);
        }
        check_group_count(all.groups.len())?;
        Ok(all)
    }

    /// Of the files of one set, in their order.
    pub fn of_files(mut files: Vec<Self>) -> Result<Self> {
        for (part, file) in files.iter_mut().enumerate() {
            file.trial_tables
                .iter_mut()
                .for_each(|table| table.part = part);
        }
        Self::merge(files)
    }

    /// Without impostors, the attacks are the negative class. Says whether that was so.
    pub fn take_attacks_as_impostors(&mut self) -> Result<bool> {
        if self.whole.impostor.attempts() > 0 || self.whole.attack.attempts() == 0 {
            return Ok(false);
        }
        for pool in self.groups.values_mut().chain([&mut self.whole]) {
            std::mem::swap(&mut pool.impostor, &mut pool.attack);
        }
        if let Some((probes, attack_probes)) = self.probes.as_mut().zip(self.attack_probes.take()) {
            probes.absorb(attack_probes)?;
        }
        self.worst.take_attacks_as_impostors();
        self.attacks_are_impostors = true;
        Ok(true)
    }

    pub fn scores(&self, class: Class) -> &ClassScores {
        &self.whole.of(class).scores
    }

    pub fn valid(&self, class: Class) -> u64 {
        self.whole.of(class).scores.total()
    }

    pub fn failed(&self, class: Class) -> u64 {
        self.whole.of(class).failed
    }
}
