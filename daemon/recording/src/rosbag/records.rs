//! The records of a ROS bag, in its file or in one of its chunks. Each has a header of named fields, and data.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::fields::Fields;

pub(super) const MESSAGE: u8 = 2;
/// Follows a chunk, once for each connection in it.
pub(super) const CHUNK_INDEX: u8 = 4;
pub(super) const CHUNK: u8 = 5;
/// In the index at the end of the file.
pub(super) const CHUNK_INFO: u8 = 6;
pub(super) const CONNECTION: u8 = 7;

const MAX_HEADER_BYTES: u64 = 64 << 10;
/// Two images of the largest size, in colour.
const MAX_DATA_BYTES: u64 = 128 << 20;

pub(super) struct Record {
    pub kind: u8,
    fields: BTreeMap<String, Vec<u8>>,
    /// Where the data is in the file. The next record begins where it ends.
    pub data: Range<u64>,
}

impl Record {
    pub fn at(input: &mut (impl Read + Seek), offset: u64) -> Result<Self> {
        let header = length_prefixed(input, offset)?;
        ensure!(header.end - header.start <= MAX_HEADER_BYTES, "a record's header is larger than 64 KiB");
        let bytes = read(input, &header)?;
        let mut rest = Fields::of_ros1(&bytes);
        let mut fields = BTreeMap::new();
        while let Ok(field) = rest.bytes() {
            let equals = memchr::memchr(b'=', field).context("a record's field has no name")?;
            fields.insert(String::from_utf8_lossy(&field[..equals]).into_owned(), field[equals + 1..].to_vec());
        }
        let kind = *fields.get("op").and_then(|value| value.first()).context("a record has no kind")?;
        Ok(Self { kind, fields, data: length_prefixed(input, header.end)? })
    }

    pub fn field(&self, name: &str) -> Result<&[u8]> {
        self.fields.get(name).map(Vec::as_slice).with_context(|| format!("a record has no field {name:?}"))
    }

    pub fn u32(&self, name: &str) -> Result<u32> {
        Ok(u32::from_le_bytes(self.field(name)?.try_into()?))
    }

    pub fn u64(&self, name: &str) -> Result<u64> {
        Ok(u64::from_le_bytes(self.field(name)?.try_into()?))
    }

    pub fn read_data(&self, input: &mut (impl Read + Seek)) -> Result<Vec<u8>> {
        ensure!(self.data.end - self.data.start <= MAX_DATA_BYTES, "a record is larger than 128 MiB");
        read(input, &self.data)
    }

    /// The records in a chunk, as bytes.
    pub fn unpack(&self, input: &mut (impl Read + Seek)) -> Result<Vec<u8>> {
        let packed = self.read_data(input)?;
        let size = u64::from(self.u32("size")?);
        ensure!(size <= MAX_DATA_BYTES, "a chunk is larger than 128 MiB");
        let decoder: Box<dyn Read> = match self.field("compression")? {
            b"none" => Box::new(&packed[..]),
            b"lz4" => Box::new(lz4_flex::frame::FrameDecoder::new(&packed[..])),
            b"bz2" => Box::new(bzip2::read::BzDecoder::new(&packed[..])),
            _ => bail!("a chunk is compressed with something other than lz4 or bz2"),
        };
        let mut records = Vec::new();
        // The checksum is only compared by a read past the last byte.
        decoder.take(size + 1).read_to_end(&mut records)?;
        ensure!(records.len() as u64 == size, "a chunk is not as long as it says");
        Ok(records)
    }
}

/// Reads the length at `offset`, and returns the range of that many bytes after it.
fn length_prefixed(input: &mut (impl Read + Seek), offset: u64) -> Result<Range<u64>> {
    let start = offset.saturating_add(4);
    let count = Fields::of_ros1(&read(input, &(offset..start))?).u32()?;
    Ok(start..start + u64::from(count))
}

fn read(input: &mut (impl Read + Seek), place: &Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.seek(SeekFrom::Start(place.start))?;
    input.take(place.end - place.start).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 == place.end - place.start, "a record is cut short");
    Ok(bytes)
}
