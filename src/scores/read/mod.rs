//! Reading a set of scores, in whichever layout it comes.
//!
//! `reader` takes each kind of file to the decoder of `input::trials`, and `keyed` joins it with
//! its key file.

pub(crate) mod candidates;
mod class_arrays;
pub(crate) mod discover;
mod keyed;
mod matrix;
mod matrix_form;
mod one_class;
pub(crate) mod origin;
mod pattern;
pub(crate) mod reader;
pub(crate) mod sets;

pub use pattern::PathPattern;
