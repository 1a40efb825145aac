//! Reading scores whose classes are in a key.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, bail, ensure};
use crate::input::tables::columns::Columns;
use crate::input::tables::profile::Content;
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::pairing::{IdColumns, pair_ids, speaker_column};
use crate::input::trials::roles::{Role, is_known_heading};
use crate::input::trials::tally::Tally;
use crate::input::trials::{choose, lfw};
use crate::input::{Head, Opened, SAMPLE_ROWS, Table};
use crate::scores::read::by_position::ScoreList;
use crate::scores::read::join::{Join, Joined};
use crate::scores::read::reader::{ReadSet, Reader};
use crate::scores::read::trial_list::TrialList;
use crate::trials::batch::Class;
use crate::trials::collect::collector::{Collecting, Collector, Needs};
use crate::trials::join::mismatches::Mismatches;

impl Reader {
    pub(super) fn read_keyed(
        &self,
        scores: &Path,
        key_path: &Path,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        let scores = Opened::open(&self.files, scores)?;
        let list = match &scores {
            Opened::Array(array) if array.is_list() && !array.holds_text() => Some(array.clone()),
            Opened::Array(array) if self.is_matrix(array) => bail!(
                ConflictingOptions,
                "{} is a matrix, which takes no key; flatten it and the key with numpy.ravel; or \
                 give the subjects with --row-labels",
                array.name
            ),
            _ => None,
        };
        // A list is read in place, so only a sample of it needs to become a table.
        let scores = match &list {
            Some(array) => Opened::Array(array.first_of_list(SAMPLE_ROWS)?),
            None => scores,
        };
        let table = scores.into_table(&self.files, &is_known_heading)?;
        let key_table = lfw::as_key(self.open_table(key_path)?)?;
        self.refuse_swapped(&table.head, &key_table.head)?;
        if let Some(array) = list {
            let key_layout = choose::layouts_checked_by(
                &[(&key_table.head, Purpose::TrialList)],
                &self.options,
                &|answer| !answer.mates_only,
            )?
            .remove(0);
            self.require_named_columns(&[&key_layout])?;
            let scores = ScoreList::of_array(array, &self.files);
            return self.join_by_position(&scores, key_table, key_layout, collecting);
        }
        let heads = [table.head.clone(), key_table.head.clone()];
        self.join_tables(table, key_table, key_path, collecting, &|options| {
            Self::would_join(&heads, options, collecting)
        })
    }

    /// Tries the whole join, where both files are small enough to be at hand.
    fn would_join(
        [scores, key]: &[Head; 2],
        options: &ReadOptions,
        collecting: &Collecting,
    ) -> bool {
        let Some((scores, key)) = Table::of_head(scores).zip(Table::of_head(key)) else {
            return true;
        };
        let (reader, collecting) = (
            Self::new(&scores.files, options.clone()),
            Collecting::new(Needs::default(), collecting.memory()),
        );
        let read = reader.join_tables(scores, key, Path::new(""), &collecting, &|_| false);
        read.is_ok_and(|read| {
            read.collected.valid(Class::Genuine) > 0
                && read.collected.valid(Class::Impostor) + read.collected.valid(Class::Attack) > 0
        })
    }

    /// `fits` says whether an answer to a question would work.
    fn join_tables(
        &self,
        mut table: Table,
        key_table: Table,
        key_path: &Path,
        collecting: &Collecting,
        fits: &dyn Fn(&ReadOptions) -> bool,
    ) -> Result<ReadSet> {
        let mut layouts = choose::layouts_checked_by(
            &[
                (&table.head, Purpose::ScoresForKey),
                (&key_table.head, Purpose::TrialList),
            ],
            &self.options,
            fits,
        )?;
        let (mut key_layout, layout) = (layouts.remove(1), layouts.remove(0));
        self.require_named_columns(&[&layout, &key_layout])?;
        let (ids, key_ids) = pair_ids(&layout, &key_layout);
        self.require_one_score(&layout, &ids, fits)?;
        if ids.0.is_empty() {
            return self.join_by_position(
                &ScoreList::of_table(table, &layout, collecting.memory())?,
                key_table,
                key_layout,
                collecting,
            );
        }
        if let Some(column) = speaker_column(&key_layout, &key_ids) {
            key_layout.assign(Role::Model, column);
        }
        let key = self.load_key(key_path, key_table, key_layout, key_ids, collecting)?;
        layout.prepare(&mut table, &ids.0, true);
        let (name, join) = (
            table.name.clone(),
            Join {
                key: &key,
                layout: &layout,
                ids: &ids,
                collecting,
            },
        );
        let Joined {
            collectors,
            mismatches,
            tallies,
        } = if self.options.mates_only {
            join.mates(table)
        } else {
            join.all_trials(table)
        }?;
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
        Ok(ReadSet {
            collected: Collector::finish_all(collectors)?,
            classes_from,
            readings: vec![reading],
        })
    }

    fn join_by_position(
        &self,
        scores: &ScoreList,
        key: Table,
        layout: Layout,
        collecting: &Collecting,
    ) -> Result<ReadSet> {
        ensure!(
            !self.options.mates_only,
            MissingColumn,
            "with --mates-only, the scores need the ids that {} has",
            key.name
        );
        let head = key.head.clone();
        Ok(ReadSet {
            collected: scores.join(key, &layout, collecting)?,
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
    ) -> Result<Arc<TrialList>> {
        let keys = || self.keys.lock().expect("no holder panics");
        if let Some((_, key)) = keys()
            .iter()
            .find(|(known, key)| known == path && key.ids == ids)
        {
            return Ok(key.clone());
        }
        let key = Arc::new(TrialList::read(table, layout, ids, collecting.memory())?);
        // One for dev and one for eval; systems with a key each need no more.
        let mut keys = keys();
        keys.insert(0, (path.to_owned(), key.clone()));
        keys.truncate(2);
        Ok(key)
    }

    /// Whole numbers that the key has no use for are no ids, and could as well be the score.
    fn require_one_score(
        &self,
        layout: &Layout,
        ids: &IdColumns,
        fits: &dyn Fn(&ReadOptions) -> bool,
    ) -> Result<()> {
        let is_rival = |&index: &usize| {
            let column = &layout.profile.columns[index];
            column.content == Content::WholeNumbers
                && column.values.len() > 3
                && !ids.0.contains(&index)
        };
        let rivals: Vec<_> = layout.free_columns().into_iter().filter(is_rival).collect();
        if rivals.is_empty()
            || layout.is_given(Role::Score)
            || layout.profile.has_names()
            || layout.known.is_some()
        {
            return Ok(());
        }
        let with_score = |column: usize| {
            let columns = Columns::of(&[(Role::Score.name(), column)], &layout.profile);
            self.options
                .changed(Purpose::ScoresForKey, |table| table.columns = Some(columns))
        };
        let choices = layout
            .column(Role::Score)
            .into_iter()
            .chain(rivals)
            .map(with_score)
            .filter(|choice| fits(choice));
        let question = layout
            .profile
            .question("more than one column could be the score", Vec::new());
        Err(choose::ask(question, choices.collect(), &self.options))
    }

    fn refuse_swapped(&self, scores: &Head, key: &Head) -> Result<()> {
        let has_labels_and_fractions = |head: &Head, purpose: Purpose| {
            let columns = choose::profile(
                head,
                head.separators[0],
                SAMPLE_ROWS,
                purpose,
                &self.options,
            )
            .columns;
            let has_labels = columns.iter().any(|column| kind_in(column).is_some());
            (
                has_labels,
                columns
                    .iter()
                    .any(|column| column.content == Content::Fractions),
            )
        };
        ensure!(
            has_labels_and_fractions(scores, Purpose::ScoresForKey) != (true, false)
                || has_labels_and_fractions(key, Purpose::TrialList) != (false, true),
            Implausible,
            "{} holds labels and {} holds scores, so the scores and the key seem to be swapped; \
             the key goes after --dev-keys or --eval-keys",
            scores.name,
            key.name
        );
        Ok(())
    }
}
