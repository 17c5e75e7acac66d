//! Finds a sandbox in one depth image: its plane, and where the sand meets its walls.

mod outline;
mod wall;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};
use tabletide_input::DepthImage;
use tabletide_sensing::{DepthCorners, median};

use crate::cloud::{Plane, samples};
use crate::corners::{on_plane, tidy};
use outline::Rectangle;
use wall::Wall;

/// About 4 mm apart, on a box that fills most of the view.
const SAMPLES_ACROSS: usize = 520;
/// Sand and rims are within this of the plane. Floors and heads are not.
const REACH_MM: f32 = 320.0;
/// Where to look first, in shares of the image, in case the middle shows a head or the floor.
const SEEDS: [[f32; 2]; 5] = [[0.5, 0.5], [0.33, 0.5], [0.67, 0.5], [0.5, 0.3], [0.5, 0.7]];
const SEED_RADIUS_SHARE: f32 = 0.12;
/// Each round has a truer plane, over which the walls stand straighter.
const ROUNDS: usize = 3;
/// A real box is the same in the last two, and furniture that happens to look like one is not.
const SETTLED_MM: f32 = 30.0;
const LEAST_SIDE_MM: f32 = 250.0;
/// This near to a wall the camera mixes it with the sand.
const MARGIN_MM: f32 = 40.0;
/// A rim is level, and sand is not. But what is rougher or more tilted than this is something else.
const ROUGHEST_RIM_MM: f32 = 8.0;
const MOST_RIM_TILT_RAD: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub struct Sandbox {
    /// From the image's top left, clockwise. Height 0 is the sand's median.
    pub corners: DepthCorners,
    pub size_mm: [f32; 2],
    /// How many of the four stand clear of the sand. A side without one is where the sand, or the view, ends.
    pub walls: usize,
}

pub fn find_sandbox(depth: &DepthImage) -> Result<Sandbox> {
    let size = Vec2::from(depth.image.size().map(|side| side as f32));
    let seen: Vec<_> = samples(depth, depth.image.width().div_ceil(SAMPLES_ACROSS)).collect();
    let points: Vec<Vec3> = seen.iter().map(|&(_, point)| point).collect();
    let from_seed = |seed: [f32; 2]| {
        let is_near = |pixel: Vec2| pixel.distance(size * Vec2::from(seed)) < SEED_RADIUS_SHARE * size.y;
        let near: Vec<Vec3> = seen.iter().filter(|(pixel, _)| is_near(*pixel)).map(|&(_, point)| point).collect();
        grow(&points, &near)
    };
    SEEDS.into_iter().find_map(from_seed).context(
        "the camera sees no sandbox\n  give it a view of all four walls, level the sand, and keep arms out of the box; \
         or drag the corners in the console",
    )
}

/// Corners at four pixels, on the plane of most of what is between them.
pub fn plane_within(depth: &DepthImage, pixels: [[f32; 2]; 4]) -> Result<DepthCorners> {
    let quad = pixels.map(Vec2::from);
    let turn = |side: usize, pixel: Vec2| (quad[(side + 1) % 4] - quad[side]).perp_dot(pixel - quad[side]) > 0.0;
    let inside = samples(depth, 4).filter(|&(pixel, _)| (1..4).all(|side| turn(side, pixel) == turn(0, pixel)));
    let plane = Plane::of_most(inside.map(|(_, point)| point))
        .context("the camera has too few readings between those corners\n  move them onto the sand")?;
    on_plane(plane, depth, pixels)
}

/// A plane, with x and y on it.
#[derive(Clone, Copy)]
struct Frame {
    plane: Plane,
    origin: Vec3,
    axes: [Vec3; 2],
}

impl Frame {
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

fn grow(points: &[Vec3], seed: &[Vec3]) -> Option<Sandbox> {
    let [x, y, z] = [0, 1, 2].map(|axis| median(&mut Vec::from_iter(seed.iter().map(|point| point[axis]))));
    let middle = Vec3::new(x?, y?, z?);
    let around = points.iter().copied().filter(|point| point.distance(middle) < 1.5 * REACH_MM);
    let mut frame = Frame::new(Plane::of_most(around.step_by(4))?, middle);
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let local: Vec<Vec3> =
            points.iter().map(|&point| frame.local(point)).filter(|point| point.z.abs() < REACH_MM).collect();
        let (inner, walls) = between_walls(&local, Rectangle::around_sand(&local)?);
        let plane = level(&frame, &local, &inner, &walls)?;
        let on_plane = |corner: Vec2| {
            let point = frame.in_camera(corner.extend(0.0));
            point - plane.up * plane.height_of(point)
        };
        let corners = tidy(inner.corners().map(on_plane)).ok()?;
        rounds.push(Sandbox {
            corners,
            size_mm: corners.size_mm(),
            walls: walls.iter().filter(|wall| wall.stands).count(),
        });
        frame = Frame::new(plane, corners.points().iter().sum::<Vec3>() / 4.0);
    }
    let [.., before, found] = rounds[..] else { return None };
    let is_settled = Vec2::from(found.size_mm).abs_diff_eq(before.size_mm.into(), SETTLED_MM);
    (is_settled && found.walls >= 3 && found.size_mm.iter().all(|&side| side >= LEAST_SIDE_MM)).then_some(found)
}

/// Each wall shows better once its neighbours are known, and its side runs along it.
fn between_walls(points: &[Vec3], rough: Rectangle) -> (Rectangle, [Wall; 4]) {
    (0..ROUNDS).fold((rough, Default::default()), |(rough, walls): (_, [Wall; 4]), _| {
        let turn = median(&mut Vec::from_iter(walls.into_iter().flat_map(|wall| wall.turns))).unwrap_or(0.0);
        let turned = Rectangle { right: Vec2::from_angle(turn).rotate(rough.right), ..rough };
        let walls = [0, 1, 2, 3].map(|side| Wall::find(points, &turned, side));
        (Rectangle { reach_mm: walls.each_ref().map(|wall| wall.reach_mm), ..turned }, walls)
    })
}

/// The plane through the sand's median, parallel to the rim if there is one to be seen.
fn level(frame: &Frame, local: &[Vec3], inner: &Rectangle, walls: &[Wall; 4]) -> Option<Plane> {
    let inside = local.iter().step_by(3).filter(|point| inner.outside_mm(point.truncate()) < -MARGIN_MM);
    let sand: Vec<Vec3> = inside.map(|&point| frame.in_camera(point)).collect();
    let of_sand = Plane::of_most(sand.iter().copied())?;
    let rims = walls.each_ref().map(|wall| Vec::from_iter(wall.rim.iter().map(|&point| frame.in_camera(point))));
    let up = rim_plane(&rims).map(|rim| rim.up).filter(|up| up.angle_between(of_sand.up) < MOST_RIM_TILT_RAD);
    let up = up.unwrap_or(of_sand.up);
    // A pixel covers more of the sand the farther away that is.
    let mut drops_mm: Vec<f32> = sand.iter().map(|&point| -up.dot(point)).collect();
    drops_mm.sort_by(f32::total_cmp);
    let mut left = drops_mm.iter().map(|mm| f64::from(mm * mm)).sum::<f64>() / 2.0;
    let halfway = drops_mm.into_iter().find(|mm| {
        left -= f64::from(mm * mm);
        left < 0.0
    });
    Some(Plane { up, eye_mm: halfway? })
}

/// The plane that most of two rims or more lie on. Arms lie on them too, so every few points are tried as a start.
fn rim_plane(rims: &[Vec<Vec3>; 4]) -> Option<Plane> {
    let is_on = |plane: &Plane, point: &Vec3| plane.height_of(*point).abs() < ROUGHEST_RIM_MM;
    let all = rims.concat();
    let few: Vec<Vec3> = all.iter().copied().step_by(3).collect();
    let count = few.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let planes = triples
        .map(|triple| triple.map(|index| few[index]))
        .filter_map(|[a, b, c]| Some(Plane::through(a, (b - a).cross(c - a).try_normalize()?)));
    let best = planes.max_by_key(|plane| all.iter().filter(|point| is_on(plane, point)).count())?;
    let plane = Plane::of_most(all.iter().copied().filter(|point| is_on(&best, point)))?;
    let level_rims = rims.iter().filter(|rim| 2 * rim.iter().filter(|point| is_on(&plane, point)).count() > rim.len());
    (level_rims.count() >= 2).then_some(plane)
}
