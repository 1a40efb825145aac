//! Reading the rows of a table in any format, in order or on every thread.

use std::sync::Arc;

use crate::error::{OrFail, Result, RowError, bail, ensure, error};
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::parts::PartFile;
use crate::input::schema::NAMES;
use crate::input::tables::body::{Body, Parsing, StoredBody, StoredTable, VisitRows};
use crate::input::tables::frame::Use;
use crate::input::tables::head::{FirstRows, Head};
use crate::input::tables::header::HeaderRule;
use crate::input::tables::profile::Profile;
use crate::input::tables::row::{Row, Rows};
use crate::input::text::blocks::{BLOCK_SIZE, Block, Blocks};
use crate::input::text::concatenation::{Concatenation, PartForm, PartStarts};
use crate::input::text::json_lines;
use crate::input::text::json_lines::JsonKeys;
use crate::input::text::lines::{Lines, Separated};
use crate::input::text::sample::Sample;
use crate::input::text::separator::Separator;
use crate::report::Note;
use crate::support::{parallel, stop};

/// This many rows are enough to recognise nearly every file.
pub const SAMPLE_ROWS: usize = 200;

/// The memory that a reader keeps for each row, beside the text of a name or a label.
struct MemoryPerRow {
    feature: &'static str,
    per_row: usize,
    per_field: usize,
}

/// A table, opened far enough to look at its first rows.
pub struct Table {
    pub name: String,
    pub head: Head,
    pub files: Files,
    /// The likeliest separator, unless a profile knows better.
    pub separator: Separator,
    /// Whether each row's line is its row number, so that any thread knows the row's position.
    pub has_row_numbers: bool,
    /// Whether `scan` uses only one thread, which then gets the rows in order.
    pub is_read_in_order: bool,
    /// Lines above this one are titles or a header.
    first_line: u64,
    uses: Vec<Use>,
    footprint: Option<MemoryPerRow>,
    body: Box<dyn Body>,
    part_starts: PartStarts,
}

impl Table {
    fn new(head: Head, body: Box<dyn Body>, files: &Files) -> Self {
        Self {
            name: head.name.clone(),
            separator: head.separators[0],
            head,
            files: files.clone(),
            has_row_numbers: false,
            is_read_in_order: false,
            first_line: 1,
            uses: Vec::new(),
            footprint: None,
            body,
            part_starts: PartStarts::default(),
        }
    }

    pub fn of_store(
        name: String,
        store: impl StoredTable + 'static,
        files: &Files,
    ) -> Result<Self> {
        let head = Head::of_store(name, &store)?;
        Ok(Self {
            has_row_numbers: true,
            ..Self::new(head, Box::new(StoredBody::new(Box::new(store))), files)
        })
    }

    /// Opens delimited text or JSON Lines.
    pub fn of_lines(source: ByteSource) -> Result<Self> {
        Self::with_block_size(source, BLOCK_SIZE)
    }

    /// Opens a directory whose parts are delimited text or JSON Lines.
    pub fn of_text_parts(name: String, parts: Vec<PartFile>, files: &Files) -> Result<Self> {
        let open = |part: &PartFile| Self::of_lines(ByteSource::open(files, &part.path)?);
        let filled = parts
            .iter()
            .map(open)
            .filter(|table| !table.as_ref().is_ok_and(Self::is_empty));
        let firsts = filled.take(2).collect::<Result<Vec<_>>>()?;
        let first = firsts
            .first()
            .or_fail(|| error!(EmptyInput, "every part file in {name} is empty"))?;
        let first_rows: Vec<_> = firsts
            .iter()
            .filter_map(|table| table.head.sample(first.separator, 1).rows.pop())
            .collect();
        // An unfamiliar header can still be recognised, because every part starts with it.
        let is_repeated = matches!(&first_rows[..], [a, b] if a.fields == b.fields && a.fields.len() > 1 && a.has_word() && !a.filled().any(|field| field.contains('.')));
        let has_header = is_repeated
            || first
                .profile(HeaderRule::knowing(&|heading| {
                    NAMES.has(heading) || heading == "score"
                }))
                .preamble
                .header
                .is_some();
        let form = if first.head.is_typed() {
            PartForm {
                has_header: false,
                separator: None,
            }
        } else {
            PartForm {
                has_header,
                separator: Some(first.separator.bytes()[0]),
            }
        };
        let stream = Concatenation::new(files, parts, form);
        let part_starts = stream.starts.clone();
        Ok(Self {
            part_starts,
            ..Self::of_lines(ByteSource::new(files, name, Box::new(stream))?)?
        })
    }

    /// The rows of `head` as a table of their own.
    pub fn of_head(head: &Head) -> Option<Self> {
        let (name, files) = (head.name.clone(), &Files::default());
        match &head.rows {
            FirstRows::Text(block) => {
                let text = Box::new(std::io::Cursor::new(block.text().to_vec()));
                Self::of_lines(ByteSource::new(files, name, text).ok()?).ok()
            }
            FirstRows::Typed(rows) => Self::of_store(name, rows.clone(), files).ok(),
        }
    }

    pub fn of_string(name: String, text: String, files: &Files) -> Result<Self> {
        Self::of_lines(ByteSource::new(
            files,
            name,
            Box::new(std::io::Cursor::new(text)),
        )?)
    }

    #[cfg(test)]
    pub fn of_text(text: &str) -> Self {
        Self::of_string("text".to_owned(), text.to_owned(), &Files::default()).unwrap()
    }

    fn with_block_size(source: ByteSource, block_size: usize) -> Result<Self> {
        let (name, files) = (source.name.clone(), source.files.clone());
        let is_json = json_lines::starts_an_object(&source.head);
        let mut blocks = Blocks::new(source, block_size);
        if is_json {
            blocks.has_quoted_fields = false;
            let mut first = Block::default();
            blocks.fill(&mut first)?;
            let (keys, rows) = JsonKeys::of(&first).map_err(|error| error.in_file(&name))?;
            let head = Head::of_typed(name, rows, blocks.ended());
            return Ok(Self::new(
                head,
                Box::new(Lines::new(keys, Arc::new(first), blocks)),
                &files,
            ));
        }
        let mut first = Block {
            first_line: 1,
            ..Block::default()
        };
        while blocks.fill(&mut first)? {
            refuse_binary(&name, &first)?;
            if has_rows(&first) {
                break;
            }
        }
        let first = Arc::new(first);
        let head = Head::of_text(&files, name.clone(), first.clone(), blocks.ended());
        let body = Lines::new(Separated { file: name }, first, blocks);
        Ok(Self::new(head, Box::new(body), &files))
    }

    /// Counts the rows against the memory limit as they are read, at the given bytes per row and
    /// per field.
    pub fn kept_in_memory(self, feature: &'static str, per_row: usize, per_field: usize) -> Self {
        Self {
            footprint: Some(MemoryPerRow {
                feature,
                per_row,
                per_field,
            }),
            ..self
        }
    }

    /// Says what each column is needed for. Without this, all are read as text.
    pub fn read_only(&mut self, uses: Vec<Use>) {
        self.uses = uses;
    }

    pub fn is_empty(&self) -> bool {
        match &self.head.rows {
            FirstRows::Text(block) => !has_rows(block),
            FirstRows::Typed(rows) => rows.frames.is_empty(),
        }
    }

    pub fn unless_empty(self) -> Result<Self> {
        if self.is_empty() {
            let name = self.name.clone();
            ensure!(!self.head.is_typed(), EmptyInput, "{name} has no rows");
            // If lines could not be split, that error is the better message.
            self.for_each(|_| Ok(()))?;
            bail!(
                EmptyInput,
                "{name} is empty, or holds only comments (lines that start with #)"
            );
        }
        Ok(self)
    }

    pub fn sample(&self) -> Sample {
        self.head.sample(self.separator, SAMPLE_ROWS)
    }

    /// The profile under the likeliest separator.
    pub fn profile(&self, rule: HeaderRule) -> Profile {
        Profile::new(&self.name, self.sample(), rule)
    }

    /// The profile under each plausible separator.
    pub fn profiles(&self, rule: HeaderRule) -> impl Iterator<Item = Profile> {
        let samples = self
            .head
            .separators
            .iter()
            .map(|&separator| self.head.sample(separator, SAMPLE_ROWS));
        samples.map(move |sample| Profile::new(&self.name, sample, rule))
    }

    /// Makes the table split its rows as `profile` does, and start below the titles and the header.
    pub fn follow(&mut self, profile: &Profile) {
        self.separator = profile.separator;
        self.first_line = profile.preamble.first_line_of_data();
        // Without a header below it, a title is a guess that the user should see.
        if profile.preamble.header.is_some() {
            return;
        }
        for title in &profile.preamble.titles {
            let (file, text) = (
                self.name.clone(),
                title.filled().collect::<Vec<_>>().join(" "),
            );
            self.files.note(Note::SkippedTitle {
                file,
                line: title.line,
                title: text,
            });
        }
    }

    /// Visits the rows in order. An error gains the file's name and the line.
    pub fn for_each(self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.for_each_batch(|rows| rows.each(|index| visit(&rows.row(index))))
    }

    pub fn for_each_batch(
        self,
        mut visit: impl FnMut(&Rows) -> Result<(), RowError>,
    ) -> Result<()> {
        let drained = self.drain(&self.parsing(), &mut visit);
        drained.map_err(|error| self.part_starts.locate(error, &self.name))
    }

    /// Visits the rows on every thread, each with a state of its own. Of several errors, the one
    /// on the earliest line is reported.
    pub fn scan<S: Send>(
        self,
        new_state: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Rows) -> Result<(), RowError> + Sync,
    ) -> Result<Vec<S>> {
        let parsing = self.parsing();
        let workers = if self.body.is_large() && !self.is_read_in_order {
            rayon::current_num_threads()
        } else {
            1
        };
        let work = |_| {
            let mut state = new_state();
            self.drain(&parsing, &mut |rows| visit(&mut state, rows))?;
            Ok(state)
        };
        let (mut states, mut errors) = (Vec::new(), Vec::<RowError>::new());
        for result in parallel::map(0..workers, work) {
            match result {
                Ok(state) => states.push(state),
                Err(error) => errors.push(error),
            }
        }
        match errors.into_iter().min_by_key(|error| error.line) {
            Some(first) => Err(self.part_starts.locate(first, &self.name)),
            None => Ok(states),
        }
    }

    fn parsing(&self) -> Parsing {
        Parsing {
            separator: self.separator,
            lines: self.first_line..u64::MAX,
            width: self.head.sample(self.separator, 12).width(),
            uses: self.uses.clone(),
        }
    }

    fn drain(&self, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        self.body.drain(parsing, &mut |rows| {
            stop::check()?;
            self.reserve_for(rows)?;
            visit(rows)
        })
    }

    fn reserve_for(&self, rows: &Rows) -> Result<(), RowError> {
        let Some(MemoryPerRow {
            feature,
            per_row,
            per_field,
        }) = &self.footprint
        else {
            return Ok(());
        };
        let texts = (0..rows.len())
            .map(|row| rows.row(row).field(0).len() + rows.row(row).field(rows.width() - 1).len());
        let bytes = rows.len() * (per_row + rows.width() * per_field) + 2 * texts.sum::<usize>();
        self.files
            .memory()
            .reserve(feature, bytes)
            .map_err(|error| RowError {
                line: rows.line(0),
                error,
            })
    }
}

fn has_rows(block: &Block) -> bool {
    !Sample::first_rows(block, Separator::Spaces, 1)
        .rows
        .is_empty()
        || !Sample::first_rows(block, Separator::Comma, 1)
            .rows
            .is_empty()
}

fn refuse_binary(name: &str, block: &Block) -> Result<()> {
    let head = &block.text()[..block.length.min(1024)];
    ensure!(
        !head.contains(&0),
        UnsupportedFormat,
        "{name} is not text (it holds NUL bytes), nor Parquet, .npy, .npz or .mat of version 5; \
         if it is UTF-16 or UTF-32, save it as UTF-8"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;

    use super::*;

    fn read(text: &str, block_size: usize) -> Vec<(u64, Vec<String>)> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        let mut table = Table::with_block_size(
            ByteSource::open(&Files::default(), file.path()).unwrap(),
            block_size,
        )
        .unwrap();
        table.separator = if text.contains(',') {
            Separator::Comma
        } else {
            Separator::Spaces
        };
        let keep = |kept: &mut Vec<_>, rows: &Rows| {
            kept.extend((0..rows.len()).map(|index| {
                (
                    rows.line(index),
                    (0..rows.width())
                        .map(|column| rows.row(index).text(column))
                        .collect(),
                )
            }));
            Ok(())
        };
        let mut rows = table.scan(Vec::new, keep).unwrap().concat();
        rows.sort();
        rows
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(100))]

        #[test]
        fn block_boundaries_line_ends_and_padding_change_no_row(
            rows in prop::collection::vec(prop::collection::vec("[a-z0-9]{1,30}", 0..5), 1..400),
            separator in prop::sample::select(vec![" ", ",", "  \t", " , "]),
            ends in prop::sample::select(vec![vec!["\n"], vec!["\r\n"], vec!["\r"], vec!["\r\n", "\n"]]),
            quote in prop::sample::select(vec!["", "", "\""]),
            block_size in prop::sample::select(vec![1, 63, 64, 1000, BLOCK_SIZE]),
        ) {
            let line = |fields: &Vec<String>| {
                fields
                    .iter()
                    .map(|field| format!("{quote}{field}{quote}"))
                    .collect::<Vec<_>>()
                    .join(separator)
            };
            let text: String = rows
                .iter()
                .zip(ends.iter().cycle())
                .map(|(fields, end)| line(fields) + end)
                .collect();
            let expected: Vec<_> = (1..)
                .zip(rows)
                .filter(|(_, fields)| !fields.is_empty())
                .collect();
            prop_assert_eq!(read(&text, block_size), expected);
        }
    }
}
