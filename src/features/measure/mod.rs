//! Fast matrix products in single precision sift the pairs, and wherever
//! their rounding could matter, the pair's score is worked out in full. So ranks are exact.

pub(crate) mod arithmetic;
pub(crate) mod pairs;
pub(crate) mod samples;
pub(crate) mod search;
pub(crate) mod sieve;
