//! MCAP's records and chunks. The `mcap` crate's readers need the index to skip ahead, which a killed recorder has not
//! written. This one hops from chunk to chunk, and trusts no length before it has checked it.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use mcap::MAGIC;
use mcap::records::op;
use prost::bytes::{Buf, Bytes};

use super::LABEL;

/// Two images of the largest size, in a keyframe.
const MAX_CHUNK_BYTES: u64 = 128 << 20;
/// An opcode and a length.
const RECORD_HEAD_BYTES: u64 = 9;
/// Enough for a chunk's fields and the head of its first message, or for our metadata.
const PEEK_BYTES: u64 = 256;

#[derive(Debug, thiserror::Error)]
#[error("it is cut short")]
pub(super) struct CutShort;

pub(super) struct Container {
    file: BufReader<File>,
    length: u64,
    /// Where the next record begins.
    pub offset: u64,
    /// The version in our metadata, once that has been passed.
    pub format: Option<String>,
}

/// Nothing in it is checked until it is loaded.
pub(super) struct Chunk {
    pub offset: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    /// If it begins with a message, and is not compressed.
    pub first_channel: Option<u16>,
    bytes: u64,
    crc: u32,
    compression: Bytes,
    stored: std::ops::Range<u64>,
}

pub(super) enum Record {
    Channel { id: u16, topic: String },
    Message(Message),
    Other,
}

pub(super) struct Message {
    pub channel: u16,
    pub sequence: u32,
    pub publish_ns: u64,
    pub data: Bytes,
}

pub(crate) fn has_magic(path: &Path) -> bool {
    let mut first = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut first)).is_ok() && first == MAGIC
}

impl Container {
    pub fn open(path: &Path) -> std::io::Result<Self> {
        let file = File::open(path)?;
        let (length, file) = (file.metadata()?.len(), BufReader::with_capacity(1 << 10, file));
        Ok(Self { file, length, offset: MAGIC.len() as u64, format: None })
    }

    /// Only what is in a chunk has a checksum, so no message is taken from outside one.
    pub fn next_chunk(&mut self) -> Result<Chunk> {
        loop {
            let (offset, start) = (self.offset, self.offset + RECORD_HEAD_BYTES);
            ensure!(start <= self.length, CutShort);
            let mut peeked = self.read(offset, (RECORD_HEAD_BYTES + PEEK_BYTES).min(self.length - offset))?;
            let (opcode, bytes) = (peeked.try_get_u8()?, peeked.try_get_u64_le()?);
            ensure!(bytes <= self.length - start, CutShort);
            self.offset = start + bytes;
            match opcode {
                op::CHUNK => return Chunk::new(offset, start..self.offset, peeked),
                op::METADATA => self.format = self.format.take().or_else(|| format_in(peeked).ok()),
                0 | op::DATA_END | op::FOOTER => bail!("its end is missing"),
                _ => {}
            }
        }
    }

    /// Its records.
    pub fn load(&mut self, chunk: &Chunk) -> Result<Bytes> {
        let stored = self.read(chunk.stored.start, chunk.stored.end - chunk.stored.start)?;
        let records = match &chunk.compression[..] {
            b"" => stored,
            b"zstd" => {
                let mut records = Vec::new();
                ruzstd::decoding::StreamingDecoder::new(stored.reader())?
                    .take(chunk.bytes)
                    .read_to_end(&mut records)?;
                records.into()
            }
            _ => bail!("it is compressed with something other than zstd"),
        };
        ensure!(crc32fast::hash(&records) == chunk.crc, "a checksum is wrong");
        Ok(records)
    }

    fn read(&mut self, offset: u64, bytes: u64) -> Result<Bytes> {
        let mut buffer = vec![0; bytes as usize];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut buffer)?;
        Ok(buffer.into())
    }
}

impl Chunk {
    fn new(offset: u64, body: std::ops::Range<u64>, mut fields: Bytes) -> Result<Self> {
        let peeked = fields.len();
        let (start_ns, end_ns, bytes) = (fields.try_get_u64_le()?, fields.try_get_u64_le()?, fields.try_get_u64_le()?);
        let (crc, compression, stored_bytes) = (fields.try_get_u32_le()?, text(&mut fields)?, fields.try_get_u64_le()?);
        let stored = body.start + (peeked - fields.len()) as u64..body.end;
        ensure!(stored.end.checked_sub(stored.start) == Some(stored_bytes), "a chunk's lengths disagree");
        ensure!(bytes.max(stored_bytes) <= MAX_CHUNK_BYTES, "a chunk is larger than 128 MiB");
        let first_channel = match fields[..] {
            [op::MESSAGE, _, _, _, _, _, _, _, _, low, high, ..] if compression.is_empty() => {
                Some(u16::from_le_bytes([low, high]))
            }
            _ => None,
        };
        Ok(Self { offset, start_ns, end_ns, first_channel, bytes, crc, compression, stored })
    }
}

impl Record {
    /// Takes the first of a chunk's records.
    pub fn take(records: &mut Bytes) -> Result<Self> {
        let (opcode, bytes) = (records.try_get_u8()?, records.try_get_u64_le()?);
        let mut fields = split(records, bytes)?;
        Ok(match opcode {
            op::CHANNEL => {
                let (id, _schema) = (fields.try_get_u16_le()?, fields.try_get_u16_le()?);
                Self::Channel { id, topic: String::from_utf8_lossy(&text(&mut fields)?).into() }
            }
            op::MESSAGE => {
                let (channel, sequence) = (fields.try_get_u16_le()?, fields.try_get_u32_le()?);
                let (_log_ns, publish_ns) = (fields.try_get_u64_le()?, fields.try_get_u64_le()?);
                Self::Message(Message { channel, sequence, publish_ns, data: fields })
            }
            _ => Self::Other,
        })
    }
}

fn format_in(mut metadata: Bytes) -> Result<String> {
    ensure!(text(&mut metadata)? == LABEL.0, "it is another program's");
    let _all_bytes = metadata.try_get_u32_le()?;
    loop {
        let (key, value) = (text(&mut metadata)?, text(&mut metadata)?);
        if key == LABEL.1 {
            return Ok(String::from_utf8_lossy(&value).into());
        }
    }
}

fn text(fields: &mut Bytes) -> Result<Bytes> {
    let bytes = fields.try_get_u32_le()?;
    split(fields, bytes.into())
}

fn split(fields: &mut Bytes, bytes: u64) -> Result<Bytes> {
    ensure!(bytes <= fields.len() as u64, "a record is longer than its place");
    Ok(fields.split_to(bytes as usize))
}
