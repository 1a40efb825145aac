//! How vectors are read and compared.

use regex::Regex;

use crate::analysis::options::MetricOptions;
use crate::analysis::protocol::Protocol;
use crate::error::{Result, bail, ensure};
use crate::features::input::Input;
use crate::features::measure::samples::Measure;
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::input::trials::labels::LabelValues;
use crate::options::{check_file_count, exclude, options, require_for, values};
use crate::run::options::{RunOptions, VectorColumns};
use crate::trials::columns::filter::Condition;

options! {
    /// The options of [`evaluate`](super::evaluate).
    pub struct Options {
        /// Take the identity from each name or label, by the groups of this regular expression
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
        /// How two vectors are compared, or what a matrix of probes by gallery holds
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
        /// Score only the pairs in this trial list, finding the vectors by name
        #[arg(long, value_name = "FILE")]
        pub trials: Option<Data<'static>>,
        /// The trials of an evaluation set, to which the threshold is carried
        #[arg(long, value_name = "FILE")]
        pub eval_trials: Option<Data<'static>>,
        /// Search each of these galleries alone, as IJB's 1:N does; their rows start `template subject`
        #[arg(long, value_name = "FILE", num_args = 1..)]
        pub gallery: Vec<Data<'static>>,
        /// The templates that are searched for in --gallery, with their subjects
        #[arg(long, value_name = "FILE")]
        pub searches: Option<Data<'static>>,
        /// The role of each column of the trials, as in label,model,probe [default: recognised]
        #[arg(long, value_name = "ROLE,...", allow_hyphen_values = true, overrides_with = "key_columns")]
        pub key_columns: Option<Columns>,
        /// Whether the trials have a header [default: recognised]
        #[arg(long, value_name = "yes|no", value_parser = crate::options::values::yes_or_no)]
        pub key_header: Option<bool>,
        /// What the trial list's labels mean, as in genuine=1,impostor=2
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
        /// Before pooling, multiply each vector by the `weight` of its row in this file, or else by that row's last field
        #[arg(long, value_name = "FILE")]
        pub weights: Vec<Data<'static>>,
        /// The two halves of each vector are of an image and of its mirror image, and are added, as insightface does for IJB
#[arg(long)] pub mirrored: bool,
/// Subtract the mean of these vectors from every vector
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
        /// The camera of each row; a probe is not matched with its own person's samples from its own camera
        #[arg(long, value_name = "FILE")]
        pub cameras: Vec<Data<'static>>,
        /// The camera of each probe
        #[arg(long, value_name = "FILE")]
        pub probe_cameras: Vec<Data<'static>>,
        /// Take the camera from each name or label, by the groups of this regular expression
        #[arg(long, value_name = "REGEX")]
        pub camera_pattern: Option<Regex>,
        /// Leave out the samples of this identity, such as -1 in Market-1501 (repeatable)
        #[arg(long, value_name = "IDENTITY", allow_hyphen_values = true)]
        pub junk: Vec<String>,
    }
}

impl Options {
    /// These options, with those that the protocol sets and the user has not.
    pub(crate) fn with_protocol(&self) -> Self {
        let mut options = self.clone();
        if self.metrics.benchmarks.protocol == Some(Protocol::Market1501) {
            // Only the file's own name counts, since a folder such as `market1501_cropped` looks like one too.
            let pattern = |text: &str| Regex::new(text).expect("the pattern is valid");
            options
                .id_pattern
                .get_or_insert(pattern(r"(?:^|[/\\])(-?\d+)(?:_c\d[^/\\]*)?$"));
            if !self.has_cameras() {
                options.reid.camera_pattern = Some(pattern(r"(?:^|[/\\])-?\d+_c(\d+)[^/\\]*$"));
            }
            if self.reid.junk.is_empty() {
                options.reid.junk.push("-1".to_owned());
            }
        }
        options
    }

    /// Whether lists name the vectors that are compared, so that the vectors need no labels.
    pub(crate) fn has_lists(&self) -> bool {
        self.lists.trials.is_some() || self.lists.searches.is_some()
    }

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
        ];
        require_for(&of_trials, "--trials", has_trials)?;
        require_for(
            &[
                ("templates", lists.templates.is_some()),
                ("first_row", lists.first_row.is_some()),
            ],
            "--trials or --searches",
            self.has_lists(),
        )?;
        let searches = ("searches", lists.searches.is_some());
        require_for(&[searches], "--gallery", !lists.gallery.is_empty())?;
        require_for(
            &[("gallery", !lists.gallery.is_empty())],
            "--searches",
            searches.1,
        )?;
        let metrics = &self.metrics;
        let is_negated =
            self.metric == Measure::Euclidean && lists.cohort.is_empty() && !metrics.calibrate;
        ensure!(
            !is_negated || metrics.threshold.is_none_or(|threshold| threshold <= 0.0),
            InvalidOption,
            "Euclidean distances are negated to make scores, so a positive --threshold accepts \
             nothing; write it with a minus"
        );
        let beyond_searches = [
            ("trials", has_trials),
            ("verify", self.verify),
            ("where", !lists.conditions.is_empty()),
            ("group_by", metrics.group_by.is_some()),
            ("worst", metrics.worst.is_some()),
        ];
        beyond_searches
            .into_iter()
            .try_for_each(|option| exclude(&[searches, option]))?;
        if self.metric.is_given() {
            let of_vectors = [
                ("--trials", has_trials),
                ("--searches", searches.1),
                ("--center", !lists.center.is_empty()),
                ("--cohort", !lists.cohort.is_empty()),
                ("--mirrored", lists.mirrored),
            ];
            if let Some((option, _)) = of_vectors.into_iter().find(|(_, is_given)| *is_given) {
                bail!(
                    ConflictingOptions,
                    "{option} is for vectors, and --metric says that the file is a matrix of \
                     scores"
                );
            }
            let has_own_probes = |input: &Input| {
                input
                    .probes
                    .as_ref()
                    .is_some_and(|probes| probes.vectors != input.gallery.vectors)
            };
            ensure!(
                !inputs.iter().any(has_own_probes),
                ConflictingOptions,
                "a matrix of scores has a row for each probe, so it takes no --probes; label its \
                 rows with --probe-labels"
            );
        }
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
            has_probes || self.metric.is_given(),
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
            .try_for_each(|option| exclude(&[("trials", has_trials), searches, option]))?;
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
