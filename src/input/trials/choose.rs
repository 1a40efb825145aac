//! Using the one reading that the evidence leaves, or else asking which is meant.

use crate::error::question::MOST_ANSWERS;
use crate::error::{Error, Question, Result, ensure, error};
use crate::input::tables::header::{HeaderRule, normalise};
use crate::input::tables::profile::{Content, Profile};
use crate::input::trials::candidates::{Candidate, Evidence};
use crate::input::trials::labels::{LabelValues, is_label_word};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::rehearsal::DryRun;
use crate::input::trials::roles::{Role, is_known_heading};
use crate::input::trials::{ambiguity, attack_types, candidates};
use crate::input::{Head, SAMPLE_ROWS, Separator};

/// Trying a reading takes a pass over the sample, so only the likeliest are tried.
const MOST_REHEARSALS: usize = 64;

/// The start of a file, and what it is read for.
pub type Input<'a> = (&'a Head, Purpose);

enum Choice {
    Sure(Box<Layout>),
    /// The question has no answers yet. Each of the options settles it, though perhaps not the next
    /// one.
    Unsure(Question, Vec<ReadOptions>),
}

/// The layouts of files that are read together, or one question whose answers settle them all.
pub fn layouts(inputs: &[Input], options: &ReadOptions) -> Result<Vec<Layout>> {
    layouts_checked_by(inputs, options, &|_| true)
}

/// The same, where an answer must also pass a test of how the files go together.
pub fn layouts_checked_by(
    inputs: &[Input],
    options: &ReadOptions,
    fits: &dyn Fn(&ReadOptions) -> bool,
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

/// A question that offers the readings other than `layout`, which has turned out to be wrong.
pub fn ask_again(head: &Head, layout: &Layout, options: &ReadOptions, question: Question) -> Error {
    let (purpose, mut choices) = (layout.purpose, Vec::new());
    let profile = profile(head, layout.profile.separator, usize::MAX, purpose, options);
    if let Ok(base) = Layout::new(profile, purpose, options) {
        let mut others = rehearse(head, candidates::list(&base, true));
        others.retain(|(other, rehearsal)| {
            rehearsal.has_both_classes() && class_source(&other.layout) != class_source(layout)
        });
        choices.extend(
            others
                .iter()
                .map(|(other, _)| other.layout.as_options(options)),
        );
    }
    ask(
        question,
        working(choices, &[(head, purpose)], &|_| true),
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
fn working(
    choices: Vec<ReadOptions>,
    inputs: &[Input],
    fits: &dyn Fn(&ReadOptions) -> bool,
) -> Vec<ReadOptions> {
    let complete = |options: ReadOptions| {
        for &(head, purpose) in inputs {
            match choose_on(usize::MAX, (head, purpose), &options) {
                Ok(Choice::Sure(layout))
                    if DryRun::of(head, &layout, &options).is_ok_and(|r| r.would_succeed) => {}
                Ok(Choice::Unsure(_, further)) => return working(further, inputs, fits),
                _ => return Vec::new(),
            }
        }
        if fits(&options) {
            vec![options]
        } else {
            Vec::new()
        }
    };
    choices
        .into_iter()
        .flat_map(complete)
        .take(MOST_ANSWERS)
        .collect()
}

fn choose(input: Input, options: &ReadOptions) -> Result<Choice> {
    // More rows often show what the first ones leave open.
    match choose_on(SAMPLE_ROWS, input, options)? {
        Choice::Unsure(..) => choose_on(usize::MAX, input, options),
        sure => Ok(sure),
    }
}

/// Judges by so many rows, under the first separator that leaves any reading.
fn choose_on(rows: usize, (head, purpose): Input, options: &ReadOptions) -> Result<Choice> {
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
    Profile::new(&head.name, head.sample(separator, rows), rule)
}

fn choose_by(
    head: &Head,
    profile: Profile,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<Choice> {
    let base = Layout::new(profile, purpose, options)?;
    if let Some((cause, choices)) = ambiguity::about(&base, options) {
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
    let needs_classes =
        purpose == Purpose::Trials || (purpose == Purpose::TrialList && !options.mates_only);
    let all = candidates::list(&base, needs_classes);
    if let Some(candidate) = settle(head, &all) {
        let mut layout = candidate.layout.clone();
        layout.find_group_and_filter(options);
        return Ok(Choice::Sure(Box::new(layout)));
    }
    let mut offers = rehearse(head, all.clone());
    if let (Some(best), []) = (all.first(), &offers[..])
        && best.is_usable
    {
        // No reading gets through the sample, so the fault of the likeliest is the thing to report.
        DryRun::of(head, &best.layout, options)?;
    }
    let floor = all
        .first()
        .map_or(Evidence::Guess, |best| best.class_evidence);
    offers.retain(|(offer, _)| floor < Evidence::Words || offer.class_evidence == floor);
    if offers
        .iter()
        .any(|(_, rehearsal)| rehearsal.has_both_classes())
    {
        // Labels may be sorted, but ids that never agree are no source of classes.
        offers.retain(|(offer, rehearsal)| {
            rehearsal.has_both_classes()
                || offer.layout.has(Role::Label)
                || (offer.layout.known.is_some() && offer.class_evidence == floor)
        });
    }
    let mut choices: Vec<_> = offers
        .iter()
        .map(|(offer, _)| offer.layout.as_options(options))
        .collect();
    if purpose == Purpose::TrialList && floor == Evidence::Guess && !options.mates_only {
        choices.truncate(MOST_ANSWERS - 2);
        choices.extend(ambiguity::mates_only(&base, options));
    }
    Ok(Choice::Unsure(ambiguity::explain(&base, &all), choices))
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

/// The candidate that has no rival, or none that gives other trials.
fn settle<'a>(head: &Head, all: &'a [Candidate]) -> Option<&'a Candidate> {
    let best = all.first()?;
    let is_outranked = |candidate: &Candidate| {
        candidate.class_evidence < best.class_evidence
            || all.iter().any(|other| {
                class_source(&other.layout) == class_source(&candidate.layout)
                    && other.score_evidence > candidate.score_evidence
            })
    };
    let (rivals, weaker): (Vec<_>, Vec<_>) = all
        .iter()
        .take(MOST_REHEARSALS)
        .partition(|candidate| !is_outranked(candidate));
    // A label wins over ids that agree with it.
    let chosen = *rivals
        .iter()
        .filter(|rival| rival.is_usable)
        .min_by_key(|rival| !rival.layout.has(Role::Label))?;
    let rests_on_values = chosen.class_evidence.min(chosen.score_evidence) <= Evidence::Values;
    if rivals.len() == 1 && (weaker.is_empty() || !rests_on_values) {
        return Some(chosen);
    }
    let rehearse =
        |candidate: &Candidate| DryRun::of(head, &candidate.layout, &ReadOptions::default()).ok();
    let Some(ours) = rehearse(chosen) else {
        return (rivals.len() == 1).then_some(chosen);
    };
    let is_rival = |other: &&Candidate| {
        rehearse(other).is_some_and(|theirs| theirs.would_succeed && !theirs.is_like(&ours))
    };
    // Flags that split the scores without a single error may be decisions.
    let may_be_decisions = chosen.layout.has(Role::Label) && ours.separation() == 0.5;
    let does_far_better = |other: &&Candidate| {
        let has_other_classes = class_source(&other.layout) != class_source(&chosen.layout);
        // Numeric ids that agree by chance are well told apart by a third id.
        let is_chance = chosen.layout.known.is_some() && other.score_evidence == Evidence::Guess;
        if has_other_classes && (chosen.class_evidence > Evidence::Values || is_chance) {
            return false;
        }
        // In a sorted file, the true labels are still all the same. A key of three columns has no
        // room for others.
        if other.class_evidence == Evidence::Slight
            && has_other_classes
            && other.layout.has(Role::Label)
            && chosen.layout.has(Role::Label)
        {
            let has_room = chosen.layout.purpose == Purpose::Trials || chosen.layout.width > 3;
            return has_room && !chosen.layout.profile.is_complete && !ours.is_significant();
        }
        let Some(theirs) = rehearse(other) else {
            return false;
        };
        theirs.separates_far_better_than(&ours)
            || (has_other_classes
                && may_be_decisions
                && theirs.is_significant()
                && theirs.separation() < 0.5)
    };
    let has_rival = rivals
        .iter()
        .filter(|rival| !std::ptr::eq(**rival, chosen))
        .any(is_rival);
    let is_beaten = rests_on_values && weaker.iter().any(does_far_better);
    (!has_rival && !is_beaten).then_some(chosen)
}

/// The candidates that get through the sample, and give trials of their own. Of those with equal
/// evidence, the one that separates the classes best comes first.
fn rehearse(head: &Head, candidates: Vec<Candidate>) -> Vec<(Candidate, DryRun)> {
    let rehearse = |candidate: Candidate| {
        let rehearsal = DryRun::of(head, &candidate.layout, &ReadOptions::default()).ok()?;
        Some((candidate, rehearsal))
    };
    let mut passed: Vec<_> = candidates
        .into_iter()
        .take(MOST_REHEARSALS)
        .filter_map(rehearse)
        .collect();
    passed.sort_by(|(a, ours), (b, theirs)| {
        let by_evidence =
            (b.class_evidence, b.score_evidence).cmp(&(a.class_evidence, a.score_evidence));
        let by_separation = theirs.separation().total_cmp(&ours.separation());
        theirs
            .is_significant()
            .cmp(&ours.is_significant())
            .then(by_evidence)
            .then(by_separation)
    });
    let mut distinct: Vec<(Candidate, DryRun)> = Vec::new();
    for (candidate, rehearsal) in passed {
        if !distinct
            .iter()
            .any(|(_, earlier)| earlier.is_like(&rehearsal))
        {
            distinct.push((candidate, rehearsal));
        }
    }
    distinct
}
