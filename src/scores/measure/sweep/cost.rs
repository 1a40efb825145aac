//! The detection cost function of the NIST speaker recognition evaluations.

/// The weights of the two error rates in a detection cost.
#[derive(Clone, Copy)]
pub struct Cost {
    pub miss: f64,
    pub false_alarm: f64,
}

impl Cost {
    pub fn of(self, fmr: f64, fnmr: f64) -> f64 {
        self.miss * fnmr + self.false_alarm * fmr
    }

    /// The cost of the better of accepting all and rejecting all.
    pub fn of_guessing(self) -> f64 {
        self.miss.min(self.false_alarm)
    }

    /// Scaled so that guessing costs 1.
    pub fn normalised(self) -> Self {
        Self { miss: self.miss / self.of_guessing(), false_alarm: self.false_alarm / self.of_guessing() }
    }

    /// The best threshold for log-likelihood ratios.
    pub fn bayes_threshold(self) -> f64 {
        (self.false_alarm / self.miss).ln()
    }
}
