//! Roles for the columns that give neither the classes nor the score.

use crate::input::tables::header::outline;
use crate::input::tables::profile::{Column, Content};
use crate::input::trials::candidate::{
    Candidate, MOST_COLUMNS, has_placeholders, pairs_of, sometimes_agree,
};
use crate::input::trials::labels::{LabelKind, kind_in, usual_class};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role::{Count, Label, Model, Probe, Score, Subject};
use crate::input::trials::roles::{Meaning, Role};
use crate::metrics::class::Class;

/// Assigns the ids of `candidate`. A last column that could hold counts adds a second candidate.
pub fn with_roles(mut candidate: Candidate) -> Vec<Candidate> {
    let layout = &candidate.layout;
    if layout.is_fully_given
        || layout.known.is_some()
        || matches!(layout.purpose, Purpose::TrialList | Purpose::ScoresForKey)
    {
        return vec![candidate];
    }
    let mut readings = Vec::new();
    if let Some(column) = possible_counts(layout)
        && candidate.is_sure
    {
        let mut with_counts = candidate.clone();
        with_counts.layout.assign(Count, column);
        readings.push(with_counts);
    }
    let mut ids = layout.free_columns();
    ids.retain(|&id| {
        let column = &layout.profile.columns[id];
        // Ids often start at 1, which is also a label.
        column.content != Content::Fractions
            && (kind_in(column).is_none() || column.distinct().eq(["1"]))
    });
    let roles = if layout.profile.has_names() {
        headed_ids(layout, &ids)
    } else {
        id_roles(layout, &ids).iter().copied().zip(ids).collect()
    };
    for (role, column) in roles {
        candidate.layout.assign(role, column);
    }
    readings.push(candidate);
    readings
}

fn possible_counts(layout: &Layout) -> Option<usize> {
    let [last] = layout.free_columns()[..] else {
        return None;
    };
    let column = &layout.profile.columns[last];
    let is_whole = column.content == Content::WholeNumbers && kind_in(column).is_none();
    let is_open = !layout.profile.has_names() && !layout.is_given(Score);
    (is_whole && is_open && Some(last) > layout.column(Score)).then_some(last)
}

/// The columns that identify the rows under a header, whatever their headings: two columns of one
/// kind, or else one whose values all differ, or else any two.
fn headed_ids(layout: &Layout, ids: &[usize]) -> Vec<(Role, usize)> {
    let columns = &layout.profile.columns;
    let mut ids = ids.to_vec();
    ids.retain(|&id| {
        !layout.is_tag(id)
            && layout.subset_column() != Some(id)
            && Meaning::of(&columns[id].heading) != Meaning::OtherNumber
            && !holds_dates(&columns[id])
            && !has_placeholders(&columns[id])
    });
    ids.truncate(MOST_COLUMNS);
    let unique = ids
        .iter()
        .copied()
        .find(|&id| columns[id].values.len() == layout.profile.rows.len());
    let partner_of = |known: usize| {
        ids.iter()
            .copied()
            .find(|&id| look_alike(&columns[known], &columns[id]))
    };
    match (layout.column(Model), layout.column(Probe), &ids[..]) {
        _ if layout.purpose != Purpose::Trials => Vec::new(),
        (None, None, &[a, b] | &[a, b, _])
            if !layout.has(Subject) && agree_where_genuine(layout, a, b) =>
        {
            [Model, Subject, Probe].into_iter().zip(ids).collect()
        }
        (None, Some(probe), _) if !layout.has(Subject) => partner_of(probe)
            .map(|id| (Model, id))
            .into_iter()
            .collect(),
        (_, Some(_), _) => Vec::new(),
        (Some(model), None, _) => unique
            .or(partner_of(model))
            .map(|id| (Probe, id))
            .into_iter()
            .collect(),
        (None, None, _) => {
            let mut pairs = pairs_of(&ids).filter(|&pair| identify_rows(layout, pair));
            let alike = pairs
                .clone()
                .find(|&[a, b]| look_alike(&columns[a], &columns[b]));
            let Some(mut pair) = alike.or_else(|| pairs.find(|_| unique.is_none())) else {
                return unique.map(|id| (Probe, id)).into_iter().collect();
            };
            // `img1` is the model, wherever it stands.
            if outline(&columns[pair[0]].name) == outline(&columns[pair[1]].name) {
                pair.sort_by_key(|&id| &columns[id].name);
            }
            [Model, Probe].into_iter().zip(pair).collect()
        }
    }
}

/// Whether hardly any rows of the sample agree in both columns. Published lists repeat a few pairs.
fn identify_rows(layout: &Layout, columns: [usize; 2]) -> bool {
    let rows = &layout.profile.rows;
    let distinct: foldhash::HashSet<_> = rows
        .iter()
        .map(|row| columns.map(|column| row.field(column)))
        .collect();
    10 * distinct.len() >= 9 * rows.len()
}

/// Whether the values start with a date such as 2024-03-01. A date does not identify a trial.
fn holds_dates(column: &Column) -> bool {
    column.distinct().all(|value| {
        matches!(
            value.as_bytes(),
            [b'1' | b'2', b'0'..=b'9', _, _, b'-', _, _, b'-', _, _]
                | [
                    b'1' | b'2',
                    b'0'..=b'9',
                    _,
                    _,
                    b'-',
                    _,
                    _,
                    b'-',
                    _,
                    _,
                    b' ' | b'T',
                    ..
                ]
        )
    })
}

/// The roles of the first few of `ids`, in a table without a header.
fn id_roles(layout: &Layout, ids: &[usize]) -> &'static [Role] {
    let columns = &layout.profile.columns;
    let label_kind = layout
        .column(Label)
        .and_then(|label| kind_in(&columns[label]));
    match *ids {
        _ if layout.purpose != Purpose::Trials || layout.has(Probe) => &[],
        [_] => &[Probe],
        _ if layout.has(Model) || layout.has(Subject) => &[],
        [a, b] | [a, b, _]
            if label_kind == Some(LabelKind::Flag) && agree_where_genuine(layout, a, b) =>
        {
            &[Model, Subject, Probe]
        }
        // A countermeasure's scores name an utterance and its attack type.
        [_, _] if label_kind == Some(LabelKind::Liveness) => &[Probe],
        [_, _] => &[Model, Probe],
        _ => &[],
    }
}

fn agree_where_genuine(layout: &Layout, a: usize, b: usize) -> bool {
    let Some(label) = layout.column(Label) else {
        return false;
    };
    let is_genuine = |label: &str| usual_class(label.as_bytes()) == Some(Class::Genuine);
    let mut rows = layout.profile.rows.iter();
    sometimes_agree(layout, a, b)
        && rows.all(|row| (row.field(a) == row.field(b)) == is_genuine(row.field(label)))
}

/// Whether two columns hold names of one kind, as `img1` and `img2` do.
fn look_alike(a: &Column, b: &Column) -> bool {
    let outlines: foldhash::HashSet<_> = a.distinct().map(outline).collect();
    let are_texts = a.content == Content::Text && b.content == Content::Text;
    outline(&a.name) == outline(&b.name)
        || (are_texts && b.distinct().any(|id| outlines.contains(&outline(id))))
}
