pub const MAX_IMAGE_SIDE: usize = 4096;

/// Pixels row by row, from the top left.
#[derive(Debug, Clone, PartialEq)]
pub struct Image<T> {
    width: usize,
    height: usize,
    pixels: Vec<T>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the image is {0} × {1} pixels, and each side must be from 1 to {MAX_IMAGE_SIDE}")]
pub struct BadImage(usize, usize);

pub fn check_size([width, height]: [usize; 2]) -> Result<(), BadImage> {
    let fits = [width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side));
    fits.then_some(()).ok_or(BadImage(width, height))
}

impl<T: Copy + Default> Image<T> {
    /// A black image. The size is checked before anything is allocated.
    pub fn new([width, height]: [usize; 2]) -> Result<Self, BadImage> {
        check_size([width, height])?;
        Ok(Self { width, height, pixels: vec![T::default(); width * height] })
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

    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.pixels[y * self.width..][..self.width]
    }
}
