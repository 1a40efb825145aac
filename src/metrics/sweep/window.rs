//! Finding one threshold without sorting most of the scores, as in Floyd–Rivest selection.
//!
//! A sample gives a window of scores that very likely holds the threshold. The scores inside it are
//! sorted, and the others are only counted. If the threshold is outside after all, every score is
//! sorted, so the result is always exact.

use super::class::ClassScores;
use super::cuts::{Cut, Sweep};
use super::run::RunBuilder;
use super::sort_key;
use super::sorted::Sorted;
use super::store::Store;
use crate::error::{Result, ensure};
use crate::support::memory::Memory;
use crate::support::parallel;

/// A thread takes this many scores at a time, in batches that fit its cache.
const PART: usize = 1 << 20;
const BATCH: usize = 1 << 11;

const EVERYTHING: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Scores of both classes in any order, in single or double precision.
#[derive(Clone, Copy, Debug)]
pub struct Unsorted<'a, T> {
    pub scores: &'a [T],
    pub is_genuine: &'a [bool],
}

/// The genuine and the impostor scores.
pub struct BothClasses(pub [ClassScores; 2]);

impl BothClasses {
    pub fn sweep(&self) -> Sweep<'_> {
        Sweep {
            genuine: &self.0[0],
            impostor: &self.0[1],
        }
    }
}

impl<T: Copy + Into<f64> + Sync> Unsorted<'_, T> {
    /// Sorts all the scores. Fails on NaN.
    pub fn sorted(&self) -> Result<BothClasses> {
        self.sorted_within(EVERYTHING)
    }

    /// Sorts just enough for `find` to give the same cut as on all the scores. That must be the cut
    /// at which `is_reached(fmr, fnmr)` turns true as the threshold rises.
    pub fn sorted_near(
        &self,
        is_reached: impl Fn(f64, f64) -> bool,
        find: impl Fn(&Sweep) -> Cut,
    ) -> Result<BothClasses> {
        let [low, high] = self.window(is_reached)?;
        let near = self.sorted_within([low, high])?;
        let cut = find(&near.sweep());
        let is_inside = |key: u64| (low..=high).contains(&sort_key::score(key));
        if cut.below.into_iter().chain(cut.above).all(is_inside) {
            Ok(near)
        } else {
            self.sorted()
        }
    }

    fn window(&self, is_reached: impl Fn(f64, f64) -> bool) -> Result<[f64; 2]> {
        let sample = BothClasses([self.sample(true)?, self.sample(false)?]);
        let sweep = sample.sweep();
        if sweep.genuine.total() == 0 || sweep.impostor.total() == 0 {
            return Ok(EVERYTHING);
        }
        // Each error count in the sample is shifted by three standard deviations, plus a little for
        // small counts.
        let rate = |errors: u64, class: &ClassScores, sign: f64| {
            (errors as f64 + sign * (3.0 * (errors as f64).sqrt() + 2.0)) / class.total() as f64
        };
        let turning_point = |sign: f64| {
            sweep.turning_point(|cut| {
                is_reached(
                    rate(cut.false_matches, sweep.impostor, -sign),
                    rate(cut.false_non_matches, sweep.genuine, sign),
                )
            })
        };
        let [low, high] = [turning_point(1.0).0.below, turning_point(-1.0).1.above]
            .map(|key| key.map(sort_key::score));
        Ok([
            low.unwrap_or(f64::NEG_INFINITY),
            high.unwrap_or(f64::INFINITY),
        ])
    }

    /// Each class is sampled alone, since one may be rare.
    fn sample(&self, is_genuine: bool) -> Result<ClassScores> {
        let size = (self.scores.len() as f64).powf(2.0 / 3.0) as usize / 2 + 1;
        let members: usize = self
            .is_genuine
            .chunks(BATCH)
            .map(|batch| {
                batch
                    .iter()
                    .map(|&other| u16::from(other == is_genuine))
                    .sum::<u16>() as usize
            })
            .sum();
        // An odd step sees both classes where they alternate.
        let step = (members / size) | 1;
        let mut builder = RunBuilder::new(&Store::new(&Memory::new(usize::MAX)));
        for index in (0..self.scores.len()).step_by(step) {
            if self.is_genuine[index] == is_genuine && !self.scores[index].into().is_nan() {
                builder.push(self.scores[index].into(), 1)?;
            }
        }
        Ok(ClassScores::new(builder.finish()?))
    }

    /// The scores outside `window` become −∞ and ∞.
    fn sorted_within(&self, window: [f64; 2]) -> Result<BothClasses> {
        let store = Store::new(&Memory::new(usize::MAX));
        let parts = parallel::try_map(
            self.scores.chunks(PART).zip(self.is_genuine.chunks(PART)),
            |(scores, is_genuine)| {
                let mut builders = [(); 2].map(|()| RunBuilder::new(&store));
                let outside = keep_inside(scores, is_genuine, window, &mut builders)?;
                let finish = |(mut builder, counts): (RunBuilder, [u64; 2])| {
                    builder.push(f64::NEG_INFINITY, counts[0])?;
                    builder.push(f64::INFINITY, counts[1])?;
                    builder.finish()
                };
                builders
                    .into_iter()
                    .zip(outside)
                    .map(finish)
                    .collect::<Result<Vec<_>>>()
            },
        )?;
        let mut both = BothClasses(Default::default());
        for part in parts {
            both.0
                .iter_mut()
                .zip(part)
                .for_each(|(class, runs)| class.absorb(ClassScores::new(runs)));
        }
        for (class, name) in both.0.iter().zip(["genuine", "impostor"]) {
            ensure!(
                class.total() > 0,
                InsufficientData,
                "there are no {name} scores; error rates need both classes"
            );
        }
        Ok(both)
    }
}

/// Passes the scores inside `window` to their class's builder. Returns each class's counts below
/// and above the window.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn keep_inside<T: Copy + Into<f64>>(
    scores: &[T],
    is_genuine: &[bool],
    window: [f64; 2],
    builders: &mut [RunBuilder; 2],
) -> Result<[[u64; 2]; 2]> {
    let [low, high] = window;
    let (mut outside, mut is_inside, mut inside) = ([[0; 2]; 2], [false; BATCH], [0_u16; BATCH]);
    for (scores, is_genuine) in scores.chunks(BATCH).zip(is_genuine.chunks(BATCH)) {
        let (mut below, mut above, mut genuine_below, mut genuine_above) =
            (0_u16, 0_u16, 0_u16, 0_u16);
        for ((&score, &is_genuine), is_inside) in scores.iter().zip(is_genuine).zip(&mut is_inside)
        {
            let (is_below, is_above) = (score.into() < low, score.into() > high);
            below += u16::from(is_below);
            above += u16::from(is_above);
            genuine_below += u16::from(is_below & is_genuine);
            genuine_above += u16::from(is_above & is_genuine);
            *is_inside = !(is_below | is_above);
        }
        outside[0][0] += u64::from(genuine_below);
        outside[0][1] += u64::from(genuine_above);
        outside[1][0] += u64::from(below - genuine_below);
        outside[1][1] += u64::from(above - genuine_above);

        let mut count = 0;
        for (index, &is_inside) in is_inside[..scores.len()].iter().enumerate() {
            inside[count % BATCH] = index as u16;
            count += usize::from(is_inside);
        }
        let mut taken = 0;
        for (builder, class) in builders.iter_mut().zip([true, false]) {
            taken += builder.push_chosen(inside[..count].iter().map(|&index| {
                let score: f64 = scores[usize::from(index)].into();
                (
                    score,
                    (is_genuine[usize::from(index)] == class) & !score.is_nan(),
                )
            }))?;
        }
        ensure!(taken == count, InvalidValue, "some scores are NaN");
    }
    Ok(outside)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn a_window_gives_the_cut_of_all_the_scores(seed: u64, count in 2_usize..4000, levels in 2.0_f32..5000.0, period in 2_usize..200, shift in -1.0_f32..2.0, target in 0.0..0.5) {
            let mut random = fastrand::Rng::with_seed(seed);
            // Labels that repeat with a period can mislead a sample that is taken in even steps.
            let is_genuine: Vec<_> = (0..count).map(|index| index % period == 0).collect();
            let score = |(index, &is_genuine): (usize, &bool)| {
                let score = random.f32() + f32::from(is_genuine) * shift + f32::from(index % 7 == 0);
                if random.u8(..) == 0 { f32::INFINITY } else { (score * levels).round() }
            };
            let scores: Vec<_> = is_genuine.iter().enumerate().map(score).collect();
            let unsorted = Unsorted { scores: &scores, is_genuine: &is_genuine };
            let all = unsorted.sorted().unwrap();

            let equal_error = |sweep: &Sweep| sweep.equal_error().0;
            let near = unsorted.sorted_near(|fmr, fnmr| fmr <= fnmr, equal_error).unwrap();
            prop_assert_eq!(equal_error(&near.sweep()), equal_error(&all.sweep()));

            let at_fmr = |sweep: &Sweep| sweep.cut_at_fmr(target);
            let near = unsorted.sorted_near(|fmr, _| fmr <= target, at_fmr).unwrap();
            prop_assert_eq!(at_fmr(&near.sweep()), at_fmr(&all.sweep()));
        }
    }
}
