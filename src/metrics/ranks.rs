//! Identification: the rank of each probe's mate among its other scores.

use std::cmp::Reverse;

use rayon::slice::ParallelSliceMut;

use crate::metrics::sweep::{share_of, sort_key};
use crate::metrics::verification::rounding::SameCounts;
use crate::support::names::Names;

#[derive(Default)]
pub struct Ranks {
    pub mated: Vec<Probe>,
    pub unmated: Vec<Probe>,
    /// The subjects' names. A probe with no named subject is its own subject.
    pub subjects: Names,
    /// The fewest and the most models that a probe was compared with.
    pub models_met: [u64; 2],
    /// The precisions of each mated probe. Empty unless all mates were ranked.
    pub precisions: Vec<Precision>,
    pub groups: Names,
    /// Whether each group is a search of a gallery of its own.
    pub groups_are_galleries: bool,
    /// Each probe's non-mated scores, by probe number. Empty unless every score was kept.
    pub non_mate_scores: Vec<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub struct Probe {
    /// 1 + the number of impostor scores that are at least the best genuine one.
    pub rank: u64,
    /// The best genuine score, or without a mate the top score; NaN if all of those failed.
    pub score: f64,
    pub subject: u32,
    pub group: Option<u32>,
    /// Its index among the probes of its source.
    pub number: u32,
}

/// How highly all the mates of one probe rank.
#[derive(Clone, Copy)]
pub struct Precision {
    /// The mean of the precisions at its mates.
    pub average: f64,
    /// The trapezoidal area under its precision-recall curve, as in Market-1501's kit.
    pub trapezoid: f64,
    /// The precision at its last mate, which is the inverse negative penalty (Ye et al., 2021).
    pub at_last_mate: f64,
}

impl Precision {
    /// `rivals` gives, for each mate from the best down, the number of non-mates that score at
    /// least as high. That is infinite for a failed mate.
    pub fn of(rivals: impl ExactSizeIterator<Item = f64>) -> Self {
        let mates = rivals.len() as f64;
        let (mut sum, mut sum_before, mut last) = (0.0, 0.0, 0.0);
        for (found, rivals) in (1_u32..).map(f64::from).zip(rivals) {
            let rank = found + rivals;
            last = found / rank;
            sum += last;
            sum_before += if rank == 1.0 {
                1.0
            } else {
                (found - 1.0) / (rank - 1.0)
            };
        }
        Self {
            average: sum / mates,
            trapezoid: (sum + sum_before) / (2.0 * mates),
            at_last_mate: last,
        }
    }
}

impl Probe {
    /// Whether its mate is accepted at any rank or, for an unmated probe, any candidate is.
    pub fn is_accepted(&self, threshold: f64) -> bool {
        self.score >= threshold
    }

    pub fn is_identified(&self, threshold: f64) -> bool {
        self.rank == 1 && self.is_accepted(threshold)
    }
}

impl Ranks {
    /// The probes of each group, by its number. They keep their ranks in the whole gallery.
    pub fn of_groups(&self) -> Vec<Self> {
        let mut groups: Vec<_> = (0..self.groups.len())
            .map(|_| Self {
                models_met: self.models_met,
                ..Self::default()
            })
            .collect();
        for (index, probe) in self.mated.iter().chain(&self.unmated).enumerate() {
            let Some(group) = probe.group.map(|group| &mut groups[group as usize]) else {
                continue;
            };
            let probe = Probe {
                subject: group.subjects.number(self.subjects.get(probe.subject)),
                ..*probe
            };
            if index < self.mated.len() {
                group.mated.push(probe);
                group.precisions.extend(self.precisions.get(index));
            } else {
                group.unmated.push(probe);
            }
        }
        groups
    }

    /// The CMC at each rank where it changes, at the rank before that, and at the first ranks.
    pub fn cmc(&self) -> Vec<(u64, f64)> {
        const EVERY_RANK_UP_TO: u64 = 50;
        let mut ranks: Vec<_> = self.mated.iter().map(|probe| probe.rank).collect();
        ranks.sort_unstable();
        let last = self.models_met[1];
        let mut places: Vec<_> = ranks
            .iter()
            .flat_map(|&rank| [rank - 1, rank])
            .chain(1..=EVERY_RANK_UP_TO)
            .chain([last])
            .collect();
        places.retain(|place| (1..=last).contains(place));
        places.sort_unstable();
        places.dedup();
        places
            .into_iter()
            .map(|place| {
                (
                    place,
                    ranks.partition_point(|&rank| rank <= place) as f64 / ranks.len() as f64,
                )
            })
            .collect()
    }

    /// Adds the searches of a further gallery, as the group `name`.
    pub fn add_gallery(&mut self, name: &str, other: Self) {
        let (group, subjects) = (
            Some(self.groups.number([name.as_bytes()])),
            self.subjects.absorb(&other.subjects),
        );
        let renumber = |probe: &Probe| Probe {
            group,
            subject: subjects[probe.subject as usize],
            ..*probe
        };
        self.mated.extend(other.mated.iter().map(renumber));
        self.unmated.extend(other.unmated.iter().map(renumber));
        self.precisions.extend(other.precisions);
        self.models_met = [self.models_met[1].max(other.models_met[1]); 2];
        self.groups_are_galleries = true;
    }
}

/// The probes of an open set, each kind from the highest score down and with its failures last.
pub struct OpenSet {
    pub mated: Vec<Probe>,
    pub unmated: Vec<Probe>,
}

/// The rates of an open set at one threshold.
pub struct OpenSetRates {
    pub threshold: f64,
    pub fpir: f64,
    pub fnir: f64,
    pub dir: f64,
}

impl OpenSet {
    pub fn new(ranks: &Ranks) -> Self {
        let [mated, unmated] = [&ranks.mated, &ranks.unmated].map(|probes| {
            let mut probes = probes.clone();
            probes.par_sort_unstable_by_key(|probe| falling(probe.score));
            probes
        });
        Self { mated, unmated }
    }

    /// The lowest threshold with FPIR ≤ `target`; NaN, which accepts nothing, if there is none.
    /// `weight` gives each probe's weight.
    pub fn threshold_at_fpir(&self, target: f64, weight: impl Fn(&Probe) -> u64) -> f64 {
        self.threshold_with(
            share_of(target, self.unmated.iter().map(&weight).sum()),
            weight,
        )
    }

    /// The lowest threshold with at most `allowed` false positives.
    pub fn threshold_with(&self, allowed: u64, weight: impl Fn(&Probe) -> u64) -> f64 {
        let mut accepted = 0;
        let first_rejected = self.unmated.iter().find(|probe| {
            accepted += weight(probe);
            accepted > allowed
        });
        match first_rejected
            .map(|probe| probe.score)
            .filter(|score| !score.is_nan())
        {
            Some(f64::INFINITY) => f64::NAN,
            Some(rejected) => rejected.next_up(),
            None => f64::NEG_INFINITY,
        }
    }

    /// The corners of the curves: the lowest threshold for each FPIR at which more mates are
    /// accepted, and the point that accepts everything.
    pub fn curve(&self) -> Vec<OpenSetRates> {
        let tops = self
            .unmated
            .iter()
            .map(|probe| probe.score)
            .filter(|top| !top.is_nan());
        let mut thresholds: Vec<_> = tops.map(f64::next_up).chain([f64::NEG_INFINITY]).collect();
        thresholds.dedup();
        let (mut curve, mut found, mut identified) = (Vec::new(), 0, 0);
        for threshold in thresholds {
            let more = self.mated[found..]
                .iter()
                .take_while(|probe| probe.is_accepted(threshold));
            let before = found;
            for probe in more {
                found += 1;
                identified += usize::from(probe.rank == 1);
            }
            if found > before || curve.is_empty() || threshold == f64::NEG_INFINITY {
                let mated = self.mated.len() as f64;
                let false_positives = self
                    .unmated
                    .partition_point(|probe| probe.is_accepted(threshold));
                let accepted = [
                    self.mated[..found].last(),
                    self.unmated[..false_positives].last(),
                ];
                let lowest = accepted
                    .into_iter()
                    .flatten()
                    .map(|probe| probe.score)
                    .fold(f64::INFINITY, f64::min);
                let middle = Some(threshold.midpoint(lowest))
                    .filter(|middle| middle.is_finite())
                    .unwrap_or(threshold);
                curve.push(OpenSetRates {
                    threshold: SameCounts::shortest_between(threshold.next_down(), lowest, middle),
                    fpir: false_positives as f64 / self.unmated.len() as f64,
                    fnir: (mated - found as f64) / mated,
                    dir: identified as f64 / mated,
                });
            }
        }
        curve
    }
}

/// A sort key that orders scores from the highest down, with failures last.
pub fn falling(score: f64) -> Reverse<Option<u64>> {
    Reverse((!score.is_nan()).then(|| sort_key::of(score)))
}
