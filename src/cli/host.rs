//! What the command line does for an evaluation.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use indicatif::MultiProgress;

use super::output::Outputs;
use super::progress;
use crate::host::{Export, Host, Writer};
use crate::input::container::Stream;

pub struct CommandLine {
    pub outputs: Outputs,
    /// Where each export goes.
    exports: Vec<(Export, PathBuf)>,
    /// None unless standard error is a terminal.
    bars: Option<MultiProgress>,
}

impl CommandLine {
    pub fn new(exports: Vec<(Export, PathBuf)>) -> Self {
        Self {
            outputs: Outputs::default(),
            exports,
            bars: io::stderr().is_terminal().then(MultiProgress::new),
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
        self.outputs.check_input(path).map_err(as_io_error)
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
