//! A simulated projector, which hangs well off to one side of the box and is aimed at its middle.

use glam::{EulerRot, Mat3, Vec2, Vec3};

/// The picture's width and height at a distance of 1. Over a longer table it is less high.
const PICTURE_SIZE: Vec2 = Vec2::new(0.8, 0.6);

/// The true projector, against which a calibration can be checked.
#[derive(Debug, Clone, Copy)]
pub struct Projector {
    pub(super) eye: Vec3,
    picture_size: Vec2,
    /// Its columns are right, down and ahead.
    table_from_projector: Mat3,
}

impl Projector {
    pub(super) fn beside(size_mm: Vec2) -> Self {
        Self::aimed(Self::usual_place(size_mm), size_mm, PICTURE_SIZE.min(PICTURE_SIZE.x * size_mm / size_mm.x))
    }

    pub fn usual_place(size_mm: Vec2) -> Vec3 {
        (size_mm * Vec2::new(0.15, -0.1)).extend(1.45 * size_mm.x.max(size_mm.y / 0.75))
    }

    /// A projector at `eye` that is aimed at the table's middle, and whose picture holds the table with a margin.
    pub fn at(eye: Vec3, size_mm: Vec2) -> Self {
        let aimed = Self::aimed(eye, size_mm, Vec2::ONE);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| (corner * size_mm).extend(0.0));
        let reach =
            corners.into_iter().fold(Vec2::ZERO, |reach, corner| reach.max((aimed.place_of(corner) - 0.5).abs()));
        Self { picture_size: 2.2 * reach, ..aimed }
    }

    fn aimed(eye: Vec3, size_mm: Vec2, picture_size: Vec2) -> Self {
        let ahead = ((size_mm / 2.0).extend(0.0) - eye).normalize();
        let right = Vec3::X.reject_from(ahead).normalize();
        Self { eye, picture_size, table_from_projector: Mat3::from_cols(right, right.cross(ahead), ahead) }
    }

    /// The matrix that a perfect calibration would find, row by row.
    pub fn clip_from_table(&self) -> [[f32; 4]; 4] {
        let row = |axis: Vec3, scale: f32| (axis * scale).extend(-axis.dot(self.eye) * scale).to_array();
        let Mat3 { x_axis: right, y_axis: down, z_axis: ahead } = self.table_from_projector;
        let [across, along] = (2.0 / self.picture_size).to_array();
        // Higher sand is nearer.
        [row(right, across), row(down, -along), [0.0, 0.0, -0.25, 0.0], row(ahead, 1.0)]
    }

    /// The same projector after a knock has turned it about its own right, down and ahead.
    pub fn turned(self, [x, y, z]: [f32; 3]) -> Self {
        Self { table_from_projector: self.table_from_projector * Mat3::from_euler(EulerRot::XYZ, x, y, z), ..self }
    }

    /// The place in the picture that lights a point, in shares of the width and height.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let ray = self.table_from_projector.transpose() * (point - self.eye);
        ray.truncate() / ray.z / self.picture_size + 0.5
    }

    /// The point at a given height that a place in the picture lights. `place` is in shares of the width and height.
    pub fn lit_point(&self, place: Vec2, height_mm: f32) -> Vec3 {
        let ray = self.table_from_projector * ((place - 0.5) * self.picture_size).extend(1.0);
        self.eye + ray * (height_mm - self.eye.z) / ray.z
    }
}
