//! `evaluate gestures`: biomQuant's measures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::shared::Shared;
use super::vector_columns::VectorColumns;
use super::{Task, values};
use crate::gestures::figures;
use crate::gestures::measure::embeddings::Embeddings;
use crate::gestures::measure::gestures::Gestures;
use crate::gestures::measure::quantifiers::{Estimates, Quantifier};
use crate::gestures::measure::ranking::{Ranking, Ties, Weights};
use crate::gestures::metrics::CATALOGUE;
use crate::input::{Files, name_of};
use crate::report::{Catalogue, Report, Requested, ResultRow};

/// Judge estimates of gestures' biometric quality against their true error rates
#[derive(Args)]
#[command(
    next_help_heading = "Input",
    after_help = "Examples:
  evaluate gestures scores.csv --plot agreement.pdf
  evaluate gestures eer.csv --embeddings x.npy --labels y.npy --subjects ids.npy --quantifier dgbqa masterface"
)]
pub struct Command {
    /// A header, and a row per gesture: `gesture`, `eer`, and perhaps `score` and `name`
    #[arg(value_name = "TABLE")]
    table: PathBuf,
    /// An .npy, an .npz (as FILE:NAME), or a CSV whose first column is a name
    #[arg(long, value_name = "FILE")]
    embeddings: Option<PathBuf>,
    /// The gesture of each embedding, as text, .npy or .npz [default: the names]
    #[arg(long, value_name = "FILE", requires = "embeddings")]
    labels: Option<PathBuf>,
    /// The subject of each embedding
    #[arg(long, value_name = "FILE", requires = "embeddings")]
    subjects: Option<PathBuf>,
    #[command(flatten)]
    columns: VectorColumns,
    /// Compute the scores from the embeddings; each is a system [default: the table's scores, or else dgbqa]
    #[arg(long, value_enum, ignore_case = true, num_args = 1.., value_delimiter = ',', requires = "embeddings", help_heading = "Metrics")]
    quantifier: Vec<Quantifier>,
    /// λ, the weight of relevance
    #[arg(long, value_name = "X", default_value = "2", value_parser = values::weight, help_heading = "Metrics")]
    lambda: f64,
    /// κ, the weight of rank deviation
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::weight, help_heading = "Metrics")]
    kappa: f64,
    /// ν, the weight of the trend match distance
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::weight, help_heading = "Metrics")]
    nu: f64,
    /// β, the weight of ICGD
    #[arg(long, value_name = "X", default_value = "0.75", value_parser = values::weight, help_heading = "Metrics")]
    beta: f64,
    /// What becomes of gestures with the same EER
    #[arg(long, value_enum, ignore_case = true, default_value = "keep", help_heading = "Metrics")]
    ties: Ties,
    /// Draw the estimates against the ground truth, as .pdf, .svg or .png
    #[arg(long, value_name = "FILE", value_parser = values::plot, help_heading = "Plots")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Task for Command {
    const NAME: &'static str = "gestures";
    const CATALOGUE: Catalogue = CATALOGUE;

    fn shared(&self) -> &Shared {
        &self.shared
    }

    fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        vec![("plot", self.plot.as_deref())]
    }

    fn measure(&self, files: &Files, requested: Requested, report: &mut Report) -> Result<()> {
        let table = Gestures::read(files, &self.table)?;
        let read = |path: &PathBuf| {
            Embeddings::read(
                files,
                path,
                self.labels.as_deref(),
                self.subjects.as_deref(),
                self.columns.options(None),
                &table,
            )
        };
        let embeddings = self.embeddings.as_ref().map(read).transpose()?;
        let (source, defaults, rankings) = self.rankings(&table, embeddings.as_ref())?;
        let names = self.shared.names(defaults)?;
        let icgd = embeddings.map_or(f64::NAN, Embeddings::icgd);
        let weights = Weights { lambda: self.lambda, kappa: self.kappa, nu: self.nu, beta: self.beta };
        for (name, ranking) in names.iter().zip(&rankings) {
            let mut outcome = ResultRow::new(name, &source);
            ranking.measure(&mut outcome, weights, self.ties, icgd)?;
            report.results.push(outcome);
            report.listings.push(figures::listing(name, ranking));
            if ranking.estimates.is_rescaled {
                report.note("rescaled-scores", format!("the scores of {name} are shown relative to the largest; no measure depends on their scale"));
            }
        }
        report.figures.extend(requested.wants_figure("plot").then(|| figures::agreement(&names, &rankings)));
        self.describe(&rankings[0], report);
        Ok(())
    }
}

impl Command {
    /// Where the scores come from, and each system's name and ranking.
    fn rankings<'a>(
        &self,
        table: &'a Gestures,
        embeddings: Option<&Embeddings>,
    ) -> Result<(String, Vec<String>, Vec<Ranking<'a>>)> {
        let given = table.all.iter().map(|gesture| gesture.score).collect::<Option<Vec<_>>>();
        if let Some(scores) = given.filter(|_| self.quantifier.is_empty()) {
            let ranking =
                Ranking::new(table, Estimates::of_scores(scores)).with_context(|| table.source.clone())?;
            return Ok((table.source.clone(), vec![self.table.display().to_string()], vec![ranking]));
        }
        let lack = || {
            format!(
                "{} has no `score` column; add one, or compute scores with --embeddings, --labels and --subjects",
                table.source
            )
        };
        let (embeddings, source) =
            embeddings.zip(self.embeddings.as_deref().map(name_of)).with_context(lack)?;
        let quantifiers =
            if self.quantifier.is_empty() { &[Quantifier::Dgbqa][..] } else { &self.quantifier };
        let rank = |quantifier: &Quantifier| {
            let ranking =
                quantifier.estimate(embeddings, table).and_then(|estimates| Ranking::new(table, estimates));
            ranking.with_context(|| format!("{} on {source}", values::name(quantifier)))
        };
        let rankings = quantifiers.iter().map(rank).collect::<Result<_>>()?;
        Ok((source, quantifiers.iter().map(values::name).collect(), rankings))
    }

    fn describe(&self, ranking: &Ranking, report: &mut Report) {
        for (name, weight) in
            [("lambda", self.lambda), ("kappa", self.kappa), ("nu", self.nu), ("beta", self.beta)]
        {
            report.set(name, weight);
        }
        report.set("ties", values::name(&self.ties));
        report.caption = Some(format!(
            "Weights: lambda {}, kappa {}, nu {}, beta {}.",
            self.lambda, self.kappa, self.nu, self.beta
        ));
        if self.embeddings.is_none() {
            let lacking = if self.beta == 0.0 {
                "ICGD needs"
            } else {
                "ICGD, and so Ar* and nAr* unless --beta is 0, need"
            };
            report.note("no-embeddings", format!("{lacking} --embeddings and --labels"));
        }
        let in_order: Vec<_> = ranking.order.iter().map(|&gesture| &ranking.table.all[gesture]).collect();
        if let Some([first, second]) = in_order.windows(2).find(|pair| pair[0].eer == pair[1].eer) {
            let consequence = match self.ties {
                Ties::Keep => {
                    "all tied gestures count here; --ties biomquant loses all but one, and reproduces that package's figures"
                }
                Ties::Biomquant => "--ties biomquant loses all but the first of tied gestures",
            };
            report.note(
                "tied-ground-truth",
                format!("{} and {} have the same EER; {consequence}", first.name, second.name),
            );
        }
    }
}
