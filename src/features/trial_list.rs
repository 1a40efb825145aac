//! Evaluating a system on listed trials, as if their scores came from a file.

use std::path::Path;

use crate::analysis::exports::write_trials;
use crate::analysis::findings::Findings;
use crate::analysis::measure::system;
use crate::analysis::measure::trial_set::SetInput;
use crate::analysis::plan::Plan;
use crate::error::{Error, Result, ensure};
use crate::features::measure::listed::score_pairs;
use crate::features::measure::samples::Matchup;
use crate::features::read::directory::Directory;
use crate::features::read::system::System;
use crate::input::Files;
use crate::input::host::Export;
use crate::report::Set;
use crate::scores::read::listed::PairScorer;
use crate::scores::read::reader::Reader;
use crate::scores::read::sets::Sets;
use crate::trials::collect::collector::{Collected, Collecting, Needs};
use crate::trials::source::TrialSource;
use crate::trials::table::{Keep, TrialTable};

/// `number` is the system's place among them all. `keys` has the trials of dev, and perhaps of eval.
pub fn evaluate(
    files: &Files,
    (number, name): (usize, &str),
    system: &System,
    keys: &[&Path],
    sets: &Sets,
    plan: &Plan,
) -> Result<Findings> {
    let matchup = system.matchup();
    ensure!(
        !files.host().wants(Export::TopMatches(number)),
        Error::conflict("trials", "top_matches")
    );
    let models = Directory::new(matchup.gallery.matrix.row_names())?;
    let probes = (!matchup.leaves_one_out())
        .then(|| Directory::new(matchup.probes.matrix.row_names()))
        .transpose()?;
    let scorer = Scorer {
        matchup,
        models: &models,
        probes: probes.as_ref().unwrap_or(&models),
    };
    let sources: Vec<_> = Set::BOTH
        .into_iter()
        .zip(keys)
        .map(|(set, key)| {
            (
                set,
                ListedTrials {
                    scorer: &scorer,
                    reader: sets.reader(0, set),
                    key,
                },
            )
        })
        .collect();

    if files.host().wants(Export::PairScores(number)) {
        let collecting = Collecting::new(
            Needs {
                trial_table: Some(Keep::IDS),
                ..Needs::default()
            },
            &plan.memory,
        );
        let parts = sources
            .iter()
            .map(|(_, source)| source.collect(&collecting))
            .collect::<Result<_>>()?;
        if let Some(table) =
            TrialTable::in_order(Collected::of_files(parts)?.trial_tables, &plan.memory)?
        {
            files.export(Export::PairScores(number), &|out| {
                write_trials(&table, &table.scores, out)
            })?;
        }
    }
    let mut inputs = sources
        .iter()
        .map(|(set, source)| SetInput::new(Some(*set), source));
    system::evaluate(
        name,
        inputs.next().expect("there is a key"),
        inputs.next(),
        plan,
    )
}

struct Scorer<'a> {
    matchup: Matchup<'a>,
    models: &'a Directory,
    probes: &'a Directory,
}

impl PairScorer for Scorer<'_> {
    #[inline(always)]
    fn find_model(&self, id: &[u8]) -> Result<u32> {
        self.models.find(id)
    }

    #[inline(always)]
    fn find_probe(&self, id: &[u8]) -> Result<u32> {
        self.probes.find(id)
    }

    fn score(&self, pairs: &[[u32; 2]], scores: &mut [f64]) {
        score_pairs(self.matchup, pairs, scores);
    }
}

struct ListedTrials<'a> {
    scorer: &'a Scorer<'a>,
    reader: &'a Reader,
    key: &'a Path,
}

impl TrialSource for ListedTrials<'_> {
    fn name(&self) -> String {
        self.scorer.matchup.gallery.matrix.source.clone()
    }

    fn collect(&self, collecting: &Collecting) -> Result<Collected> {
        self.reader.read_listed(self.key, self.scorer, collecting)
    }
}
