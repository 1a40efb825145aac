//! The questions that come before any column has a role, and the wording of the others.

use crate::error::Question;
use crate::input::Separator;
use crate::input::tables::columns::Columns;
use crate::input::tables::header::{HeaderRule, resembles};
use crate::input::tables::profile::{Content, Profile};
use crate::input::text::number::{is_missing, is_number};
use crate::input::trials::candidate::{Candidate, Evidence};
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::Role;

/// An ambiguity in the form of a table, with the options that would resolve it.
pub fn about(layout: &Layout, options: &ReadOptions) -> Option<(&'static str, Vec<ReadOptions>)> {
    let (profile, purpose) = (&*layout.profile, layout.purpose);
    let given = options.table(purpose);
    if profile.rows.is_empty() {
        return Some(("it has a header but no rows", Vec::new()));
    }
    if given.has_header.is_none()
        && !profile.is_typed
        && (could_be_numbering(profile) || (could_be_heading(profile) && !layout.is_fully_given))
    {
        let with_header =
            |has_header| options.changed(purpose, |table| table.has_header = Some(has_header));
        return Some((
            "the first row could be a header or a title, or a row like the others",
            [true, false].map(with_header).into(),
        ));
    }
    if !matches!(purpose, Purpose::OneClass(_))
        || given.columns.is_some()
        || options.flatten
        || profile.preamble.header.is_some()
    {
        return None;
    }
    let with_score_in = |column: usize| {
        options.changed(purpose, |table| {
            table.columns = Some(Columns::of(&[("score", column)], profile))
        })
    };
    let only_score = || {
        options.changed(purpose, |table| {
            table.columns = Some(Columns::ByPosition(vec!["score".to_owned()]))
        })
    };
    let flattened = ReadOptions {
        flatten: true,
        ..options.clone()
    };
    let last = profile.width() - 1;
    let all_numbers = profile.columns.iter().all(|column| column.holds_numbers());
    let all_fractions = profile
        .columns
        .iter()
        .all(|column| column.distinct().any(|value| value.contains('.')));
    match &profile.columns[..] {
        [whole, digits]
            if profile.separator == Separator::Comma
                && all_numbers
                && !all_fractions
                && is_digits(digits.distinct())
                && whole.content != Content::Fractions =>
        {
            let is_fraction = digits
                .distinct()
                .any(|digits| digits.len() > 1 && digits.starts_with('0'))
                || whole.distinct().all(|whole| whole == "0")
                || whole.distinct().any(|whole| whole.starts_with('-'));
            // With no choice on offer, the next separator is tried.
            let choices = if is_fraction {
                Vec::new()
            } else {
                vec![with_score_in(last), only_score()]
            };
            Some(("the comma could separate columns or decimals", choices))
        }
        [_, _, ..] if all_numbers && (all_fractions || profile.rows.len() == 1 || last >= 5) => {
            let columns = if last < 5 { 0..=last } else { last..=last };
            let choices = std::iter::once(flattened).chain(columns.rev().map(with_score_in));
            Some((
                "every field could be a score, or only one in each row",
                choices.collect(),
            ))
        }
        _ => None,
    }
}

/// The ways to take a key file without labels as a list of the genuine trials.
pub fn mates_only(key: &Layout, options: &ReadOptions) -> Vec<ReadOptions> {
    let mates_only = ReadOptions {
        mates_only: true,
        ..options.clone()
    };
    let ([first, second], None) = (&key.free_columns()[..], &options.key.columns) else {
        return vec![mates_only];
    };
    let with_ids = |[model, probe]: [usize; 2]| {
        let columns = Columns::of(&[("model", model), ("probe", probe)], &key.profile);
        mates_only.changed(Purpose::TrialList, |key| key.columns = Some(columns))
    };
    vec![with_ids([*second, *first]), with_ids([*first, *second])]
}

fn is_digits<'a>(mut values: impl Iterator<Item = &'a str>) -> bool {
    values.all(|value| value.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether `0,1` could be either pandas' header or a label and a score. pandas seldom writes
/// spaces.
fn could_be_numbering(profile: &Profile) -> bool {
    let rule = HeaderRule::knowing(&|_| false);
    let has_spaces = profile.separator == Separator::Spaces;
    match &profile.preamble.header {
        Some(header) => rule.is_numbering(header) && has_spaces && profile.width() == 2,
        None => rule.is_numbering(&profile.rows[0]) && !has_spaces && profile.width() > 1,
    }
}

/// Whether the first row could be a title or a header. `Results for March 2024` has four fields and
/// ends in a number, and any word may head a single column.
fn could_be_heading(profile: &Profile) -> bool {
    let (None, [first, rest @ ..]) = (&profile.preamble.header, &profile.rows[..]) else {
        return false;
    };
    let last = profile.width().saturating_sub(1);
    let is_word = |field: &str| field.len() > 1 && field.chars().all(char::is_alphabetic);
    let is_whole = |field: &str| is_digits(std::iter::once(field));
    let is_prose = last > 1
        && (0..last).all(|column| is_word(first.field(column)))
        && is_whole(first.field(last))
        && rest.len() >= 3
        && !rest.iter().any(|row| is_whole(row.field(last)));
    let heads_numbers = last == 0
        && first.field(0).starts_with(char::is_alphabetic)
        && !is_number(first.field(0).as_bytes())
        && !is_missing(first.field(0).as_bytes())
        && rest.iter().any(|row| row.has_number());
    heads_numbers || (is_prose && !resembles(first, rest))
}

/// Why none of the `leaders`, the layouts with the strongest evidence, could be chosen.
pub fn explain(base: &Layout, leaders: &[Candidate]) -> Question {
    const NO_CLASSES: &str = "Write it like --columns label=3,score=1. If the labels are in a key \
                              file, give that with --dev-keys instead.";
    const OTHER_COLUMNS: &str = "For any other reading, name the columns with --columns.";
    let option = if base.purpose == Purpose::TrialList {
        "--key-columns"
    } else {
        "--columns"
    };
    let has_numbers = base.has(Role::Score)
        || base
            .free_columns()
            .iter()
            .any(|&column| base.profile.columns[column].holds_numbers());
    let differ_in = |role: Role| {
        leaders
            .iter()
            .any(|other| other.layout.column(role) != leaders[0].layout.column(role))
    };
    let has_flags = |best: &Candidate| {
        best.layout
            .column(Role::Label)
            .is_some_and(|label| kind_in(&base.profile.columns[label]).is_some())
    };
    let (cause, hint) = match leaders.first() {
        None if base.is_fully_given
            && base.purpose != Purpose::TrialList
            && !base.has(Role::Score) =>
        {
            (format!("{option} names no `score` column"), None)
        }
        None if base.is_fully_given => (
            format!("{option} must name a `label` column, or both `model` and `subject`"),
            None,
        ),
        None if base.purpose != Purpose::TrialList && !has_numbers => {
            ("no column holds scores".to_owned(), Some(OTHER_COLUMNS))
        }
        None if base.label_values.is_some() => (
            "no column holds just the values in --classes".to_owned(),
            None,
        ),
        Some(best) if !best.is_sure && best.layout.label_values.is_some() && has_flags(best) => (
            "the words in another column say the opposite of the labels".to_owned(),
            None,
        ),
        Some(best)
            if best.evidence >= Evidence::ExactHeading
                && !best.is_sure
                && best.layout.label_values.is_some() =>
        {
            (
                "the labels are not the usual ones, so their classes are unknown".to_owned(),
                None,
            )
        }
        Some(best) if best.is_sure || best.evidence > Evidence::Values => {
            if differ_in(Role::Label) || (differ_in(Role::Subject) && !best.layout.has(Role::Label))
            {
                (
                    "the classes could come from more than one column".to_owned(),
                    None,
                )
            } else if differ_in(Role::Count) && best.layout.has(Role::Count) {
                ("the last column could be a count or an id".to_owned(), None)
            } else if differ_in(Role::Score) {
                let hint = "To take several as systems, name them with --score-columns.";
                (
                    "more than one column could be the score".to_owned(),
                    Some(hint),
                )
            } else {
                (
                    "the columns can be read in more than one way, or not as their names say"
                        .to_owned(),
                    Some(OTHER_COLUMNS),
                )
            }
        }
        _ if base.purpose == Purpose::TrialList => (
            "no column is sure to hold the labels".to_owned(),
            Some("For any other reading, name the columns with --key-columns."),
        ),
        _ => (
            "it is not clear which scores are genuine; name the column of the labels with \
             --columns"
                .to_owned(),
            Some(NO_CLASSES),
        ),
    };
    Question {
        hint,
        ..base.profile.question(cause, Vec::new())
    }
}
