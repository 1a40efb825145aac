//! Fast matrix products screen the pairs, and a pair is scored exactly wherever their error could
//! matter. So every result equals that of double precision.

pub(crate) mod arithmetic;
pub(crate) mod cohort;
pub(crate) mod counting;
pub(crate) mod estimates;
pub(crate) mod every_pair;
pub(crate) mod factors;
pub(crate) mod grid;
pub(crate) mod listed;
pub(crate) mod pairs;
pub(crate) mod panels;
pub(crate) mod pooling;
pub(crate) mod samples;
pub(crate) mod search;
pub(crate) mod space;
pub(crate) mod state;
pub(crate) mod verification;
pub(crate) mod windows;

#[cfg(test)]
mod tests;
