//! What every table format offers: its rows, in batches, to one thread or to several.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Result, RowError};
use crate::input::tables::frame::{Frame, Use};
use crate::input::tables::row::Rows;
use crate::input::text::separator::Separator;

pub type VisitRows<'v> = &'v mut dyn FnMut(&Rows) -> Result<(), RowError>;

/// How the rows are to be read.
#[derive(Clone)]
pub struct Parsing {
    pub separator: Separator,
    /// The lines to read. The others are titles or a header, or are not wanted.
    pub lines: std::ops::Range<u64>,
    /// The usual number of fields.
    pub width: usize,
    /// How each column is used. Columns past the end of this list are read as text.
    pub uses: Vec<Use>,
}

impl Parsing {
    pub fn use_of(&self, column: usize) -> Use {
        self.uses.get(column).copied().unwrap_or(Use::Text)
    }
}

pub trait Body: Send + Sync {
    /// Visits rows until none are left. Threads that call this share out the rows, and one alone
    /// gets them in order. An error stops them all.
    fn drain(&self, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError>;

    /// Whether there is work for more than one thread.
    fn is_large(&self) -> bool;
}

/// A table whose pieces can be read in any order, and more than once. Its rows count as lines.
pub trait StoredTable: Send + Sync {
    /// None if the columns have no names.
    fn headings(&self) -> Option<Vec<String>>;

    fn width(&self) -> usize;

    fn pieces(&self) -> usize;

    fn open(&self, piece: usize, parsing: &Parsing) -> Result<Box<dyn Batches + '_>>;
}

pub trait Batches {
    fn next(&mut self) -> Result<Option<&Frame>>;
}

/// The body of a stored table, which hands out each piece once.
pub struct StoredBody {
    store: Box<dyn StoredTable>,
    next_piece: AtomicUsize,
}

impl StoredBody {
    pub fn new(store: Box<dyn StoredTable>) -> Self {
        Self {
            store,
            next_piece: AtomicUsize::new(0),
        }
    }

    fn read(&self, piece: usize, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        let mut batches = self.store.open(piece, parsing)?;
        while let Some(frame) = batches.next()? {
            visit(&frame.rows())?;
        }
        Ok(())
    }
}

impl Body for StoredBody {
    fn drain(&self, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        let pieces = self.store.pieces();
        loop {
            let piece = self.next_piece.fetch_add(1, Ordering::Relaxed);
            if piece >= pieces {
                return Ok(());
            }
            if let Err(error) = self.read(piece, parsing, visit) {
                self.next_piece.store(pieces, Ordering::Relaxed);
                return Err(error);
            }
        }
    }

    fn is_large(&self) -> bool {
        self.store.pieces() > 1
    }
}
