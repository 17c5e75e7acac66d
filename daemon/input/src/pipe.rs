//! The codec of the pipe from a capture process to the daemon. docs/pipe.md describes it for other programs.

use std::io::{self, BufRead, BufReader, IoSlice, Read, Take, Write};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::{BadImage, DepthImage, Image, InfraredImage, Lens, check_size};

const _: () = assert!(cfg!(target_endian = "little"), "pixels cross the pipe as they lie in memory");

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
    /// Its buffer is small, so that nearly all pixels are read straight into their image.
    input: BufReader<R>,
    is_greeted: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::new(input), is_greeted: false }
    }

    /// Whether a file of records has no more.
    pub fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(self.input.fill_buf()?.is_empty())
    }

    /// Reads the next record. The end of the pipe is an `UnexpectedEof`, since a camera's stream never ends by itself.
    pub fn read(&mut self) -> Result<Record, PipeError> {
        let (tag, length) = self.read_header()?;
        let mut payload = Payload((&mut self.input).take(length.into()));
        let record = match &tag {
            GREETING => match u32::from_le_bytes(payload.field()?) {
                VERSION => {
                    self.is_greeted = true;
                    Record::Unknown
                }
                other => return Err(PipeError::Version(other)),
            },
            b"DPTH" => {
                let size = payload.size()?;
                let [fx, fy, cx, cy] = payload.floats()?;
                let lens = Lens { fx, fy, cx, cy, distortion: payload.floats()? };
                let [unit_mm] = payload.floats()?;
                Record::Depth(DepthImage::new(payload.pixels(size)?, lens, unit_mm)?)
            }
            b"IR08" => Record::Infrared(InfraredImage::Eight(payload.image()?)),
            b"IR16" => Record::Infrared(InfraredImage::Sixteen(payload.image()?)),
            b"VI08" => Record::Visible(payload.image()?),
            b"NOTE" => Record::Note(payload.text()?),
            b"WAIT" => Record::Wait(payload.text()?),
            b"SERL" => Record::Serial(payload.text()?),
            _ => Record::Unknown,
        };
        payload.skip_rest()?;
        Ok(record)
    }

    /// The record's tag, and the length of its payload.
    fn read_header(&mut self) -> Result<([u8; 4], u32), PipeError> {
        let mut header = [[0; 4]; 2];
        self.input.read_exact(header.as_flattened_mut())?;
        let [tag, length] = header;
        let is_tag = tag.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        if !is_tag || !(self.is_greeted || tag == *GREETING) {
            return Err(PipeError::NotARecord(bytemuck::cast(header)));
        }
        match u32::from_le_bytes(length) {
            length @ 0..=MAX_RECORD_BYTES => Ok((tag, length)),
            length => Err(PipeError::TooLarge(length)),
        }
    }
}

/// The part of a record that has not been read yet.
struct Payload<R>(Take<R>);

impl<R: Read> Payload<R> {
    fn field(&mut self) -> Result<[u8; 4], PipeError> {
        let mut field = [0; 4];
        if self.0.limit() < field.len() as u64 {
            return Err(PipeError::CutShort);
        }
        self.0.read_exact(&mut field)?;
        Ok(field)
    }

    fn size(&mut self) -> Result<[usize; 2], PipeError> {
        Ok([self.field()?, self.field()?].map(|side| u32::from_le_bytes(side) as usize))
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N], PipeError> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f32::from_le_bytes(self.field()?);
        }
        Ok(floats)
    }

    fn image<T: Pod + Default>(&mut self) -> Result<Image<T>, PipeError> {
        let size = self.size()?;
        self.pixels(size)
    }

    fn pixels<T: Pod + Default>(&mut self, size: [usize; 2]) -> Result<Image<T>, PipeError> {
        check_size(size)?;
        let bytes = self.0.limit() as usize;
        if bytes < size[0] * size[1] * size_of::<T>() {
            return Err(BadImage::CutShort { bytes, size }.into());
        }
        let mut image = Image::new(size)?;
        self.0.read_exact(cast_slice_mut(image.pixels_mut()))?;
        Ok(image)
    }

    fn text(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn skip_rest(mut self) -> io::Result<()> {
        io::copy(&mut self.0, &mut io::sink())?;
        if self.0.limit() > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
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
        match record {
            Record::Depth(DepthImage { image, lens, unit_mm }) => {
                let numbers = [&[lens.fx, lens.fy, lens.cx, lens.cy][..], &lens.distortion, &[*unit_mm]].concat();
                self.put_image(b"DPTH", image, &numbers)
            }
            Record::Infrared(InfraredImage::Eight(image)) => self.put_image(b"IR08", image, &[]),
            Record::Infrared(InfraredImage::Sixteen(image)) => self.put_image(b"IR16", image, &[]),
            Record::Visible(image) => self.put_image(b"VI08", image, &[]),
            Record::Note(text) => self.put(b"NOTE", &[text.as_bytes()]),
            Record::Wait(text) => self.put(b"WAIT", &[text.as_bytes()]),
            Record::Serial(text) => self.put(b"SERL", &[text.as_bytes()]),
            Record::Unknown => Ok(()),
        }
    }

    fn put_image<T: Pod>(&mut self, tag: &[u8; 4], image: &Image<T>, numbers: &[f32]) -> io::Result<()> {
        let size = image.size().map(|side| side as u32);
        self.put(tag, &[cast_slice(&size), cast_slice(numbers), cast_slice(image.pixels())])
    }

    /// A record is written in one call. A reader that the header had woken would spin until the pixels are in the pipe.
    fn put(&mut self, tag: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
        let length = parts.iter().map(|part| part.len() as u32).sum::<u32>().to_le_bytes();
        let mut slices = Vec::from_iter([&tag[..], &length].iter().chain(parts).map(|part| IoSlice::new(part)));
        let mut unwritten = &mut slices[..];
        while !unwritten.is_empty() {
            match self.0.write_vectored(unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut unwritten, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.0.flush()
    }
}
