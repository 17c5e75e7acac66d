//! Finds a sandbox in one depth image: its plane, and where the sand meets its walls.

mod outline;
mod wall;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Vec2, Vec3};
use tabletide_input::DepthImage;
use tabletide_sensing::{DepthCorners, median};

use crate::corners::{on_plane, rounded};
use crate::plane::Plane;
use crate::point_cloud::samples;
use outline::Rectangle;
use wall::Wall;

/// The samples are about 4 mm apart on a box that fills most of the view.
const SAMPLES_ACROSS: usize = 520;
/// Sand and rims are within this distance of the plane. The floor and people's heads are not.
const MAX_OFF_PLANE_MM: f32 = 320.0;
/// Where the search starts, in shares of the image. The middle may show a head or the floor, so there are several.
const SEEDS: [[f32; 2]; 5] = [[0.5, 0.5], [0.33, 0.5], [0.67, 0.5], [0.5, 0.3], [0.5, 0.7]];
const SEED_RADIUS_SHARE: f32 = 0.12;
/// Each round refines the plane, which makes the walls easier to find in the next.
const ROUNDS: usize = 3;
/// A real box's size differs by less in the last two rounds. Furniture that looks like a box does not converge.
const CONVERGED_MM: f32 = 30.0;
const MIN_SIDE_MM: f32 = 250.0;
/// This near to a wall, the camera mixes the wall's depth with the sand's.
const MARGIN_MM: f32 = 40.0;
/// The rim is level and the sand may not be, so the rim gives the plane's tilt. But a surface that is rougher than
/// this, or more tilted against the sand, is no rim.
const MAX_RIM_ROUGHNESS_MM: f32 = 8.0;
const MAX_RIM_TILT_RAD: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub struct DetectedSandbox {
    /// Clockwise from the image's top left. Height 0 is the sand's median.
    pub corners: DepthCorners,
    pub size_mm: [f32; 2],
    /// How many of the four walls rise above the sand. A side without a wall is put where the sand or the view ends.
    pub walls: usize,
}

pub fn find_sandbox(depth: &DepthImage) -> Result<DetectedSandbox> {
    find_sandbox_across(depth, &[])
}

/// Finds a sandbox of which other cameras see the rest. Each comes with the transform from its space to the first's.
pub fn find_sandbox_across(depth: &DepthImage, others: &[(&DepthImage, Affine3A)]) -> Result<DetectedSandbox> {
    let size = Vec2::from(depth.image.size().map(|side| side as f32));
    let seen: Vec<_> = samples(depth, depth.image.width().div_ceil(SAMPLES_ACROSS)).collect();
    ensure!(
        !seen.is_empty(),
        "the camera gives no depth readings\n  uncover its lens, and check its distance from the sand"
    );
    let mut points: Vec<Vec3> = seen.iter().map(|&(_, point)| point).collect();
    for (other, first_from_other) in others {
        let seen = samples(other, other.image.width().div_ceil(SAMPLES_ACROSS));
        points.extend(seen.map(|(_, point)| first_from_other.transform_point3(point)));
    }
    let from_seed = |seed: [f32; 2]| {
        let is_near = |pixel: Vec2| pixel.distance(size * Vec2::from(seed)) < SEED_RADIUS_SHARE * size.y;
        let near: Vec<Vec3> = seen.iter().filter(|(pixel, _)| is_near(*pixel)).map(|&(_, point)| point).collect();
        find_from_seed(&points, &near)
    };
    SEEDS.into_iter().find_map(from_seed).context(
        "the camera sees no sandbox\n  give it a view of all four walls, level the sand, and keep arms out of the box; \
         or drag the corners in the console",
    )
}

/// Fits a plane to the readings between four pixels, and returns the corners at which those pixels see it.
pub fn plane_within(depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<DepthCorners> {
    let quad = pixels.map(Vec2::from);
    let is_inside_of =
        |side: usize, pixel: Vec2| (quad[(side + 1) % 4] - quad[side]).perp_dot(pixel - quad[side]) > 0.0;
    let inside =
        samples(depth, 4).filter(|&(pixel, _)| (1..4).all(|side| is_inside_of(side, pixel) == is_inside_of(0, pixel)));
    let plane = Plane::fit_robust(inside.map(|(_, point)| point))
        .context("the camera has too few readings between those corners\n  move them onto the sand")?;
    on_plane(plane, depth, pixels)
}

/// A coordinate frame with x and y in a plane, and z as the height above it.
#[derive(Clone, Copy)]
struct PlaneFrame {
    plane: Plane,
    origin: Vec3,
    axes: [Vec3; 2],
}

impl PlaneFrame {
    fn new(plane: Plane, near: Vec3) -> Self {
        Self { plane, origin: near - plane.up * plane.height_of(near), axes: plane.axes() }
    }

    fn local(&self, point: Vec3) -> Vec3 {
        Vec2::from(self.axes.map(|axis| axis.dot(point - self.origin))).extend(self.plane.height_of(point))
    }

    fn in_camera(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes[0] * local.x + self.axes[1] * local.y + self.plane.up * local.z
    }
}

/// Finds the box around the points `seed`, which should be sand.
fn find_from_seed(points: &[Vec3], seed: &[Vec3]) -> Option<DetectedSandbox> {
    let [x, y, z] = [0, 1, 2].map(|axis| median(&mut Vec::from_iter(seed.iter().map(|point| point[axis]))));
    let middle = Vec3::new(x?, y?, z?);
    let around = points.iter().copied().filter(|point| point.distance(middle) < 1.5 * MAX_OFF_PLANE_MM);
    let mut frame = PlaneFrame::new(Plane::fit_robust(around.step_by(4))?, middle);
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let local: Vec<Vec3> =
            points.iter().map(|&point| frame.local(point)).filter(|point| point.z.abs() < MAX_OFF_PLANE_MM).collect();
        let (inner, walls) = fit_walls(&local, Rectangle::around_sand(&local)?);
        let plane = sand_plane(&frame, &local, &inner, &walls)?;
        let on_plane = |corner: Vec2| {
            let point = frame.in_camera(corner.extend(0.0));
            point - plane.up * plane.height_of(point)
        };
        let corners = rounded(inner.corners().map(on_plane)).ok()?;
        rounds.push(DetectedSandbox {
            corners,
            size_mm: corners.size_mm(),
            walls: walls.iter().filter(|wall| wall.is_standing).count(),
        });
        frame = PlaneFrame::new(plane, corners.points().iter().sum::<Vec3>() / 4.0);
    }
    let [.., before, found] = rounds[..] else { return None };
    let has_converged = Vec2::from(found.size_mm).abs_diff_eq(before.size_mm.into(), CONVERGED_MM);
    (has_converged && found.walls >= 3 && found.size_mm.iter().all(|&side| side >= MIN_SIDE_MM)).then_some(found)
}

/// Fits the rectangle to the walls. It iterates, because a wall shows better once its neighbours are known and the
/// rectangle's side is parallel to it.
fn fit_walls(points: &[Vec3], rough: Rectangle) -> (Rectangle, [Wall; 4]) {
    let mut rectangle = rough;
    let mut walls: [Wall; 4] = Default::default();
    for _ in 0..ROUNDS {
        let angle = median(&mut Vec::from_iter(walls.into_iter().flat_map(|wall| wall.slants_rad))).unwrap_or(0.0);
        rectangle.right = Vec2::from_angle(angle).rotate(rectangle.right);
        walls = [0, 1, 2, 3].map(|side| Wall::find(points, &rectangle, side));
        rectangle.distance_mm = walls.each_ref().map(|wall| wall.distance_mm);
    }
    (rectangle, walls)
}

/// The plane through the sand's median, parallel to the rim if there is one to be seen.
fn sand_plane(frame: &PlaneFrame, local: &[Vec3], inner: &Rectangle, walls: &[Wall; 4]) -> Option<Plane> {
    let inside = local.iter().step_by(3).filter(|point| inner.outside_mm(point.truncate()) < -MARGIN_MM);
    let sand: Vec<Vec3> = inside.map(|&point| frame.in_camera(point)).collect();
    let of_sand = Plane::fit_robust(sand.iter().copied())?;
    let rims = walls.each_ref().map(|wall| Vec::from_iter(wall.rim.iter().map(|&point| frame.in_camera(point))));
    let up = rim_plane(&rims).map(|rim| rim.up).filter(|up| up.angle_between(of_sand.up) < MAX_RIM_TILT_RAD);
    let up = up.unwrap_or(of_sand.up);
    // The median is weighted by the square of the distance, since a farther pixel covers more sand.
    let mut drops_mm: Vec<f32> = sand.iter().map(|&point| -up.dot(point)).collect();
    drops_mm.sort_by(f32::total_cmp);
    let mut remaining = drops_mm.iter().map(|mm| f64::from(mm * mm)).sum::<f64>() / 2.0;
    let halfway = drops_mm.into_iter().find(|mm| {
        remaining -= f64::from(mm * mm);
        remaining < 0.0
    });
    Some(Plane { up, camera_height_mm: halfway? })
}

/// The plane that most of at least two rims lie on. Arms rest on rims too, so this starts from the triple of points
/// whose plane has the most inliers, as RANSAC does.
fn rim_plane(rims: &[Vec<Vec3>; 4]) -> Option<Plane> {
    let is_on = |plane: &Plane, point: &Vec3| plane.height_of(*point).abs() < MAX_RIM_ROUGHNESS_MM;
    let all = rims.concat();
    let few: Vec<Vec3> = all.iter().copied().step_by(3).collect();
    let count = few.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let planes = triples
        .map(|triple| triple.map(|index| few[index]))
        .filter_map(|[a, b, c]| Some(Plane::through(a, (b - a).cross(c - a).try_normalize()?)));
    let best = planes.max_by_key(|plane| all.iter().filter(|point| is_on(plane, point)).count())?;
    let plane = Plane::fit_robust(all.iter().copied().filter(|point| is_on(&best, point)))?;
    let level_rims = rims.iter().filter(|rim| 2 * rim.iter().filter(|point| is_on(&plane, point)).count() > rim.len());
    (level_rims.count() >= 2).then_some(plane)
}
