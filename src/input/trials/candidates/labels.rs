//! A column of labels as the source of the classes.

use crate::input::tables::profile::Content;
use crate::input::trials::candidates::candidate::{Candidate, Evidence};
use crate::input::trials::labels::{LabelKind, LabelValues, kind_in, shows_both_classes};
use crate::input::trials::layout::Layout;
use crate::input::trials::roles::Meaning;
use crate::input::trials::roles::Role::Label;
use crate::support::text::suits_an_answer;

/// One source if the labels are understood, and else one for each way to understand them.
pub fn sources(base: &Layout, index: usize) -> Vec<Candidate> {
    let column = &base.profile.columns[index];
    let (meaning, kind) = (Meaning::of(&column.heading), kind_in(column));
    let by_values = if shows_both_classes(column) {
        Evidence::Values
    } else {
        Evidence::Slight
    };
    let evidence = match (meaning, kind) {
        _ if base.is_given(Label) => Evidence::Given,
        _ if column.name == Label.name() => Evidence::ExactName,
        _ if base.label_values.is_some() && meaning != Meaning::Label => Evidence::Values,
        (Meaning::Label, _) if kind.is_some() || base.label_values.is_some() => Evidence::Name,
        (Meaning::Decision, _) | (_, None) => Evidence::Guess,
        (_, Some(LabelKind::Identity | LabelKind::Liveness)) => Evidence::Words,
        (Meaning::Neutral, Some(LabelKind::Flag)) if !base.is_tag(index) => by_values,
        (Meaning::ReversedLabel, _) => Evidence::Values,
        _ => Evidence::Guess,
    };
    let mut source = Candidate::new(base, &[(Label, index)], evidence);
    let values: Vec<_> = column.distinct().take(4).collect();
    let is_certain = evidence >= Evidence::ExactName;
    if let Some(given) = &base.label_values {
        let fits = column
            .distinct()
            .all(|value| given.class_of(value.as_bytes()).is_some());
        return if fits || is_certain {
            vec![source]
        } else {
            Vec::new()
        };
    } else if kind.is_some() {
        if meaning == Meaning::ReversedLabel && evidence == Evidence::Values {
            source.layout.label_values = Some(LabelValues::reversed(values[0]));
        }
        return vec![source];
    }
    let could_be_classes =
        (is_certain || column.has_repeats()) && column.content != Content::Fractions;
    let ways = if could_be_classes && values.iter().all(|value| suits_an_answer(value)) {
        LabelValues::all_ways(&values)
    } else {
        Vec::new()
    };
    if ways.is_empty() && is_certain {
        return vec![source];
    }
    let with_values = |values: LabelValues| {
        let mut source = Candidate {
            is_usable: false,
            ..source.clone()
        };
        source.layout.label_values = Some(values);
        source
    };
    ways.into_iter().map(with_values).collect()
}
