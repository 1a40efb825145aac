//! The attributes of the matched samples, indexed to avoid an id look-up for every pair.

use super::measure::samples::{Matchup, Samples};
use crate::analysis::plan::Plan;
use crate::error::{Result, bail};
use crate::support::names::Names;
use crate::support::text::quoted;
use crate::trials::batch::is_no_group;
use crate::trials::columns::side_tables::{Form, PairFilter, RowPair, SideTable};

pub struct SampleAttributes<'a> {
    plan: &'a Plan,
    /// For each table, the row of each sample of the gallery and of each probe.
    rows: Vec<[Vec<usize>; 2]>,
    filters: Vec<PairFilter<'a>>,
}

impl<'a> SampleAttributes<'a> {
    pub fn new(plan: &'a Plan, matchup: Matchup, identities: &Names) -> Result<Self> {
        if let Some(condition) = plan.steps.conditions_on(None).first() {
            bail!(
                MissingColumn,
                "the vectors have no column {} for --where; give it in a --sample-table or a \
                 --subject-table",
                quoted(&condition.column)
            );
        }
        let rows_in = |table: &SideTable, samples: &Samples| -> Result<Vec<usize>> {
            if !table.is_of_subjects {
                return Ok((0..samples.len()).collect());
            }
            let (index, lookup) = (&table.sides[0].index, table.sides[0].index.ids.lookup());
            samples
                .identities
                .iter()
                .map(|&identity| index.require(&lookup, identities.get(identity)[0]))
                .collect()
        };
        let (mut rows, mut filters) = (Vec::new(), Vec::new());
        for (number, table) in plan.steps.tables.iter().enumerate() {
            rows.push([
                rows_in(table, matchup.gallery)?,
                rows_in(table, matchup.probes)?,
            ]);
            filters.push(PairFilter::new(
                table,
                &plan.steps.conditions_on(Some(number)),
            )?);
        }
        Ok(Self {
            plan,
            rows,
            filters,
        })
    }

    pub fn has_filter(&self) -> bool {
        !self.filters.iter().all(PairFilter::is_empty)
    }

    pub fn is_one_sided(&self) -> bool {
        self.filters.iter().any(PairFilter::is_one_sided)
    }

    /// Whether a pair's group may depend on which sample is the probe.
    pub fn groups_by_one_side(&self) -> bool {
        let mut attributes = self
            .plan
            .group_by
            .iter()
            .filter_map(|field| self.plan.steps.find(field.attribute()?));
        attributes.any(|(_, attribute)| matches!(attribute.form, Form::Model | Form::Probe))
    }

    #[inline]
    pub fn keeps(&self, probe: usize, sample: usize) -> bool {
        let rows_of =
            |[gallery, probes]: &[Vec<usize>; 2]| -> RowPair { [gallery[sample], probes[probe]] };
        self.filters
            .iter()
            .zip(&self.rows)
            .all(|(filter, rows)| filter.keeps(rows_of(rows)))
    }

    /// Each probe's group name. Empty if the groups depend on the model's sample.
    pub fn groups_of_probes(&self) -> Result<Vec<Vec<u8>>> {
        let (mut groups, mut gap) = (Vec::<Vec<u8>>::new(), zmij::Buffer::new());
        for (place, name) in self
            .plan
            .group_by
            .iter()
            .filter_map(|field| field.attribute())
            .enumerate()
        {
            let Some((table, mut attribute)) = self.plan.steps.find(name) else {
                return Ok(Vec::new());
            };
            if !matches!(attribute.form, Form::Shared | Form::Probe)
                && (!self.plan.steps.tables[table].is_of_subjects || attribute.form == Form::Gap)
            {
                return Ok(Vec::new());
            }
            let bins = self.plan.steps.bins_in_table(name, attribute);
            attribute.form = Form::Probe;
            groups.resize(self.rows[table][1].len(), Vec::new());
            for (group, &row) in groups.iter_mut().zip(&self.rows[table][1]) {
                let value = attribute.value([row; 2], bins.as_ref(), &mut gap)?;
                if is_no_group(value) || (place > 0 && group.is_empty()) {
                    group.clear();
                    continue;
                }
                group.extend((place > 0).then_some(b'/').iter().chain(value));
            }
        }
        Ok(groups)
    }
}
