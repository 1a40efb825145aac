//! The body of a file that has a row on each line.

use std::sync::{Arc, Mutex};

use crate::error::{Result, RowError, ensure};
use crate::input::tables::body::{Body, Parsing, VisitRows};
use crate::input::tables::row::Row;
use crate::input::text::blocks::{Block, Blocks};
use crate::input::text::number::is_number;
use crate::input::text::split::split;
use crate::support::text::quoted;

/// How the lines of a block become rows.
pub trait Syntax: Send + Sync {
    fn parse(&self, block: &Block, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError>;
}

pub struct Lines<S> {
    syntax: S,
    /// The block that was read to recognise the file, until a thread takes it.
    first: Mutex<Option<Arc<Block>>>,
    is_large: bool,
    rest: Mutex<Blocks>,
}

impl<S> Lines<S> {
    pub fn new(syntax: S, first: Arc<Block>, rest: Blocks) -> Self {
        Self {
            syntax,
            first: Mutex::new(Some(first)),
            is_large: !rest.ended(),
            rest: Mutex::new(rest),
        }
    }
}

impl<S: Syntax> Body for Lines<S> {
    fn drain(&self, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        let rest = || self.rest.lock().expect("no holder panics");
        let mut parse = |block: &Block| {
            let parsed = self.syntax.parse(block, parsing, visit);
            parsed.inspect_err(|_| rest().stop())
        };
        let first = self.first.lock().expect("no holder panics").take();
        if let Some(first) = first {
            parse(&first)?;
        }
        let refill = |block: &mut Block| {
            let mut rest = rest();
            rest.fill(block).inspect_err(|_| rest.stop())
        };
        let mut block = Block::default();
        while refill(&mut block)? {
            parse(&block)?;
        }
        Ok(())
    }

    fn is_large(&self) -> bool {
        self.is_large
    }
}

/// Fields between separators, with empty rows and comments among them.
pub struct Separated {
    pub file: String,
}

impl Syntax for Separated {
    fn parse(&self, block: &Block, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        // In a single column, pandas writes a missing value as `""`.
        let is_data = |row: &Row| row.is_data() || (parsing.width == 1 && *row.raw() == *b"\"\"");
        split(block, parsing.separator, &mut |rows| match rows
            .map(|rows| rows.on_lines(parsing.lines.clone()))
        {
            Ok(rows) if rows.len() == 1 && !is_data(&rows.row(0)) => {
                rows.each(|index| self.skip(&rows.row(index), parsing.width))
            }
            Ok(rows) if rows.len() > 0 => visit(&rows),
            Err(fault) if parsing.lines.contains(&fault.line) => Err(fault),
            _ => Ok(()),
        })
    }
}

impl Separated {
    /// Skips an empty row or a comment. Fails if the comment could also be data.
    fn skip(&self, row: &Row, width: usize) -> Result<()> {
        if row.is_comment() {
            let is_marked = matches!(row.field(0), [b'#'] | [b'#', b'#' | b' ' | b'\t', ..]);
            ensure!(
                is_marked || row.width() != width || !row.fields().any(is_number),
                MalformedRow,
                "{} could be a comment or a row; put a space after the # of a comment, or quotes \
                 around an id",
                quoted(row.raw())
            );
            log::info!(
                "{}:{}: skipped the comment {}",
                self.file,
                row.line,
                quoted(row.raw())
            );
        }
        Ok(())
    }
}
