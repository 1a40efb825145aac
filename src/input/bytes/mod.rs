//! The bytes of an input: files, pipes, compression, archives and directories.

pub(crate) mod container;
pub(crate) mod files;
pub(crate) mod foreign;
pub(crate) mod open;
pub(crate) mod parts;
pub(crate) mod paths;
pub(crate) mod stored;
pub(crate) mod tree;
pub(crate) mod zip;
