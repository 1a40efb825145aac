//! What is noticed while rows are read: how many are left out, and signs that a file is not what it
//! seems.

use crate::error::question::Answer;
use crate::error::{Doubt, Result};
use crate::input::spellings::{loose_form, near_twins_note};
use crate::input::trials::layout::Layout;
use crate::input::trials::options::Purpose;
use crate::input::trials::roles::Role;
use crate::input::{Files, Rows};
use crate::report::{Note, Reading};
use crate::support::names::Names;
use crate::support::text::{counted, lossy, quoted};

/// Ids are compared loosely only on this many lines. A second spelling seldom first appears later.
const LINES_FOR_SPELLING: u64 = 1 << 20;

/// One thread's findings, each on the earliest line that it has seen.
pub struct ReadWarnings<'l> {
    layout: &'l Layout,
    unwanted: u64,
    self_pairs: u64,
    spellings: Spellings,
    near_twins: Option<(u64, [Vec<u8>; 2])>,
    /// The first row's score, where that row names its trial.
    first_score: Option<f64>,
    repeat_of_first: Option<u64>,
    /// A column with values such as `train` and `test`, and the first value that differs from the
    /// first row's.
    subset_column: Option<usize>,
    other_subset: Option<(u64, Vec<u8>)>,
}

impl<'l> ReadWarnings<'l> {
    pub fn new(layout: &'l Layout) -> Self {
        let profile = &layout.profile;
        let first_score = if names_trials(layout) {
            layout.column(Role::Score).zip(profile.rows.first())
        } else {
            None
        };
        Self {
            layout,
            unwanted: 0,
            self_pairs: 0,
            spellings: Spellings::default(),
            near_twins: None,
            first_score: first_score
                .and_then(|(column, row)| profile.decimal.parse(row.field(column).as_bytes())),
            repeat_of_first: None,
            subset_column: layout
                .subset_column()
                .filter(|column| !layout.is_tag(*column)),
            other_subset: None,
        }
    }

    pub fn leave_out(&mut self, is_self_pair: bool) {
        if is_self_pair {
            self.self_pairs += 1;
        } else {
            self.unwanted += 1;
        }
    }

    #[inline]
    pub fn observe(&mut self, rows: &Rows, scores: &[f64]) {
        if rows.line(0) < LINES_FOR_SPELLING && self.near_twins.is_none() {
            self.compare_spellings(&rows.on_lines(0..LINES_FOR_SPELLING));
        }
        let first = self.layout.profile.rows.first();
        // A file that was written twice over repeats its first row. Comparing the scores first
        // costs next to nothing.
        if let (Some(score), Some(first), None) = (self.first_score, first, self.repeat_of_first)
            && scores
                .iter()
                .fold(false, |found, &other| found | (other == score))
        {
            let is_repeat = |&row: &usize| {
                scores[row] == score
                    && rows.line(row) != first.line
                    && rows
                        .row(row)
                        .fields()
                        .eq(first.fields.iter().map(String::as_bytes))
            };
            self.repeat_of_first = (0..rows.len()).find(is_repeat).map(|row| rows.line(row));
        }
        if let (Some(column), Some(first), None) = (self.subset_column, first, &self.other_subset) {
            let mut subsets = rows.column(self.layout.fields_of(column, rows)).enumerate();
            let other = subsets
                .find(|(_, subset)| !subset.eq_ignore_ascii_case(first.field(column).as_bytes()));
            self.other_subset = other.map(|(row, subset)| (rows.line(row), subset.to_vec()));
        }
    }

    fn compare_spellings(&mut self, rows: &Rows) {
        let layout = self.layout;
        let (Some(model), Some(subject), false) = (
            layout.column(Role::Model),
            layout.column(Role::Subject),
            layout.has(Role::Label),
        ) else {
            return;
        };
        let is_padded = |id: &[u8]| id.starts_with(b"0") || id.ends_with(b".0");
        let is_ascii = rows.is_plain_ascii();
        let [models, subjects] =
            [model, subject].map(|column| rows.column(layout.fields_of(column, rows)));
        for (row, (a, b)) in models.zip(subjects).enumerate() {
            let could_be_twins = if a.len() == b.len() {
                a.iter()
                    .rev()
                    .zip(b.iter().rev())
                    .all(|(x, y)| x | 0x20 == y | 0x20)
            } else {
                is_padded(a) || is_padded(b)
            };
            if (could_be_twins || !(is_ascii || (a.is_ascii() && b.is_ascii())))
                && a != b
                && self.spellings.number(a) == self.spellings.number(b)
            {
                self.near_twins = Some((rows.line(row), [a.to_vec(), b.to_vec()]));
                return;
            }
        }
    }

    /// Adds what the threads that read a file have found to its `reading`, and to the notes. It
    /// asks if subsets such as `train` and `test` were pooled.
    pub fn publish(all: &[Self], reading: &mut Reading, files: &Files) -> Result<()> {
        let Some(Self {
            layout,
            subset_column,
            ..
        }) = all.first()
        else {
            return Ok(());
        };
        let (file, profile) = (&layout.profile.file, &layout.profile);
        let unwanted: u64 = all.iter().map(|warnings| warnings.unwanted).sum();
        if unwanted > 0 {
            reading.left_out.push(format!(
                "{} not meeting {}",
                counted(unwanted, "row"),
                layout.filter
            ));
        }
        let self_pairs: u64 = all.iter().map(|warnings| warnings.self_pairs).sum();
        if self_pairs > 0 {
            files.note(Note::SelfPairs {
                file: file.clone(),
                count: self_pairs,
            });
        }
        if let Some((line, [a, b])) = all
            .iter()
            .filter_map(|warnings| warnings.near_twins.as_ref())
            .min()
        {
            files.note(near_twins_note(&format!("{file}:{line}"), [a, b]));
        }
        let mut seen = foldhash::HashSet::default();
        let early_repeat = profile
            .rows
            .iter()
            .find(|row| names_trials(layout) && !seen.insert(&row.fields));
        if let Some(line) = early_repeat.map(|row| row.line).or(all
            .iter()
            .filter_map(|warnings| warnings.repeat_of_first)
            .min())
        {
            files.note(Note::RepeatedRow {
                file: file.clone(),
                line,
            });
        }
        if let Some((column, (line, other))) = subset_column.zip(
            all.iter()
                .filter_map(|warnings| warnings.other_subset.as_ref())
                .min(),
        ) {
            let (name, subsets) = (
                profile.reference(column),
                [lossy(profile.rows[0].field(column)), lossy(other)],
            );
            let note = Note::MixedSubsets {
                file: file.clone(),
                line: *line,
                column: name.clone(),
                subsets: subsets.clone(),
            };
            let answers = subsets
                .iter()
                .map(|subset| Answer::default().with("where", format!("{name}={subset}")))
                .chain([Answer::default().with("group-by", &name)]);
            let cause = format!(
                "the subset {} on line {line} would be pooled with {}",
                quoted(other),
                quoted(&subsets[0])
            );
            if !layout.pools_subsets {
                files.ask(
                    Doubt::MixedSubsets,
                    profile.question(cause, answers.collect()),
                )?;
            }
            files.note(note);
        }
        Ok(())
    }
}

/// Whether a row's ids identify its trial. A probe that never changes is a placeholder.
fn names_trials(layout: &Layout) -> bool {
    let varies = |column: usize| layout.profile.columns[column].values.len() > 1;
    layout.purpose == Purpose::Trials && layout.column(Role::Probe).is_some_and(varies)
}

/// Gives the same number to the ids that have the same loose form.
#[derive(Default)]
struct Spellings {
    ids: Names,
    form_of_id: Vec<u32>,
    forms: Names,
}

impl Spellings {
    fn number(&mut self, id: &[u8]) -> u32 {
        let known = self.ids.number([id]) as usize;
        if known == self.form_of_id.len() {
            self.form_of_id
                .push(self.forms.number([loose_form(id).as_bytes()]));
        }
        self.form_of_id[known]
    }
}
