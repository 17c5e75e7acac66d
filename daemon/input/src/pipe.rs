//! The codec of the pipe from a capture process to the daemon. docs/pipe.md describes it for other programs.

use std::io::{self, Read, Write};

use crate::{BadImage, DepthImage, Image, InfraredImage, Lens};

/// The version changes only if an old reader could not get by with skipping what is new.
const VERSION: u32 = 1;
/// Twice the size of the largest image.
const MAX_RECORD_BYTES: u32 = 64 << 20;
const GREETING: &[u8; 4] = b"TIDE";

#[derive(Debug, Clone, PartialEq)]
pub enum Record {
    Depth(DepthImage),
    Infrared(InfraredImage),
    /// The brightness in visible light, at each pixel of the depth image that it follows.
    Visible(Image<u8>),
    /// What the operator should know about a camera that works.
    Note(String),
    /// Why there is no camera yet.
    Wait(String),
    /// The serial number of the camera whose images follow.
    Serial(String),
    /// A record to skip: the greeting, or a kind that a later version added.
    Unknown,
}

#[derive(Debug, thiserror::Error)]
pub enum PipeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it wrote \"{}\" where a record belongs; standard output is for records alone, beginning with TIDE", .0.escape_ascii())]
    NotARecord([u8; 8]),
    #[error("it speaks version {0} of the pipe, and this daemon only version {VERSION}")]
    Version(u32),
    #[error("it announced a record of {0} bytes, and the limit is 64 MiB")]
    TooLarge(u32),
    #[error("one of its records is too short for its fields")]
    CutShort,
    #[error("it sent a bad image: {0}")]
    BadImage(#[from] BadImage),
}

pub struct Reader<R> {
    input: R,
    is_greeted: bool,
    payload: Vec<u8>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input, is_greeted: false, payload: Vec::new() }
    }

    pub fn input(&mut self) -> &mut R {
        &mut self.input
    }

    /// Reads the next record. The end of the pipe is an `UnexpectedEof`, since a camera's stream never ends by itself.
    pub fn read(&mut self) -> Result<Record, PipeError> {
        let tag = self.fill_payload()?;
        let mut fields = Fields(&self.payload);
        Ok(match &tag {
            GREETING => match u32::from_le_bytes(fields.next()?) {
                VERSION => {
                    self.is_greeted = true;
                    Record::Unknown
                }
                other => return Err(PipeError::Version(other)),
            },
            b"DPTH" => {
                let size = fields.size()?;
                let [fx, fy, cx, cy] = fields.floats()?;
                let lens = Lens { fx, fy, cx, cy, distortion: fields.floats()? };
                let [unit_mm] = fields.floats()?;
                Record::Depth(DepthImage::new(Image::from_rows(size, 0, fields.0, u16::from_le_bytes)?, lens, unit_mm)?)
            }
            b"IR08" => Record::Infrared(InfraredImage::Eight(fields.image(u8::from_le_bytes)?)),
            b"IR16" => Record::Infrared(InfraredImage::Sixteen(fields.image(u16::from_le_bytes)?)),
            b"VI08" => Record::Visible(fields.image(u8::from_le_bytes)?),
            b"NOTE" => Record::Note(String::from_utf8_lossy(fields.0).into()),
            b"WAIT" => Record::Wait(String::from_utf8_lossy(fields.0).into()),
            b"SERL" => Record::Serial(String::from_utf8_lossy(fields.0).into()),
            _ => Record::Unknown,
        })
    }

    fn fill_payload(&mut self) -> Result<[u8; 4], PipeError> {
        let mut header = [0; 8];
        self.input.read_exact(&mut header)?;
        let mut fields = Fields(&header);
        let tag: [u8; 4] = fields.next()?;
        let length: u32 = u32::from_le_bytes(fields.next()?);
        let is_tag = tag.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        if !is_tag || !(self.is_greeted || tag == *GREETING) {
            return Err(PipeError::NotARecord(header));
        }
        if length > MAX_RECORD_BYTES {
            return Err(PipeError::TooLarge(length));
        }
        self.payload.clear();
        if (&mut self.input).take(length.into()).read_to_end(&mut self.payload)? < length as usize {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(tag)
    }
}

/// The part of a payload that has not been read yet.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn next(&mut self) -> Result<[u8; 4], PipeError> {
        let (field, rest) = self.0.split_first_chunk().ok_or(PipeError::CutShort)?;
        self.0 = rest;
        Ok(*field)
    }

    fn size(&mut self) -> Result<[usize; 2], PipeError> {
        Ok([self.next()?, self.next()?].map(|side| u32::from_le_bytes(side) as usize))
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N], PipeError> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f32::from_le_bytes(self.next()?);
        }
        Ok(floats)
    }

    fn image<T: Copy + Default, const N: usize>(mut self, pixel: fn([u8; N]) -> T) -> Result<Image<T>, PipeError> {
        Ok(Image::from_rows(self.size()?, 0, self.0, pixel)?)
    }
}

pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let mut writer = Self(output);
        writer.put(GREETING, &[&VERSION.to_le_bytes()])?;
        Ok(writer)
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        let size = |size: [usize; 2]| size.map(|side| (side as u32).to_le_bytes()).concat();
        let bytes =
            |image: &Image<u16>| image.pixels().iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>();
        match record {
            Record::Depth(DepthImage { image, lens, unit_mm }) => {
                let numbers = [lens.fx, lens.fy, lens.cx, lens.cy].into_iter().chain(lens.distortion).chain([*unit_mm]);
                let numbers: Vec<u8> = numbers.flat_map(f32::to_le_bytes).collect();
                self.put(b"DPTH", &[&size(image.size()), &numbers, &bytes(image)])
            }
            Record::Infrared(InfraredImage::Eight(image)) => self.put(b"IR08", &[&size(image.size()), image.pixels()]),
            Record::Infrared(InfraredImage::Sixteen(image)) => self.put(b"IR16", &[&size(image.size()), &bytes(image)]),
            Record::Visible(image) => self.put(b"VI08", &[&size(image.size()), image.pixels()]),
            Record::Note(text) => self.put(b"NOTE", &[text.as_bytes()]),
            Record::Wait(text) => self.put(b"WAIT", &[text.as_bytes()]),
            Record::Serial(text) => self.put(b"SERL", &[text.as_bytes()]),
            Record::Unknown => Ok(()),
        }
    }

    fn put(&mut self, tag: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
        let length = parts.iter().map(|part| part.len() as u32).sum::<u32>().to_le_bytes();
        self.0.write_all(tag)?;
        self.0.write_all(&length)?;
        for part in parts {
            self.0.write_all(part)?;
        }
        self.0.flush()
    }
}
