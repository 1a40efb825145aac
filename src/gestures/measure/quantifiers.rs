//! Estimating each gesture's biometric quality from its embeddings.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use statrs::function::beta::{checked_beta_reg, ln_beta};

use crate::error::{Locate, Result, ensure};
use crate::features::measure::arithmetic::{Vectors, blocks};
use crate::gestures::measure::embeddings::{BLOCK, Embeddings};
use crate::gestures::measure::gestures::{Gesture, Gestures};
use crate::support::parallel;
use crate::support::statistics::{mean, quantile};
use crate::support::sums::squared_distance;
use crate::support::text::quoted;

/// A way to estimate a gesture's biometric quality from its embeddings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Quantifier {
    /// The distance between subjects, against the spread within them
    Dgbqa,
    /// Each subject's spread, against the widest
    DeltaDistance,
    /// A capacity that is fitted to the distance between subjects
    Masterface,
    /// How many subjects' caps fit into the gesture's, on the unit sphere
    GenerativeCapacity,
    /// How far the gesture's mean lies from that of all gestures
    SwipeQuality,
}

/// A score for each gesture.
pub struct Estimates {
    pub scores: Vec<f64>,
    /// Values that rank as the exact scores do, even where `scores` cannot hold their range.
    pub merits: Vec<f64>,
    /// Whether `scores` are divided by a common factor, because they would overflow or underflow.
    pub is_rescaled: bool,
}

impl Estimates {
    pub fn of_scores(scores: Vec<f64>) -> Self {
        Self {
            merits: scores.clone(),
            scores,
            is_rescaled: false,
        }
    }

    /// Builds the estimates from scores of the form exp(power) − penalty.
    fn of_powers(parts: &[(f64, f64)]) -> Self {
        let highest = parts
            .iter()
            .map(|part| part.0)
            .fold(f64::NEG_INFINITY, f64::max);
        let has_penalties = parts.iter().any(|part| part.1 != 0.0);
        let is_rescaled = highest > 700.0 || (highest < -700.0 && !has_penalties);
        let shift = if is_rescaled { highest } else { 0.0 };
        let score = |&(power, penalty): &(f64, f64)| {
            (power - shift).exp()
                - if penalty == 0.0 {
                    0.0
                } else {
                    penalty * (-shift).exp()
                }
        };
        let merit = |&(power, penalty): &(f64, f64)| {
            if !has_penalties || power > 700.0 {
                power
            } else {
                (power.exp() - penalty).asinh() - 1.0
            }
        };
        Self {
            scores: parts.iter().map(score).collect(),
            merits: parts.iter().map(merit).collect(),
            is_rescaled,
        }
    }
}

impl Quantifier {
    pub(crate) fn estimate(self, embeddings: &Embeddings, table: &Gestures) -> Result<Estimates> {
        let overall = match self {
            Self::SwipeQuality => moments(&embeddings.vectors, 0..embeddings.vectors.len()),
            _ => Vec::new(),
        };
        let of_gesture = |(rows, gesture): (&Range<usize>, &Gesture)| {
            let parts = self.parts(
                &GestureRows {
                    embeddings,
                    rows: rows.clone(),
                },
                &overall,
            );
            parts.at(|| format!("for the gesture {}", quoted(&gesture.name)))
        };
        let parts = embeddings
            .gestures
            .iter()
            .zip(&table.all)
            .map(of_gesture)
            .collect::<Result<Vec<_>>>()?;
        Ok(match self {
            Self::DeltaDistance | Self::SwipeQuality => {
                Estimates::of_scores(parts.iter().map(|part| part.0).collect())
            }
            Self::Dgbqa | Self::Masterface | Self::GenerativeCapacity => {
                Estimates::of_powers(&parts)
            }
        })
    }

    /// The score, or its power and its penalty.
    fn parts(self, gesture: &GestureRows, overall: &[(f64, f64)]) -> Result<(f64, f64)> {
        let (vectors, rows) = (&gesture.embeddings.vectors, gesture.rows.clone());
        let dimensions = vectors.width as f64;
        Ok(match self {
            Self::Dgbqa => {
                let (uniqueness, variability) = (gesture.uniqueness()?, mean(gesture.spreads()?));
                ensure!(
                    uniqueness > 0.0,
                    Degenerate,
                    "it is undefined, since all subjects have the same centroid"
                );
                (uniqueness - variability, variability / uniqueness)
            }
            Self::DeltaDistance => {
                let spreads = gesture.spreads()?;
                let widest = spreads.iter().copied().fold(0.0, f64::max);
                ensure!(
                    widest > 0.0,
                    Degenerate,
                    "it is undefined, since no subject has two different embeddings"
                );
                (
                    mean(spreads.iter().map(|spread| 1.0 - spread / widest)),
                    0.0,
                )
            }
            Self::Masterface => {
                let nearness = 1.0 - gesture.uniqueness()?;
                (
                    dimensions * (0.993 - 0.436 * nearness) + 3.701 - 3.706 * nearness,
                    0.0,
                )
            }
            Self::GenerativeCapacity => {
                ensure!(
                    vectors.width > 1,
                    Degenerate,
                    "it is undefined in one dimension"
                );
                let subjects = gesture.embeddings.subjects_in(&rows)?;
                let within = parallel::try_map(subjects, |subject| half_angle(vectors, subject))?;
                let [whole, each] = [half_angle(vectors, rows)?, mean(within)]
                    .map(|angle| log_cap(angle, dimensions));
                ensure!(
                    whole.is_finite() && each.is_finite(),
                    Degenerate,
                    "it is undefined, since no subject has embeddings that point in different \
                     directions"
                );
                (whole - each, 0.0)
            }
            Self::SwipeQuality => {
                let apart = |(own, all): ((f64, f64), &(f64, f64))| {
                    (all.0 - own.0).abs() / (all.1 + own.1 + 1.0).sqrt()
                };
                (
                    moments(vectors, rows)
                        .into_iter()
                        .zip(overall)
                        .map(apart)
                        .sum(),
                    0.0,
                )
            }
        })
    }
}

struct GestureRows<'a> {
    embeddings: &'a Embeddings,
    rows: Range<usize>,
}

impl GestureRows<'_> {
    /// The mean distance between the subjects' centroids.
    fn uniqueness(&self) -> Result<f64> {
        let (subjects, width) = (
            self.embeddings.subjects_in(&self.rows)?,
            self.embeddings.vectors.width,
        );
        ensure!(
            subjects.len() > 1,
            InsufficientData,
            "it is undefined, since there is only one subject"
        );
        let values = subjects
            .into_iter()
            .flat_map(|subject| moments(&self.embeddings.vectors, subject))
            .map(|(mean, _)| mean)
            .collect();
        let centroids = Vectors { values, width };
        let to_earlier = |row: usize| {
            (0..row)
                .map(|earlier| squared_distance(centroids.row(row), centroids.row(earlier)).sqrt())
                .sum::<f64>()
        };
        let sums = parallel::map(0..centroids.len(), to_earlier);
        Ok(sums.iter().sum::<f64>() / (centroids.len() * (centroids.len() - 1) / 2) as f64)
    }

    /// The largest distance within each subject.
    fn spreads(&self) -> Result<Vec<f64>> {
        let vectors = &self.embeddings.vectors;
        let spread = |subject: Range<usize>| {
            let to_earlier = |row: usize| {
                (subject.start..row)
                    .map(|earlier| squared_distance(vectors.row(row), vectors.row(earlier)))
                    .fold(0.0, f64::max)
            };
            subject
                .clone()
                .into_par_iter()
                .with_min_len(64)
                .map(to_earlier)
                .reduce(|| 0.0, f64::max)
                .sqrt()
        };
        Ok(parallel::map(
            self.embeddings.subjects_in(&self.rows)?,
            spread,
        ))
    }
}

/// The mean and the population variance of each dimension.
fn moments(vectors: &Vectors, rows: Range<usize>) -> Vec<(f64, f64)> {
    let average = |term: &dyn Fn(usize, f64) -> f64| {
        let mut sums = vec![0.0; vectors.width];
        rows.clone().for_each(|row| {
            vectors
                .row(row)
                .iter()
                .enumerate()
                .for_each(|(dimension, &value)| sums[dimension] += term(dimension, value))
        });
        sums.into_iter()
            .map(|sum| sum / rows.len() as f64)
            .collect::<Vec<_>>()
    };
    let means = average(&|_, value| value);
    means
        .iter()
        .copied()
        .zip(average(&|dimension, value| {
            (value - means[dimension]).powi(2)
        }))
        .collect()
}

/// Half the arccosine of the 5% quantile of each row's least dot product.
fn half_angle(vectors: &Vectors, all: Range<usize>) -> Result<f64> {
    let least_of = |buffer: &mut Vec<f64>, rows: &Range<usize>| {
        let mut least = vec![f64::INFINITY; rows.len()];
        for columns in blocks(all.clone(), BLOCK) {
            let products = vectors
                .products(rows, vectors, &columns, buffer)
                .chunks(columns.len());
            least
                .iter_mut()
                .zip(products)
                .for_each(|(least, row)| *least = row.iter().copied().fold(*least, f64::min));
        }
        Ok(least)
    };
    let jobs: Vec<_> = blocks(all.clone(), BLOCK).collect();
    let mut least = parallel::in_lanes_with(&jobs, Vec::new, least_of)?.concat();
    least.sort_unstable_by(f64::total_cmp);
    // Unit vectors saved in half or single precision may be this far from unit length.
    const HALF_ROUNDING: f64 = 2e-3;
    const ROUNDING: f64 = 1e-6;
    let cosine = quantile(&least, 0.05);
    ensure!(
        cosine.abs() <= 1.0 + HALF_ROUNDING,
        InvalidValue,
        "it is undefined, since a dot product of {cosine:.3} is not a cosine; scale the \
         embeddings to length 1"
    );
    Ok(if cosine >= 1.0 - ROUNDING {
        0.0
    } else {
        cosine.max(-1.0).acos() / 2.0
    })
}

/// The logarithm of the regularised incomplete beta function ((D − 1) / 2, 1/2) at sin² of `angle`.
fn log_cap(angle: f64, dimensions: f64) -> f64 {
    let (a, b, x) = ((dimensions - 1.0) / 2.0, 0.5, angle.sin().powi(2));
    if let Some(share) = checked_beta_reg(a, b, x)
        .ok()
        .filter(|&share| share > 1e-250)
    {
        return share.ln();
    }
    // Where that underflows, x is small enough for the hypergeometric series.
    let terms = (0..100_000).map(f64::from).scan(1.0, |term, n| {
        Some(std::mem::replace(
            term,
            *term * x * (a + b + n) / (a + 1.0 + n),
        ))
    });
    a * x.ln() + b * (-x).ln_1p() - a.ln() - ln_beta(a, b)
        + terms.take_while(|&term| term > 1e-18).sum::<f64>().ln()
}

#[cfg(test)]
mod tests {
    use super::log_cap;

    #[test]
    fn a_cap_has_its_known_share_and_does_not_underflow() {
        // On an ordinary sphere the share of a hemisphere is 1 − cos.
        assert!((log_cap(0.5, 3.0) - (1.0 - 0.5_f64.cos()).ln()).abs() < 1e-12);
        // The curve is smooth where the direct formula gives way to the series.
        let steps: Vec<_> = (200..300)
            .map(|dimensions| {
                log_cap(0.1, f64::from(dimensions + 1)) - log_cap(0.1, dimensions.into())
            })
            .collect();
        assert!(
            steps
                .iter()
                .all(|step| (step - 0.1_f64.sin().ln()).abs() < 0.003),
            "{steps:?}"
        );
    }
}
