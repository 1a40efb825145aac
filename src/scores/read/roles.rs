//! The roles that columns play, the names that headers give them, and the words used as labels.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use crate::input::header::plain;
use crate::scores::trial::Class;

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

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Model, Self::Subject, Self::Probe, Self::Label, Self::Score, Self::Attack, Self::Count];

    pub fn name(self) -> &'static str {
        self.header_names()[0]
    }

    /// Without case or punctuation. A name that could hold a system's decision, such as `match`, is no label.
    fn header_names(self) -> &'static [&'static str] {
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
                "labels",
                "cmlabel",
                "genuine",
                "isgenuine",
                "istarget",
                "same",
                "issame",
                "mated",
                "ytrue",
                "truth",
                "groundtruth",
                "gt",
            ],
            Self::Score => &["score", "llr", "scores", "similarity", "sim", "cosine", "distance"],
            Self::Attack => &["attack", "probeattacktype"],
            Self::Count => &["count"],
        }
    }

    /// Whether a header's plain name means this role.
    pub fn goes_by(self, name: &str) -> bool {
        self.header_names().contains(&name)
            || (self == Self::Score && (name.contains("score") || name.ends_with("similarity")))
    }

    /// Of several names for one role, the least is the surest.
    pub fn preference(self, name: &str) -> Option<usize> {
        self.header_names().iter().position(|known| *known == name)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

/// The value of `--columns`. A word is a role, an attribute, or empty for `-`.
#[derive(Clone, Debug)]
pub enum Columns {
    ByPosition(Vec<String>),
    /// Each word with the header name that it stands for.
    ByName(Vec<(String, String)>),
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let items: Vec<_> = text.split(',').map(|item| item.split_once('=').ok_or(item)).collect();
        let words: Vec<_> =
            items.iter().map(|item| plain(item.map_or_else(|word| word, |(word, _)| word))).collect();
        for (index, word) in words.iter().enumerate() {
            ensure!(word.is_empty() || !words[..index].contains(word), "`{word}` is given to two columns");
        }
        let names: Vec<_> = items.iter().flatten().map(|(_, name)| name.trim().to_owned()).collect();
        if names.is_empty() {
            return Ok(Self::ByPosition(words));
        }
        ensure!(
            names.len() == words.len(),
            "give every column by position (label,-,score) or every one by name (score=llr)"
        );
        Ok(Self::ByName(words.into_iter().zip(names).collect()))
    }
}

pub const LABELS: &str =
    "1, target, genuine, true or bonafide against 0, -1, nontarget, impostor, false or spoof";

#[inline(always)]
pub fn class_of_label(label: &[u8]) -> Option<Class> {
    match label {
        b"1" | b"target" | b"genuine" | b"true" | b"bonafide" | b"TRUE" | b"True" => Some(Class::Genuine),
        b"0" | b"-1" | b"nontarget" | b"impostor" | b"false" | b"spoof" | b"FALSE" | b"False" => {
            Some(Class::Impostor)
        }
        _ => class_of_rare_label(label),
    }
}

fn class_of_rare_label(label: &[u8]) -> Option<Class> {
    let is_any = |words: &[&str]| words.iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes()));
    if is_any(&["target", "genuine", "true", "bonafide", "bona fide", "bona-fide", "tgt"]) {
        return Some(Class::Genuine);
    }
    if is_any(&["nontarget", "impostor", "false", "spoof", "non-target", "imposter", "imp"]) {
        return Some(Class::Impostor);
    }
    // NumPy saves whole numbers as 1.000000000000000000e+00. An id such as 001 is no label.
    let number = crate::input::number::Decimal::Point
        .parse(label)
        .filter(|_| !label.iter().all(u8::is_ascii_digit))?;
    [(1.0, Class::Genuine), (0.0, Class::Impostor), (-1.0, Class::Impostor)]
        .into_iter()
        .find_map(|(value, class)| (number == value).then_some(class))
}
