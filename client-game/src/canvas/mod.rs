//! What games draw with. Positions are in the screen's pixels, and edges are smoothed by a shader.

mod frame;
mod material;
mod patch;

use anyhow::Result;
use macroquad::prelude::*;
use tabletide_protocol::Point;
use tabletide_rules::Triangles;

pub(crate) use frame::Frame;
pub(crate) use material::{Brush, QUAD_CORNERS, material};
pub(crate) use patch::Patch;

pub(crate) struct Canvas {
    pub frame: Frame,
    brush: Brush,
    font: Font,
}

impl Canvas {
    pub fn new() -> Result<Self> {
        let font = load_ttf_font_from_bytes(damascene_fonts_inter::INTER_VARIABLE)?;
        Ok(Self { frame: Frame::fit(None), brush: Brush::new(material(include_str!("patch.frag"), &[])?), font })
    }

    /// Clears the screen, and fits the table into it.
    pub fn begin(&mut self, size_mm: Option<Point>) {
        self.frame = Frame::fit(size_mm);
        clear_background(BLACK);
    }

    pub fn patch(&mut self, patch: Patch, colour: Color) {
        self.brush.quad(patch.vertices(colour));
    }

    /// A band through points, each with its own half width and colour. Its edges fade over `softness`.
    pub fn ribbon(&mut self, points: &[(Vec2, f32, Color)], is_closed: bool, softness: f32) {
        let last = points.len().saturating_sub(1);
        let rib = |index: usize| {
            let before = if index > 0 { index - 1 } else { last * usize::from(is_closed) };
            let after = if index < last { index + 1 } else { last * usize::from(!is_closed) };
            let (centre, half_width, colour) = points[index];
            let along =
                (centre - points[before].0).normalize_or_zero() + (points[after].0 - centre).normalize_or_zero();
            patch::rib(centre, along.normalize_or_zero().perp(), half_width, softness, colour)
        };
        for index in 0..if is_closed { points.len() } else { last } {
            let ([a, b], [d, c]) = (rib(index), rib((index + 1) % points.len()));
            self.brush.quad([a, b, c, d]);
        }
    }

    /// A line round a ring in table space.
    pub fn stroke(&mut self, ring: &[Point], width: f32, softness: f32, colour: Color) {
        let on_screen = |&point: &Point| (self.frame.screen_from_table(point), width / 2.0, colour);
        self.ribbon(&ring.iter().map(on_screen).collect::<Vec<_>>(), true, softness);
    }

    /// Fills triangles in table space.
    pub fn fill(&mut self, triangles: &Triangles, colour: Color) {
        for &[a, b, c] in &triangles.corners {
            let on_screen = |index: u32| self.frame.screen_from_table(triangles.points[index as usize]);
            self.brush.quad([a, b, c, c].map(|index| patch::solid(on_screen(index), colour)));
        }
    }

    /// The size of ordinary text, which grows with the window.
    pub fn text_size(&self) -> f32 {
        (screen_width() / 64.0).min(screen_height() / 44.0).clamp(6.0, 60.0).round()
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        measure_text(text, Some(&self.font), size as u16, 1.0).width
    }

    /// `start` is on the left, halfway up the capitals.
    pub fn text(&self, text: &str, start: Vec2, size: f32, color: Color) {
        gl_use_default_material();
        let style = TextParams { font: Some(&self.font), font_size: size as u16, color, ..TextParams::default() };
        draw_text_ex(text, start.x.round(), (start.y + 0.36 * size).round(), style);
    }
}
