//! The mean and the spread of the runs of one experiment, such as its seeds.

use indexmap::IndexMap;

use super::{
    Entry, Listing, Prominence, Replicates, Report, ResultRow, Set, Spread, TablePosition, Unit,
};
use crate::support::statistics::{mean, sample_deviation};
use crate::support::text::counted;
impl Report {
    /// The rows of the tables: the means over runs if there are runs, and otherwise the results.
    pub(crate) fn table_rows(&self) -> &[ResultRow] {
        if self.means.is_empty() {
            &self.results
        } else {
            &self.means
        }
    }

    /// The row of the tables that `result` is a part of.
    pub(crate) fn table_row_of<'a>(&'a self, result: &'a ResultRow) -> &'a ResultRow {
        let place = |row: &ResultRow| {
            self.view
                .places
                .get(&row.system)
                .map(|place| (&place.system, &place.dataset))
        };
        self.means
            .iter()
            .find(|mean| {
                (mean.set, &mean.group) == (result.set, &result.group)
                    && place(mean) == place(result)
            })
            .unwrap_or(result)
    }

    /// Computes the means, if the results' table positions name runs.
    pub(crate) fn average_runs(&mut self) {
        let mut experiments: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
        for result in &self.results {
            if let Some(place) = self
                .view
                .places
                .get(&result.system)
                .filter(|place| place.run.is_some())
            {
                experiments
                    .entry(TablePosition {
                        run: None,
                        ..place.clone()
                    })
                    .or_default()
                    .entry((result.set, &result.group))
                    .or_default()
                    .push(result);
            }
        }
        let (mut rows, mut counts) = (Vec::new(), Vec::new());
        for (place, parts) in experiments {
            let name = if place.dataset.is_empty() {
                place.system.clone()
            } else {
                format!("{}/{}", place.system, place.dataset)
            };
            for runs in parts.values() {
                let mean = mean_row(&name, runs);
                for key in self.shown_keys(&[Some(&mean)], Prominence::Usual) {
                    let (measured, text) = (&mean.metrics[&key], |text: Option<&str>| {
                        text.map_or(Entry::Absent, |text| Entry::Text(text.to_owned()))
                    });
                    let number = |number: f64| Entry::Number(number, key.metric.unit);
                    rows.push(vec![
                        text(Some(&place.system)),
                        text(Some(&*place.dataset).filter(|name| !name.is_empty())),
                        text(mean.set.map(Set::name)),
                        text(mean.group.as_deref()),
                        text(Some(&key.to_string())),
                        number(measured.value.number()),
                        number(measured.spread.map_or(f64::NAN, |spread| spread.deviation)),
                        Entry::Count(runs.len() as u64),
                    ]);
                }
                counts.push(runs.len());
                self.means.push(mean);
            }
            self.view.places.insert(name, place);
        }
        let (Some(fewest), Some(most)) = (counts.iter().min(), counts.iter().max()) else {
            return;
        };
        let runs = if fewest == most {
            counted(*most, "run")
        } else {
            format!("{fewest} to {most} runs")
        };
        self.add_to_caption(&format!(
            "Each value is the mean ± the sample standard deviation of {runs}."
        ));
        self.listings.push(Listing::new(
            Listing::RUNS,
            "Means of the runs".to_owned(),
            [
                "System", "Dataset", "Set", "Group", "Metric", "Mean", "Std", "Runs",
            ],
            rows,
        ));
    }
}

/// The mean of the runs, in the metrics that all of them have.
fn mean_row(name: &str, runs: &[&ResultRow]) -> ResultRow {
    let mut row = ResultRow {
        system: name.to_owned(),
        metrics: IndexMap::default(),
        failure_share: mean(runs.iter().map(|run| run.failure_share)),
        ..runs[0].clone()
    };
    for (&key, first) in &runs[0].metrics {
        let Some(values) = runs
            .iter()
            .map(|run| run.get(key))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let numbers: Vec<_> = values.iter().map(|run| run.value.number()).collect();
        let centre = mean(numbers.iter().copied());
        let is_one_count =
            key.metric.unit == Unit::Count && numbers.iter().all(|&number| number == centre);
        let measured = row.add(
            key,
            if is_one_count {
                first.value
            } else {
                centre.into()
            },
        );
        measured.spread = (runs.len() > 1).then(|| Spread {
            deviation: sample_deviation(&numbers),
            runs: runs.len(),
        });
        measured.unresolved = values.iter().find_map(|run| run.unresolved);
        if let Some(all) = values
            .iter()
            .map(|run| run.replicates.as_ref())
            .collect::<Option<Vec<_>>>()
        {
            let values = (0..all[0].values.len())
                .map(|index| mean(all.iter().map(|run| run.values[index])))
                .collect();
            measured.replicates = Some(Replicates {
                units: all[0].units,
                values,
            });
        }
    }
    row
}
