//! Maps between the image and the table, and knows which pixels are on the table.

use glam::{DMat3, Mat3, Vec2};
use tabletide_input::Lens;
use tabletide_protocol::{Point, Ring, ring};

use super::units::BLOCK_SIDE;
use crate::error::SensingError;
use crate::quad::{check_convex, corners_from_square, undistort};
use crate::raster::{Area, Raster, Xy};
use crate::settings::{InfraredSettings, TableSettings};

/// The width given to a table that has not been measured.
const UNMEASURED_WIDTH_MM: f32 = 1000.0;

pub(super) struct TableMapping {
    pub image_px: Xy,
    pub size_mm: Vec2,
    /// The mean width of a pixel on the table.
    pub pixel_mm: f32,
    /// For each block, a bit for each pixel that is on the table and not masked.
    pub on_table: Raster<u64>,
    lens: Option<Lens>,
    /// The homographies between the table and the image as it would be without distortion.
    table_from_undistorted: Mat3,
    undistorted_from_table: Mat3,
}

impl TableMapping {
    pub fn new(table: &TableSettings, settings: &InfraredSettings, image_px: Xy) -> Result<Self, SensingError> {
        let image = Vec2::from(image_px.map(|side| side as f32));
        let scale =
            settings.image_px.map_or(Vec2::ONE, |measured| image / Vec2::from(measured.map(|side| side as f32)));
        if let Some(measured) = settings.image_px.filter(|_| (scale.x / scale.y - 1.0).abs() > 0.01) {
            return Err(SensingError::OtherResolution { actual: image_px, measured });
        }
        let rescale = |pixel: Vec2| (pixel + 0.5) * scale - 0.5;
        let lens = settings.lens.map(|lens| lens.scaled(scale.into()));
        let whole_view = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * image - 0.5);
        let corners = settings.corners.map_or(whole_view, |corners| corners.0.map(rescale));
        let undistorted_corners = corners.map(|corner| undistort(lens.as_ref(), corner));
        check_convex(undistorted_corners).map_err(|_| SensingError::OutOfView)?;

        let size_mm = table.size_mm.map_or((image * UNMEASURED_WIDTH_MM / image.x).round().max(Vec2::ONE), Vec2::from);
        let undistorted_from_table =
            corners_from_square(undistorted_corners) * DMat3::from_scale(size_mm.as_dvec2().recip());
        let mut mapping = Self {
            image_px,
            size_mm,
            pixel_mm: (size_mm.element_product() / ring::area(&corners.map(Into::into)).abs()).sqrt(),
            on_table: Raster::new([0, 0], 0),
            lens,
            table_from_undistorted: undistorted_from_table.inverse().as_mat3(),
            undistorted_from_table: undistorted_from_table.as_mat3(),
        };
        mapping.on_table = Raster::from_fn(image_px.map(|side| side.div_ceil(BLOCK_SIDE)), |block| {
            mapping.pixels_on_table(block, &settings.mask_mm)
        });
        if mapping.on_table.cells.iter().any(|&on_table| on_table != 0) {
            return Ok(mapping);
        }
        let is_in_view =
            Area::whole(mapping.on_table.size()).positions().any(|block| mapping.pixels_on_table(block, &[]) != 0);
        Err(if is_in_view { SensingError::AllMasked } else { SensingError::OutOfView })
    }

    #[inline(always)]
    pub fn table_from_image(&self, pixel: Vec2) -> Vec2 {
        project(&self.table_from_undistorted, undistort(self.lens.as_ref(), pixel))
    }

    pub fn image_from_table(&self, point: Vec2) -> Vec2 {
        let undistorted = project(&self.undistorted_from_table, point);
        self.lens.map_or(undistorted, |lens| lens.pixel(undistorted.to_array()).into())
    }

    /// How far inside the image a place on the table shows. It is negative outside.
    pub fn margin_mm(&self, position: Vec2) -> f32 {
        let pixel = self.image_from_table(position);
        let margin_px = pixel.min(Vec2::from(self.image_px.map(|side| (side - 1) as f32)) - pixel).min_element();
        // Far outside the image, a lens's polynomial folds back into it.
        let is_folded = self.table_from_image(pixel).distance(position) > BLOCK_SIDE as f32 * self.pixel_mm;
        if is_folded { f32::MIN } else { margin_px * self.pixel_mm }
    }

    pub fn block_at(&self, point: Point) -> Xy {
        let block = (self.image_from_table(point.into()) + 0.5) / BLOCK_SIDE as f32;
        [(block.x as usize).min(self.on_table.width - 1), (block.y as usize).min(self.on_table.height - 1)]
    }

    /// The box of blocks around an outline, with a margin of one block.
    pub fn blocks_around(&self, outline: &[Point]) -> Area {
        let blocks: Vec<Xy> = outline.iter().map(|&point| self.block_at(point)).collect();
        let span = |axis: usize| {
            let along = blocks.iter().map(|block| block[axis]);
            along.clone().min().unwrap_or(0)..along.max().map_or(0, |last| last + 1)
        };
        Area { columns: span(0), rows: span(1) }.grown(1, self.on_table.size())
    }

    fn pixels_on_table(&self, block: Xy, masks: &[Ring]) -> u64 {
        let is_on_table = |pixel: usize| {
            let x = block[0] * BLOCK_SIDE + pixel % BLOCK_SIDE;
            let y = block[1] * BLOCK_SIDE + pixel / BLOCK_SIDE;
            let point = self.table_from_image(Vec2::new(x as f32, y as f32));
            let is_within_table = point.cmpge(Vec2::ZERO).all() && point.cmple(self.size_mm).all();
            x < self.image_px[0]
                && y < self.image_px[1]
                && is_within_table
                && !masks.iter().any(|mask| ring::contains(mask, point.into()))
        };
        match [0, 7, 27, 56, 63].map(is_on_table) {
            [true, true, true, true, true] => u64::MAX,
            [false, false, false, false, false] => 0,
            _ => (0..BLOCK_SIDE * BLOCK_SIDE).map(|pixel| u64::from(is_on_table(pixel)) << pixel).sum(),
        }
    }
}

#[inline(always)]
fn project(homography: &Mat3, point: Vec2) -> Vec2 {
    let projected = *homography * point.extend(1.0);
    projected.truncate() * (1.0 / projected.z)
}
