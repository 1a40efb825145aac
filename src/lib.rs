//! Exact metrics and publication plots for biometric experiments. This is the library under the
//! `evaluate` command.
//!
//! Each kind of experiment has a module with an `evaluate` function, which takes data in memory or
//! in files, and gives a [`Report`]:
//!
//! | Module | For |
//! |---|---|
//! | [`scores`] | Comparison scores: EER, HTER, FNMR at an FMR, Cllr, DCF and ranks |
//! | [`detections`] | Face detections: FDDB curves, precision, recall and AP |
//! | [`landmarks`] | Landmark fits: NME, AUC and failure rate |
//! | [`features`] | Feature vectors: rank rates, and every pair as a trial |
//! | [`gestures`] | Estimates of gestures' biometric quality |
//!
//! ```
//! use biometric_eval::Format;
//! use biometric_eval::scores::{self, Input, Options, Source};
//!
//! let source = Source::Scores { genuine: &[0.9, 0.8, 0.7, 0.3], impostor: &[0.6, 0.2, 0.1, 0.0] };
//! let report = scores::evaluate(&[Input::new("ours", source)], &Options::default())?;
//!
//! assert_eq!(report.results()[0].value("eer"), Some(0.25));
//! println!("{}", report.render(Format::Markdown));
//! # Ok::<(), biometric_eval::Error>(())
//! ```
//!
//! The options have the names and the defaults of the command's flags. Evaluations share no state,
//! so several can run at once. They work on the current rayon pool.
//!
//! The cargo features `plot` (pictures of figures) and `cli` (the command) are on by default.

#![deny(missing_docs, missing_debug_implementations)]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "some parts serve only the command")
)]

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(
    missing_debug_implementations,
    reason = "it is not part of the interface"
)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(
    missing_debug_implementations,
    reason = "it is not part of the interface"
)]
pub mod commands;
pub mod detections;
pub mod error;
pub mod features;
pub mod gestures;
mod input;
pub mod landmarks;
mod metrics;
mod options;
mod report;
mod run;
pub mod scores;
mod show;
mod support;
mod trials;

pub use error::{Doubt, Error, Result};
pub use input::arrays::in_memory::{Arrays, RawArray};
pub use input::host::{Export, Host, Writer};
pub use input::tables::columns::Columns;
pub use input::{Data, LabelledVectors};
pub use report::checks::Check;
pub use report::figure::Point;
pub use report::{Curve, Note, Report, ResultRow, Set, Terms};
pub use run::options::{IntervalOptions, RunOptions, VectorColumns};
pub use show::format::Format;
#[cfg(feature = "plot")]
pub use show::plot::{LegendPosition, Limits, PageSize, PlotFormat, PlotOptions, PlotStyle};
pub use support::stop::Stop;
pub use trials::columns::filter::{Condition, Operator};

/// Runs the examples of the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// Property tests are quick, and the same on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
