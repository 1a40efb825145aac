//! Matching feature vectors. Fast matrix products in single precision sift the pairs, and wherever
//! their rounding could matter, the pair's score is worked out in full. So ranks are exact.

pub mod arithmetic;
pub mod output;
pub mod pairs;
pub mod samples;
pub mod search;
mod sieve;
