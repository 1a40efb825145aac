//! Keeping, for each probe, the few scores that decide its rank.

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::metrics::ranks::{Precision, Probe, Ranks, falling};
use crate::support::memory::{Allowance, Memory};
use crate::support::names::{Names, same};
use crate::support::parallel;
use crate::support::text::{counted, quoted, with_commas};
/// What is kept of each probe's scores.
#[derive(Clone, Copy)]
pub struct RankNeeds {
    /// The highest rank that must be exact.
    pub depth: usize,
    /// Whether every score is kept, which is needed to rank every mate and for the error rates of
    /// smaller galleries.
    pub keeps_all: bool,
    /// Whether the models are recorded, to check that each probe was compared with them all.
    pub checks_gallery: bool,
    /// Whether the probes' subjects are numbered, as confidence intervals need.
    pub numbers_subjects: bool,
    /// Whether each pair of samples comes once, so that its model is a probe as well.
    pub has_each_pair_once: bool,
}

/// The probes that one thread has seen.
pub struct ProbeTable {
    /// Each probe is known by its subject and its name.
    names: Names<2>,
    probes: Vec<ProbeScores>,
    groups: Names,
    /// Whether the trials of some probe are in several groups.
    pub has_mixed_groups: bool,
    ranking: RankNeeds,
    /// The subjects of the models, and the number of the one seen last.
    models: Names,
    last_model: u32,
    /// If every score is kept, each genuine score with its probe.
    mates: Vec<(u32, f64)>,
    last: u32,
    rivals_held: usize,
    allowance: Allowance,
}

#[derive(Clone)]
struct ProbeScores {
    has_mate: bool,
    /// The best genuine score; NaN while there is none.
    mate: f64,
    /// An impostor score below this cannot change the rank.
    floor: f64,
    rivals: Vec<f64>,
    models: u64,
    /// Whether the probe's group came from an impostor trial, and the group's number. A genuine
    /// trial's group takes precedence.
    group: Option<(bool, u32)>,
}

const UNMET: ProbeScores = ProbeScores {
    has_mate: false,
    mate: f64::NAN,
    floor: f64::NEG_INFINITY,
    rivals: Vec::new(),
    models: 0,
    group: None,
};

impl ProbeTable {
    pub fn new(ranking: RankNeeds, memory: &Memory) -> Self {
        let allowance = memory.allowance("ranking the probes");
        Self {
            names: Names::default(),
            probes: Vec::new(),
            groups: Names::default(),
            has_mixed_groups: false,
            ranking,
            models: Names::default(),
            last_model: 0,
            mates: Vec::new(),
            last: 0,
            rivals_held: 0,
            allowance,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, subject: &[u8], probe: &[u8], class: Class, score: f64) -> Result<()> {
        ensure!(
            !probe.is_empty(),
            MissingColumn,
            "ranks need to know each score's probe; name that column with --columns"
        );
        let number = self.number([subject, probe])?;
        let scores = &mut self.probes[number];
        scores.models += 1;
        if class == Class::Genuine {
            scores.has_mate = true;
            scores.mate = scores.mate.max(score);
            scores.floor = scores.floor.max(score);
            if self.ranking.keeps_all {
                self.mates.push((number as u32, score));
            }
        } else if self.ranking.keeps_all {
            scores.rivals.push(score);
            self.rivals_held += 1;
            self.account()?;
        } else if score >= scores.floor {
            let depth = self.ranking.depth;
            scores.rivals.push(score);
            self.rivals_held += 1;
            if scores.rivals.len() / 2 >= depth {
                self.rivals_held -= scores.rivals.len() - depth;
                let (_, lowest_kept, _) = scores
                    .rivals
                    .select_nth_unstable_by(depth - 1, |a, b| b.total_cmp(a));
                scores.floor = scores.floor.max(lowest_kept.next_up());
                scores.rivals.truncate(depth);
            }
            self.account()?;
        }
        Ok(())
    }

    pub fn add_models<'m>(&mut self, models: impl Iterator<Item = &'m [u8]>) -> Result<()> {
        if !self.ranking.checks_gallery {
            return Ok(());
        }
        let mut previous: &[u8] = &[];
        for model in models {
            if !same(model, previous) {
                (self.last_model, previous) =
                    (self.models.number_like(self.last_model + 1, [model]), model);
            }
        }
        self.account()
    }

    #[inline(always)]
    fn number(&mut self, name: [&[u8]; 2]) -> Result<usize> {
        // Most files go through the same probes in the same order for each model.
        if self.names.is(self.last + 1, name) {
            self.last += 1;
        } else if !self.names.is(self.last, name) {
            self.last = self.names.number(name);
            self.probes.resize(self.names.len(), UNMET);
            self.account()?;
        }
        Ok(self.last as usize)
    }

    #[inline(always)]
    fn account(&mut self) -> Result<()> {
        // A `Vec` is assumed to reserve half as much again as its contents.
        self.allowance.hold(
            12 * self.rivals_held
                + self.probes.len() * (size_of::<ProbeScores>() + 32)
                + self.names.bytes_held()
                + self.models.bytes_held()
                + 24 * self.mates.len(),
        )
    }

    /// Puts the probe seen last in the group of one of its trials. Of several groups, the first by
    /// name wins, whatever the order of the rows.
    pub fn set_group(&mut self, is_impostor: bool, name: &[u8]) {
        let group = &mut self.probes[self.last as usize].group;
        self.has_mixed_groups |=
            !name.is_empty() && group.is_some_and(|(_, known)| !self.groups.is(known, [name]));
        if !name.is_empty()
            && group.is_none_or(|(was_impostor, known)| {
                (is_impostor, name) < (was_impostor, self.groups.get(known)[0])
            })
        {
            *group = Some((is_impostor, self.groups.number([name])));
        }
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        drop(other.allowance);
        self.rivals_held += other.rivals_held;
        self.models.absorb(&other.models);
        self.has_mixed_groups |= other.has_mixed_groups;
        let mut renumbered = Vec::with_capacity(other.probes.len());
        for (number, mut theirs) in other.probes.into_iter().enumerate() {
            let number = self.number(other.names.get(number as u32))?;
            renumbered.push(number as u32);
            if let Some((is_impostor, group)) = theirs.group {
                self.set_group(is_impostor, other.groups.get(group)[0]);
            }
            let ours = &mut self.probes[number];
            ours.has_mate |= theirs.has_mate;
            ours.mate = ours.mate.max(theirs.mate);
            ours.models += theirs.models;
            if ours.rivals.is_empty() {
                ours.rivals = theirs.rivals;
            } else {
                ours.rivals.append(&mut theirs.rivals);
            }
        }
        self.mates.extend(
            other
                .mates
                .iter()
                .map(|&(probe, score)| (renumbered[probe as usize], score)),
        );
        self.account()
    }

    /// How many probes have no score at all.
    pub fn count_without_scores(&self) -> usize {
        self.probes
            .iter()
            .filter(|scores| scores.mate.is_nan() && scores.rivals.is_empty())
            .count()
    }

    /// Why the rows look like each probe's best candidates, if they do. A probe whose mate is not
    /// among those would pass for unmated.
    pub fn why_partial(&self) -> Option<String> {
        let models = self.models.len() as u64;
        let is_partial = |&(scores, number): &(&ProbeScores, u32)| {
            let [subject, _] = self.names.get(number);
            !scores.has_mate
                && (3 * scores.models < models
                    || (scores.models + 1 < models && self.models.find([subject]).is_some()))
        };
        let (scores, number) = self
            .probes
            .iter()
            .zip(0..)
            .filter(is_partial)
            .min_by_key(|&(_, number)| self.names.get(number))?;
        Some(format!(
            "the probe {} has no genuine row, and met only {} of {}, so it is not known whether \
             it has a mate",
            quoted(self.names.get(number)[1]),
            with_commas(scores.models),
            counted(models, "model")
        ))
    }

    /// Computes the ranks. `is_mated` says whether a probe has a mate in the gallery, given its
    /// subject and whether it has a genuine trial.
    pub fn finish(mut self, is_mated: impl Fn(&[u8], bool) -> Result<bool>) -> Result<Ranks> {
        let mut ranks = Ranks {
            groups: self.groups,
            ..Ranks::default()
        };
        for (scores, number) in self.probes.iter().zip(0..) {
            let [subject, probe] = self.names.get(number);
            let is_mated = is_mated(subject, scores.has_mate)?;
            let name = if subject.is_empty() { probe } else { subject };
            let subject = ranks.subjects.number_like(
                0,
                [if self.ranking.numbers_subjects {
                    name
                } else {
                    b""
                }],
            );
            let probe = Probe {
                rank: u64::MAX,
                score: scores.mate,
                subject,
                group: scores.group.map(|(_, group)| group),
                number,
            };
            if !is_mated {
                ranks.unmated.push(Probe {
                    score: scores.rivals.iter().copied().fold(f64::NAN, f64::max),
                    ..probe
                });
            } else if scores.mate.is_nan() {
                ranks.mated.push(probe);
            } else {
                ranks.mated.push(Probe {
                    rank: 1 + scores
                        .rivals
                        .iter()
                        .filter(|&&rival| rival >= scores.mate)
                        .count() as u64,
                    ..probe
                });
            }
        }
        let models = || self.probes.iter().map(|scores| scores.models);
        ranks.models_met = [models().min(), models().max()].map(Option::unwrap_or_default);
        if self.ranking.keeps_all {
            ranks.non_mate_scores = self
                .probes
                .into_iter()
                .map(|scores| scores.rivals)
                .collect();
            self.mates
                .sort_unstable_by_key(|&(probe, score)| (probe, falling(score)));
            let mates: Vec<_> = self.mates.chunk_by(|a, b| a.0 == b.0).collect();
            ranks.precisions = parallel::map(mates, |mates| {
                precision(mates, &ranks.non_mate_scores[mates[0].0 as usize])
            });
            // The order of a sum must not depend on which thread saw a probe first.
            let mut mated: Vec<_> = ranks.mated.into_iter().zip(ranks.precisions).collect();
            mated.sort_unstable_by_key(|(probe, _)| self.names.get(probe.number));
            (ranks.mated, ranks.precisions) = mated.into_iter().unzip();
        }
        Ok(ranks)
    }
}

/// `mates` are those of one probe, from the best down.
fn precision(mates: &[(u32, f64)], non_mates: &[f64]) -> Precision {
    let mut rivals = vec![0.0; mates.len() + 1];
    for &score in non_mates.iter().filter(|score| !score.is_nan()) {
        rivals[mates.partition_point(|&(_, mate)| mate > score)] += 1.0;
    }
    let mut reaching = 0.0;
    Precision::of(mates.iter().zip(rivals).map(|(&(_, mate), more)| {
        reaching += more;
        if mate.is_nan() {
            f64::INFINITY
        } else {
            reaching
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a probe, whether the model is its mate, and a score.
    fn table(depth: usize, rows: &[(&str, bool, f64)]) -> ProbeTable {
        let mut table = ProbeTable::new(
            RankNeeds {
                depth,
                keeps_all: false,
                checks_gallery: false,
                numbers_subjects: false,
                has_each_pair_once: false,
            },
            &Memory::new(usize::MAX),
        );
        for &(probe, is_mate, score) in rows {
            let class = if is_mate {
                Class::Genuine
            } else {
                Class::Impostor
            };
            table.add(b"", probe.as_bytes(), class, score).unwrap();
        }
        table
    }

    #[test]
    fn a_tie_and_a_failed_mate_count_against_the_probe() {
        let rows = [
            ("a", true, 5.0),
            ("a", false, 4.0),
            ("b", false, 5.0),
            ("b", true, 5.0),
            ("c", true, f64::NAN),
            ("c", false, 1.0),
        ];
        let ranks = table(10, &rows)
            .finish(|_, has_met_mate| Ok(has_met_mate))
            .unwrap();
        assert_eq!(
            ranks
                .mated
                .iter()
                .map(|probe| probe.rank)
                .collect::<Vec<_>>(),
            [1, 2, u64::MAX]
        );
        assert_eq!(ranks.cmc(), [(1, 1.0 / 3.0), (2, 2.0 / 3.0)]);
    }

    #[test]
    fn the_threshold_for_an_fpir_lies_just_above_an_unmated_score() {
        let ranks = table(
            1,
            &[("a", false, 1.0), ("a", false, 3.0), ("b", false, 2.0)],
        )
        .finish(|_, has_met_mate| Ok(has_met_mate))
        .unwrap();
        let thresholds = [0.0, 0.5, 1.0]
            .map(|fpir| crate::metrics::ranks::OpenSet::new(&ranks).threshold_at_fpir(fpir, |_| 1));
        assert_eq!(
            thresholds,
            [3.0_f64.next_up(), 2.0_f64.next_up(), f64::NEG_INFINITY]
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn a_rank_within_the_depth_is_exact_however_the_rows_are_shared(
            rivals in proptest::collection::vec(0..12_u8, 0..30),
            (mate, place, split, depth) in (0..12_u8, 0..30_usize, 0..30_usize, 1..6_usize),
        ) {
            let mut rows: Vec<_> = rivals
                .iter()
                .map(|&score| ("p", false, f64::from(score)))
                .collect();
            rows.insert(place.min(rows.len()), ("p", true, mate.into()));
            let (first, second) = rows.split_at(split.min(rows.len()));
            let mut whole = table(depth, first);
            whole.absorb(table(depth, second)).unwrap();
            let exact = 1 + rivals.iter().filter(|&&rival| rival >= mate).count();
            let found = whole.finish(|_, has_met_mate| Ok(has_met_mate)).unwrap().mated[0].rank as usize;
            proptest::prop_assert_eq!(found.min(depth + 1), exact.min(depth + 1));
        }
    }
}
