//! Shows what the sensors see: a shadow for each shape, a glow where it touches the table, and a ring for each touch.

use glam::Vec2;
use tabletide_kit_core::polygons;
use tabletide_protocol::{Predictor, Ring, Shape, State, Touch};

use crate::canvas::{Canvas, Colour, Primitive, clock_s};

const SHADOW: Colour = Colour::hex(0x050d1f);
const GLOW: Colour = Colour::hex(0xffedbd);
const TOUCH_RADIUS_MM: f32 = 15.0;

/// Draws the shapes and the touches. The canvas must be in table space.
pub fn draw(canvas: &mut Canvas, table: &State) {
    draw_shapes(canvas, table.shapes());
    draw_touches(canvas, table.touches());
}

/// Like [`draw`], but where the hands will be when the picture is shown.
pub fn draw_predicted(canvas: &mut Canvas, predictor: &Predictor) {
    draw_shapes(canvas, predictor.shapes());
    draw_touches(canvas, predictor.touches());
}

fn draw_touches<'a>(canvas: &mut Canvas, touches: impl IntoIterator<Item = &'a Touch>) {
    let pulse = 1.0 + 0.12 * (clock_s() * 9.0).sin();
    for touch in touches {
        canvas.draw(Primitive::disc(touch.position.into(), TOUCH_RADIUS_MM * pulse).outlined(2.0), Colour::WHITE);
        canvas.draw(Primitive::disc(touch.position.into(), 4.0), Colour::WHITE);
    }
}

/// Draws only the shapes.
pub fn draw_shapes<'a>(canvas: &mut Canvas, shapes: impl IntoIterator<Item = &'a Shape>) {
    let stroke = |canvas: &mut Canvas, ring: &Ring, width_mm: f32, colour: Colour| {
        canvas.line(ring.iter().copied().map(Vec2::from), true, width_mm, colour);
    };
    for shape in shapes {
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

/// Draws a hand that shows people what to do. Its finger points up, and its tip is at `tip`.
pub fn draw_pointing(canvas: &mut Canvas, tip: Vec2) {
    const PARTS: [([f32; 2], [f32; 2], f32); 6] = [
        ([0.0, 5.0], [0.0, 34.0], 11.0),
        ([10.0, 26.0], [10.0, 36.0], 10.0),
        ([19.0, 29.0], [18.0, 38.0], 9.5),
        ([27.0, 33.0], [25.0, 42.0], 8.5),
        ([-14.0, 36.0], [-2.0, 51.0], 10.0),
        ([11.0, 46.0], [11.0, 50.0], 33.0),
    ];
    for (margin, colour) in [(2.0, Colour::hex(0x0a1222)), (0.0, Colour::WHITE)] {
        for (from, to, width) in PARTS {
            canvas.draw(Primitive::capsule(tip + Vec2::from(from), tip + Vec2::from(to), width).grown(margin), colour);
        }
    }
}

/// Draws a hand that taps a place once, as `share` goes from 0 to 1.
pub fn draw_tap(canvas: &mut Canvas, place: Vec2, share: f32) {
    let spread = 2.0 * share - 1.0;
    if spread > 0.0 {
        canvas.draw(Primitive::disc(place, 8.0 + 22.0 * spread).outlined(3.0), Colour::WHITE.faded(1.0 - spread));
    }
    draw_pointing(canvas, place + Vec2::new(4.0, 12.0) * spread.abs());
}
