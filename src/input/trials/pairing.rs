//! Matching the id columns of a score file with those of its key file.

use std::borrow::Cow;

use crate::input::tables::header::outline;
use crate::input::tables::profile::{Column, Content};
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::trials::ids::stem;

const ID_ROLES: [Role; 3] = [Role::Model, Role::Probe, Role::Subject];

/// The id columns of a key file that must name both samples of each trial, even if they count up.
pub fn ids_of_pairs(layout: &Layout) -> Vec<usize> {
    let ids = layout
        .column(Role::Model)
        .zip(layout.column(Role::Probe))
        .map_or_else(|| unnamed_ids(layout), |(model, probe)| vec![model, probe]);
    if ids.len() == 2 {
        return ids;
    }
    let mut columns = layout.filled_columns();
    columns.retain(|&column| {
        layout
            .role_of(column)
            .is_none_or(|role| ID_ROLES.contains(&role))
            && !layout.is_tag(column)
            && !layout.filter.uses(column)
    });
    columns
}

/// The ids of a table that is joined by position, unless its columns have the roles of ids already.
pub fn unnamed_ids(layout: &Layout) -> Vec<usize> {
    if layout.has(Role::Model) || layout.has(Role::Probe) {
        return Vec::new();
    }
    let mut ids = id_columns(layout);
    ids.retain(|&id| layout.profile.columns[id].content != Content::Counter && !layout.is_tag(id));
    ids.truncate(2);
    ids
}

/// The columns that could be ids.
fn id_columns(layout: &Layout) -> Vec<usize> {
    let free = layout.free_columns();
    let mut columns = layout.filled_columns();
    columns.retain(|&index| match layout.role_of(index) {
        Some(role) => ID_ROLES.contains(&role),
        None => {
            let column = &layout.profile.columns[index];
            let is_label = kind_in(column).is_some() && column.content == Content::Text;
            // ASVspoof 5 has `-` in place of the scores that a system does not give.
            let is_measured = column.content == Content::Fractions
                || (column.distinct().eq(["-"]) && layout.profile.has_names());
            let is_dismissed = layout.is_fully_given && layout.has(Role::Probe);
            free.contains(&index) && !is_label && !is_measured && !is_dismissed
        }
    });
    // Unnamed ids are a model and then a probe. A list of mates, though, is in the order of its
    // scores.
    let lists_mates = layout.purpose == Purpose::TrialList && !layout.has(Role::Label);
    if layout.has(Role::Model) && layout.has(Role::Probe) && !lists_mates {
        columns.sort_by_key(|&index| {
            ID_ROLES
                .iter()
                .position(|&role| layout.role_of(index) == Some(role))
                .unwrap_or(ID_ROLES.len())
        });
    }
    columns
}

/// The evidence that two columns hold the same id. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ColumnSimilarity {
    same_role: bool,
    same_name: bool,
    same_form: bool,
    same_place: bool,
    /// ASVspoof's key files name the speaker before the utterance, and only the latter is unique.
    both_distinct: bool,
    share_values: bool,
}

/// The matching id columns of the scores and of the key file. Both lists are empty if one side has
/// none. A wrong pairing makes the join fail.
pub fn pair_ids(scores: &Layout, key: &Layout) -> (Vec<usize>, Vec<usize>) {
    let (our_ids, their_ids) = (id_columns(scores), id_columns(key));
    // Sorting a data frame moves its index along with its rows.
    if (our_ids.is_empty() || their_ids.is_empty())
        && [scores, key]
            .iter()
            .all(|layout| layout.profile.is_index(0) || layout.profile.has_row_numbers())
    {
        let counts_up = |layout: &Layout| {
            layout.profile.columns[0].content == Content::Counter
                || layout.profile.columns[0].has_repeats()
        };
        if !counts_up(scores) || !counts_up(key) {
            return (vec![0], vec![0]);
        }
    }
    let (ours, theirs) = (Side::all(scores, &our_ids), Side::all(key, &their_ids));
    let mut possible = Vec::new();
    for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
        let likeness = ColumnSimilarity {
            same_role: a.role.is_some() && a.role == b.role,
            same_name: !a.column.name.is_empty() && a.column.name == b.column.name,
            same_form: !a.forms.is_disjoint(&b.forms),
            same_place: ours.len() == theirs.len() && a.place == b.place,
            share_values: !a.stems.is_disjoint(&b.stems),
            both_distinct: !a.column.has_repeats() && !b.column.has_repeats(),
        };
        possible.push((likeness, a, b));
    }
    // Where both sides have the same shape, their order says more than the look of the first rows.
    let is_in_order = |(likeness, a, b): &(ColumnSimilarity, &Side, &Side)| {
        likeness.same_place && a.is_essential && b.is_essential
    };
    let keeps_order = possible.iter().filter(|pair| is_in_order(pair)).count() == ours.len()
        && !scores.profile.has_names();
    possible.retain(|pair| !keeps_order || is_in_order(pair) || pair.0.same_role);
    possible.sort_by_key(|(likeness, a, b)| {
        std::cmp::Reverse((*likeness, a.is_essential && b.is_essential))
    });

    let mut pairs: Vec<(&Side, &Side)> = Vec::new();
    for (likeness, a, b) in possible {
        let is_taken = pairs
            .iter()
            .any(|(x, y)| x.place == a.place || y.place == b.place);
        let has_probe = pairs
            .iter()
            .any(|(x, y)| x.role == Some(Role::Probe) && y.role == x.role);
        let are_essential = a.is_essential && b.is_essential;
        let belong_together = if likeness.same_role {
            true
        } else if likeness.same_name {
            likeness.share_values || are_essential && !has_probe
        } else if a.column.holds_numbers() && (!are_essential || has_probe) {
            likeness.share_values
                && (likeness.same_place || are_essential || a.column.values.len() == 1)
        } else {
            likeness.same_form
                || (are_essential && (pairs.is_empty() || (likeness.same_place && !has_probe)))
        };
        // Beside a unique utterance, unnamed columns with a few values are attributes.
        let is_identified = pairs
            .iter()
            .any(|(x, y)| !x.column.has_repeats() && !y.column.has_repeats());
        let is_attribute = is_identified
            && a.column.has_repeats()
            && ours.len() < theirs.len()
            && !scores.profile.has_names();
        if belong_together && !is_taken && !is_attribute {
            pairs.push((a, b));
        }
    }
    // Ids that fit nothing must fail the join, and not be paired by position.
    if let ([], Some(a), Some(b)) = (
        &pairs[..],
        ours.iter().find(|a| a.is_essential),
        theirs.first(),
    ) {
        pairs.push((a, b));
    }
    pairs.sort_by_key(|(a, b)| {
        (
            a.role != Some(Role::Model) && b.role != Some(Role::Model),
            b.place,
        )
    });
    pairs
        .iter()
        .map(|(a, b)| (our_ids[a.place], their_ids[b.place]))
        .unzip()
}

/// ASVspoof's key files name the speaker before the utterance that they are joined by.
pub fn speaker_column(key: &Layout) -> Option<usize> {
    let first = &key.profile.columns[0];
    let is_like_ids = first.content == Content::Text
        && first
            .distinct()
            .all(|id| id.contains(|c: char| c.is_ascii_digit()));
    (key.ids == [1]
        && is_like_ids
        && first.name.is_empty()
        && key.free_columns().contains(&0)
        && !key.is_tag(0))
    .then_some(0)
}

/// A column that could be an id.
struct Side<'a> {
    /// The column's position among the possible ids of its table.
    place: usize,
    column: &'a Column,
    role: Option<Role>,
    /// False for a column that could also be a row number, a decision or a constant.
    is_essential: bool,
    stems: foldhash::HashSet<Cow<'a, [u8]>>,
    forms: foldhash::HashSet<String>,
}

impl<'a> Side<'a> {
    fn all(layout: &'a Layout, ids: &[usize]) -> Vec<Self> {
        let side = |(place, &index): (usize, &usize)| {
            let (column, role) = (&layout.profile.columns[index], layout.role_of(index));
            let is_incidental = column.content == Content::Counter
                || kind_in(column).is_some()
                || layout.is_tag(index);
            let stems: foldhash::HashSet<_> =
                column.distinct().map(|id| stem(id.as_bytes())).collect();
            let forms = stems
                .iter()
                .map(|stem| outline(&String::from_utf8_lossy(stem)))
                .collect();
            let is_essential = role.is_some()
                || !is_incidental
                || (ids.len() == 1 && column.content == Content::Counter);
            Self {
                place,
                column,
                role,
                is_essential,
                stems,
                forms,
            }
        };
        ids.iter().enumerate().map(side).collect()
    }
}
