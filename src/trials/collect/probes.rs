//! Keeping, for each probe, the few scores that decide its rank.

use crate::error::{Result, ensure};
use crate::metrics::class::Class;
use crate::metrics::ranks::{Probe, Ranks};
use crate::support::memory::{Allowance, Memory};
use crate::support::names::Names;
/// The probes that one thread has met.
pub struct ProbeTable {
    /// Each probe is known by its subject and its name.
    names: Names<2>,
    probes: Vec<ProbeScores>,
    groups: Names,
    /// The highest rank that must be told from those beyond it.
    depth: usize,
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
    /// Whether the group is that of an impostor trial, which a genuine one overrules, and its number.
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
    pub fn new(depth: usize, memory: &Memory) -> Self {
        let allowance = memory.allowance("ranking the probes");
        Self {
            names: Names::default(),
            probes: Vec::new(),
            groups: Names::default(),
            depth,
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
        } else if score >= scores.floor {
            scores.rivals.push(score);
            self.rivals_held += 1;
            if scores.rivals.len() / 2 >= self.depth {
                self.rivals_held -= scores.rivals.len() - self.depth;
                let (_, lowest_kept, _) = scores
                    .rivals
                    .select_nth_unstable_by(self.depth - 1, |a, b| b.total_cmp(a));
                scores.floor = scores.floor.max(lowest_kept.next_up());
                scores.rivals.truncate(self.depth);
            }
            self.account()?;
        }
        Ok(())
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
        // Vectors hold half as much again as they are filled with.
        self.allowance.hold(
            12 * self.rivals_held
                + self.probes.len() * (size_of::<ProbeScores>() + 32)
                + self.names.bytes_held(),
        )
    }

    /// Puts the probe that was met last in the group of one of its trials. Of several, the first by name holds, whatever the order of the rows.
    pub fn set_group(&mut self, is_impostor: bool, name: &[u8]) {
        let group = &mut self.probes[self.last as usize].group;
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
        for (number, mut theirs) in other.probes.into_iter().enumerate() {
            let number = self.number(other.names.get(number as u32))?;
            if let Some((is_impostor, group)) = theirs.group {
                self.set_group(is_impostor, other.groups.get(group)[0]);
            }
            let ours = &mut self.probes[number];
            ours.has_mate |= theirs.has_mate;
            ours.mate = ours.mate.max(theirs.mate);
            ours.models += theirs.models;
            ours.rivals.append(&mut theirs.rivals);
            ours.rivals
                .retain(|&rival| rival >= ours.mate || ours.mate.is_nan());
        }
        self.account()
    }

    pub fn finish(self) -> Ranks {
        let mut ranks = Ranks {
            groups: self.groups,
            ..Ranks::default()
        };
        for (number, scores) in self.probes.iter().enumerate() {
            let [subject, probe] = self.names.get(number as u32);
            let subject = ranks
                .subjects
                .number([if subject.is_empty() { probe } else { subject }]);
            let group = scores.group.map(|(_, group)| group);
            if scores.has_mate {
                let above = scores
                    .rivals
                    .iter()
                    .filter(|&&rival| rival >= scores.mate)
                    .count() as u64;
                let rank = if scores.mate.is_nan() {
                    u64::MAX
                } else {
                    1 + above
                };
                ranks.mated.push(Probe {
                    rank,
                    score: scores.mate,
                    subject,
                    group,
                });
            } else {
                let score = scores.rivals.iter().copied().fold(f64::NAN, f64::max);
                ranks.unmated.push(Probe {
                    rank: u64::MAX,
                    score,
                    subject,
                    group,
                });
            }
        }
        let models = || self.probes.iter().map(|scores| scores.models);
        ranks.models_met = [models().min(), models().max()].map(Option::unwrap_or_default);
        ranks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a probe, whether the model is its mate, and a score.
    fn table(depth: usize, rows: &[(&str, bool, f64)]) -> ProbeTable {
        let mut table = ProbeTable::new(depth, &Memory::new(usize::MAX));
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
        let ranks = table(10, &rows).finish();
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
        .finish();
        let thresholds = [0.0, 0.5, 1.0].map(|fpir| ranks.threshold_at_fpir(fpir));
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
            let found = whole.finish().mated[0].rank as usize;
            proptest::prop_assert_eq!(found.min(depth + 1), exact.min(depth + 1));
        }
    }
}
