use std::process::ExitCode;

fn main() -> ExitCode {
    biometric_eval::cli::main(std::env::args_os().collect()).into()
}
