//! The crown that marks a winner or a leader.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour};

const CORNERS: [[f32; 2]; 7] =
    [[-0.4, 0.3], [-0.5, -0.25], [-0.2, 0.0], [0.0, -0.375], [0.2, 0.0], [0.5, -0.25], [0.4, 0.3]];

pub(super) fn draw_crown(canvas: &mut Canvas, centre: Vec2, width: f32, colour: Colour) {
    let corners = CORNERS.map(|[x, y]| centre + vec2(x, y) * width);
    canvas.fill(&corners.map(Into::into), &[], colour);
    canvas.line(corners, true, width / 24.0, colour);
}
