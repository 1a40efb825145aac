//! What a program can do for an evaluation: guard its inputs, show progress, and take its exports.

use std::fmt;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::report::Set;

/// A table that is too large for the report, or that another tool reads. Systems count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Export {
    /// The calibrated scores of a system on a set.
    CalibratedScores(usize, Set),
    /// The fused scores on a set.
    FusedScores(Set),
    /// A system's score of every pair of feature vectors, or of every listed trial.
    PairScores(usize),
    /// Each probe's best matches in a system, as CSV.
    TopMatches(usize),
    /// Every face's landmark errors, as CSV.
    PerFace,
    /// A detector's false positives, as a CSV list of boxes.
    FalsePositives(usize),
    /// Rows of `name width height`.
    ImageSizes,
    /// A detector's `DiscROC.txt`, as the FDDB evaluator writes it.
    DiscreteRoc(usize),
    /// A detector's `ContROC.txt`.
    ContinuousRoc(usize),
}

/// Writes an export into whatever it is given.
pub type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// The program that runs an evaluation. The library itself writes no output, and uses no terminal.
pub trait Host: Send + Sync {
    /// May refuse an input, such as one that the program is about to replace. `-` is standard
    /// input.
    fn check_input(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// May wrap an input's bytes, to show progress. A pipe has no size.
    fn watch(
        &self,
        _name: &str,
        _size: Option<u64>,
        bytes: Box<dyn Read + Send>,
    ) -> Box<dyn Read + Send> {
        bytes
    }

    /// Whether `export` should be made.
    fn wants(&self, _export: Export) -> bool {
        false
    }

    /// Takes an export that is wanted, by calling `write` with a place for it.
    fn take(&self, _export: Export, _write: Writer) -> io::Result<()> {
        Ok(())
    }
}

/// A program that asks for nothing.
pub struct NoHost;

impl Host for NoHost {}

impl fmt::Debug for dyn Host {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Host")
    }
}
