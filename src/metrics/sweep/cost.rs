//! The detection cost function of the NIST speaker recognition evaluations.

/// The weights of the two error rates in a detection cost.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub(crate) miss: f64,
    pub(crate) false_alarm: f64,
}

impl Cost {
    /// Takes the prior of a genuine trial, and the costs of a miss and of a false alarm. The prior
    /// must lie between 0 and 1, and the costs above 0, or every cost is NaN.
    pub fn new(p_target: f64, c_miss: f64, c_fa: f64) -> Self {
        let is_valid = (0.0..=1.0).contains(&p_target) && c_miss > 0.0 && c_fa > 0.0;
        let p_target = if is_valid { p_target } else { f64::NAN };
        Self {
            miss: p_target * c_miss,
            false_alarm: (1.0 - p_target) * c_fa,
        }
    }

    pub(crate) fn of(self, fmr: f64, fnmr: f64) -> f64 {
        self.miss * fnmr + self.false_alarm * fmr
    }

    /// The cost of the better of accepting all and rejecting all.
    pub(crate) fn of_guessing(self) -> f64 {
        self.miss.min(self.false_alarm)
    }

    /// The weights scaled so that `of_guessing` is 1.
    pub(crate) fn normalised(self) -> Self {
        Self {
            miss: self.miss / self.of_guessing(),
            false_alarm: self.false_alarm / self.of_guessing(),
        }
    }

    /// The best threshold for log-likelihood ratios.
    pub(crate) fn bayes_threshold(self) -> f64 {
        (self.false_alarm / self.miss).ln()
    }
}
