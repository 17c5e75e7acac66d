//! Calibrates a glass table's camera or tracker from targets that a person touched.

use anyhow::{Result, ensure};
use glam::{DVec2, Vec2};
use tabletide_input::Lens;
use tabletide_sensing::{ImageCorners, corners_from_square};

use crate::fit::{Fit, fit_without_outliers, least_squares, miss_mm};

const MIN_TOUCHES: usize = 12;
/// The fit with lens distortion is used only if its error is below this share of the plain homography's, and that is
/// above `NEGLIGIBLE_ERROR_MM`.
const MAX_LENS_ERROR_SHARE: f32 = 0.7;
const NEGLIGIBLE_ERROR_MM: f32 = 0.5;
const ITERATIONS: usize = 10;
/// Pulls k2 and the lens's centre toward 0, since the touches may say little about them.
const REGULARISATION: f64 = 2e-3;

/// The table's corners and the lens, in the sensor's own coordinates.
#[derive(Debug, Clone, Copy)]
pub struct GlassCalibration {
    pub corners: ImageCorners,
    pub lens: Option<Lens>,
}

/// A homography's eight numbers, then k1, k2 and the lens's centre. It maps the table, from -1 to 1, to rays.
#[derive(Clone, Copy)]
struct Model([f64; 12]);

/// A guess at the lens of a camera with this resolution.
pub fn guessed_lens(image_px: [usize; 2]) -> Lens {
    let [width, height] = image_px.map(|side| side as f32);
    Lens { fx: width, fy: width, cx: (width - 1.0) / 2.0, cy: (height - 1.0) / 2.0, distortion: [0.0; 5] }
}

/// Each touch is a target in table space, and where the sensor saw it. `pinhole` is a guess at the sensor's lens.
pub fn fit_glass(touches: &[(Vec2, Vec2)], size_mm: [f32; 2], pinhole: Lens) -> Result<Fit<GlassCalibration>> {
    ensure!(
        touches.len() >= MIN_TOUCHES,
        "only {} targets were touched, and it takes {MIN_TOUCHES}\n  start again",
        touches.len()
    );
    let centred = |point: Vec2| centred(point, size_mm);
    let ray = |seen: Vec2| Vec2::from(pinhole.ray(seen.into()));
    let pairs = |touches: &[(Vec2, Vec2)]| {
        Vec::from_iter(touches.iter().map(|&(target, seen)| (centred(target), ray(seen).as_dvec2())))
    };
    let miss = |model: &Model, &(target, seen): &(Vec2, Vec2)| {
        miss_mm(|at| model.ray(centred(at)).as_vec2(), target, ray(seen))
    };
    let homography_only = fit_without_outliers(touches, |touches| Model::homography_only(&pairs(touches)), miss);
    let with_distortion = fit_without_outliers(touches, |touches| Model::with_distortion(&pairs(touches)), miss);
    let Fit { model, error_mm, worst_mm, dropped } = match (homography_only, with_distortion) {
        (Ok(homography_only), Ok(with_distortion))
            if homography_only.error_mm > NEGLIGIBLE_ERROR_MM
                && with_distortion.error_mm < MAX_LENS_ERROR_SHARE * homography_only.error_mm =>
        {
            with_distortion
        }
        (homography_only, with_distortion) => homography_only.or(with_distortion)?,
    };
    let pixel = |ray: DVec2| pinhole.pixel(ray.as_vec2().to_array());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| pixel(model.ray(corner.into())));
    let [.., k1, k2, x, y] = model.0;
    let [cx, cy] = pixel(DVec2::new(x, y));
    let lens = (k1 != 0.0).then_some(Lens { cx, cy, distortion: [k1 as f32, k2 as f32, 0.0, 0.0, 0.0], ..pinhole });
    Ok(Fit { model: GlassCalibration { corners: ImageCorners::new(corners)?, lens }, error_mm, worst_mm, dropped })
}

fn centred(point: Vec2, size_mm: [f32; 2]) -> DVec2 {
    (point / Vec2::from(size_mm) * 2.0 - 1.0).as_dvec2()
}

impl GlassCalibration {
    /// The point on the table that the sensor sees somewhere, in shares of the table's width and height.
    pub(crate) fn share_at(&self) -> impl Fn(Vec2) -> Vec2 {
        let straight = |pixel: [f32; 2]| Vec2::from(self.lens.map_or(pixel, |lens| lens.ray(pixel)));
        let square_from_image = corners_from_square(self.corners.given().map(straight)).inverse();
        move |seen| {
            let share = square_from_image * straight(seen.into()).as_dvec2().extend(1.0);
            (share.truncate() / share.z).as_vec2()
        }
    }
}

impl Model {
    fn ray(&self, DVec2 { x, y }: DVec2) -> DVec2 {
        let [a, b, c, d, e, f, g, h, k1, k2, centre_x, centre_y] = self.0;
        let centre = DVec2::new(centre_x, centre_y);
        let off_axis = DVec2::new(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + 1.0) - centre;
        let squared = off_axis.length_squared();
        centre + off_axis * (1.0 + (k1 + k2 * squared) * squared)
    }

    /// Fits a homography alone, with no distortion.
    fn homography_only(pairs: &[(DVec2, DVec2)]) -> Option<Self> {
        let equations = |&(DVec2 { x, y }, DVec2 { x: u, y: v }): &(DVec2, DVec2)| {
            [([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], u), ([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], v)]
        };
        let homography = least_squares(&Vec::from_iter(pairs.iter().flat_map(equations)))?;
        Some(Self(std::array::from_fn(|index| homography.get(index).copied().unwrap_or(0.0))))
    }

    /// Fits the distortion too, by Gauss-Newton iteration from the homography.
    fn with_distortion(pairs: &[(DVec2, DVec2)]) -> Option<Self> {
        const DERIVATIVE_STEP: f64 = 1e-6;
        let unit_step =
            |index: usize, value: f64| std::array::from_fn(|other| if other == index { value } else { 0.0 });
        (0..ITERATIONS).try_fold(Self::homography_only(pairs)?, |model, _| {
            let equations = |&(target, seen): &(DVec2, DVec2)| {
                let derivatives: [DVec2; 12] = std::array::from_fn(|index| {
                    (model.plus(unit_step(index, DERIVATIVE_STEP)).ray(target) - model.ray(target)) / DERIVATIVE_STEP
                });
                [0, 1].map(|axis| (derivatives.map(|slope| slope[axis]), (seen - model.ray(target))[axis]))
            };
            let regularisers =
                (9..12).map(|index| (unit_step(index, REGULARISATION), -REGULARISATION * model.0[index]));
            Some(model.plus(least_squares(&Vec::from_iter(pairs.iter().flat_map(equations).chain(regularisers)))?))
        })
    }

    fn plus(&self, step: [f64; 12]) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + step[index]))
    }
}
