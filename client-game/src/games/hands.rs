//! Shows what the sensors see: a shadow for each shape, a glow where it touches the table, and a ring for each touch.

use macroquad::prelude::*;
use tabletide_protocol::State;
use tabletide_rules::{Triangles, polygons};

use crate::canvas::{Canvas, Patch};

const SHADOW: Color = Color::new(0.02, 0.05, 0.12, 0.34);
const EDGE: Color = Color::new(1.0, 1.0, 1.0, 0.5);
const GLOW: Color = Color::new(1.0, 0.93, 0.74, 1.0);
const TOUCH_RADIUS_MM: f32 = 20.0;

pub(super) fn draw(canvas: &mut Canvas, table: &State) {
    let mm = canvas.frame.pixels_per_mm;
    for shape in table.shapes() {
        canvas.fill(&Triangles::of(&shape.outline, &shape.holes), SHADOW);
        for ring in std::iter::once(&shape.outline).chain(&shape.holes) {
            canvas.stroke(ring, 1.2 * mm, 1.5, EDGE);
        }
        for (outline, holes) in polygons(&shape.contacts) {
            canvas.fill(&Triangles::of(outline, holes), GLOW.with_alpha(0.42));
        }
        for ring in &shape.contacts {
            canvas.stroke(ring, 7.0 * mm, 7.0 * mm, GLOW.with_alpha(0.35));
            canvas.stroke(ring, 2.2 * mm, 1.5, GLOW);
        }
    }
    let pulse = 1.0 + 0.12 * (get_time() * 9.0).sin() as f32;
    for touch in table.touches() {
        let centre = canvas.frame.screen_from_table(touch.position);
        canvas.patch(Patch { line: 2.5 * mm, ..Patch::disc(centre, TOUCH_RADIUS_MM * pulse * mm) }, WHITE);
        canvas.patch(Patch::disc(centre, 4.0 * mm), WHITE);
    }
}
