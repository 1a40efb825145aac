//! What signals do to a run. Only Unix has them.

/// Calls `tidy_up` if the run is interrupted or told to end, and then lets it end.
#[cfg(unix)]
pub fn before_ending(tidy_up: Box<dyn Fn() + Send>) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let ignored = ignored_signals();
    let watched = [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else {
        return;
    };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            tidy_up();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
}

/// A bit for each signal that the process was started to ignore, as under `nohup`. Only Linux tells
/// this without unsafe code.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .unwrap_or(0)
}

/// Makes a quota on the size of files an error with a message, as a full disk is, rather than a
/// kill.
#[cfg(unix)]
pub fn survive_file_size_limit() {
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(false.into()),
    )
    .ok();
}

#[cfg(not(unix))]
pub fn before_ending(_: Box<dyn Fn() + Send>) {}

#[cfg(not(unix))]
pub fn survive_file_size_limit() {}
