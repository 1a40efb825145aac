//! The number of samples of each subject, from which all impostor pairs can be counted.
//!
//! If each probe is compared with every sample of every other subject, these counts give the total
//! impostor weight in a resample. Only impostors above the lowest threshold in use then need a row.

pub struct Census {
    /// Each subject's number of probes and of gallery samples.
    samples: Vec<[f64; 2]>,
    /// Whether the probes are the gallery, and a pair counts once.
    is_unordered: bool,
}

impl Census {
    pub fn new(is_unordered: bool) -> Self {
        Self {
            samples: Vec::new(),
            is_unordered,
        }
    }

    /// Counts one sample. `side` is 0 for a probe and 1 for the gallery.
    pub fn add(&mut self, side: usize, subject: u32) {
        let subject = subject as usize;
        self.samples
            .resize(self.samples.len().max(subject + 1), [0.0; 2]);
        self.samples[subject][side] += 1.0;
    }

    /// Gives each subject a new number, which no two may share.
    pub fn renumber(&mut self, number_of: impl Fn(usize) -> usize) {
        for (subject, samples) in self.samples.clone().into_iter().enumerate() {
            self.samples[number_of(subject)] = samples;
        }
    }

    /// The weight of all impostor trials, each of which has the product of its subjects' weights.
    pub fn weight(&self, weight_of: impl Fn(usize) -> f64) -> f64 {
        let (mut probes, mut gallery, mut mated) = (0.0, 0.0, 0.0);
        for (subject, samples) in self.samples.iter().enumerate() {
            let [as_probe, in_gallery] = samples.map(|count| count * weight_of(subject));
            probes += as_probe;
            gallery += in_gallery;
            mated += as_probe * in_gallery;
        }
        (probes * gallery - mated) / if self.is_unordered { 2.0 } else { 1.0 }
    }

    /// Counts the impostor trials that each subject is in.
    pub fn trials_by_subject(&self) -> Vec<f64> {
        let all = [0, 1].map(|side| self.samples.iter().map(|own| own[side]).sum::<f64>());
        let in_both_orders =
            |own: &[f64; 2]| own[0] * (all[1] - own[1]) + own[1] * (all[0] - own[0]);
        let orders = if self.is_unordered { 2.0 } else { 1.0 };
        self.samples
            .iter()
            .map(|own| in_both_orders(own) / orders)
            .collect()
    }
}
