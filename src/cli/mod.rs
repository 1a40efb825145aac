//! The command line. It parses the arguments, and owns the terminal and the signals.

use crate::commands::{collect, detections, features, gestures, landmarks, scores};
mod config;
mod help;
mod interrupt;
mod junit_file;
mod manual;
mod progress;
mod show;
mod terminal;

use std::ffi::OsString;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cli::junit_file::JunitFiles;
use crate::cli::terminal::{InTerminal, Verdict};
use crate::support::text::printable_lines;

/// Exact metrics and publication plots for biometric experiments
///
/// Without a command, evaluates score files: EER, HTER, FNMR at an FMR, AUC, Cllr, DCF and ranks,
/// with ROC, DET and CMC plots.
#[derive(Parser)]
#[command(
    name = "evaluate",
    version,
    max_term_width = 110,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    override_usage = "evaluate <FILE>... [OPTIONS]\n       evaluate -d <DEV>... -e <EVAL>... [OPTIONS]\n       evaluate <COMMAND> [OPTIONS]",
    after_help = scores::EXAMPLES,
    mut_arg("legends", |legends| legends.short('l')),
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    scores: InTerminal<scores::Command>,
}

#[derive(Subcommand)]
enum Command {
    Collect(Box<InTerminal<collect::Command>>),
    Detections(Box<InTerminal<detections::Command>>),
    Landmarks(Box<InTerminal<landmarks::Command>>),
    Match(Box<InTerminal<features::Command>>),
    Gestures(Box<InTerminal<gestures::Command>>),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  evaluate completions bash > \
                            ~/.local/share/bash-completion/completions/evaluate")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    #[command(after_help = "Example:\n  evaluate man | man -l -")]
    Man {
        /// The command whose page to print
        command: Option<String>,
    },
    /// Print the licences of evaluate and of what is built into it
    Licenses,
}

/// Options of other tools that people try here, each with our equivalent.
const MISTAKEN_OPTIONS: [(&str, &[&str], &str); 4] = [
    (
        "scores",
        &["--trials", "--trial-list", "--key", "--keys", "--labels"],
        "--dev-keys",
    ),
    ("scores", &["--scores", "--score-file"], "--dev-files"),
    ("detections", &["--threshold"], "--min-score"),
    ("match", &["-l"], "--legends"),
];

/// Runs the command line, and gives the exit status: 0 if all is well, 1 if a check fails, and 2
/// for bad usage or input.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let completed = with_settings(&arguments);
    let arguments = completed.as_ref().unwrap_or(&arguments).clone();
    let junit_files = JunitFiles::named_in(&arguments);
    let cli = match completed.and_then(|_| parse(&arguments)) {
        Ok(cli) => cli,
        Err(error) => {
            let error = with_suggestion(error, &arguments);
            if error.use_stderr() {
                junit_files.write_error(&error.to_string());
            }
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    junit_files.mark_as_unfinished();
    match report_panics(|| cli.run()) {
        Ok(Verdict::Passed) => 0,
        Ok(Verdict::Failed) => 1,
        Ok(Verdict::Incomplete) => 2,
        Err(error) => {
            let message = printable_lines(&format!("{error:#}"));
            junit_files.write_error(&message);
            // If standard error is closed, only the exit status can report the error.
            writeln!(std::io::stderr(), "error: {message}").ok();
            2
        }
    }
}

/// Reports only uncaught panics. One that the library catches, as it does for a damaged Parquet
/// file, prints nothing.
fn report_panics<T>(work: impl FnOnce() -> T) -> T {
    let last = Arc::new(Mutex::new(String::new()));
    let record = last.clone();
    panic::set_hook(Box::new(move |panic| {
        *record.lock().expect("no holder panics") = panic.to_string();
    }));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|thrown| {
        let message = last.lock().expect("no holder panics");
        writeln!(
            std::io::stderr(),
            "error: a fault in evaluate itself: {message}"
        )
        .ok();
        panic::resume_unwind(thrown)
    })
}

/// The arguments, with those that a `--config` file adds.
fn with_settings(arguments: &[OsString]) -> Result<Vec<OsString>, clap::Error> {
    if config::file_in(arguments).is_none() {
        return Ok(arguments.to_vec());
    }
    let all = Cli::command();
    let (command, start) = arguments
        .get(1)
        .and_then(|name| all.find_subcommand(name))
        .map_or((&all, 1), |command| (command, 2));
    let completed = config::complete(command, &arguments[start..]).map_err(|error| {
        clap::Error::raw(
            clap::error::ErrorKind::InvalidValue,
            printable_lines(&format!("{error:#}\n")),
        )
    })?;
    Ok([&arguments[..start], &completed].concat())
}

fn parse(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    if let Some(first) = arguments.get(1).and_then(|first| first.to_str())
        && first.bytes().all(|byte| byte.is_ascii_alphabetic())
        && command.find_subcommand(first).is_none()
        && !Path::new(first).exists()
    {
        let is_like = |other: &clap::Command| strsim::jaro(first, other.get_name()) > 0.8;
        let meant = command.get_subcommands().find(|other| is_like(other));
        if let Some(meant) = meant {
            let message = format!(
                "there is no file or command `{first}`; did you mean `{}`?",
                meant.get_name()
            );
            return Err(command.error(clap::error::ErrorKind::InvalidSubcommand, message));
        }
    }
    // Shortening the help takes time, so it is done only when help is requested.
    if arguments.len() < 2
        || arguments
            .iter()
            .any(|argument| ["-h", "--help", "help"].iter().any(|word| argument == word))
    {
        command = help::shortened(command);
    }
    Cli::from_arg_matches(&command.try_get_matches_from(arguments)?)
}

fn with_suggestion(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let typed = error
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    let all = Cli::command();
    let command = arguments
        .get(1)
        .and_then(|first| all.find_subcommand(first))
        .map(clap::Command::get_name);
    let command = command
        .filter(|&name| name != "collect")
        .unwrap_or("scores");
    let meant = MISTAKEN_OPTIONS
        .iter()
        .find(|(name, mistakes, _)| *name == command && mistakes.contains(&typed.as_str()));
    if let Some((.., meant)) = meant {
        error.remove(ContextKind::Suggested);
        error.insert(
            ContextKind::SuggestedArg,
            ContextValue::String((*meant).to_owned()),
        );
    }
    error
}

impl Cli {
    fn run(self) -> Result<Verdict> {
        let text = match &self.command {
            None => return self.scores.run(),
            Some(Command::Collect(task)) => return task.run(),
            Some(Command::Detections(task)) => return task.run(),
            Some(Command::Landmarks(task)) => return task.run(),
            Some(Command::Match(task)) => return task.run(),
            Some(Command::Gestures(task)) => return task.run(),
            Some(Command::Completions { shell }) => manual::completions(Cli::command(), *shell),
            Some(Command::Man { command }) => manual::page(Cli::command(), command.as_deref())?,
            Some(Command::Licenses) => manual::LICENSES.into(),
        };
        show::print(&text).map(|()| Verdict::Passed)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_options_do_not_clash() {
        super::Cli::command().debug_assert();
    }
}
