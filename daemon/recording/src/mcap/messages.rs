//! The messages in a recording's chunks, in order. What is damaged is passed over, and leaves a gap.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Error, Result, anyhow};
use bytes::Bytes;
use prost::Message as _;
use tabletide_input::png::PngReader;

use super::container::{Container, Message, Record};
use super::foxglove::CompressedImage;

pub(super) struct Messages {
    pub container: Container,
    /// The topic of each channel.
    pub channels: HashMap<u16, String>,
    /// The first damage that was found.
    pub damage: Option<Error>,
    /// The unread part of the current chunk.
    records: Bytes,
    /// Messages are numbered without a gap, so that a lost chunk shows.
    next_sequence: Option<u32>,
}

pub(super) enum Next {
    Message(Message),
    /// So many messages are missing here.
    Gap(u32),
}

impl Messages {
    /// The container must be at the file's first chunk.
    pub fn new(container: Container) -> Self {
        Self { container, channels: HashMap::new(), damage: None, records: Bytes::new(), next_sequence: Some(0) }
    }

    /// Continues at the chunk with this offset. The jump in the messages' numbers does not count as a gap.
    pub fn seek(&mut self, offset: u64) {
        self.container.offset = offset;
        self.records.clear();
        self.next_sequence = None;
    }

    pub fn note_damage(&mut self, error: Error) {
        self.damage.get_or_insert(error);
    }

    /// Fails at the end of the file.
    pub fn next(&mut self) -> Result<Next> {
        loop {
            let before = self.records.clone();
            match self.next_record()? {
                Record::Channel { id, topic } => _ = self.channels.insert(id, topic),
                Record::Other => {}
                Record::Message(message) => {
                    let expected = self.next_sequence.unwrap_or(message.sequence);
                    match message.sequence.wrapping_sub(expected).cast_signed() {
                        0 => {
                            self.next_sequence = Some(expected.wrapping_add(1));
                            return Ok(Next::Message(message));
                        }
                        ..0 => self.note_damage(anyhow!("some messages come twice")),
                        missing => {
                            self.note_damage(anyhow!("some messages are missing"));
                            self.records = before;
                            self.next_sequence = Some(message.sequence);
                            return Ok(Next::Gap(missing.cast_unsigned()));
                        }
                    }
                }
            }
        }
    }

    /// Returns `Record::Other` after it has loaded a chunk, and for a record that cannot be read.
    fn next_record(&mut self) -> Result<Record> {
        let record = if self.records.is_empty() {
            let chunk = self.container.next_chunk()?;
            self.container.load(&chunk).map(|records| {
                self.records = records;
                if !chunk.is_intact(&self.records) {
                    self.note_damage(anyhow!("a checksum is wrong"));
                    self.records.truncate(bytes_before_broken_image(&self.records).unwrap_or(0));
                }
                Record::Other
            })
        } else {
            Record::take(&mut self.records)
        };
        Ok(record.unwrap_or_else(|error| {
            self.note_damage(error);
            self.records.clear();
            Record::Other
        }))
    }
}

/// Images make up nearly all of a chunk, and have their own checksums. The first broken image shows where the damage
/// begins, so the records before it can be used. In the first chunk these include the settings, without which nothing
/// can be read.
fn bytes_before_broken_image(records: &Bytes) -> Option<usize> {
    let mut rest = records.clone();
    loop {
        let before = records.len() - rest.len();
        if let Record::Message(message) = Record::take(&mut rest).ok()?
            && let Ok(CompressedImage { data, .. }) = CompressedImage::decode(message.data)
            && data.starts_with(b"\x89PNG")
            && PngReader::new(Cursor::new(data)).and_then(PngReader::infrared).is_err()
        {
            return Some(before);
        }
    }
}
