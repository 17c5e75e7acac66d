//! A camera's or a tracker's view of a glass table, from targets that were touched.

use anyhow::{Result, ensure};
use glam::{DVec2, Vec2};
use tabletide_input::Lens;
use tabletide_sensing::ImageCorners;

use crate::fit::{Fit, least_squares, miss_mm, without_bad_points};

const LEAST_TOUCHES: usize = 12;
/// A lens is kept only if it leaves at most this share of the error, and there is an error to speak of.
const LENS_PAYS_SHARE: f32 = 0.7;
const LEAST_ERROR_MM: f32 = 0.5;
const ROUNDS: usize = 10;
/// Holds k2 and the lens's centre near 0, where the touches say little about them.
const RESTRAINT: f64 = 2e-3;

/// In the sensor's own coordinates.
#[derive(Debug, Clone, Copy)]
pub struct Glass {
    pub corners: ImageCorners,
    pub lens: Option<Lens>,
}

/// A homography's eight numbers, then k1, k2 and the lens's centre. It maps the table, from -1 to 1, to rays.
#[derive(Clone, Copy)]
struct Model([f64; 12]);

/// Each pair is a target in table space and where the sensor saw it. `pinhole` is a guess at its lens.
pub fn fit_glass(touches: &[(Vec2, Vec2)], size_mm: [f32; 2], pinhole: Lens) -> Result<Fit<Glass>> {
    ensure!(
        touches.len() >= LEAST_TOUCHES,
        "only {} targets were touched, and it takes {LEAST_TOUCHES}\n  start again",
        touches.len()
    );
    let centred = |point: Vec2| (point / Vec2::from(size_mm) * 2.0 - 1.0).as_dvec2();
    let ray = |seen: Vec2| Vec2::from(pinhole.ray(seen.into()));
    let pairs = |touches: &[(Vec2, Vec2)]| {
        Vec::from_iter(touches.iter().map(|&(target, seen)| (centred(target), ray(seen).as_dvec2())))
    };
    let miss = |model: &Model, &(target, seen): &(Vec2, Vec2)| {
        miss_mm(|at| model.ray(centred(at)).as_vec2(), target, ray(seen))
    };
    let flat = without_bad_points(touches, |touches| Model::flat(&pairs(touches)), miss);
    let bent = without_bad_points(touches, |touches| Model::bent(&pairs(touches)), miss);
    let Fit { model, error_mm, worst_mm, dropped } = match (flat, bent) {
        (Ok(flat), Ok(bent)) if flat.error_mm > LEAST_ERROR_MM && bent.error_mm < LENS_PAYS_SHARE * flat.error_mm => {
            bent
        }
        (flat, bent) => flat.or(bent)?,
    };
    let pixel = |ray: DVec2| pinhole.pixel(ray.as_vec2().to_array());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| pixel(model.ray(corner.into())));
    let [.., k1, k2, x, y] = model.0;
    let [cx, cy] = pixel(DVec2::new(x, y));
    let lens = (k1 != 0.0).then_some(Lens { cx, cy, distortion: [k1 as f32, k2 as f32, 0.0, 0.0, 0.0], ..pinhole });
    Ok(Fit { model: Glass { corners: ImageCorners::new(corners)?, lens }, error_mm, worst_mm, dropped })
}

impl Model {
    fn ray(&self, DVec2 { x, y }: DVec2) -> DVec2 {
        let [a, b, c, d, e, f, g, h, k1, k2, centre_x, centre_y] = self.0;
        let centre = DVec2::new(centre_x, centre_y);
        let off_axis = DVec2::new(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + 1.0) - centre;
        let squared = off_axis.length_squared();
        centre + off_axis * (1.0 + (k1 + k2 * squared) * squared)
    }

    fn flat(pairs: &[(DVec2, DVec2)]) -> Option<Self> {
        let equations = |&(DVec2 { x, y }, DVec2 { x: u, y: v }): &(DVec2, DVec2)| {
            [([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], u), ([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], v)]
        };
        let homography = least_squares(&Vec::from_iter(pairs.iter().flat_map(equations)))?;
        Some(Self(std::array::from_fn(|index| homography.get(index).copied().unwrap_or(0.0))))
    }

    /// Gauss-Newton, from the flat one.
    fn bent(pairs: &[(DVec2, DVec2)]) -> Option<Self> {
        const NUDGE: f64 = 1e-6;
        let only = |index: usize, value: f64| std::array::from_fn(|other| if other == index { value } else { 0.0 });
        (0..ROUNDS).try_fold(Self::flat(pairs)?, |model, _| {
            let equations = |&(target, seen): &(DVec2, DVec2)| {
                let slopes: [DVec2; 12] = std::array::from_fn(|index| {
                    (model.plus(only(index, NUDGE)).ray(target) - model.ray(target)) / NUDGE
                });
                [0, 1].map(|axis| (slopes.map(|slope| slope[axis]), (seen - model.ray(target))[axis]))
            };
            let restraints = (9..12).map(|index| (only(index, RESTRAINT), -RESTRAINT * model.0[index]));
            Some(model.plus(least_squares(&Vec::from_iter(pairs.iter().flat_map(equations).chain(restraints)))?))
        })
    }

    fn plus(&self, step: [f64; 12]) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + step[index]))
    }
}
