//! The sink at the end of every scan. It sorts the scores, and keeps ids only where they are
//! needed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::cross_groups::CrossGroups;
use crate::error::{Result, RowError, ensure};
use crate::metrics::class::Class;
use crate::metrics::classes::Classes;
use crate::metrics::direction::{Direction, seems_reversed};
use crate::metrics::pool::{Pool, PoolBuilder};
use crate::metrics::sweep::{ClassScores, Hull, Sorted, Store};
use crate::support::memory::{Allowance, Memory};
use crate::support::names::{Names, SharedNames};
use crate::support::parallel;
use crate::support::parallel::PerThread;
use crate::support::text::lossy;
use crate::trials::batch::{Batch, Field, group_name};
use crate::trials::collect::probes::{ProbeTable, RankNeeds};
use crate::trials::collect::rows::RowMaker;
use crate::trials::collect::worst::Worst;
use crate::trials::sink::Sink;
/// A column with more values than this is an id rather than a group.
const MOST_GROUPS: usize = 1000;

/// What to keep besides the scores.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    pub direction: Direction,
    /// None unless probes are ranked.
    pub ranking: Option<RankNeeds>,
    /// The attributes that together give a trial's group.
    pub group_by: &'a [Field],
    /// The attributes that give each side's group, if the FMR between groups is wanted.
    pub cross_groups: Option<&'a [Vec<Field>; 2]>,
    /// How many of the worst trials to keep.
    pub worst: usize,
    /// The attributes to keep with the worst trials.
    pub shown: &'a [Field],
    pub resampling: bool,
    /// Whether a resample must draw the same positions for each system, where trials have no ids.
    pub pairs_by_position: bool,
    pub attack_types: bool,
}

impl Needs<'_> {
    pub fn fields(&self) -> Vec<Field> {
        let sides = self.cross_groups.map_or(Vec::new(), |sides| sides.concat());
        let mut fields = Field::union(&Field::union(self.group_by, self.shown), &sides);
        if self.worst > 0 || self.resampling {
            fields.extend(Field::IDS);
        } else if let Some(ranking) = self.ranking {
            fields.extend([Field::Probe, Field::ProbeSubject]);
            fields.extend(
                [Field::Model, Field::ModelSubject]
                    .into_iter()
                    .filter(|_| ranking.checks_gallery),
            );
        }
        fields.extend(self.attack_types.then_some(Field::AttackType));
        fields.extend(self.pairs_by_position.then_some(Field::Index));
        fields
    }
}

pub struct Collector<'a> {
    needs: Needs<'a>,
    wanted: Vec<Field>,
    /// The ids that the rows for resampling refer to by number.
    subjects: Arc<Mutex<Names>>,
    shares: PerThread<ThreadCollector>,
}

impl<'a> Collector<'a> {
    pub fn new(needs: Needs<'a>, memory: &Memory) -> Self {
        let (store, subjects) = (Store::new(memory), Arc::default());
        let new_share = || ThreadCollector {
            trials: 0,
            whole: PoolBuilder::new(&store),
            group_names: Names::default(),
            groups: Vec::new(),
            cross_groups: CrossGroups::new(&store),
            group_allowance: memory.allowance("--group-by"),
            row_maker: needs.resampling.then(|| RowMaker::new(&subjects, memory)),
            probes: needs
                .ranking
                .map(|ranking| [(); 2].map(|()| ProbeTable::new(ranking, memory))),
            worst: Worst::new(needs.worst, memory),
            store: store.clone(),
        };
        Self {
            needs,
            wanted: needs.fields(),
            shares: PerThread::new(new_share),
            subjects,
        }
    }

    pub fn finish(self) -> Result<Collected> {
        let mut parts =
            parallel::try_map(self.shares.into_values(), ThreadCollector::finish)?.into_iter();
        let mut all = parts.next().expect("there is a thread");
        parts.try_for_each(|part| all.absorb(part))?;
        all.take_attacks_as_impostors();
        all.subjects = SharedNames::take(&self.subjects);
        Ok(all)
    }
}

impl Sink for Collector<'_> {
    fn wanted(&self) -> &[Field] {
        &self.wanted
    }

    fn add(&self, mut batch: Batch) -> Result<(), RowError> {
        let (needs, mut share) = (&self.needs, self.shares.lock());
        if needs.direction == Direction::Distance {
            batch.scores = batch
                .scores
                .iter()
                .map(|&score| needs.direction.orient(score))
                .collect();
        }
        share.add_scores(&batch)?;
        share.add_to_probes(&batch, needs)?;
        if let Some(sides) = needs.cross_groups {
            share.cross_groups.add(&batch, sides)?;
        }
        if needs.worst > 0 {
            share.worst.add(&batch, needs.shown)?;
        }
        if needs.resampling || needs.attack_types || !needs.group_by.is_empty() {
            share.add_to_subsets(&batch, needs)?;
        }
        Ok(())
    }
}

/// What one thread has collected.
struct ThreadCollector {
    store: Store,
    /// How many trials there are so far, each taken as often as its count says.
    trials: u64,
    whole: PoolBuilder,
    group_names: Names,
    groups: Vec<PoolBuilder>,
    group_allowance: Allowance,
    cross_groups: CrossGroups,
    row_maker: Option<RowMaker>,
    /// The second table has the attacks, which are ranked only if there are no impostors.
    probes: Option<[ProbeTable; 2]>,
    worst: Worst,
}

impl ThreadCollector {
    fn add_scores(&mut self, batch: &Batch) -> Result<(), RowError> {
        if batch.counts.is_empty() {
            self.trials = add_counts(self.trials, batch.len() as u64)?;
            return Ok(self.whole.add_each(&batch.classes, &batch.scores)?);
        }
        batch.each(|index| {
            self.trials = add_counts(self.trials, batch.counts[index])?;
            self.whole.add(
                batch.classes[index],
                batch.scores[index],
                batch.counts[index],
            )
        })
    }

    fn add_to_probes(&mut self, batch: &Batch, needs: &Needs) -> Result<(), RowError> {
        let Some(tables) = &mut self.probes else {
            return Ok(());
        };
        let (ids, classes, scores) = (batch.ids(), &*batch.classes, &*batch.scores);
        let probe_sides = if needs
            .ranking
            .is_some_and(|ranking| ranking.has_each_pair_once)
        {
            2
        } else {
            1
        };
        tables[0].add_models((0..batch.len()).map(|index| ids.model_subject(index)))?;
        let (group_columns, mut group): (Vec<_>, _) = (
            needs
                .group_by
                .iter()
                .map(|field| batch.column(field))
                .collect(),
            Vec::new(),
        );
        if !batch.counts.is_empty() {
            batch.each(|index| {
                ensure!(
                    batch.counts[index] == 1,
                    InsufficientData,
                    "ranks need a row for each comparison, so they cannot be had from counts"
                );
                Ok(())
            })?;
        }
        let sides = [
            (ids.probe_subject, ids.probe),
            (ids.model_subject, ids.model),
        ];
        for &(subjects, names) in &sides[..probe_sides] {
            batch.each(|index| {
                let table = &mut tables[usize::from(classes[index] == Class::Attack)];
                table.add(
                    subjects.get(index),
                    names.get(index),
                    classes[index],
                    scores[index],
                )?;
                if !group_columns.is_empty() {
                    group_name(&group_columns, index, &mut group);
                    table.set_group(classes[index] != Class::Genuine, &group);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Adds each trial to its group and its attack type, and makes its rows for resampling.
    fn add_to_subsets(&mut self, batch: &Batch, needs: &Needs) -> Result<(), RowError> {
        let group_columns: Vec<_> = needs
            .group_by
            .iter()
            .map(|field| batch.column(field))
            .collect();
        let (ids, attack_types, frame_index) = (
            batch.ids(),
            batch.column(&Field::AttackType),
            batch.column(&Field::Index),
        );
        let mut name = Vec::new();
        batch.each(|index| {
            let (class, score, count) = (
                batch.classes[index],
                batch.scores[index],
                batch.count(index),
            );
            group_name(&group_columns, index, &mut name);
            let group = if name.is_empty() {
                None
            } else {
                Some(self.group(&name)?)
            };
            if let Some(group) = group {
                self.groups[group].add(class, score, count)?;
            }
            let position = needs.pairs_by_position.then(|| {
                lossy(frame_index.get(index))
                    .parse()
                    .unwrap_or(batch.rows.get(index))
            });
            let units_as =
                |maker: &mut RowMaker, class| maker.units(class, ids.four_columns(index), position);
            let attack_type = attack_types.get(index);
            let has_type =
                class == Class::Attack || (class == Class::Impostor && !attack_type.is_empty());
            for pool in
                std::iter::once(&mut self.whole).chain(group.map(|group| &mut self.groups[group]))
            {
                if let Some(maker) = &mut self.row_maker {
                    let units = units_as(maker, class);
                    maker.add(&mut pool.rows[class as usize], units, score, count)?;
                }
                if needs.attack_types && has_type {
                    let of_type = pool.of_attack_type(attack_type)?;
                    of_type.add(Class::Attack, score, count)?;
                    if let Some(maker) = &mut self.row_maker {
                        let units = units_as(maker, Class::Attack);
                        maker.add(
                            &mut of_type.rows[Class::Attack as usize],
                            units,
                            score,
                            count,
                        )?;
                    }
                }
            }
            Ok(())
        })?;
        // Each group buffers its own runs of scores, which cannot go to disk until they are full.
        Ok(self
            .group_allowance
            .hold(8 * (self.trials as usize).min(self.groups.len() << 18))?)
    }

    /// The number of the group with this name. A new name starts a new group.
    #[inline(always)]
    fn group(&mut self, name: &[u8]) -> Result<usize> {
        let group = self.group_names.number([name]) as usize;
        if group == self.groups.len() {
            check_group_count(group + 1)?;
            self.groups.push(PoolBuilder::new(&self.store));
        }
        Ok(group)
    }

    fn finish(self) -> Result<Collected> {
        let names = &self.group_names;
        let groups = self
            .groups
            .into_iter()
            .zip(0..)
            .map(|(group, number)| Ok((names.text(number), group.finish()?)));
        Ok(Collected {
            trials: self.trials,
            attacks_are_impostors: false,
            impostors_are_genuine: false,
            whole: self.whole.finish()?,
            groups: groups.collect::<Result<_>>()?,
            cross_groups: self.cross_groups.finish()?,
            probes: self.probes,
            worst: self.worst,
            subjects: Names::default(),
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
        "--group-by finds more than the limit of {MOST_GROUPS} groups; if that column is not an \
         id, divide it with --bins"
    );
    Ok(())
}
/// A set of trials, with its scores sorted and oriented so that higher means more alike.
pub struct Collected {
    trials: u64,
    /// Whether the set has attacks but no impostors, so that the attacks stand in for them.
    pub attacks_are_impostors: bool,
    /// Whether its impostors were counted as genuine, as they are for a countermeasure.
    pub impostors_are_genuine: bool,
    pub whole: Pool,
    pub groups: BTreeMap<String, Pool>,
    /// The impostors by the groups of their model and their probe.
    pub cross_groups: BTreeMap<[String; 2], Pool>,
    probes: Option<[ProbeTable; 2]>,
    pub worst: Worst,
    /// The ids that the rows for resampling refer to by number.
    pub subjects: Names,
    allowances: Vec<Allowance>,
}

impl Collected {
    /// Whether the scores are far worse than chance. There must be both classes.
    pub fn seems_reversed(&self) -> bool {
        self.reversed_auc().is_some()
    }

    /// The AUC, if the scores are far worse than chance.
    pub fn reversed_auc(&self) -> Option<f64> {
        self.reversed_auc_of(&self.classes().sweep().hull())
    }

    /// Like `reversed_auc`, for a caller that already has the ROC convex hull.
    pub fn reversed_auc_of(&self, hull: &Hull) -> Option<f64> {
        Some(hull.auc()).filter(|&auc| {
            seems_reversed(
                auc,
                self.valid(Class::Genuine) as f64,
                self.valid(Class::Impostor) as f64,
            )
        })
    }

    fn absorb(&mut self, part: Self) -> Result<()> {
        self.trials = add_counts(self.trials, part.trials)?;
        self.whole.absorb(part.whole);
        for (names, pool) in part.cross_groups {
            self.cross_groups.entry(names).or_default().absorb(pool);
        }
        for (name, group) in part.groups {
            self.groups.entry(name).or_default().absorb(group);
        }
        for (ours, theirs) in self
            .probes
            .iter_mut()
            .flatten()
            .zip(part.probes.into_iter().flatten())
        {
            ours.absorb(theirs)?;
        }
        self.worst.absorb(part.worst);
        self.allowances.extend(part.allowances);
        check_group_count(self.groups.len())
    }

    /// Without impostors, the attacks are the negative class.
    fn take_attacks_as_impostors(&mut self) {
        if self.has(Class::Impostor) || !self.has(Class::Attack) {
            return;
        }
        for pool in self.groups.values_mut().chain([&mut self.whole]) {
            std::mem::swap(&mut pool.impostor, &mut pool.attack);
        }
        self.worst.take_attacks_as_impostors();
        self.attacks_are_impostors = true;
    }

    /// Takes the scores that decide each probe's rank, if ranks were asked for.
    pub fn take_probes(&mut self) -> Result<Option<ProbeTable>> {
        let Some([mut probes, of_attacks]) = self.probes.take() else {
            return Ok(None);
        };
        if self.attacks_are_impostors {
            probes.absorb(of_attacks)?;
        }
        Ok(Some(probes))
    }

    /// Whether the class has any attempt, even one that failed.
    pub fn has(&self, class: Class) -> bool {
        self.whole.of(class).attempts() > 0
    }

    /// Fails unless there are both genuine and impostor scores.
    pub fn require_both_classes(&self) -> Result<()> {
        for class in [Class::Genuine, Class::Impostor] {
            let name = class.name();
            ensure!(
                self.has(class),
                InsufficientData,
                "there are no {name} scores; error rates need both classes"
            );
            ensure!(
                self.valid(class) > 0,
                InsufficientData,
                "every {name} comparison failed (nan), so there are no error rates"
            );
        }
        Ok(())
    }

    pub fn classes(&self) -> Classes<'_> {
        Classes::of(&self.whole, &self.whole)
    }

    pub fn scores(&self, class: Class) -> &ClassScores {
        &self.whole.of(class).scores
    }

    pub fn valid(&self, class: Class) -> u64 {
        self.scores(class).total()
    }

    pub fn failed(&self, class: Class) -> u64 {
        self.whole.of(class).failed
    }
}
