//! Where a table's classes could come from: a column of labels, or two columns of ids.

use crate::input::spellings::subject_in;
use crate::input::tables::profile::Content;
use crate::input::trials::candidate::{
    Candidate, Evidence, MOST_COLUMNS, has_placeholders, pairs_of, sometimes_agree,
};
use crate::input::trials::labels::{
    LabelKind, LabelValues, abbreviates_labels, is_attacker, is_label_word, kind_in,
    shows_both_classes, usual_class,
};
use crate::input::trials::layout::{KNOWN_LAYOUTS, Layout};
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::{Meaning, Role};
use crate::metrics::class::Class;
use crate::support::text::suits_an_answer;
/// Every source of the classes. Of those with the same evidence, labels come first.
pub fn sources(base: &Layout) -> Vec<Candidate> {
    let has_both_ids =
        (base.has(Role::Model) && base.has(Role::Subject)) || base.pattern_columns().is_some();
    if let Some(column) = base.column(Role::Label) {
        return of_labels(base, column);
    }
    if base.is_fully_given {
        return Vec::from_iter(has_both_ids.then(|| Candidate::new(base, &[], Evidence::Stated)));
    }
    let kind = |column: usize| kind_in(&base.profile.columns[column]);
    let mut columns = base.free_columns();
    if !has_both_ids && !base.is_given(Role::Attack) {
        // `is_attack` alone says which rows are genuine.
        columns.extend(base.column(Role::Attack));
    }
    let liveness = columns
        .iter()
        .copied()
        .rfind(|&column| kind(column) == Some(LabelKind::Liveness));
    if !base.profile.has_names() {
        // ASVspoof's key files also say `bonafide` in the column of attack types, before the label.
        let has_identity_words = columns
            .iter()
            .any(|&column| kind(column) == Some(LabelKind::Identity));
        columns.retain(|&column| {
            kind(column) != Some(LabelKind::Liveness)
                || (Some(column) == liveness && !has_identity_words)
        });
    }
    let mut labels: Vec<_> = columns
        .iter()
        .flat_map(|&column| of_labels(base, column))
        .take(8 * MOST_COLUMNS)
        .collect();
    if base.label_values.is_some() {
        return labels;
    }
    let mut ids = if !has_both_ids {
        of_ids(base, &mut labels)
    } else if base.is_given(Role::Model) || base.id_pattern.is_some() {
        vec![Candidate::new(base, &[], Evidence::StatedIds)]
    } else {
        vec![Candidate::new(base, &[], Evidence::Words)]
    };
    // Beside ids, `live` and `spoof` mark the attacks.
    for source in ids
        .iter_mut()
        .filter(|source| source.evidence >= Evidence::Values)
    {
        if let Some(column) = liveness
            && !base.has(Role::Attack)
            && source.layout.role_of(column).is_none()
        {
            source.layout.assign(Role::Attack, column);
            source.evidence = source.evidence.max(Evidence::Words);
        }
    }
    // Labels whose meaning is unknown are the wildest guesses.
    let (usual, unusual): (Vec<_>, Vec<_>) = labels
        .into_iter()
        .partition(|label| label.layout.column(Role::Label).and_then(kind).is_some());
    let mut all = [usual, ids, unusual].concat();
    let is_decision = |source: &Candidate| {
        source.layout.column(Role::Label).is_some_and(|column| {
            Meaning::of(&base.profile.columns[column].heading) == Meaning::Decision
        })
    };
    if !all.iter().all(is_decision) {
        all.retain(|source| !is_decision(source));
    }
    all
}

/// One source if the labels are understood, and else one for each way to understand them.
fn of_labels(base: &Layout, index: usize) -> Vec<Candidate> {
    let column = &base.profile.columns[index];
    let (meaning, kind, stated) = (
        Meaning::of(&column.heading),
        kind_in(column),
        &base.label_values,
    );
    let evidence = match (meaning, kind) {
        _ if base.is_given(Role::Label) => Evidence::Stated,
        _ if column.name == Role::Label.name() => Evidence::ExactHeading,
        (Meaning::Label, _) if kind.is_some() || stated.is_some() => Evidence::Heading,
        _ if stated.is_some() => Evidence::Values,
        (Meaning::Neutral, None | Some(LabelKind::Answer)) if abbreviates_labels(column) => {
            Evidence::Values
        }
        (Meaning::Decision, _) | (_, None) => Evidence::Guess,
        (_, Some(LabelKind::Identity | LabelKind::Liveness)) => Evidence::Words,
        (Meaning::Neutral, Some(LabelKind::Flag)) if !base.is_tag(index) => Evidence::Values,
        (Meaning::ReversedLabel, _) => Evidence::Values,
        _ => Evidence::Guess,
    };
    let mut source = Candidate::new(base, &[(Role::Label, index)], evidence);
    let values: Vec<_> = column.distinct().take(4).collect();
    let is_certain = evidence >= Evidence::ExactHeading;
    if let Some(stated) = stated {
        let fits = column
            .distinct()
            .all(|value| stated.class_of(value.as_bytes()).is_some());
        return Vec::from_iter((fits || is_certain).then_some(source));
    }
    if kind.is_some() {
        source.is_sure &=
            kind != Some(LabelKind::Answer) || meaning != Meaning::Neutral || is_certain;
        if meaning == Meaning::ReversedLabel && evidence == Evidence::Values {
            source.layout.label_values = Some(LabelValues::reversed(values[0]));
        }
        if kind != Some(LabelKind::Flag)
            || values.len() != 2
            || !words_contradict(&source.layout, index)
        {
            return vec![source];
        }
    }
    let could_be_classes = kind.is_some()
        || (column.content != Content::Fractions
            && (is_certain
                || (column.has_repeats()
                    && !has_placeholders(column)
                    && (values.len() == 2 || meaning != Meaning::Unknown))));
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
            is_sure: false,
            ..source.clone()
        };
        source.layout.label_values = Some(values);
        source
    };
    ways.into_iter().map(with_values).collect()
}

/// Whether another column has words such as `live`, and each of them says the opposite of its row's
/// flag.
fn words_contradict(layout: &Layout, flags: usize) -> bool {
    let contradicts = |column: usize| {
        let worded = layout
            .profile
            .rows
            .iter()
            .filter(|row| is_label_word(row.field(column)));
        let mut opposed = worded.map(|row| {
            (usual_class(row.field(column).as_bytes()) == Some(Class::Genuine))
                != (layout.class_of(row.field(flags)) == Some(Class::Genuine))
        });
        opposed.next() == Some(true) && opposed.all(|is_opposed| is_opposed)
    };
    // A live impostor is not a contradiction, so a constant column shows nothing.
    let varies = |&column: &usize| {
        layout.profile.columns[column].values.len() > 1
            && layout.profile.columns[column].content == Content::Text
    };
    layout
        .filled_columns()
        .into_iter()
        .filter(varies)
        .any(contradicts)
}

/// Two columns give the classes if a pattern finds subjects in both, or if they are equal in the
/// genuine rows. Only in a known layout is the latter taken without asking.
fn of_ids(base: &Layout, labels: &mut Vec<Candidate>) -> Vec<Candidate> {
    let columns = &base.profile.columns;
    let mut ids = base.filled_columns();
    ids.retain(|&id| {
        matches!(
            base.role_of(id),
            None | Some(Role::Model | Role::Subject | Role::Probe)
        ) && matches!(columns[id].content, Content::Text | Content::WholeNumbers)
            && kind_in(&columns[id]).is_none()
            && !has_placeholders(&columns[id])
    });
    ids.truncate(MOST_COLUMNS);
    if let Some(pattern) = &base.id_pattern {
        let matching = ids.iter().filter(|&&id| {
            columns[id]
                .distinct()
                .all(|value| subject_in(value, pattern).is_some())
        });
        if let [&model, &probe] = matching.collect::<Vec<_>>()[..] {
            for label in labels.iter_mut().filter(|label| {
                label
                    .layout
                    .role_of(model)
                    .or(label.layout.role_of(probe))
                    .is_none()
            }) {
                label.layout.assign(Role::Model, model);
                label.layout.assign(Role::Probe, probe);
            }
            return vec![Candidate::new(
                base,
                &[(Role::Model, model), (Role::Probe, probe)],
                Evidence::Values,
            )];
        }
    }
    let known = of_known_layout(base, labels);
    // Row numbers in front of three columns look like the models of four.
    let is_explained = known.as_ref().is_some_and(|known| known.is_sure)
        && columns[..2]
            .iter()
            .all(|column| column.content != Content::Counter);
    let evidence = if is_explained || base.purpose == Purpose::TrialList {
        Evidence::Guess
    } else {
        Evidence::Values
    };
    let known_pair = known.as_ref().and_then(|known| {
        Some([
            known.layout.column(Role::Model)?,
            known.layout.column(Role::Subject)?,
        ])
    });
    let mut pairs: Vec<_> = pairs_of(&ids)
        .filter(|&[a, b]| Some([a, b]) != known_pair && sometimes_agree(base, a, b))
        .collect();
    // Models and subjects are mostly the same people.
    pairs.sort_by_cached_key(|&pair| {
        let [a, b] = pair.map(|id| columns[id].distinct().collect::<foldhash::HashSet<_>>());
        100 * a.symmetric_difference(&b).count() / a.union(&b).count()
    });
    known
        .into_iter()
        .chain(pairs.into_iter().map(|[a, b]| Candidate {
            is_sure: false,
            ..Candidate::new(base, &[(Role::Model, a), (Role::Subject, b)], evidence)
        }))
        .collect()
}

/// The known layout of four or five columns, if it fits. Removes its id columns from `labels`.
fn of_known_layout(base: &Layout, labels: &mut Vec<Candidate>) -> Option<Candidate> {
    let (filled, columns) = (base.filled_columns(), &base.profile.columns);
    let known = KNOWN_LAYOUTS
        .iter()
        .find(|known| known.roles.len() == filled.len() && base.purpose == Purpose::Trials)?;
    let roles: Vec<_> = known
        .roles
        .iter()
        .zip(&filled)
        .filter_map(|(role, &column)| Some(((*role)?, column)))
        .collect();
    let [(_, model), (_, subject), _, (_, score)] = roles[..] else {
        return None;
    };
    let are_ids = filled.iter().all(|&id| {
        columns[id].content != Content::Fractions || [model, subject, score].contains(&id)
    });
    let headings_agree = Role::ALL.iter().all(|&role| {
        base.column(role)
            .is_none_or(|column| roles.contains(&(role, column)))
    });
    let is_unheaded = !base.profile.has_names() || base.has(Role::Model) || base.has(Role::Subject);
    if !(are_ids && headings_agree && is_unheaded && columns[score].holds_numbers()) {
        return None;
    }
    let label_column = |label: &Candidate| {
        label
            .layout
            .column(Role::Label)
            .expect("it is a source of labels")
    };
    let has_both_flags = |label: &Candidate| {
        label.evidence == Evidence::Values
            && label.is_sure
            && shows_both_classes(&columns[label_column(label)])
    };
    let has_attackers = columns[subject]
        .distinct()
        .any(|id| is_attacker(id.as_bytes()));
    let has_genuine = sometimes_agree(base, model, subject);
    if has_genuine || has_attackers || columns[model].values == columns[subject].values {
        // `real` and `attack` are ids here, and so are 0 and 1 unless they look just like labels.
        labels.retain(|label| {
            has_both_flags(label) || ![model, subject].contains(&label_column(label))
        });
    }
    // A sorted file shows its genuine rows only later, so ids that never agree yield only to a
    // label.
    let is_likely = has_genuine || !labels.iter().any(has_both_flags);
    let mut source = Candidate::new(
        base,
        &roles,
        if is_likely {
            Evidence::Values
        } else {
            Evidence::Guess
        },
    );
    source.layout.known = Some(known);
    Some(source)
}
