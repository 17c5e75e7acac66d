//! The unit quad, of which everything on the canvas is made.

use glam::{Vec2, vec2};

/// The corners of a square from -1 to 1, clockwise from the top left.
pub const CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
/// The two triangles of a quad, as indices into its corners.
pub const TRIANGLES: [u16; 6] = [0, 1, 2, 0, 2, 3];
