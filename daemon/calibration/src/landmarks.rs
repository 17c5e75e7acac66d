//! The steps in depth around a sandbox, such as the edges of its rim. While they stay at the same pixels, the camera has
//! not moved, and that is far quicker to check than to find the walls again.

use glam::IVec2;
use tabletide_input::DepthImage;
use tabletide_protocol::ring;
use tabletide_sensing::DepthCorners;

use crate::corners::pixels_of;

/// Steps are looked for along one row and one column in this many.
const LINE_STRIDE: usize = 4;
const MIN_STEP_MM: f32 = 20.0;
/// A step is probed this far to each side, so it has moved once it is off by more.
const REACH_MM: f32 = 4.0;
/// Edges are ragged, so a few steps always seem to move. More do even if the camera only turns about its axis.
const MAX_MOVED_SHARE: f32 = 0.25;
/// Two readings of one surface differ by less than this share of its distance.
const NOISE_SHARE: f32 = 0.02;
const MIN_STEPS: usize = 20;

/// The pixels on the two sides of a step, each with its reading.
type Step = [(IVec2, u16); 2];

#[derive(Debug, Clone)]
pub struct Landmarks {
    /// Those along rows and those along columns, because an edge that slides along itself looks the same.
    steps: [Vec<Step>; 2],
}

impl Landmarks {
    pub fn around(walls: &DepthCorners, depth: &DepthImage) -> Self {
        let sand = pixels_of(walls, &depth.lens);
        let reach_px = (REACH_MM * depth.lens.fx / walls.points()[0].z).round().max(1.0) as i32;
        let steps_along = |along: IVec2| {
            let size = IVec2::from(depth.image.size().map(|side| side as i32));
            let lines = (0..size.dot(1 - along)).step_by(LINE_STRIDE);
            let pixels = lines.flat_map(|line| (0..size.dot(along)).map(move |at| along * at + (1 - along) * line));
            let step_at = |pixel: IVec2| {
                let side = |px: i32| Some((pixel + along * px, reading(depth, pixel + along * px)?));
                let (_, here) = side(0)?;
                let (_, next) = side(1)?;
                let step = [side(-reach_px)?, side(1 + reach_px)?];
                let height = step[0].1.abs_diff(step[1].1);
                let is_abrupt = f32::from(height) * depth.unit_mm > MIN_STEP_MM && here.abs_diff(next) > height / 3;
                (is_abrupt && !ring::contains(&sand, pixel.as_vec2().into())).then_some(step)
            };
            pixels.filter_map(step_at).collect()
        };
        Self { steps: [IVec2::X, IVec2::Y].map(steps_along) }
    }

    /// False if the camera may have moved, and also if there are too few steps to tell.
    pub fn are_in_place(&self, depth: &DepthImage) -> bool {
        self.steps.iter().all(|steps| {
            let seen = Vec::from_iter(steps.iter().filter_map(|&step| has_moved(step, depth)));
            let moved = seen.iter().filter(|&&has_moved| has_moved).count();
            seen.len() >= MIN_STEPS.max(steps.len() / 4) && moved as f32 <= MAX_MOVED_SHARE * seen.len() as f32
        })
    }
}

/// Whether both pixels now lie on one side of the step. `None` if either shows something else, such as a person.
fn has_moved(step: Step, depth: &DepthImage) -> Option<bool> {
    let within = |then: u16| (step[0].1.abs_diff(step[1].1) / 3).min((f32::from(then) * NOISE_SHARE) as u16);
    let [first, second] = step.map(|(pixel, _)| {
        let now = reading(depth, pixel)?;
        step.iter().position(|&(_, then)| now.abs_diff(then) <= within(then))
    });
    Some([first?, second?] != [0, 1])
}

fn reading(depth: &DepthImage, pixel: IVec2) -> Option<u16> {
    let row = usize::try_from(pixel.y).ok().filter(|&row| row < depth.image.height())?;
    depth.image.row(row).get(usize::try_from(pixel.x).ok()?).copied().filter(|&reading| reading > 0)
}
