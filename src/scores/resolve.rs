//! Resolving the options for reading, once: against the protocol, and against each other.

use crate::analysis::options::MetricOptions;
use crate::analysis::protocol::{Protocol, Settings};
use crate::error::{OrFail, Result, ensure, error};
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::input::tables::header::HeaderRule;
use crate::input::{Files, Table};
use crate::options::{exclude, require_for};
use crate::report::Report;
use crate::scores::InputOptions;
use crate::support::text::{first_few, quoted};
impl InputOptions {
    /// The settings of `protocol` that suit the columns of the `example` score file.
    pub(crate) fn settings_of(
        files: &Files,
        protocol: Option<Protocol>,
        example: Option<&Data>,
    ) -> Result<Option<&'static Settings>> {
        let Some(protocol) = protocol else {
            return Ok(None);
        };
        let mut profile = None;
        if let (true, Some(data)) = (protocol.has_forms(), example) {
            data.keep_for_rereading(files)?;
            profile = Table::open(files, data)
                .ok()
                .map(|table| table.profile(HeaderRule::knowing(&|name| name.ends_with("score"))));
        }
        Ok(Some(protocol.settings(|name| {
            let column = profile
                .as_ref()
                .and_then(|profile| Some(&profile.columns[profile.find(name)?]));
            column.is_some_and(|column| column.holds_numbers())
        })))
    }

    /// These options, with whatever the protocol's `settings` add to them.
    pub(crate) fn resolved(
        &self,
        settings: Option<&Settings>,
        metrics: &MetricOptions,
    ) -> Result<Self> {
        self.check()?;
        self.check_combinations()?;
        ensure!(
            metrics.benchmarks.protocol != Some(Protocol::Market1501),
            ConflictingOptions,
            "--protocol market1501 needs the samples' cameras; give the vectors, or a matrix with \
             --metric distances, to `evaluate match`"
        );
        let mut input = self.clone();
        let Some(settings) = settings else {
            return Ok(input);
        };
        input.countermeasure |= settings.is_countermeasure;
        if let Some([countermeasure, verifier]) = settings.tandem_columns {
            input.cm_column.get_or_insert(countermeasure.to_owned());
            if input.asv_scores.is_empty() {
                input.asv_column.get_or_insert(verifier.to_owned());
            }
        }
        settings.add_subset(&mut input.conditions, metrics.group_by.as_deref());
        if input.score_columns.is_empty() {
            name_column(&mut input.columns, "score", settings.score_column);
        }

        Ok(input)
    }

    fn has_keys(&self) -> bool {
        !self.dev_keys.is_empty() || !self.eval_keys.is_empty()
    }

    pub(crate) fn has_candidates(&self) -> bool {
        self.candidates || !self.gallery.is_empty()
    }

    pub(crate) fn has_verifier(&self) -> bool {
        !self.asv_scores.is_empty() || self.asv_column.is_some()
    }

    fn check_combinations(&self) -> Result<()> {
        let of_keys = [
            ("key_columns", self.key_columns.is_some()),
            ("key_header", self.key_header.is_some()),
            ("mates_only", self.mates_only),
            (
                "ignore_extra_scores",
                self.ignore_extra_scores && self.asv_keys.is_empty(),
            ),
        ];
        require_for(&of_keys, "--dev-keys or --eval-keys", self.has_keys())?;
        require_for(
            &[("column_labels", !self.column_labels.is_empty())],
            "--row-labels",
            !self.row_labels.is_empty(),
        )?;
        require_for(
            &[("asv_keys", !self.asv_keys.is_empty())],
            "--asv-scores",
            !self.asv_scores.is_empty(),
        )?;
        let is_matrix = if self.diagonal.is_some() {
            ("diagonal", true)
        } else {
            ("row_labels", !self.row_labels.is_empty())
        };
        exclude(&[("distance", self.distance), ("similarity", self.similarity)])?;
        exclude(&[
            ("distance", self.distance),
            ("distance_for", !self.distance_for.is_empty()),
        ])?;
        exclude(&[
            ("mates_only", self.mates_only),
            ("ignore_extra_scores", self.ignore_extra_scores),
        ])?;
        exclude(&[
            ("asv_scores", !self.asv_scores.is_empty()),
            ("asv_column", self.asv_column.is_some()),
        ])?;
        exclude(&[
            ("parser", self.parser.is_some()),
            ("columns", self.columns.is_some()),
        ])?;
        let candidates = (
            if self.candidates {
                "candidates"
            } else {
                "gallery"
            },
            self.has_candidates(),
        );
        [
            is_matrix,
            ("ignore_extra_scores", self.ignore_extra_scores),
            ("countermeasure", self.countermeasure),
        ]
        .into_iter()
        .try_for_each(|other| exclude(&[candidates, other]))?;
        exclude(&[is_matrix, ("columns", self.columns.is_some())])?;
        exclude(&[is_matrix, ("score_columns", !self.score_columns.is_empty())])
    }

    /// The default name of each system: of each of `sources`, or of each score column in each.
    pub(crate) fn system_names(&self, sources: &[String]) -> Vec<String> {
        match (sources, &self.score_columns[..]) {
            (_, []) => sources.to_vec(),
            ([_], columns) => columns.to_vec(),
            (_, columns) => sources
                .iter()
                .flat_map(|source| {
                    columns
                        .iter()
                        .map(move |column| format!("{source}: {column}"))
                })
                .collect(),
        }
    }

    /// Whether the scores of each of the systems with these `names` are distances.
    pub(crate) fn distances(&self, names: &[String], report: &mut Report) -> Result<Vec<bool>> {
        let mut distances = vec![self.distance; names.len()];
        for system in &self.distance_for {
            let numbered = || {
                system
                    .parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|&index| index < names.len())
            };
            let index = names
                .iter()
                .position(|name| name == system)
                .or_else(numbered);
            let index = index.or_fail(|| {
                error!(
                    InvalidOption,
                    "--distance-for names {}, but the systems are {}",
                    quoted(system),
                    first_few(names.iter().map(quoted), names.len())
                )
            })?;
            distances[index] = true;
        }
        if !self.distance_for.is_empty() {
            let named = names
                .iter()
                .zip(&distances)
                .filter(|(_, is_distance)| **is_distance);
            report.set(
                "distance_for",
                named.map(|(name, _)| name.clone()).collect::<Vec<_>>(),
            );
        }
        Ok(distances)
    }
}

/// Gives `role` to the column with `heading`, unless the user has given it to another.
fn name_column(columns: &mut Option<Columns>, role: &str, heading: Option<&str>) {
    let Some(heading) = heading else { return };
    if let Columns::ByName(named) = columns.get_or_insert(Columns::ByName(Vec::new()))
        && named.iter().all(|(word, _)| word != role)
    {
        named.push((role.to_owned(), heading.to_owned()));
    }
}
