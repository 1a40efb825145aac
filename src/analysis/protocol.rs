//! The benchmarks, each as a set of ordinary options and the metrics that it shows.

use serde::Serialize;

use crate::error::Result;
use crate::input::trials::layout::{SUBSET, picks_subsets};
use crate::metrics::catalogue::CATALOGUE;
use crate::report::MetricKey;
use crate::trials::columns::filter::{Condition, Operator};

/// A benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Protocol {
    /// EER, and with --asv-scores the t-DCF of 2019
    Asvspoof2019,
    /// EER, and with --asv-scores the t-DCF, on the key file's `eval` rows
    Asvspoof2021,
    /// Track 1, or with a column `sasv-score`, track 2
    Asvspoof5,
    /// The three EERs of SASV 2022
    Sasv2022,
    /// The interpolated EER, and minDCF at the priors 0.01 and 0.05
    Voxceleb,
    /// Accuracy over ten folds, on insightface's thresholds
    Lfw,
    /// TAR at FARs from 1e-6 to 0.1, or with --searches, ranks and the DIR at FPIRs of 0.1 and 0.01
    Ijb,
    /// Ranks, both mAPs and mINP, with the identity and the camera from each file's name
    Market1501,
    /// APCER, BPCER and ACER, as in ISO/IEC 30107-3 and OULU-NPU
    #[cfg_attr(feature = "cli", value(alias = "oulu"))]
    Pad,
}

pub struct Settings {
    protocol: Protocol,
    /// These settings apply only to files that have scores in these columns.
    pub needs_columns: &'static [&'static str],
    /// Whether these settings apply only to searches of galleries.
    is_for_searches: bool,
    pub metrics: &'static [&'static str],
    /// These are shown too if a verifier is given.
    pub with_verifier: &'static [&'static str],
    pub is_countermeasure: bool,
    pub p_target: Option<f64>,
    pub c_fa: Option<f64>,
    pub folds: Option<usize>,
    /// The folds' threshold step for similarities, and for distances.
    pub threshold_steps: Option<[f64; 2]>,
    /// The subset of the key file to keep.
    pub subset: Option<&'static str>,
    pub score_column: Option<&'static str>,
    /// The label column of the key file, if there is one.
    pub label_column: Option<&'static str>,
    /// The columns of the countermeasure and of the verifier.
    pub tandem_columns: Option<[&'static str; 2]>,
    pub asv_rates: &'static [f64],
}

const fn showing(protocol: Protocol, metrics: &'static [&'static str]) -> Settings {
    Settings {
        protocol,
        needs_columns: &[],
        is_for_searches: false,
        metrics,
        with_verifier: &[],
        is_countermeasure: false,
        p_target: None,
        c_fa: None,
        folds: None,
        threshold_steps: None,
        subset: None,
        score_column: None,
        label_column: None,
        tandem_columns: None,
        asv_rates: &[],
    }
}

/// The protocols' settings. A protocol uses the first of its rows that applies.
static TABLE: [Settings; 12] = [
    Settings {
        with_verifier: &["min_tdcf_2019"],
        is_countermeasure: true,
        ..showing(Protocol::Asvspoof2019, &["eer"])
    },
    Settings {
        with_verifier: &["min_tdcf"],
        is_countermeasure: true,
        subset: Some("eval"),
        ..showing(Protocol::Asvspoof2021, &["eer"])
    },
    Settings {
        needs_columns: &["sasv-score", "cm-score", "asv-score"],
        score_column: Some("sasv-score"),
        label_column: Some("asv-label"),
        tandem_columns: Some(["cm-score", "asv-score"]),
        // These are the error rates of the organisers' own verifier.
        asv_rates: &[
            0.018_801_410_105_757_93,
            0.018_810_165_575_664_23,
            0.460_708_290_760_472_9,
        ],
        ..showing(Protocol::Asvspoof5, &["min_adcf", "min_tdcf", "t_eer"])
    },
    Settings {
        needs_columns: &["sasv-score"],
        score_column: Some("sasv-score"),
        label_column: Some("asv-label"),
        ..showing(Protocol::Asvspoof5, &["min_adcf"])
    },
    Settings {
        is_countermeasure: true,
        p_target: Some(0.95),
        c_fa: Some(10.0),
        ..showing(Protocol::Asvspoof5, &["min_dcf", "act_dcf", "cllr", "eer"])
    },
    showing(
        Protocol::Sasv2022,
        &["sasv_eer", "eer_interpolated", "spoof_eer"],
    ),
    showing(
        Protocol::Market1501,
        &[
            "rank@1",
            "rank@5",
            "rank@10",
            "map",
            "map_trapezoid",
            "minp",
        ],
    ),
    Settings {
        is_for_searches: true,
        ..showing(
            Protocol::Ijb,
            &["rank@1", "rank@5", "rank@10", "dir@0.1", "dir@0.01"],
        )
    },
    showing(
        Protocol::Voxceleb,
        &["eer_interpolated", "min_dcf@0.01", "min_dcf@0.05"],
    ),
    Settings {
        folds: Some(10),
        // Steps of 0.01 in the squared distance of unit vectors, which is 2 − 2 cos.
        threshold_steps: Some([0.005, 0.01]),
        ..showing(Protocol::Lfw, &["accuracy", "accuracy_std"])
    },
    showing(
        Protocol::Ijb,
        &[
            "tar@1e-6", "tar@1e-5", "tar@1e-4", "tar@1e-3", "tar@1e-2", "tar@1e-1",
        ],
    ),
    Settings {
        is_countermeasure: true,
        ..showing(Protocol::Pad, &["apcer", "bpcer", "acer", "eer"])
    },
];

impl Settings {
    /// The metrics to show.
    pub fn metric_keys(&self, has_verifier: bool) -> Result<Vec<MetricKey>> {
        let of_verifier = if has_verifier {
            self.with_verifier
        } else {
            &[]
        };
        self.metrics
            .iter()
            .chain(of_verifier)
            .map(|key| MetricKey::parse(key, CATALOGUE))
            .collect()
    }

    /// Keeps the protocol's subset of the key file, unless the user picks subsets or groups by
    /// them.
    pub fn add_subset(&self, conditions: &mut Vec<Condition>, group_by: Option<&str>) {
        if let Some(subset) = self.subset
            && !conditions.iter().any(picks_subsets)
            && group_by != Some(SUBSET)
        {
            conditions.push(Condition {
                column: SUBSET.to_owned(),
                value: subset.to_owned(),
                operator: Operator::Equal,
            });
        }
    }
}

impl Protocol {
    /// Whether the settings depend on the columns of the files.
    pub(crate) fn has_forms(self) -> bool {
        TABLE
            .iter()
            .any(|row| row.protocol == self && !row.needs_columns.is_empty())
    }

    /// The settings for vectors, which may be `searches` of galleries.
    pub(crate) fn settings_for_vectors(self, searches: bool) -> &'static Settings {
        TABLE
            .iter()
            .find(|row| row.protocol == self && row.is_for_searches && searches)
            .unwrap_or(self.settings(|_| false))
    }

    /// The settings for a file that has scores in the columns that pass `has_scores`.
    pub(crate) fn settings(self, has_scores: impl Fn(&str) -> bool) -> &'static Settings {
        let applies = |row: &&Settings| {
            row.protocol == self
                && !row.is_for_searches
                && row.needs_columns.iter().all(|name| has_scores(name))
        };
        TABLE
            .iter()
            .find(applies)
            .expect("each protocol has a row that needs no column")
    }
}
