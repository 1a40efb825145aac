//! What needs the trials of several systems side by side: fusion, and changed decisions.

use crate::analysis::exports::write_trials;
use crate::analysis::findings::{Findings, KeptTrials};
use crate::analysis::measure::changes::Decisions;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::measure::{changes, system};
use crate::analysis::plan::Plan;
use crate::error::{Result, ensure};
use crate::input::Files;
use crate::input::host::Export;
use crate::metrics::direction::Direction;
use crate::metrics::fitting::fusion::{Fuse, Fusion};
use crate::options::choice_name;
use crate::report::result_row::result_name;
use crate::report::{Entry, Listing, Report, Set, Unit};
use crate::scores::measure::aligned;
use crate::scores::measure::replay::Replay;
use crate::scores::options::MetricOptions;

/// The fit takes time in the square of their number.
const MOST_SYSTEMS: usize = 100;

/// One set of every system, in the order of the first one's trials.
struct Joined {
    first: KeptTrials,
    scores: Vec<Vec<f64>>,
    /// Of each system, its threshold and the direction of its own scores.
    points: Vec<(f64, Direction)>,
}

/// Adds the fused system to `systems`, and the changed trials to the listings of each.
pub fn join(
    systems: &mut Vec<Findings>,
    options: &MetricOptions,
    plan: &Plan,
    files: &Files,
    report: &mut Report,
) -> Result<()> {
    if !plan.joins_systems {
        return Ok(());
    }
    let names: Vec<_> = systems
        .iter()
        .map(|system| system.results[0].system.clone())
        .collect();
    let set_count = systems.first().map_or(0, |first| first.kept.len());
    ensure!(
        (2..=MOST_SYSTEMS).contains(&names.len())
            && systems.iter().all(|system| system.kept.len() == set_count),
        MissingOption,
        "{} needs from 2 to {MOST_SYSTEMS} systems, all with the same sets",
        if options.changes.is_some() {
            "--changes"
        } else {
            "--fuse"
        }
    );
    let mut sets = Vec::new();
    for _ in 0..set_count {
        sets.push(Joined::new(
            systems
                .iter_mut()
                .map(|system| system.kept.remove(0))
                .collect(),
            &names,
        )?);
    }
    if let Some(most) = options.changes {
        for (index, system) in systems.iter_mut().enumerate().skip(1) {
            system.listings.extend(
                sets.iter()
                    .map(|set| set.changes(index, &names, set_count > 1, most)),
            );
        }
    }
    if let Some(method) = options.benchmarks.fuse {
        let numbered = (2..).map(|number| format!("fusion ({number})"));
        let name = std::iter::once("fusion".to_owned())
            .chain(numbered)
            .find(|name| !names.contains(name));
        let name = name.expect("there is no end to the numbers");
        systems.push(fuse(method, &name, &sets, &names, plan, files)?);
        report.set("fuse", choice_name(method));
        report.view.short_names.insert(name.clone(), name);
    }
    Ok(())
}

impl Joined {
    fn new(mut kept: Vec<KeptTrials>, names: &[String]) -> Result<Self> {
        let points = kept
            .iter()
            .map(|system| (system.threshold, system.direction))
            .collect();
        let first = kept.remove(0);
        let mut scores = vec![first.table.scores.clone()];
        for (other, name) in kept.into_iter().zip(&names[1..]) {
            scores.push(aligned::scores_of(
                (name, &other.table),
                (&names[0], &first.table),
            )?);
        }
        Ok(Self {
            first,
            scores,
            points,
        })
    }

    fn changes(&self, system: usize, names: &[String], names_set: bool, most: usize) -> Listing {
        let name = result_name(&names[system], self.first.set.filter(|_| names_set), None);
        let [before, after] = [(0, &names[0]), (system, &name)].map(|(index, name)| Decisions {
            name,
            scores: &self.scores[index],
            threshold: self.points[index].0,
            direction: self.points[index].1,
        });
        changes::listing(&self.first.table, &before, &after, most)
    }
}

fn fuse(
    method: Fuse,
    name: &str,
    sets: &[Joined],
    names: &[String],
    plan: &Plan,
    files: &Files,
) -> Result<Findings> {
    let fusion = Fusion::fit(method, &sets[0].first.table.classes, &sets[0].scores, names)?;
    let scores: Vec<_> = sets.iter().map(|set| fusion.scores(&set.scores)).collect();
    let mut sources = Vec::new();
    for (Joined { first, .. }, scores) in sets.iter().zip(&scores) {
        let table = &first.table;
        files.export(Export::FusedScores(first.set.unwrap_or(Set::Dev)), &|out| {
            write_trials(table, scores, out)
        })?;
        sources.push((
            first.set,
            Replay {
                name: names.join(" + "),
                table,
                scores,
            },
        ));
    }
    let plan = Plan {
        is_distance: false,
        calibrates: plan.calibrates && method == Fuse::Mean,
        joins_systems: false,
        ..plan.clone()
    };
    let mut inputs = sources
        .iter()
        .map(|(set, source)| SetInput::new(*set, source));
    let dev = inputs.next().expect("every system has a set");
    let mut findings = system::evaluate(name, dev, inputs.next(), &plan)?;

    let weights = fusion
        .weights
        .iter()
        .zip(&sets[0].points)
        .map(|(&weight, (_, direction))| direction.orient(weight));
    let terms = names
        .iter()
        .map(String::as_str)
        .zip(weights)
        .chain([("(offset)", fusion.offset)]);
    findings.listings.push(Listing {
        code: "fusion",
        title: format!("Weights in {name}"),
        columns: vec!["System", "Weight"],
        rows: terms
            .map(|(term, weight)| {
                vec![
                    Entry::Text(term.to_owned()),
                    Entry::Number(weight, Unit::Number),
                ]
            })
            .collect(),
    });
    Ok(findings)
}
