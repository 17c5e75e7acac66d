//! Reads a camera frame that was stored as a PNG.

use std::fs::File;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use png::{BitDepth, ColorType, DecodingError, Transformations};
use tabletide_input::{Image, InfraredImage};

/// The chunk that ends every PNG, with its checksum.
const END: &[u8; 8] = b"IEND\xae\x42\x60\x82";

/// One whose header has been read.
pub(super) struct Picture<R: BufRead + Seek>(png::Reader<R>);

impl<R: BufRead + Seek> Picture<R> {
    pub fn new(png: R) -> Result<Self> {
        let mut decoder = png::Decoder::new(png);
        decoder.set_transformations(Transformations::EXPAND);
        let (width, height) = decoder.read_header_info().map_err(explain)?.size();
        tabletide_input::check_size([width as usize, height as usize])?;
        Ok(Self(decoder.read_info().map_err(explain)?))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0.info().width as usize, self.0.info().height as usize]
    }

    pub fn is_sixteen_bit(&self) -> bool {
        self.0.output_color_type().1 == BitDepth::Sixteen
    }

    pub fn check_is_depth(&self) -> Result<()> {
        let (bits, advice) = (self.0.info().bit_depth as u8, "save the camera's raw depth as 16-bit grey PNG");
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

    pub fn sixteen_bit(self) -> Result<Image<u16>> {
        self.decode(u16::from_be_bytes)
    }

    /// Of a colour picture, which is how video tools save grey ones, the green is taken.
    fn decode<T: Copy + Default, const BYTES: usize>(mut self, sample: impl Fn([u8; BYTES]) -> T) -> Result<Image<T>> {
        let mut bytes = vec![0; self.0.output_buffer_size().context("it is too large")?];
        let channels = self.0.next_frame(&mut bytes).map_err(explain)?.color_type.samples();
        self.0.finish().map_err(explain)?;
        let (mut image, samples) =
            (Image::new(self.size())?, bytes.as_chunks().0.iter().skip(channels / 3).step_by(channels));
        image.pixels_mut().iter_mut().zip(samples).for_each(|(pixel, &bytes)| *pixel = sample(bytes));
        Ok(image)
    }
}

/// Whether a file ends as a whole PNG does, which takes no decoding.
pub(super) fn ends_properly(path: &Path) -> Result<bool> {
    let (mut file, mut tail) = (File::open(path)?, [0; END.len()]);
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
