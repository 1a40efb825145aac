//! Bounds on a rate, if its trials were independent.

use statrs::distribution::{ContinuousCDF, Normal};

/// Up to this many events, probabilities are summed exactly.
const MOST_SUMMED: u64 = 2000;

/// The binomial CDF: the probability of at most `events` in `trials` at `rate`. It is slightly too
/// high for very many events.
fn chance_of_at_most(events: u64, trials: u64, rate: f64) -> f64 {
    let (n, k) = (trials as f64, events as f64);
    if events >= trials || rate <= 0.0 {
        return 1.0;
    } else if rate >= 1.0 {
        return 0.0;
    } else if events > MOST_SUMMED && trials - events <= MOST_SUMMED {
        return 1.0 - chance_of_at_most(trials - events - 1, trials, 1.0 - rate);
    } else if events > MOST_SUMMED {
        // The usual continuity correction is 0.5. The rest makes up for the skew.
        return Normal::standard().cdf((k + 3.0 - n * rate) / (n * rate * (1.0 - rate)).sqrt());
    }
    let log_odds = rate.ln() - (-rate).ln_1p();
    let mut log_term = n * (-rate).ln_1p();
    let mut sum = log_term.exp();
    for count in (0..events).map(|count| count as f64) {
        log_term += ((n - count) / (count + 1.0)).ln() + log_odds;
        sum += log_term.exp();
    }
    sum
}

/// The rate at which at most `events` has probability `tail` (Clopper and Pearson, 1934).
fn upper_bound(events: u64, trials: u64, tail: f64) -> f64 {
    let (mut low, mut high) = (events as f64 / trials as f64, 1.0);
    for _ in 0..80 {
        let middle = f64::midpoint(low, high);
        if chance_of_at_most(events, trials, middle) > tail {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// The exact interval of the rate of `events` in `trials`, at a confidence `level` such as 0.95.
pub fn interval(events: u64, trials: u64, level: f64) -> [f64; 2] {
    let tail = (1.0 - level) / 2.0;
    [
        1.0 - upper_bound(trials - events, trials, tail),
        upper_bound(events, trials, tail),
    ]
}

/// The most events whose interval ends at or below `rate`. None if even 0 is too many.
pub fn most_events_within(rate: f64, trials: u64, level: f64) -> Option<u64> {
    let is_within = |events: u64| chance_of_at_most(events, trials, rate) <= (1.0 - level) / 2.0;
    if !is_within(0) {
        return None;
    }
    let (mut within, mut beyond) = (0, trials);
    while beyond - within > 1 {
        let middle = within.midpoint(beyond);
        if is_within(middle) {
            within = middle;
        } else {
            beyond = middle;
        }
    }
    Some(within)
}

/// The number of event-free trials that brings the upper bound down to `rate`.
pub fn trials_to_bound(rate: f64, level: f64) -> u64 {
    (((1.0 - level) / 2.0).ln() / (-rate).ln_1p()).ceil() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_solve_the_equations_that_define_them() {
        let [low, high] = interval(1, 300, 0.95);
        assert!((1.0 - (1.0 - low).powi(300) - 0.025).abs() < 1e-9);
        assert!(
            ((1.0 - high).powi(300) + 300.0 * high * (1.0 - high).powi(299) - 0.025).abs() < 1e-12
        );
        assert_eq!(
            [interval(0, 7, 0.95)[0], interval(7, 7, 0.95)[1]],
            [0.0, 1.0]
        );
    }

    #[test]
    fn the_approximation_takes_over_smoothly_and_on_the_safe_side() {
        let trials = 1_000_000;
        let reach = |events: u64| {
            interval(events, trials, 0.95).map(|end| (end * trials as f64 - events as f64).abs())
        };
        for end in 0..2 {
            let gain = reach(MOST_SUMMED + 2)[end] - reach(MOST_SUMMED - 1)[end];
            assert!((0.0..4.0).contains(&gain), "{gain}");
        }
    }

    #[test]
    fn the_counts_agree_with_the_intervals() {
        let most = most_events_within(0.01, 3000, 0.95).unwrap();
        assert!(interval(most, 3000, 0.95)[1] <= 0.01 && interval(most + 1, 3000, 0.95)[1] > 0.01);
        let trials = trials_to_bound(0.01, 0.95);
        assert_eq!(
            [trials - 1, trials].map(|trials| most_events_within(0.01, trials, 0.95)),
            [None, Some(0)]
        );
    }
}
