//! Reading lists of each search's best candidates.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::reader::{Reader, first_row_of_file};
use crate::error::question::Answer;
use crate::error::{Doubt, OrFail, Question, Result, RowError, ensure, error};
use crate::input::Table;
use crate::input::data::Data;
use crate::input::tables::header::{outline, words};
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::input::trials::scan::{ReadSet, require_named_columns, scan};
use crate::input::trials::searches::{IS_ASSIGNED, NO_MATE, RETURN_CODE};
use crate::input::trials::{choose, searches};
use crate::metrics::class::Class;
use crate::support::names::{Names, same};
use crate::support::text::{lossy, number_in, quoted};
use crate::trials::attributes::Attributes;
use crate::trials::batch::{Batch, Field, JOIN_FIELDS, Numbers};
use crate::trials::ids::{IdIndex, Lookup, could_be_same};
use crate::trials::sink::{FnSink, Sink};

impl Reader<'_> {
    /// Reads candidate lists. With a key file, each search gets its mate as its subject, and the
    /// rows of its mates are genuine. A row with no candidate gets no score.
    pub(super) fn read_candidates(
        &self,
        table: Table,
        data: &Data,
        key: Option<&Data>,
        sink: &dyn Sink,
    ) -> Result<ReadSet> {
        let mut wanted = Field::union(
            sink.wanted(),
            if key.is_some() { &JOIN_FIELDS } else { &[] },
        );
        let mut options = searches::options_for_lists(&table, key.is_some(), &self.options)?;
        let purpose = if key.is_some() {
            Purpose::ScoresForKey
        } else {
            Purpose::Trials
        };
        let profile = choose::profile(&table.head, table.separator, 1, purpose, &options);
        let flags = [RETURN_CODE, IS_ASSIGNED].map(|heading| Field::Attribute(heading.to_owned()));
        wanted.extend(
            flags
                .iter()
                .filter(|flag| {
                    flag.attribute()
                        .and_then(|heading| profile.find(heading))
                        .is_some()
                })
                .cloned(),
        );
        ensure!(
            key.is_some() || profile.find(RETURN_CODE).is_none(),
            MissingOption,
            "{} has NIST's lists, which do not say who was searched for; give the mates with \
             --dev-keys or --eval-keys",
            table.name
        );
        options = options.wanting(&wanted);
        let mut layout = choose::layouts(&[(&table.head, purpose)], &options)?.remove(0);
        require_named_columns(&[&layout], &options)?;
        if key.is_some() {
            searches::find_ids(&mut layout)?;
        }
        ensure!(
            key.is_some() || layout.has(Role::Subject) || layout.id_pattern.is_some(),
            MissingColumn,
            "{}: --gallery needs the subject of each search; name that column with --columns, or \
             give a key file of mates",
            table.name
        );
        // A condition on the rank only shortens every list.
        let must_keep_whole = options
            .conditions
            .iter()
            .any(|condition| !words(&condition.column).iter().any(|word| word == "rank"));
        let filtered = Mutex::new([Names::default(), Names::default()]);
        let rows = key
            .map(|key| searches::read_mates(self.files, key, &layout, &options.key))
            .transpose()?;
        let index = rows
            .as_ref()
            .map(|rows| IdIndex::new(&rows.source, rows.ids.names.clone()));
        let mates = rows
            .as_ref()
            .zip(index.as_ref())
            .map(|(rows, index)| Mates::new(rows, index));

        let (head, failures) = (table.head.clone(), AtomicU64::new(0));
        let add = |batch: Batch| {
            let mut batch = match &mates {
                Some(mates) => mates.label(batch)?,
                None => batch,
            };
            if must_keep_whole {
                require_whole_lists(&batch, &mut filtered.lock().expect("no holder panics"))?;
            }
            if batch.is_left_out {
                return Ok(());
            }
            if mates.is_none() {
                check_subjects(&mut batch)?;
            }
            failures.fetch_add(blank_non_candidates(&mut batch, &flags)?, Ordering::Relaxed);
            sink.add(batch)
        };
        let mut reading = scan(table, &layout, 0, &FnSink::new(wanted, add).with_left_out())?;
        data.check_nan(failures.into_inner(), "score")?;
        let roles = [
            ("search", Role::Probe),
            ("subject", Role::Subject),
            ("candidate", Role::Model),
            ("score", Role::Score),
        ];
        let parts: Vec<_> = roles
            .iter()
            .filter_map(|&(word, role)| {
                Some(format!(
                    "{word} in {}",
                    layout.profile.mention(layout.column(role)?)
                ))
            })
            .collect();
        reading.layout = format!("candidate lists ({})", parts.join(", "));
        if let Some(mates) = mates {
            self.add_absent_searches(&mates, &head.name, sink)?;
            self.files.record_loose_match(mates.lookup.finish()?);
        }
        Ok(ReadSet {
            classes_from: key.is_none().then_some((head, layout)),
            readings: vec![reading],
        })
    }

    /// Adds an empty list for each mated search that has no row. Asks first if the key file may not
    /// belong to the `lists`.
    fn add_absent_searches(&self, mates: &Mates, lists: &str, sink: &dyn Sink) -> Result<()> {
        let (rows, count) = (mates.rows, mates.of_search.len());
        let absent: Vec<_> = (0..count)
            .filter(|&search| {
                !mates.of_search[search].is_empty()
                    && !mates.is_found[search].load(Ordering::Relaxed)
            })
            .collect();
        let Some(&first) = absent.first() else {
            return Ok(());
        };
        let name = |search: usize| rows.ids.names.get(search as u32)[0];
        let cause = format!(
            "{lists} has no row for {} of its {count} searches, such as {}",
            absent.len(),
            quoted(name(first))
        );
        let may_be_header = first == 0
            && rows.lines[0] == 1
            && self.options.key.has_header.is_none()
            && !rows
                .ids
                .names
                .iter()
                .skip(1)
                .any(|other| outline(&lossy(other)) == outline(&lossy(name(0))));
        // Without their rows, it is unknown whether a filter keeps these searches, or which group
        // they are in.
        if may_be_header
            || 3 * absent.len() > count
            || !self.options.conditions.is_empty()
            || !self.options.attributes.is_empty()
        {
            let answers = may_be_header.then(|| Answer::default().with("key-header", "yes"));
            let question = Question::new(&rows.source, cause, Vec::from_iter(answers)).with_hint(
                "That counts them as misses. If the columns were swapped, name them as probe and \
                 model in --key-columns.",
            );
            self.files.ask(Doubt::EmptySearches, question)?;
        }
        let batch = Batch::new(
            Numbers::From(first_row_of_file(1)),
            vec![Class::Impostor; absent.len()],
            vec![f64::NAN; absent.len()],
        );
        let batch = batch.with_columns(sink.wanted(), |field| match field {
            Field::Probe => Some(absent.iter().map(|&search| name(search)).collect()),
            Field::ProbeSubject => Some(
                absent
                    .iter()
                    .map(|&search| mates.of_search[search][0])
                    .collect(),
            ),
            _ => None,
        });
        sink.add(batch).map_err(|error| error.error)
    }
}

/// A key file of mates, ready to label the lists.
struct Mates<'a> {
    rows: &'a Attributes,
    lookup: Lookup<'a>,
    of_search: Vec<Vec<&'a [u8]>>,
    is_found: Vec<AtomicBool>,
}

impl<'a> Mates<'a> {
    fn new(rows: &'a Attributes, index: &'a IdIndex) -> Self {
        let mut of_search = vec![Vec::new(); rows.ids.names.len()];
        for (row, &search) in rows.ids.codes.iter().enumerate() {
            // pandas appends `.0` to whole numbers if their column has gaps.
            let mate = rows.columns[0].get(row);
            let mate = mate
                .strip_suffix(b".0")
                .filter(|digits| digits.iter().all(u8::is_ascii_digit))
                .unwrap_or(mate);
            of_search[search as usize].extend((!NO_MATE.contains(&mate)).then_some(mate));
        }
        Self {
            rows,
            lookup: index.lookup(),
            is_found: of_search.iter().map(|_| AtomicBool::new(false)).collect(),
            of_search,
        }
    }

    fn label<'b>(&'b self, mut batch: Batch<'b>) -> Result<Batch<'b>, RowError> {
        let (ids, mut classes, mut subjects) = (
            batch.ids(),
            Vec::with_capacity(batch.len()),
            Vec::with_capacity(batch.len()),
        );
        let (mut search, mut mates): (&[u8], &[&[u8]]) = (&[], &[]);
        batch.each(|index| {
            if !same(search, ids.probe.get(index)) {
                search = ids.probe.get(index);
                let number = self.lookup.find(search)?.map(|number| number as usize);
                number.inspect(|&number| self.is_found[number].store(true, Ordering::Relaxed));
                mates = number.map_or(&[], |number| &self.of_search[number]);
            }
            let candidate = ids.model.get(index);
            classes.push(if mates.iter().any(|mate| could_be_same(mate, candidate)) {
                Class::Genuine
            } else {
                Class::Impostor
            });
            subjects.push(mates.first().copied().unwrap_or_default());
            Ok(())
        })?;
        batch.classes = classes.into();
        batch
            .columns
            .retain(|(field, _)| **field != Field::ProbeSubject);
        batch.columns.push((&Field::ProbeSubject, subjects));
        Ok(batch)
    }
}

/// Fails if the filter splits a list. `searches` has those kept so far, and those left out.
fn require_whole_lists(batch: &Batch, searches: &mut [Names; 2]) -> Result<(), RowError> {
    let (ids, side) = (batch.ids(), usize::from(batch.is_left_out));
    batch.each(|index| {
        let search = ids.probe.get(index);
        searches[side].number([search]);
        ensure!(
            searches[1 - side].find([search]).is_none(),
            ConflictingOptions,
            "--where keeps only a part of the list of {}, and the candidates that would take \
             their place are unknown; filter by what describes a search",
            quoted(search)
        );
        Ok(())
    })
}

/// Fails if a list changes its subject. A placeholder subject is never a candidate's mate.
fn check_subjects(batch: &mut Batch) -> Result<(), RowError> {
    let (ids, mut unmated) = (batch.ids(), Vec::new());
    batch.each(|index| {
        let [search, subject] = [ids.probe, ids.probe_subject].map(|column| column.get(index));
        let before = index.saturating_sub(1);
        ensure!(
            same(subject, ids.probe_subject.get(before)) || !same(search, ids.probe.get(before)),
            Implausible,
            "the search {} has the subject {} here, and {} in the row above; give each search its \
             own name, or name the columns with --columns",
            quoted(search),
            quoted(subject),
            quoted(ids.probe_subject.get(before))
        );
        if batch.classes[index] == Class::Genuine && NO_MATE.contains(&subject) {
            unmated.push(index);
        }
        Ok(())
    })?;
    unmated
        .into_iter()
        .for_each(|index| batch.classes.to_mut()[index] = Class::Impostor);
    Ok(())
}

/// Blanks the scores of failed searches and of unassigned rows. Returns how many other rows have no
/// score.
fn blank_non_candidates(
    batch: &mut Batch,
    [return_code, is_assigned]: &[Field; 2],
) -> Result<u64, RowError> {
    let (codes, flags, mut blanks) = (
        batch.column(return_code),
        batch.column(is_assigned),
        Vec::new(),
    );
    let is_set = |text: &[u8], heading: &str| match text {
        b"0" | b"false" | b"False" | b"FALSE" => Ok(false),
        b"1" | b"true" | b"True" | b"TRUE" => Ok(true),
        _ => number_in(text).map(|number| number != 0.0).or_fail(|| {
            error!(
                InvalidValue,
                "{} is not a value of {heading}; write a number",
                quoted(text)
            )
        }),
    };
    batch.each(|index| {
        if (!codes.is_absent() && is_set(codes.get(index), RETURN_CODE)?)
            || (!flags.is_absent() && !is_set(flags.get(index), IS_ASSIGNED)?)
        {
            blanks.push(index);
        }
        Ok(())
    })?;
    for &index in &blanks {
        (batch.scores.to_mut()[index], batch.classes.to_mut()[index]) = (f64::NAN, Class::Impostor);
    }
    Ok((batch.scores.iter().filter(|score| score.is_nan()).count() - blanks.len()) as u64)
}
