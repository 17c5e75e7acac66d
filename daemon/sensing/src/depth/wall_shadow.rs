//! Fills in the sand that a wall hides from a camera that does not hang over the box.
//!
//! The pixels that would show that sand show the wall. They get the depth of level ground, which goes on from the last
//! sand that the camera sees.

use glam::Vec3;

use super::block::{BLOCK_SIDE, block_of};
use super::noise::FRINGE_MM;
use super::roi::Roi;
use super::sandbox::EDGE_ERROR_MM;
use crate::raster::{Area, Raster, Xy};

/// A line looks this far to each side for one that sees sand.
const MAX_CORNER_PX: usize = 40;

/// A row or a column of pixels that runs from the sand toward a wall.
struct Line {
    /// Its pixels, from just before the first that the wall can hide.
    pixels: Vec<Xy>,
    /// The wall's outward normal, and its distance along that from the camera.
    wall: (Vec3, f32),
    /// The index of the first pixel that has been filled in.
    first_filled: usize,
    /// How far below the camera the last sand before the wall is, if the line sees any.
    below_camera: Option<f32>,
}

pub(super) struct WallShadows {
    lines: Vec<Line>,
    /// The sand's depths, with the shadows filled in.
    depths: Raster<f32>,
}

impl WallShadows {
    /// `None` if the camera is over the box.
    pub fn new(roi: &Roi) -> Option<Self> {
        let size = roi.size_px();
        let mut lines = Vec::new();
        for wall in roi.pose.walls().into_iter().filter(|(_, distance)| *distance < 2.0 * EDGE_ERROR_MM) {
            let middle = roi.pose.camera_from_shares([0.5; 2].into());
            let toward = (middle + wall.0).truncate() / (middle + wall.0).z - middle.truncate() / middle.z;
            let axis = usize::from(toward.y.abs() > toward.x.abs());
            for across in 0..size[1 - axis] {
                let along = (0..size[axis]).map(|step| if toward[axis] > 0.0 { step } else { size[axis] - 1 - step });
                let mut pixels: Vec<Xy> = along.map(|along| [[along, across], [across, along]][axis]).collect();
                let can_hide = |&pixel: &Xy| is_on_wall(roi, wall, pixel, roi.blocks[block_of(pixel).0].nearest.into());
                if let Some(first) = pixels.iter().position(can_hide) {
                    pixels.drain(..first.saturating_sub(roi.pixels_in(FRINGE_MM) + 1));
                    lines.push(Line { first_filled: pixels.len(), below_camera: None, pixels, wall });
                }
            }
        }
        (!lines.is_empty()).then(|| Self { lines, depths: Raster::new(size, 0.0) })
    }

    /// Takes in the `changed` blocks of `seen`, and adds the blocks that have changed as a result.
    pub fn fill(&mut self, roi: &Roi, seen: &Raster<f32>, changed: &mut Raster<bool>) -> &Raster<f32> {
        for [x, y] in Area::whole(changed.size()).positions().filter(|&block| changed[block]) {
            for row in y * BLOCK_SIDE..(y + 1) * BLOCK_SIDE {
                self.depths.row_mut(row)[x * BLOCK_SIDE..][..BLOCK_SIDE]
                    .copy_from_slice(&seen.row(row)[x * BLOCK_SIDE..][..BLOCK_SIDE]);
            }
        }
        let descent = |pixel: Xy| (-roi.pose.up.dot(roi.ray(pixel))).max(1e-3);
        let walls = roi.pose.walls();
        let is_stale = |line: &Line| {
            line.pixels.iter().step_by(BLOCK_SIDE).chain(line.pixels.last()).any(|&pixel| changed[block_of(pixel).0])
        };
        let stale: Vec<bool> = self.lines.iter().map(is_stale).collect();
        let mut first_stale = Vec::new();
        for (line, &is_stale) in self.lines.iter_mut().zip(&stale) {
            first_stale.push(line.first_filled);
            if is_stale {
                let wall = line.pixels.iter().position(|&pixel| is_on_wall(roi, line.wall, pixel, seen[pixel]));
                let last_sand = wall
                    .and_then(|index| index.checked_sub(roi.pixels_in(FRINGE_MM) + 1))
                    .unwrap_or(line.pixels.len() - 1);
                let pixel = line.pixels[last_sand];
                let is_sand = !walls.iter().any(|&wall| is_on_wall(roi, wall, pixel, seen[pixel]));
                line.first_filled = last_sand + 1;
                line.below_camera = is_sand.then(|| seen[pixel] * descent(pixel));
            }
        }
        for (index, line) in
            self.lines.iter().enumerate().filter(|&(index, line)| stale[index] || line.below_camera.is_none())
        {
            // In a corner a line sees only the other wall, and takes its level from the nearest line that sees sand.
            let nearest_first = (0..MAX_CORNER_PX).flat_map(|step| [index + step, index.wrapping_sub(step)]);
            let below_camera = nearest_first.filter_map(|other| self.lines.get(other)?.below_camera).next();
            for (along, &pixel) in line.pixels.iter().enumerate().skip(first_stale[index].min(line.first_filled)) {
                let filled = below_camera.filter(|_| along >= line.first_filled);
                let depth = filled.map_or(seen[pixel], |below_camera| below_camera / descent(pixel));
                if std::mem::replace(&mut self.depths[pixel], depth) != depth {
                    changed[block_of(pixel).0] = true;
                }
            }
        }
        &self.depths
    }
}

fn is_on_wall(roi: &Roi, (outward, distance): (Vec3, f32), pixel: Xy, depth: f32) -> bool {
    outward.dot(roi.ray(pixel)) * depth * roi.unit_mm > distance - 2.0 * EDGE_ERROR_MM
}
