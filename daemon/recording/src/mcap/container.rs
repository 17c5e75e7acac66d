//! Reads MCAP's records and chunks. The `mcap` crate needs the index to skip ahead, and a recorder that was killed has
//! written no index. This reader searches for each chunk's header, so damage does not hide the chunks after it, and it
//! checks every length before using it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytes::{Buf, Bytes};
use mcap::MAGIC;
use mcap::records::op;

use super::version::{METADATA_KEY, METADATA_NAME};

/// Room for a keyframe with two images of the largest size.
const MAX_CHUNK_BYTES: u64 = 128 << 20;
/// An opcode and a length.
const RECORD_HEAD_BYTES: u64 = 9;
/// Enough for a chunk's fields and the head of its first message, or for our metadata.
const PEEK_BYTES: u64 = 256;
/// How much is read at a time in the search for a chunk. Two intact chunks are usually closer than this.
const SEARCH_BYTES: u64 = 2048;

#[derive(Debug, thiserror::Error)]
#[error("it is cut short")]
pub(super) struct CutShort;

pub(super) struct Container {
    file: File,
    length: u64,
    /// Where the search for the next chunk begins.
    pub offset: u64,
}

/// A chunk's header. The chunk's contents are not checked until they are loaded.
pub(super) struct Chunk {
    pub offset: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    /// The channel of the first message, if the chunk begins with a message and is not compressed.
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
        Ok(Self { length: file.metadata()?.len(), file, offset: MAGIC.len() as u64 })
    }

    /// The version in our metadata, which comes before the first chunk.
    pub fn format(&mut self) -> Result<Option<String>> {
        for record in self.outer_records() {
            match record? {
                (op::CHUNK, _) => break,
                (op::METADATA, fields) if let Ok(format) = format_in(fields.clone()) => return Ok(Some(format)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether another program has added attachments or metadata.
    pub fn has_additions(&mut self) -> bool {
        self.outer_records()
            .flatten()
            .any(|(opcode, fields)| opcode == op::ATTACHMENT || (opcode == op::METADATA && format_in(fields).is_err()))
    }

    /// Only chunks have checksums, so messages outside chunks are ignored.
    pub fn next_chunk(&mut self) -> Result<Chunk> {
        while self.offset < self.length {
            let window = self.peek(self.offset, SEARCH_BYTES + RECORD_HEAD_BYTES + PEEK_BYTES)?;
            let found = memchr::memchr_iter(op::CHUNK, &window)
                .take_while(|&at| at < SEARCH_BYTES as usize)
                .find_map(|at| Chunk::new(self.offset + at as u64..self.length, window.slice(at + 1..)));
            self.offset = found.as_ref().map_or(self.offset + SEARCH_BYTES, |chunk| chunk.stored.end);
            if let Some(chunk) = found {
                return Ok(chunk);
            }
        }
        let was_closed = self.peek(self.length.saturating_sub(MAGIC.len() as u64), PEEK_BYTES)? == MAGIC;
        ensure!(was_closed, CutShort);
        bail!("its end is missing")
    }

    /// The opcode and the first fields of each record that is not in a chunk, up to the first that is cut short.
    fn outer_records(&mut self) -> impl Iterator<Item = Result<(u8, Bytes)>> {
        let mut next = Some(MAGIC.len() as u64);
        std::iter::from_fn(move || {
            let offset = next.take()?;
            let record = self.peek(offset, RECORD_HEAD_BYTES + PEEK_BYTES).and_then(|mut fields| {
                ensure!(fields.len() as u64 >= RECORD_HEAD_BYTES, CutShort);
                let opcode = fields.get_u8();
                let bytes = fields.get_u64_le();
                ensure!(bytes <= self.length - offset - RECORD_HEAD_BYTES, CutShort);
                next = (opcode != 0 && opcode != op::DATA_END).then_some(offset + RECORD_HEAD_BYTES + bytes);
                Ok((opcode, fields))
            });
            Some(record)
        })
    }

    /// Returns the chunk's records, which [`Chunk::is_intact`] can check.
    pub fn load(&mut self, chunk: &Chunk) -> Result<Bytes> {
        let stored = self.read(chunk.stored.start, chunk.stored.end - chunk.stored.start)?;
        Ok(match &chunk.compression[..] {
            b"" => stored,
            b"zstd" => {
                let mut records = Vec::new();
                ruzstd::decoding::StreamingDecoder::new(stored.reader())?
                    .take(chunk.bytes)
                    .read_to_end(&mut records)?;
                records.into()
            }
            _ => bail!("it is compressed with something other than zstd"),
        })
    }

    /// Reads fewer bytes if the file ends sooner.
    fn peek(&mut self, offset: u64, bytes: u64) -> Result<Bytes> {
        self.read(offset, bytes.min(self.length.saturating_sub(offset)))
    }

    fn read(&mut self, offset: u64, bytes: u64) -> Result<Bytes> {
        let mut buffer = vec![0; bytes as usize];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut buffer)?;
        Ok(buffer.into())
    }
}

impl Chunk {
    pub fn is_intact(&self, records: &[u8]) -> bool {
        crc32fast::hash(records) == self.crc
    }

    /// Parses a chunk's header from `fields`, which follow the opcode at the start of `room`. They count as a header
    /// only if their three lengths agree.
    fn new(room: std::ops::Range<u64>, mut fields: Bytes) -> Option<Self> {
        let offset = room.start;
        let body_start = room.start + RECORD_HEAD_BYTES;
        let end = body_start.checked_add(fields.try_get_u64_le().ok()?).filter(|&end| end <= room.end)?;
        let peeked = fields.len();
        let start_ns = fields.try_get_u64_le().ok()?;
        let end_ns = fields.try_get_u64_le().ok()?;
        let bytes = fields.try_get_u64_le().ok()?;
        let crc = fields.try_get_u32_le().ok()?;
        let compression = text(&mut fields).ok()?;
        let stored_bytes = fields.try_get_u64_le().ok()?;
        let stored = body_start + (peeked - fields.len()) as u64..end;
        let is_intact = stored.end.checked_sub(stored.start) == Some(stored_bytes)
            && (bytes == stored_bytes || !compression.is_empty())
            && bytes.max(stored_bytes) <= MAX_CHUNK_BYTES;
        let first_channel = match fields[..] {
            [op::MESSAGE, _, _, _, _, _, _, _, _, low, high, ..] if compression.is_empty() => {
                Some(u16::from_le_bytes([low, high]))
            }
            _ => None,
        };
        is_intact.then_some(Self { offset, start_ns, end_ns, first_channel, bytes, crc, compression, stored })
    }
}

impl Record {
    /// Takes the first of a chunk's records.
    pub fn take(records: &mut Bytes) -> Result<Self> {
        let opcode = records.try_get_u8()?;
        let bytes = records.try_get_u64_le()?;
        let mut fields = split(records, bytes)?;
        Ok(match opcode {
            op::CHANNEL => {
                let id = fields.try_get_u16_le()?;
                let _schema = fields.try_get_u16_le()?;
                Self::Channel { id, topic: String::from_utf8_lossy(&text(&mut fields)?).into() }
            }
            op::MESSAGE => {
                let channel = fields.try_get_u16_le()?;
                let sequence = fields.try_get_u32_le()?;
                let _log_ns = fields.try_get_u64_le()?;
                let publish_ns = fields.try_get_u64_le()?;
                Self::Message(Message { channel, sequence, publish_ns, data: fields })
            }
            _ => Self::Other,
        })
    }
}

fn format_in(mut metadata: Bytes) -> Result<String> {
    ensure!(text(&mut metadata)? == METADATA_NAME, "it is another program's");
    let _all_bytes = metadata.try_get_u32_le()?;
    loop {
        let key = text(&mut metadata)?;
        let value = text(&mut metadata)?;
        if key == METADATA_KEY {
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
