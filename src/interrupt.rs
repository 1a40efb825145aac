//! Leaving no half-written file behind when the run is stopped.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work`, and removes `draft` if the run is interrupted meanwhile.
pub fn guarding<T>(draft: &Path, work: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    {
        static WATCHER: std::sync::Once = std::sync::Once::new();
        WATCHER.call_once(watch);
    }
    drafts().push(draft.to_owned());
    let outcome = work();
    drafts().retain(|other| other != draft);
    outcome
}

#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let drafts = drafts();
            drafts.iter().for_each(|draft| drop(std::fs::remove_file(draft)));
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
}

/// Makes a quota on the size of files an error with a message, as a full disk is, rather than a kill.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
    )
    .ok();
}
