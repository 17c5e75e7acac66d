//! The learned sand as a depth image, and back.

use tabletide_input::{DepthImage, Image};

use super::fill::fill;
use super::first_look::{LEAST_SAND_SHARE, readings};
use super::sand::Sand;
use super::view::{SIDE, View};
use crate::memory::SandMemory;
use crate::raster::{At, Raster};

/// A memory weighs as much as this many frames: enough not to flicker, and few enough to mend soon if it is rough.
const WEIGHT: f32 = 16.0;

pub(super) fn picture(view: &View, sand: &Sand) -> DepthImage {
    let reading = |at: At| {
        let depth = sand.shown.depths[at];
        let is_past_wall = depth * sand.drift() + 1.0 >= f32::from(sand.exit_at(at));
        if is_past_wall || sand.is_guessed(at.map(|part| part / SIDE)) { 0 } else { (depth + 0.5) as u16 }
    };
    view.image_of(&Raster::from_fn(view.size_px(), reading))
}

/// The sand stays unknown if the memory shows none in this view.
pub(super) fn learn(view: &View, memory: &SandMemory, image: &Image<u16>, sand: &mut Sand) {
    let (seen, sand_share) = readings(view, &memory.depth.image, sand);
    if sand_share < LEAST_SAND_SHARE {
        return;
    }
    let is_sand = Raster::from_fn(seen.size(), |at| seen[at] < f32::from(sand.exit_at(at)));
    let mut depths = Raster::from_fn(seen.size(), |at| if is_sand[at] { seen[at] } else { f32::NAN });
    fill(&mut depths);
    sand.assume(view, |at| depths[at] * memory.drift, |at| if is_sand[at] { WEIGHT } else { 0.0 });
    sand.begin(view, image, memory.drift);
}
