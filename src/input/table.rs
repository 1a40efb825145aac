//! Reading the rows of a text file, in order or on every thread.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::blocks::{BLOCK_SIZE, Block, Blocks};
use super::files::Files;
use super::header::HeaderRule;
use super::number::is_number;
use super::open::Source;
use super::profile::Profile;
use super::row::{Row, RowError, Rows};
use super::sample::{Sample, likely_separators};
use super::separator::Separator;
use super::split::split;
use crate::error::{InputError, Result, bail, ensure};
use crate::memory::Memory;
use crate::report::Note;
use crate::text::{lossy, quoted};

/// So many rows settle the reading of nearly every file.
pub const SAMPLE_ROWS: usize = 200;

/// The first block of a text file, on which readings can be tried.
#[derive(Clone)]
pub struct Head {
    pub name: String,
    /// Every plausible separator, the likeliest first.
    pub separators: Vec<Separator>,
    block: Arc<Block>,
    is_whole_file: bool,
}

impl Head {
    pub fn sample(&self, separator: Separator, most_rows: usize) -> Sample {
        let sample = Sample::first_rows(&self.block, separator, most_rows);
        Sample {
            is_complete: self.is_whole_file && sample.rows.len() < most_rows,
            ..sample
        }
    }

    /// The file once more, if this is all of it.
    pub fn as_table(&self) -> Option<Table> {
        if !self.is_whole_file {
            return None;
        }
        let text = Box::new(std::io::Cursor::new(self.block.text().to_vec()));
        let source = Source::new(&Files::default(), self.name.clone(), text).ok()?;
        Table::from_source(source).ok()
    }

    /// Visits the rows that `profile` was made from.
    pub fn visit(
        &self,
        profile: &Profile,
        mut visit: impl FnMut(&Rows) -> Result<(), RowError>,
    ) -> Result<()> {
        let end = profile.rows.last().map_or(0, |row| row.line + 1);
        let lines = profile.preamble.first_line_of_data()..end;
        let parser = Parser {
            name: self.name.clone(),
            separator: profile.separator,
            lines,
            width: profile.width(),
            footprint: None,
        };
        parser.parse(&self.block, &mut visit)
    }
}

/// The memory that a reader keeps for each row, beside the text of a name or a label.
#[derive(Clone)]
struct Footprint {
    memory: Memory,
    feature: &'static str,
    per_row: usize,
    per_field: usize,
}

/// A text file, opened far enough to look at its first rows.
pub struct Table {
    pub name: String,
    pub head: Head,
    pub files: Files,
    /// The likeliest separator, unless a profile knows better.
    pub separator: Separator,
    /// Lines above this one are titles or a header.
    first_line: u64,
    footprint: Option<Footprint>,
    blocks: Blocks,
}

impl Table {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        Self::from_source(Source::open(files, path)?)
    }

    pub fn from_source(source: Source) -> Result<Self> {
        Self::with_block_size(source, BLOCK_SIZE)?.unless_empty()
    }

    /// For the few inputs where no rows is an answer, such as a detector that found nothing.
    pub fn open_maybe_empty(files: &Files, path: &Path) -> Result<Self> {
        Self::with_block_size(Source::open(files, path)?, BLOCK_SIZE)
    }

    #[cfg(test)]
    pub fn of_text(text: &str) -> Self {
        let bytes = Box::new(std::io::Cursor::new(text.to_owned()));
        Self::from_source(Source::new(&Files::default(), "text".to_owned(), bytes).unwrap())
            .unwrap()
    }

    fn with_block_size(source: Source, block_size: usize) -> Result<Self> {
        let (name, files) = (source.name.clone(), source.files.clone());
        ensure!(!source.is_zip(), InputError::IsZip { name });
        ensure!(!source.is_npy(), InputError::IsArray { name });
        let mut blocks = Blocks::new(source, block_size);
        let mut block = Block {
            first_line: 1,
            ..Block::default()
        };
        while blocks.fill(&mut block)? {
            refuse_binary(&name, &block)?;
            if has_rows(&block) {
                break;
            }
        }
        let separators = likely_separators(&block);
        let separator = separators[0];
        let head = Head {
            name: name.clone(),
            separators,
            block: Arc::new(block),
            is_whole_file: blocks.ended(),
        };
        Ok(Self {
            name,
            head,
            files,
            separator,
            first_line: 1,
            footprint: None,
            blocks,
        })
    }

    /// Counts the rows against the memory limit as they are read, at so many bytes for each and for
    /// each of its fields.
    pub fn kept_in_memory(self, feature: &'static str, per_row: usize, per_field: usize) -> Self {
        let memory = self.files.memory().clone();
        Self {
            footprint: Some(Footprint {
                memory,
                feature,
                per_row,
                per_field,
            }),
            ..self
        }
    }

    pub fn is_empty(&self) -> bool {
        !has_rows(&self.head.block)
    }

    fn unless_empty(self) -> Result<Self> {
        if self.is_empty() {
            let name = self.name.clone();
            // Where lines could not be split, that is the better message.
            self.for_each(|_| Ok(()))?;
            bail!(InputError::Empty { name });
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
        // With no header to vouch for it, a title is a judgement that the user should see.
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
        let (parser, first_block, mut blocks) = self.start();
        parser.parse(&first_block, &mut visit)?;
        let mut block = Block::default();
        while blocks.fill(&mut block)? {
            parser.parse(&block, &mut visit)?;
        }
        Ok(())
    }

    /// Visits the rows on every thread, each with a state of its own. Of several errors, the one
    /// on the earliest line is reported.
    pub fn scan<S: Send>(
        self,
        new_state: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Rows) -> Result<(), RowError> + Sync,
    ) -> Result<Vec<S>> {
        let (parser, first_block, blocks) = self.start();
        let workers = if blocks.ended() {
            1
        } else {
            rayon::current_num_threads()
        };
        let blocks = Mutex::new(blocks);
        let lock = || blocks.lock().expect("no holder panics");
        let work = |worker: usize| {
            let (mut state, mut block) = (new_state(), Block::default());
            let mut parse = |block: &Block| {
                parser
                    .parse(block, &mut |rows| visit(&mut state, rows))
                    .map_err(|error| {
                        lock().stop();
                        (block.first_line, error)
                    })
            };
            if worker == 0 {
                parse(&first_block)?;
            }
            let refill = |block: &mut Block| {
                let mut blocks = lock();
                blocks.fill(block).inspect_err(|_| blocks.stop())
            };
            while refill(&mut block).map_err(|error| (u64::MAX, error))? {
                parse(&block)?;
            }
            Ok(state)
        };
        let mut results: Vec<_> = (0..workers)
            .into_par_iter()
            .with_max_len(1)
            .map(work)
            .collect();
        results.sort_by_key(|result| result.as_ref().err().map(|(line, _)| *line));
        results
            .into_iter()
            .map(|result| result.map_err(|(_, error)| error))
            .collect()
    }

    fn start(self) -> (Parser, Arc<Block>, Blocks) {
        let width = self.head.sample(self.separator, 12).width();
        let parser = Parser {
            name: self.name,
            separator: self.separator,
            lines: self.first_line..u64::MAX,
            width,
            footprint: self.footprint,
        };
        (parser, self.head.block, self.blocks)
    }
}

/// What the threads that parse one file share.
struct Parser {
    name: String,
    separator: Separator,
    lines: Range<u64>,
    width: usize,
    footprint: Option<Footprint>,
}

impl Parser {
    fn reserve_for(&self, rows: &Rows) -> Result<(), RowError> {
        let Some(Footprint {
            memory,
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
        memory.reserve(feature, bytes).map_err(|error| RowError {
            line: rows.line(0),
            error,
        })
    }

    fn parse(
        &self,
        block: &Block,
        visit: &mut dyn FnMut(&Rows) -> Result<(), RowError>,
    ) -> Result<()> {
        let result = split(block, self.separator, &mut |rows| match rows
            .map(|rows| rows.on_lines(self.lines.clone()))
        {
            Ok(rows)
                if rows.len() == 1
                    && !rows.row(0).is_data()
                    && !self.is_lone_cell(&rows.row(0)) =>
            {
                rows.each(|index| self.skip(&rows.row(index)))
            }
            Ok(rows) if rows.len() > 0 => self.reserve_for(&rows).and_then(|()| visit(&rows)),
            Err(fault) if self.lines.contains(&fault.line) => Err(fault),
            _ => Ok(()),
        });
        result.map_err(|RowError { line, error }| error.at_line(&self.name, line))
    }

    /// In a single column, pandas writes no value as `""`.
    fn is_lone_cell(&self, row: &Row) -> bool {
        self.width == 1 && row.raw() == b"\"\""
    }

    /// Passes over an empty row or a comment, unless the comment could as well be data.
    fn skip(&self, row: &Row) -> Result<()> {
        if row.is_comment() {
            let is_marked = matches!(row.field(0), [b'#'] | [b'#', b'#' | b' ' | b'\t', ..]);
            ensure!(
                is_marked || row.width() != self.width || !row.fields().any(is_number),
                InputError::CommentOrRow {
                    row: lossy(row.raw())
                }
            );
            log::info!(
                "{}:{}: skipped the comment {}",
                self.name,
                row.line,
                quoted(row.raw())
            );
        }
        Ok(())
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
        InputError::NotText {
            name: name.to_string()
        }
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
            Source::open(&Files::default(), file.path()).unwrap(),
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
