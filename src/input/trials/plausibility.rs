//! Checking what was read, and stopping if it cannot be a system's true result.

use crate::error::{Question, Result, bail, ensure, error};
use crate::input::trials::choose;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::roles::{Meaning, Role};
use crate::input::trials::scan::ReadSet;
use crate::input::{Files, Head};
use crate::metrics::class::Class;
use crate::metrics::sweep::{ClassScores, Sorted, sort_key};
use crate::trials::collect::collector::Collected;

impl ReadSet {
    /// Checks what the set called `name` gave, and records how it was read.
    pub fn conclude(
        self,
        collected: &Collected,
        name: &str,
        options: &ReadOptions,
        files: &Files,
    ) -> Result<()> {
        check(collected, name, self.classes_from.as_ref(), options)?;
        for mut reading in self.readings {
            if collected.impostors_are_genuine {
                reading.layout += ", with all bona fide rows against the attacks";
            } else if collected.attacks_are_impostors {
                reading.layout += ", with the attacks as impostors";
            }
            files.record(reading);
        }
        Ok(())
    }
}

/// `name` is what messages call the set. `classes_from` is the file that gave the classes, if one
/// did.
fn check(
    collected: &Collected,
    name: &str,
    classes_from: Option<&(Head, Layout)>,
    options: &ReadOptions,
) -> Result<()> {
    if let Some(class) = [Class::Genuine, Class::Impostor]
        .into_iter()
        .find(|&class| {
            collected.valid(class) == 0 && (class == Class::Genuine || !options.are_candidates)
        })
    {
        let kind = class.name();
        ensure!(
            collected.failed(class) == 0,
            error!(
                InsufficientData,
                "every {kind} comparison failed (nan), so there are no error rates"
            )
            .at(name)
        );
        let among = if options.conditions.is_empty() {
            ""
        } else {
            " among the rows that --where keeps"
        };
        let Some((head, layout)) =
            classes_from.filter(|(_, layout)| layout.purpose == Purpose::Trials)
        else {
            bail!(
                InsufficientData,
                "{name} has no {kind} scores{among}; error rates need both classes"
            );
        };
        let cause = format!(
            "there are no {kind} scores{among} when it is read as {}",
            layout.reading().layout
        );
        let hint = if layout.has(Role::Label) {
            "Error rates need both classes."
        } else {
            "A row is genuine when its model and subject are the same text, so 1 is not 1.0. For \
             other classes, use --columns or --dev-keys."
        };
        let question = Question {
            hint: Some(hint),
            ..layout.profile.question(cause, Vec::new())
        };
        return Err(choose::ask_again(head, layout, options, question));
    }
    let Some((head, layout)) = classes_from.filter(|_| !options.are_candidates) else {
        return Ok(());
    };
    let [genuine, impostor] =
        [Class::Genuine, Class::Impostor].map(|class| collected.scores(class));
    let is_only = |scores: &ClassScores, values: &[f64]| {
        scores.range().iter().all(|score| values.contains(score))
    };
    if layout.purpose == Purpose::TrialList
        && is_only(genuine, &[1.0])
        && is_only(impostor, &[0.0, -1.0])
    {
        bail!(
            error!(
                Implausible,
                "every score is the label that the key {} gives it; is this the key file, and not \
                 a system's scores?",
                head.name
            )
            .at(name)
        );
    }
    if let Some(label) = layout.column(Role::Label)
        && could_be_decisions(layout, label)
        && (is_one_cut(impostor, genuine) || is_one_cut(genuine, impostor))
    {
        let cause = format!(
            "the classes in {} are exactly what one threshold on the scores gives, so they seem \
             to be a system's decisions and not the true labels",
            layout.profile.mention(label)
        );
        let hint = "Give the true classes with --dev-keys or --eval-keys. If these are true, \
                    confirm that by naming the `label` with --columns.";
        let question = Question {
            hint: Some(hint),
            ..layout.profile.question(cause, Vec::new())
        };
        return Err(choose::ask_again(head, layout, options, question));
    }
    Ok(())
}

/// Whether the labels are beside the scores in text, and neither the user nor a heading confirms
/// that they are true labels.
fn could_be_decisions(layout: &Layout, label: usize) -> bool {
    let profile = &layout.profile;
    let is_array = profile.is_typed && !profile.has_names();
    layout.purpose == Purpose::Trials
        && !layout.is_given(Role::Label)
        && !is_array
        && !matches!(
            Meaning::of(&profile.columns[label].heading),
            Meaning::Label | Meaning::ReversedLabel
        )
}

/// Whether one threshold reproduces the labels exactly, with scores as dense there as around it.
///
/// Classes that are truly separated thin out towards each other, so the innermost quarter of the
/// nearest scores spans most of their range. In one thresholded distribution, it spans a quarter.
fn is_one_cut(low: &ClassScores, high: &ClassScores) -> bool {
    const NEAREST: usize = 32;
    if low.range()[1] >= high.range()[0] {
        return false;
    }
    let falling =
        std::iter::successors(low.place(u64::MAX).previous, |&key| low.place(key).previous);
    let rising = std::iter::successors(high.place(0).next, |&key| high.place(key + 1).next);
    let below: Vec<_> = falling.take(NEAREST).map(sort_key::score).collect();
    let above: Vec<_> = rising.take(NEAREST).map(sort_key::score).collect();
    let count = below.len().min(above.len());
    let span = |nearest: usize| above[nearest - 1] - below[nearest - 1];
    count >= 8 && span(count).is_finite() && span(count / 4) < 0.45 * span(count)
}
