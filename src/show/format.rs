//! The formats of text that a report can be put in.

use super::{csv, facereclib, json, junit, latex, markdown, table};
use crate::report::{Note, Report};

/// A form of text for a report.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Aligned tables
    Table,
    /// Everything, also for use as a baseline
    Json,
    /// A row for each result
    Csv,
    /// Tables for a pull request
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// Tables for a paper
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
    /// The checks, for a CI server
    Junit,
    /// The sentences of FaceRecLib's evaluate.py
    Facereclib,
}

impl Format {
    /// Whether the format can say how the files were read.
    pub(crate) fn holds_readings(self) -> bool {
        matches!(self, Self::Table | Self::Json | Self::Markdown)
    }
}

impl Report {
    /// The notes that concern what `format` shows.
    pub(crate) fn notes_for(&self, format: Format) -> Vec<Note> {
        match format {
            Format::Table | Format::Markdown => self.shown_notes(!self.has_many_systems()),
            Format::Latex | Format::Junit | Format::Facereclib => self.shown_notes(false),
            Format::Csv if !self.view.only.is_empty() => self.shown_notes(true),
            Format::Json | Format::Csv => self.notes.clone(),
        }
    }

    /// The report as text.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => table::render(self, table::Terminal::default()),
            Format::Json => json::render(self),
            Format::Csv => csv::render(self).expect("rows of one width can be written to memory"),
            Format::Markdown => markdown::render(self),
            Format::Latex => latex::render(self),
            Format::Junit => junit::render(self),
            Format::Facereclib => facereclib::render(self),
        }
    }
}
