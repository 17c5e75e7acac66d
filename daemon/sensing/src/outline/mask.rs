//! One bit for each pixel, so that empty stretches are skipped 64 at a time.

use crate::raster::At;
use crate::vector::pack;

#[derive(Debug, Clone)]
pub(crate) struct Mask {
    size: At,
    /// Whole words, with at least one clear bit after each row's last pixel.
    bytes_per_row: usize,
    bytes: Vec<u8>,
}

impl Mask {
    pub fn new(size: At) -> Self {
        let bytes_per_row = (size[0] / 64 + 1) * 8;
        Self { size, bytes_per_row, bytes: vec![0; bytes_per_row * size[1]] }
    }

    pub fn size(&self) -> At {
        self.size
    }

    /// What to add to a pixel's place among the bits, to move it by an offset.
    #[inline(always)]
    pub fn stride(&self, [x, y]: [i32; 2]) -> isize {
        y as isize * (self.bytes_per_row * 8) as isize + x as isize
    }

    /// Whether the pixel at a place among the bits is set. None of those around the mask is.
    #[inline(always)]
    pub fn has(&self, place: isize) -> bool {
        self.bytes.get((place >> 3) as usize).is_some_and(|byte| byte >> (place & 7) & 1 == 1)
    }

    /// A row's pixels, eight to a byte, the leftmost in the lowest bit.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.bytes[y * self.bytes_per_row..][..self.bytes_per_row]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.bytes[y * self.bytes_per_row..][..self.bytes_per_row]
    }

    #[inline(always)]
    pub fn set_row<T: Copy>(&mut self, y: usize, values: &[T], is_set: impl Fn(T) -> bool) {
        for (word, values) in self.row_mut(y).chunks_exact_mut(8).zip(values.chunks(64)) {
            let mut flags = [0; 64];
            for (flag, &value) in flags.iter_mut().zip(values) {
                *flag = u8::from(is_set(value));
            }
            for (byte, flags) in word.iter_mut().zip(flags.as_chunks().0) {
                *byte = pack(*flags);
            }
        }
    }
}
