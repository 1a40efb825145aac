//! Kaldi's binary archives of vectors, and the `.scp` files that index them.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Locate, OrFail, Result, bail, ensure, error};
use crate::input::arrays::array::{Array, Element, Kind};
use crate::input::bytes::files::Files;
use crate::input::bytes::open::ByteSource;
use crate::input::bytes::stored::Stored;
use crate::input::text::blocks::LONGEST_LINE;
use crate::input::text::number::Decimal;
use crate::support::memory::Allowance;
use crate::support::text::{lossy, quoted};

const BINARY_MARK: &[u8] = b"\0B";
const LONGEST_KEY: u64 = 4096;
const FORMAT: &str = "Kaldi";

pub fn is_archive(head: &[u8]) -> bool {
    let key_length = head.iter().take_while(|&&byte| byte > b' ').count();
    key_length > 0 && head[key_length..].starts_with(b" \0B")
}

pub fn is_vector(head: &[u8]) -> bool {
    head.starts_with(b"\0BFV ") || head.starts_with(b"\0BDV ")
}

/// A file of one vector with no key, such as `mean.vec`.
pub fn read_vector(source: ByteSource) -> Result<Array> {
    let mut vectors = ArchiveVectors::new(&source.files);
    vectors
        .add(String::new(), &mut BufReader::new(source.bytes))
        .at(|| &source.name)?;
    let (_, mut array) = vectors.finish(source.name)?;
    array.shape = vec![array.len()];
    Ok(array)
}

/// Each vector's key, and the vectors.
pub fn read_archive(source: ByteSource) -> Result<(Vec<String>, Array)> {
    let (mut vectors, mut input) = (
        ArchiveVectors::new(&source.files),
        BufReader::with_capacity(1 << 18, source.bytes),
    );
    let mut read_all = || loop {
        let mut key = Vec::new();
        input
            .by_ref()
            .take(LONGEST_KEY)
            .read_until(b' ', &mut key)?;
        if key.trim_ascii().is_empty() && input.fill_buf()?.is_empty() {
            return Ok(());
        }
        vectors.add(lossy(key.trim_ascii()), &mut input)?;
    };
    let read: Result<()> = read_all();
    read.at(|| &source.name)?;
    vectors.finish(source.name)
}

/// Reads rows of `key path:offset`. A path is relative to the current directory, or else to the
/// list's.
pub fn read_list(files: &Files, list: &Path) -> Result<(Vec<String>, Array)> {
    let source = ByteSource::open(files, list)?;
    let (name, text) = (source.name.clone(), source.read_text()?);
    let (mut vectors, mut archives) = (
        ArchiveVectors::new(files),
        foldhash::HashMap::<&str, Stored>::default(),
    );
    for (line, row) in (1..)
        .zip(text.lines())
        .filter(|(_, row)| !row.trim().is_empty())
    {
        let mut add = || {
            let (key, path, offset) = parse_row(row).or_fail(|| {
                error!(
                    MalformedRow,
                    "{} is not `key path:offset`; a command in its place is not run, so write an \
                     archive with it first",
                    quoted(row)
                )
            })?;
            if !archives.contains_key(path) {
                // A process may have only so many files open.
                if archives.len() == 200 {
                    archives.clear();
                }
                let beside = list.with_file_name(path);
                let found = if !Path::new(path).exists() && beside.exists() {
                    beside
                } else {
                    PathBuf::from(path)
                };
                archives.insert(path, ByteSource::open(files, &found)?.into_stored()?);
            }
            vectors.add(
                key.to_owned(),
                &mut BufReader::with_capacity(2560, archives[path].after(offset)?.reader()),
            )
        };
        add().map_err(|error| error.at_line(&name, line))?;
    }
    vectors.finish(name)
}

fn parse_row(row: &str) -> Option<(&str, &str, u64)> {
    let (key, place) = row.trim().split_once(char::is_whitespace)?;
    let (path, offset) = place.trim().rsplit_once(':')?;
    Some((key, path, offset.parse().ok()?))
}

struct ArchiveVectors {
    keys: Vec<String>,
    bytes: Vec<u8>,
    /// The length of the first vector, and the size of each value in bytes.
    form: Option<[usize; 2]>,
    allowance: Allowance,
}

impl ArchiveVectors {
    fn new(files: &Files) -> Self {
        Self {
            keys: Vec::new(),
            bytes: Vec::new(),
            form: None,
            allowance: files.memory().allowance("holding the vectors"),
        }
    }

    /// Reads one vector, from its binary mark or its bracket on.
    fn add(&mut self, key: String, input: &mut impl BufRead) -> Result<()> {
        if input.fill_buf()?.first() == Some(&0) {
            return self.add_binary(key, input);
        }
        let mut text = Vec::new();
        input
            .take(LONGEST_LINE as u64)
            .read_until(b']', &mut text)?;
        let inside = text
            .trim_ascii()
            .strip_prefix(b"[")
            .and_then(|rest| rest.strip_suffix(b"]"))
            .or_fail(|| Error::damaged(FORMAT))?;
        ensure!(!inside.trim_ascii().contains(&b'\n'), not_a_vector(&key));
        let values = inside
            .split(u8::is_ascii_whitespace)
            .filter(|value| !value.is_empty())
            .map(|value| Ok(Decimal::Point.finite(value, "a feature")?.to_le_bytes()))
            .collect::<Result<Vec<_>>>()?;
        self.add_values(key, [values.len(), 8], &mut values.as_flattened())
    }

    fn add_binary(&mut self, key: String, input: &mut impl Read) -> Result<()> {
        let [mark @ .., precision, shape, _] = next::<5>(input)?;
        ensure!(mark == BINARY_MARK, Error::damaged(FORMAT));
        let (size, sides) = match [precision, shape] {
            [b'F', b'V'] => (4, 1),
            [b'D', b'V'] => (8, 1),
            [b'F', b'M'] => (4, 2),
            [b'D', b'M'] => (8, 2),
            _ => bail!(not_a_vector(&key)),
        };
        let sides = (0..sides)
            .map(|_| length(input))
            .collect::<Result<Vec<_>>>()?;
        ensure!(sides.len() == 1 || sides.contains(&1), not_a_vector(&key));
        self.add_values(key, [sides.iter().product(), size], input)
    }

    /// `form` is the number of values, and the bytes of each.
    fn add_values(&mut self, key: String, form: [usize; 2], input: &mut impl Read) -> Result<()> {
        let first = *self.form.get_or_insert(form);
        let describe = |[count, size]: [usize; 2]| format!("{count} numbers of {} bits", 8 * size);
        ensure!(
            form == first,
            ShapeMismatch,
            "the vector {} has {}, but those before it have {}",
            quoted(&key),
            describe(form),
            describe(first)
        );

        let wanted = form[0] * form[1];
        self.allowance
            .hold(self.bytes.len() + wanted + 64 * self.keys.len())?;
        ensure!(
            input.take(wanted as u64).read_to_end(&mut self.bytes)? == wanted,
            Error::damaged(FORMAT)
        );
        self.keys.push(key);
        Ok(())
    }

    fn finish(self, name: String) -> Result<(Vec<String>, Array)> {
        let [width, size] = self.form.unwrap_or([0, 4]);
        let bytes = Stored::of_bytes(self.bytes, self.allowance)?;
        let array = Array::new(
            name.clone(),
            vec![self.keys.len(), width],
            Element::new(Kind::Float, size),
            bytes,
        );
        Ok((self.keys, array.at(|| name)?))
    }
}

fn not_a_vector(key: &str) -> Error {
    error!(
        NotFound,
        "{} is not one plain vector; pool frames into a vector for each utterance, and save it \
         uncompressed",
        quoted(key)
    )
}

fn length(input: &mut impl Read) -> Result<usize> {
    let [4, length @ ..] = next::<5>(input)? else {
        bail!(Error::damaged(FORMAT));
    };
    usize::try_from(i32::from_le_bytes(length))
        .ok()
        .or_fail(|| Error::damaged(FORMAT))
}

fn next<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    match input.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(Error::damaged(FORMAT)),
        read => Ok(read.map(|()| bytes)?),
    }
}
