//! Measures, wraps and draws lines of text.

use std::fmt::{Display, Write};

use glam::{Vec2, Vec4, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::font::Weight;
use super::glyph_atlas::{Glyph, RANGE_EM};
use super::{CORNERS, Canvas, Colour};

const CAPITAL_HEIGHT_EM: f32 = 0.727;

/// The size, weight and alignment of text. It is centred, unless you align it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    size: f32,
    weight: Weight,
    tracking_em: f32,
    /// The share of the line's width that lies to the left of its position.
    anchor: f32,
}

impl TextStyle {
    /// Text of ordinary weight.
    pub const fn medium(size: f32) -> Self {
        Self { size, weight: Weight::Medium, tracking_em: 0.0, anchor: 0.5 }
    }

    /// Bold text.
    pub const fn heavy(size: f32) -> Self {
        Self::medium(size).bold()
    }

    /// The same, but bold.
    pub const fn bold(self) -> Self {
        Self { weight: Weight::Heavy, ..self }
    }

    /// With more room between the letters, as a share of the size.
    pub const fn spaced(self, tracking_em: f32) -> Self {
        Self { tracking_em, ..self }
    }

    /// The text begins at its position.
    pub const fn align_left(self) -> Self {
        Self { anchor: 0.0, ..self }
    }

    /// The text ends at its position.
    pub const fn align_right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }
}

impl Canvas {
    /// How wide a line of text would be.
    pub fn width(&mut self, text: &str, style: TextStyle) -> f32 {
        let mut advance = |cluster| self.font.glyphs(cluster, style.weight).iter().map(|it| it.advance).sum::<f32>();
        (clusters(text).map(|cluster| advance(cluster) + style.tracking_em).sum::<f32>() - style.tracking_em)
            * style.size
    }

    /// `position` is halfway up the capitals.
    pub fn text(&mut self, text: &str, position: Vec2, style: TextStyle, colour: Colour) {
        let mut pen = position + vec2(-style.anchor * self.width(text, style), CAPITAL_HEIGHT_EM / 2.0 * style.size);
        for cluster in clusters(text) {
            for glyph in self.font.glyphs(cluster, style.weight).iter() {
                self.glyph(glyph, pen, style.size, colour);
                pen.x += glyph.advance * style.size;
            }
            pen.x += style.tracking_em * style.size;
        }
    }

    /// Draws text, and shrinks it if it would be wider than `max_width`.
    pub fn fitted_text(
        &mut self,
        text: impl Display,
        position: Vec2,
        max_width: f32,
        style: TextStyle,
        colour: Colour,
    ) {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        if write!(line, "{text}").is_ok() {
            let size = style.size * (max_width / self.width(&line, style)).abs().min(1.0);
            self.text(&line, position, TextStyle { size, ..style }, colour);
        }
        self.line = line;
    }

    /// Returns the first line of `text` that fits in `max_width`, and the rest. A word that is wider has a line to
    /// itself.
    pub fn split_line<'a>(&mut self, text: &'a str, max_width: f32, style: TextStyle) -> (&'a str, &'a str) {
        split_line(text, |line| self.width(line, style) <= max_width)
    }

    /// Formats and draws text without allocating.
    pub fn formatted_text(&mut self, text: std::fmt::Arguments, position: Vec2, style: TextStyle, colour: Colour) {
        self.fitted_text(text, position, f32::INFINITY, style, colour);
    }

    fn glyph(&mut self, glyph: &Glyph, pen: Vec2, size: f32, colour: Colour) {
        let colour = if glyph.is_picture { Colour::WHITE.faded(colour.0.w) } else { colour };
        let quad = CORNERS.map(|corner| (corner + 1.0) / 2.0).map(|share| {
            let at = pen + (glyph.corner + glyph.size * share) * size;
            let range_px = RANGE_EM * size * self.pixels_per_unit;
            self.vertex(at, glyph.atlas_corner + glyph.atlas_size * share, colour, Vec4::ZERO, range_px)
        });
        if glyph.is_picture {
            self.picture_shader.bind_first(&self.font.atlas.texture);
            self.picture_shader.quad(quad);
        } else {
            self.glyph_shader.quad(quad);
        }
    }
}

/// Most text is ASCII, which is much quicker to split.
fn clusters(text: &str) -> impl Iterator<Item = &str> {
    let (ascii, other) = if text.is_ascii() { (text, "") } else { ("", text) };
    (0..ascii.len()).map(|at| &ascii[at..=at]).chain(other.graphemes(true))
}

fn split_line(text: &str, mut fits: impl FnMut(&str) -> bool) -> (&str, &str) {
    let paragraph = text.lines().next().unwrap_or_default();
    let mut ends = unicode_linebreak::linebreaks(paragraph).map(|(end, _)| paragraph[..end].trim_end().len());
    let first = ends.next().unwrap_or_default();
    let (line, rest) = text.split_at(ends.take_while(|&end| fits(&text[..end])).last().unwrap_or(first));
    (line, rest.trim_start())
}

#[test]
fn a_line_ends_where_its_script_allows_and_no_word_is_lost() {
    let mut rest = "no sand\n  at /dev/a/long/name Hochgebirge é é\n山を作って、雨を降ら。川を見る";
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let line;
        (line, rest) = split_line(rest, |line| line.chars().count() <= 10);
        lines.push(line);
    }
    assert_eq!(
        lines,
        ["no sand", "at /dev/a/", "long/name", "Hochgebirge", "é é", "山を作って、雨を降", "ら。川を見る"]
    );
}
