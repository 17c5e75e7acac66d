//! Rounded rectangles, discs and rings, as the vertices that `patch.frag` takes.

use macroquad::prelude::*;

use super::QUAD_CORNERS;

/// Longer than any screen.
const ENDLESS: f32 = 8192.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    pub centre: Vec2,
    pub size: Vec2,
    pub corner_radius: f32,
    /// The width of its outline, or 0 to fill it.
    pub line: f32,
    /// The distance over which its edge fades.
    pub softness: f32,
}

impl Patch {
    pub fn panel(centre: Vec2, size: Vec2, corner_radius: f32) -> Self {
        Self { centre, size, corner_radius, line: 0.0, softness: 1.2 }
    }

    pub fn disc(centre: Vec2, radius: f32) -> Self {
        Self::panel(centre, Vec2::splat(2.0 * radius), radius)
    }

    pub(super) fn vertices(self, colour: Color) -> [Vertex; 4] {
        let (half, normal) = (self.size / 2.0, (self.size / 2.0).extend(self.corner_radius).extend(self.softness));
        QUAD_CORNERS.map(|corner| {
            let uv = corner * (half + self.line + self.softness);
            Vertex { position: (self.centre + uv).extend(self.line), uv, color: colour.into(), normal }
        })
    }
}

/// The two vertices across a ribbon.
pub(super) fn rib(centre: Vec2, across: Vec2, half_width: f32, softness: f32, colour: Color) -> [Vertex; 2] {
    [-1.0, 1.0].map(|side| side * (half_width + softness / 2.0)).map(|offset| Vertex {
        position: (centre + across * offset).extend(0.0),
        uv: vec2(0.0, offset),
        color: colour.into(),
        normal: vec4(ENDLESS, half_width, 0.0, softness),
    })
}

/// A vertex that is deep inside its patch.
pub(super) fn solid(at: Vec2, colour: Color) -> Vertex {
    Vertex { position: at.extend(0.0), uv: Vec2::ZERO, color: colour.into(), normal: vec4(ENDLESS, ENDLESS, 0.0, 1.0) }
}
