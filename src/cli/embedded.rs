//! The commands, for a program that has its own terminal and signals: the Python package.
//!
//! Its keywords become arguments, so each option keeps its one declaration, and its arrays are lent
//! under the names of files.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use clap::{ArgAction, ArgMatches, Args, FromArgMatches};

use super::host::CommandLine;
use super::task::{self, Task};
use super::{collect, detections, features, gestures, landmarks, note_advice, scores, show};
use crate::input::host::LentArray;
use crate::report::{Catalogue, MetricKey, Report, Set, Value};
use crate::run::options::RunOptions;
use crate::show::csv;
use crate::show::format::Format;
use crate::support::stop;

/// One command's parser, which can be used again.
pub struct Parser {
    command: clap::Command,
    task_of: fn(&ArgMatches) -> Result<Box<dyn Task + Send>, clap::Error>,
    catalogue: Catalogue,
}

/// What a caller must know of an option to spell it.
pub struct Flag {
    /// Its long name, without the dashes.
    pub name: String,
    /// The word for its value; empty if it takes none.
    pub value_name: String,
    /// Whether it may stand without a value.
    pub is_switch: bool,
    /// Whether it may be given several times.
    pub repeats: bool,
    /// What it does.
    pub help: String,
}

impl Parser {
    /// Fails unless `name` is `scores` or the name of a command.
    pub fn new(name: &str) -> Result<Self> {
        fn of<T: Task + Args + FromArgMatches + Send + 'static>(catalogue: Catalogue) -> Parser {
            let mut command = T::augment_args(clap::Command::new("evaluate"))
                .no_binary_name(true)
                .disable_help_flag(true);
            command.build();
            Parser {
                command,
                task_of: |matches| Ok(Box::new(T::from_arg_matches(matches)?)),
                catalogue,
            }
        }
        Ok(match name {
            "scores" => of::<scores::Command>(crate::metrics::catalogue::CATALOGUE),
            "collect" => of::<collect::Command>(crate::metrics::catalogue::CATALOGUE),
            "match" => of::<features::Command>(crate::metrics::catalogue::CATALOGUE),
            "detections" => of::<detections::Command>(crate::detections::metrics::CATALOGUE),
            "landmarks" => of::<landmarks::Command>(crate::landmarks::metrics::CATALOGUE),
            "gestures" => of::<gestures::Command>(crate::gestures::metrics::CATALOGUE),
            _ => bail!("there is no command `{name}`"),
        })
    }

    /// Every option that has a name.
    pub fn flags(&self) -> Vec<Flag> {
        let flag = |option: &clap::Arg| {
            let values = option.get_num_args()?;
            let value_name = option
                .get_value_names()
                .filter(|_| values.takes_values())
                .map(|names| names[0].to_string());
            Some(Flag {
                name: option.get_long()?.to_owned(),
                value_name: value_name.unwrap_or_default(),
                is_switch: values.min_values() == 0,
                repeats: matches!(option.get_action(), ArgAction::Append),
                help: option
                    .get_help()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            })
        };
        self.command.get_arguments().filter_map(flag).collect()
    }

    /// A metric's key as reports spell it.
    pub fn key(&self, text: &str) -> Result<String> {
        Ok(MetricKey::parse(text, self.catalogue)?.to_string())
    }

    /// Checks the arguments, and does nothing yet.
    pub fn parse(&mut self, arguments: Vec<OsString>) -> Result<Call> {
        let arguments = super::config::complete(&self.command, &arguments)?;
        let task = self
            .command
            .try_get_matches_from_mut(arguments)
            .and_then(|matches| (self.task_of)(&matches));
        task.map(Call).map_err(|error| {
            let text = error.to_string();
            anyhow!(
                "{}",
                text.trim_start_matches("error: ")
                    .split("\n\n")
                    .next()
                    .unwrap_or_default()
            )
        })
    }
}

/// A command with its arguments. It works on the current rayon pool.
pub struct Call(Box<dyn Task + Send>);

/// A report, with the files that it was made from.
pub struct Outcome {
    report: Report,
    inputs: Vec<PathBuf>,
}

/// What a call is given beside its arguments.
pub struct Extras {
    /// Arrays, each under the name that the arguments have for it.
    pub lent: Vec<(PathBuf, Vec<LentArray>)>,
    /// Figures to make although no file is named for them; `all` for every one that suits.
    pub figures: Vec<String>,
    /// The limit on memory, unless the arguments give one.
    pub max_memory: usize,
}

/// The usual limit on memory, which takes a while to find out.
pub fn usual_memory() -> usize {
    crate::support::memory::Memory::half_of_available().limit()
}

impl Call {
    /// Evaluates, and writes the files that the arguments name.
    pub fn evaluate(&self, extras: Extras) -> Result<Outcome> {
        let (task, shared) = (&*self.0, self.0.shared());
        let host = Arc::new(CommandLine::embedded(task.exports(), extras.lent));
        let (all, figures): (Vec<_>, _) =
            extras.figures.into_iter().partition(|name| name == "all");
        let max_memory = shared.run.max_memory.or(Some(extras.max_memory));
        let look = task::claim_outputs(task, &host)?;
        let mut report = task::evaluate(
            task,
            &host,
            RunOptions {
                figures,
                all_figures: !all.is_empty(),
                max_memory,
                ..shared.run.clone()
            },
        )?;
        let plots = task::wanted_plots(task);
        report
            .notes
            .extend(show::note_on_font(&report, shared, &look, &plots));
        stop::check()?;
        show::write(&host.outputs, &report, shared, &look, &plots)?;
        let inputs = host
            .inputs
            .iter()
            .flat_map(|inputs| inputs.lock().expect("no holder panics").clone())
            .collect();
        Ok(Outcome { report, inputs })
    }

    /// Writes the reports and plots that the arguments name, from an earlier outcome. Gives any note on that.
    pub fn write(&self, outcome: &Outcome) -> Result<Option<String>> {
        let (task, host) = (&*self.0, CommandLine::embedded(Vec::new(), Vec::new()));
        let (look, plots) = (task::claim_outputs(task, &host)?, task::wanted_plots(task));
        outcome
            .inputs
            .iter()
            .try_for_each(|input| host.outputs.check_input(input))?;
        show::write(&host.outputs, &outcome.report, task.shared(), &look, &plots)?;
        Ok(
            show::note_on_font(&outcome.report, task.shared(), &look, &plots)
                .map(|note| note_advice::on_note(&note)),
        )
    }
}

/// A metric's key, its value, whether that is a count, and its interval.
pub type Cell = (String, f64, bool, Option<[f64; 2]>);

/// A system, a set and a group, and their metrics.
pub type Row = (String, Option<&'static str>, Option<String>, Vec<Cell>);

impl Outcome {
    /// Every result.
    pub fn rows(&self) -> Vec<Row> {
        let row = |result: &crate::ResultRow| {
            let cells = result.metrics.values().map(|measured| {
                (
                    measured.key.to_string(),
                    measured.value.number(),
                    matches!(measured.value, Value::Count(_)),
                    measured.interval,
                )
            });
            (
                result.system.clone(),
                result.set.map(Set::name),
                result.group.clone(),
                cells.collect(),
            )
        };
        self.report.results.iter().map(row).collect()
    }

    /// The notes on what a table shows, and then why any system is absent.
    pub fn remarks(&self) -> Vec<String> {
        if self.report.notes.is_empty() && self.report.errors.is_empty() {
            return Vec::new();
        }
        let mut remarks = self
            .report
            .note_messages(&self.report.notes_for(Format::Table));
        remarks.extend(self.report.error_messages());
        remarks
    }

    /// Whether every system was evaluated, and every check passed.
    pub fn passed(&self) -> bool {
        self.report.passed()
    }

    /// In a format of `--format`.
    pub fn render(&self, format: &str) -> Result<String> {
        let format = <Format as clap::ValueEnum>::from_str(format, true)
            .map_err(|_| anyhow!("there is no format `{format}`"))?;
        Ok(self.report.render(format))
    }

    /// The points of every curve, as CSV.
    pub fn curves(&self) -> Result<String> {
        let mut text = Vec::new();
        csv::write_curves(&self.report, &mut text)?;
        Ok(String::from_utf8(text)?)
    }
}
