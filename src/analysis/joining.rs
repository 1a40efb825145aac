//! Analyses that need several systems' trials side by side: fusion and changed decisions.

use crate::analysis::findings::{Findings, KeptTrials};
use crate::analysis::measure::changes::Decisions;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::measure::{changes, system};
use crate::analysis::plan::Plan;
use crate::error::{Result, ensure};
use crate::input::host::Export;
use crate::metrics::fitting::fusion::{Fuse, Fusion};
use crate::options::choice_name;
use crate::report::result_row::result_name;
use crate::report::{Entry, Listing, Report, Set, Unit};
use crate::trials::ids::LooseMatch;
use crate::trials::join::systems::align;
use crate::trials::table::TrialTable;

/// One set of every system, in the order of the first one's trials.
struct JoinedSet {
    table: TrialTable,
    /// Each system's scores, as they were measured.
    scores: Vec<Vec<f64>>,
    systems: Vec<KeptTrials>,
}

/// Puts the scores of the last of `systems` in the order of the first one's trials. Its own table
/// is then dropped, so that only two are ever held.
pub fn align_last(systems: &mut [Findings], plan: &Plan) -> Result<()> {
    let ([first, .., last], true) = (systems, plan.joins_systems) else {
        return Ok(());
    };
    ensure!(
        first.kept.len() == last.kept.len(),
        MissingOption,
        "--fuse and --changes need systems that all have the same sets"
    );
    let sets = |system: &Findings| -> Vec<_> {
        system
            .whole_sets()
            .map(|row| (row.system.clone(), row.source.clone()))
            .collect()
    };
    let names = sets(first).into_iter().zip(sets(last));
    for ((ours, theirs), ((name, source), (their_name, their_source))) in
        first.kept.iter().zip(&mut last.kept).zip(names)
    {
        let (table, other) = ours
            .table
            .as_ref()
            .zip(theirs.table.take())
            .expect("the plan keeps the trials");
        let aligned = align((&name, table), (&their_name, &other), plan.memory())?;
        if aligned.is_by_position && their_source != source {
            plan.files
                .add_to_reading(&their_source, format!("in the order of {source}"));
        }
        plan.files.record_loose_match(
            aligned
                .loose_match
                .map(|found| LooseMatch { source, ..found }),
        );
        theirs.aligned_scores = aligned.scores;
    }
    Ok(())
}

/// Adds the fused system to `systems`, and the changed trials to the listings of each.
pub fn join(systems: &mut Vec<Findings>, plan: &Plan, report: &mut Report) -> Result<()> {
    ensure!(
        systems
            .windows(2)
            .all(|pair| pair[0].has_only_searches == pair[1].has_only_searches),
        ConflictingOptions,
        "some systems have candidate lists, and others have every score; to take all as lists, \
         add --candidates"
    );
    if !plan.joins_systems {
        return Ok(());
    }
    let mut names: Vec<_> = systems
        .iter()
        .map(|system| system.results[0].system.clone())
        .collect();
    let set_count = systems.first().map_or(0, |first| first.kept.len());
    let mut sets: Vec<_> = (0..set_count)
        .map(|_| {
            JoinedSet::new(
                systems
                    .iter_mut()
                    .map(|system| system.kept.remove(0))
                    .collect(),
            )
        })
        .collect();
    if let Some(method) = plan.options.benchmarks.fuse {
        let numbered = (2..).map(|number| format!("fusion ({number})"));
        let name = std::iter::once("fusion".to_owned())
            .chain(numbered)
            .find(|name| !names.contains(name))
            .expect("there is no end to the numbers");
        let plan = &Plan {
            has_each_pair_once: systems[0].has_each_pair_once,
            ..plan.clone()
        };
        systems.push(fuse(method, &name, &mut sets, &names, plan)?);
        report.set("fuse", choice_name(method));
        report.view.short_names.insert(name.clone(), name.clone());
        names.push(name);
    }
    if let Some(most) = plan.options.changes {
        for (index, system) in systems.iter_mut().enumerate().skip(1) {
            system.listings.extend(
                sets.iter()
                    .map(|set| set.changes(index, &names, set_count > 1, most)),
            );
        }
    }
    Ok(())
}

impl JoinedSet {
    fn new(mut systems: Vec<KeptTrials>) -> Self {
        let table = systems[0].table.take().expect("the plan keeps the trials");
        systems[0].aligned_scores.clone_from(&table.scores);
        let scores = systems
            .iter_mut()
            .map(|system| std::mem::take(&mut system.aligned_scores))
            .collect();
        Self {
            table,
            scores,
            systems,
        }
    }

    fn changes(&self, system: usize, names: &[String], names_set: bool, most: usize) -> Listing {
        let name = result_name(
            &names[system],
            self.systems[0].set.filter(|_| names_set),
            None,
        );
        let [before, after] = [(0, &names[0]), (system, &name)].map(|(index, name)| Decisions {
            name,
            scores: &self.scores[index],
            threshold: self.systems[index].threshold,
            direction: self.systems[index].direction,
        });
        changes::listing(&self.table, &self.systems[0].shown, &before, &after, most)
    }
}

/// Evaluates the fusion as any other system is evaluated, and adds its scores to the `sets`.
fn fuse(
    method: Fuse,
    name: &str,
    sets: &mut [JoinedSet],
    names: &[String],
    plan: &Plan,
) -> Result<Findings> {
    let fusion = Fusion::fit(method, &sets[0].table.classes, &sets[0].scores, names)?;
    let fused: Vec<_> = sets.iter().map(|set| fusion.scores(&set.scores)).collect();
    // The trials have their attributes and their final classes already, and a logistic fusion is
    // calibrated.
    let plan = Plan {
        has_taken_steps: true,
        is_countermeasure: false,
        is_distance: false,
        calibrates: plan.calibrates && method == Fuse::Mean,
        joins_systems: false,
        ..plan.clone()
    };
    let mut findings = {
        let sources: Vec<_> = sets
            .iter()
            .zip(&fused)
            .map(|(set, scores)| {
                (
                    set.systems[0].set,
                    set.table.with_scores(names.join(" + "), scores),
                )
            })
            .collect();
        let inputs = sources.iter().map(|(set, source)| SetInput {
            shares_rows: true,
            export: Some(Export::FusedScores(set.unwrap_or(Set::Dev))),
            ..SetInput::new(*set, source)
        });
        system::evaluate(name, inputs.collect(), &plan)?
    };
    let weights = fusion
        .weights
        .iter()
        .zip(&sets[0].systems)
        .map(|(&weight, system)| system.direction.orient(weight));
    let terms = names
        .iter()
        .map(String::as_str)
        .zip(weights)
        .chain([("(offset)", fusion.offset)]);
    findings.listings.push(Listing::new(
        "fusion",
        format!("Weights in {name}"),
        ["System", "Weight"],
        terms
            .map(|(term, weight)| {
                vec![
                    Entry::Text(term.to_owned()),
                    Entry::Number(weight, Unit::Number),
                ]
            })
            .collect(),
    ));
    for ((set, mut scores), kept) in sets.iter_mut().zip(fused).zip(findings.kept.drain(..)) {
        if let Some(calibration) = kept.calibration {
            scores
                .iter_mut()
                .for_each(|score| *score = calibration.map(*score));
        }
        set.scores.push(scores);
        set.systems.push(kept);
    }
    Ok(findings)
}
