//! The labels that distinguish genuine trials from the others.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, OrFail, Result, ensure, error};
use crate::input::tables::profile::Column;
use crate::input::text::number::{Decimal, is_missing};
use crate::input::text::python;
use crate::metrics::class::Class;
use crate::metrics::class::Class::{Attack, Genuine, Impostor};
use crate::trials::columns::filter::is_value;

/// How much a label says by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelKind {
    /// Whether two samples are of one person.
    Identity,
    /// Whether a sample is of a living person.
    Liveness,
    /// 0 and 1, or true and false, which could also be a decision or an attribute.
    Flag,
    /// Yes and no, which are labels only in a column that is known to be the label.
    Answer,
}

const LABELS: [(Class, LabelKind, &[&str]); 8] = [
    (
        Genuine,
        LabelKind::Identity,
        &["target", "genuine", "tgt", "mated", "same"],
    ),
    (
        Impostor,
        LabelKind::Identity,
        &[
            "nontarget",
            "impostor",
            "imposter",
            "imp",
            "non-target",
            "non_target",
            "nonmated",
            "non-mated",
            "different",
        ],
    ),
    (
        Genuine,
        LabelKind::Liveness,
        &[
            "bonafide",
            "bona fide",
            "bona-fide",
            "bona_fide",
            "live",
            "real",
        ],
    ),
    (Attack, LabelKind::Liveness, &["spoof", "fake", "attack"]),
    (Genuine, LabelKind::Flag, &["1", "true"]),
    (Impostor, LabelKind::Flag, &["0", "-1", "false"]),
    (Genuine, LabelKind::Answer, &["yes"]),
    (Impostor, LabelKind::Answer, &["no"]),
];

pub fn look_up(label: &[u8]) -> Option<(Class, LabelKind)> {
    let label = python::unwrapped(label).unwrap_or(label);
    // NumPy saves 1 as 1.000000000000000000e+00. An id such as 001 is not a label.
    let has_exponent = label
        .windows(2)
        .any(|pair| pair.eq_ignore_ascii_case(b"e+"));
    if label.contains(&b'.') || label == b"+1" || has_exponent {
        let number = Decimal::Point.parse(label)?;
        let class = if number == 1.0 { Genuine } else { Impostor };
        return [1.0, 0.0, -1.0]
            .contains(&number)
            .then_some((class, LabelKind::Flag));
    }
    let is_among = |words: &[&str]| {
        words
            .iter()
            .any(|word| label.eq_ignore_ascii_case(word.as_bytes()))
    };
    LABELS
        .iter()
        .find(|(_, _, words)| is_among(words))
        .map(|&(class, kind, _)| (class, kind))
}

/// The class that a label has unless the user says otherwise.
#[inline(always)]
pub fn usual_class(label: &[u8]) -> Option<Class> {
    // The commonest spellings are matched without a search.
    if let [digit] = label
        && digit | 1 == b'1'
    {
        // Without a branch, since the classes may come in any order.
        return Some([Impostor, Genuine][usize::from(digit & 1)]);
    }
    match label {
        b"target" | b"genuine" | b"true" | b"bonafide" | b"TRUE" | b"True" => Some(Genuine),
        b"-1" | b"nontarget" | b"impostor" | b"false" | b"FALSE" | b"False" => Some(Impostor),
        b"spoof" => Some(Attack),
        _ => look_up(label).map(|(class, _)| class),
    }
}

/// Whether a column's two values could be short for labels of one kind, as `G` and `I` are.
pub fn abbreviates_labels(column: &Column) -> bool {
    let [(a, _), (b, _)] = &column.values[..] else {
        return false;
    };
    // `A` and `B` are far more often ids than short for `attack` and `bonafide`.
    let starts = |value: &str, words: &[&str]| {
        words
            .iter()
            .any(|word| *word != "attack" && word.starts_with(&value.to_lowercase()))
    };
    LABELS
        .as_chunks()
        .0
        .iter()
        .any(|[(_, _, genuine), (_, _, other)]| {
            (starts(a, genuine) && starts(b, other)) || (starts(b, genuine) && starts(a, other))
        })
}

/// Whether a field is a word that can only be a label.
pub fn is_label_word(field: &str) -> bool {
    matches!(
        look_up(field.as_bytes()),
        Some((_, LabelKind::Identity | LabelKind::Liveness))
    )
}

/// The kind of the labels in a column, if it holds labels. One damaged row is let through, to be
/// reported when it is read.
pub fn kind_in(column: &Column) -> Option<LabelKind> {
    let stray_values = column
        .values
        .iter()
        .filter(|(value, _)| look_up(value.as_bytes()).is_none());
    let strays: usize = stray_values.take(2).map(|(_, rows)| rows).sum();
    if strays > 1 || (strays == 1 && !shows_both_classes(column)) {
        return None;
    }
    let kinds: Vec<_> = column
        .distinct()
        .filter_map(|value| Some(look_up(value.as_bytes())?.1))
        .collect();
    let by_priority = [
        LabelKind::Answer,
        LabelKind::Flag,
        LabelKind::Identity,
        LabelKind::Liveness,
    ];
    by_priority.into_iter().find(|kind| kinds.contains(kind))
}

pub fn shows_both_classes(column: &Column) -> bool {
    let classes = || {
        column
            .distinct()
            .filter_map(|value| usual_class(value.as_bytes()))
    };
    classes().any(|class| class == Genuine) && classes().any(|class| class != Genuine)
}

/// Whether a field of an `attack` column names an attack.
#[inline(always)]
pub fn names_an_attack(field: &[u8]) -> bool {
    let is_denial = || match look_up(field) {
        Some((class, LabelKind::Flag | LabelKind::Answer)) => class == Impostor,
        Some((class, _)) => class != Attack,
        None => false,
    };
    !(is_missing(field) || field == b"-" || is_denial())
}

/// The Bob toolkit gives attacks the subject `attack`, or `attack/print`.
#[inline(always)]
pub fn is_attacker(subject: &[u8]) -> bool {
    matches!(subject.strip_prefix(b"attack"), Some([] | [b'/', ..]))
}

/// The value of `--classes`.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelValues(pub Vec<(Class, String)>);

impl LabelValues {
    #[inline]
    pub(crate) fn class_of(&self, label: &[u8]) -> Option<Class> {
        self.0
            .iter()
            .find(|(_, value)| is_value(label, value))
            .map(|(class, _)| *class)
    }

    /// Each way to give two or three values a class each. A word such as `genuine` keeps its own.
    pub(crate) fn all_ways(values: &[&str]) -> Vec<Self> {
        let orders: &[&[usize]] = match values.len() {
            2 => &[&[0, 1], &[1, 0]],
            3 => &[
                &[0, 1, 2],
                &[1, 0, 2],
                &[0, 2, 1],
                &[1, 2, 0],
                &[2, 0, 1],
                &[2, 1, 0],
            ],
            _ => &[],
        };
        let way = |order: &&[usize]| {
            Self(
                Class::ALL
                    .into_iter()
                    .zip(order.iter().map(|&index| values[index].to_owned()))
                    .collect(),
            )
        };
        let is_sensible = |(class, value): &(Class, String)| {
            !is_label_word(value)
                || (usual_class(value.as_bytes()) == Some(Genuine)) == (*class == Genuine)
        };
        orders
            .iter()
            .map(way)
            .filter(|way| way.0.iter().all(is_sensible))
            .collect()
    }

    /// OULU-NPU's labels, if `column` has them: +1 is bona fide, −1 a print and −2 a replay.
    pub(crate) fn of_oulu(column: &Column) -> Option<Self> {
        let values = [
            (Genuine, "+1"),
            (Genuine, "1"),
            (Attack, "-1"),
            (Attack, "-2"),
        ];
        let fits = column
            .distinct()
            .all(|value| values.iter().any(|(_, known)| value == *known))
            && column.distinct().any(|value| ["+1", "-2"].contains(&value));
        fits.then(|| {
            Self(
                values
                    .map(|(class, value)| (class, value.to_owned()))
                    .into(),
            )
        })
    }

    /// The classes for reversed flags such as `is_impostor`, spelled as `example` is.
    pub(crate) fn reversed(example: &str) -> Self {
        let pairs = [["false", "true"], ["no", "yes"]];
        let is_spelled_so =
            |pair: &[&str; 2]| pair.iter().any(|word| example.eq_ignore_ascii_case(word));
        let [genuine, impostor] = pairs.into_iter().find(is_spelled_so).unwrap_or(["0", "1"]);
        Self(vec![
            (Genuine, genuine.to_owned()),
            (Impostor, impostor.to_owned()),
        ])
    }
}

impl FromStr for LabelValues {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut values = Self(Vec::new());
        for item in text.split(',') {
            let (name, value) = item.split_once('=').or_fail(not_classes)?;
            let class = Class::ALL
                .into_iter()
                .find(|class| name.trim().eq_ignore_ascii_case(class.name()));
            ensure!(
                values.class_of(value.trim().as_bytes()).is_none(),
                InvalidOption,
                "`{value}` is given to two classes"
            );
            values
                .0
                .push((class.or_fail(not_classes)?, value.trim().to_owned()));
        }
        let has_genuine = values.0.iter().any(|(class, _)| *class == Genuine);
        ensure!(
            has_genuine && values.0.iter().any(|(class, _)| *class != Genuine),
            not_classes()
        );
        Ok(values)
    }
}

impl fmt::Display for LabelValues {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let items: Vec<_> = self
            .0
            .iter()
            .map(|(class, value)| format!("{}={value}", class.name()))
            .collect();
        f.write_str(&items.join(","))
    }
}

fn not_classes() -> Error {
    error!(
        InvalidOption,
        "write it like genuine=1,impostor=2 or genuine=1,impostor=2,attack=0"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_spellings_mean_what_the_table_says() {
        for (class, _, words) in LABELS {
            for word in words
                .iter()
                .flat_map(|word| [word.to_string(), word.to_uppercase()])
            {
                assert_eq!(usual_class(word.as_bytes()), Some(class), "{word}");
            }
        }
        assert_eq!(
            [b"1.0", b"001", b"0.5"].map(|label| usual_class(label)),
            [Some(Genuine), None, None]
        );
    }

    #[test]
    fn a_denial_is_no_attack_type() {
        let denials = [
            "", "-", "N/A", "None", "no", "0", "0.0", "False", "live", "Bonafide",
        ];
        assert!(
            denials
                .iter()
                .all(|field| !names_an_attack(field.as_bytes()))
        );
        assert!(
            ["print", "A07", "1", "True", "spoof"]
                .iter()
                .all(|field| names_an_attack(field.as_bytes()))
        );
    }
}
