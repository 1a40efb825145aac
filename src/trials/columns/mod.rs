//! Operations on the columns of trials: attaching tables, filtering, binning and pooling.

pub(crate) mod bins;
pub(crate) mod filter;
pub(crate) mod pooling;
pub(crate) mod side_tables;
pub(crate) mod steps;
