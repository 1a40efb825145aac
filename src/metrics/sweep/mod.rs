//! The structure behind every verification metric and curve. For a threshold t, it gives how many
//! scores of each class are at least t, and which scores lie next to t.

mod class;
pub(crate) mod cost;
mod curve;
pub(crate) mod cuts;
mod hull;
mod least;
mod run;
mod sort;
pub mod sort_key;
pub(crate) mod sorted;
mod store;
mod sum;
pub(crate) mod window;

pub use class::{ClassScores, Summary};
pub use cost::Cost;
pub use cuts::{Cut, Sweep, share_of};
pub use hull::Hull;
pub use least::{Parts, least};
pub use run::RunBuilder;
pub use sort::whole_up_to;
pub use sorted::{KeyPlace, Pooled, Sorted};
pub use store::{SpillColumn, Store};
pub use sum::FixedSum;

#[cfg(test)]
mod tests;
