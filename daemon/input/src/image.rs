//! An image of any pixel type, with checks on its size.

use std::ops::RangeInclusive;

pub const MAX_IMAGE_SIDE: usize = 4096;

/// Pixels row by row, from the top left.
#[derive(Debug, Clone, PartialEq)]
pub struct Image<T> {
    width: usize,
    height: usize,
    pixels: Vec<T>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BadImage {
    #[error("the image is {0} × {1} pixels, and each side must be from 1 to {MAX_IMAGE_SIDE}")]
    Size(usize, usize),
    #[error("{bytes} bytes are too few for an image of {} × {} pixels", .size[0], .size[1])]
    CutShort { bytes: usize, size: [usize; 2] },
    #[error("{name} is {value}, which is outside the range from {} to {}", .range.start(), .range.end())]
    Number { name: &'static str, value: f32, range: RangeInclusive<f32> },
}

pub fn check_size([width, height]: [usize; 2]) -> Result<(), BadImage> {
    let fits = [width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side));
    if fits { Ok(()) } else { Err(BadImage::Size(width, height)) }
}

impl<T: Copy + Default> Image<T> {
    /// A black image. The size is checked before anything is allocated.
    pub fn new([width, height]: [usize; 2]) -> Result<Self, BadImage> {
        check_size([width, height])?;
        Ok(Self { width, height, pixels: vec![T::default(); width * height] })
    }

    /// Reads rows that begin `stride` bytes apart. A stride of 0 means that they are not padded.
    pub fn from_rows<const BYTES: usize>(
        size @ [width, height]: [usize; 2],
        stride: usize,
        bytes: &[u8],
        pixel: impl Fn([u8; BYTES]) -> T,
    ) -> Result<Self, BadImage> {
        check_size(size)?;
        let stride = stride.max(width * BYTES);
        if bytes.len() < stride.saturating_mul(height - 1).saturating_add(width * BYTES) {
            return Err(BadImage::CutShort { bytes: bytes.len(), size });
        }
        let mut pixels = Vec::with_capacity(width * height);
        for row in bytes.chunks(stride).take(height) {
            pixels.extend(row.as_chunks().0[..width].iter().map(|&bytes| pixel(bytes)));
        }
        Ok(Self { width, height, pixels })
    }
}

impl<T> Image<T> {
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn pixels(&self) -> &[T] {
        &self.pixels
    }

    pub fn pixels_mut(&mut self) -> &mut [T] {
        &mut self.pixels
    }

    /// Swaps left and right.
    pub fn mirror(&mut self) {
        for row in self.pixels.chunks_exact_mut(self.width) {
            row.reverse();
        }
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.pixels[y * self.width..][..self.width]
    }
}
