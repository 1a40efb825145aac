//! The one join of two sets of trials: scores with their key file, or one system with another.
//!
//! If both sides have ids, `by_id` joins them by the rule of [`ids`](super::ids). Otherwise
//! `by_position` pairs their rows in order.

pub(crate) mod by_id;
pub(crate) mod by_position;
pub(crate) mod key;
pub(crate) mod mismatches;
pub(crate) mod partitioned;
pub(crate) mod systems;
pub(crate) mod tuples;
