use std::io::Write;
use std::process::ExitCode;

use biometric_eval::cli::{Cli, Verdict};

fn main() -> ExitCode {
    match Cli::from_arguments().run() {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Ok(Verdict::Incomplete) => ExitCode::from(2),
        Err(error) => {
            // With standard error closed, the status is all that can be said.
            writeln!(std::io::stderr(), "error: {error:#}").ok();
            ExitCode::from(2)
        }
    }
}
