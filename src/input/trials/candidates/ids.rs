//! Two columns of ids as the source of the classes.

use crate::input::spellings::subject_in;
use crate::input::tables::profile::Content;
use crate::input::trials::candidates::candidate::{
    Candidate, Evidence, MOST_COLUMNS, sometimes_agree,
};
use crate::input::trials::labels::{is_attacker, kind_in};
use crate::input::trials::layout::{KNOWN_LAYOUTS, Layout};
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::input::trials::roles::Role::{Label, Model, Probe, Subject};

/// Two columns give the classes if they are equal in the genuine rows, or if a pattern finds
/// subjects in both.
pub fn sources(base: &Layout, labels: &mut Vec<Candidate>) -> Vec<Candidate> {
    let columns = &base.profile.columns;
    let mut ids = base.filled_columns();
    ids.retain(|&id| {
        matches!(base.role_of(id), None | Some(Model | Subject | Probe))
            && kind_in(&columns[id]).is_none()
    });
    ids.retain(|&id| matches!(columns[id].content, Content::Text | Content::WholeNumbers));
    ids.truncate(MOST_COLUMNS);
    if let Some(pattern) = &base.id_pattern {
        let matching = ids.iter().filter(|&&id| {
            columns[id]
                .distinct()
                .all(|value| subject_in(value, pattern).is_some())
        });
        if let [&model, &probe] = matching.collect::<Vec<_>>()[..] {
            let source = Candidate::new(base, &[(Model, model), (Probe, probe)], Evidence::Values);
            for label in labels.iter_mut().filter(|label| {
                label
                    .layout
                    .role_of(model)
                    .or(label.layout.role_of(probe))
                    .is_none()
            }) {
                label.layout.assign(Model, model);
                label.layout.assign(Probe, probe);
            }
            return vec![source];
        }
    }
    let known = known_source(base, labels);
    // A known layout may show its genuine rows later. But row numbers in front of three columns
    // look like the models of four.
    let is_settled = known
        .as_ref()
        .is_some_and(|known| known.class_evidence == Evidence::Values || !base.profile.is_complete)
        && columns[..2]
            .iter()
            .all(|column| column.content != Content::Counter);
    let evidence = if is_settled || base.purpose == Purpose::TrialList {
        Evidence::Guess
    } else {
        Evidence::Values
    };
    let pairs = ids
        .iter()
        .flat_map(|&a| ids.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
    let source = |(a, b)| Candidate {
        is_usable: false,
        ..Candidate::new(base, &[(Model, a), (Subject, b)], evidence)
    };
    let known_pair = known
        .as_ref()
        .and_then(|known| known.layout.column(Model).zip(known.layout.column(Subject)));
    known
        .into_iter()
        .chain(
            pairs
                .filter(|&(a, b)| Some((a, b)) != known_pair && sometimes_agree(base, a, b))
                .map(source),
        )
        .collect()
}

/// The known layout that fits, if any. The `labels` that are explained by it are weakened.
fn known_source(base: &Layout, labels: &mut Vec<Candidate>) -> Option<Candidate> {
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
    let [(_, model), (_, subject), (_, probe), (_, score)] = roles[..] else {
        return None;
    };
    let are_ids = filled.iter().all(|&id| {
        columns[id].content != Content::Fractions || [model, subject, score].contains(&id)
    });
    let names_agree = Role::ALL.iter().all(|&role| {
        base.column(role)
            .is_none_or(|column| roles.contains(&(role, column)))
    });
    let is_vouched_for = !base.profile.has_names() || base.has(Model) || base.has(Subject);
    if !(are_ids && names_agree && is_vouched_for && columns[score].holds_numbers()) {
        return None;
    }
    let has_attackers = columns[subject]
        .distinct()
        .any(|id| is_attacker(id.as_bytes()));
    let shows_both = sometimes_agree(base, model, subject);
    let mut source = Candidate::new(
        base,
        &roles,
        if shows_both {
            Evidence::Values
        } else {
            Evidence::Slight
        },
    );
    source.layout.known = Some(known);
    let is_label = |label: &Candidate, column: usize| label.layout.column(Label) == Some(column);
    if shows_both || has_attackers || columns[model].values == columns[subject].values {
        // `real` and `attack` are ids here, and so are 0 and 1 unless they look just like labels.
        labels.retain(|label| {
            label.class_evidence == Evidence::Values
                || !(is_label(label, model) || is_label(label, subject))
        });
    }
    // Two people who meet in rows of both 0 and 1 show that these number the probes.
    let mut first_probes = foldhash::HashMap::default();
    let mut strangers = base
        .profile
        .rows
        .iter()
        .filter(|row| row.field(model) != row.field(subject));
    let numbers_probes = strangers.any(|row| {
        *first_probes
            .entry((row.field(model), row.field(subject)))
            .or_insert(row.field(probe))
            != row.field(probe)
    });
    for label in labels.iter_mut().filter(|label| is_label(label, probe)) {
        match label.class_evidence {
            Evidence::Slight | Evidence::Values if numbers_probes && shows_both => {
                label.class_evidence = Evidence::Guess
            }
            Evidence::Slight | Evidence::Values if numbers_probes || shows_both => {
                source.class_evidence = label.class_evidence
            }
            _ => {}
        }
    }
    Some(source)
}
