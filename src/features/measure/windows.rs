//! Predicting from a random sample which impostor scores of all pairs must be kept.
//!
//! Most metrics need only the number of impostors between neighbouring genuine scores. The scores
//! themselves are needed only in a *window* around a threshold that is chosen from them. Unless a
//! metric uses the whole curve, the scores below a *floor* need only a total count.

use rayon::prelude::*;

use crate::analysis::plan::{Plan, Rule};
use crate::analysis::publish::plots::Plot;
use crate::features::measure::samples::Matchup;
use crate::metrics::catalogue::{
    ACT_DCF, AT_LOW_FMR, AUC, CLOSED_SET, COSTS_AT_A_PRIOR, DETECTION_COSTS, OPEN_SET, TAR_AT,
    THRESHOLD_AT,
};
use crate::metrics::intervals::units::MOST_SUBJECTS;
use crate::metrics::sweep::{Sorted, Sweep};
use crate::report::MetricKey;
use crate::support::parallel;

/// This limits memory, since each thread keeps a count per genuine score.
const MOST_GENUINE: usize = 1 << 22;
/// With fewer pairs than this, keeping every score is as fast.
const FEWEST_PAIRS: usize = 1 << 16;
/// With fewer pairs than this, skipping what `--metrics` does not name saves little time.
const FEWEST_PAIRS_TO_SPARE: usize = 1 << 20;
/// With more pairs than this, the AUC has an interval only if it is named, as that takes minutes.
const MOST_PAIRS_FOR_AUC_INTERVAL: usize = 1 << 26;
/// A floor saves nothing if the FMR at it is higher than this.
const HIGHEST_FMR_OF_FLOOR: f64 = 0.25;
/// For intervals, the floor lies this many standard errors beyond every rate in use. A normal
/// variable strays that far about once in a billion.
const STANDARD_ERRORS: f64 = 6.0;

/// A score, and the subjects of its two samples.
#[derive(Clone, Copy)]
pub struct Scored {
    pub score: f64,
    pub subjects: [u32; 2],
}

pub struct Windows {
    /// The impostor scores in these ranges are kept. Each range includes only its upper end.
    pub ranges: Vec<[f64; 2]>,
    /// Only the number of the impostors up to this score is needed.
    pub floor: Option<f64>,
    /// The thresholds that are known beforehand.
    pub thresholds: Vec<f64>,
    /// The FMRs at which a threshold is chosen.
    chosen_fmrs: Vec<f64>,
    /// The highest FMR that any metric other than the EER uses.
    highest_fmr: f64,
    worst: u64,
    /// Impostor scores drawn at random, in ascending order.
    pub sample: Vec<Scored>,
}

/// Whether to count: it must give all that `plan` needs, on many pairs of which few are genuine.
pub fn suit(plan: &Plan, matchup: Matchup) -> bool {
    let pairs = matchup.probes.len() * matchup.gallery.len();
    matches!(
        plan.rule,
        Rule::EqualError | Rule::FmrAtMost(_) | Rule::Fixed(_)
    ) && plan.group_by.is_empty()
        && plan.steps.pooling.is_none()
        && !plan.calibrates
        && !plan.requested.wants_all_figures
        && !plan.draws(Plot::Hist)
        && !plan.draws(Plot::Ape)
        && pairs >= FEWEST_PAIRS
        && matchup.count_mates() <= (pairs / 4).min(2 * MOST_GENUINE)
        && matchup.gallery.norms.is_empty()
        && matchup.filter.is_none()
        && !matchup.measure.is_given()
}

/// Whether to skip the metrics that need their own pass over the pairs, unless they are named.
pub fn spares_unnamed(plan: &Plan, matchup: Matchup) -> bool {
    plan.requested.shows_only_named
        && matchup.probes.len() * matchup.gallery.len() >= FEWEST_PAIRS_TO_SPARE
}

impl Windows {
    /// `genuine` must be in ascending order. Returns None if every score is needed after all.
    pub fn new(matchup: Matchup, genuine: &[Scored], plan: &Plan) -> Option<Self> {
        let (sample, impostors) = (draw_impostors(matchup), matchup.count_impostor_pairs());
        let share_below = |scores: &[Scored], score: f64| {
            scores.partition_point(|other| other.score < score) as f64 / scores.len() as f64
        };
        let fmr_from = |place: usize| 1.0 - place as f64 / sample.len() as f64;
        let eer = (0..sample.len())
            .rev()
            .find(|&place| share_below(genuine, sample[place].score) < fmr_from(place))
            .map_or(1.0, fmr_from);

        let mut chosen_fmrs = plan.requested.parameters(&THRESHOLD_AT, &[]);
        // The search for causes needs the median impostor score.
        chosen_fmrs.extend(plan.options.explain.then_some(0.5));
        let mut priors = plan.requested.keys_of(&COSTS_AT_A_PRIOR);
        priors.extend(
            plan.requested
                .any_of(&DETECTION_COSTS)
                .then(|| MetricKey::from(&ACT_DCF)),
        );
        let mut thresholds: Vec<_> = priors
            .iter()
            .map(|&key| plan.costs.bayes_threshold(key))
            .collect();
        match plan.rule {
            Rule::FmrAtMost(rate) => chosen_fmrs.push(rate),
            Rule::Fixed(threshold) => thresholds.push(threshold),
            _ => {}
        }
        // Above this FMR, the false matches alone cost more than rejecting everything does.
        let dearest = priors
            .iter()
            .map(|&key| plan.costs.of(key))
            .map(|cost| cost.miss / cost.false_alarm);
        let targets = [
            plan.fmr_targets(impostors),
            plan.requested.parameters(&TAR_AT, &chosen_fmrs),
        ];
        let highest_fmr = targets
            .into_iter()
            .flatten()
            .chain(dearest)
            .fold(0.0, f64::max);

        let mut lowest = [eer, highest_fmr];
        if plan.bootstrap.is_some() {
            let error =
                |scores: &[Scored], fmr: f64| standard_error(scores, window(&sample, fmr)[0]);
            // The trials within the margin may themselves hang on a few subjects, so it is measured again at its end.
            for _ in 0..2 {
                lowest = [
                    eer + STANDARD_ERRORS * (error(&sample, lowest[0]) + error(genuine, eer)),
                    highest_fmr + STANDARD_ERRORS * error(&sample, lowest[1]),
                ];
            }
        }
        let floor = thresholds
            .iter()
            .map(|threshold| threshold.next_down())
            .fold(window(&sample, lowest[0].max(lowest[1]))[0], f64::min);
        let is_high = 1.0 - share_below(&sample, floor) <= HIGHEST_FMR_OF_FLOOR;

        let (pairs, worst) = (
            matchup.probes.len() * matchup.gallery.len(),
            plan.worst() as u64,
        );
        let only_low_fmrs = names_only_low_fmrs(plan);
        let has_floor = is_high && only_low_fmrs && spares_unnamed(plan, matchup);
        let mut ranges: Vec<_> = chosen_fmrs
            .iter()
            .chain([&eer])
            .map(|&fmr| window(&sample, fmr))
            .collect();
        if worst > 0 {
            ranges.push([
                window(&sample, worst as f64 / impostors as f64)[0],
                f64::INFINITY,
            ]);
        }
        if plan.bootstrap.is_some() {
            let spares_auc = pairs > MOST_PAIRS_FOR_AUC_INTERVAL && !plan.requested.any_of(&[&AUC]);
            if !(has_floor || (is_high && only_low_fmrs && spares_auc))
                || !has_subjects_to_draw(matchup, genuine)
            {
                return None;
            }
            ranges = vec![[floor, f64::INFINITY]];
        }
        let lowest_kept = ranges.iter().map(|range| range[0]).fold(floor, f64::min);
        Some(Self {
            floor: has_floor.then_some(lowest_kept),
            ranges,
            thresholds,
            chosen_fmrs,
            highest_fmr,
            worst,
            sample,
        })
    }

    #[inline(always)]
    pub fn hold(&self, score: f64) -> bool {
        self.ranges
            .iter()
            .any(|&[low, high]| low < score && score <= high)
    }

    /// Whether every needed score lay in the windows and above the floor. The sample rarely
    /// misleads.
    pub fn were_enough(&self, sweep: &Sweep) -> bool {
        let chosen = self.chosen_fmrs.iter().map(|&fmr| sweep.cut_at_fmr(fmr));
        let above = |score: f64| sweep.impostor.accepted(score.next_up());
        let mut tops = self.ranges.iter().filter(|range| range[1] == f64::INFINITY);
        let total = sweep.impostor.total();
        chosen
            .chain([sweep.equal_error().0])
            .all(|cut| self.hold(cut.threshold()))
            && self
                .floor
                .is_none_or(|floor| above(floor) as f64 > self.highest_fmr * total as f64)
            && (self.worst == 0 || tops.any(|range| above(range[0]) >= self.worst.min(total)))
    }
}

/// Whether all the named figures and metrics are independent of the lower impostor scores.
fn names_only_low_fmrs(plan: &Plan) -> bool {
    let metrics = [
        &AT_LOW_FMR[..],
        &DETECTION_COSTS,
        &COSTS_AT_A_PRIOR,
        &CLOSED_SET,
        &OPEN_SET,
    ]
    .concat();
    plan.figure_beyond_searches().is_none()
        && plan
            .requested
            .keys
            .iter()
            .all(|key| metrics.contains(&key.metric))
}

/// Whether the bootstrap draws each subject by itself, and not bundles of subjects or of rows.
fn has_subjects_to_draw(matchup: Matchup, genuine: &[Scored]) -> bool {
    let mut identities = matchup
        .probes
        .identities
        .iter()
        .chain(&matchup.gallery.identities);
    identities.all(|&identity| identity < MOST_SUBJECTS)
        && genuine
            .iter()
            .any(|other| other.subjects != genuine[0].subjects)
}

fn draw_impostors(matchup: Matchup) -> Vec<Scored> {
    let (probes, gallery) = (matchup.probes.len(), matchup.gallery.len());
    let mut random = fastrand::Rng::with_seed(0);
    let pairs = std::iter::repeat_with(|| (random.usize(..probes), random.usize(..gallery)))
        .filter(|&(probe, sample)| !matchup.are_mates(probe, sample))
        .take((probes * gallery / 128).clamp(1 << 10, 1 << 19));
    let mut sample = parallel::map(pairs, |(probe, sample)| Scored {
        score: matchup.score(probe, sample),
        subjects: [
            matchup.probes.identities[probe],
            matchup.gallery.identities[sample],
        ],
    });
    sample.par_sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
    sample
}

/// The standard error of the share of `trials` above `threshold`, clustered by subject.
fn standard_error(trials: &[Scored], threshold: f64) -> f64 {
    let count = trials.len() as f64;
    let share = trials
        .iter()
        .filter(|trial| trial.score > threshold)
        .count() as f64
        / count;
    let mut excess = foldhash::HashMap::<u32, f64>::default();
    for &Scored {
        score,
        subjects: [first, second],
    } in trials
    {
        for subject in std::iter::once(first).chain((first != second).then_some(second)) {
            *excess.entry(subject).or_default() += f64::from(score > threshold) - share;
        }
    }
    excess
        .values()
        .map(|excess| excess * excess)
        .sum::<f64>()
        .sqrt()
        / count
}

/// The score range in which the FMR almost surely crosses `rate`: ± four standard errors.
fn window(sample: &[Scored], rate: f64) -> [f64; 2] {
    let (size, rate) = (sample.len() as f64, rate.min(1.0));
    let (middle, reach) = (
        size * (1.0 - rate),
        4.0 * (size * rate * (1.0 - rate)).sqrt() + 16.0,
    );
    let low = if middle < reach {
        f64::NEG_INFINITY
    } else {
        sample[(middle - reach) as usize].score
    };
    let high = sample
        .get((middle + reach) as usize)
        .map_or(f64::INFINITY, |high| high.score);
    // If many scores are tied, the threshold lies beside them, so one more score is included.
    let before = sample[..sample.partition_point(|other| other.score < low)].last();
    let after = sample.get(sample.partition_point(|other| other.score <= high));
    [
        before.map_or(f64::NEG_INFINITY, |before| before.score),
        after.map_or(f64::INFINITY, |after| after.score),
    ]
}
