//! The files that `--report` names.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, Result, bail};

use crate::report::{Figure, Report};
use crate::show::html;
use crate::show::plot::Appearance;
use crate::support::parallel;
use crate::support::text::extension;
use crate::{Format, PlotFormat};

#[derive(Clone, Debug)]
pub struct ReportFile {
    pub path: PathBuf,
    pub kind: Kind,
}

impl FromStr for ReportFile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let kind = match &*extension(text.as_ref()) {
            "json" => Kind::Text(Format::Json),
            "csv" => Kind::Text(Format::Csv),
            "md" => Kind::Text(Format::Markdown),
            "tex" => Kind::Text(Format::Latex),
            "xml" => Kind::Text(Format::Junit),
            "html" | "htm" => Kind::Html,
            "pdf" => Kind::Pdf,
            _ => bail!(
                "the name of a report must end in .json, .csv, .md, .tex, .xml, .html or .pdf"
            ),
        };
        Ok(Self {
            path: text.into(),
            kind,
        })
    }
}

impl ReportFile {
    pub fn holds_figures(&self) -> bool {
        matches!(self.kind, Kind::Html | Kind::Pdf)
    }

    /// Encodes the report. Each figure comes with its appearance.
    pub fn encode(&self, report: &Report, figures: &[(&Figure, Appearance)]) -> Result<Vec<u8>> {
        match self.kind {
            Kind::Text(format) => Ok(report.render(format).into_bytes()),
            Kind::Html => Ok(html::render(report, figures)?.into_bytes()),
            Kind::Pdf => {
                let pages = parallel::try_map(figures, |(figure, appearance)| {
                    PlotFormat::Pdf.pages(figure, appearance)
                })?;
                PlotFormat::Pdf.encode(&pages.concat())
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text(Format),
    Html,
    Pdf,
}
