//! The shape that the canvas draws most: a rounded rectangle, which can also be a disc, a capsule or a ring.

use glam::{Vec2, vec2};

/// A rounded rectangle, which can also be a disc, a capsule or a ring.
#[derive(Debug, Clone, Copy)]
pub struct Primitive {
    /// Its middle.
    pub centre: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// The radius of its corners.
    pub corner_radius: f32,
    /// The unit vector along its width.
    pub direction: Vec2,
    /// The width of its outline, or 0 to fill it.
    pub line: f32,
    /// The distance over which its edge fades, if that is more than a pixel.
    pub softness: f32,
}

impl Primitive {
    /// A level rectangle.
    pub fn rect(centre: Vec2, size: Vec2, corner_radius: f32) -> Self {
        Self { centre, size, corner_radius, direction: Vec2::X, line: 0.0, softness: 0.0 }
    }

    /// A circle.
    pub fn disc(centre: Vec2, radius: f32) -> Self {
        Self::rect(centre, Vec2::splat(2.0 * radius), radius)
    }

    /// A line with round ends.
    pub fn capsule(from: Vec2, to: Vec2, width: f32) -> Self {
        let level = Self::rect(from.midpoint(to), vec2(from.distance(to) + width, width), width / 2.0);
        Self { direction: (to - from).normalize_or(Vec2::X), ..level }
    }

    /// Only its outline, with this width.
    pub fn outlined(self, line: f32) -> Self {
        Self { line, ..self }
    }

    /// With an edge that fades over this distance.
    pub fn blurred(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Larger by a margin on each side.
    pub fn grown(self, margin: f32) -> Self {
        Self { size: self.size + 2.0 * margin, corner_radius: (self.corner_radius + margin).max(0.0), ..self }
    }
}
