//! The files for the plots of scores.

use std::path::{Path, PathBuf};

use crate::analysis::publish::plots::Plot;
use crate::options::options;

options! {
    pub struct ScorePlots {
        /// Draw the ROC curves; any plot may be a .pdf, .svg or .png
        #[arg(
            short = 'R',
            long,
            value_name = "FILE",
            help_heading = "Plots"
        )]
        pub roc: Option<PathBuf>,
        /// Draw the DET curves
        #[arg(
            short = 'D',
            long,
            value_name = "FILE",
            help_heading = "Plots"
        )]
        pub det: Option<PathBuf>,
        /// Draw the CMC curves
        #[arg(
            short = 'C',
            long,
            value_name = "FILE",
            help_heading = "Plots"
        )]
        pub cmc: Option<PathBuf>,
        /// Draw the score distributions
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub hist: Option<PathBuf>,
        /// Draw the expected performance curves, which need both sets
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub epc: Option<PathBuf>,
        /// Draw DIR against FPIR
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub open_set: Option<PathBuf>,
        /// Draw FNIR against FPIR
#[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub fnir_plot: Option<PathBuf>,
        /// Draw and list the FPIR and the errors at rank 1 of smaller galleries
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub gallery_plot: Option<PathBuf>,
        /// Draw each group's error rates with their intervals, and with --cross-groups a heat map; implies --ci
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub group_plot: Option<PathBuf>,
        /// Draw the Bayes error against the prior
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub ape: Option<PathBuf>,
        /// Draw the FNMR against the share of trials discarded by --quality
        #[arg(long, value_name = "FILE", help_heading = "Plots")]
        pub edc: Option<PathBuf>,
    }
}

impl ScorePlots {
    pub fn plots(&self) -> Vec<(&'static str, Option<&Path>)> {
        let paths = [
            &self.roc,
            &self.det,
            &self.cmc,
            &self.hist,
            &self.epc,
            &self.open_set,
            &self.ape,
            &self.edc,
            &self.fnir_plot,
            &self.gallery_plot,
            &self.group_plot,
        ];
        Plot::ALL
            .into_iter()
            .map(Plot::name)
            .zip(paths.map(Option::as_deref))
            .collect()
    }
}
