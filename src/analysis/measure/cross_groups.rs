//! The FMR between each two groups of subjects.

use std::collections::BTreeMap;

use crate::error::{Result, ensure};
use crate::report::{Entry, Listing, Unit};
use crate::scores::measure::groups::SubjectTable;
use crate::support::text::lossy;
use crate::trials::batch::Class;
use crate::trials::table::TrialTable;

pub fn listing(
    result: &str,
    table: &TrialTable,
    subjects: &SubjectTable,
    threshold: f64,
) -> Result<Listing> {
    // The false matches and the trials of each pair of groups.
    let mut counts = foldhash::HashMap::<_, (u64, u64)>::default();
    for trial in table
        .trials()
        .filter(|trial| trial.class == Class::Impostor && !trial.score.is_nan())
    {
        ensure!(
            !trial.model.is_empty() && !trial.subject.is_empty(),
            MissingColumn,
            "a table of subjects needs each score's model and subject; name them in --columns"
        );
        let pair = [
            subjects.group_of_subject(trial.model)?,
            subjects.group_of_subject(trial.subject)?,
        ];
        let (accepted, all) = counts.entry(pair).or_default();
        *accepted += if trial.score >= threshold {
            trial.count
        } else {
            0
        };
        *all += trial.count;
    }
    counts.retain(|pair, _| !pair.iter().any(|group| matches!(*group, b"" | b"-")));
    let row = |([model, probe], (accepted, all)): ([&[u8]; 2], (u64, u64))| {
        let fmr = Entry::Number(accepted as f64 / all as f64, Unit::Rate);
        vec![
            Entry::Text(lossy(model)),
            Entry::Text(lossy(probe)),
            fmr,
            Entry::Count(accepted),
            Entry::Count(all),
        ]
    };
    Ok(Listing {
        code: Listing::CROSS_GROUPS,
        title: format!("FMR between the groups of {result}"),
        columns: vec![
            "Model group",
            "Probe group",
            "FMR",
            "False matches",
            "Impostor",
        ],
        rows: BTreeMap::from_iter(counts).into_iter().map(row).collect(),
    })
}
