//! The agreement between estimated scores and the ground truth, by the measures of the biomQuant
//! package.

use serde::Serialize;

use super::gestures::Gestures;
use super::quantifiers::Estimates;
use crate::error::{Result, ensure};
use crate::gestures::metrics::*;
use crate::report::ResultRow;
use crate::support::statistics::mean;

/// How gestures with the same EER are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Ties {
    /// Every gesture keeps its place, the higher score first
    Keep,
    /// The first tied gesture takes every tied place, as in biomQuant 0.0.2
    Biomquant,
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub lambda: f64,
    pub kappa: f64,
    pub nu: f64,
    pub beta: f64,
}

/// One system's scores beside the ground truth, both centred and of length 1.
pub struct Ranking<'a> {
    pub table: &'a Gestures,
    pub estimates: Estimates,
    pub scores: Vec<f64>,
    pub truth: Vec<f64>,
    /// The gestures from the lowest true EER to the highest.
    pub order: Vec<usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(table: &'a Gestures, estimates: Estimates) -> Result<Self> {
        let scores = standardised(&estimates.scores);
        ensure!(
            scores.iter().all(|score| score.is_finite()),
            Degenerate,
            "every gesture has the same score, so there is no ranking to judge"
        );
        let truth = standardised(
            &table
                .all
                .iter()
                .map(|gesture| -gesture.eer)
                .collect::<Vec<_>>(),
        );
        let mut order: Vec<_> = (0..scores.len()).collect();
        let key = |gesture: usize| (table.all[gesture].eer, -estimates.merits[gesture]);
        order.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).expect("both are numbers"));
        Ok(Self {
            table,
            estimates,
            scores,
            truth,
            order,
        })
    }

    /// How many gestures are better than this one and how many worse: by the truth, then by score.
    pub fn standing(&self, gesture: usize) -> [[usize; 2]; 2] {
        let count = |merit: &dyn Fn(usize) -> f64| {
            [1.0, -1.0].map(|sign| {
                (0..self.order.len())
                    .filter(|&other| sign * merit(other) > sign * merit(gesture))
                    .count()
            })
        };
        [
            count(&|gesture| -self.table.all[gesture].eer),
            count(&|gesture| self.estimates.merits[gesture]),
        ]
    }

    /// Adds the metrics to `result`. `icgd` is NaN if there are no embeddings.
    pub fn measure(
        &self,
        result: &mut ResultRow,
        weights: Weights,
        ties: Ties,
        icgd: f64,
    ) -> Result<()> {
        let (gestures, merits) = (&self.table.all, &self.estimates.merits);
        let first_tied = |gesture: usize| {
            gestures
                .iter()
                .position(|other| other.eer == gestures[gesture].eer)
                .unwrap_or(gesture)
        };
        let placed: Vec<_> = self
            .order
            .iter()
            .map(|&gesture| {
                if ties == Ties::Keep {
                    gesture
                } else {
                    first_tied(gesture)
                }
            })
            .collect();
        let [scores, truth] = [&self.scores, &self.truth].map(|values| {
            placed
                .iter()
                .map(|&gesture| values[gesture])
                .collect::<Vec<_>>()
        });

        let deviation = |[[_, truly_worse], [_, scored_lower]]: [[usize; 2]; 2]| {
            truly_worse.abs_diff(scored_lower) as f64
        };
        let steps: Vec<_> = scores
            .windows(2)
            .zip(truth.windows(2))
            .map(|(s, e)| ((s[1] - s[0]) - (e[1] - e[0])).abs())
            .collect();
        let trend = steps.iter().sum::<f64>() + steps[0].midpoint(steps[steps.len() - 1]);
        let displacement = |gesture: usize| {
            let above = self.standing(gesture)[1][0];
            above.abs_diff(
                placed
                    .iter()
                    .position(|&other| merits[other] == merits[gesture])
                    .unwrap_or(0),
            ) as f64
        };
        let gain = |relevance: f64| (weights.lambda * relevance).exp2();
        let acceptance: f64 = relevances(&scores)
            .zip(&placed)
            .map(|(relevance, &gesture)| {
                gain(relevance) * (-weights.kappa * displacement(gesture)).exp()
            })
            .sum();
        let entanglement = if weights.beta == 0.0 {
            1.0
        } else {
            (-weights.beta * icgd).exp()
        };
        let advanced = acceptance * entanglement / (2.0 + weights.nu * trend).log2().sqrt();
        let ideal: f64 = relevances(&truth).map(gain).sum();
        ensure!(
            acceptance.is_finite() && ideal.is_finite(),
            Degenerate,
            "the acceptance score overflows; lower --lambda"
        );

        result.add(&GESTURES, gestures.len());
        result.add(
            &RANK_DEVIATION,
            mean((0..gestures.len()).map(|gesture| deviation(self.standing(gesture)))),
        );
        result.add(&RELEVANCE, relevances(&scores).sum::<f64>());
        result.add(&TREND_MATCH, trend);
        result.add(&ICGD, icgd);
        result.add(&ACCEPTANCE, acceptance);
        result.add(&ADVANCED_ACCEPTANCE, advanced);
        result.add(&NORMALIZED_ACCEPTANCE, advanced / ideal);
        Ok(())
    }
}

fn relevances(values: &[f64]) -> impl Iterator<Item = f64> {
    let count = values.len() as f64;
    values.iter().zip(1_u32..).map(move |(value, place)| {
        let place = f64::from(place);
        2.0 * (count - place + 1.0) / count * value + place / count * (1.0 - value)
    })
}

/// The values centred and scaled to length 1; NaN if they are all the same.
fn standardised(values: &[f64]) -> Vec<f64> {
    // Halved differences from the first value cannot overflow, and are exactly 0 for a constant
    // list.
    let offsets: Vec<_> = values
        .iter()
        .map(|value| value / 2.0 - values[0] / 2.0)
        .collect();
    let largest = offsets
        .iter()
        .fold(0.0, |largest: f64, offset| largest.max(offset.abs()));
    let centre = mean(offsets.iter().map(|offset| offset / largest));
    let centred: Vec<_> = offsets
        .iter()
        .map(|offset| offset / largest - centre)
        .collect();
    let length = centred
        .iter()
        .map(|value| value * value)
        .sum::<f64>()
        .sqrt();
    centred.into_iter().map(|value| value / length).collect()
}
