//! Aligns the picture of a colour camera with a depth image.

use glam::{Affine3A, Vec2};

use crate::{DepthImage, Image, Lens};

/// The colour camera beside a depth camera.
#[derive(Debug, Clone, Copy)]
pub struct ColourCamera {
    pub lens: Lens,
    /// In millimetres.
    pub from_depth_camera: Affine3A,
}

impl ColourCamera {
    /// For each depth pixel, the brightness of its point in `picture`.
    pub fn align(&self, depth: &DepthImage, picture: &Image<u8>) -> Image<u8> {
        aligned_by(depth, picture, |pixel, reading| {
            let ray = Vec2::from(depth.lens.ray(pixel.map(|part| part as f32))).extend(1.0);
            let point = self.from_depth_camera.transform_point3(ray * f32::from(reading) * depth.unit_mm);
            Some(self.lens.pixel([point.x / point.z, point.y / point.z]).map(|part| part.round() as i32))
        })
    }
}

/// `locate` gives the pixel of `picture` for a depth pixel and its reading. Where there is none, the result is 0.
pub fn aligned_by(
    depth: &DepthImage,
    picture: &Image<u8>,
    locate: impl Fn([usize; 2], u16) -> Option<[i32; 2]>,
) -> Image<u8> {
    let width = depth.image.width();
    let mut aligned = Image::new(depth.image.size()).expect("the depth image has this size");
    for (index, (out, &reading)) in aligned.pixels_mut().iter_mut().zip(depth.image.pixels()).enumerate() {
        let at = (reading > 0).then(|| locate([index % width, index / width], reading)).flatten();
        let inside =
            at.map(|at| at.map(|part| part as usize)).filter(|&[x, y]| x < picture.width() && y < picture.height());
        *out = inside.map_or(0, |[x, y]| picture.row(y)[x]);
    }
    aligned
}

/// The brightness of a red, a green and a blue.
pub fn luma(rgb: [u8; 3]) -> u8 {
    let [red, green, blue] = rgb.map(u32::from);
    ((77 * red + 150 * green + 29 * blue) >> 8) as u8
}
