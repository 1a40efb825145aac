//! The roles that columns play, and the names that headers give them.

use crate::input::tables::header::{normalise, outline, words};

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

/// Words that make a heading the score's, as in `cos_sim` and `cm-score`.
const SCORE_WORDS: [&str; 14] = [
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
/// Words that make a number something else, as in `quality_score`.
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
/// A heading is the label's if it has one of the first words, and its others are among the second.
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
        self.header_names()[0]
    }

    /// Normalised, and the surest first. A name that could hold a system's decision, such as
    /// `match`, is no label.
    pub fn header_names(self) -> &'static [&'static str] {
        match self {
            Self::Model => &[
                "model",
                "biorefsubjectid",
                "referencesubjectid",
                "modelid",
                "claimedid",
                "claimed",
                "clientid",
                "enrol",
                "enroll",
                "enrolid",
                "enrollid",
                "enrolment",
                "enrollment",
                "speaker",
                "spk",
                "speakerid",
                "spkid",
            ],
            Self::Subject => &["subject", "probesubjectid", "subjectid", "realid", "trueid"],
            Self::Probe => &[
                "probe",
                "probekey",
                "probeid",
                "probetemplateid",
                "segmentid",
                "test",
                "testid",
                "testlabel",
                "utterance",
                "filename",
            ],
            Self::Label => &[
                "label",
                "target",
                "key",
                "targettype",
                "genuine",
                "isgenuine",
                "istarget",
                "same",
                "issame",
                "mated",
                "ismated",
                "ytrue",
                "trueclass",
                "isbonafide",
                "islive",
                "groundtruth",
            ],
            Self::Score => &[
                "score",
                "llr",
                "scores",
                "similarity",
                "sim",
                "cosine",
                "distance",
            ],
            Self::Attack => &[
                "attack",
                "probeattacktype",
                "attacktype",
                "isattack",
                "isspoof",
            ],
            Self::Count => &["count"],
        }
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
        } else if Role::Label.header_names().contains(&name)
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

/// Whether a heading is one that score files and keys have.
pub fn is_known_heading(heading: &str) -> bool {
    let name = normalise(heading);
    Role::ALL
        .iter()
        .any(|role| role.header_names().contains(&name.as_str()))
        || matches!(
            Meaning::of(heading),
            Meaning::Label | Meaning::ReversedLabel | Meaning::Score
        )
        || (Meaning::of(heading) == Meaning::Neutral && name.len() > 1)
}
