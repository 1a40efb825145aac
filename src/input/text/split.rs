//! Splitting a block into lines, and lines into fields.

use crate::input::tables::row::{Rows, Visit};
use crate::input::text::blocks::Block;
use crate::input::text::index::Index;
use crate::input::text::separator::Separator;
use crate::input::text::tidy::Tidier;

/// The number of bytes indexed at a time, so that the index stays in the nearest cache.
const STRETCH: usize = 8 << 10;

/// Visits the lines of a block in order, with their fields trimmed and unquoted.
pub fn split<Stop>(block: &Block, separator: Separator, visit: Visit<Stop>) -> Result<(), Stop> {
    let (text, mut index, mut tidier) =
        (&block.buffer[..], Index::default(), Tidier::new(separator));
    let (mut start, mut line) = (0, block.first_line);
    while start < block.length {
        let end = end_of_line(block.text(), block.length.min(start + STRETCH));
        index.build(text, start, end, separator);
        if index.is_plain {
            split_plain(text, &index, line, visit)
        } else {
            tidier.split(text, &index, line, visit)
        }?;
        (start, line) = (end, line + index.line_ends().len() as u64);
    }
    Ok(())
}

/// The position just after the line that holds `position`.
fn end_of_line(text: &[u8], position: usize) -> usize {
    let end = memchr::memchr2(b'\n', b'\r', &text[position..]).map(|offset| position + offset);
    end.map_or(text.len(), |end| {
        end + 1 + usize::from(text[end..].starts_with(b"\r\n"))
    })
}

/// Visits the rows of plain text, whose fields the index has already found.
fn split_plain<Stop>(
    text: &[u8],
    index: &Index,
    mut first_line: u64,
    visit: Visit<Stop>,
) -> Result<(), Stop> {
    let (mut bounds, mut line_ends) = (index.bounds(), index.line_ends());
    while let Some(first_end) = line_ends.first() {
        let stride = 1 + bounds[1..]
            .iter()
            .take_while(|&bound| bound < first_end)
            .count();
        // A row with no more bytes than bounds is empty.
        let is_alike = |row: usize| {
            bounds.get((row + 1) * stride) == Some(&line_ends[row])
                && line_ends[row].wrapping_sub(bounds[row * stride]) as usize > stride
        };
        let count = (0..line_ends.len())
            .take_while(|&row| is_alike(row))
            .count()
            .max(1);
        let width = stride - usize::from(index.has_crlf);
        visit(Ok(&Rows {
            text,
            befores: bounds,
            ends: &bounds[1..],
            width,
            stride,
            raws: None,
            typed: None,
            first_line,
            count,
        }))?;
        (bounds, line_ends, first_line) = (
            &bounds[count * stride..],
            &line_ends[count..],
            first_line + count as u64,
        );
    }
    Ok(())
}
