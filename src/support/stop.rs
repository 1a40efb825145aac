//! Ending an evaluation early, from another thread.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Result, ensure};

thread_local! {
    static OBEYED: OnceCell<Stop> = const { OnceCell::new() };
}

/// A switch that ends the evaluations on some threads, soon and with an error.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Binds this thread to the switch permanently. Call it as each thread of a rayon pool starts.
    pub fn obey(&self) {
        OBEYED.with(|obeyed| obeyed.set(self.clone()).ok());
    }

    /// Throws the switch, which cannot be undone.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Fails once this thread's switch has been thrown. Every long loop calls this.
pub fn check() -> Result<()> {
    let is_requested = OBEYED.with(|obeyed| {
        obeyed
            .get()
            .is_some_and(|stop| stop.0.load(Ordering::Relaxed))
    });
    ensure!(!is_requested, Stopped, "the evaluation was stopped");
    Ok(())
}
