//! The roles that columns play, and the names that headers give them.

use crate::input::schema::{Headings, NAMES};
use crate::input::tables::header::{normalise, outline, words};
use crate::trials::source::ScoreScale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Model,
    Subject,
    Probe,
    Label,
    Score,
    Attack,
    Count,
}

/// Words that mark a column as the score, as in `cos_sim` and `cm-score`.
const SCORE_WORDS: [&str; 15] = [
    "lr",
    "score",
    "scores",
    "llr",
    "similarity",
    "sim",
    "cosine",
    "cos",
    "distance",
    "dist",
    "euclidean",
    "probability",
    "prob",
    "proba",
    "logit",
];
/// Words that mark a number as something other than the score, as in `quality_score`.
const OTHER_NUMBERS: [&str; 16] = [
    "rank",
    "latency",
    "elapsed",
    "timestamp",
    "date",
    "quality",
    "nfiq",
    "det",
    "detection",
    "threshold",
    "time",
    "seconds",
    "duration",
    "age",
    "snr",
    "weight",
];
/// Words that make whole numbers an id, a fold or a code.
const CODE_WORDS: [&str; 16] = [
    "id", "ids", "index", "idx", "number", "num", "no", "fold", "code", "session", "split",
    "trial", "pair", "class", "camera", "epoch",
];

/// A label's heading has one of these words, and any others are among `LABEL_MODIFIERS`.
const LABEL_WORDS: [&str; 4] = ["label", "labels", "truth", "gt"];
const LABEL_MODIFIERS: [&str; 12] = [
    "true", "ground", "actual", "real", "binary", "pair", "trial", "class", "match", "asv", "cm",
    "sasv",
];
const DECISION_PARTS: [&str; 7] = [
    "pred", "decision", "accept", "verified", "output", "result", "guess",
];
/// Under these names, with or without `is`, 1 is not genuine.
const REVERSED_LABELS: [&str; 12] = [
    "impostor",
    "imposter",
    "nontarget",
    "nonmated",
    "nonmatch",
    "mismatch",
    "different",
    "forged",
    "forgery",
    "spoof",
    "attack",
    "fake",
];

impl Role {
    pub const ALL: [Self; 7] = [
        Self::Model,
        Self::Subject,
        Self::Probe,
        Self::Label,
        Self::Score,
        Self::Attack,
        Self::Count,
    ];

    pub fn name(self) -> &'static str {
        self.headings().0[0]
    }

    /// The role's headings. The label's omit any that could mean a decision, such as `match`.
    pub fn headings(self) -> Headings {
        Headings(match self {
            Self::Model => &[
                "model",
                "biorefsubjectid referencesubjectid modelid",
                "claimedid claimed clientid enrol enroll enrolid enrollid enrolment enrollment",
                "speaker spk speakerid spkid",
            ],
            Self::Subject => &["subject", "probesubjectid", "subjectid realid trueid"],
            Self::Probe => &[
                "probe",
                "probekey",
                "probeid",
                "probetemplateid segmentid",
                "test testid testlabel",
                "utterance",
                "filename",
            ],
            Self::Label => &[
                "label",
                "target key targettype genuine isgenuine istarget same issame mated ismated ytrue \
                 trueclass isbonafide islive groundtruth",
            ],
            Self::Score => &["score", "llr scores similarity sim cosine distance"],
            Self::Attack => &["attack", "probeattacktype attacktype", "isattack isspoof"],
            Self::Count => &["count"],
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

/// What a heading says about a column that may hold the labels or the scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Label,
    ReversedLabel,
    Decision,
    Score,
    OtherNumber,
    /// No heading, or one that could head anything.
    Neutral,
    Unknown,
}

impl Meaning {
    pub fn of(heading: &str) -> Self {
        let (name, words) = (normalise(heading), words(heading));
        let (name, words): (_, Vec<_>) =
            (name.as_str(), words.iter().map(String::as_str).collect());
        let has_any = |known: &[&str]| words.iter().any(|word| known.contains(word));
        let is_label_word =
            |word: &&str| LABEL_WORDS.contains(word) || LABEL_MODIFIERS.contains(word);
        // R calls columns that have no names `V1`, `V2` and so on.
        let is_unnamed = name.len() > 1 && outline(heading) == "V";
        if is_unnamed || ["", "class", "y"].contains(&name) {
            Self::Neutral
        } else if Role::Label.headings().has(heading)
            || (has_any(&LABEL_WORDS) && words.iter().all(is_label_word))
        {
            Self::Label
        } else if REVERSED_LABELS.contains(&name.strip_prefix("is").unwrap_or(name)) {
            Self::ReversedLabel
        } else if has_any(&OTHER_NUMBERS) {
            Self::OtherNumber
        } else if has_any(&SCORE_WORDS) || name.contains("score") {
            Self::Score
        } else if DECISION_PARTS.iter().any(|part| name.contains(part)) {
            Self::Decision
        } else {
            Self::Unknown
        }
    }
}

/// Whether a heading is usual in score files and key files.
pub fn is_known_heading(heading: &str) -> bool {
    let name = normalise(heading);
    Role::ALL.iter().any(|role| role.headings().has(heading))
        || matches!(
            Meaning::of(heading),
            Meaning::Label | Meaning::ReversedLabel | Meaning::Score
        )
        || (Meaning::of(heading) == Meaning::Neutral && name.len() > 1)
}

/// Whether a heading makes whole numbers an id, a fold or a code.
pub fn heads_codes(heading: &str) -> bool {
    Meaning::of(heading) != Meaning::Score
        && (NAMES.has(heading)
            || words(heading)
                .iter()
                .any(|word| CODE_WORDS.contains(&word.as_str())))
}

/// What a heading such as `l2_distance` or `log10_lr` says of the scores.
pub fn scale_of(heading: &str) -> ScoreScale {
    let (name, words) = (normalise(heading), words(heading));
    let has_any = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    // A distance that was negated or converted is named for what it came from.
    let is_converted = heading.trim_start().starts_with('-')
        || heading
            .match_indices("1-")
            .any(|(at, _)| !heading[..at].ends_with(char::is_alphanumeric))
        || has_any(&[
            "neg",
            "negative",
            "negated",
            "minus",
            "inv",
            "inverse",
            "sim",
            "similarity",
            "score",
        ]);
    let is_distance = has_any(&[
        "distance",
        "distances",
        "dist",
        "dists",
        "dissimilarity",
        "euclidean",
    ]) && !is_converted;
    let base = [("log10", 10.0), ("llr10", 10.0), ("log2", 2.0)]
        .into_iter()
        .find(|(word, _)| name.contains(word) && (name.contains("lr") || name.contains("ratio")));
    ScoreScale {
        is_distance,
        log_base: base.map(|(_, base)| base),
        are_candidates: false,
    }
}
