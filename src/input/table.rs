//! Reading the rows of a text file, in order or on every thread.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::blocks::{BLOCK_SIZE, Block, Blocks};
use super::number::is_number;
use super::open::Source;
use super::row::{Fault, Row, Rows, quoted};
use super::sample::{Sample, likely_separators};
use super::split::{Separator, split};

/// A text file, opened far enough to look at its first rows.
pub struct Table {
    pub name: String,
    /// Splitting for `scan`; the likeliest separator unless the caller knows better.
    pub separator: Separator,
    /// Lines above this one are titles or a header.
    pub first_line: u64,
    separators: Vec<Separator>,
    first_block: Block,
    blocks: Blocks,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_source(Source::open(path)?)
    }

    pub fn from_source(source: Source) -> Result<Self> {
        Self::with_block_size(source, BLOCK_SIZE)?.unless_empty()
    }

    /// For the few inputs where no rows is an answer, such as a detector that found nothing.
    pub fn open_maybe_empty(path: &Path) -> Result<Self> {
        Self::with_block_size(Source::open(path)?, BLOCK_SIZE)
    }

    pub fn with_block_size(source: Source, block_size: usize) -> Result<Self> {
        let name = source.name.clone();
        ensure!(!source.is_zip(), "{name} is a zip archive or a workbook; unpack it, or save it as CSV");
        ensure!(
            !source.is_npy(),
            "{name} is a NumPy array, but text is needed here (an array of scores needs --dev-keys)"
        );
        let mut blocks = Blocks::new(source, block_size);
        let mut first_block = Block { first_line: 1, ..Block::default() };
        while blocks.fill(&mut first_block)? {
            refuse_binary(&name, &first_block)?;
            if has_rows(&first_block) {
                break;
            }
        }
        let separators = likely_separators(&first_block);
        Ok(Self { name, separator: separators[0], first_line: 1, separators, first_block, blocks })
    }

    pub fn is_empty(&self) -> bool {
        !has_rows(&self.first_block)
    }

    fn unless_empty(self) -> Result<Self> {
        if self.is_empty() {
            let name = self.name.clone();
            // Where lines could not be split, that is the better message.
            self.for_each(|_| Ok(()))?;
            bail!("{name} is empty, or holds only comments (lines that start with #)");
        }
        Ok(self)
    }

    /// Every plausible separator, the likeliest first.
    pub fn separators(&self) -> &[Separator] {
        &self.separators
    }

    pub fn sample_with(&self, separator: Separator) -> Sample {
        Sample::of(&self.first_block, separator)
    }

    pub fn sample(&self) -> Sample {
        self.sample_with(self.separator)
    }

    /// Visits the rows in order. An error gains the file's name and the line.
    pub fn for_each(self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.for_each_batch(|rows| rows.each(|index| visit(&rows.row(index))))
    }

    pub fn for_each_batch(self, mut visit: impl FnMut(&Rows) -> Result<(), Fault>) -> Result<()> {
        let (reading, mut block, mut blocks) = self.start();
        loop {
            reading.parse(&block, &mut visit)?;
            if !blocks.fill(&mut block)? {
                return Ok(());
            }
        }
    }

    /// Visits the rows on every thread, each with a state of its own. Of several errors, the one
    /// on the earliest line is reported.
    pub fn scan<S: Send>(
        self,
        new_state: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Rows) -> Result<(), Fault> + Sync,
    ) -> Result<Vec<S>> {
        let (reading, first_block, blocks) = self.start();
        let workers = if blocks.ended() { 1 } else { rayon::current_num_threads() };
        let shared = Mutex::new((Some(first_block), blocks));
        let refill = |block: &mut Block| {
            let (first_block, blocks) = &mut *shared.lock().expect("no holder panics");
            match first_block.take() {
                Some(first) => *block = first,
                None => return blocks.fill(block).inspect_err(|_| blocks.stop()),
            }
            Ok(true)
        };
        let work = |_| {
            let (mut state, mut block) = (new_state(), Block::default());
            while refill(&mut block).map_err(|error| (u64::MAX, error))? {
                if let Err(error) = reading.parse(&block, &mut |rows| visit(&mut state, rows)) {
                    shared.lock().expect("no holder panics").1.stop();
                    return Err((block.first_line, error));
                }
            }
            Ok(state)
        };
        let mut outcomes: Vec<_> = (0..workers).into_par_iter().with_max_len(1).map(work).collect();
        outcomes.sort_by_key(|outcome| outcome.as_ref().err().map(|(line, _)| *line));
        outcomes.into_iter().map(|outcome| outcome.map_err(|(_, error)| error)).collect()
    }

    fn start(self) -> (Reading, Block, Blocks) {
        let width = Sample::first_rows(&self.first_block, self.separator, 12).width();
        let reading =
            Reading { name: self.name, separator: self.separator, first_line: self.first_line, width };
        (reading, self.first_block, self.blocks)
    }
}

/// What the threads that parse one file share.
struct Reading {
    name: String,
    separator: Separator,
    first_line: u64,
    width: usize,
}

impl Reading {
    fn parse(&self, block: &Block, visit: &mut dyn FnMut(&Rows) -> Result<(), Fault>) -> Result<()> {
        let outcome = split(block, self.separator, &mut |rows| match rows
            .map(|rows| rows.on_lines(self.first_line..u64::MAX))
        {
            Ok(rows) if rows.len() == 1 && !rows.row(0).is_data() && !self.is_lone_cell(&rows.row(0)) => {
                rows.each(|index| self.skip(&rows.row(index)))
            }
            Ok(rows) if rows.len() > 0 => visit(&rows),
            Err(fault) if fault.line >= self.first_line => Err(fault),
            _ => Ok(()),
        });
        outcome.map_err(|Fault { line, error }| anyhow!("{}:{line}: {error:#}", self.name))
    }

    /// In a single column, pandas writes no value as `""`, and a spreadsheet its errors as `#N/A` or `#DIV/0!`.
    fn is_lone_cell(&self, row: &Row) -> bool {
        self.width == 1
            && row.width() == 1
            && matches!(row.raw(), b"\"\"" | b"#N/A" | [b'#', b'A'..=b'Z', .., b'!' | b'?'])
    }

    /// Passes over an empty row or a comment, unless the comment could as well be data.
    fn skip(&self, row: &Row) -> Result<()> {
        if row.is_comment() {
            let is_marked = matches!(row.field(0), [b'#'] | [b'#', b'#' | b' ' | b'\t', ..]);
            ensure!(
                is_marked || row.width() != self.width || !row.fields().any(is_number),
                "{} could be a comment or a row; put a space after the # of a comment, or quotes around an id",
                quoted(row.raw())
            );
            log::info!("{}:{}: skipped the comment {}", self.name, row.line, quoted(row.raw()));
        }
        Ok(())
    }
}

fn has_rows(block: &Block) -> bool {
    !Sample::first_rows(block, Separator::Spaces, 1).rows.is_empty()
        || !Sample::first_rows(block, Separator::Comma, 1).rows.is_empty()
}

fn refuse_binary(name: &str, block: &Block) -> Result<()> {
    let head = &block.text()[..block.length.min(1024)];
    ensure!(
        !head.contains(&0),
        "{name} is not text (it holds NUL bytes); if it is UTF-16 or UTF-32, save it as UTF-8"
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
        let mut table = Table::with_block_size(Source::open(file.path()).unwrap(), block_size).unwrap();
        table.separator = if text.contains(',') { Separator::Comma } else { Separator::Spaces };
        let keep = |kept: &mut Vec<_>, rows: &Rows| {
            kept.extend((0..rows.len()).map(|index| {
                (rows.line(index), (0..rows.width()).map(|column| rows.row(index).text(column)).collect())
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
            let line = |fields: &Vec<String>| fields.iter().map(|field| format!("{quote}{field}{quote}")).collect::<Vec<_>>().join(separator);
            let text: String = rows.iter().zip(ends.iter().cycle()).map(|(fields, end)| line(fields) + end).collect();
            let expected: Vec<_> = (1..).zip(rows).filter(|(_, fields)| !fields.is_empty()).collect();
            prop_assert_eq!(read(&text, block_size), expected);
        }
    }
}
