//! Files of vectors, and the lists that go with them.

pub(crate) mod listed;
pub(crate) mod lists;
pub(crate) mod system;

pub(crate) mod attributes;
