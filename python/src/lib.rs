//! The native half of the Python package: it sets a command's options from keywords, and waits for it.

mod arrays;
mod metrics;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use biometric_eval::commands::keywords::Kind;
use biometric_eval::commands::{Value, call};
use biometric_eval::{Arrays, Data, cli};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pythonize::pythonize;

use workers::Workers;

/// One value of a keyword.
#[derive(FromPyObject)]
enum Argument<'py> {
    Text(String),
    /// Their name, each array with its heading if it is a column, and whether NaN is a failure.
    Arrays(String, Vec<(Option<String>, Bound<'py, PyAny>)>, bool),
    /// A path that is not UTF-8.
    Path(PathBuf),
}

type Arguments<'py> = Vec<(String, Vec<Argument<'py>>)>;

#[pyclass(frozen)]
struct Function(Arc<call::Function>);

impl Function {
    fn error(&self, error: &anyhow::Error) -> PyErr {
        PyValueError::new_err(self.0.keywords.explain(error))
    }

    fn given(&self, arguments: Arguments) -> PyResult<call::Given> {
        let mut given = Vec::new();
        for (name, arguments) in arguments {
            let takes_data = || {
                self.0
                    .keywords
                    .list()
                    .iter()
                    .any(|keyword| keyword.name == name && keyword.kind == Kind::Data)
            };
            let value = |argument| {
                Ok(match argument {
                    Argument::Text(text) => Value::Text(text),
                    Argument::Path(path) if takes_data() => {
                        Value::Typed(Box::new(Data::File(path)))
                    }
                    Argument::Path(path) => Value::Typed(Box::new(path)),
                    Argument::Arrays(name, columns, nan_is_failure) => {
                        let columns = columns
                            .into_iter()
                            .map(|(heading, array)| arrays::borrow(heading, &array))
                            .collect::<PyResult<_>>()?;
                        Value::Typed(Box::new(Data::Arrays(Arrays {
                            name,
                            columns,
                            nan_is_failure,
                        })))
                    }
                })
            };
            let values = arguments.into_iter().map(value).collect::<PyResult<_>>()?;
            given.push((name, values));
        }
        Ok(given)
    }
}

#[pymethods]
impl Function {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(
            call::Function::new(name).map_err(value_error)?,
        )))
    }

    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.0.keywords.list())?)
    }

    fn figures(&self) -> Vec<&'static str> {
        self.0.figures()
    }

    fn respell(&self, sentence: &str) -> String {
        self.0.keywords.respell(sentence)
    }

    fn metric_name(&self, text: &str) -> PyResult<String> {
        self.0.metric_name(text).map_err(|error| self.error(&error))
    }

    fn call(
        &self,
        workers: &Bound<Workers>,
        arguments: Arguments,
        figures: Vec<String>,
        writes_files: bool,
        max_memory: usize,
    ) -> PyResult<Outcome> {
        let (function, given) = (self.0.clone(), self.given(arguments)?);
        let extras = call::Extras {
            figures,
            writes_files,
            max_memory,
        };
        let outcome = workers
            .get()
            .run(workers.py(), move || function.call(given, extras))?;
        Ok(Outcome(Arc::new(
            outcome.map_err(|error| self.error(&error))?,
        )))
    }

    fn save(
        &self,
        workers: &Bound<Workers>,
        outcome: &Outcome,
        path: PathBuf,
        figure: Option<String>,
        look: Arguments,
    ) -> PyResult<Option<String>> {
        let (outcome, look) = (outcome.0.clone(), self.given(look)?);
        let note = workers.get().run(workers.py(), move || {
            outcome.save(&path, figure.as_deref(), look)
        })?;
        note.map_err(|error| self.error(&error))
    }
}

#[pyclass(frozen)]
struct Outcome(Arc<call::Outcome>);

#[pymethods]
impl Outcome {
    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    fn passed(&self) -> bool {
        self.0.report.passed()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.0.inputs.clone()
    }

    fn render(&self, format: &str) -> PyResult<String> {
        self.0.render(format).map_err(value_error)
    }

    fn figures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.0.figures())?)
    }

    fn picture(&self, workers: &Bound<Workers>, figure: String, panel: usize) -> PyResult<Vec<u8>> {
        let outcome = self.0.clone();
        workers
            .get()
            .run(workers.py(), move || outcome.picture(&figure, panel))?
            .map_err(value_error)
    }
}

fn value_error(error: anyhow::Error) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

#[pyfunction]
fn save_texts(
    path: PathBuf,
    texts: std::collections::HashMap<String, String>,
    inputs: Vec<PathBuf>,
) -> PyResult<()> {
    call::save_rendered(
        &path,
        |format| texts.get(format).map(String::as_str),
        &inputs,
    )
    .map_err(value_error)
}

#[pyfunction]
fn usual_memory() -> usize {
    call::usual_memory()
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
    module.add_class::<Function>()?;
    module.add_class::<Outcome>()?;
    module.add_class::<Workers>()?;
    module.add_function(wrap_pyfunction!(metrics::metric, module)?)?;
    module.add_function(wrap_pyfunction!(save_texts, module)?)?;
    module.add_function(wrap_pyfunction!(usual_memory, module)?)?;
    module.add_function(wrap_pyfunction!(command_line, module)?)
}
