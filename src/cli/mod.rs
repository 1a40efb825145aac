//! The command line, and the steps that every command goes through.

mod collect;
mod detections;
mod features;
mod gestures;
mod intervals;
mod junit_file;
mod landmarks;
mod manual;
mod score_options;
mod scores;
mod shared;
mod show;
mod values;
mod vector_columns;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};

use self::junit_file::JunitFiles;
use self::shared::Shared;
use crate::input::{Files, Source, name_of};
use crate::output;
use crate::report::checks::{Baseline, Requirement, Tolerance};
use crate::report::{Catalogue, MetricKey, Report, Requested};
use crate::text::printable_lines;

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
    override_usage = "evaluate -d <DEV>... [-e <EVAL>...] [OPTIONS]\n       evaluate <COMMAND> [OPTIONS]",
    after_help = scores::EXAMPLES,
    mut_arg("legends", |legends| legends.short('l')),
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    scores: scores::Command,
}

#[derive(Subcommand)]
enum Command {
    Collect(Box<collect::Command>),
    Detections(Box<detections::Command>),
    Landmarks(Box<landmarks::Command>),
    Match(Box<features::Command>),
    Gestures(Box<gestures::Command>),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  evaluate completions bash > ~/.local/share/bash-completion/completions/evaluate"
    )]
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

enum Verdict {
    Passed,
    /// A check failed.
    Failed,
    /// Some input could not be evaluated, though the rest was.
    Incomplete,
}

/// A command that ends in a report.
trait Task {
    const NAME: &'static str;
    const CATALOGUE: Catalogue;

    fn shared(&self) -> &Shared;

    /// The figures that have an option of their own, by name, each with its file if one was given.
    fn plots(&self) -> Vec<(&'static str, Option<&Path>)>;

    /// The files that `measure` writes itself.
    fn other_outputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The keys that the command's own options ask for.
    fn asked(&self) -> Vec<MetricKey> {
        Vec::new()
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()>;
}

/// Options that people try, which other tools have, with ours.
const MISTAKEN_OPTIONS: [(&[&str], &str); 2] = [
    (&["--trials", "--trial-list", "--key", "--keys", "--labels", "--protocol"], "--dev-keys"),
    (&["--scores", "--score-file"], "--dev-files"),
];

/// Runs the command line, and gives the exit status: 0 if all is well, 1 if a check fails, and 2 for bad usage or input.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let junit_files = JunitFiles::named_in(&arguments);
    let cli = match Cli::try_parse_from(&arguments) {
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
    match cli.run() {
        Ok(Verdict::Passed) => 0,
        Ok(Verdict::Failed) => 1,
        Ok(Verdict::Incomplete) => 2,
        Err(error) => {
            let message = printable_lines(&format!("{error:#}"));
            junit_files.write_error(&message);
            // With standard error closed, the status is all that can be said.
            writeln!(std::io::stderr(), "error: {message}").ok();
            2
        }
    }
}

fn with_suggestion(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let typed = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let reads_scores = arguments
        .get(1)
        .is_some_and(|first| first == "collect" || first.as_encoded_bytes().starts_with(b"-"));
    let meant = MISTAKEN_OPTIONS.iter().find(|(mistakes, _)| mistakes.contains(&typed.as_str()));
    if let (true, Some((_, meant))) = (reads_scores, meant) {
        error.insert(ContextKind::SuggestedArg, ContextValue::String((*meant).to_owned()));
    }
    error
}

impl Cli {
    fn run(self) -> Result<Verdict> {
        let text = match &self.command {
            None => return run(&self.scores),
            Some(Command::Collect(task)) => return run(&**task),
            Some(Command::Detections(task)) => return run(&**task),
            Some(Command::Landmarks(task)) => return run(&**task),
            Some(Command::Match(task)) => return run(&**task),
            Some(Command::Gestures(task)) => return run(&**task),
            Some(Command::Completions { shell }) => manual::completions(*shell),
            Some(Command::Man { command }) => manual::page(command.as_deref())?,
            Some(Command::Licenses) => manual::LICENSES.into(),
        };
        show::print(&text).map(|()| Verdict::Passed)
    }
}

fn run(task: &impl Task) -> Result<Verdict> {
    let outcome = go_through_steps(task);
    if let Err(error) = &outcome {
        output::discard();
        if task.shared().format == show::Format::Junit {
            show::print(junit_file::render_error(&format!("{error:#}")).as_bytes()).ok();
        }
    }
    outcome
}

fn go_through_steps<T: Task>(task: &T) -> Result<Verdict> {
    let (shared, catalogue) = (task.shared(), T::CATALOGUE);
    shared.set_up()?;
    let only = parse_each("--metrics", &shared.metrics, |text| MetricKey::parse(text, catalogue))?;
    let requirements = parse_each("--require", &shared.require, |text| Requirement::parse(text, catalogue))?;
    let tolerances = parse_each("--tolerance", &shared.tolerance, |text| Tolerance::parse(text, catalogue))?;

    let plots: Vec<_> = task.plots().into_iter().filter_map(|(name, path)| Some((name, path?))).collect();
    let (folders, files): (Vec<_>, Vec<_>) =
        plots.iter().map(|(_, path)| *path).partition(|path| show::is_folder_of_pictures(path));
    output::claim(
        files.into_iter().chain(shared.outputs()).chain(task.other_outputs().iter().map(PathBuf::as_path)),
    )?;
    folders.into_iter().try_for_each(output::claim_directory)?;
    let files = Files::new(shared.memory());
    let baseline = shared
        .baseline
        .as_ref()
        .map(|path| {
            Baseline::parse(
                name_of(path),
                &Source::open(&files, path)?.read_text()?,
                T::NAME,
                catalogue,
                &tolerances,
            )
        })
        .transpose()?;

    let mut report = Report::new(T::NAME);
    report.view.asked =
        task.asked().into_iter().chain(requirements.iter().map(|requirement| requirement.key)).collect();
    report.view.only = only;
    let named = report.view.asked.iter().chain(&report.view.only).copied();
    let requested = Requested {
        keys: named.chain(baseline.iter().flat_map(Baseline::keys)).collect(),
        figures: plots.iter().map(|(name, _)| *name).collect(),
        wants_all_figures: shared.wants_all_figures(),
        wants_intervals: requirements.iter().any(Requirement::needs_intervals),
    };
    task.measure(&files, requested, &mut report)?;
    files.publish(&mut report);

    let judged = judge(&mut report, &requirements, baseline.as_ref());
    // What could not be read is the likelier cause, and the rest is still worth showing.
    match judged {
        Err(_) if report.results.is_empty() => {}
        Err(error) if !report.errors.is_empty() => report.errors.push(format!("{error:#}")),
        judged => judged?,
    }
    show::everything(&mut report, shared, &plots)?;
    Ok(match (report.errors.is_empty(), report.failures().next()) {
        (false, _) => Verdict::Incomplete,
        (true, Some(_)) => Verdict::Failed,
        (true, None) => Verdict::Passed,
    })
}

fn parse_each<T>(option: &str, texts: &[String], parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    texts.iter().map(|text| parse(text).with_context(|| format!("{option} '{text}'"))).collect()
}

fn judge(report: &mut Report, requirements: &[Requirement], baseline: Option<&Baseline>) -> Result<()> {
    let present: foldhash::HashSet<_> = report.keys().into_iter().collect();
    for key in &report.view.only {
        ensure!(present.contains(key), "--metrics names {key}, but no result of this run has it");
    }
    for requirement in requirements {
        requirement.judge(requirements, report)?;
    }
    baseline.map_or(Ok(()), |baseline| baseline.judge(report))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_options_do_not_clash() {
        super::Cli::command().debug_assert();
    }
}
