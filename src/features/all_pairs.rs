//! Evaluating a system on every probe against the whole gallery.

use super::measure::estimates::TILE;
use super::measure::every_pair::EveryPair;
use super::sample_attributes::SampleAttributes;
use crate::analysis::explain::rows::AllPairs;
use crate::analysis::findings::Findings;
use crate::analysis::measure::searches::SearchSet;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::measure::{searches, system};
use crate::analysis::plan::Plan;
use crate::analysis::publish::plots::Plot;
use crate::error::question::Answer;
use crate::error::{Doubt, Error, Question, Result, ensure};
use crate::features::exports;
use crate::features::measure::estimates::Estimates;
use crate::features::measure::factors::Precision;
use crate::features::measure::pairs::Pairs;
use crate::features::measure::samples::{Matchup, Measure};
use crate::features::measure::search::{self, Wanted};
use crate::features::measure::state::ProbeState;
use crate::features::measure::{verification, windows};
use crate::features::read::system::System;
use crate::input::Files;
use crate::input::host::Export;
use crate::input::spellings::{near_twins, near_twins_note};
use crate::metrics::direction::seems_reversed;
use crate::options::{choice_name, exclude};
use crate::report::Note;
use crate::support::names::Names;
use crate::support::parallel;
use crate::support::text::{counted, quoted};
use crate::trials::collect::collector::Needs;

/// `number` is the system's index.
pub fn evaluate(
    files: &Files,
    (number, name): (usize, &str),
    system: &System,
    verifies: bool,
    plan: &Plan,
) -> Result<Findings> {
    let (matchup, identities) = (system.matchup(), &system.identities);
    let attributes = SampleAttributes::new(plan, matchup, identities)?;
    let keeps = |probe: usize, sample: usize| attributes.keeps(probe, sample);
    let matchup = Matchup {
        filter: attributes.has_filter().then_some(&keeps),
        ..matchup
    };
    let notes = check(files, matchup, identities)?;

    let writes_matches = files.host().wants(Export::TopMatches(number));
    let wanted = Wanted::of(
        plan,
        if writes_matches {
            plan.highest_rank().min(matchup.gallery.len())
        } else {
            0
        },
    );
    let mut allowance = files
        .memory()
        .allowance("keeping the best matches of each probe");
    let bars = if wanted.precisions {
        matchup.count_mates()
    } else {
        0
    };
    allowance.hold(
        16 * (matchup.probes.len() * (wanted.matches + 128 * wanted.matches.min(1)) + bars),
    )?;

    let searches = !verifies || writes_matches || plan.rank_depth().is_some();
    let states = if searches {
        run_search(matchup, wanted, plan)?
    } else {
        Vec::new()
    };
    files.export(Export::TopMatches(number), &|out| {
        exports::write_top_matches(matchup, identities, &states, out)
    })?;
    files.export(Export::PairScores(number), &|out| {
        exports::write_scores(matchup, identities, verifies, out)
    })?;

    let (ranks, source) = (
        search::ranks(
            matchup,
            &states,
            identities,
            &attributes.groups_of_probes()?,
            wanted,
        ),
        matchup.gallery.matrix.source.clone(),
    );
    exclude(&[
        ("gallery_plot", plan.draws(Plot::Gallery)),
        ("calibrate", plan.calibrates),
    ])?;
    let count = |threshold: f64| count_false_matches(matchup, threshold, plan);
    let mut findings = if verifies {
        // Pooled trials have their own ranks, and a one-sided condition or group distinguishes (a,
        // b) from (b, a). These cases need each pair in both orders.
        let pools = plan.steps.pooling.is_some();
        let pairs = Pairs::new(
            matchup,
            identities,
            !pools && !attributes.is_one_sided() && !attributes.groups_by_one_side(),
            str::to_owned,
        );
        let every_pair = (plan.options.explain
            && !matchup.measure.is_given()
            && !pools
            && !attributes.is_one_sided())
        .then(|| EveryPair::new(matchup, identities));
        let by_counting = |needs: Needs| verification::collect(&pairs, needs, plan);
        let input = SetInput {
            ranks: (searches && !pools).then_some(ranks),
            count_false_matches: (!pools).then_some(&count),
            collect_by_counting: windows::suit(plan, matchup).then_some(&by_counting),
            all_pairs: every_pair.as_ref().map(|pairs| pairs as &dyn AllPairs),
            ..SetInput::new(None, &pairs)
        };
        Findings {
            has_each_pair_once: pairs.is_unordered,
            ..system::evaluate(name, vec![input], plan)?
        }
    } else {
        searches::evaluate(
            name,
            &[SearchSet {
                set: None,
                source,
                ranks,
                count_false_matches: Some(&count),
            }],
            plan,
        )?
    };
    findings.notes.splice(..0, notes);
    Ok(findings)
}

/// Each probe's number of non-mates, and how many of them score at least `threshold`.
fn count_false_matches(matchup: Matchup, threshold: f64, plan: &Plan) -> Result<Vec<[u64; 2]>> {
    let wanted = Wanted {
        depth: u32::MAX,
        precisions: false,
        unmated_scores: false,
        matches: 0,
        threshold: Some(threshold),
    };
    let states = run_search(matchup, wanted, plan)?;
    let non_mates = |probe: usize| match matchup.filter {
        Some(keeps) => (0..matchup.gallery.len())
            .filter(|&sample| !matchup.are_mates(probe, sample) && keeps(probe, sample))
            .count(),
        None => {
            matchup.gallery.len()
                - matchup
                    .gallery
                    .with_identity(matchup.probes.identities[probe])
                    .len()
        }
    };
    Ok(parallel::map(0..states.len(), |probe| {
        [non_mates(probe) as u64, states[probe].rivals[0].into()]
    }))
}

/// Searches with the cheapest estimates that decide most pairs.
pub fn run_search(matchup: Matchup, wanted: Wanted, plan: &Plan) -> Result<Vec<ProbeState>> {
    let mut allowance = plan.memory().allowance("matching the vectors");
    let mut estimates = |precision: Precision| {
        if matchup.measure.is_given() {
            return Ok(Estimates::of_given_scores(matchup));
        }
        allowance.hold(Estimates::bytes_needed(matchup, precision))?;
        Ok::<_, Error>(Estimates::new(matchup, precision, TILE))
    };
    if wanted.suits_bytes() {
        // Beyond this many exact scores, finer estimates would be faster.
        let most_scores = matchup.probes.len() * matchup.gallery.len() / 32;
        if let Some(states) = search::search(&estimates(Precision::Bytes)?, wanted, most_scores)? {
            return Ok(states);
        }
    }
    let states = search::search(&estimates(Precision::Single)?, wanted, usize::MAX)?;
    Ok(states.expect("it has no limit to pass"))
}

/// Fails if the probes cannot be matched with the gallery. Returns notes on lesser oddities.
fn check(files: &Files, matchup: Matchup, identities: &Names) -> Result<Vec<Note>> {
    let (probes, gallery) = (
        matchup.probes.matrix.source.clone(),
        matchup.gallery.matrix.source.clone(),
    );
    let (count, has_cameras) = (
        matchup.probes_in_gallery(),
        !matchup.gallery.cameras.is_empty(),
    );
    let first = matchup.gallery.identities[0];
    ensure!(
        matchup
            .gallery
            .identities
            .iter()
            .any(|&identity| identity != first),
        Implausible,
        "every sample of {gallery} has the identity {}, so each match would be right; check the \
         labels, and that --id-pattern does not match a folder's name",
        quoted(identities.get(first)[0])
    );
    let advice = if matchup.filter.is_some() {
        "a mate must meet --where"
    } else if has_cameras {
        "a mate must be from another camera"
    } else {
        "identities come from --labels, or from the names, whole or cut by --id-pattern"
    };
    let has_mates = (0..matchup.probes.len()).any(|probe| matchup.mates(probe).next().is_some());
    ensure!(
        has_mates,
        InsufficientData,
        "no sample of {probes} has another of its identity to find; {advice}"
    );

    if matchup.measure.is_given() && seems_backwards(matchup) {
        let other = if matchup.measure == Measure::Distances {
            Measure::Similarities
        } else {
            Measure::Distances
        };
        let cause = format!(
            "its mates score far worse than chance, so it may hold {0}; if so, change --metric to \
             {0}",
            choice_name(other)
        );
        files.ask(
            Doubt::ReversedScores,
            Question::new(&probes, cause, Vec::new()),
        )?;
    }
    let mut notes = Vec::new();
    if count > 0 {
        let cause = format!(
            "{} would find themselves in {gallery}",
            counted(count, "probe")
        );
        files.ask(
            Doubt::ProbesInGallery,
            Question::new(&probes, cause, Vec::new())
                .with_hint("To match each sample against all the others, leave out --probes."),
        )?;
        notes.push(Note::ProbesInGallery {
            probes,
            gallery: gallery.clone(),
            count,
        });
    }
    let spellings = (0..identities.len() as u32).map(|identity| identities.get(identity)[0]);
    notes.extend(near_twins(spellings).map(|twins| near_twins_note(&gallery, twins)));
    let cameras: foldhash::HashSet<_> = matchup.gallery.cameras.iter().collect();
    if has_cameras
        && !matchup
            .probes
            .cameras
            .iter()
            .any(|camera| cameras.contains(camera))
    {
        notes.push(Note::NoSharedCamera {
            gallery: gallery.clone(),
        });
    }
    // Two classes may be called 1 and -1.
    if (has_cameras || identities.len() > 2) && identities.find([b"-1"]).is_some() {
        files.ask(
            Doubt::JunkKept,
            Question::new(
                &gallery,
                "it has the identity -1, which marks junk in Market-1501",
                vec![Answer::default().with("junk", -1)],
            ),
        )?;
        notes.push(Note::JunkKept { gallery });
    }
    Ok(notes)
}

/// Whether sampled mated scores are clearly lower than sampled non-mated ones.
fn seems_backwards(matchup: Matchup) -> bool {
    let (mut random, mut wins, mut contests) = (fastrand::Rng::with_seed(0), 0.0, 0.0);
    for probe in (0..matchup.probes.len()).step_by(matchup.probes.len().div_ceil(2000)) {
        for mate in matchup.mates(probe).take(4) {
            let rival = random.usize(..matchup.gallery.len());
            if !matchup.are_mates(probe, rival) {
                wins += f64::from(matchup.score(probe, mate) >= matchup.score(probe, rival));
                contests += 1.0;
            }
        }
    }
    // Each contest uses one score of each class, so it has a third of the information that two
    // scores of a full sample have.
    seems_reversed(wins / contests, contests / 1.5, contests / 1.5)
}
