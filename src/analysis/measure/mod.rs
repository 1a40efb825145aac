//! Measuring one system: each step turns collected trials into rows of the report.

pub(crate) mod candidates;
pub(crate) mod changes;
pub(crate) mod cross_groups;
pub(crate) mod discard;
pub(crate) mod folds;
pub(crate) mod gallery_size;
pub(crate) mod identification;
mod ladder;
pub(crate) mod one_class;
pub(crate) mod operating_point;
pub(crate) mod scanning;
pub(crate) mod searches;
pub(crate) mod set;
pub(crate) mod spoofing;
pub(crate) mod system;
pub(crate) mod trial_set;
pub(crate) mod verification;
