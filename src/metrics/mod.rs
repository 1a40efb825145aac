//! The arithmetic of comparison scores: sorted scores in, typed values out. Nothing here knows of
//! files or options.

pub(crate) mod attacks;
pub(crate) mod catalogue;
pub(crate) mod class;
pub(crate) mod classes;
pub(crate) mod curves;
pub(crate) mod direction;
pub(crate) mod fitting;
pub(crate) mod gallery_size;
pub(crate) mod intervals;
pub(crate) mod pool;
pub(crate) mod ranks;
pub(crate) mod sweep;
pub(crate) mod verification;
