//! Turns the raw values of a Kinect for Xbox 360, which are disparities, into millimetres.

use crate::{BadImage, DepthImage, Image, Lens};

pub const KINECT_IMAGE_PX: [usize; 2] = [640, 480];
/// The camera reads nothing that is farther, and its highest raw value means no reading.
const MAX_MM: f32 = 10_000.0;

/// The numbers that each Kinect holds about itself. It compares its dots with those on a reference plane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KinectCalibration {
    /// The distance between the emitter and the camera.
    pub baseline_cm: f32,
    pub reference_distance_cm: f32,
    /// The width on the reference plane of one of the sensor's pixels, which are half as wide as the image's.
    pub reference_pixel_cm: f32,
    /// The disparity of the reference plane, in the sensor's pixels.
    pub reference_shift: f32,
}

impl KinectCalibration {
    /// For recordings and libraries that do not give the camera's own.
    pub const TYPICAL: Self =
        Self { baseline_cm: 7.5, reference_distance_cm: 120.0, reference_pixel_cm: 0.1042, reference_shift: 200.0 };

    /// `raw` has the 11-bit values, as little-endian `u16`s.
    pub fn depth_image(&self, raw: &[u8]) -> Result<DepthImage, BadImage> {
        let table: Vec<u16> = (0..2047).map(|raw| self.millimetres(raw)).collect();
        let depth = |bytes| table.get(usize::from(u16::from_le_bytes(bytes))).copied().unwrap_or(0);
        let focal = self.reference_distance_cm / (2.0 * self.reference_pixel_cm);
        let [cx, cy] = KINECT_IMAGE_PX.map(|side| (side - 1) as f32 / 2.0);
        let lens = Lens { fx: focal, fy: focal, cx, cy, distortion: [0.0; 5] };
        DepthImage::new(Image::from_rows(KINECT_IMAGE_PX, 0, raw, depth)?, lens, 1.0)
    }

    /// A raw value counts quarters of a pixel, and is 3/8 of a pixel above the true disparity.
    fn millimetres(&self, raw: u16) -> u16 {
        let shift_cm = (f32::from(raw) / 4.0 - self.reference_shift - 0.375) * self.reference_pixel_cm;
        let mm = 10.0 * self.reference_distance_cm * self.baseline_cm / (self.baseline_cm - shift_cm);
        if (0.0..MAX_MM).contains(&mm) { mm.round() as u16 } else { 0 }
    }
}

#[test]
fn typical_values_agree_with_the_curve_that_the_openkinect_project_measured() {
    for raw in [500, 650, 750, 850] {
        let measured_mm = 1000.0 / (3.330_95 - 0.003_071_1 * f32::from(raw));
        let mm = f32::from(KinectCalibration::TYPICAL.millimetres(raw));
        assert!((mm / measured_mm - 1.0).abs() < 0.06, "{raw}: {mm} {measured_mm}");
    }
    assert_eq!([1100, 2046].map(|raw| KinectCalibration::TYPICAL.millimetres(raw)), [0, 0]);
}
