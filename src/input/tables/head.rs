//! The first rows of a table, on which possible layouts are tried.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::input::bytes::files::Files;
use crate::input::tables::body::{Batches, Parsing, StoredTable, VisitRows};
use crate::input::tables::frame::Frame;
use crate::input::tables::profile::Profile;
use crate::input::text::blocks::Block;
use crate::input::text::lines::{Separated, Syntax};
use crate::input::text::sample::{Sample, SampleRow, likely_separators};
use crate::input::text::separator::Separator;

/// The placeholder separator of typed files. It is a tab, which no rule finds ambiguous.
const NO_SEPARATOR: Separator = Separator::Tab;

#[derive(Clone)]
pub struct Head {
    pub name: String,
    /// Every plausible separator, the likeliest first.
    pub separators: Vec<Separator>,
    pub rows: FirstRows,
    pub is_whole_file: bool,
    /// The samples taken so far, each with the row limit that it was taken with.
    samples: Arc<Mutex<Vec<(usize, Sample)>>>,
}

#[derive(Clone)]
pub enum FirstRows {
    Text(Arc<Block>),
    Typed(TypedRows),
}

#[derive(Clone)]
pub struct TypedRows {
    pub headings: Option<Arc<[String]>>,
    pub width: usize,
    pub frames: Arc<[Frame]>,
}

impl Head {
    /// Recognising a wide table takes longer than reading it, and each of its systems opens it in
    /// turn. So `files` remembers the last one.
    pub fn of_text(files: &Files, name: String, block: Arc<Block>, is_whole_file: bool) -> Self {
        const SHORTEST_WIDE_LINE: usize = 256;
        let is_wide = !block
            .text()
            .iter()
            .take(SHORTEST_WIDE_LINE)
            .any(|&byte| byte == b'\n');
        if is_wide
            && let Some(last) = files.recall::<Self>()
            && let FirstRows::Text(text) = &last.rows
            && (&last.name, last.is_whole_file, text.first_line, text.text())
                == (&name, is_whole_file, block.first_line, block.text())
        {
            return last;
        }
        let head = Self {
            name,
            separators: likely_separators(&block),
            rows: FirstRows::Text(block),
            is_whole_file,
            samples: Arc::default(),
        };
        if is_wide {
            files.remember(head.clone());
        }
        head
    }

    pub fn of_typed(name: String, rows: TypedRows, is_whole_file: bool) -> Self {
        Self {
            name,
            separators: vec![NO_SEPARATOR],
            rows: FirstRows::Typed(rows),
            is_whole_file,
            samples: Arc::default(),
        }
    }

    /// Reads about as much as a block of text holds, and enough rows to judge a wide table by.
    pub fn of_store(name: String, store: &dyn StoredTable) -> Result<Self> {
        let width = store.width();
        let parsing = Parsing {
            separator: NO_SEPARATOR,
            lines: 1..u64::MAX,
            width,
            uses: Vec::new(),
        };
        let (mut frames, mut rows, mut bytes) = (Vec::new(), 0, 0);
        let mut is_whole_file = true;
        'pieces: for piece in 0..store.pieces() {
            let mut batches = store.open(piece, &parsing)?;
            while let Some(frame) = batches.next()? {
                if rows >= 8 && (rows * width >= 32 << 10 || bytes >= 1 << 20) {
                    is_whole_file = false;
                    break 'pieces;
                }
                let copy = Frame::of(&frame.rows());
                rows += copy.rows().len();
                bytes += copy.text_length();
                frames.push(copy);
            }
        }
        let rows = TypedRows {
            headings: store.headings().map(without_common_parent),
            width,
            frames: frames.into(),
        };
        Ok(Self::of_typed(name, rows, is_whole_file))
    }

    /// Whether the file is typed, and so has no titles, comments or empty rows.
    pub fn is_typed(&self) -> bool {
        matches!(self.rows, FirstRows::Typed(_))
    }

    pub fn sample(&self, separator: Separator, most_rows: usize) -> Sample {
        let mut samples = self.samples.lock().expect("no holder panics");
        let serves = |(most, sample): &(usize, Sample)| {
            *most >= most_rows && (self.is_typed() || sample.separator == separator)
        };
        if !samples.iter().any(serves) {
            samples.push((
                most_rows,
                match &self.rows {
                    FirstRows::Text(block) => Sample::first_rows(block, separator, most_rows),
                    FirstRows::Typed(typed) => typed.sample(most_rows),
                },
            ));
        }
        let (_, sample) = samples
            .iter()
            .find(|known| serves(known))
            .expect("it was taken above");
        Sample {
            separator: sample.separator,
            rows: sample.rows.iter().take(most_rows).cloned().collect(),
            is_complete: self.is_whole_file && sample.rows.len() < most_rows,
            known_header: sample.known_header.clone(),
        }
    }

    /// Visits the rows that `profile` was made from.
    pub fn visit(&self, profile: &Profile, visit: VisitRows) -> Result<()> {
        let end = profile.rows.last().map_or(0, |row| row.line + 1);
        let lines = profile.preamble.first_line_of_data()..end;
        let visited = match &self.rows {
            FirstRows::Text(block) => {
                let parsing = Parsing {
                    separator: profile.separator,
                    lines,
                    width: profile.width(),
                    uses: Vec::new(),
                };
                let file = self.name.clone();
                Separated { file }.parse(block, &parsing, visit)
            }
            FirstRows::Typed(typed) => {
                let batches = typed
                    .frames
                    .iter()
                    .map(|frame| frame.rows().on_lines(lines.clone()));
                batches
                    .filter(|rows| rows.len() > 0)
                    .try_for_each(|rows| visit(&rows))
            }
        };
        visited.map_err(|error| error.in_file(&self.name))
    }
}

/// Removes the prefix that all headings share when the columns are in one struct or object.
pub fn without_common_parent(mut headings: Vec<String>) -> Arc<[String]> {
    while let Some(dot) = headings.first().and_then(|first| first.find('.'))
        && headings
            .iter()
            .all(|heading| heading.get(..=dot) == headings[0].get(..=dot))
    {
        headings
            .iter_mut()
            .for_each(|heading| heading.replace_range(..=dot, ""));
    }
    headings.into()
}

impl TypedRows {
    fn sample(&self, most_rows: usize) -> Sample {
        let mut rows = Vec::new();
        for batch in self.frames.iter().map(Frame::rows) {
            let wanted = batch.len().min(most_rows - rows.len());
            rows.extend((0..wanted).map(|index| SampleRow::of(&batch.row(index))));
        }
        let header = self.headings.as_ref().map(|headings| SampleRow {
            line: 0,
            is_quoted: false,
            fields: headings.to_vec().into(),
        });
        Sample {
            separator: NO_SEPARATOR,
            rows,
            is_complete: false,
            known_header: Some(header),
        }
    }
}

impl StoredTable for TypedRows {
    fn headings(&self) -> Option<Vec<String>> {
        self.headings.as_deref().map(<[String]>::to_vec)
    }

    fn width(&self) -> usize {
        self.width
    }

    fn pieces(&self) -> usize {
        1
    }

    fn open(&self, _: usize, _: &Parsing) -> Result<Box<dyn Batches + '_>> {
        Ok(Box::new(self.frames.iter()))
    }
}

impl Batches for std::slice::Iter<'_, Frame> {
    fn next(&mut self) -> Result<Option<&Frame>> {
        Ok(Iterator::next(self))
    }
}
