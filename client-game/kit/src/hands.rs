//! Shows what the sensors see: a shadow for each shape, a glow where it touches the table, and a ring for each touch.

use glam::Vec2;
use tabletide_kit_core::polygons;
use tabletide_protocol::{Ring, State};

use crate::canvas::{Canvas, Colour, Primitive, clock_s};

const SHADOW: Colour = Colour::hex(0x050d1f);
const GLOW: Colour = Colour::hex(0xffedbd);
const TOUCH_RADIUS_MM: f32 = 15.0;

/// Draws the shapes and the touches. The canvas must be in table space.
pub fn draw(canvas: &mut Canvas, table: &State) {
    draw_shapes(canvas, table);
    let pulse = 1.0 + 0.12 * (clock_s() * 9.0).sin();
    for touch in table.touches() {
        canvas.draw(Primitive::disc(touch.position.into(), TOUCH_RADIUS_MM * pulse).outlined(2.0), Colour::WHITE);
        canvas.draw(Primitive::disc(touch.position.into(), 4.0), Colour::WHITE);
    }
}

/// Draws only the shapes.
pub fn draw_shapes(canvas: &mut Canvas, table: &State) {
    let stroke = |canvas: &mut Canvas, ring: &Ring, width_mm: f32, colour: Colour| {
        canvas.line(ring.iter().copied().map(Vec2::from), true, width_mm, colour);
    };
    for shape in table.shapes() {
        canvas.fill(&shape.outline, &shape.holes, SHADOW.faded(0.34));
        for ring in std::iter::once(&shape.outline).chain(&shape.holes) {
            stroke(canvas, ring, 1.2, Colour::WHITE.faded(0.3));
        }
        for (outline, holes) in polygons(&shape.contacts) {
            canvas.fill(outline, holes, GLOW.faded(0.6));
        }
        for ring in &shape.contacts {
            stroke(canvas, ring, 7.0, GLOW.faded(0.14));
            stroke(canvas, ring, 2.2, GLOW);
        }
    }
}
