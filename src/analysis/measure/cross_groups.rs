//! The FMR between each two groups of subjects.

use std::collections::BTreeMap;

use crate::analysis::plan::Plan;
use crate::metrics::class::Class;
use crate::report::{Entry, Listing, Unit};
use crate::support::names::Names;
use crate::support::text::lossy;
use crate::trials::batch::group_name;
use crate::trials::table::TrialTable;

pub fn listing(result: &str, table: &TrialTable, threshold: f64, plan: &Plan) -> Listing {
    let sides = ["model", "probe"].map(|side| plan.groups_of(side));
    let wanted = sides.concat();
    // Each pair of groups has its false matches and its trials.
    let (mut pairs, mut counts, mut names) = (
        Names::<2>::default(),
        Vec::<(u64, u64)>::new(),
        [Vec::new(), Vec::new()],
    );
    for batch in table.batches(&wanted) {
        let columns = sides.each_ref().map(|fields| {
            fields
                .iter()
                .map(|field| batch.column(field))
                .collect::<Vec<_>>()
        });
        for index in (0..batch.len()).filter(|&index| {
            batch.classes[index] == Class::Impostor && !batch.scores[index].is_nan()
        }) {
            columns
                .iter()
                .zip(&mut names)
                .for_each(|(columns, name)| group_name(columns, index, name));
            if names.iter().any(Vec::is_empty) {
                continue;
            }
            let pair = pairs.number([&names[0], &names[1]]) as usize;
            counts.resize(pairs.len(), (0, 0));
            counts[pair].0 += if batch.scores[index] >= threshold {
                batch.count(index)
            } else {
                0
            };
            counts[pair].1 += batch.count(index);
        }
    }
    let counts = (0..)
        .map(|pair| pairs.get(pair))
        .take(pairs.len())
        .zip(counts);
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
    Listing::new(
        Listing::CROSS_GROUPS,
        format!("FMR between the groups of {result}"),
        [
            "Model group",
            "Probe group",
            "FMR",
            "False matches",
            "Impostor",
        ],
        BTreeMap::from_iter(counts).into_iter().map(row).collect(),
    )
}
