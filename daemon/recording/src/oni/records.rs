//! The records of an `.oni` file. Each belongs to a node, which is one stream or the device.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use crate::rosbag::Fields;

pub(super) const NODE_ADDED: [u32; 3] = [0x02, 0x0c, 0x0d];
pub(super) const PROPERTIES: Range<u32> = 0x03..0x07;
pub(super) const FRAME: u32 = 0x0a;
pub(super) const END: u32 = 0x0b;

const FILE_HEADER_BYTES: u64 = 24;
const MAX_FIELDS_BYTES: u64 = 1 << 20;

pub(super) struct Record {
    pub kind: u32,
    pub node: u32,
    pub fields: Vec<u8>,
    /// Where a frame's pixels are in the file.
    pub payload: Range<u64>,
}

pub(super) struct Records {
    file: BufReader<File>,
    length: u64,
    offset: u64,
    header_bytes: u64,
}

impl Records {
    pub fn new(file: File) -> Result<Self> {
        let length = file.metadata()?.len();
        let mut file = BufReader::new(file);
        let mut header = [0; 8];
        ensure!(file.read_exact(&mut header).is_ok() && header.starts_with(b"NI10"), "it is not an OpenNI recording");
        // A header ends with a position in the file, which had 32 bits before the format's version 1.0.1.
        let header_bytes = if header[4..] == [1, 0, 0, 0] { 24 } else { 28 };
        Ok(Self { file, length, offset: FILE_HEADER_BYTES, header_bytes })
    }

    /// Fails where the file is cut short or damaged.
    pub fn next(&mut self) -> Result<Record> {
        let header = read(&mut self.file, &(self.offset..self.offset + self.header_bytes))?;
        let mut header = Fields::of_ros1(header.strip_prefix(b"NIR\0").context("no record begins here")?);
        let kind = header.u32()?;
        let node = header.u32()?;
        let fields_bytes = u64::from(header.u32()?);
        let payload = self.offset + fields_bytes..self.offset + fields_bytes + u64::from(header.u32()?);
        ensure!((self.header_bytes..MAX_FIELDS_BYTES).contains(&fields_bytes) && payload.end <= self.length);
        let fields = read(&mut self.file, &(self.offset + self.header_bytes..payload.start))?;
        self.offset = payload.end;
        Ok(Record { kind, node, fields, payload })
    }
}

pub(super) fn read(file: &mut (impl Read + Seek), place: &Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    file.seek(SeekFrom::Start(place.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
