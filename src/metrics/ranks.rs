//! Identification: where each probe's mate stands among its other scores.

use crate::metrics::sweep::share_of;
use crate::support::names::Names;

#[derive(Default)]
pub struct Ranks {
    pub mated: Vec<Probe>,
    pub unmated: Vec<Probe>,
    /// A probe with no named subject is its own.
    pub subjects: Names,
    /// The fewest and the most models that a probe met.
    pub models_met: [u64; 2],
    /// The average precision of each mated probe. Empty unless all their mates were ranked.
    pub precisions: Vec<f64>,
    pub groups: Names,
}

#[derive(Clone, Copy)]
pub struct Probe {
    /// 1 + the number of impostor scores that are at least the best genuine one.
    pub rank: u64,
    /// The best genuine score, or without a mate the top score; NaN if all of those failed.
    pub score: f64,
    pub subject: u32,
    pub group: Option<u32>,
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

    /// The rate at each rank where it changes, and at the ranks that lead there.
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

    /// The lowest threshold with FPIR ≤ `target`; NaN, which accepts nothing, if there is none.
    pub fn threshold_at_fpir(&self, target: f64) -> f64 {
        match self
            .falling_tops()
            .get(share_of(target, self.unmated.len() as u64) as usize)
        {
            Some(&f64::INFINITY) => f64::NAN,
            Some(rejected) => rejected.next_up(),
            None => f64::NEG_INFINITY,
        }
    }

    /// The threshold, FPIR and DIR just above each unmated top score, and with everything accepted.
    pub fn open_set_curve(&self) -> Vec<(f64, f64, f64)> {
        let mut firsts: Vec<_> = self
            .mated
            .iter()
            .filter(|probe| probe.rank == 1)
            .map(|probe| probe.score)
            .collect();
        firsts.sort_unstable_by(|a, b| b.total_cmp(a));
        let tops = self.falling_tops();
        let mut thresholds: Vec<_> = tops
            .iter()
            .map(|top| top.next_up())
            .chain([f64::NEG_INFINITY])
            .collect();
        thresholds.dedup();
        let share = |falling: &[f64], threshold: f64, of: usize| {
            falling.partition_point(|&score| score >= threshold) as f64 / of as f64
        };
        thresholds
            .into_iter()
            .map(|t| {
                (
                    t,
                    share(&tops, t, self.unmated.len()),
                    share(&firsts, t, self.mated.len()),
                )
            })
            .collect()
    }

    fn falling_tops(&self) -> Vec<f64> {
        let mut tops: Vec<_> = self
            .unmated
            .iter()
            .map(|probe| probe.score)
            .filter(|top| !top.is_nan())
            .collect();
        tops.sort_unstable_by(|a, b| b.total_cmp(a));
        tops
    }
}
