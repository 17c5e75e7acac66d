//! How well one of several cameras sees each place of the table.

use glam::{Vec2, Vec3};

use super::block::block_of;
use super::height_grid::HeightGrid;
use super::roi::Roi;
use super::sand_model::SandModel;
use super::segmenter::Segmenter;
use crate::raster::Xy;

/// A camera's weight fades out over this share of its image toward the border, so that no seam shows.
const FADE_SHARE: f32 = 0.2;
/// Sand that is held, or has only been guessed, counts for this much.
const UNSEEN_QUALITY: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub roi: &'a Roi,
    pub sand: &'a SandModel,
    pub segmenter: &'a Segmenter,
    pub grid: &'a HeightGrid,
}

/// What one camera says about a cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub height_mm: f32,
    /// 1 for sand that lies in plain view, and near 0 for sand that is hidden or at the image's border.
    pub quality: f32,
    pub noise_mm: f32,
}

impl View<'_> {
    /// `None` if the cell is outside the image.
    #[inline]
    pub fn sample(&self, cell: Xy) -> Option<Sample> {
        let Self { roi, sand, segmenter, grid } = self;
        let height_mm = grid.height_of(cell);
        let point = grid.camera_point(roi, cell, height_mm);
        let margin = Some(roi.view_margin(point)).filter(|&margin| margin > 0.0)?;
        let depths = &sand.stable.depths;
        let [u, v] = roi.lens.pixel((point.truncate() / point.z).to_array());
        let pixel @ [x, y] = [(u as usize).min(depths.width - 2), (v as usize).min(depths.height - 2)];
        // A cell that a hill or a wall hides falls between two pixels, of which one is much nearer than the cell.
        let misses =
            [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|at| (depths[at] * roi.unit_mm - point.z).abs());
        let hidden = misses.into_iter().fold(0.0, f32::max) / (3.0 * roi.pixel_mm);
        let block = block_of(pixel).0;
        let seen = if sand.has_read(pixel) && !segmenter.is_held(block) { 1.0 } else { UNSEEN_QUALITY };
        let fade = (margin / FADE_SHARE).min(1.0);
        let quality = seen * fade * fade * fade / (1.0 + (hidden * hidden) * (hidden * hidden));
        Some(Sample { height_mm, quality, noise_mm: sand.pixel_noise(block) * roi.unit_mm })
    }

    /// How far inside the image a point in table space shows. It is negative outside.
    pub fn margin_at(&self, point: Vec3) -> f32 {
        self.roi.view_margin(self.roi.pose.camera_from_table(point))
    }

    /// The same for a point at a height above the sand.
    pub fn margin(&self, position: Vec2, above_sand_mm: f32) -> f32 {
        self.margin_at(self.grid.sand_at(position) + Vec3::Z * above_sand_mm)
    }
}
