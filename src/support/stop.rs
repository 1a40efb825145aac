//! Ending an evaluation early, from another thread.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, error};

thread_local! {
    static OBEYED: OnceCell<Stop> = const { OnceCell::new() };
}

/// A switch that ends the evaluations on some threads, soon and with an error.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes this thread obey the switch for good. Call it as each thread of a rayon pool starts.
    pub fn obey(&self) {
        OBEYED.with(|obeyed| obeyed.set(self.clone()).ok());
    }

    /// Throws the switch, which cannot be undone.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Every long loop calls this. It unwinds to `run`, so that no loop needs a way out of its own.
pub fn if_requested() {
    if OBEYED.with(|obeyed| {
        obeyed
            .get()
            .is_some_and(|stop| stop.0.load(Ordering::Relaxed))
    }) {
        std::panic::resume_unwind(Box::new(error!(Stopped, "the evaluation was stopped")));
    }
}
