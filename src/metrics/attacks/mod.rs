//! The metrics of presentation attacks and spoofing.

pub(crate) mod pad;
pub(crate) mod tandem;
pub(crate) mod three_classes;
