//! Reading scores whose classes are in a key.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::by_position::ScoreList;
use super::join::{Join, Joined};
use super::key::Key;
use super::labels::kind_in;
use super::layout::Layout;
use super::mismatches::Mismatches;
use super::options::Purpose;
use super::pairing::{IdColumns, pair_ids};
use super::tally::Tally;
use super::{ReadSet, Reader, choose};
use crate::input::profile::Content;
use crate::input::{ArrayOrText, Head, SAMPLE_ROWS, Table};
use crate::scores::collector::{Collecting, Collector};

impl Reader {
    pub(super) fn read_keyed(
        &self,
        scores: &Path,
        key_path: &Path,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        let scores = ArrayOrText::open(&self.files, scores)?;
        let key_table = Table::open(&self.files, key_path)?;
        let mut table = match scores {
            ArrayOrText::Text(source) => Table::from_source(*source)?,
            ArrayOrText::Array(array) => {
                let key_layout =
                    choose::layouts(&[(&key_table.head, Purpose::Key)], &self.options)?.remove(0);
                self.require_named_columns(&[&key_layout])?;
                return self.join_by_position(
                    &ScoreList::of_array(&array, &self.files)?,
                    key_table,
                    key_layout,
                    collecting,
                );
            }
        };
        self.refuse_swapped(&table.head, &key_table.head)?;
        let mut layouts = choose::layouts(
            &[(&table.head, Purpose::ScoresForKey), (&key_table.head, Purpose::Key)],
            &self.options,
        )?;
        let (key_layout, layout) = (layouts.remove(1), layouts.remove(0));
        self.require_named_columns(&[&layout, &key_layout])?;
        let (ids, key_ids) = pair_ids(&layout, &key_layout);
        if ids.0.is_empty() {
            return self.join_by_position(
                &ScoreList::of_table(table, &layout, collecting.memory())?,
                key_table,
                key_layout,
                collecting,
            );
        }
        let key = self.load_key(key_path, key_table, key_layout, key_ids, collecting)?;
        table.follow(&layout.profile);
        let (name, join) = (table.name.clone(), Join { key: &key, layout: &layout, ids: &ids, collecting });
        let Joined { collectors, mismatches, tallies } =
            if self.options.mates_only { join.mates(table) } else { join.all_trials(table) }?;
        Mismatches::judge(
            &mismatches,
            &name,
            &key.head.name,
            self.options.ignores_extra_scores,
            &self.files,
        )?;
        let mut reading = layout.reading(&ids.0);
        Tally::publish(&tallies, &mut reading, &self.files);
        let classes_from = Some((key.head.clone(), key.layout.clone()));
        Ok(ReadSet { collected: Collector::finish_all(collectors)?, classes_from, readings: vec![reading] })
    }

    fn join_by_position(
        &self,
        scores: &ScoreList,
        key: Table,
        layout: Layout,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        ensure!(!self.options.mates_only, "with --mates-only, the scores need the ids that {} has", key.name);
        let (head, mut collector) = (key.head.clone(), collecting.collector());
        scores.join(key, &layout, &mut collector)?;
        Ok(ReadSet {
            collected: Collector::finish_all(vec![collector])?,
            classes_from: Some((head, layout)),
            readings: Vec::new(),
        })
    }

    fn load_key(
        &self,
        path: &Path,
        table: Table,
        layout: Layout,
        ids: IdColumns,
        collecting: &Collecting,
    ) -> Result<Arc<Key>> {
        let keys = || self.keys.lock().expect("no holder panics");
        if let Some((_, key)) = keys().iter().find(|(known, key)| known == path && key.ids == ids) {
            return Ok(key.clone());
        }
        let key = Arc::new(Key::read(table, layout, ids, collecting.memory())?);
        // One for dev and one for eval; systems with a key each need no more.
        let mut keys = keys();
        keys.insert(0, (path.to_owned(), key.clone()));
        keys.truncate(2);
        Ok(key)
    }

    fn refuse_swapped(&self, scores: &Head, key: &Head) -> Result<()> {
        let has_labels_and_fractions = |head: &Head, purpose: Purpose| {
            let columns =
                choose::profile(head, head.separators[0], SAMPLE_ROWS, purpose, &self.options).columns;
            let has_labels = columns.iter().any(|column| kind_in(column).is_some());
            (has_labels, columns.iter().any(|column| column.content == Content::Fractions))
        };
        ensure!(
            has_labels_and_fractions(scores, Purpose::ScoresForKey) != (true, false)
                || has_labels_and_fractions(key, Purpose::Key) != (false, true),
            "{} holds labels and {} holds scores, so the scores and the key seem to be swapped; the key goes after --dev-keys or --eval-keys",
            scores.name,
            key.name
        );
        Ok(())
    }
}
