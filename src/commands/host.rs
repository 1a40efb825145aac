//! What a command does for an evaluation: it guards the inputs, and writes the exports.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::output::Outputs;
use crate::input::bytes::container::Stream;
use crate::input::host::{Export, Host, Writer};

/// Wraps the bytes of an input, which has a name and perhaps a size, to show progress.
pub type Progress = Box<dyn Fn(&str, Option<u64>, Stream) -> Stream + Send + Sync>;

pub struct OutputHost {
    pub outputs: Outputs,
    pub progress: Option<Progress>,
    /// Where each export goes.
    exports: Vec<(Export, PathBuf)>,
    /// The files that were read, if outputs may be named later.
    inputs: Option<Mutex<Vec<PathBuf>>>,
}

impl OutputHost {
    pub fn new(outputs: Outputs, exports: Vec<(Export, PathBuf)>) -> Self {
        Self {
            outputs,
            progress: None,
            exports,
            inputs: None,
        }
    }

    pub fn remembering_inputs(self) -> Self {
        Self {
            inputs: Some(Mutex::default()),
            ..self
        }
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        self.inputs
            .iter()
            .flat_map(|inputs| inputs.lock().expect("no holder panics").clone())
            .collect()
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

impl Host for OutputHost {
    fn check_input(&self, path: &Path) -> io::Result<()> {
        if let Some(inputs) = &self.inputs {
            inputs
                .lock()
                .expect("no holder panics")
                .push(std::path::absolute(path)?);
        }
        self.outputs.check_input(path).map_err(as_io_error)
    }

    fn watch(&self, name: &str, size: Option<u64>, bytes: Stream) -> Stream {
        match &self.progress {
            Some(progress) => progress(name, size, bytes),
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
