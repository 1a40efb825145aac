//! The pages of one column in one row group, whose stated sizes are checked before use.

use std::io::BufReader;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use positioned_io::{ReadAt, SizeCursor};

use crate::error::{Error, Result, bail};
use crate::input::bytes::stored::Stored;
use crate::input::tables::parquet::file::{FORMAT, cause_of};
use crate::support::memory::{Allowance, Memory};

pub struct Pages {
    reader: Option<SerializedPageReader<ChunkBytes>>,
    /// A page that was read ahead, and comes before those of `reader`.
    ahead: Option<Page>,
    /// Whether to stop at the first page that does not refer to the dictionary.
    is_coded_only: bool,
}

impl Pages {
    pub fn open(
        file: &Stored,
        chunk: &ColumnChunkMetaData,
        rows: usize,
        memory: &Memory,
    ) -> Result<Self> {
        if let codec @ (Compression::BROTLI(_) | Compression::LZO) = chunk.compression() {
            let codec = if codec == Compression::LZO {
                "LZO"
            } else {
                "Brotli"
            };
            bail!(
                UnsupportedFormat,
                "the Parquet file is compressed with {codec}, which is not read; convert it with \
                 pandas.read_parquet(FILE).to_parquet('out.parquet')"
            );
        }
        let bytes = ChunkBytes {
            file: file.clone(),
            unpacked_size: chunk.uncompressed_size().max(0) as u64,
            allowance: Mutex::new(memory.allowance("reading a page of Parquet")),
        };
        // Some writers say that there is no dictionary by an offset of 0, where no page can be.
        let offset = chunk.dictionary_page_offset().filter(|&offset| offset > 0);
        let chunk = chunk
            .clone()
            .into_builder()
            .set_dictionary_page_offset(offset)
            .build()
            .map_err(cause_of)?;
        let reader = SerializedPageReader::new(Arc::new(bytes), &chunk, rows, None);
        Ok(Self {
            reader: Some(reader.map_err(cause_of)?),
            ahead: None,
            is_coded_only: false,
        })
    }

    /// Takes the dictionary out, if there is one, as a page of plain values and their count.
    ///
    /// It is replaced by the numbers from 0, so that a reader of integers then gets each row's
    /// index into the dictionary. That is far cheaper than copying the text.
    pub fn take_dictionary(&mut self) -> Result<Option<(Self, usize)>> {
        self.ahead = self.get_next_page().map_err(cause_of)?;
        let Some(Page::DictionaryPage {
            buf, num_values, ..
        }) = &mut self.ahead
        else {
            return Ok(None);
        };
        let places: Vec<_> = (0..*num_values).flat_map(u32::to_le_bytes).collect();
        let values = Page::DataPage {
            buf: std::mem::replace(buf, places.into()),
            num_values: *num_values,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        self.is_coded_only = true;
        let values = Self {
            reader: None,
            ahead: Some(values),
            is_coded_only: false,
        };
        Ok(Some((values, *num_values as usize)))
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let (None, Some(reader)) = (&self.ahead, &mut self.reader) else {
            return Ok(self.ahead.take());
        };
        let Some(page) = reader.get_next_page()? else {
            return Ok(None);
        };
        if page.is_dictionary_page() && page.num_values() as usize > page.buffer().len() + 1 {
            return Err(ours(Error::damaged(FORMAT)));
        }
        let is_coded = matches!(
            page.encoding(),
            Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY
        );
        if self.is_coded_only && !is_coded {
            self.reader = None;
            return Ok(None);
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.reader
            .as_mut()
            .map_or(Ok(None), PageReader::peek_next_page)
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.reader
            .as_mut()
            .map_or(Ok(()), PageReader::skip_next_page)
    }
}

impl Iterator for Pages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

struct ChunkBytes {
    file: Stored,
    /// The uncompressed size of all the pages, according to the footer.
    unpacked_size: u64,
    allowance: Mutex<Allowance>,
}

impl Length for ChunkBytes {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for ChunkBytes {
    type T = BufReader<SizeCursor<Stored>>;

    /// The crate reads each page's header through this, and allocates the size that it claims.
    fn get_read(&self, start: u64) -> ParquetResult<Self::T> {
        let rest = self.file.after(start)?;
        let mut header = [0; 8];
        rest.read_at(0, &mut header)?;
        if let Some(size) = unpacked_size_in(header) {
            if size > self.unpacked_size {
                return Err(ours(Error::damaged(FORMAT)));
            }
            // A page is held packed and unpacked, and a dictionary's values beside that.
            let mut allowance = self.allowance.lock().expect("no holder panics");
            allowance.hold(3 * size as usize).map_err(ours)?;
        }
        Ok(BufReader::with_capacity(512, rest.reader()))
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        Ok(self.file.part(start, length as u64)?.to_vec()?.into())
    }
}

/// A header starts with the page's type and its size, in Thrift's compact form: the byte 0x15, and
/// twice the number, seven bits to a byte.
fn unpacked_size_in(header: [u8; 8]) -> Option<u64> {
    let [0x15, 0 | 2 | 4 | 6, 0x15, digits @ ..] = header else {
        return None;
    };
    let last = digits
        .iter()
        .position(|&digit| digit < 0x80)
        .unwrap_or(digits.len() - 1);
    let doubled = digits[..=last]
        .iter()
        .rfold(0, |number, &digit| number << 7 | u64::from(digit & 0x7f));
    Some(doubled / 2)
}

fn ours(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}
