//! NumPy arrays, alone in an `.npy` or named in an `.npz`.

use std::io::{Cursor, Read};
use std::path::Path;

use super::files::Files;
use super::open::{Source, read_within};
use crate::error::{InputError, Locate, OrFail, Result, bail, ensure};
use crate::memory::Allowance;
use crate::text::{lossy, quoted};

/// NumPy itself refuses headers past 10,000 bytes.
const LONGEST_HEADER: usize = 10_000;

pub enum ArrayOrText {
    Array(Array),
    Text(Box<Source>),
}

impl ArrayOrText {
    /// Opens `path`, which may be of the form `file.npz:name`.
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let named = path
            .to_str()
            .and_then(|text| text.rsplit_once(':'))
            .filter(|(file, _)| {
                !path.exists()
                    && (file.to_lowercase().ends_with(".npz")
                        || *file == "-"
                        || Path::new(file).exists())
            });
        let (file, member) = named.map_or((path, None), |(file, member)| {
            (Path::new(file), Some(member))
        });
        let source = Source::open(files, file)?;
        let name = source.name.clone();
        let array = if source.is_zip() {
            Array::from_npz(source.read_all()?, member, &name, files)
        } else if let Some(member) = member {
            bail!(InputError::NotNpz {
                name,
                array: lossy(member)
            });
        } else if source.is_npy() {
            Array::from_npy(source.bytes, &name, files)
        } else {
            return Ok(Self::Text(Box::new(source)));
        };
        array.map(Self::Array).at(|| name)
    }
}

pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    /// NumPy's letter for the type, and the bytes of one element.
    kind: u8,
    size: usize,
    is_fortran: bool,
    /// In little-endian order.
    bytes: Vec<u8>,
    _allowance: Allowance,
}

impl Array {
    fn from_npz(bytes: Vec<u8>, member: Option<&str>, name: &str, opener: &Files) -> Result<Self> {
        let mut archive =
            zip::ZipArchive::new(Cursor::new(bytes)).or_fail(|| InputError::DamagedNpz)?;
        let files = (0..archive.len()).filter_map(|index| {
            archive
                .by_index_raw(index)
                .ok()?
                .name()
                .ok()
                .map(String::from)
        });
        let members: Vec<_> = files
            .filter_map(|file| file.strip_suffix(".npy").map(String::from))
            .collect();
        let choices = || {
            members
                .iter()
                .take(20)
                .map(quoted)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (member, name) = match (member, &members[..]) {
            (_, []) => {
                bail!(InputError::NoArrayInZip)
            }
            (None, [only]) => (&**only, name.to_owned()),
            (None, _) => bail!(InputError::SeveralArrays {
                arrays: choices(),
                name: name.to_string(),
                first: members[0].clone()
            }),
            (Some(member), _) if members.iter().any(|known| known == member) => {
                (member, format!("{name}:{member}"))
            }
            (Some(member), _) => {
                bail!(InputError::NoSuchArray {
                    array: lossy(member),
                    arrays: choices()
                })
            }
        };
        Self::from_npy(
            archive
                .by_name(&format!("{member}.npy"))
                .or_fail(|| InputError::DamagedNpz)?,
            &name,
            opener,
        )
    }

    fn from_npy(mut reader: impl Read, name: &str, files: &Files) -> Result<Self> {
        let header = read_header(&mut reader).or_fail(|| InputError::DamagedArrayHeader)?;
        let descr = value_of(&header, "descr")
            .unwrap_or_default()
            .split(['\'', '"'])
            .nth(1)
            .unwrap_or_default();
        let (is_big_endian, kind, size) = element_type(descr)?;
        let shape = shape_in(&header).or_fail(|| InputError::NoShape)?;
        let length = shape
            .iter()
            .try_fold(size, |length, &side| length.checked_mul(side));
        let length = length.or_fail(|| InputError::ImpossibleShape)?;
        ensure!(length > 0, InputError::EmptyArray { shape });
        let mut allowance = files.memory().allowance("holding an array");
        let mut bytes = read_within(reader, (length as u64).saturating_add(1), &mut allowance)?;
        // Room for the values as numbers, or as text.
        allowance.hold(
            bytes.len()
                + bytes.len() / size
                    * if matches!(kind, b'S' | b'U') {
                        64
                    } else {
                        size.max(4)
                    },
        )?;
        let held = bytes.len();
        ensure!(
            held >= length,
            InputError::TruncatedArray {
                shape,
                length: length as u64,
                held: held as u64
            }
        );
        ensure!(held == length, InputError::DataAfterArray);
        if is_big_endian && kind != b'S' {
            bytes
                .chunks_exact_mut(if kind == b'U' { 4 } else { size })
                .for_each(<[u8]>::reverse);
        }
        let is_fortran =
            value_of(&header, "fortran_order").is_some_and(|value| value.starts_with("True"));
        Ok(Self {
            name: name.to_owned(),
            shape,
            kind,
            size,
            is_fortran,
            bytes,
            _allowance: allowance,
        })
    }

    pub fn of_rows(name: String, values: &[f64], width: usize, files: &Files) -> Result<Self> {
        let count = values.len();
        ensure!(
            count > 0 && count.is_multiple_of(width),
            InputError::RaggedRows {
                count: count as u64,
                width: width as u64
            }
        );
        let bytes = values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        Self::of_bytes(name, vec![count / width, width], b'f', 8, bytes, files)
    }

    pub fn of_texts(name: String, texts: &[&str], files: &Files) -> Result<Self> {
        let size = texts.iter().map(|text| text.len()).fold(1, usize::max);
        let padded = texts
            .iter()
            .flat_map(|text| text.bytes().chain(std::iter::repeat(0)).take(size));
        Self::of_bytes(name, vec![texts.len()], b'S', size, padded.collect(), files)
    }

    fn of_bytes(
        name: String,
        shape: Vec<usize>,
        kind: u8,
        size: usize,
        bytes: Vec<u8>,
        files: &Files,
    ) -> Result<Self> {
        let mut allowance = files.memory().allowance("holding an array");
        allowance.hold(bytes.len())?;
        Ok(Self {
            name,
            shape,
            kind,
            size,
            is_fortran: false,
            bytes,
            _allowance: allowance,
        })
    }

    /// Whether `f32` holds every value exactly.
    pub fn fits_f32(&self) -> bool {
        self.size <= if self.kind == b'f' { 4 } else { 2 }
    }

    /// The values, last index fastest, each passed through `convert`.
    pub fn numbers<T>(&self, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        Ok(match (self.kind, self.size) {
            (b'S' | b'U', _) => bail!(InputError::TextForNumbers {
                array: self.name.clone()
            }),
            (b'f', 2) => self.map(|bytes| convert(half::f16::from_le_bytes(sized(bytes)).into())),
            (b'f', 4) => self.map(|bytes| convert(f32::from_le_bytes(sized(bytes)).into())),
            (b'f', _) => self.map(|bytes| convert(f64::from_le_bytes(sized(bytes)))),
            _ => self.map(|bytes| convert(self.integer(bytes) as f64)),
        })
    }

    /// The values as text; 3.0 reads as `3`.
    pub fn texts(&self) -> Result<Vec<String>> {
        let character =
            |code: &[u8; 4]| char::from_u32(u32::from_le_bytes(*code)).unwrap_or('\u{fffd}');
        let unpadded = |text: &str| text.trim_end_matches('\0').to_owned();
        Ok(match self.kind {
            b'S' => self.map(|bytes| unpadded(&String::from_utf8_lossy(bytes))),
            b'U' => self.map(|bytes| {
                unpadded(
                    &bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(character)
                        .collect::<String>(),
                )
            }),
            b'f' => self.numbers(|number| (number + 0.0).to_string())?,
            _ => self.map(|bytes| self.integer(bytes).to_string()),
        })
    }

    /// Fails unless the array is a list, perhaps with sides of length 1 around it.
    pub fn expect_list(&self, of_what: &str) -> Result<()> {
        let long_sides = self.shape.iter().filter(|&&side| side != 1).count();
        ensure!(
            long_sides <= 1,
            InputError::NotAList {
                array: self.name.clone(),
                shape: self.shape.clone(),
                of_what: of_what.to_string()
            }
        );
        Ok(())
    }

    fn integer(&self, bytes: &[u8]) -> i128 {
        let is_negative = self.kind == b'i' && bytes[bytes.len() - 1] >= 0x80;
        let mut wide = [if is_negative { 0xff } else { 0 }; 16];
        wide[..bytes.len()].copy_from_slice(bytes);
        i128::from_le_bytes(wide)
    }

    fn map<T>(&self, decode: impl Fn(&[u8]) -> T) -> Vec<T> {
        if !self.is_fortran {
            return self.bytes.chunks_exact(self.size).map(decode).collect();
        }
        let stored_at = |mut index: usize| {
            self.shape.iter().rev().fold(0, |place, side| {
                let along = index % side;
                index /= side;
                place * side + along
            })
        };
        let indices = 0..self.bytes.len() / self.size;
        indices
            .map(|index| decode(&self.bytes[stored_at(index) * self.size..][..self.size]))
            .collect()
    }
}

fn sized<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.try_into().expect("an element has its type's size")
}

fn read_header(reader: &mut impl Read) -> Result<String> {
    let (mut start, mut length) = ([0; 8], [0; 4]);
    reader.read_exact(&mut start)?;
    ensure!(start.starts_with(b"\x93NUMPY"), InputError::NotNpy);
    reader.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])?;
    let length = u32::from_le_bytes(length) as usize;
    ensure!(
        length <= LONGEST_HEADER,
        InputError::HeaderTooLong {
            length: length as u64
        }
    );
    let mut header = vec![0; length];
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

/// Whether a type such as `<f4` is big-endian, its letter, and its size in bytes.
fn element_type(descr: &str) -> Result<(bool, u8, usize)> {
    let count = descr
        .get(2..)
        .and_then(|digits| digits.parse::<u16>().ok())
        .map(usize::from);
    let (order, kind, size) = match (descr.as_bytes(), count) {
        ([b'|', b'O', ..], _) => bail!(InputError::PickledArray),
        (&[order @ (b'<' | b'>' | b'|' | b'='), kind, ..], Some(count)) => match (kind, count) {
            (b'f', 2 | 4 | 8) | (b'i' | b'u', 1 | 2 | 4 | 8) | (b'b', 1) | (b'S', 1..) => {
                (order, kind, count)
            }
            (b'U', 1..) => (order, kind, 4 * count),
            _ => bail!(InputError::UnsupportedType {
                dtype: lossy(descr)
            }),
        },
        _ => bail!(InputError::StructuredArray),
    };
    Ok((order == b'>', kind, size))
}
