//! What a reader of the results should know.

use super::metric::Unit;
use crate::support::text::{counted, counted_names, first_few, quoted};

/// Something unusual that did not stop the evaluation. It displays as a sentence.
///
/// A field called `result` holds the name of a system with its set and group.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(
    missing_docs,
    reason = "each variant's sentence says what it and its fields mean"
)]
#[non_exhaustive]
pub enum Note {
    #[error("{file}:{line}: skipped the title {}", quoted(.title))]
    SkippedTitle {
        file: String,
        line: u64,
        title: String,
    },

    #[error(
        "{file}:{line}: the last line has no line end, and its last number is shorter than those \
         above; is the file cut short?"
    )]
    CutShort { file: String, line: u64 },

    #[error("{file}: left out {} of a sample with itself", counted(*.count, "comparison"))]
    SelfPairs { file: String, count: u64 },

    #[error(
        "{file}:{line}: the row repeats an earlier one, and counts again; was the file written \
         twice over?"
    )]
    RepeatedRow { file: String, line: u64 },

    #[error("CSV reports have only the metrics, and not the listings ({})", some_of(.codes))]
    ListingsNotInCsv { codes: Vec<String> },

    #[error("no row has the value {} in {}, which --where names", quoted(.value), quoted(.column))]
    UnknownValue { column: String, value: String },
    #[error("the key file has {trials}")]
    RepeatedInKey { trials: String },

    #[error("ignored {scores}")]
    IgnoredScores { scores: String },

    #[error("{file}:{line}: the subsets {} are evaluated together", both(.subsets))]
    MixedSubsets {
        file: String,
        line: u64,
        column: String,
        subsets: [String; 2],
    },

    #[error(
        "{place}: {} are taken as different people; if they are one, spell them alike",
        both(.ids)
    )]
    SimilarIds { place: String, ids: [String; 2] },

    #[error("{} are taken as different groups; if they are one, spell them alike", both(.names))]
    SimilarGroups { names: [String; 2] },

    #[error(
        "a group marked * has no genuine or no impostor trials, and borrows them from its whole \
         set for the EER, costs and curves"
    )]
    BorrowedClass,
    #[error("--require '{rule}' skips {}, with no attempt of that class", counted_names(.groups, "group"))]
    SkippedGroups { rule: String, groups: Vec<String> },

    #[error("{result} is worse than chance (AUC {})", Unit::Number.show(*.auc))]
    WorseThanChance {
        result: String,
        auc: f64,
        is_distance: bool,
    },

    #[error("the calibration of {system} reverses the order of its scores")]
    ReversingCalibration { system: String },

    #[error("the Cllr of {result} is above 1, so its scores are not likelihood ratios")]
    NotCalibrated { result: String },

    #[error(
        "{} cannot resolve {}; there, the FNMR is that with no false match at all",
        counted(*.impostors, "impostor score"),
        some_of(.keys)
    )]
    TooFewImpostors { impostors: u64, keys: Vec<String> },

    #[error("{} cannot resolve {}; there, the rate is that with no false positive at all", counted(*.probes, "unmated probe"), some_of(.keys))]
    TooFewUnmated { probes: usize, keys: Vec<String> },
    #[error("{result} has no candidate in {}; those with a mate are misses, and the others no false positives", counted(*.count, "list"))]
    EmptySearches { result: String, count: usize },
    #[error("the attacks on {result} name no types, so its APCER is that of all together")]
    NoAttackTypes { result: String },

    #[error(
        "{detections} does not list each image's detections by falling score; they are sorted \
         here, but WIDER's usual Python tool would give a lower AP"
    )]
    UnsortedDetections { detections: String },

    #[error(
        "{annotations} does not say which faces are easy, medium or hard, so there is one result, \
         over all valid faces; for the published three, give the directory of WIDER's .mat files"
    )]
    NoWiderSettings { annotations: String },

    #[error(
        "{gallery} has the identity -1, which marks junk in Market-1501, but here is matched like \
         any other"
    )]
    JunkKept { gallery: String },

    #[error("no sample of {gallery} has an identity that was given as junk, so none is left out")]
    NoJunk { gallery: String },

    #[error(
        "no probe is from a camera of {gallery}, so no mate is left out; check that both spell \
         their cameras alike"
    )]
    NoSharedCamera { gallery: String },

    #[error("the steps between thresholds do not suit the scores of {result}, whose accuracy is {:.3}% without them", 100.0 * without_steps)]
    UnsuitedSteps { result: String, without_steps: f64 },

    #[error("{result} has infinite impostor scores, which no threshold rejects")]
    InfiniteThreshold { result: String },

    #[error(
        "the probes of {result} met from {fewest} to {most} models, so its ranks cannot be \
         compared with those of a full gallery"
    )]
    UnevenGallery {
        result: String,
        fewest: u64,
        most: u64,
    },

    #[error("{result} has no probe without a mate, so it has no open-set error")]
    ClosedSet { result: String },

    #[error(
        "{probes} has {} that {gallery} has too, and that find themselves",
        counted(*.count, "probe")
    )]
    ProbesInGallery {
        probes: String,
        gallery: String,
        count: usize,
    },

    #[error(
        "the scores name no subjects, or a class has only one, so {resampled} are resampled; \
         where trials share people, the intervals are too narrow"
    )]
    SubjectsUnknown { resampled: &'static str },

    #[error(
        "the genuine trials of {result} link its ids into {}, which are resampled",
        counted(*.subjects, "subject")
    )]
    SubjectsLinked { result: String, subjects: usize },

    #[error("{result} has only {}, so its intervals are rough", counted(*.subjects, "subject"))]
    FewSubjects { result: String, subjects: usize },

    #[error("a few subjects have most of the genuine trials of {result}, which are worth only {} of equal size, so its intervals are wide", counted(*.subjects, "subject"))]
    UnequalSubjects { result: String, subjects: usize },

    #[error(
        "the development and the evaluation set of {system} are the same trials, so the \
         evaluation is not on new data"
    )]
    SameSets { system: String },

    #[error("there is no interval for {}", some_of(.keys))]
    NoInterval { keys: Vec<String> },

    #[error(
        "{result} and {rival} are not known to have the same subjects or trials, so their \
         comparison is not paired"
    )]
    NotPaired { result: String, rival: String },

    #[error("{result} is not in the baseline {baseline}, so it is not compared")]
    NotInBaseline { result: String, baseline: String },

    #[error("{detections} lacks {}, whose faces count as missed", counted_names(.images, "image"))]
    MissingImages {
        detections: String,
        images: Vec<String>,
    },

    #[error(
        "{detections} has detections in {} with no face in {annotations}",
        counted_names(.images, "image")
    )]
    FacelessImages {
        detections: String,
        annotations: String,
        images: Vec<String>,
        share_no_image: bool,
    },

    #[error(
        "no detection of {system} is true; check the order of its columns, and the scale of its \
         coordinates"
    )]
    NothingFound { system: String },

    #[error("the regions are drawn on blank pages")]
    NoPhotographs,

    #[error(
        "{system} has no fit for {}, left out of the means and counted as failed: {}",
        counted(.faces.len(), "face"),
        first_few(.faces.iter().map(quoted), .faces.len())
    )]
    MissingFaces { system: String, faces: Vec<String> },

    #[error("the fits of {system} seem to be at another scale than the truth")]
    ConstantScale { system: String, scale: f64 },

    #[error(
        "the fits of {system} are a pixel off in both x and y, as when one side counts from 0 and \
         the other from 1"
    )]
    ConstantShift { system: String, offset: f64 },

    #[error(
        "the scores of {system} are shown relative to the largest; no measure depends on their \
         scale"
    )]
    RescaledScores { system: String },

    #[error("ICGD needs embeddings with their labels")]
    NoEmbeddings { weighs_icgd: bool },

    #[error("{} and {} have the same EER", .gestures[0], .gestures[1])]
    TiedGroundTruth {
        gestures: [String; 2],
        are_kept: bool,
    },

    #[error("left out {}, which the pattern does not match", counted_names(.names, "experiment"))]
    OutsidePattern { names: Vec<String> },

    #[error("the plots' font lacks the characters {characters}")]
    MissingCharacters { characters: String },
}

impl Note {
    /// The note narrowed to the `shown` metrics, or `None` if it concerns only others.
    pub(crate) fn about(&self, shown: &[String]) -> Option<Self> {
        let mut note = self.clone();
        let is_shown = |start: &str| shown.iter().any(|key| key.starts_with(start));
        let is_of_concern = match &mut note {
            Self::TooFewImpostors { keys, .. }
            | Self::TooFewUnmated { keys, .. }
            | Self::NoInterval { keys } => {
                keys.retain(|key| shown.contains(key));
                !keys.is_empty()
            }
            Self::NotCalibrated { .. } => is_shown("cllr"),
            Self::ClosedSet { .. } => is_shown("dir") || is_shown("fnir") || is_shown("fpir"),
            _ => true,
        };
        is_of_concern.then_some(note)
    }

    /// The kind of note, as JSON reports spell it.
    pub fn code(&self) -> &'static str {
        match self {
            Self::SkippedTitle { .. } => "skipped-title",
            Self::CutShort { .. } => "cut-short",
            Self::ListingsNotInCsv { .. } => "listings-not-in-csv",
            Self::UnknownValue { .. } => "unknown-value",
            Self::SelfPairs { .. } => "self-pairs",
            Self::RepeatedRow { .. } => "repeated-trials",
            Self::RepeatedInKey { .. } => "repeated-trials",
            Self::IgnoredScores { .. } => "ignored-scores",
            Self::MixedSubsets { .. } => "mixed-subsets",
            Self::SimilarIds { .. } => "similar-ids",
            Self::SimilarGroups { .. } => "similar-ids",
            Self::BorrowedClass => "borrowed-class",
            Self::SkippedGroups { .. } => "skipped-groups",
            Self::WorseThanChance { .. } => "reversed-scores",
            Self::ReversingCalibration { .. } => "reversed-scores",
            Self::NotCalibrated { .. } => "not-calibrated",
            Self::TooFewImpostors { .. } => "too-few-impostors",
            Self::TooFewUnmated { .. } => "too-few-unmated",
            Self::EmptySearches { .. } => "empty-searches",
            Self::UnsuitedSteps { .. } => "unsuited-steps",
            Self::NoSharedCamera { .. } => "no-shared-camera",
            Self::JunkKept { .. } => "junk-kept",
            Self::NoJunk { .. } => "no-junk",
            Self::UnsortedDetections { .. } => "unsorted-detections",
            Self::NoWiderSettings { .. } => "no-wider-settings",
            Self::NoAttackTypes { .. } => "no-attack-types",
            Self::InfiniteThreshold { .. } => "infinite-threshold",
            Self::UnevenGallery { .. } => "uneven-gallery",
            Self::ClosedSet { .. } => "closed-set",
            Self::ProbesInGallery { .. } => "probes-in-gallery",
            Self::SubjectsUnknown { .. } => "rows-resampled",
            Self::SubjectsLinked { .. } => "subjects-linked",
            Self::FewSubjects { .. } => "few-subjects",
            Self::UnequalSubjects { .. } => "unequal-subjects",
            Self::SameSets { .. } => "same-sets",
            Self::NoInterval { .. } => "no-interval",
            Self::NotPaired { .. } => "not-paired",
            Self::NotInBaseline { .. } => "not-in-baseline",
            Self::MissingImages { .. } => "missing-images",
            Self::FacelessImages { .. } => "faceless-images",
            Self::NothingFound { .. } => "nothing-found",
            Self::NoPhotographs => "no-photographs",
            Self::MissingFaces { .. } => "missing-faces",
            Self::ConstantScale { .. } => "constant-scale",
            Self::ConstantShift { .. } => "constant-shift",
            Self::RescaledScores { .. } => "rescaled-scores",
            Self::NoEmbeddings { .. } => "no-embeddings",
            Self::TiedGroundTruth { .. } => "tied-ground-truth",
            Self::OutsidePattern { .. } => "outside-pattern",
            Self::MissingCharacters { .. } => "missing-characters",
        }
    }
}

fn both([first, second]: &[String; 2]) -> String {
    format!("{} and {}", quoted(first), quoted(second))
}

fn some_of(keys: &[String]) -> String {
    first_few(keys.iter().cloned(), keys.len())
}
