//! A binary image with one bit for each pixel, so that empty pixels are skipped 64 at a time.

use crate::raster::Xy;
use crate::vector::bits_of;

#[derive(Debug, Clone)]
pub(crate) struct Mask {
    size: Xy,
    /// A row is a whole number of 64-bit words, with at least one clear bit after its last pixel.
    bytes_per_row: usize,
    bytes: Vec<u8>,
}

impl Mask {
    pub fn new(size: Xy) -> Self {
        let bytes_per_row = (size[0] / 64 + 1) * 8;
        Self { size, bytes_per_row, bytes: vec![0; bytes_per_row * size[1]] }
    }

    pub fn size(&self) -> Xy {
        self.size
    }

    /// What to add to a pixel's bit index to move by an offset.
    #[inline(always)]
    pub fn stride(&self, [x, y]: [i32; 2]) -> isize {
        y as isize * (self.bytes_per_row * 8) as isize + x as isize
    }

    /// The pixel that has this bit index.
    #[inline(always)]
    pub fn pixel_of(&self, bit: u32) -> Xy {
        let bits_per_row = self.bytes_per_row as u32 * 8;
        [(bit % bits_per_row) as usize, (bit / bits_per_row) as usize]
    }

    /// Whether the pixel with this bit index is set. The pixels just outside the mask read as clear.
    #[inline(always)]
    pub fn has(&self, bit: isize) -> bool {
        self.bytes.get((bit >> 3) as usize).is_some_and(|byte| byte >> (bit & 7) & 1 == 1)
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

    /// Sets a block of 8 × 8 pixels, from their bits row by row.
    #[inline(always)]
    pub fn set_block(&mut self, [x, y]: Xy, bits: u64) {
        let bytes = &mut self.bytes[8 * y * self.bytes_per_row + x..][..=7 * self.bytes_per_row];
        for (row, byte) in bits.to_le_bytes().into_iter().enumerate() {
            bytes[row * self.bytes_per_row] = byte;
        }
    }

    #[inline(always)]
    pub fn set_row<T: Copy>(&mut self, y: usize, values: &[T], is_set: impl Fn(T) -> bool) {
        for (word, values) in self.row_mut(y).chunks_exact_mut(8).zip(values.chunks(64)) {
            word.copy_from_slice(&bits_of(values, &is_set).to_le_bytes());
        }
    }
}
