//! The native half of the Python package: it lends arrays to the commands, and waits for them.

mod lending;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use biometric_eval::cli::{self, embedded};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use workers::Workers;

fn value_error(error: anyhow::Error) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

/// A name, the word for its value, whether it may lack one, whether it repeats, and its help.
type Flag = (String, String, bool, bool, String);

/// Each array of an input, with its heading if it is a column.
type Arrays<'py> = Vec<(Option<String>, Bound<'py, PyAny>)>;

#[pyclass(frozen)]
struct Command(Mutex<embedded::Parser>);

impl Command {
    fn with_parser<T>(&self, work: impl FnOnce(&mut embedded::Parser) -> T) -> T {
        work(&mut self.0.lock().expect("no holder panics"))
    }

    fn parse(&self, arguments: Vec<OsString>) -> PyResult<embedded::Call> {
        self.with_parser(|parser| parser.parse(arguments))
            .map_err(value_error)
    }
}

#[pymethods]
impl Command {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        Ok(Self(Mutex::new(
            embedded::Parser::new(name).map_err(value_error)?,
        )))
    }

    fn flags(&self) -> Vec<Flag> {
        let flags = self.with_parser(|parser| parser.flags()).into_iter();
        flags
            .map(|flag| {
                (
                    flag.name,
                    flag.value_name,
                    flag.is_switch,
                    flag.repeats,
                    flag.help,
                )
            })
            .collect()
    }

    fn key(&self, text: &str) -> PyResult<String> {
        self.with_parser(|parser| parser.key(text))
            .map_err(value_error)
    }

    fn evaluate(
        &self,
        workers: &Bound<Workers>,
        arguments: Vec<OsString>,
        arrays: Vec<(PathBuf, Arrays)>,
        figures: Vec<String>,
        max_memory: usize,
    ) -> PyResult<Outcome> {
        let (call, mut lent) = (self.parse(arguments)?, Vec::new());
        for (name, columns) in arrays {
            let columns = columns
                .into_iter()
                .map(|(heading, array)| lending::lend(heading, &array));
            lent.push((name, columns.collect::<PyResult<_>>()?));
        }
        let extras = embedded::Extras {
            lent,
            figures,
            max_memory,
        };
        let outcome = workers
            .get()
            .run(workers.py(), move || call.evaluate(extras))?;
        Ok(Outcome(Arc::new(outcome.map_err(value_error)?)))
    }

    fn write(
        &self,
        workers: &Bound<Workers>,
        arguments: Vec<OsString>,
        outcome: &Outcome,
    ) -> PyResult<Option<String>> {
        let (call, outcome) = (self.parse(arguments)?, outcome.0.clone());
        workers
            .get()
            .run(workers.py(), move || call.write(&outcome))?
            .map_err(value_error)
    }
}

#[pyclass(frozen)]
struct Outcome(Arc<embedded::Outcome>);

#[pymethods]
impl Outcome {
    fn rows(&self) -> Vec<embedded::Row> {
        self.0.rows()
    }

    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    fn passed(&self) -> bool {
        self.0.passed()
    }

    fn render(&self, format: &str) -> PyResult<String> {
        self.0.render(format).map_err(value_error)
    }

    fn curves(&self) -> PyResult<String> {
        self.0.curves().map_err(value_error)
    }
}

#[pyfunction]
fn usual_memory() -> usize {
    embedded::usual_memory()
}

#[pyfunction(name = "main")]
fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::main(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    // A panic becomes an exception, or for a damaged file an error, so it need not be printed too.
    std::panic::set_hook(Box::new(|_| {}));
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Command>()?;
    module.add_class::<Outcome>()?;
    module.add_class::<Workers>()?;
    module.add_function(wrap_pyfunction!(usual_memory, module)?)?;
    module.add_function(wrap_pyfunction!(command_line, module)?)
}
