//! One JSON document: a list of records, which is read as JSON Lines are, or lists of values, which
//! are read as the arrays of an `.npz` are.

use std::io::{Cursor, Read};

use jiter::{Jiter, JiterError, JsonValue, Peek};

use crate::error::{Locate, OrFail, Result, ensure, error};
use crate::input::arrays::Array;
use crate::input::bytes::open::ByteSource;
use crate::input::text::blocks::LONGEST_LINE;
use crate::input::text::json_lines::starts_an_object;
use crate::support::memory::Memory;
use crate::support::text::{first_few, lossy, quoted};
const DEEPEST: usize = 16;
const HOLDING: &str = "holding a JSON document";

pub enum Document {
    /// A record on each line.
    Records(String),
    Arrays(Vec<(String, Result<Array>)>),
}

/// Returns the source, and whether it is one JSON document rather than JSON Lines or other text.
pub fn recognise(source: ByteSource) -> Result<(ByteSource, bool)> {
    let head = lossy(&source.head);
    let start = head.trim_start_matches('\u{feff}').trim_start();
    if let Some(list) = start.strip_prefix('[') {
        // Python prints a score as `[0.5]` too.
        let is_document =
            list.trim_start().starts_with('{') || file_name(&source.name).contains(".json");
        return Ok((source, is_document));
    }
    if !start.starts_with('{') || !starts_an_object(start.as_bytes()) {
        return Ok((source, false));
    }
    let mut source = source.decoded();
    let mut text = Vec::new();
    source
        .bytes
        .by_ref()
        .take(LONGEST_LINE as u64)
        .read_to_end(&mut text)
        .at(|| &source.name)?;
    let is_whole = text.len() < LONGEST_LINE;
    let trimmed = text.trim_ascii();
    let is_document = match memchr::memchr(b'\n', trimmed) {
        Some(end) => !trimmed[..end].trim_ascii_end().ends_with(b"}"),
        None => !is_whole || !is_one_record(trimmed, file_name(&source.name)),
    };
    source.bytes = Box::new(Cursor::new(text).chain(source.bytes));
    Ok((source, is_document))
}

/// Whether a single line is JSON Lines with one record, whose lists are a box or a few points.
fn is_one_record(text: &[u8], name: &str) -> bool {
    let (Ok(JsonValue::Object(fields)), false) =
        (JsonValue::parse(text, true), name.contains(".jsonl"))
    else {
        return true;
    };
    let lists: Vec<_> = fields
        .iter()
        .filter_map(|(_, value)| children(value))
        .collect();
    let is_column = |list: &&Vec<&JsonValue>| {
        name.contains(".json")
            || list.len() > 8
            || matches!(list.first(), Some(JsonValue::Object(_)))
    };
    let most_columns = usize::from(!name.contains(".json"));
    lists.len() < fields.len() && lists.iter().filter(is_column).count() <= most_columns
}

/// The names of the directories above a file say nothing of its format.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn read(source: ByteSource) -> Result<Document> {
    let (name, memory) = (source.name.clone(), source.files.memory().clone());
    let text = source.read_text()?;
    // The parsed values of a list take several times the room of their text.
    let mut allowance = memory.allowance(HOLDING);
    allowance.hold(4 * text.len())?;
    let mut reader = Reader {
        text: text.as_bytes(),
        json: Jiter::new(text.as_bytes()).with_allow_inf_nan(),
        memory: &memory,
        records: Vec::new(),
        arrays: Vec::new(),
    };
    reader
        .visit(String::new(), 0)
        .and_then(|()| reader.json.finish())
        .map_err(|error| {
            error!(MalformedRow, "the JSON is not valid: {}", error.error_type)
                .at_line(&name, reader.json.error_position(error.index).line as u64)
        })?;
    let has_lists = reader
        .arrays
        .iter()
        .any(|(_, array)| array.as_ref().is_ok_and(|array| array.len() > 1));
    let names = first_few(
        reader.records.iter().map(|(name, _)| quoted(name)),
        reader.records.len(),
    );
    ensure!(
        reader.records.len() + usize::from(has_lists) < 2 || reader.records.is_empty(),
        Ambiguous,
        "{name} has other lists beside the records in {names}; save the one that is meant by \
         itself"
    );
    Ok(match reader.records.pop() {
        Some((_, lines)) => Document::Records(lines),
        None => Document::Arrays(reader.arrays),
    })
}

struct Reader<'a> {
    text: &'a [u8],
    json: Jiter<'a>,
    memory: &'a Memory,
    records: Vec<(String, String)>,
    arrays: Vec<(String, Result<Array>)>,
}

impl Reader<'_> {
    fn visit(&mut self, name: String, depth: usize) -> Result<(), JiterError> {
        let peek = self.json.peek()?;
        let inside = self.text[self.json.current_index() + 1..].trim_ascii_start();
        // pandas writes each column as an object, whose keys are the numbers of the rows.
        let is_column = depth > 0 && matches!(inside, [b'"', b'0'..=b'9', ..]);
        if peek == Peek::Array && inside.starts_with(b"{") {
            let lines = self.records()?;
            self.records.push((name, lines));
        } else if peek == Peek::Object && !is_column && depth < DEEPEST {
            let mut key = self.json.known_object()?.map(str::to_owned);
            while let Some(part) = key {
                self.visit(
                    if depth == 0 {
                        part
                    } else {
                        format!("{name}.{part}")
                    },
                    depth + 1,
                )?;
                key = self.json.next_key()?.map(str::to_owned);
            }
        } else {
            let value = self.json.known_value(peek)?;
            self.keep_index(&value);
            self.arrays.push((name, array_of(&value, self.memory)));
        }
        Ok(())
    }

    /// Keeps a data frame's index as the first column, unless it only counts the rows.
    fn keep_index(&mut self, column: &JsonValue) {
        if let JsonValue::Object(fields) = column
            && self.arrays.is_empty()
            && fields
                .iter()
                .enumerate()
                .any(|(row, (key, _))| *key != row.to_string())
        {
            let keys: Vec<_> = fields.iter().map(|(key, _)| key).collect();
            self.arrays.push((
                "index".to_owned(),
                Array::of_texts(String::new(), &keys, self.memory),
            ));
        }
    }

    fn records(&mut self) -> Result<String, JiterError> {
        let (mut lines, mut next) = (Vec::new(), self.json.known_array()?);
        while let Some(peek) = next {
            let start = self.json.current_index();
            self.json.known_skip(peek)?;
            // JSON has no line breaks within its strings.
            lines.extend(
                self.json
                    .slice_to_current(start)
                    .iter()
                    .filter(|byte| !b"\r\n".contains(byte)),
            );
            lines.push(b'\n');
            next = self.json.array_step()?;
        }
        Ok(lossy(lines))
    }
}

/// Converts a value to an array. Nested lists must have equal lengths.
fn array_of(value: &JsonValue, memory: &Memory) -> Result<Array> {
    let (mut shape, mut level) = (Vec::new(), vec![value]);
    while let Some(length) = level
        .first()
        .and_then(|first| children(first))
        .map(|children| children.len())
    {
        let mut next = Vec::new();
        for value in level {
            next.extend(
                children(value)
                    .filter(|children| children.len() == length)
                    .or_fail(|| error!(ShapeMismatch, "its lists are not all of one length"))?,
            );
        }
        shape.push(length);
        level = next;
    }
    ensure!(!level.is_empty(), EmptyInput, "the list is empty");
    let number = |value: &&JsonValue| match **value {
        JsonValue::Float(number) => Some(number),
        JsonValue::Int(number) if number.unsigned_abs() < 1 << 53 => Some(number as f64),
        JsonValue::Bool(flag) => Some(flag.into()),
        JsonValue::Null => Some(f64::NAN),
        _ => None,
    };
    let text = |value: &&JsonValue| match value {
        JsonValue::Str(text) => Ok(text.to_string()),
        JsonValue::Int(number) => Ok(number.to_string()),
        JsonValue::Null => Ok(String::new()),
        other => number(other)
            .map(|number| number.to_string())
            .or_fail(|| error!(ShapeMismatch, "it mixes lists and single values")),
    };
    let mut array = match level.iter().map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) => Array::of_numbers(String::new(), &numbers, 1, memory)?,
        None => Array::of_texts(
            String::new(),
            &level.iter().map(text).collect::<Result<Vec<_>>>()?,
            memory,
        )?,
    };
    array.shape = if shape.is_empty() { vec![1] } else { shape };
    Ok(array)
}

fn children<'v, 'j>(value: &'v JsonValue<'j>) -> Option<Vec<&'v JsonValue<'j>>> {
    match value {
        JsonValue::Array(list) => Some(list.iter().collect()),
        JsonValue::Object(fields) => Some(fields.iter().map(|(_, value)| value).collect()),
        _ => None,
    }
}
