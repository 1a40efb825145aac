//! The errors that a smaller gallery would give, if it were drawn at random from the tested one.

use std::collections::BTreeMap;

/// The outcome of one probe's search.
#[derive(Clone, Copy)]
pub struct Search {
    pub non_mates: u64,
    /// The number of non-mates accepted.
    pub false_matches: u64,
    /// The rank of its best mate, if any; `u64::MAX` if that comparison failed.
    pub rank: Option<u64>,
}

pub struct GallerySizes {
    /// The number of probes for each pair of counts: non-mates, and accepted non-mates.
    accepted: BTreeMap<[u64; 2], u64>,
    /// The number of mated probes for each pair of counts: non-mates, and those that score at least
    /// as high as the mate.
    rivals: BTreeMap<[u64; 2], u64>,
    mated: u64,
    /// The size of the smallest gallery that any probe searched, counting one mate.
    pub largest: u64,
}

impl GallerySizes {
    pub fn new(searches: impl Iterator<Item = Search>) -> Self {
        let mut sizes = Self {
            accepted: BTreeMap::new(),
            rivals: BTreeMap::new(),
            mated: 0,
            largest: u64::MAX,
        };
        for Search {
            non_mates,
            false_matches,
            rank,
        } in searches
        {
            *sizes
                .accepted
                .entry([non_mates, false_matches])
                .or_default() += 1;
            sizes.mated += u64::from(rank.is_some());
            sizes.largest = sizes.largest.min(non_mates + u64::from(rank.is_some()));
            if let Some(rank) = rank.filter(|&rank| rank != u64::MAX) {
                *sizes.rivals.entry([non_mates, rank - 1]).or_default() += 1;
            }
        }
        sizes
    }

    /// The FPIR over the probes with at least `size` non-mates; NaN if there are none.
    pub fn fpir(&self, size: u64) -> f64 {
        let (mut probes, mut false_positives) = (0.0, 0.0);
        for (&counts, &count) in self.accepted.range([size, 0]..) {
            probes += count as f64;
            false_positives += count as f64 * (1.0 - chance_of_none(counts, size));
        }
        false_positives / probes
    }

    /// The rank-1 rate in a gallery of the probe's best mate and `size` − 1 non-mates.
    pub fn rank_1(&self, size: u64) -> f64 {
        let firsts = self
            .rivals
            .iter()
            .map(|(&counts, &count)| count as f64 * chance_of_none(counts, size - 1));
        firsts.sum::<f64>() / self.mated as f64
    }
}

/// The hypergeometric chance that `drawn` of `all` hold none of the `marked`: C(all − marked,
/// drawn) / C(all, drawn).
fn chance_of_none([all, marked]: [u64; 2], drawn: u64) -> f64 {
    // The formula is symmetric in the two counts, so the product runs over the smaller.
    let (fewer, more) = (marked.min(drawn), marked.max(drawn));
    let mut chance = 1.0;
    for taken in 0..fewer {
        chance *= (all - taken).saturating_sub(more) as f64 / (all - taken) as f64;
        if chance < 1e-18 {
            return 0.0;
        }
    }
    chance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_is_the_share_of_all_subsets_that_avoid_the_marked() {
        for (all, marked, drawn) in (0..8_u64).flat_map(|all| {
            (0..=all).flat_map(move |marked| (0..=all).map(move |drawn| (all, marked, drawn)))
        }) {
            let subsets =
                (0..1_u32 << all).filter(|subset| u64::from(subset.count_ones()) == drawn);
            let avoiding = subsets
                .clone()
                .filter(|subset| subset & ((1 << marked) - 1) == 0);
            let share = avoiding.count() as f64 / subsets.count() as f64;
            assert!((chance_of_none([all, marked], drawn) - share).abs() < 1e-15);
        }
    }
}
