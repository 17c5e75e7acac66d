//! What stands above the known sand in one block.

use glam::Vec2;
use tabletide_input::Image;

use super::memory::rise;
use super::sand::Sand;
use super::view::{Block, PIXELS, SIDE, View};
use crate::raster::At;

/// A pixel is raised if it is this far above the sand, and this many deviations.
const RAISED_MM: f32 = 8.0;
const RAISED_DEVIATIONS: f32 = 2.5;
const LEAST_PIXELS: i16 = 3;
/// The edge of a finger is steeper than this, and freshly piled sand is not.
const SHARP_SLOPE: f32 = 1.3;
/// The side of a forearm drops by more than this over this distance. Damp sand is steep, but never that steep.
pub(super) const CLIFF_MM: f32 = 42.0;
const CLIFF_WIDTH_MM: f32 = 9.5;
/// Sand does have cliffs in the image on the sides that face away from the camera, where it hides what is behind.
const MOST_OUTWARD: f32 = 0.3;
/// A rim or a corner post can reach this far in over the sand.
const OVERHANG_MM: f32 = 55.0;

#[derive(Debug, Clone)]
pub(super) struct Relief {
    pub block: At,
    pub rises: Block<i16>,
    /// The least rise that is not noise.
    pub threshold: i16,
    pub highest: i16,
    pub is_raised: bool,
    pub is_sharp: bool,
    /// Mostly without readings, as a black sleeve is.
    pub is_blind: bool,
    /// Higher than sand can be.
    pub is_above_sand: bool,
    pub blind: Block<bool>,
    /// Set only while there is no past to tell the box from an arm by.
    pub is_box: bool,
}

impl Relief {
    #[inline(always)]
    pub fn of(view: &View, image: &Image<u16>, sand: &Sand, block: At) -> Self {
        let (readings, tally, sight) = (view.read(image, block), &sand.tallies[block], &view.blocks[block]);
        let noise_mm = sand.patches[block].evidence.pixel_noise(&sand.noise) * view.unit_mm;
        let threshold = view.units(RAISED_MM.max(RAISED_DEVIATIONS * noise_mm));
        let (mut rises, mut blind) = ([0; PIXELS], [false; PIXELS]);
        let (mut highest, mut raised, mut unread, mut above) = (0, 0_i16, 0_i16, 0_i16);
        for (pixel, &reading) in readings.iter().enumerate() {
            let (_, rise) = rise(reading, tally.expected[pixel], tally.exit[pixel], sight.deepest);
            (rises[pixel], blind[pixel]) = (rise, reading == 0);
            highest = highest.max(rise);
            raised += i16::from(rise > threshold);
            unread += i16::from(reading == 0);
            above += i16::from((rise > threshold) & (reading < sight.nearest));
        }
        let is_raised = raised >= LEAST_PIXELS;
        let step = view.units(SHARP_SLOPE * 2.0 * view.pixel_mm + noise_mm);
        Self {
            block,
            threshold,
            highest,
            is_raised,
            is_sharp: is_raised && steps(&rises, &readings, step) >= LEAST_PIXELS,
            is_blind: unread > PIXELS as i16 / 2 && sand.watched[block],
            is_above_sand: above > PIXELS as i16 / 4,
            rises,
            blind,
            is_box: false,
        }
    }

    /// Whether its highest point is so near the table's edge that it may be part of the box.
    pub fn may_be_box(&self, view: &View, sand: &Sand) -> bool {
        let pixel = self.rises.iter().position(|&rise| rise == self.highest).unwrap_or(0);
        let depth_mm = f32::from(sand.tallies[self.block].expected[pixel] - self.highest) * view.unit_mm;
        let point = view.placement.table_from_camera(view.blocks[self.block].ray(pixel) * depth_mm).truncate();
        point.min(view.placement.size_mm - point).min_element() < OVERHANG_MM
    }

    /// How many of its pixels stand on the edge of a cliff that sand could not have.
    #[inline(always)]
    pub fn cliffs(&self, view: &View, image: &Image<u16>) -> i16 {
        let (readings, sight, cliff) = (view.read(image, self.block), &view.blocks[self.block], view.units(CLIFF_MM));
        let nadir = view.placement.up.truncate() / view.placement.up.z;
        let outward = (sight.ray(PIXELS / 2).truncate() - nadir).normalize_or_zero();
        let width = (CLIFF_WIDTH_MM / view.pixel_mm).round().max(1.0);
        let mut is_cliff = [false; PIXELS];
        for direction in
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter(|each| each.dot(outward) < MOST_OUTWARD)
        {
            // The longer reach gets past the shadow that a stereo camera has beside a tall cliff.
            for reach in [1, 3] {
                let beside = view.read_beside(
                    image,
                    self.block,
                    (direction * width).to_array().map(|part| part as isize * reach),
                );
                let drop = (cliff as u16).saturating_mul(reach as u16);
                for pixel in 0..PIXELS {
                    let is_lower =
                        (beside[pixel].saturating_sub(readings[pixel]) > drop) & (beside[pixel] <= sight.deepest);
                    is_cliff[pixel] |= is_lower & (self.rises[pixel] > cliff);
                }
            }
        }
        is_cliff.iter().map(|&cliff| i16::from(cliff)).sum()
    }
}

/// How many pairs of pixels, two apart, differ by more than `step`.
#[inline(always)]
fn steps(rises: &Block<i16>, readings: &Block<u16>, step: i16) -> i16 {
    let differ = |a: usize, b: usize| {
        (rises[a].saturating_sub(rises[b]).saturating_abs() > step) & (readings[a] != 0) & (readings[b] != 0)
    };
    let across: i16 =
        (0..PIXELS - 2).map(|pixel| i16::from(differ(pixel, pixel + 2) & (pixel % SIDE < SIDE - 2))).sum();
    across + (0..PIXELS - 2 * SIDE).map(|pixel| i16::from(differ(pixel, pixel + 2 * SIDE))).sum::<i16>()
}
