//! What the command line does for an evaluation.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::MultiProgress;

use crate::cli::output::Outputs;
use crate::cli::progress;
use crate::input::bytes::container::Stream;
use crate::input::host::{Export, Host, LentArray, Writer};

pub struct CommandLine {
    pub outputs: Outputs,
    /// Where each export goes.
    exports: Vec<(Export, PathBuf)>,
    /// None unless standard error is a terminal.
    bars: Option<MultiProgress>,
    /// Arrays that stand in for files, and the files that were read. Only a caller within another
    /// program has a use for these.
    lent: Vec<(PathBuf, Vec<LentArray>)>,
    pub inputs: Option<Mutex<Vec<PathBuf>>>,
}

impl CommandLine {
    pub fn new(exports: Vec<(Export, PathBuf)>) -> Self {
        Self {
            outputs: Outputs::default(),
            exports,
            bars: io::stderr().is_terminal().then(MultiProgress::new),
            lent: Vec::new(),
            inputs: None,
        }
    }

    /// One that leaves the terminal and the signals alone.
    pub fn embedded(exports: Vec<(Export, PathBuf)>, lent: Vec<(PathBuf, Vec<LentArray>)>) -> Self {
        Self {
            outputs: Outputs::leaving_signals_alone(),
            exports,
            bars: None,
            lent,
            inputs: Some(Mutex::default()),
        }
    }

    pub fn export_files(&self) -> impl Iterator<Item = &Path> {
        self.exports.iter().map(|(_, path)| path.as_path())
    }

    fn file_of(&self, export: Export) -> Option<&PathBuf> {
        self.exports
            .iter()
            .find(|(other, _)| *other == export)
            .map(|(_, path)| path)
    }
}

impl Host for CommandLine {
    fn check_input(&self, path: &Path) -> io::Result<()> {
        if let Some(inputs) = &self.inputs {
            inputs
                .lock()
                .expect("no holder panics")
                .push(std::path::absolute(path)?);
        }
        self.outputs.check_input(path).map_err(as_io_error)
    }

    fn lend(&self, path: &Path) -> Option<&[LentArray]> {
        self.lent
            .iter()
            .find(|(name, _)| name == path)
            .map(|(_, arrays)| &arrays[..])
    }

    fn watch(&self, name: &str, size: Option<u64>, bytes: Stream) -> Stream {
        match &self.bars {
            Some(bars) => progress::watch(bars, bytes, name, size),
            None => bytes,
        }
    }

    fn wants(&self, export: Export) -> bool {
        self.file_of(export).is_some()
    }

    fn take(&self, export: Export, write: Writer) -> io::Result<()> {
        let Some(path) = self.file_of(export) else {
            return Ok(());
        };
        self.outputs.write(path, write).map_err(as_io_error)
    }
}

fn as_io_error(error: anyhow::Error) -> io::Error {
    io::Error::other(format!("{error:#}"))
}
