//! Every source of the classes that a table has.

use crate::input::trials::candidates::candidate::{Candidate, Evidence, MOST_COLUMNS};
use crate::input::trials::candidates::{ids, labels};
use crate::input::trials::labels::{LabelKind, kind_in};
use crate::input::trials::layout::Layout;
use crate::input::trials::roles::Role::{Attack, Label, Model, Subject};

pub fn sources(base: &Layout) -> Vec<Candidate> {
    let has_both_ids = (base.has(Model) && base.has(Subject)) || base.pattern_columns().is_some();
    if let Some(column) = base.column(Label) {
        return labels::sources(base, column);
    }
    if base.is_fully_given {
        return if has_both_ids {
            vec![Candidate::new(base, &[], Evidence::Given)]
        } else {
            Vec::new()
        };
    }
    let kind = |column: usize| kind_in(&base.profile.columns[column]);
    let mut columns = base.free_columns();
    if !has_both_ids && !base.is_given(Attack) {
        // `is_attack` alone says which rows are genuine.
        columns.extend(base.column(Attack));
    }
    let liveness = columns
        .iter()
        .copied()
        .rfind(|&column| kind(column) == Some(LabelKind::Liveness));
    if !base.profile.has_names() {
        // ASVspoof's keys also say `bonafide` in the column of attack types, which stands before
        // the label.
        let has_identity_words = columns
            .iter()
            .any(|&column| kind(column) == Some(LabelKind::Identity));
        columns.retain(|&column| {
            kind(column) != Some(LabelKind::Liveness)
                || (Some(column) == liveness && !has_identity_words)
        });
    }
    let mut by_label: Vec<_> = columns
        .iter()
        .flat_map(|&column| labels::sources(base, column))
        .take(8 * MOST_COLUMNS)
        .collect();
    if base.label_values.is_some() {
        return by_label;
    }
    let mut by_ids = if !has_both_ids {
        ids::sources(base, &mut by_label)
    } else if base.is_given(Model) || base.id_pattern.is_some() {
        vec![Candidate::new(base, &[], Evidence::GivenIds)]
    } else {
        vec![Candidate::new(base, &[], Evidence::Words)]
    };
    // Beside ids, `live` and `spoof` mark the attacks.
    for source in by_ids
        .iter_mut()
        .filter(|source| source.class_evidence >= Evidence::Values)
    {
        if let Some(column) = liveness
            && !base.has(Attack)
            && source.layout.role_of(column).is_none()
        {
            source.layout.assign(Attack, column);
            source.class_evidence = source.class_evidence.max(Evidence::Words);
        }
    }
    by_label.append(&mut by_ids);
    by_label
}
