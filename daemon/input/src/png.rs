//! A camera frame as a PNG.

use std::fs::File;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use png::{BitDepth, ColorType, DecodingError, DeflateCompression, Filter, Transformations};

use crate::{Image, InfraredImage, check_size};

/// The chunk that ends every PNG, with its checksum.
const END: &[u8; 8] = b"IEND\xae\x42\x60\x82";

/// A PNG whose header has been read. It is not generic, so that the decoder is compiled once, in this crate.
pub struct PngReader<'a>(png::Reader<Box<dyn Source + 'a>>);

trait Source: BufRead + Seek {}
impl<T: BufRead + Seek> Source for T {}

impl<'a> PngReader<'a> {
    pub fn new(png: impl BufRead + Seek + 'a) -> Result<Self> {
        Self::read_header(Box::new(png))
    }

    fn read_header(png: Box<dyn Source + 'a>) -> Result<Self> {
        let mut decoder = png::Decoder::new(png);
        decoder.set_transformations(Transformations::EXPAND);
        let (width, height) = decoder.read_header_info().map_err(explain)?.size();
        check_size([width as usize, height as usize])?;
        Ok(Self(decoder.read_info().map_err(explain)?))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0.info().width as usize, self.0.info().height as usize]
    }

    pub fn is_sixteen_bit(&self) -> bool {
        self.0.output_color_type().1 == BitDepth::Sixteen
    }

    pub fn check_is_depth(&self) -> Result<()> {
        let bits = self.0.info().bit_depth as u8;
        let advice = "save the camera's raw depth as 16-bit grey PNG";
        ensure!(self.is_sixteen_bit(), "it is an {bits}-bit PNG, and depth must be 16-bit\n  {advice}");
        ensure!(
            self.0.info().color_type == ColorType::Grayscale,
            "it is a colour PNG, and depth must be grey\n  {advice}"
        );
        Ok(())
    }

    pub fn infrared(self) -> Result<InfraredImage> {
        if self.is_sixteen_bit() {
            self.sixteen_bit().map(InfraredImage::Sixteen)
        } else {
            self.decode(|[level]| level).map(InfraredImage::Eight)
        }
    }

    pub fn depth(self) -> Result<Image<u16>> {
        self.check_is_depth()?;
        self.sixteen_bit()
    }

    fn sixteen_bit(self) -> Result<Image<u16>> {
        self.decode(u16::from_be_bytes)
    }

    /// Video tools save grey images as colour, so a colour image's green channel is used.
    fn decode<T: Copy + Default, const BYTES: usize>(mut self, sample: impl Fn([u8; BYTES]) -> T) -> Result<Image<T>> {
        let mut bytes = vec![0; self.0.output_buffer_size().context("it is too large")?];
        let channels = self.0.next_frame(&mut bytes).map_err(explain)?.color_type.samples();
        self.0.finish().map_err(explain)?;
        let mut image = Image::new(self.size())?;
        let samples = bytes.as_chunks().0.iter().skip(channels / 3).step_by(channels);
        for (pixel, &bytes) in image.pixels_mut().iter_mut().zip(samples) {
            *pixel = sample(bytes);
        }
        Ok(image)
    }
}

pub fn read_infrared(path: &Path) -> Result<InfraredImage> {
    let read = || PngReader::new(std::io::BufReader::new(File::open(path)?))?.infrared();
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn encode_infrared(image: &InfraredImage) -> Vec<u8> {
    match image {
        InfraredImage::Eight(image) => encode(image.size(), BitDepth::Eight, image.pixels()),
        InfraredImage::Sixteen(image) => encode_sixteen_bit(image),
    }
}

pub fn encode_sixteen_bit(image: &Image<u16>) -> Vec<u8> {
    let samples: Vec<[u8; 2]> = image.pixels().iter().map(|pixel| pixel.to_be_bytes()).collect();
    encode(image.size(), BitDepth::Sixteen, samples.as_flattened())
}

/// A camera's noise has no repeats for deflate to find, so the mode that looks for none loses little.
fn encode([width, height]: [usize; 2], bits: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_depth(bits);
    encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(Filter::Paeth);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples));
    written.expect("an image has a valid size, and memory takes every write");
    png.shrink_to_fit();
    png
}

/// Whether a file ends as a whole PNG does, which takes no decoding.
pub fn ends_properly(path: &Path) -> Result<bool> {
    let mut file = File::open(path)?;
    let mut tail = [0; END.len()];
    file.seek(SeekFrom::End(-(END.len() as i64)))?;
    file.read_exact(&mut tail)?;
    Ok(tail == *END)
}

fn explain(error: DecodingError) -> anyhow::Error {
    match error {
        DecodingError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            anyhow!("the PNG is truncated\n  copy it again, or remove it")
        }
        error => anyhow!("it is not a whole PNG: {error}\n  copy it again, or remove it"),
    }
}
