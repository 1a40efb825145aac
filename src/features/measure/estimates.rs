//! Dot products of rounded vectors, a tile at a time, with bounds (a *bracket*) on each pair's true
//! level. `Space` defines levels.
//!
//! The level of a and b is a·b − |a|²/2 − |b|²/2. If rounding moves them by e and f, to â and b̂,
//! then a·b − â·b̂ = e·b + â·f, which is at most |e||b| + |â||f| (Cauchy–Schwarz). For any r > 0,
//! |e||b| ≤ |e|²/2r + r|b|²/2, and likewise for |â||f|. So each vector has its own share of the
//! bracket, and r only decides how tight that is.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::analysis::explain::rows::margin_of;
use crate::error::{Error, Result};
use crate::features::measure::arithmetic::blocks;
use crate::features::measure::factors::{Factor, Multiplier, Precision, Products, Side};
use crate::features::measure::samples::{Matchup, Measure, Samples};
use crate::features::measure::space::Space;
use crate::support::statistics::mean;
use crate::support::sums::dot;
use crate::support::{parallel, stop};

/// The products of a tile of this size stay in a core's cache.
pub const TILE: [usize; 2] = [288; 2];

pub struct Estimates<'a> {
    pub matchup: Matchup<'a>,
    pub space: Space,
    multiplier: Multiplier,
    /// The blocks of the probes, and of the gallery.
    pub rows: Vec<SampleBlock>,
    pub columns: Vec<SampleBlock>,
}

/// A block of consecutive samples.
pub struct SampleBlock {
    pub samples: Range<usize>,
    factor: Factor,
    half_squares: Vec<f64>,
    /// A pair's level minus its product lies between the sums of its two lows and its two highs.
    pub low: Vec<f32>,
    pub high: Vec<f32>,
}

pub struct Tile<'a> {
    /// The numbers of its two blocks.
    pub place: [usize; 2],
    pub rows: &'a SampleBlock,
    pub columns: &'a SampleBlock,
    pub products: &'a Products,
}

impl<'a> Estimates<'a> {
    /// A tile is at most `height` by `width`. For leave-one-out, these must be equal.
    pub fn new(matchup: Matchup<'a>, precision: Precision, [height, width]: [usize; 2]) -> Self {
        let (space, multiplier) = (Space::new(matchup), Multiplier::new());
        let side = |samples: &Samples, side: Side, size: usize| {
            let block = |range: Range<usize>| {
                let vectors = space.place(samples, range.clone());
                let half_squares = vectors
                    .values
                    .chunks(vectors.width)
                    .map(|vector| dot(vector, vector) / 2.0)
                    .collect();
                SampleBlock {
                    samples: range,
                    factor: multiplier.factor(&vectors, side, precision),
                    half_squares,
                    low: Vec::new(),
                    high: Vec::new(),
                }
            };
            parallel::map(blocks(0..samples.len(), size), block)
        };
        let (rows, columns) = (
            side(matchup.probes, Side::Rows, height),
            side(matchup.gallery, Side::Columns, width),
        );
        let mut estimates = Self {
            matchup,
            space,
            multiplier,
            rows,
            columns,
        };
        estimates.bracket(precision);
        estimates
    }

    /// Empty estimates for a score matrix, which needs no tiles.
    pub fn of_given_scores(matchup: Matchup<'a>) -> Self {
        Self {
            matchup,
            space: Space::new(matchup),
            multiplier: Multiplier::new(),
            rows: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// How much memory the factors take.
    pub fn bytes_needed(matchup: Matchup, precision: Precision) -> usize {
        (matchup.probes.len() + matchup.gallery.len())
            * matchup.width()
            * [1, 4, 8][precision as usize]
    }

    fn bracket(&mut self, precision: Precision) {
        let total = |blocks: &[SampleBlock], values: fn(&SampleBlock) -> &Vec<f64>| {
            mean(blocks.iter().flat_map(values).copied()) + 1e-30
        };
        let ratio = |erring: &[SampleBlock], others: &[SampleBlock]| {
            (total(erring, |block| &block.factor.squared_errors)
                / (2.0 * total(others, |block| &block.half_squares)))
            .sqrt()
        };
        let ratios = [
            ratio(&self.rows, &self.columns),
            ratio(&self.columns, &self.rows),
        ];
        // A dot product of n terms errs by at most n roundings of the product of the lengths. The
        // 16 cover the few other steps in single precision.
        let roundings = 16
            + if precision == Precision::Single {
                self.matchup.width()
            } else {
                0
            };
        let of_singles = roundings as f64 * f64::from(f32::EPSILON);
        // Levels do not track cohort-normalised scores, so then every pair needs its exact score.
        let of_doubles = if self.matchup.gallery.norms.is_empty() {
            self.space.rounding()
        } else {
            1e30
        };
        for (side, blocks) in [&mut self.rows, &mut self.columns].into_iter().enumerate() {
            for block in blocks {
                let bracket = |(&half_square, &squared_error): (&f64, &f64)| {
                    let rounded = ((2.0 * half_square).sqrt() + squared_error.sqrt()).powi(2) / 2.0;
                    let mut slack = of_singles * rounded + of_doubles;
                    if precision == Precision::Bytes {
                        slack += 1.001
                            * (squared_error / (2.0 * ratios[side]) + ratios[1 - side] * rounded);
                    }
                    ((-half_square - slack) as f32, (-half_square + slack) as f32)
                };
                (block.low, block.high) = block
                    .half_squares
                    .iter()
                    .zip(&block.factor.squared_errors)
                    .map(bracket)
                    .unzip();
            }
        }
    }

    /// The level of a score, for comparison with the brackets.
    #[inline]
    pub fn level(&self, score: f64) -> f32 {
        self.space.level(score).clamp(-1e20, 1e20) as f32
    }

    pub fn tile<'t>(&'t self, place: [usize; 2], products: &'t mut Products) -> Tile<'t> {
        let (rows, columns) = (&self.rows[place[0]], &self.columns[place[1]]);

        self.multiplier
            .multiply(&rows.factor, &columns.factor, products);
        Tile {
            place,
            rows,
            columns,
            products,
        }
    }

    /// Visits the `wanted` tiles in parallel. For leave-one-out, the tiles below the diagonal
    /// mirror those above it, and are skipped.
    pub fn for_each_tile(
        &self,
        wanted: impl Fn(&SampleBlock, &SampleBlock) -> bool + Sync,
        visit: impl Fn(&Tile) -> Result<()> + Sync,
    ) -> Result<()> {
        let (height, width, next) = (self.rows.len(), self.columns.len(), AtomicUsize::new(0));
        let lane = |_| {
            let mut products = Products::default();
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in numbers.take_while(|&number| number < height * width) {
                // Tiles go by diagonals, so that threads seldom work on the same samples.
                let (row, column) = (number % height, (number % height + number / height) % width);
                if (column >= row || !self.matchup.leaves_one_out())
                    && wanted(&self.rows[row], &self.columns[column])
                {
                    stop::check()?;
                    visit(&self.tile([row, column], &mut products))?;
                }
            }
            Ok::<_, Error>(())
        };
        parallel::try_map(0..rayon::current_num_threads(), lane)?;
        Ok(())
    }

    /// Fills `hits` with the offsets in `columns` at which the row's score may exceed `floor`.
    pub fn find_reaching(
        &self,
        tile: &Tile,
        row: usize,
        columns: Range<usize>,
        floor: f64,
        hits: &mut Vec<usize>,
    ) {
        let products = &tile.products.singles[row * tile.columns.samples.len()..][columns.clone()];
        let (margins, least) = (
            &tile.columns.high[columns],
            self.level(floor) - tile.rows.high[row],
        );
        dispatch!(Level::new(), simd => find_hits(simd, products, margins, least, hits));
    }

    /// The largest error of an estimate from `scores`.
    pub fn tolerance(&self) -> f64 {
        if self.space.measure == Measure::Cosine {
            self.space.rounding()
        } else {
            self.space.unit * self.space.rounding() / NEAR
        }
    }

    /// How far the scores of a row of a tile lie above `threshold`, in single precision. The signs
    /// are exact.
    pub fn margins(&self, tile: &Tile, row: usize, threshold: f64, margins: &mut [f32]) {
        let products = &tile.products.singles[row * margins.len()..][..margins.len()];
        let own = [tile.rows.low[row], tile.rows.high[row]];
        if to_margins(
            &self.space,
            products,
            own,
            tile.columns,
            [threshold as f32, self.level(threshold)],
            margins,
        ) {
            for (column, margin) in margins
                .iter_mut()
                .enumerate()
                .filter(|(_, margin)| margin.is_nan())
            {
                *margin = margin_of(
                    self.matchup.score(
                        tile.rows.samples.start + row,
                        tile.columns.samples.start + column,
                    ),
                    threshold,
                );
            }
        }
    }

    /// The double-precision scores of one row of a tile against some of its columns.
    pub fn scores(&self, tile: &Tile, row: usize, columns: Range<usize>, scores: &mut Vec<f64>) {
        let products = &tile.products.doubles[row * tile.columns.samples.len()..][columns.clone()];
        scores.resize(columns.len(), 0.0);
        if to_scores(
            &self.space,
            products,
            tile.rows.half_squares[row],
            &tile.columns.half_squares[columns.clone()],
            scores,
        ) {
            for (score, column) in scores
                .iter_mut()
                .zip(columns)
                .filter(|(score, _)| score.is_nan())
            {
                *score = self.matchup.score(
                    tile.rows.samples.start + row,
                    tile.columns.samples.start + column,
                );
            }
        }
    }
}

/// Below this distance, the square root magnifies a level's error too much.
const NEAR: f64 = 1e-3;

/// Distances below `NEAR` become NaN. Returns whether there are any.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn to_scores(
    space: &Space,
    products: &[f64],
    own: f64,
    half_squares: &[f64],
    scores: &mut [f64],
) -> bool {
    let (pairs, mut has_near) = (
        scores.iter_mut().zip(products.iter().zip(half_squares)),
        false,
    );
    if space.measure == Measure::Cosine {
        pairs.for_each(|(score, (product, other))| *score = product - own - other + 1.0);
        return false;
    }
    for (score, (product, other)) in pairs {
        let squared = 2.0 * (own + other - product);
        has_near |= squared < NEAR * NEAR;
        *score = if squared < NEAR * NEAR {
            f64::NAN
        } else {
            -space.unit * squared.sqrt()
        };
    }
    has_near
}

/// A pair whose bracket holds the threshold's level becomes NaN. Returns whether there are any.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn to_margins(
    space: &Space,
    products: &[f32],
    own: [f32; 2],
    columns: &SampleBlock,
    threshold: [f32; 2],
    margins: &mut [f32],
) -> bool {
    let ([score, level], unit, is_cosine) = (
        threshold,
        space.unit as f32,
        space.measure == Measure::Cosine,
    );
    let mut has_doubts = false;
    for ((margin, product), (low, high)) in margins
        .iter_mut()
        .zip(products)
        .zip(columns.low.iter().zip(&columns.high))
    {
        let (low, high) = (product + (own[0] + low), product + (own[1] + high));
        let middle = (low + high) / 2.0;
        let estimate = if is_cosine {
            middle + 1.0
        } else {
            -unit * (2.0 * middle).abs().sqrt()
        } - score;
        let is_sure = ((low > level) & (estimate >= 0.0)) | ((high < level) & (estimate < 0.0));
        has_doubts |= !is_sure;
        *margin = if is_sure { estimate } else { f32::NAN };
    }
    has_doubts
}

/// Finds the indexes at which product plus margin is at least `least`.
#[inline(always)]
pub fn find_hits<S: Simd>(
    simd: S,
    products: &[f32],
    margins: &[f32],
    least: f32,
    hits: &mut Vec<usize>,
) {
    hits.clear();
    let ((product_chunks, rest), (margin_chunks, _)) =
        (products.as_chunks::<16>(), margins.as_chunks::<16>());
    for (chunk, (products, margins)) in product_chunks.iter().zip(margin_chunks).enumerate() {
        let sums = f32x16::load_array_ref(simd, products) + f32x16::load_array_ref(simd, margins);
        let mut bits = sums.simd_ge(least).to_bitmask();
        while bits != 0 {
            hits.push(16 * chunk + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    hits.extend(
        (products.len() - rest.len()..products.len())
            .filter(|&place| products[place] + margins[place] >= least),
    );
}
