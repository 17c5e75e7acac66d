//! The camera's images of the patterns, and the places in the projector's picture that they show.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use tabletide_input::{DepthImage, Image};
use tabletide_sensing::median;

use super::stripes::{PAIRS, decode};
use crate::median::median_depth;
use crate::point_cloud::point_at;
use crate::projection::Sighting;

/// A pixel that the patterns change by less is in a shadow, or outside the projector's picture.
pub(super) const MIN_CONTRAST_LEVELS: i16 = 10;
/// Pixels are averaged in square patches, which removes the noise of the depth and the width of the stripes.
const PATCHES_ACROSS: usize = 48;
/// A place that is farther from its patch's median, as a share of the picture, has been misread.
const MAX_PLACE_SCATTER: f32 = 0.04;
const MIN_READ_SHARE: f32 = 0.6;
/// Where the depth under some pattern was nearer than its median by more, an arm has passed.
const PASSING_MM: f32 = 40.0;

/// One picture for each pattern that was shown, and as many depth images if the camera measures depth.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scan {
    pub pictures: Vec<Image<u8>>,
    pub depths: Vec<DepthImage>,
}

impl Scan {
    /// The depth without noise, and without what has only passed.
    pub fn depth(&self) -> Option<DepthImage> {
        median_depth(&Vec::from_iter(&self.depths))
    }

    /// Fails if the stripes were given up, because the camera saw none, or no more.
    pub fn check_whole(&self) -> Result<()> {
        ensure!(
            !(3..2 * PAIRS).contains(&self.pictures.len()),
            "the picture stopped changing halfway\n  check that the game's window is running, and that nothing covers it or the table"
        );
        ensure!(
            self.pictures.len() == 2 * PAIRS,
            "the camera does not see the patterns\n  switch the projector on, put the game's window on it, and dim the room"
        );
        Ok(())
    }

    /// Points in camera space, with the places that lit them.
    pub fn sightings(&self) -> Result<Vec<Sighting>> {
        let depth = self.depth().context("the camera gives no depth")?;
        let width = depth.image.width();
        ensure!(
            self.pictures
                .iter()
                .map(Image::size)
                .chain(self.depths.iter().map(|it| it.image.size()))
                .all(|size| size == depth.image.size()),
            "the visible picture has another size than the depth image\n  the capture program must align them"
        );
        let patches = self.patches(|x, y| {
            let reading = |image: &DepthImage| f32::from(image.image.pixels()[y * width + x]) * image.unit_mm;
            let has_passed =
                self.depths.iter().any(|each| (1.0..reading(&depth) - PASSING_MM).contains(&reading(each)));
            point_at(&depth, Vec2::new(x as f32, y as f32)).filter(|_| !has_passed)
        })?;
        Ok(patches.into_iter().map(|(point, place)| Sighting { point, place }).collect())
    }

    /// For each patch that could be read: the mean of `value` over its pixels, and the mean of their places.
    pub(super) fn patches(&self, value: impl Fn(usize, usize) -> Option<Vec3>) -> Result<Vec<(Vec3, Vec2)>> {
        self.check_whole()?;
        let size @ [width, height] = self.pictures[0].size();
        ensure!(
            self.pictures.iter().all(|picture| picture.size() == size),
            "the camera changed its resolution\n  try again"
        );
        let side = width.div_ceil(PATCHES_ACROSS);
        let patch = |[left, top]: [usize; 2]| {
            let pixels = (top..top + side).flat_map(|y| (left..left + side).map(move |x| (x, y)));
            let mut read =
                Vec::from_iter(pixels.filter_map(|(x, y)| Some((self.place_at(y * width + x)?, value(x, y)?))));
            let middle = [0, 1].map(|axis| median(&mut Vec::from_iter(read.iter().map(|(place, _)| place[axis]))));
            let middle = Vec2::new(middle[0]?, middle[1]?);
            read.retain(|(place, _)| place.distance(middle) < MAX_PLACE_SCATTER);
            let count = read.len() as f32;
            let means =
                (read.iter().map(|it| it.1).sum::<Vec3>() / count, read.iter().map(|it| it.0).sum::<Vec2>() / count);
            (count >= MIN_READ_SHARE * (side * side) as f32).then_some(means)
        };
        let corners =
            (0..height / side).flat_map(|row| (0..width / side).map(move |column| [column * side, row * side]));
        Ok(corners.filter_map(patch).collect())
    }

    /// How much brighter a pixel is under a pair's pattern than under its inverse.
    pub(super) fn difference(&self, pair: usize, pixel: usize) -> i16 {
        i16::from(self.pictures[2 * pair].pixels()[pixel]) - i16::from(self.pictures[2 * pair + 1].pixels()[pixel])
    }

    fn place_at(&self, pixel: usize) -> Option<Vec2> {
        let differences: [i16; PAIRS] = std::array::from_fn(|pair| self.difference(pair, pixel));
        let clear = differences.iter().filter(|difference| difference.abs() >= MIN_CONTRAST_LEVELS).count();
        (clear > PAIRS / 2).then(|| decode(&differences))
    }
}
