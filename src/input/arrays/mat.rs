//! MATLAB's `.mat` files of version 5, which is what `save -v6`, `save -v7` and SciPy write.
//!
//! After a header come elements, each a type, a length and the data. A variable is an element whose
//! data are again elements: its flags, its shape, its name, and its values or the variables in it.

use std::io::Read;

use flate2::read::ZlibDecoder;
use positioned_io::ReadAt;

use crate::error::{Error, ErrorKind, OrFail, Result, bail, ensure, error};
use crate::input::arrays::array::{Array, Element, Kind};
use crate::input::bytes::stored::Stored;
use crate::support::memory::{Allowance, Memory};
use crate::support::text::lossy;

const FORMAT: &str = ".mat";
const HEADER: u64 = 128;
const DEEPEST: usize = 32;
const HOLDING: &str = "holding a .mat file";

// The types of elements.
const VARIABLE: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;

pub enum Value {
    Empty,
    /// The values are still in MATLAB's order, with the first index running fastest.
    Numbers(Array),
    /// The rows of a matrix of characters.
    Texts(Vec<String>),
    /// A shape, and the cells in MATLAB's order.
    Cells(Vec<usize>, Vec<Value>),
    /// Each field, with its value in every struct of an array of them.
    Structs(Vec<(String, Vec<Value>)>),
    /// An unsupported type: its description, and how to convert it.
    Foreign(&'static str, &'static str),
}

pub fn is_mat(head: &[u8]) -> bool {
    matches!(head.get(124..128), Some(b"\0\x01IM" | b"\x01\0MI"))
        || head.starts_with(b"MATLAB 5.0 MAT-file")
}

/// The variables of a file, by name.
pub fn read(file: &Stored, memory: &Memory) -> Result<Vec<(String, Value)>> {
    read_some(file, &|_| true, memory)
}

/// Only the variables that are `wanted` are unpacked.
pub fn read_some(
    file: &Stored,
    wanted: &dyn Fn(&str) -> bool,
    memory: &Memory,
) -> Result<Vec<(String, Value)>> {
    let mut order = [0; 2];
    file.read_exact_at(HEADER - 2, &mut order)
        .or_fail(|| Error::damaged(FORMAT))?;
    let mut parser = Parser {
        is_big_endian: order == *b"MI",
        memory,
        allowance: memory.allowance(HOLDING),
        held: 0,
    };
    let (mut rest, mut variables) = (file.after(HEADER)?, Vec::new());
    while rest.len() > 0 {
        let (name, value) = if parser.word(&rest, 0)? == COMPRESSED {
            let (_, data) = parser.next(&mut rest)?;
            if parser.name_within(&data).is_some_and(|name| !wanted(&name)) {
                continue;
            }
            parser.next_variable(&mut unpack(&data, memory)?, 0)?
        } else {
            parser.next_variable(&mut rest, 0)?
        };
        // MATLAB keeps the insides of its objects in a variable with no name.
        if !name.is_empty() && wanted(&name) {
            variables.push((name, value));
        }
    }
    Ok(variables)
}

fn unpack(data: &Stored, memory: &Memory) -> Result<Stored> {
    let unpacked = Stored::of_reader(ZlibDecoder::new(data.reader()), memory.allowance(HOLDING));
    unpacked.map_err(|error| match error.kind() {
        ErrorKind::Io => Error::damaged(FORMAT),
        _ => error,
    })
}

struct Parser<'a> {
    is_big_endian: bool,
    memory: &'a Memory,
    /// The memory allowance for the parsed values.
    allowance: Allowance,
    held: usize,
}

impl Parser<'_> {
    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held = self.held.saturating_add(bytes);
        self.allowance.hold(self.held)
    }

    fn word(&self, data: &Stored, index: u64) -> Result<u32> {
        let mut word = [0; 4];
        data.read_exact_at(4 * index, &mut word)
            .or_fail(|| Error::damaged(FORMAT))?;
        Ok(if self.is_big_endian {
            u32::from_be_bytes(word)
        } else {
            u32::from_le_bytes(word)
        })
    }

    /// Takes an element off `rest`, and gives its type and its data.
    fn next(&self, rest: &mut Stored) -> Result<(u32, Stored)> {
        let first = self.word(rest, 0)?;
        // Up to four bytes of data may share eight bytes with their type and length.
        let (kind, start, length) = match first >> 16 {
            0 => (first, 8, self.word(rest, 1)?.into()),
            short => (first & 0xffff, 4, short.into()),
        };
        let data = rest
            .part(start, length)
            .or_fail(|| Error::damaged(FORMAT))?;
        let padding = if kind == COMPRESSED { 1 } else { 8 };
        *rest = rest.after((start + length).next_multiple_of(padding).min(rest.len()))?;
        Ok((kind, data))
    }

    fn next_bytes(&mut self, rest: &mut Stored) -> Result<Vec<u8>> {
        let (_, data) = self.next(rest)?;
        self.hold(data.len() as usize)?;
        Ok(data.to_vec()?)
    }

    /// The name of a compressed variable, from its first bytes.
    fn name_within(&mut self, packed: &Stored) -> Option<String> {
        let start = Stored::of_reader(
            ZlibDecoder::new(packed.reader()).take(256),
            self.memory.allowance(HOLDING),
        )
        .ok()?;
        let mut elements = start.after(8).ok()?;
        // The flags and the shape come first.
        self.next(&mut elements)
            .and(self.next(&mut elements))
            .ok()?;
        self.next_bytes(&mut elements).ok().map(lossy)
    }

    /// Takes a variable off `rest`. Octave overstates the length of text with three or four
    /// characters, and of whatever holds such text, so those end where their content does.
    fn next_variable(&mut self, rest: &mut Stored, depth: usize) -> Result<(String, Value)> {
        ensure!(self.word(rest, 0)? == VARIABLE, Error::damaged(FORMAT));
        let (stated, content) = (u64::from(self.word(rest, 1)?), rest.after(8)?);
        let mut data = content.part(0, stated.min(content.len()))?;
        let held = data.len();
        let (name, value) = self.variable(&mut data, depth)?;
        let length = if matches!(
            value,
            Value::Texts(_) | Value::Cells(..) | Value::Structs(_)
        ) {
            held - data.len()
        } else {
            stated
        };
        ensure!(length <= held, Error::damaged(FORMAT));
        *rest = content.after(length.next_multiple_of(8).min(content.len()))?;
        Ok((name, value))
    }

    fn variable(&mut self, data: &mut Stored, depth: usize) -> Result<(String, Value)> {
        const IS_COMPLEX: u32 = 1 << 11;
        self.hold(2 * size_of::<Value>())?;
        if data.len() == 0 {
            return Ok((String::new(), Value::Empty));
        }
        let flags = self.word(&self.next(data)?.1, 0)?;
        let class = flags & 0xff;
        // Strings and tables have no shape before their name.
        if class == 17 {
            let name = lossy(self.next_bytes(data)?);
            let conversion = "save the result of cellstr or table2struct(t, 'ToScalar', true)";
            return Ok((
                name,
                Value::Foreign("a string, a table or an object", conversion),
            ));
        }
        let (_, sides) = self.next(data)?;
        ensure!((8..=256).contains(&sides.len()), Error::damaged(FORMAT));
        let shape = (0..sides.len() / 4).map(|index| Ok(self.word(&sides, index)? as usize));
        let shape = shape.collect::<Result<Vec<_>>>()?;
        let name = lossy(self.next_bytes(data)?);
        let count = shape
            .iter()
            .try_fold(1, |count: usize, &side| count.checked_mul(side));
        let count = count.or_fail(|| Error::damaged(FORMAT))?;
        // Many small elements are read faster from memory.
        if matches!(class, 1 | 2) && !data.is_in_memory() {
            *data = Stored::of_reader(data.reader(), self.memory.allowance(HOLDING))?;
        }
        let value = match class {
            _ if count == 0 => Value::Empty,
            _ if depth > DEEPEST => Value::Foreign("nested too deep", "save its parts one by one"),
            _ if flags & IS_COMPLEX != 0 => Value::Foreign("complex", "save the result of real"),
            1 => Value::Cells(shape, self.children(data, count, depth)?),
            2 => self.structs(data, count, depth)?,
            4 => self.texts(data, shape[0], count)?,
            5 => Value::Foreign("sparse", "save the result of full"),
            6..=15 => {
                let (kind, values) = self.next(data)?;
                Value::Numbers(self.array(kind, values, shape)?)
            }
            _ => Value::Foreign("an object or a function", "save plain arrays"),
        };
        Ok((name, value))
    }

    fn children(&mut self, data: &mut Stored, count: usize, depth: usize) -> Result<Vec<Value>> {
        (0..count)
            .map(|_| Ok(self.next_variable(data, depth + 1)?.1))
            .collect()
    }

    fn structs(&mut self, data: &mut Stored, count: usize, depth: usize) -> Result<Value> {
        let name_length = self.word(&self.next(data)?.1, 0)? as usize;
        let names = self.next_bytes(data)?;
        let names = names.chunks(name_length.max(1));
        let total = count
            .checked_mul(names.len())
            .or_fail(|| Error::damaged(FORMAT))?;
        let values = self.children(data, total, depth)?;
        let unpadded = |name: &[u8]| lossy(name.split(|&byte| byte == 0).next().unwrap_or(name));
        let mut fields: Vec<_> = names.map(|name| (unpadded(name), Vec::new())).collect();
        for (value, field) in values.into_iter().zip((0..fields.len()).cycle()) {
            fields[field].1.push(value);
        }
        Ok(Value::Structs(fields))
    }

    fn texts(&mut self, data: &mut Stored, rows: usize, count: usize) -> Result<Value> {
        let (kind, values) = self.next(data)?;
        ensure!(count as u64 <= values.len(), Error::damaged(FORMAT));
        self.hold(8 * values.len() as usize + rows * size_of::<String>())?;
        let codes: Vec<u32> = if kind == UTF8 {
            lossy(values.to_vec()?).chars().map(u32::from).collect()
        } else {
            self.array(kind, values, vec![count])?
                .numbers(|code| code as u32)?
        };
        let row = |row: usize| {
            // A code is a whole character, or half of one in UTF-16.
            let mut units = Vec::new();
            for &code in codes.iter().skip(row).step_by(rows) {
                match char::from_u32(code) {
                    Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                    None => units.push(code as u16),
                }
            }
            String::from_utf16_lossy(&units).trim_end().to_owned()
        };
        Ok(Value::Texts((0..rows).map(row).collect()))
    }

    /// The type that values are stored in may be narrower than the variable's class.
    fn array(&self, kind: u32, values: Stored, shape: Vec<usize>) -> Result<Array> {
        let (kind, size) = match kind {
            1 => (Kind::Signed, 1),
            2 => (Kind::Unsigned, 1),
            3 => (Kind::Signed, 2),
            4 | 17 => (Kind::Unsigned, 2),
            5 => (Kind::Signed, 4),
            6 | 18 => (Kind::Unsigned, 4),
            7 => (Kind::Float, 4),
            9 => (Kind::Float, 8),
            12 => (Kind::Signed, 8),
            13 => (Kind::Unsigned, 8),
            _ => bail!(Error::damaged(FORMAT)),
        };
        let element = Element {
            is_big_endian: self.is_big_endian,
            ..Element::new(kind, size)
        };
        Array::new(String::new(), shape, element, values).map_err(|_| Error::damaged(FORMAT))
    }
}

impl Value {
    /// Adds the arrays in a variable to `arrays`. The fields of a struct are named `struct.field`.
    pub fn flatten(self, name: String, memory: &Memory, arrays: &mut Vec<(String, Result<Array>)>) {
        let Self::Structs(fields) = self else {
            return arrays.push((name, self.into_array(memory)));
        };
        for (field, mut values) in fields {
            let value = match values.len() {
                1 => values.remove(0),
                count => Self::Cells(vec![count], values),
            };
            value.flatten(format!("{name}.{field}"), memory, arrays);
        }
    }

    fn into_array(self, memory: &Memory) -> Result<Array> {
        match self {
            Self::Empty => bail!(EmptyInput, "the array is empty; its shape is {:?}", vec![0]),
            Self::Numbers(array) => array.reordered_from_fortran(memory),
            Self::Texts(rows) => Array::of_texts(String::new(), &rows, memory),
            Self::Cells(shape, cells) => array_of_cells(shape, &cells, memory),
            Self::Structs(_) => unreachable!("a struct is flattened"),
            Self::Foreign(kind, conversion) => {
                bail!(
                    UnsupportedFormat,
                    "the variable is {kind}, which is not read; {conversion}"
                )
            }
        }
    }
}

/// Cells that each hold a word or a number are an array of those, and a list of cells that hold
/// arrays of one shape has a row for each. An empty cell is empty text, or NaN.
fn array_of_cells(mut shape: Vec<usize>, cells: &[Value], memory: &Memory) -> Result<Array> {
    let mixed = || {
        error!(
            UnsupportedFormat,
            "the variable is a cell array of mixed types or sizes, which is not read; save the \
             result of cell2mat or vertcat, or each column as a variable"
        )
    };
    let first = cells.iter().find(|cell| !matches!(cell, Value::Empty));
    let mut array = if let Some(Value::Numbers(first)) = first {
        let mut allowance = memory.allowance(HOLDING);
        allowance.hold(cells.len().saturating_mul(8 * first.len()))?;
        let mut values = Vec::new();
        for cell in cells {
            match cell {
                Value::Empty => values.resize(values.len() + first.len(), f64::NAN),
                Value::Numbers(array) if array.shape == first.shape => {
                    values.extend(
                        array
                            .clone()
                            .reordered_from_fortran(memory)?
                            .numbers(|value| value)?,
                    );
                }
                _ => bail!(mixed()),
            }
        }
        let mut array = Array::of_numbers(String::new(), &values, first.len(), memory)?;
        if first.len() > 1 {
            ensure!(shape.contains(&cells.len()), mixed());
            shape = vec![cells.len()];
            shape.extend(first.shape.iter().filter(|&&side| side > 1));
            array.shape = shape;
            return Ok(array);
        }
        array
    } else {
        let texts = cells.iter().map(|cell| match cell {
            Value::Empty => Ok(""),
            Value::Texts(rows) if rows.len() == 1 => Ok(rows[0].as_str()),
            _ => Err(mixed()),
        });
        Array::of_texts(
            String::new(),
            &texts.collect::<Result<Vec<_>, _>>()?,
            memory,
        )?
    };
    array.shape = shape;
    array.reordered_from_fortran(memory)
}
