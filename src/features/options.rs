//! How vectors are read and compared.

use regex::Regex;

use crate::analysis::options::MetricOptions;
use crate::error::{Result, ensure};
use crate::features::input::Input;
use crate::features::measure::samples::Measure;
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::input::trials::labels::LabelValues;
use crate::options::{exclude, options, require_for, values};
use crate::run::options::{RunOptions, VectorColumns};
use crate::trials::columns::filter::Condition;

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// Cut the identity out of each name or label: the groups of this regular expression, together
        #[arg(long, value_name = "REGEX")]
        pub id_pattern: Option<Regex>,
        /// Which columns of a table are features.
        #[command(flatten)]
        pub columns: VectorColumns,
        /// Trial lists, templates and normalisation.
        #[command(flatten)]
        pub lists: ListOptions,
        /// Cameras and junk.
        #[command(flatten)]
        pub reid: ReidOptions,
        /// How two vectors are compared
        #[arg(long, value_enum, ignore_case = true, help_heading = "Metrics")]
        pub metric: Measure = Measure::Cosine,
        /// Also take every pair as a trial, for the metrics and plots of score files
        #[arg(long, help_heading = "Metrics")]
        pub verify: bool,
        /// What is measured on the ranks, and on the pairs as trials.
        #[command(flatten)]
        pub metrics: MetricOptions,
        /// What every evaluation can be told.
        #[arg(skip)]
        pub run: RunOptions,
    }
}

options! {
    /// Trial lists, templates and normalisation. A list of files has one for each system.
    #[command(next_help_heading = "Trial lists")]
    pub struct ListOptions {
        /// Score only the pairs that this key lists, finding the vectors by name
        #[arg(long, value_name = "FILE")]
        pub trials: Option<Data<'static>>,
        /// The trials of an evaluation set, to which the threshold is carried
        #[arg(long, value_name = "FILE")]
        pub eval_trials: Option<Data<'static>>,
        /// The role of each column of the trials, as in label,model,probe [default: recognised]
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true, overrides_with = "key_columns")]
        pub key_columns: Option<Columns>,
        /// Whether the trials have a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub key_header: Option<bool>,
        /// What their labels mean, as in genuine=1,impostor=2
        #[arg(long, value_name = "CLASS=VALUE,...")]
        pub classes: Option<LabelValues>,
        /// Keep only the trials that meet a condition on any column, such as camera!=cctv or
        /// 'gap.age>=5' (repeatable)
        #[arg(long = "where", value_name = "COLUMN=VALUE")]
        pub conditions: Vec<Condition>,
        /// The name of each vector, in order [default: their own, or their rows from 0]
        #[arg(long, value_name = "FILE")]
        pub names: Vec<Data<'static>>,
        /// The number by which the trials call the first row of vectors that have no names [default: 0]
#[arg(long, value_name = "0|1")] pub first_row: Option<u32> => values::zero_or_one,
/// The names of the probes
        #[arg(long, value_name = "FILE")]
        pub probe_names: Vec<Data<'static>>,
        /// Pool the vectors by these rows of `image template [medium]`, or Kaldi's spk2utt; the trials then name templates
        #[arg(long, value_name = "FILE")]
        pub templates: Option<Data<'static>>,
        /// First multiply each vector by the `weight` of its row here, or else its last field
        #[arg(long, value_name = "FILE")]
        pub weights: Vec<Data<'static>>,
        /// Each vector is an image's and then its mirror's, and the halves are added, as insightface does for IJB
#[arg(long)] pub mirrored: bool,
/// Take the mean of these vectors off every vector
        #[arg(long, value_name = "FILE", alias = "centre")]
        pub center: Vec<Data<'static>>,
        /// Normalise the scores by those against these vectors (S-norm)
        #[arg(long, value_name = "FILE")]
        pub cohort: Vec<Data<'static>>,
        /// Use only each vector's K highest scores against the cohort (AS-norm)
        #[arg(long, value_name = "K")]
        pub cohort_top: Option<usize> => values::cohort_size,
    }
}

options! {
    /// Cameras and junk. A list of files has one for all systems, or one for each.
    #[command(next_help_heading = "Re-identification")]
    pub struct ReidOptions {
        /// The camera of each row; a probe never meets its own person as its own camera saw them
        #[arg(long, value_name = "FILE")]
        pub cameras: Vec<Data<'static>>,
        /// The camera of each probe
        #[arg(long, value_name = "FILE")]
        pub probe_cameras: Vec<Data<'static>>,
        /// Cut the camera out of each name or label: the groups of this regular expression, together
        #[arg(long, value_name = "REGEX")]
        pub camera_pattern: Option<Regex>,
        /// Leave out the samples of this identity, such as -1 in Market-1501 (repeatable)
        #[arg(long, value_name = "IDENTITY", allow_hyphen_values = true)]
        pub junk: Vec<String>,
    }
}

impl Options {
    pub(crate) fn has_cameras(&self) -> bool {
        !self.reid.cameras.is_empty() || self.reid.camera_pattern.is_some()
    }

    /// Fails if an option lacks another, would have no effect, or has the wrong number of files.
    pub(crate) fn check_for(&self, inputs: &[Input]) -> Result<()> {
        let Self { lists, reid, .. } = self;
        lists.check()?;
        ensure!(
            !inputs.is_empty(),
            MissingOption,
            "there is no system to evaluate"
        );
        let (has_trials, has_probes) = (
            lists.trials.is_some(),
            inputs.iter().all(|input| input.probes.is_some()),
        );
        let of_trials = [
            ("eval_trials", lists.eval_trials.is_some()),
            ("key_columns", lists.key_columns.is_some()),
            ("key_header", lists.key_header.is_some()),
            ("classes", lists.classes.is_some()),
            ("templates", lists.templates.is_some()),
            ("first_row", lists.first_row.is_some()),
        ];
        require_for(&of_trials, "--trials", has_trials)?;
        require_for(
            &[("weights", !lists.weights.is_empty())],
            "--templates",
            lists.templates.is_some(),
        )?;
        require_for(
            &[("cohort_top", lists.cohort_top.is_some())],
            "--cohort",
            !lists.cohort.is_empty(),
        )?;
        let probe_cameras = ("probe_cameras", !reid.probe_cameras.is_empty());
        require_for(
            &[
                ("probe_names", !lists.probe_names.is_empty()),
                probe_cameras,
            ],
            "--probes",
            has_probes,
        )?;
        require_for(&[probe_cameras], "--cameras", !reid.cameras.is_empty())?;
        require_for(
            &[("cameras", !reid.cameras.is_empty() && has_probes)],
            "--probe-cameras",
            probe_cameras.1,
        )?;
        let only_for_all_pairs = [
            (
                "labels",
                inputs.iter().any(|input| input.gallery.labels.is_some()),
            ),
            (
                "probe_labels",
                inputs
                    .iter()
                    .flat_map(|input| &input.probes)
                    .any(|probes| probes.labels.is_some()),
            ),
            ("cameras", !reid.cameras.is_empty()),
            ("camera_pattern", reid.camera_pattern.is_some()),
            ("junk", !reid.junk.is_empty()),
        ];
        only_for_all_pairs
            .into_iter()
            .try_for_each(|option| exclude(&[("trials", has_trials), option]))?;
        exclude(&[
            ("first_row", lists.first_row.is_some()),
            ("templates", lists.templates.is_some()),
        ])?;
        // Vectors of one system say nothing of another's, so those cannot be shared.
        for (option, paths) in [("--center", &lists.center), ("--cohort", &lists.cohort)] {
            check_file_count(option, paths.len(), inputs.len(), false)?;
        }
        for (option, paths) in self.shared_lists() {
            check_file_count(option, paths.len(), inputs.len(), true)?;
        }
        Ok(())
    }

    /// The lists of which one may serve every system.
    pub(crate) fn shared_lists(&self) -> [(&'static str, &[Data<'static>]); 5] {
        let Self { lists, reid, .. } = self;
        [
            ("--names", &lists.names),
            ("--probe-names", &lists.probe_names),
            ("--weights", &lists.weights),
            ("--cameras", &reid.cameras),
            ("--probe-cameras", &reid.probe_cameras),
        ]
    }
}

pub fn check_file_count(option: &str, given: usize, systems: usize, may_share: bool) -> Result<()> {
    ensure!(
        given == 0 || given == systems || (given == 1 && may_share),
        InvalidOption,
        "{option} is given {given} times for {systems} systems; repeat it for each system{}",
        if may_share {
            ", or give it once for all"
        } else {
            ""
        }
    );
    Ok(())
}
