//! Error against discard for a set: its genuine trials, joined with the qualities of their samples.

use crate::analysis::plan::Plan;
use crate::error::{OrFail, Result, ensure, error};
use crate::input::trials::side_tables::Qualities;
use crate::metrics::class::Class;
use crate::metrics::intervals::bootstrap::units_named;
use crate::metrics::verification::discard::{GenuineTrial, error_against_discard};
use crate::report::Measured;
use crate::report::figure::Series;
use crate::support::names::Names;
use crate::support::text::quoted;
use crate::trials::batch::Field;
use crate::trials::table::TrialTable;
/// Gives the area and the curve for each measure of quality.
pub fn measure(
    table: &TrialTable,
    qualities: &Qualities,
    threshold: f64,
    plan: &Plan,
) -> Result<Vec<(Measured, Series)>> {
    table.require_single_trials("qualities")?;
    let (lookup, mut people) = (qualities.index.ids.lookup(), Names::default());
    let row_of = |sample: &[u8]| {
        ensure!(
            !sample.is_empty(),
            MissingColumn,
            "qualities need the names of both samples of each genuine trial; name them as model \
             and probe in --columns"
        );
        let row = qualities.index.find(&lookup, sample)?.filter(|&row| {
            qualities
                .measures
                .iter()
                .all(|(_, values)| !values[row].is_nan())
        });
        row.or_fail(|| {
            error!(
                UnmatchedId,
                "the sample {} has no quality in {}",
                quoted(sample),
                qualities.index.ids.source()
            )
        })
    };
    let mut trials = Vec::new();
    for batch in table.batches(&Field::IDS) {
        let ids = batch.ids();
        for index in (0..batch.len()).filter(|&index| {
            batch.classes[index] == Class::Genuine && !batch.scores[index].is_nan()
        }) {
            let rows = [row_of(ids.model.get(index))?, row_of(ids.probe.get(index))?];
            trials.push((
                rows,
                batch.scores[index] < threshold,
                people.number([ids.model_subject(index)]),
            ));
        }
    }
    plan.files.record_loose_match(lookup.finish()?);

    // Numbering the subjects by name makes the resamples independent of row order.
    let order = people.in_order();
    let (units, mut unit_of) = (
        units_named(order.iter().map(|&person| people.get(person)[0])),
        vec![0; order.len()],
    );
    order
        .iter()
        .enumerate()
        .for_each(|(unit, &person)| unit_of[person as usize] = unit);
    let of_measure = |(_, values): &(String, Vec<f64>)| {
        let trial = |&([a, b], is_rejected, person): &([usize; 2], bool, u32)| GenuineTrial {
            quality: values[a].min(values[b]),
            is_rejected,
            unit: unit_of[person as usize],
        };
        error_against_discard(
            trials.iter().map(trial).collect(),
            units,
            plan.options.benchmarks.discard_limit,
            plan.bootstrap.as_ref(),
        )
    };
    qualities.measures.iter().map(of_measure).collect()
}
