//! From a camera's buffer to a grey image.

use anyhow::{Result, anyhow, ensure};
use tabletide_input::{Image, InfraredImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use tabletide_config::PixelFormat;

const END_OF_JPEG: &[u8] = b"\xff\xd9";

pub(crate) struct Layout {
    pub format: PixelFormat,
    pub size: [usize; 2],
    /// From one row to the next, in bytes.
    pub stride: usize,
}

impl Layout {
    pub fn decode(&self, bytes: &[u8]) -> Result<InfraredImage> {
        let Self { size, stride, .. } = *self;
        Ok(match self.format {
            PixelFormat::Grey | PixelFormat::Touch => {
                InfraredImage::Eight(Image::from_rows(size, stride, bytes, u8::from_le_bytes)?)
            }
            PixelFormat::Y16 => InfraredImage::Sixteen(Image::from_rows(size, stride, bytes, u16::from_le_bytes)?),
            PixelFormat::Yuyv => InfraredImage::Eight(Image::from_rows(size, stride, bytes, |[luma, _]| luma)?),
            PixelFormat::Mjpeg => InfraredImage::Eight(self.jpeg(bytes)?),
        })
    }

    fn jpeg(&self, bytes: &[u8]) -> Result<Image<u8>> {
        // The decoder would paint the missing rows grey, which looks like a sheet on the table.
        ensure!(memchr::memmem::rfind(bytes, END_OF_JPEG).is_some(), "a JPEG is cut short");
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::Luma);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        let damaged = |error| anyhow!("a JPEG is damaged: {error}");
        decoder.decode_headers().map_err(damaged)?;
        ensure!(decoder.dimensions() == Some(self.size.into()), "a JPEG has another size than the camera's");
        let mut image = Image::new(self.size)?;
        decoder.decode_into(image.pixels_mut()).map_err(damaged)?;
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 32 × 16 pixels of level 8 × x, in 4:2:2 and without Huffman tables, as USB cameras send them.
    const RAMP: &[u8] = include_bytes!("../../../tests/samples/ramp.mjpeg");

    fn decode(format: PixelFormat, size: [usize; 2], stride: usize, bytes: &[u8]) -> Option<Vec<u16>> {
        match (Layout { format, size, stride }).decode(bytes).ok()? {
            InfraredImage::Eight(image) => Some(image.pixels().iter().map(|&level| level.into()).collect()),
            InfraredImage::Sixteen(image) => Some(image.pixels().into()),
        }
    }

    #[test]
    fn the_padding_of_rows_is_left_out() {
        let bytes = [1, 2, 3, 4, 99, 99, 5, 6, 7, 8];
        for (format, pixels) in [
            (PixelFormat::Grey, [1, 2, 5, 6]),
            (PixelFormat::Touch, [1, 2, 5, 6]),
            (PixelFormat::Yuyv, [1, 3, 5, 7]),
            (PixelFormat::Y16, [0x201, 0x403, 0x605, 0x807]),
        ] {
            assert_eq!(decode(format, [2, 2], 6, &bytes), Some(pixels.into()));
            assert_eq!(decode(format, [2, 2], 6, &bytes[..7]), None);
        }
    }

    #[test]
    fn a_jpeg_is_read_without_its_tables_but_not_without_its_end() {
        let pixels = decode(PixelFormat::Mjpeg, [32, 16], 0, &[RAMP, &[0; 9]].concat()).unwrap();
        assert!((0..).zip(pixels).all(|(index, level)| level.abs_diff(index % 32 * 8) <= 3));
        assert_eq!(decode(PixelFormat::Mjpeg, [32, 16], 0, &RAMP[..RAMP.len() - 20]), None);
        assert_eq!(decode(PixelFormat::Mjpeg, [16, 16], 0, RAMP), None);
    }
}
