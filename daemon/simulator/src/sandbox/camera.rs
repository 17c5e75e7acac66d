//! Ray-casts the true depth of each pixel, for a camera that hangs a little crooked over the box.

use std::ops::Range;

use glam::{EulerRot, Mat3, Vec2, Vec3};
use tabletide_input::Lens;

use super::sand::{Change, Sand};
use super::setup::{Mount, SandboxSetup};
use crate::capsule::Capsule;
use crate::table_edge::to_edge;

/// The calibration disc is the size of a CD.
pub(super) const DISC_RADIUS_MM: f32 = 60.0;
const RIM_MM: f32 = 160.0;
const RIM_WIDTH_MM: f32 = 45.0;
const ROOM_FLOOR_MM: f32 = -780.0;
/// No sand is higher or lower than this.
const MAX_SAND_OFFSET_MM: f32 = 280.0;
const MIN_EYE_HEIGHT_MM: f32 = 800.0;

/// The true depth of each pixel.
pub(super) struct View<'a> {
    pub depths: &'a [f32],
    /// The same without the arms, the props and the disc.
    pub bare: &'a [f32],
}

pub(super) struct Camera {
    /// The height of the box's rim, which is 0 on a bare table.
    pub rim_mm: f32,
    pub lens: Lens,
    /// The camera's position in table space, with z as height.
    pub eye: Vec3,
    table_from_camera: Mat3,
    image_px: [usize; 2],
    /// Each pixel's ray in table space, scaled to one millimetre of depth.
    rays: Vec<Vec3>,
    /// The depth at which each ray reaches the plane of a wall.
    walls: Vec<f32>,
    /// The depths of the sand and the box alone. Only the part that has changed is cast again.
    bare: Vec<f32>,
    /// The depths with the arms, the props and the disc.
    depths: Vec<f32>,
}

impl Camera {
    pub fn new(
        &SandboxSetup { size_mm, image_px, distortion, askew_rad: [x, y, z], mount, station, is_bare, .. }: &SandboxSetup,
    ) -> Self {
        let size_mm = Vec2::from(size_mm);
        let [width, height] = image_px;
        let focal = mount.map_or((width as f32 * 0.5).min(height as f32 * 0.885), |mount| mount.focal_px);
        let lens = Lens { fx: focal, fy: focal, cx: width as f32 * 0.503, cy: height as f32 * 0.496, distortion };
        let overhead = Mount {
            distance_mm: (size_mm.x / station.count as f32).max(size_mm.y / 0.75).max(MIN_EYE_HEIGHT_MM),
            tilt_rad: 0.0,
            focal_px: focal,
        };
        let Mount { distance_mm, tilt_rad, .. } = mount.unwrap_or(overhead);
        let swing = Mat3::from_rotation_x(-tilt_rad);
        let eye = (size_mm * Vec2::new(station.share(0.52), 0.485)).extend(0.0) + swing * Vec3::Z * distance_mm;
        let turn = if station.is_turned() { -1.0 } else { 1.0 };
        let table_from_camera =
            swing * Mat3::from_diagonal(Vec3::new(turn, turn, -1.0)) * Mat3::from_euler(EulerRot::XYZ, x, y, z);
        let ray = |index: usize| {
            table_from_camera * Vec2::from(lens.ray([(index % width) as f32, (index / width) as f32])).extend(1.0)
        };
        let rays: Vec<Vec3> = (0..width * height).map(ray).collect();
        let rim_mm = if is_bare { 0.0 } else { RIM_MM };
        // A ray that comes down to the rim before it is over the box never gets in.
        let wall = |ray: &Vec3| {
            let is_shut_out = (eye + ray * (rim_mm - eye.z) / ray.z).y > size_mm.y && eye.y > size_mm.y;
            if is_shut_out { 0.0 } else { to_edge(eye.truncate(), ray.truncate(), size_mm) }
        };
        let walls = rays.iter().map(wall).collect();
        let bare = vec![0.0; width * height];
        Self { rim_mm, lens, eye, table_from_camera, image_px, rays, walls, bare, depths: Vec::new() }
    }

    pub fn camera_from_table(&self, point: Vec3) -> Vec3 {
        self.table_from_camera.transpose() * (point - self.eye)
    }

    pub fn render(&mut self, sand: &mut Sand, occluders: &[Capsule], disc: Option<Vec3>) -> View<'_> {
        match sand.take_change() {
            Some(Change::Reshaped { highest_mm }) => {
                for (depth, ray) in self.bare.iter_mut().zip(&self.rays) {
                    *depth = (highest_mm - self.eye.z) / ray.z;
                }
                self.cast_sand(sand, self.image_px.map(|side| 0..side), Vec2::MIN, Vec2::MAX);
            }
            Some(Change::Moved { low, high }) => {
                let pixels = self.pixels_of(low.extend(-MAX_SAND_OFFSET_MM), high.extend(MAX_SAND_OFFSET_MM));
                self.cast_sand(sand, pixels, low, high);
            }
            None => {}
        }
        self.depths.clone_from(&self.bare);
        for occluder in occluders {
            // Short pieces have far smaller boxes than a long slanting capsule has.
            let pieces = (occluder.from.distance(occluder.to) / 100.0).ceil().max(1.0);
            for piece in 0..pieces as usize {
                let [from, to] = [0.0, 1.0].map(|end| occluder.from.lerp(occluder.to, (piece as f32 + end) / pieces));
                let pixels = self.pixels_of(from.min(to) - occluder.radius_mm, from.max(to) + occluder.radius_mm);
                for index in indices(pixels, self.image_px[0]) {
                    if let Some(depth) = hit(occluder, self.eye, self.rays[index]) {
                        self.depths[index] = self.depths[index].min(depth);
                    }
                }
            }
        }
        if let Some(centre) = disc {
            for index in indices(self.pixels_of(centre - DISC_RADIUS_MM, centre + DISC_RADIUS_MM), self.image_px[0]) {
                let depth = (centre.z - self.eye.z) / self.rays[index].z;
                if (self.eye + self.rays[index] * depth).distance(centre) < DISC_RADIUS_MM {
                    self.depths[index] = self.depths[index].min(depth);
                }
            }
        }
        View { depths: &self.depths, bare: &self.bare }
    }

    /// The point in table space that each pixel showed in the last view.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.rays.iter().zip(&self.depths).map(|(&ray, &depth)| self.eye + ray * depth)
    }

    /// Clears the pixels that showed a capsule in the last view.
    pub fn black_out(&self, capsule: &Capsule, readings: &mut [u16]) {
        let Capsule { from, to, radius_mm } = *capsule;
        for index in indices(self.pixels_of(from.min(to) - radius_mm, from.max(to) + radius_mm), self.image_px[0]) {
            if hit(capsule, self.eye, self.rays[index]) == Some(self.depths[index]) {
                readings[index] = 0;
            }
        }
    }

    /// Marches the rays that end between `low` and `high` from where they end now to the sand. The rays of a row advance
    /// together, which is faster, because each step of one ray depends on its previous step.
    fn cast_sand(&mut self, sand: &Sand, [columns, rows]: [Range<usize>; 2], low: Vec2, high: Vec2) {
        let mut marching = Vec::new();
        for y in rows {
            marching.clear();
            for index in indices([columns.clone(), y..y + 1], self.image_px[0]) {
                let end = (self.eye + self.rays[index] * self.bare[index]).truncate();
                if end.cmpge(low).all() && end.cmple(high).all() {
                    marching.push(index);
                }
            }
            // Closing half of the gap at a time never steps through a slope that sand can have.
            for _ in 0..40 {
                marching.retain(|&index| {
                    let ray = self.rays[index];
                    let depth = &mut self.bare[index];
                    let point = self.eye + ray * *depth;
                    let gap = point.z - sand.height_at(point.truncate().into());
                    *depth += gap * 0.55;
                    let wall = self.walls[index];
                    if *depth >= wall {
                        *depth = depth_past_sand(self.eye, ray, wall, sand.size_mm, self.rim_mm);
                        return false;
                    }
                    gap.abs() >= 0.05
                });
            }
        }
    }

    /// The columns and rows in which the bounding box from `low` to `high` can show.
    fn pixels_of(&self, low: Vec3, high: Vec3) -> [Range<usize>; 2] {
        let mut first = Vec2::MAX;
        let mut last = Vec2::MIN;
        for corner in 0..8 {
            let point = self.camera_from_table(Vec3::from(
                [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] }),
            ));
            let pixel =
                Vec2::from(self.lens.pixel((point.truncate() / point.z.max(1.0)).clamp_length_max(1.3).to_array()));
            first = first.min(pixel);
            last = last.max(pixel);
        }
        // A distorted box bulges between its corners.
        let slack = 2.0 + (last - first) * self.lens.distortion[0].abs();
        [0, 1].map(|axis| (first - slack)[axis] as usize..((last + slack)[axis] as usize).min(self.image_px[axis]))
    }
}

/// A ray that has left the box hits a wall, the rim, the box's outside or the room's floor.
fn depth_past_sand(eye: Vec3, ray: Vec3, wall: f32, size_mm: Vec2, rim_mm: f32) -> f32 {
    let depth_at = |height_mm: f32| (height_mm - eye.z) / ray.z;
    let at_rim = (eye + ray * depth_at(rim_mm)).truncate();
    match (-at_rim).max(at_rim - size_mm).max_element() {
        ..=0.0 => wall,
        ..=RIM_WIDTH_MM => depth_at(rim_mm),
        _ if at_rim.y > size_mm.y && ray.y < 0.0 => {
            depth_at(ROOM_FLOOR_MM).min((size_mm.y + RIM_WIDTH_MM - eye.y) / ray.y)
        }
        _ => depth_at(ROOM_FLOOR_MM),
    }
}

fn indices([columns, rows]: [Range<usize>; 2], width: usize) -> impl Iterator<Item = usize> {
    rows.flat_map(move |y| columns.clone().map(move |x| y * width + x))
}

/// The depth at which a ray hits a capsule. The capsule is taken as a ball at its point nearest the ray.
pub(super) fn hit(capsule: &Capsule, eye: Vec3, ray: Vec3) -> Option<f32> {
    let from = capsule.from - eye;
    let along = capsule.to - capsule.from;
    let radius_squared = capsule.radius_mm * capsule.radius_mm;
    // Most rays miss the capsule's whole line, which takes no division to find out.
    if ray.dot(along.cross(from)).powi(2) > radius_squared * ray.cross(along).length_squared() {
        return None;
    }
    let per_squared = ray.length_squared().recip();
    let across_ray = |vector: Vec3| vector - ray * (vector.dot(ray) * per_squared);
    let share =
        (-across_ray(from).dot(across_ray(along)) / across_ray(along).length_squared().max(1e-6)).clamp(0.0, 1.0);
    let centre = from + along * share;
    let inside = radius_squared - across_ray(centre).length_squared();
    (inside > 0.0).then(|| centre.dot(ray) * per_squared - (inside * per_squared).sqrt())
}
