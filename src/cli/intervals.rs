//! The options for confidence intervals.

use anyhow::{Result, ensure};
use clap::Args;

use super::values;
use crate::bootstrap::Bootstrap;
use crate::report::Requested;

#[derive(Args)]
#[command(next_help_heading = "Confidence")]
pub struct Intervals {
    /// Give confidence intervals [default level: 95%]
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "0.95", value_parser = values::level)]
    ci: Option<f64>,
    /// Say whether each system is really better or worse than the first
    #[arg(long)]
    compare: bool,
    /// How many resamples the intervals come from
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    resamples: u32,
    /// The seed of the resamples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Intervals {
    pub fn bootstrap(&self, requested: &Requested, systems: usize) -> Result<Option<Bootstrap>> {
        let compares = self.compare || requested.keys.iter().any(|key| key.is_delta);
        ensure!(!compares || systems > 1, "a comparison needs at least two systems");
        let level = self.ci.or((compares || requested.wants_intervals).then_some(0.95));
        Ok(level.map(|level| Bootstrap {
            level,
            resamples: self.resamples as usize,
            seed: self.seed,
            compares,
        }))
    }
}
