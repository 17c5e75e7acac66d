//! The toys on the table, drawn as concrete walls.

use glam::{Affine2, Vec2};
use tabletide_kit::{Canvas, Colour};
use tabletide_rules::tanks::Walls;

const SHADOW_OFFSET: Vec2 = Vec2::splat(7.0);

/// They are pale, so that the projector lights a toy up without hiding its own colours.
pub(super) fn draw(canvas: &mut Canvas, walls: &Walls) {
    for outline in walls.outlines() {
        let corners = || outline.iter().map(|&corner| Vec2::from(corner));
        canvas.within(Affine2::from_translation(SHADOW_OFFSET), |canvas| {
            canvas.fill(outline, &[], Colour::hex(0x000000).faded(0.4));
        });
        canvas.line(corners(), true, 11.0, Colour::hex(0x2b2d31));
        canvas.fill(outline, &[], Colour::hex(0xd9d6cf));
        canvas.line(corners(), true, 4.0, Colour::hex(0x8f8c86));
    }
}
