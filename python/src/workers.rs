//! Threads that work while Python's own stays free to notice Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use biometric_eval::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);

/// They serve one call at a time, and none after one that was interrupted.
#[pyclass(frozen)]
pub struct Workers {
    pool: rayon::ThreadPool,
    stop: Stop,
}

#[pymethods]
impl Workers {
    /// With 0 threads, there is one for each core.
    #[new]
    fn new(threads: usize) -> PyResult<Self> {
        let stop = Stop::default();
        let obeyed = stop.clone();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| obeyed.obey());
        let pool = pool
            .build()
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        Ok(Self { pool, stop })
    }
}

impl Workers {
    pub fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        self.pool.spawn(move || {
            // After an interruption, nobody waits for it.
            sender.send(catch_unwind(AssertUnwindSafe(work))).ok();
        });
        let done = py.detach(move || {
            loop {
                if let Ok(done) = receiver.recv_timeout(BETWEEN_LOOKS) {
                    return PyResult::Ok(done);
                }
                Python::attach(|py| py.check_signals())?;
            }
        });
        done.inspect_err(|_| self.stop.request())?.map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or_default();
            PyRuntimeError::new_err(format!("a fault in evaluate itself: {text}"))
        })
    }
}
