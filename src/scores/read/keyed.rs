//! Reading scores whose classes are in a key file.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Result, bail, ensure};
use crate::input::data::Data;
use crate::input::tables::columns::Columns;
use crate::input::tables::profile::Content;
use crate::input::trials::choose;
use crate::input::trials::choose::JoinTest;
use crate::input::trials::key::{layout_alone, open_key};
use crate::input::trials::labels::kind_in;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::pairing::{pair_ids, speaker_column, unnamed_ids};
use crate::input::trials::roles::{Role, is_known_heading};
use crate::input::trials::scan::{ReadSet, require_named_columns, scan};
use crate::input::{Head, Opened, SAMPLE_ROWS, Table};
use crate::report::{Note, Reading};
use crate::scores::read::reader::{KeyCache, LoadedKey, Reader};
use crate::trials::batch::Field;
use crate::trials::collect::collector::{Collector, Needs};
use crate::trials::join::by_id::ById;
use crate::trials::join::by_position::{ByPosition, ScoreList, has_shuffled_index};
use crate::trials::join::key::Key;
use crate::trials::join::mismatches::Mismatches;
use crate::trials::sink::{FnSink, Sink};
use crate::trials::table::{Keep, TableSink};

impl Reader<'_> {
    pub(super) fn read_keyed(
        &self,
        scores: Opened,
        key_data: &Data<'static>,

        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        let list = match &scores {
            Opened::Array(array) if array.is_list() && !array.holds_text() => Some(array.clone()),
            Opened::Array(array) if self.is_matrix(array) => bail!(
                ConflictingOptions,
                "{} is a matrix, which takes no key file; give the subject of each row with \
                 --row-labels",
                array.name
            ),
            _ => None,
        };
        // A list is read in place, so only a sample of it needs to become a table.
        let scores = match &list {
            Some(array) => Opened::Array(array.first_of_list(SAMPLE_ROWS)?),
            None => scores,
        };
        let (table, key) = (
            scores.into_table(self.files, &is_known_heading)?,
            open_key(self.files, key_data)?,
        );
        self.refuse_swapped(&table.head, &key.head)?;
        if let Some(array) = list {
            let layout = layout_alone(&key, &self.options)?;
            self.files.record(Reading::new(
                &array.name,
                "an array of scores, in the order of the key file",
            ));
            let read = |range: Range<usize>| {
                let mut scores = vec![f64::NAN; range.len()];
                array.visit(range, &mut Vec::new(), |index, cell| {
                    scores[index] = cell.number()
                })?;
                Ok(scores)
            };
            return self.join_by_position(
                (&array.name, ScoreList::Array(array.len(), &read)),
                key,
                layout,
                sink,
            );
        }
        let heads = [table.head.clone(), key.head.clone()];
        self.join_tables(table, key, key_data, sink, &|options| {
            self.would_join(&heads, options)
        })
    }

    /// Tries the join on the first rows. Unless those are the whole files, some will lack a
    /// partner.
    fn would_join(&self, [scores, key]: &[Head; 2], options: &ReadOptions) -> Option<bool> {
        let is_whole = scores.is_whole_file && key.is_whole_file;
        let Some((scores, key)) = Table::of_head(scores).zip(Table::of_head(key)) else {
            return Some(false);
        };
        let reader = Reader {
            files: &scores.files.clone(),
            options: options.clone(),
            keys: &KeyCache::default(),
            ..*self
        };
        let collector = Collector::new(Needs::default(), reader.files.memory());
        let is_joined = reader
            .join_tables(scores, key, &Data::Labels(&[]), &collector, &|_| None)
            .is_ok();
        let collected = collector
            .finish()
            .ok()
            .filter(|collected| collected.require_both_classes().is_ok());
        (!is_whole || (is_joined && collected.is_some()))
            .then(|| collected.is_some_and(|collected| collected.seems_reversed()))
    }

    /// `fits` says whether an answer to a question would work.
    fn join_tables(
        &self,
        table: Table,
        key: Table,
        key_data: &Data<'static>,
        sink: &dyn Sink,
        fits: JoinTest,
    ) -> Result<ReadSet> {
        let mut layouts = choose::layouts_checked_by(
            &[
                (&table.head, Purpose::ScoresForKey),
                (&key.head, Purpose::TrialList),
            ],
            &self.options,
            fits,
        )?;
        let (mut key_layout, mut layout) = (layouts.remove(1), layouts.remove(0));
        require_named_columns(&[&layout, &key_layout], &self.options)?;
        (layout.ids, key_layout.ids) = pair_ids(&layout, &key_layout);
        self.require_one_score(&layout, fits)?;
        let (name, memory) = (table.name.clone(), self.files.memory());
        if layout.ids.is_empty() {
            layout.ids = unnamed_ids(&layout);
            let scores = TableSink::new(
                Field::union(sink.wanted(), index_to_check(&layout)),
                Keep::AlsoLeftOut,
                memory,
            );
            let mut reading = scan(table, &layout, 0, &scores)?;
            reading.layout += ", in the order of the key file";
            self.files.record(reading);
            let scores = scores.finish()?;
            scores.require_single_trials("scores with a key")?;
            self.files.require_original_order(
                &name,
                layout.profile.has_shuffled_index() || has_shuffled_index(&scores),
            )?;
            return self.join_by_position(
                (&name, ScoreList::Table(&scores)),
                key,
                key_layout,
                sink,
            );
        }
        if let Some(column) = speaker_column(&key_layout) {
            key_layout.assign(Role::Model, column);
        }
        let head = key.head.clone();
        let (loaded, mut readings) = (
            self.load_key(key_data, key, &key_layout, sink.wanted())?,
            Vec::new(),
        );
        let join = ById {
            key: &loaded.key,
            lists_only_mates: self.options.mates_only,
            keeps_key_order: self.keeps_key_order,
            memory,
        };
        let (mismatches, loose_match) = join.join(&name, sink, |sink| {
            readings.push(scan(table, &layout, 0, sink)?);
            Ok(())
        })?;
        self.judge(&mismatches, &name, &head.name)?;
        self.files.record_loose_match(loose_match);
        Ok(ReadSet {
            classes_from: Some((head, key_layout)),
            readings,
        })
    }

    fn join_by_position(
        &self,
        (name, scores): (&str, ScoreList),
        mut key: Table,
        mut layout: Layout,

        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        ensure!(
            !self.options.mates_only,
            MissingColumn,
            "with --mates-only, the scores need the ids that {} has",
            key.name
        );
        layout.ids = unnamed_ids(&layout);
        key.is_read_in_order = !key.has_row_numbers;
        let (head, join) = (
            key.head.clone(),
            ByPosition::new(scores, key.has_row_numbers, sink),
        );
        let index = index_to_check(&layout);
        let indices = TableSink::new(index.to_vec(), Keep::All, self.files.memory());
        let both = FnSink::new(Field::union(sink.wanted(), index), |batch| {
            if !index.is_empty() {
                indices.add(batch.clone())?;
            }
            join.add(batch)
        });
        self.files
            .record(scan(key, &layout, 0, &both.with_left_out())?);
        join.finish(name, &head.name)?;
        self.files.require_original_order(
            &head.name,
            layout.profile.has_shuffled_index() || has_shuffled_index(&indices.finish()?),
        )?;
        Ok(ReadSet {
            classes_from: Some((head, layout)),
            readings: Vec::new(),
        })
    }

    fn load_key(
        &self,
        data: &Data<'static>,
        table: Table,
        layout: &Layout,
        wanted: &[Field],
    ) -> Result<Arc<LoadedKey>> {
        let spare_columns = || layout.spare_columns.lock().expect("no holder panics");
        let keys = || self.keys.lock().expect("no holder panics");
        if let Some(known) = keys()
            .iter()
            .find(|known| known.data == *data && known.ids == layout.ids && known.wanted == wanted)
        {
            spare_columns().extend_from_slice(&known.spare_columns);
            return Ok(known.clone());
        }
        let key = Key::load(&table.name.clone(), wanted, self.files.memory(), |sink| {
            self.files.record(scan(table, layout, 0, sink)?);
            Ok(())
        })?;
        let loaded = Arc::new(LoadedKey {
            data: data.clone(),
            ids: layout.ids.clone(),
            wanted: wanted.to_vec(),
            spare_columns: spare_columns().clone(),
            key,
        });
        // Two are enough: dev and eval have a key file each, and a system's own is not used again.
        let mut keys = keys();
        keys.insert(0, loaded.clone());
        keys.truncate(2);
        Ok(loaded)
    }

    /// Fails on a mismatch between the files `scores` and `key`, and notes what is only unusual.
    fn judge(&self, found: &Mismatches, scores: &str, key: &str) -> Result<()> {
        let mut faults = Vec::new();
        faults.extend(
            found
                .unscored
                .describe("trial", "with no score", key)
                .map(|fault| {
                    fault
                        + if self.options.mates_only {
                            "; if the scores are only each search's best, add --candidates"
                        } else {
                            "; write nan for a trial that failed"
                        }
                }),
        );
        match found
            .unlisted
            .describe("score", "with no trial in the key", scores)
        {
            Some(scores) if self.ignores_extra_scores => {
                self.files.note(Note::IgnoredScores { scores })
            }
            Some(fault) => {
                faults.push(fault + "; to score a subset on purpose, add --ignore-extra-scores")
            }
            None => {}
        }
        faults.extend(found.scored_twice.describe(
            "trial",
            "scored twice with different values",
            scores,
        ));
        faults.extend(found.labelled_twice.describe(
            "trial",
            "listed twice with different labels",
            key,
        ));
        ensure!(
            faults.is_empty(),
            UnmatchedId,
            "{scores} does not match the key file {key}:\n  {}\nIf they were joined by the wrong \
             ids, name those as model and probe in --columns and --key-columns.",
            faults.join("\n  ")
        );
        if let Some(trials) =
            found
                .listed_twice
                .describe("trial", "listed again, and counted again", key)
        {
            self.files.note(Note::RepeatedInKey { trials });
        }
        Ok(())
    }

    /// Asks which column is the score, since whole numbers that the join does not use could be it.
    fn require_one_score(&self, layout: &Layout, fits: JoinTest) -> Result<()> {
        let is_rival = |&index: &usize| {
            let column = &layout.profile.columns[index];
            column.content == Content::WholeNumbers
                && column.values.len() > 3
                && !layout.ids.contains(&index)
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
            .map(with_score);
        let question = layout
            .profile
            .question("more than one column could be the score", Vec::new());
        Err(choose::ask(
            question,
            choose::working(choices.collect(), &[], fits),
            &self.options,
        ))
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
            "{} holds labels and {} holds scores, so the scores and the key file seem to be \
             swapped; the key file goes after --dev-keys or --eval-keys",
            scores.name,
            key.name
        );
        Ok(())
    }
}

/// The index as a field to read, unless the first rows show that it only counts them from 0.
fn index_to_check(layout: &Layout) -> &'static [Field] {
    let counts_rows = layout
        .profile
        .rows
        .iter()
        .zip(0_u64..)
        .all(|(row, number)| row.field(0) == number.to_string());
    if layout.column_of(&Field::Index).is_none() || counts_rows {
        &[]
    } else {
        &[Field::Index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Files;
    use crate::input::trials::options::ReadOptions;
    use crate::metrics::class::Class;
    use crate::trials::collect::collector::Needs;

    /// The lowest and the highest genuine score, and then the same of the impostors.
    fn join(scores: &str, key: &str, conditions: &[&str]) -> Result<[[f64; 2]; 2]> {
        let options = ReadOptions {
            conditions: conditions
                .iter()
                .map(|text| text.parse().unwrap())
                .collect(),
            ..Default::default()
        };
        let reader = Reader {
            files: &Files::default(),
            options,
            histograms: &[],
            ignores_extra_scores: false,
            keeps_key_order: false,
            keys: &KeyCache::default(),
        };
        let collector = Collector::new(Needs::default(), reader.files.memory());
        reader.join_tables(
            Table::of_text(scores),
            Table::of_text(key),
            &"key".into(),
            &collector,
            &|_| Some(false),
        )?;
        let collected = collector.finish()?;
        Ok([Class::Genuine, Class::Impostor].map(|class| collected.scores(class).range()))
    }

    #[test]
    fn an_extension_on_one_side_does_not_matter() {
        let expected = [[0.9, 0.9], [0.1, 0.1]];
        assert_eq!(
            join(
                "x/a.wav .9\nx/b.wav .1\n",
                "a.mp3 target\nb.mp3 nontarget\n",
                &[]
            )
            .unwrap(),
            expected
        );
        assert_eq!(
            join("b.wav .1\na.wav .9\n", "a target\nb nontarget\n", &[]).unwrap(),
            expected
        );
        assert_eq!(
            join("b .1\na .9\n", "a.wav target\nb.wav nontarget\n", &[]).unwrap(),
            expected
        );
        assert_eq!(
            join(
                "a.mp3 .1\na.wav .9\n",
                "a.wav target\na.mp3 nontarget\n",
                &[]
            )
            .unwrap(),
            expected
        );
    }

    #[test]
    fn ids_that_only_their_extension_tells_apart_are_not_merged() {
        let error = |scores, key| join(scores, key, &[]).unwrap_err().to_string();
        assert!(
            error(
                "a .9\nb .1\n",
                "a.wav target\na.mp3 target\nb.wav nontarget\n"
            )
            .contains("several ids")
        );
        assert!(
            error("a.wav .9\na.mp3 .8\nb.wav .1\n", "a target\nb nontarget\n")
                .contains("would both be `a`")
        );
        assert!(
            error("a.wav .9\nb.wav .1\n", "a.left target\nb.left nontarget\n").contains("no score")
        );
    }

    #[test]
    fn a_row_that_is_left_out_on_one_side_is_not_missed_on_the_other() {
        let key = "id,set,label\na,eval,1\nb,eval,0\nc,dev,1\nd,dev,0\n";
        assert_eq!(
            join("a .9\nb .1\nc .5\n", key, &["set=eval"]).unwrap(),
            [[0.9, 0.9], [0.1, 0.1]]
        );
        let scores = "id,run,score\na,x,.3\na,y,.9\nb,y,.1\nc,x,.5\n";
        assert_eq!(
            join(scores, "a 1\nb 0\nc 1\n", &["run=y"]).unwrap(),
            [[0.9, 0.9], [0.1, 0.1]]
        );
    }
}
