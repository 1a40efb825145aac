//! Choosing the one layout that the evidence leaves, or else asking which is meant.

use std::cmp::Reverse;

use crate::error::question::MOST_ANSWERS;
use crate::error::{Error, Question, Result, ensure, error};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::trials::candidate::{Candidate, Evidence};
use crate::input::trials::dry_run::DryRun;
use crate::input::trials::labels::{LabelValues, is_label_word};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::{Role, is_known_heading};
use crate::input::trials::{attack_types, class_columns, id_columns, questions, score_column};
use crate::input::{Head, SAMPLE_ROWS, Separator};
use crate::metrics::direction::Direction;
use crate::support::memory::Memory;
use crate::trials::source::ScoreScale;

/// Trying a layout takes a pass over the sample, so only the likeliest are tried.
const MOST_DRY_RUNS: usize = 64;

/// Tries an answer on files that are joined. Returns None if the join would fail, and otherwise
/// whether the scores would seem reversed.
pub type JoinTest<'a> = &'a dyn Fn(&ReadOptions) -> Option<bool>;

/// The start of a file, and what it is read for.
pub type FileToRead<'a> = (&'a Head, Purpose);

enum Choice {
    Sure(Box<Layout>),
    /// A question whose answers are not filled in yet, and the options that would each resolve it,
    /// though perhaps not the next question.
    Unsure(Question, Vec<ReadOptions>),
}

/// The layouts of files that are read together, or one question whose answers resolve them all.
pub fn layouts(inputs: &[FileToRead], options: &ReadOptions) -> Result<Vec<Layout>> {
    layouts_checked_by(inputs, options, &|_| Some(false))
}

/// Like `layouts`, but an answer must also pass the join test `fits`.
pub fn layouts_checked_by(
    inputs: &[FileToRead],
    options: &ReadOptions,
    fits: JoinTest,
) -> Result<Vec<Layout>> {
    let mut layouts = Vec::new();
    for &input in inputs {
        match choose(input, options)? {
            Choice::Sure(mut layout) => {
                if options.wants_attack_types {
                    let (head, purpose) = input;
                    let longer =
                        profile(head, layout.profile.separator, usize::MAX, purpose, options);
                    layout.attack_types = attack_types::find(&layout, &longer);
                }
                layouts.push(*layout);
            }
            Choice::Unsure(question, choices) => {
                return Err(ask(question, working(choices, inputs, fits), options));
            }
        }
    }
    Ok(layouts)
}

/// What the heading of a file's scores says of them. A question about the file is left for when it
/// is read.
pub fn scale(head: &Head, purpose: Purpose, options: &ReadOptions) -> ScoreScale {
    match choose((head, purpose), options) {
        Ok(Choice::Sure(layout)) => layout.scale(),
        _ => ScoreScale::default(),
    }
}

/// A question that offers the alternatives to `layout`, which has turned out to be wrong.
pub fn ask_again(head: &Head, layout: &Layout, options: &ReadOptions, question: Question) -> Error {
    let (purpose, mut choices) = (layout.purpose, Vec::new());
    let profile = profile(head, layout.profile.separator, usize::MAX, purpose, options);
    if let Ok(base) = Layout::new(profile, purpose, options) {
        let all = candidates(&base, true);
        let mut others = try_each(head, &all);
        others.retain(|(other, run)| {
            run.has_both_classes() && class_source(&other.layout) != class_source(layout)
        });
        choices.extend(
            others
                .iter()
                .map(|(other, _)| other.layout.as_options(options)),
        );
    }
    ask(
        question,
        working(choices, &[(head, purpose)], &|_| Some(false)),
        options,
    )
}

pub fn ask(mut question: Question, choices: Vec<ReadOptions>, options: &ReadOptions) -> Error {
    question.answers = choices
        .iter()
        .map(|choice| choice.answer_beyond(options))
        .collect();
    question.answers.dedup();
    question.into()
}

/// The first `choices` under which every input can be read, each completed by the answers to any
/// further question.
pub fn working(
    choices: Vec<ReadOptions>,
    inputs: &[FileToRead],
    fits: JoinTest,
) -> Vec<ReadOptions> {
    let complete = |options: ReadOptions| {
        let (mut runs, mut is_distance, mut swapped) = (Vec::new(), false, None);
        for &(head, purpose) in inputs {
            match choose_on(usize::MAX, (head, purpose), &options) {
                Ok(Choice::Sure(layout)) => {
                    let Some(run) = DryRun::of(head, &layout, &options)
                        .ok()
                        .filter(|run| run.would_succeed)
                    else {
                        return Vec::new();
                    };
                    is_distance |= layout.scale().is_distance;
                    swapped = swapped.or(layout.swapped_labels());
                    runs.extend(
                        matches!(purpose, Purpose::Trials | Purpose::OneClass(_)).then_some(run),
                    );
                }
                Ok(Choice::Unsure(_, further)) => return working(further, inputs, fits),
                Err(_) => return Vec::new(),
            }
        }
        let Some(is_reversed) = fits(&options) else {
            return Vec::new();
        };
        if options.direction.is_some()
            || is_distance
            || !(is_reversed || DryRun::seem_reversed(&runs, &Memory::new(usize::MAX)))
        {
            return vec![options];
        }
        let [distance, similarity] =
            [Direction::Distance, Direction::Similarity].map(|direction| ReadOptions {
                direction: Some(direction),
                ..options.clone()
            });
        let swapped = swapped.map(|values| ReadOptions {
            label_values: Some(values),
            ..options
        });
        [Some(distance), swapped, Some(similarity)]
            .into_iter()
            .flatten()
            .collect()
    };
    // If there are too many answers, those about the direction give way to other layouts, last
    // first.
    let mut readings: Vec<_> = choices
        .into_iter()
        .map(complete)
        .filter(|answers| !answers.is_empty())
        .take(MOST_ANSWERS)
        .collect();
    while readings.iter().map(Vec::len).sum::<usize>() > MOST_ANSWERS {
        readings
            .iter_mut()
            .max_by_key(|answers| answers.len())
            .and_then(Vec::pop);
    }
    readings.concat()
}

fn choose(input: FileToRead, options: &ReadOptions) -> Result<Choice> {
    // More rows often resolve what the first ones leave ambiguous.
    match choose_on(SAMPLE_ROWS, input, options)? {
        Choice::Unsure(..) => choose_on(usize::MAX, input, options),
        sure => Ok(sure),
    }
}

/// Chooses from the first `rows` rows, under the first separator that allows any layout.
fn choose_on(rows: usize, (head, purpose): FileToRead, options: &ReadOptions) -> Result<Choice> {
    let under = |&separator| {
        choose_by(
            head,
            profile(head, separator, rows, purpose, options),
            purpose,
            options,
        )
    };
    let mut attempts = head.separators.iter().map(under);
    let first = attempts.next().expect("there is always a separator");
    let fits = |attempt: &Result<Choice>| match attempt {
        Ok(Choice::Unsure(_, choices)) => !choices.is_empty(),
        other => other.is_ok(),
    };
    if fits(&first) {
        first
    } else {
        attempts.find(fits).unwrap_or(first)
    }
}

pub fn profile(
    head: &Head,
    separator: Separator,
    rows: usize,
    purpose: Purpose,
    options: &ReadOptions,
) -> Profile {
    let table = options.table(purpose);
    let others = options
        .score_column
        .iter()
        .chain(&options.attributes)
        .chain(options.conditions.iter().map(|c| &c.column))
        .map(String::as_str);
    let is_name = |heading: &str| {
        is_known_heading(heading)
            || table
                .columns
                .as_ref()
                .is_some_and(|columns| columns.names(heading))
            || others
                .clone()
                .any(|name| normalise(name) == normalise(heading))
    };
    let rule = HeaderRule {
        given: table.has_header,
        is_name: &is_name,
        is_value: &is_label_word,
    };
    // The scores of the other systems say nothing of this one's, and there may be thousands.
    let are_own: Vec<_> = others.clone().map(normalise).collect();
    let of_others: foldhash::HashSet<_> = options
        .score_columns
        .iter()
        .map(|name| normalise(name))
        .filter(|name| !are_own.contains(name))
        .collect();
    let is_of_another = |column: usize, heading: &str| {
        let names = [normalise(heading), (column + 1).to_string()];
        names.iter().any(|name| of_others.contains(name))
            && !names.iter().any(|name| are_own.contains(name))
    };
    let has_others = options.score_column.is_some() && purpose != Purpose::TrialList;
    Profile::ignoring(
        &head.name,
        head.sample(separator, rows),
        rule,
        |column, heading| has_others && is_of_another(column, heading),
    )
}

fn choose_by(
    head: &Head,
    profile: Profile,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Choice> {
    let base = Layout::new(profile, purpose, options)?;
    if let Some((cause, choices)) = questions::about(&base, options) {
        return Ok(Choice::Unsure(
            base.profile.question(cause, Vec::new()),
            choices,
        ));
    }
    if options.flatten {
        let is_flat = base
            .profile
            .columns
            .iter()
            .all(|column| column.content != Content::Text);
        ensure!(
            is_flat,
            error!(InvalidValue, "not every field is a score").at(&head.name)
        );
        return Ok(Choice::Sure(Box::new(base)));
    }
    let all = candidates(&base, options.needs_classes(purpose));
    let evidence = all.first().map_or(Evidence::Guess, |best| best.evidence);
    let (leaders, weaker) =
        all.split_at(all.partition_point(|candidate| candidate.evidence == evidence));
    if let Some(candidate) = only_reading(head, leaders) {
        let mut layout = candidate.layout.clone();
        layout.find_group_and_filter(options);
        return Ok(Choice::Sure(Box::new(layout)));
    }
    let mut offers = try_each(
        head,
        if evidence < Evidence::Words || weaker.is_empty() {
            &all
        } else {
            leaders
        },
    );
    if let (Some(best), []) = (all.first(), &offers[..])
        && best.is_sure
    {
        // No layout can decode the sample, so the error of the likeliest is reported.
        DryRun::of(head, &best.layout, options)?;
    }
    if offers.iter().any(|(_, run)| run.has_both_classes()) {
        // Sorted labels may show only one class, but ids that never agree cannot give the classes.
        offers.retain(|(offer, run)| {
            run.has_both_classes() || offer.layout.has(Role::Label) || offer.is_sure
        });
    }
    let mut choices: Vec<_> = offers
        .iter()
        .map(|(offer, _)| offer.layout.as_options(options))
        .collect();
    if purpose == Purpose::TrialList && evidence == Evidence::Guess && !options.mates_only {
        choices.truncate(MOST_ANSWERS - 2);
        choices.extend(questions::mates_only(&base, options));
    }
    Ok(Choice::Unsure(questions::explain(&base, leaders), choices))
}

/// Every layout that fits the table, from the strongest evidence down.
fn candidates(base: &Layout, needs_classes: bool) -> Vec<Candidate> {
    let mut sources = if needs_classes {
        class_columns::sources(base)
    } else {
        vec![Candidate::new(base, &[], Evidence::Stated)]
    };
    sources.sort_by_key(|source| Reverse(source.evidence));
    let mut scored: Vec<_> = sources
        .iter()
        .take(MOST_DRY_RUNS)
        .flat_map(|source| score_column::with_each(source).into_iter().enumerate())
        .collect();
    // Each source is offered with its likeliest score before any is with its next.
    scored.sort_by_key(|(place, candidate)| (Reverse(candidate.evidence), *place));
    scored
        .into_iter()
        .take(4 * MOST_DRY_RUNS)
        .flat_map(|(_, candidate)| id_columns::with_roles(candidate))
        .collect()
}

/// What gives a layout its classes: a column with the meaning of its values, or two columns.
fn class_source(layout: &Layout) -> (Vec<Option<usize>>, Option<&LabelValues>) {
    let roles = if layout.has(Role::Label) {
        &[Role::Label][..]
    } else {
        &[Role::Model, Role::Subject]
    };
    (
        roles.iter().map(|&role| layout.column(role)).collect(),
        layout.label_values.as_ref(),
    )
}

/// The first sure layout among the `leaders`, unless another also works and gives other trials.
fn only_reading<'a>(head: &Head, leaders: &'a [Candidate]) -> Option<&'a Candidate> {
    if let [only] = leaders {
        return only.is_sure.then_some(only);
    }
    let mut working = try_each(head, leaders);
    working.retain(|(_, run)| run.would_succeed);
    // A damaged row in the likeliest layout is no reason to take another.
    let likeliest = leaders.iter().find(|leader| leader.is_sure)?;
    DryRun::of(head, &likeliest.layout, &ReadOptions::default()).ok()?;
    match working[..] {
        [(only, _)] if only.is_sure => Some(only),
        [] => Some(likeliest),
        _ => None,
    }
}

/// The candidates that decode the sample, keeping one of any that give the same trials.
fn try_each<'a>(head: &Head, candidates: &'a [Candidate]) -> Vec<(&'a Candidate, DryRun)> {
    let mut passed: Vec<(&Candidate, DryRun)> = Vec::new();
    for candidate in candidates.iter().take(MOST_DRY_RUNS) {
        let Ok(run) = DryRun::of(head, &candidate.layout, &ReadOptions::default()) else {
            continue;
        };
        match passed.iter_mut().find(|(_, earlier)| earlier.is_like(&run)) {
            Some((earlier, _)) if !earlier.is_sure && earlier.evidence == candidate.evidence => {
                *earlier = candidate
            }
            Some(_) => {}
            None => passed.push((candidate, run)),
        }
    }
    passed
}
