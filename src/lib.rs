//! The code of the `evaluate` binary. Data goes one way: arguments → read → measure → Report → show.
//!
//! This is a library only so that tests can reach it; the command line is the stable interface.

mod binomial;
mod bootstrap;
pub mod cli;
mod detections;
mod features;
mod gestures;
mod input;
mod interrupt;
mod landmarks;
mod memory;
mod names;
mod output;
mod parallel;
mod report;
mod scores;
mod show;
mod statistics;
mod text;

/// Property tests are quick, and the same on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
