//! What signals do to a run. Only Unix has them.

/// Calls `tidy_up` if the run is interrupted or terminated, and then lets it end.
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

/// A bit for each signal that the process inherited as ignored, as under `nohup`. Only Linux
/// reveals this without unsafe code.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .unwrap_or(0)
}

/// Makes exceeding the file size limit an ordinary error, like a full disk, rather than a fatal
/// signal.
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
