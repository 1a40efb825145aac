//! Calling a command from within another program, which has its own terminal and signals.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};

use super::from_text::choose;
use super::host::OutputHost;
use super::keywords::Keywords;
use super::output::Outputs;
use super::report_file::{Kind, ReportFile};
use super::shared::Shared;
use super::task::{self, Task};
use super::{collect, detections, features, gestures, landmarks, note_advice, scores, write};
use crate::metrics::catalogue::CATALOGUE;
use crate::options::fields::{Fields, Value};
use crate::report::{Catalogue, MetricKey, Report};
use crate::run::options::RunOptions;
use crate::show::format::Format;
use crate::show::plot::{self, Appearance, PlotFormat, PlotOptions};
use crate::support::memory::Memory;
use crate::support::stop;

/// Keywords by name, each with its values.
pub type Given = Vec<(String, Vec<Value>)>;

/// A command as a function of keywords. It works on the current rayon pool.
pub struct Function {
    pub keywords: Keywords,
    new_task: fn() -> Box<dyn Task>,
    catalogue: Catalogue,
}

/// What a call is given beside its keywords.
pub struct Extras {
    /// Figures to make although no file is named for them; `all` means every applicable one.
    pub figures: Vec<String>,
    /// Whether to write the files that the keywords name. A later call for more metrics does not.
    pub writes_files: bool,
    /// The limit on memory, unless the keywords give one.
    pub max_memory: usize,
}

/// The default memory limit, which is slow to determine.
pub fn usual_memory() -> usize {
    Memory::half_of_available().limit()
}

impl Function {
    /// Fails unless `name` is `scores` or the name of a command.
    pub fn new(name: &str) -> Result<Self> {
        fn of<T: Task + Args + Default + 'static>(catalogue: Catalogue) -> Function {
            Function {
                keywords: Keywords::of::<T>(),
                new_task: || Box::<T>::default(),
                catalogue,
            }
        }
        Ok(match name {
            "scores" => of::<scores::Command>(CATALOGUE),
            "collect" => of::<collect::Command>(CATALOGUE),
            "match" => of::<features::Command>(CATALOGUE),
            "detections" => of::<detections::Command>(crate::detections::metrics::CATALOGUE),
            "landmarks" => of::<landmarks::Command>(crate::landmarks::metrics::CATALOGUE),
            "gestures" => of::<gestures::Command>(crate::gestures::metrics::CATALOGUE),
            _ => bail!("there is no command `{name}`"),
        })
    }

    /// A metric's name as reports spell it.
    pub fn metric_name(&self, text: &str) -> Result<String> {
        Ok(MetricKey::parse(text, self.catalogue)?.to_string())
    }

    /// The names of the command's figures.
    pub fn figures(&self) -> Vec<&'static str> {
        (self.new_task)()
            .plots()
            .into_iter()
            .map(|(name, _)| name)
            .collect()
    }

    pub fn call(&self, given: Given, extras: Extras) -> Result<Outcome> {
        let mut task = (self.new_task)();
        self.keywords.apply(&mut *task as &mut dyn Fields, given)?;
        let (task, shared) = (&*task, task.shared());
        let exports = if extras.writes_files {
            task.exports()
        } else {
            Vec::new()
        };
        let host = Arc::new(OutputHost::new(Outputs::default(), exports).remembering_inputs());
        let plots = task::wanted_plots(task);
        let appearance = extras
            .writes_files
            .then(|| task::claim_outputs(shared, &plots, &host))
            .transpose()?;
        let (all, figures): (Vec<_>, _) =
            extras.figures.into_iter().partition(|name| name == "all");
        let max_memory = shared.run.max_memory.or(Some(extras.max_memory));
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
        stop::check()?;
        if let Some(appearance) = appearance {
            report
                .notes
                .extend(write::note_on_font(&report, shared, &appearance, &plots));
            write::write(&host.outputs, &report, shared, &appearance, &plots)?;
        }
        Ok(Outcome {
            report,
            appearance: shared.plot.clone(),
            inputs: host.inputs(),
        })
    }
}

/// A report, with what is needed to save it later.
pub struct Outcome {
    pub report: Report,
    appearance: PlotOptions,
    /// The input files, which are never overwritten.
    pub inputs: Vec<PathBuf>,
}

impl Outcome {
    /// The notes on what a table shows, and then why any system is absent.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self
            .report
            .note_messages(&self.report.notes_for(Format::Table));
        remarks.extend(self.report.error_messages());
        remarks
    }

    /// The report as text, in a format that `--format` accepts.
    pub fn render(&self, format: &str) -> Result<String> {
        Ok(self.report.render(choose(format)?))
    }

    /// The figures as plain data.
    pub fn figures(&self) -> &impl serde::Serialize {
        &self.report.figures
    }

    /// One panel of a figure as a PNG.
    pub fn picture(&self, name: &str, panel: usize) -> Result<Vec<u8>> {
        let figure = self
            .report
            .figures
            .iter()
            .find(|figure| figure.name == name);
        let panel = figure
            .and_then(|figure| figure.panels.get(panel))
            .context("there is no such panel")?;
        let scene = plot::draw_alone(panel, &Appearance::new(&self.appearance)?)?;
        PlotFormat::Png.encode(&[scene])
    }

    /// Writes a figure, or else the report, with `appearance` as further plot options. Returns a
    /// note if the font lacks characters.
    pub fn save(
        &self,
        path: &Path,
        figure: Option<&str>,
        appearance: Given,
    ) -> Result<Option<String>> {
        let mut shared = Shared {
            plot: self.appearance.clone(),
            ..Shared::default()
        };
        Keywords::of::<PlotOptions>().apply(&mut shared.plot, appearance)?;
        if figure.is_none() {
            shared.report.push(path.to_string_lossy().parse()?);
        }
        let plots = Vec::from_iter(figure.map(|name| (name, path)));
        let host = OutputHost::new(Outputs::default(), Vec::new());
        let appearance = task::claim_outputs(&shared, &plots, &host)?;
        self.inputs
            .iter()
            .try_for_each(|input| host.outputs.check_input(input))?;
        write::write(&host.outputs, &self.report, &shared, &appearance, &plots)?;
        Ok(
            write::note_on_font(&self.report, &shared, &appearance, &plots)
                .map(|note| note_advice::on_note(&note)),
        )
    }
}

/// Saves a report of which only the rendered texts are left. The write is atomic, and never
/// replaces one of `inputs`.
pub fn save_rendered<'a>(
    path: &Path,
    text_in: impl Fn(&str) -> Option<&'a str>,
    inputs: &[PathBuf],
) -> Result<()> {
    let format = match path.to_string_lossy().parse::<ReportFile>()?.kind {
        Kind::Text(format) => format.to_possible_value(),
        Kind::Html | Kind::Pdf => None,
    };
    let text = format
        .and_then(|format| text_in(format.get_name()))
        .context(
            "a report that was pickled cannot draw into a file; save it before, or use `plot`",
        )?;
    let outputs = Outputs::default();
    outputs.claim([path])?;
    inputs
        .iter()
        .try_for_each(|input| outputs.check_input(input))?;
    outputs.write_bytes(path, text.as_bytes())?;
    outputs.commit()
}
