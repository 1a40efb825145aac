//! The FMR between each pair of subject groups.

use crate::metrics::pool::Pool;
use crate::metrics::sweep::Sorted;
use crate::report::{Entry, Listing, Unit};
use crate::trials::collect::collector::Collected;

pub fn listing(result: &str, collected: &Collected, threshold: f64) -> Listing {
    let row = |(groups, pool): (&[String; 2], &Pool)| {
        let (accepted, all) = (
            pool.impostor.scores.accepted(threshold),
            pool.impostor.scores.total(),
        );
        let fmr = Entry::Number(accepted as f64 / all as f64, Unit::Rate);
        let [model, probe] = groups.clone().map(Entry::Text);
        vec![model, probe, fmr, Entry::Count(accepted), Entry::Count(all)]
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
        collected.cross_groups.iter().map(row).collect(),
    )
}
