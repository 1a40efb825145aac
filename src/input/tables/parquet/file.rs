//! One Parquet file, and turning whatever goes wrong in it into an error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use crate::error::{Error, ErrorKind, Result, ensure};
use crate::input::bytes::stored::Stored;

pub const FORMAT: &str = "Parquet";
const SIGNATURE: &[u8] = b"PAR1";

/// After the signature comes the header of a page, or the schema of a file with no rows.
pub fn is_parquet(head: &[u8]) -> bool {
    head.strip_prefix(SIGNATURE)
        .is_some_and(|rest| matches!(rest, [] | [0x15, ..]))
}

/// Reads the footer, which is the metadata, their length and the signature.
pub fn metadata(file: &Stored) -> Result<ParquetMetaData> {
    guarded(|| {
        let end = file.len().saturating_sub(8);
        let tail = file.part(end, 8)?.to_vec()?;
        let (length, signature) = tail.split_first_chunk().expect("eight bytes were read");
        ensure!(signature == SIGNATURE, Error::damaged(FORMAT));
        let length = u32::from_le_bytes(*length).into();
        let footer = file.part(end.saturating_sub(length), length)?.to_vec()?;
        ParquetMetaDataReader::decode_metadata(&footer).map_err(cause_of)
    })
}

/// Turns panics into errors, since the parquet crate panics on some damaged files.
pub fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Err(error)) if error.kind() == ErrorKind::Io => Err(Error::damaged(FORMAT)),
        Ok(result) => result,
        Err(_) => Err(Error::damaged(FORMAT)),
    }
}

/// An error of ours that has passed through the crate stays as it was.
pub fn cause_of(error: ParquetError) -> Error {
    log::debug!("Parquet: {error}");
    match error {
        ParquetError::External(inner) => inner
            .downcast()
            .map_or(Error::damaged(FORMAT), |ours| *ours),
        _ => Error::damaged(FORMAT),
    }
}
