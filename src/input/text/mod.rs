//! Text files: from blocks of bytes to lines, fields and numbers.

pub(crate) mod blocks;
pub(crate) mod concatenation;
pub(crate) mod index;
pub(crate) mod json_document;
pub(crate) mod json_lines;
pub(crate) mod lines;
pub(crate) mod number;
pub(crate) mod python;
mod quoted_breaks;
pub(crate) mod sample;
pub(crate) mod separator;
pub(crate) mod short_decimal;
pub(crate) mod split;
pub(crate) mod tidy;
