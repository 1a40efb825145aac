//! JSON Lines: an object on each line, whose keys are the columns.

use indexmap::IndexSet;
use jiter::{Jiter, Peek};

use crate::error::{Error, OrFail, Result, RowError, bail, ensure, error};
use crate::input::tables::body::{Parsing, VisitRows};
use crate::input::tables::cell::Cell;
use crate::input::tables::frame;
use crate::input::tables::frame::{Frame, Use};
use crate::input::tables::head::{TypedRows, without_common_parent};
use crate::input::text::blocks::Block;
use crate::input::text::lines::Syntax;
use crate::support::text::{lossy, quoted};

const DEEPEST: usize = 16;

/// Whether the text starts with a brace and a JSON key. A `.pts` file may have the brace alone.
pub fn starts_an_object(head: &[u8]) -> bool {
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let mut text = text.trim_ascii_start();
    while text.starts_with(b"#") {
        text = text[memchr::memchr(b'\n', text).unwrap_or(text.len())..].trim_ascii_start();
    }
    let rest = text.strip_prefix(b"{");
    rest.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

fn is_blank_or_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

/// The columns. A nested value is named like `pair.label` or `box[0]`.
pub struct JsonKeys(IndexSet<Vec<u8>, foldhash::fast::RandomState>);

impl JsonKeys {
    /// Every key in `block`, and its rows.
    pub fn of(block: &Block) -> Result<(Self, TypedRows), RowError> {
        let (mut keys, mut key) = (IndexSet::default(), Vec::new());
        // The keys that have had a value, and the lists and objects that those lie in.
        let [mut filled, mut parents] = <[foldhash::HashSet<Vec<u8>>; 2]>::default();
        let mut first_lines = foldhash::HashMap::default();
        for (text, line) in lines(block.text()).zip(block.first_line..) {
            let added = visit_values(text, &mut key, &mut |key, cell| {
                if cell != Cell::Missing && !filled.contains(key) {
                    let plain = parents_of(key)
                        .find(|parent| filled.contains(*parent))
                        .or(parents.contains(key).then_some(key));
                    // The name of a plain value may hold a dot too.
                    if let Some(plain) = plain.filter(|plain| key.get(plain.len()) != Some(&b'.')) {
                        bail!(
                            MalformedRow,
                            "{} is a list in some lines and one value in others; write it alike \
                             in all",
                            quoted(plain)
                        );
                    }
                    filled.insert(key.to_vec());
                    parents.extend(memchr::memchr_iter(b'[', key).map(|end| key[..end].to_vec()));
                }
                if !keys.contains(key) {
                    keys.insert(key.to_vec());
                    ensure!(
                        *first_lines.entry(key.to_ascii_lowercase()).or_insert(line) == line,
                        MalformedRow,
                        "{} is in another letter case in earlier lines; write it alike in all",
                        quoted(key)
                    );
                }
                frame::check_width(keys.len())
            });
            added.map_err(|error| RowError { line, error })?;
        }
        // A null that stands for a whole list or object does not get a column.
        let parents: foldhash::HashSet<_> = keys
            .iter()
            .flat_map(|key| parents_of(key))
            .map(<[u8]>::to_vec)
            .collect();
        keys.retain(|key| filled.contains(key) || !parents.contains(key));
        if keys.is_empty() {
            let error = too_few_common_keys();
            return Err(RowError { line: 1, error });
        }
        let (keys, mut frames) = (Self(keys), Vec::new());
        let (width, mut cells) = (keys.0.len(), 0);
        keys.visit_rows(block, &|_| Use::Text, &mut |rows| {
            cells += rows.len() * width;
            // Lines that share few keys would make a huge, mostly empty table.
            frame::check_width(cells / 8).map_err(|_| RowError {
                line: rows.line(0),
                error: too_few_common_keys(),
            })?;
            frames.push(Frame::of(rows));
            Ok(())
        })?;
        let rows = TypedRows {
            headings: Some(without_common_parent(keys.0.iter().map(lossy).collect())),
            width,
            frames: frames.into(),
        };
        Ok((keys, rows))
    }

    fn visit_rows(
        &self,
        block: &Block,
        use_of: &dyn Fn(usize) -> Use,
        visit: VisitRows,
    ) -> Result<(), RowError> {
        let (width, mut key) = (self.0.len(), Vec::new());
        let is_used: Vec<_> = (0..width)
            .map(|column| use_of(column) != Use::Nothing)
            .collect();
        let (mut frame, mut last_lines) = (Frame::new(vec![false; width]), vec![0; width]);
        let (batch, mut count) = (frame::rows_in_batch(width), 0);
        // An empty line ends a batch, since a batch's lines must be consecutive.
        for (text, line) in lines(block.text()).chain([&[][..]]).zip(block.first_line..) {
            let is_empty = is_blank_or_comment(text);
            if count == batch || (is_empty && count > 0) {
                frame.truncate(std::mem::take(&mut count));
                visit(&frame.rows())?;
            }
            if is_empty {
                continue;
            }
            if count == 0 {
                frame.start(line, batch);
            }
            (0..width).for_each(|column| frame.cells().point(count, column, (0, 0)));
            let mut expected = 0;
            let filled = visit_values(text, &mut key, &mut |key, cell| {
                let Some(column) = self.find(key, expected) else {
                    ensure!(
                        cell == Cell::Missing,
                        MalformedRow,
                        "{} is not in the first 256 KiB, which decide the columns; give it in the \
                         first line too, if only as null",
                        quoted(key)
                    );
                    return Ok(());
                };
                ensure!(
                    last_lines[column] != line,
                    MalformedRow,
                    "{} occurs twice in the line",
                    quoted(key)
                );
                (last_lines[column], expected) = (line, column + 1);
                if is_used[column] {
                    frame.cells().put(count, column, cell);
                }
                Ok(())
            });
            filled.map_err(|error| RowError { line, error })?;
            count += 1;
        }
        Ok(())
    }

    /// Finds a key's column. It tries `expected` first, since most lines have the same order.
    fn find(&self, key: &[u8], expected: usize) -> Option<usize> {
        if self.0.get_index(expected).is_some_and(|other| other == key) {
            Some(expected)
        } else {
            self.0.get_index_of(key)
        }
    }
}

impl Syntax for JsonKeys {
    fn parse(&self, block: &Block, parsing: &Parsing, visit: VisitRows) -> Result<(), RowError> {
        self.visit_rows(block, &|column| parsing.use_of(column), visit)
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The names of the lists and objects that the value named `key` lies in.
fn parents_of(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr2_iter(b'[', b'.', key).map(|end| &key[..end])
}

type VisitValue<'v> = &'v mut dyn FnMut(&[u8], Cell) -> Result<()>;

/// Visits each scalar value of a line with its name. `key` is scratch space.
fn visit_values(line: &[u8], key: &mut Vec<u8>, visit: VisitValue) -> Result<()> {
    let line = line.trim_ascii();
    if is_blank_or_comment(line) {
        return Ok(());
    }
    ensure!(
        line.starts_with(b"{"),
        MalformedRow,
        "the line is not one JSON object"
    );
    // Python writes NaN and Infinity, which JSON lacks.
    let mut json = Jiter::new(line).with_allow_inf_nan();
    key.clear();
    let first = or_invalid_json(json.peek())?;
    visit_value(&mut json, first, key, 0, visit)?;
    or_invalid_json(json.finish())
}

fn visit_value(
    json: &mut Jiter,
    peek: Peek,
    key: &mut Vec<u8>,
    depth: usize,
    visit: VisitValue,
) -> Result<()> {
    ensure!(
        depth <= DEEPEST,
        LimitExceeded,
        "{} is nested more than {DEEPEST} deep",
        quoted(key)
    );
    let length = key.len();
    match peek {
        Peek::Object => {
            let mut name = or_invalid_json(json.known_object())?;
            while let Some(part) = name {
                key.extend((depth > 0).then_some(b'.'));
                key.extend_from_slice(part.as_bytes());
                let peek = or_invalid_json(json.peek())?;
                visit_value(json, peek, key, depth + 1, visit)?;
                key.truncate(length);
                name = or_invalid_json(json.next_key())?;
            }
            Ok(())
        }
        Peek::Array => {
            let (mut next, mut index) = (or_invalid_json(json.known_array())?, 0_u32);
            while let Some(peek) = next {
                key.push(b'[');
                key.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
                key.push(b']');
                visit_value(json, peek, key, depth + 1, visit)?;
                key.truncate(length);
                (next, index) = (or_invalid_json(json.array_step())?, index + 1);
            }
            Ok(())
        }
        Peek::Null => or_invalid_json(json.known_null()).and_then(|()| visit(key, Cell::Missing)),
        Peek::True | Peek::False => visit(key, Cell::Flag(or_invalid_json(json.known_bool(peek))?)),
        Peek::String => visit(
            key,
            Cell::Text(or_invalid_json(json.known_str())?.as_bytes()),
        ),
        _ => visit(
            key,
            Cell::Text(or_invalid_json(json.known_number_bytes(peek))?),
        ),
    }
}

#[inline(always)]
fn or_invalid_json<T, E>(step: Result<T, E>) -> Result<T> {
    step.ok()
        .or_fail(|| error!(MalformedRow, "the line is not one JSON object"))
}

fn too_few_common_keys() -> Error {
    error!(
        MalformedRow,
        "the lines have too few keys in common to make a table"
    )
}
