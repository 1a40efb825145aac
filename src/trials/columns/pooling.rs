//! Making one trial of several rows, such as a video of its frames.

use rayon::prelude::ParallelSliceMut;

use crate::error::{Result, ensure, error};
use crate::support::memory::Memory;
use crate::support::names::Names;
use crate::support::parallel;
use crate::support::statistics::quantile;
use crate::support::text::quoted;
use crate::trials::batch::{Batch, Field, Numbers, group_name};
use crate::trials::sink::{Sink, ranges};
use crate::trials::table::TrialTable;

/// How the scores of several rows become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum PoolMethod {
    /// Their mean
    #[default]
    Mean,
    /// Their median
    Median,
    /// The largest number
    Max,
    /// The smallest number
    Min,
}

impl PoolMethod {
    /// Failures are left out, unless all failed. The scores are sorted first, so that the order of
    /// the rows has no effect.
    fn of(self, scores: &mut Vec<f64>) -> f64 {
        scores.retain(|score| !score.is_nan());
        scores.sort_unstable_by(f64::total_cmp);
        match self {
            Self::Mean => scores.iter().sum::<f64>() / scores.len() as f64,
            Self::Median => quantile(scores, 0.5),
            Self::Max => quantile(scores, 1.0),
            Self::Min => quantile(scores, 0.0),
        }
    }
}

#[derive(Clone)]
pub struct Pooling {
    pub by: Vec<Field>,
    pub method: PoolMethod,
}

impl Pooling {
    /// Hands `sink` one trial for each set of rows that agree in the `by` columns. The trial keeps
    /// a column's value if all its rows share it. `name` is what messages call the table.
    pub fn pool(
        &self,
        name: &str,
        table: &TrialTable,
        sink: &dyn Sink,
        memory: &Memory,
    ) -> Result<()> {
        table.require_single_trials("pooled scores")?;
        let mut allowance = memory.allowance("--pool-by");
        allowance.hold(12 * table.len())?;
        let (names, pool_of_row) = self.number_rows(name, table)?;
        let mut rows: Vec<_> = (0..table.len()).collect();
        rows.par_sort_by_key(|&row| pool_of_row[row]);
        let pools: Vec<_> = rows
            .chunk_by(|&a, &b| pool_of_row[a] == pool_of_row[b])
            .collect();

        parallel::in_lanes(&Vec::from_iter(ranges(pools.len())), |range| {
            let (pools, mut scratch) = (&pools[range.clone()], Vec::new());
            let name_of = |rows: &[usize]| names.get(pool_of_row[rows[0]])[0];
            let (mut classes, mut scores) = (Vec::new(), Vec::new());
            for rows in pools {
                let class = table.classes[rows[0]];
                if let Some(&other) = rows.iter().find(|&&row| table.classes[row] != class) {
                    let error = error!(
                        InvalidValue,
                        "--pool-by {} puts {} and {} rows into the trial {}; pool by columns that \
                         tell those apart",
                        self.headings(),
                        class.name(),
                        table.classes[other].name(),
                        quoted(name_of(rows))
                    );
                    return Err(table.locate(error, name, other));
                }
                scratch.clear();
                scratch.extend(rows.iter().map(|&row| table.scores[row]));
                classes.push(class);
                scores.push(self.method.of(&mut scratch));
            }
            let lines = pools.iter().map(|rows| table.lines[rows[0]]).collect();
            let batch = Batch::new(Numbers::From(range.start as u64), classes, scores)
                .on_lines(Numbers::Listed(lines));
            let batch = batch.with_columns(sink.wanted(), |field| {
                let column = table.column(field);
                let value = |rows: &&[usize]| match column.filter(|column| {
                    rows.iter()
                        .all(|&row| column.codes[row] == column.codes[rows[0]])
                }) {
                    Some(column) => column.get(rows[0]),
                    // The frames of a video have different names, so the video's own takes their
                    // place.
                    None if *field == Field::Probe => name_of(rows),
                    None => &[],
                };
                (column.is_some() || *field == Field::Probe)
                    .then(|| pools.iter().map(value).collect())
            });
            sink.add(batch).map_err(|error| error.in_file(name))
        })?;
        Ok(())
    }

    fn headings(&self) -> String {
        self.by
            .iter()
            .filter_map(Field::attribute)
            .collect::<Vec<_>>()
            .join(",")
    }

    /// The names of the pooled trials, and the number of the trial that each row belongs to.
    fn number_rows(&self, name: &str, table: &TrialTable) -> Result<(Names, Vec<u32>)> {
        let (mut names, mut numbers, mut pool) = (
            Names::default(),
            Vec::with_capacity(table.len()),
            Vec::new(),
        );
        for batch in table.batches(&self.by) {
            let columns: Vec<_> = self.by.iter().map(|field| batch.column(field)).collect();
            for index in 0..batch.len() {
                group_name(&columns, index, &mut pool);
                ensure!(
                    !pool.is_empty(),
                    table.locate(
                        error!(
                            MalformedRow,
                            "the row has no value for --pool-by {}; fill it in, or leave it out \
                             with --where",
                            self.headings()
                        ),
                        name,
                        numbers.len()
                    )
                );
                numbers
                    .push(names.number_like(numbers.last().copied().unwrap_or_default(), [&pool]));
            }
        }
        Ok((names, numbers))
    }
}
