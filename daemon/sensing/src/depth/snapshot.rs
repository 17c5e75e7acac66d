//! Saves the background model as a depth image, and restores it from one.

use tabletide_input::{DepthImage, Image};

use super::block::BLOCK_SIDE;
use super::first_frame::{MIN_SAND_SHARE, sand_depths};
use super::inpaint::inpaint;
use super::resting::RestingObjects;
use super::roi::Roi;
use super::sand_model::SandModel;
use crate::memory::SandMemory;
use crate::raster::{Raster, Xy};

/// Restored sand counts for this many frames: enough not to flicker, and few enough to be corrected soon if it is
/// wrong.
const WEIGHT: f32 = 16.0;

/// Resting objects are left out, so that they are found again as objects.
pub(super) fn save(roi: &Roi, sand: &SandModel, resting: &RestingObjects) -> DepthImage {
    let mut depths = sand.stable.depths.clone();
    for (pixel, depth) in resting.hidden_sand() {
        depths[pixel] = depth / sand.drift();
    }
    let reading = |at: Xy| {
        let depth = depths[at];
        let is_past_wall = depth * sand.drift() + 1.0 >= f32::from(sand.exit_at(at));
        if is_past_wall || sand.is_inpainted(at.map(|part| part / BLOCK_SIDE)) { 0 } else { (depth + 0.5) as u16 }
    };
    roi.image_of(&Raster::from_fn(roi.size_px(), reading))
}

/// The model stays unlearned if the memory shows no sand in this region of interest.
pub(super) fn restore(roi: &Roi, memory: &SandMemory, image: &Image<u16>, sand: &mut SandModel) {
    let (seen, sand_share) = sand_depths(roi, &memory.depth.image, sand);
    if sand_share < MIN_SAND_SHARE {
        return;
    }
    let is_sand = Raster::from_fn(seen.size(), |at| seen[at] < f32::from(sand.exit_at(at)));
    let mut depths = Raster::from_fn(seen.size(), |at| if is_sand[at] { seen[at] } else { f32::NAN });
    inpaint(&mut depths);
    sand.reset_to(roi, |at| depths[at] * memory.drift, |at| if is_sand[at] { WEIGHT } else { 0.0 });
    sand.mark_learned(roi, image, memory.drift);
}
