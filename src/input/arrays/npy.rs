//! NumPy's `.npy`: a Python dictionary that gives the type and the shape, and then the values.

use std::io::{self, Read};

use super::in_memory::RawArray;
use crate::error::{OrFail, Result, bail, error};
use crate::input::arrays::array::{Array, Element, Kind};
use crate::input::bytes::stored::Stored;
use crate::support::memory::Memory;
use crate::support::text::{lossy, quoted};

pub const SIGNATURE: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses longer ones.
const LONGEST_HEADER: u32 = 10_000;

pub fn read(name: String, file: &Stored, memory: &Memory) -> Result<Array> {
    let damaged = || error!(DamagedFile, "the array's header is truncated or damaged");
    let mut reader = file.reader();
    let header = read_header(&mut reader).or_fail(damaged)?;
    let element = element_type(value_of(&header, "descr").or_fail(damaged)?)?;
    let shape = shape_in(&header).or_fail(damaged)?;
    let order = value_of(&header, "fortran_order").or_fail(damaged)?;
    let array = Array::new(name, shape, element, file.after(reader.position())?)?;
    if order.starts_with("True") {
        array.reordered_from_fortran(memory)
    } else if order.starts_with("False") {
        Ok(array)
    } else {
        bail!(damaged())
    }
}

fn read_header(reader: &mut impl Read) -> io::Result<String> {
    let (mut start, mut length) = ([0; 8], [0; 4]);
    reader.read_exact(&mut start)?;
    reader.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])?;
    let length = u32::from_le_bytes(length);
    if !start.starts_with(SIGNATURE) || length > LONGEST_HEADER {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut header = vec![0; length as usize];
    reader.read_exact(&mut header)?;
    Ok(lossy(header))
}

/// What follows `key` in the header, which is a Python dictionary.
fn value_of<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

fn shape_in(header: &str) -> Option<Vec<usize>> {
    let sides = value_of(header, "shape")?
        .strip_prefix('(')?
        .split_once(')')?
        .0
        .split(',');
    // Python 2 wrote `3L`.
    sides
        .map(|side| side.trim().trim_end_matches('L'))
        .filter(|side| !side.is_empty())
        .map(|side| side.parse().ok())
        .collect()
}

/// `value` starts with a type such as `'<f4'`, or with a list of fields.
fn element_type(value: &str) -> Result<Element> {
    if value.starts_with('[') {
        bail!(
            UnsupportedFormat,
            "the array has named fields; convert it with \
             pandas.DataFrame(numpy.load(FILE)).to_parquet('out.parquet')"
        );
    }
    let descr = value.split(['\'', '"']).nth(1).unwrap_or_default();
    let count = descr.get(2..).and_then(|digits| digits.parse::<u16>().ok());
    let (kind, size) = match (descr.as_bytes(), count.map_or(0, usize::from)) {
        ([b'|', b'O', ..], _) => bail!(
            UnsupportedFormat,
            "the array holds pickled Python objects, which are never loaded; save it with \
             astype(float) or astype(str)"
        ),
        ([b'<' | b'>' | b'|' | b'=', letter, ..], count) => match (letter, count) {
            (b'f', 2 | 4 | 8) => (Kind::Float, count),
            (b'i', 1 | 2 | 4 | 8) => (Kind::Signed, count),
            (b'u', 1 | 2 | 4 | 8) | (b'b', 1) => (Kind::Unsigned, count),
            (b'S', 1..) => (Kind::Bytes, count),
            (b'U', 1..) => (Kind::Unicode, 4 * count),
            _ => bail!(
                UnsupportedFormat,
                "arrays of type {} are not supported; save it with astype(float)",
                quoted(descr)
            ),
        },
        _ => bail!(DamagedFile, "the array's header is truncated or damaged"),
    };
    Ok(Element {
        is_big_endian: descr.starts_with('>'),
        ..Element::new(kind, size)
    })
}

/// An array that NumPy has in memory.
pub fn of_memory(array: &RawArray) -> Result<Array> {
    let element = element_type(&format!("'{}'", array.dtype))?;
    Array::new(
        String::new(),
        array.shape.clone(),
        element,
        Stored::of_shared(array.bytes.clone()),
    )
}
