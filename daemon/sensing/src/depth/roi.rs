//! The region of interest: the part of the image that can show the table or something over it, subsampled and cut into
//! blocks. Elsewhere in this folder, a "pixel" is one of its samples.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use tabletide_input::{DepthImage, Image, Lens};

use super::block::{BLOCK_SIDE, Block, block_of, from_quarters};
use super::sampling::Sampling;
use super::sandbox::EDGE_ERROR_MM;
use super::table_pose::TablePose;
use crate::error::SensingError;
use crate::raster::{Area, Raster, Xy};
use crate::vector::{LANES, lane_indices, load_as_f32, set_bits, vectorised};

/// The region covers arms up to this height, or up to `MAX_ARM_HEIGHT_SHARE` of the camera's height if that is lower.
const MAX_ARM_HEIGHT_MM: f32 = 600.0;
const MAX_ARM_HEIGHT_SHARE: f32 = 0.6;
/// The model follows the sand and the box's walls at least this far from the plane, however narrow the accepted range
/// of heights is. Otherwise a wall that is higher than that range would be an arm for ever.
const MIN_FOLLOWED_MM: f32 = 300.0;
/// The distance between samples is about the height map's detail, within these bounds. At the coarsest, a finger is
/// still five samples wide.
const SAMPLE_MM: [f32; 2] = [1.5, 3.4];

pub(super) struct Roi {
    pub pose: TablePose,
    pub height_range_mm: [f32; 2],
    /// The model takes nothing higher for sand.
    pub highest_sand_mm: f32,
    /// The camera's lens, in the region's own pixels.
    pub lens: Lens,
    pub unit_mm: f32,
    /// The width of one of the region's pixels on the table.
    pub pixel_mm: f32,
    /// The same for one of the camera's own pixels.
    pub camera_pixel_mm: f32,
    /// Those of the [`TablePose::walls`] that the camera looks over from outside.
    pub near_walls: Vec<(Vec3, f32)>,
    pub blocks: Raster<BlockGeometry>,
    /// How many of its columns and rows lie within the image. The last blocks may reach beyond it.
    pub visible_px: Xy,
    pub sampling: Sampling,
    mode: Mode,
    /// How far the image's corners are off the axis. Beyond that, a lens's polynomial can fold back into the image.
    widest_ray: f32,
}

/// A camera's resolution, lens and unit.
type Mode = ([usize; 2], Lens, f32);

pub(super) fn mode(depth: &DepthImage) -> Mode {
    (depth.image.size(), depth.lens, depth.unit_mm)
}

/// What never changes about a block.
#[derive(Debug, Clone, Copy)]
pub(super) struct BlockGeometry {
    /// The ray of its first pixel, and how that changes with each pixel to the right, and down.
    rays: [Vec2; 3],
    /// The readings between which sand can be.
    pub nearest: i16,
    pub deepest: i16,
}

impl BlockGeometry {
    #[inline(always)]
    pub fn could_be_sand(&self, reading: i16) -> bool {
        (reading >= self.nearest) & (reading <= self.deepest)
    }

    /// The first pixel's ray along a direction, and how that changes with each pixel to the right, and down.
    #[inline(always)]
    pub fn rays_along(&self, direction: Vec3) -> [f32; 3] {
        let [first, right, down] = self.rays;
        [first.extend(1.0).dot(direction), right.dot(direction.truncate()), down.dot(direction.truncate())]
    }

    #[inline(always)]
    pub fn ray(&self, pixel: usize) -> Vec3 {
        let [first, right, down] = self.rays;
        (first + right * (pixel as i32 % BLOCK_SIDE as i32) as f32 + down * (pixel as i32 / BLOCK_SIDE as i32) as f32)
            .extend(1.0)
    }
}

impl Roi {
    pub fn new(pose: TablePose, depth: &DepthImage, detail_mm: f32, range_mm: [f32; 2]) -> Result<Self, SensingError> {
        let camera = depth.lens;
        let unit_mm = depth.unit_mm;
        let followed_mm = [range_mm[0].min(-MIN_FOLLOWED_MM), range_mm[1].max(MIN_FOLLOWED_MM)];
        let (low, high) = pixel_bounds(&pose, depth, range_mm[0]).ok_or(SensingError::OutOfView)?;
        let camera_pixel_mm = pose.distance_mm() / camera.fx;
        let wanted = detail_mm.clamp(SAMPLE_MM[0], SAMPLE_MM[1]) / camera_pixel_mm;
        let step = if wanted < 2.0 { (2.0 * wanted).round() / 2.0 } else { wanted.round() }.clamp(1.0, 64.0);
        // With a step that is not whole, every other sample is half a pixel early.
        let [cx, cy] = ((Vec2::new(camera.cx, camera.cy) - low + step.fract() / 2.0) / step).to_array();
        let lens = Lens { fx: camera.fx / step, fy: camera.fy / step, cx, cy, ..camera };

        let size = ((high - low) / step / BLOCK_SIDE as f32).ceil().to_array().map(|side| side as usize);
        let blocks = Raster::from_fn(size, |block| {
            let first = Vec2::from(block.map(|part| (part * BLOCK_SIDE) as f32));
            let ray = |offset: Vec2| Vec2::from(lens.ray((first + offset * BLOCK_SIDE as f32).to_array()));
            let [origin, right, down] = [Vec2::ZERO, Vec2::X, Vec2::Y].map(ray);
            let descent = -pose.up.dot(((right + down) / 2.0).extend(1.0));
            let reading = |height_mm: f32| (pose.camera_height_mm() - height_mm) / descent.max(1e-3) / unit_mm;
            let [deepest, nearest] = followed_mm.map(|height_mm| reading(height_mm).clamp(1.0, i16::MAX.into()) as i16);
            BlockGeometry {
                rays: [origin, (right - origin) / BLOCK_SIDE as f32, (down - origin) / BLOCK_SIDE as f32],
                nearest,
                deepest,
            }
        });
        let [width, height] = depth.image.size().map(|side| side as f32);
        let image_corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
        Ok(Self {
            pose,
            height_range_mm: range_mm,
            highest_sand_mm: followed_mm[1],
            lens,
            unit_mm,
            pixel_mm: camera_pixel_mm * step,
            camera_pixel_mm,
            near_walls: pose.walls().into_iter().filter(|&(_, distance_mm)| distance_mm < 0.0).collect(),
            blocks,
            visible_px: ((high - low) / step).to_array().map(|side| side as usize),
            sampling: Sampling { origin: low.to_array().map(|part| part as usize), half_steps: (2.0 * step) as usize },
            mode: mode(depth),
            widest_ray: image_corners
                .map(|corner| Vec2::from(camera.ray(corner)).length())
                .into_iter()
                .fold(0.0, f32::max),
        })
    }

    /// Whether the camera is still in the mode that this region was made for.
    pub fn is_made_for(&self, depth: &DepthImage) -> bool {
        self.mode == mode(depth)
    }

    /// A full camera image from which the region would sample these readings. A pixel between samples repeats the one
    /// before it.
    pub fn image_of(&self, readings: &Raster<u16>) -> DepthImage {
        let (size, lens, unit_mm) = self.mode;
        let mut image = Image::new(size).expect("the camera has given an image of this size");
        let sample = |pixel: usize| (2 * pixel + 1) / self.sampling.half_steps;
        let columns: Vec<usize> = (0..self.sampling.offset(readings.width)).map(sample).collect();
        let rows = image.pixels_mut().chunks_exact_mut(size[0]).skip(self.sampling.origin[1]);
        for (y, row) in rows.take(self.sampling.offset(readings.height)).enumerate() {
            let samples = readings.row(sample(y));
            for (pixel, &x) in row[self.sampling.origin[0]..].iter_mut().zip(&columns) {
                *pixel = samples[x];
            }
        }
        DepthImage { image, lens, unit_mm }
    }

    /// How far inside the camera's image a point in camera space shows, as a share of the image's shorter side. It is
    /// negative outside.
    #[inline]
    pub fn view_margin(&self, point: Vec3) -> f32 {
        let (size, lens, _) = self.mode;
        let ray = point.truncate() / point.z.max(1.0);
        if ray.length_squared() > self.widest_ray * self.widest_ray {
            return -1.0;
        }
        let pixel = Vec2::from(lens.pixel(ray.to_array()));
        let size = Vec2::from(size.map(|side| side as f32));
        pixel.min(size - 1.0 - pixel).min_element() / size.min_element()
    }

    pub fn size_px(&self) -> Xy {
        self.blocks.size().map(|side| side * BLOCK_SIDE)
    }

    /// Converts a distance on the table to whole pixels.
    pub fn pixels_in(&self, mm: f32) -> usize {
        (mm / self.pixel_mm + 0.5) as usize
    }

    /// Converts a distance on the table to whole blocks, at least one.
    pub fn blocks_in(&self, mm: f32) -> usize {
        (mm / self.pixel_mm / BLOCK_SIDE as f32).round().max(1.0) as usize
    }

    /// Where eight readings are in table space, from a pixel on to the right: x, y and height.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, pixel: Xy, readings: &[i16]) -> [f32x8<S>; 3] {
        let right = self.blocks[block_of(pixel).0].rays[1];
        let first = self.ray(pixel);
        let depth = load_as_f32(simd, readings) * self.unit_mm;
        self.pose.table_from_camera([
            (lane_indices(simd) * right.x + first.x) * depth,
            (lane_indices(simd) * right.y + first.y) * depth,
            depth,
        ])
    }

    /// The pixel that shows a point in table space, or the nearest one.
    pub fn nearest_pixel(&self, point: Vec3) -> Xy {
        let pixel = self.pixel_at(point) + 0.5;
        let [width, height] = self.size_px();
        [(pixel.x as usize).min(width - 1), (pixel.y as usize).min(height - 1)]
    }

    pub fn block_at(&self, point: Vec3) -> Xy {
        block_of(self.nearest_pixel(point)).0
    }

    /// Those of the blocks that lie within `radius_mm` of a point, if they are as far away as that is.
    pub fn blocks_within(
        &self,
        point: Vec3,
        radius_mm: f32,
        blocks: impl Iterator<Item = Xy>,
    ) -> impl Iterator<Item = Xy> {
        let centre = self.pixel_at(point) / BLOCK_SIDE as f32 - 0.5;
        let radius = radius_mm / self.block_mm_at(point);
        blocks.filter(move |block| centre.distance_squared(block.map(|part| part as f32).into()) < radius * radius)
    }

    /// The area of those blocks.
    pub fn area_near_mm2(&self, point: Vec3, radius_mm: f32, blocks: &[Xy]) -> f32 {
        self.blocks_within(point, radius_mm, blocks.iter().copied()).count() as f32 * self.block_mm_at(point).powi(2)
    }

    fn block_mm_at(&self, point: Vec3) -> f32 {
        BLOCK_SIDE as f32 * self.pose.camera_from_table(point).z / self.lens.fx
    }

    fn pixel_at(&self, point: Vec3) -> Vec2 {
        let point = self.pose.camera_from_table(point);
        self.lens.pixel((point.truncate() / point.z).to_array()).into()
    }

    /// The points in table space of all the camera's own pixels that see within `radius_mm` of a point.
    pub fn points_around(&self, image: &Image<u16>, point: Vec3, radius_mm: f32) -> Vec<Vec3> {
        let lens = self.mode.1;
        let centre = self.pose.camera_from_table(point);
        let ray = centre.truncate() / centre.z;
        let pixel = Vec2::from(lens.pixel(ray.to_array()));
        // Within so few pixels the lens is linear.
        let per_px = [Vec2::X, Vec2::Y]
            .map(|step| Vec2::from(lens.ray((pixel + step).to_array())) - Vec2::from(lens.ray(pixel.to_array())));
        let reach_px = (radius_mm / centre.z * lens.fx) as usize + 1;
        let window = Area::at(pixel.to_array().map(|part| part as usize)).grown(reach_px, image.size());
        let mut points = Vec::with_capacity(window.columns.len() * window.rows.len());
        vectorised!(simd => for y in window.rows {
            for (index, readings) in image.row(y)[window.columns.clone()].chunks(LANES).enumerate() {
                let depth = f32x8::from_fn(simd, |lane| readings.get(lane).map_or(0.0, |&it| it.into())) * self.unit_mm;
                let across = lane_indices(simd) + ((window.columns.start + index * LANES) as f32 - pixel.x);
                let first = ray + per_px[1] * (y as f32 - pixel.y);
                let in_camera = [(across * per_px[0].x + first.x) * depth, (across * per_px[0].y + first.y) * depth, depth];
                let [xs, ys, heights] = self.pose.table_from_camera(in_camera);
                let lanes = set_bits(depth.simd_gt(0.0).to_bitmask());
                points.extend(lanes.map(|lane| Vec3::new(xs[lane], ys[lane], heights[lane])));
            }
        });
        points
    }

    /// Converts a distance along the camera's axis to the camera's unit, at least one.
    #[inline(always)]
    pub fn units(&self, mm: f32) -> i16 {
        (mm / self.unit_mm + 0.5).max(1.0) as i16
    }

    /// For each pixel of a block, the reading at which its ray leaves the space over the table.
    /// Readings are capped at it, so that walls, the room and the people in it never seem to change.
    pub fn exits(&self, block: Xy, walls: &[(Vec3, f32); 4]) -> Block<i16> {
        std::array::from_fn(|pixel| {
            let ray = self.blocks[block].ray(pixel);
            let ahead = walls.iter().filter(|(outward, _)| outward.dot(ray) > 0.0);
            let exit_mm =
                ahead.map(|(outward, distance)| (distance + EDGE_ERROR_MM) / outward.dot(ray)).fold(f32::MAX, f32::min);
            (exit_mm / self.unit_mm).clamp(1.0, i16::MAX.into()) as i16
        })
    }

    /// A block's readings. It is not inlined, so that the callers outside the hottest loop share one copy of that large
    /// kernel.
    #[inline(never)]
    pub fn pixels(&self, image: &Image<u16>, [x, y]: Xy) -> Block<i16> {
        vectorised!(simd => from_quarters(&self.sampling.strip(image, y).read(simd, x)))
    }

    /// The reading of one of the region's pixels.
    pub fn reading(&self, image: &Image<u16>, pixel: Xy) -> i16 {
        self.sampling.reading(image, pixel)
    }

    #[inline(always)]
    pub fn ray(&self, [x, y]: Xy) -> Vec3 {
        self.blocks[[x / BLOCK_SIDE, y / BLOCK_SIDE]].ray(y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE)
    }
}

/// The box of pixels around the space over the table, if the table is in the image at all.
fn pixel_bounds(pose: &TablePose, depth: &DepthImage, lowest_mm: f32) -> Option<(Vec2, Vec2)> {
    const STEPS: usize = 8;
    /// Farther off the axis, a lens's polynomial means nothing.
    const MAX_RAY: f32 = 2.0;
    let image = Vec2::from(depth.image.size().map(|side| side as f32));
    let bounds_at = |heights_mm: &[f32]| {
        let mut low = Vec2::MAX;
        let mut high = Vec2::MIN;
        for index in 0..(STEPS + 1) * (STEPS + 1) {
            let shares = Vec2::new((index % (STEPS + 1)) as f32, (index / (STEPS + 1)) as f32) / STEPS as f32;
            for height_mm in heights_mm {
                let point = pose.camera_from_shares(shares) + pose.up * *height_mm;
                let pixel = Vec2::from(
                    depth.lens.pixel((point.truncate() / point.z.max(1.0)).clamp_length_max(MAX_RAY).to_array()),
                );
                low = low.min(pixel);
                high = high.max(pixel);
            }
        }
        let low = (low - BLOCK_SIDE as f32).floor().max(Vec2::ZERO);
        let high = (high + BLOCK_SIDE as f32).ceil().min(image);
        low.cmplt(high).all().then_some((low, high))
    };
    bounds_at(&[0.0])?;
    bounds_at(&[lowest_mm, 0.0, MAX_ARM_HEIGHT_MM.min(MAX_ARM_HEIGHT_SHARE * pose.camera_height_mm())])
}
