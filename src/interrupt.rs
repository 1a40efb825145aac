//! What signals do to a run. Only Unix has them.

/// Calls `tidy_up` if the run is interrupted or told to end, and then lets it end.
#[cfg(unix)]
pub fn before_ending(tidy_up: fn()) {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            tidy_up();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
}

/// Makes a quota on the size of files an error with a message, as a full disk is, rather than a kill.
#[cfg(unix)]
pub fn survive_file_size_limit() {
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::new(false.into())).ok();
}

#[cfg(not(unix))]
pub fn before_ending(_: fn()) {}

#[cfg(not(unix))]
pub fn survive_file_size_limit() {}
