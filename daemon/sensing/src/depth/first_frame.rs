//! Starts the background model from one image, in which there may already be arms.

use glam::Vec3;
use tabletide_input::Image;
use tabletide_protocol::ShapeKind;

use super::block::pixel_at;
use super::body::WRIST_MM;
use super::inpaint::inpaint;
use super::noise::FRINGE_MM;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::sandbox::{RIM_MM, SAND_SLOPE};
use super::segment::Segment;
use super::segmenter::Segmenter;
use super::stationary::StationaryArms;
use crate::error::SensingError;
use crate::raster::{Area, Raster};
use crate::statistics::median;

/// Each round segments the arms against a better guess of the sand, and so finds more of their fingers.
const ROUNDS: usize = 3;
/// In a single frame of a stereo camera, the noise makes false hills of about this radius.
const NOISE_PATCH_MM: f32 = 24.0;
/// An image shows no sand if less than this share of its pixels could be sand.
pub(super) const MIN_SAND_SHARE: f32 = 0.01;

/// The sand under any arms is inpainted. If the image is nearly empty, the model stays unlearned.
pub(super) fn learn_from_first_frame(
    roi: &Roi,
    image: &Image<u16>,
    sand: &mut SandModel,
    segmenter: &mut Segmenter,
) -> Result<(), SensingError> {
    let (seen, sand_share) = sand_depths(roi, image, sand);
    if sand_share < MIN_SAND_SHARE {
        let is_blind = image.pixels().iter().filter(|&&depth| depth > 0).count() < image.pixels().len() / 4;
        // Cameras give empty frames while they start.
        return if is_blind { Ok(()) } else { Err(SensingError::NoSand) };
    }
    let mut guess = seen.clone();
    inpaint(&mut guess);
    limit_slope(&mut guess, SAND_SLOPE * roi.pixel_mm / roi.unit_mm);
    sand.reset_to(roi, |at| guess[at], |_| 0.0);
    let mut is_covered = Raster::new(roi.size_px(), false);
    for _ in 0..ROUNDS {
        sand.accumulate(roi, image);
        // Nothing is known to be new yet, so only arms are told from the sand.
        let arms = segmenter
            .segment(0, roi, image, sand, &mut StationaryArms::default())
            .into_iter()
            .filter(|segment| segment.kind == ShapeKind::Arm);
        for arm in arms {
            cover(roi, &arm, &guess, &mut is_covered);
        }
        let is_sand = |at: [usize; 2]| !seen[at].is_nan() && !is_covered[at];
        // A wall must not be used to fill in the sand.
        let is_open_sand = |at| is_sand(at) && (f32::from(sand.exit_at(at)) - seen[at]) * roi.unit_mm > RIM_MM;
        guess = Raster::from_fn(seen.size(), |at| if is_open_sand(at) { seen[at] } else { f32::NAN });
        inpaint(&mut guess);
        sand.reset_to(roi, |at| if is_sand(at) { seen[at] } else { guess[at] }, |at| is_sand(at).into());
        if !is_covered.cells.contains(&true) {
            break;
        }
    }
    sand.mark_learned(roi, image, 1.0);
    // This shows only until the mean has taken in a few more frames.
    lower_peaks(&mut sand.stable.depths, &sand.is_rim, roi.pixels_in(NOISE_PATCH_MM));
    Ok(())
}

/// Marks the pixels around an arm, and widely where it is low, because a finger on the sand may have been missed.
/// A wall that it touches seems to be a part of it, and is left out.
fn cover(roi: &Roi, arm: &Segment, guess: &Raster<f32>, is_covered: &mut Raster<bool>) {
    let is_inside = |point: &&Vec3| roi.pose.inset_mm(point.truncate()) > RIM_MM;
    let inner_border: Vec<Vec3> = arm.border.iter().filter(is_inside).copied().collect();
    let is_arm = |point: &&Vec3| is_inside(point) || inner_border.iter().any(|it| it.distance(**point) < 2.0 * RIM_MM);
    for point in arm.points.iter().filter(|point| is_arm(&point)) {
        let pixel = roi.nearest_pixel(point);
        let is_low = guess[pixel] * roi.unit_mm - roi.pose.camera_from_table(point).z < WRIST_MM;
        let margin_px = roi.pixels_in(if is_low { WRIST_MM } else { FRINGE_MM });
        is_covered.fill(&is_covered.around(pixel, margin_px), true);
    }
}

/// Each pixel's depth, or NaN where it is not known, and the share of the pixels that could be sand.
pub(super) fn sand_depths(roi: &Roi, image: &Image<u16>, sand: &SandModel) -> (Raster<f32>, f32) {
    let mut seen = Raster::new(roi.size_px(), f32::NAN);
    let mut read = 0_u32;
    for block in Area::whole(roi.blocks.size()).positions() {
        let geometry = &roi.blocks[block];
        for (pixel, (reading, exit)) in
            roi.pixels(image, block).into_iter().zip(sand.accumulators[block].exit).enumerate()
        {
            if geometry.could_be_sand(reading) {
                seen[pixel_at(block, pixel)] = reading.min(exit).into();
                read += 1;
            } else if exit <= geometry.nearest {
                seen[pixel_at(block, pixel)] = exit.into();
            }
        }
    }
    let share = read as f32 / seen.cells.len() as f32;
    (seen, share)
}

/// Lowers the surface until no pixel is nearer to the camera than its neighbour by more than `step`.
fn limit_slope(depths: &mut Raster<f32>, step: f32) {
    // One pass goes down and to the right. The second does the same on the raster turned by half a turn.
    for _ in 0..2 {
        for [x, y] in Area::whole(depths.size()).positions() {
            let before = depths[[x.saturating_sub(1), y]].max(depths[[x, y.saturating_sub(1)]]);
            depths[[x, y]] = depths[[x, y]].max(before - step);
        }
        depths.cells.reverse();
    }
}

/// Lowers each hilltop toward the mean within `reach`, by at most twice the median distance from that mean. Hollows are
/// left alone, because a stereo camera makes near things grow, so that one frame reads too high on the whole.
fn lower_peaks(depths: &mut Raster<f32>, is_rim: &Raster<bool>, reach: usize) {
    let mut means = depths.clone();
    // A box blur along the rows, which also swaps rows and columns. Two of them blur both ways.
    for _ in 0..2 {
        means = Raster::from_fn([means.height, means.width], |[y, x]| {
            let window = &means.row(y)[x.saturating_sub(reach)..(x + reach + 1).min(means.width)];
            window.iter().sum::<f32>() / window.len() as f32
        });
    }
    let inner_blocks = Area::whole(is_rim.size()).positions().filter(|&block| !is_rim[block]);
    let mut details: Vec<f32> =
        inner_blocks.map(|block| pixel_at(block, 0)).map(|at| (depths[at] - means[at]).abs()).collect();
    let max_move = 2.0 * median(&mut details).unwrap_or(0.0);
    for (depth, mean) in depths.cells.iter_mut().zip(means.cells) {
        *depth += (mean - *depth).clamp(0.0, max_move);
    }
}
