//! Converts the lens models of the Orbbec SDK to ours.

use crate::Lens;

const NO_DISTORTION: i32 = 0;
const FISHEYE: i32 = 5;
/// The fit looks at rays in steps of this size.
const RAY_STEP: f64 = 0.01;

/// `pinhole` is fx, fy, cx and cy. `distortion` is k1 to k6, p1 and p2, for the SDK's `model`.
///
/// A Femto's lens is a ratio of two polynomials, and a wide colour camera's is a fisheye. Ours is one polynomial, so that
/// is fitted to them over an image of this width.
pub fn orbbec_lens([fx, fy, cx, cy]: [f32; 4], distortion: [f32; 8], model: i32, width: usize) -> Lens {
    let [k1, k2, k3, k4, k5, k6, p1, p2] = distortion.map(f64::from);
    let reach = 0.6 * width as f64 / f64::from(fx);
    let rational = |r: f64| {
        let polynomial = |a: f64, b: f64, c: f64| 1.0 + r * r * (a + r * r * (b + r * r * c));
        polynomial(k1, k2, k3) / polynomial(k4, k5, k6)
    };
    let fisheye = |r: f64| {
        let angle = libm::atan(r);
        let square = angle * angle;
        angle * (1.0 + square * (k1 + square * (k2 + square * (k3 + square * k4)))) / r
    };
    let ([k1, k2, k3], [p1, p2]) = match model {
        NO_DISTORTION => Default::default(),
        FISHEYE => (fit(fisheye, reach), [0.0; 2]),
        _ if [k4, k5, k6] == [0.0; 3] => ([k1, k2, k3], [p1, p2]),
        _ => (fit(rational, reach), [p1, p2]),
    };
    Lens { fx, fy, cx, cy, distortion: [k1, k2, p1, p2, k3].map(|part| part as f32) }
}

/// The k1, k2 and k3 that come nearest to a radial scale, for the rays that it bends to less than `reach`.
fn fit(scale: impl Fn(f64) -> f64, reach: f64) -> [f64; 3] {
    let mut normal = glam::DMat3::ZERO;
    let mut values = glam::DVec3::ZERO;
    for r in (1..200).map(|step| f64::from(step) * RAY_STEP).take_while(|&r| r * scale(r) < reach) {
        let terms = r * r * r * glam::DVec3::new(1.0, r * r, r * r * r * r);
        normal += glam::DMat3::from_cols(terms * terms.x, terms * terms.y, terms * terms.z);
        values += terms * r * (scale(r) - 1.0);
    }
    (normal.inverse() * values).into()
}

#[test]
fn a_rational_lens_of_a_time_of_flight_camera_is_matched_to_half_a_pixel() {
    let [k1, k2, k3, k4, k5, k6] = [5.3, 3.4, 0.17, 5.63, 5.17, 0.92];
    let lens = orbbec_lens([504.0, 504.0, 320.0, 288.0], [k1, k2, k3, k4, k5, k6, 0.0, 0.0], 4, 640);
    for x in (1..16).map(|step| 0.05 * step as f32) {
        let r2 = x * x;
        let exact =
            320.0 + 504.0 * x * (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        assert!((lens.pixel([x, 0.0])[0] - exact).abs() < 0.5, "{x}: {exact} {lens:?}");
    }
}
