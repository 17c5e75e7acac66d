//! How panels look.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, vec2};
use tabletide_browser::{Frame, Tab};
use tabletide_kit::{Canvas, Colour, Primitive, Shader, TextStyle, Texture, mouse_wheel};
use tabletide_words::tr;

use super::panel::{KNOB_RADIUS, Panel, PanelPart};
use super::plain_text::Paragraph;
use super::{Panels, keyboard};

const FRAME: Colour = Colour::hex(0x1d2633);
const PAPER: Colour = Colour::hex(0xfbf3dd);
const WORDS: Colour = Colour::hex(0x33261a);
const MARGIN: f32 = 14.0;
const PIXELS_PER_NOTCH: f32 = 90.0;

pub(crate) struct PanelPainter {
    shader: Shader,
    /// The textures of the pages that were on the screen in the last frame.
    textures: Vec<(Arc<Frame>, Texture)>,
    mouse: Vec2,
}

impl PanelPainter {
    pub fn new() -> Result<Self> {
        Ok(Self { shader: Shader::copying()?, textures: Vec::new(), mouse: Vec2::ZERO })
    }

    /// Passes on what a finger cannot do: hovering, and turning the wheel.
    pub fn follow_mouse(&mut self, panels: &Panels, mouse: Vec2) {
        let has_moved = std::mem::replace(&mut self.mouse, mouse) != mouse;
        let notches = mouse_wheel();
        let under = panels.all.iter().rev().find_map(|panel| Some((panel, panel.part_at(mouse)?)));
        if let Some((panel, PanelPart::Page)) =
            under.filter(|(panel, _)| panel.fingers.is_empty() && (has_moved || notches != 0.0))
            && let Some(tab) = &panel.tab
        {
            tab.hover(panel.pixel(mouse), -notches * PIXELS_PER_NOTCH);
        }
    }

    pub fn paint(&mut self, canvas: &mut Canvas, panels: &Panels) {
        let earlier = std::mem::take(&mut self.textures);
        for panel in &panels.all {
            canvas.within(panel.pose.outer_from_inner(), |canvas| {
                paint_frame(canvas, panel);
                let Some(frame) = panel.tab.as_ref().and_then(Tab::frame) else {
                    return paint_plain_text(canvas, panel);
                };
                let known =
                    earlier.iter().find(|(known, _)| Arc::ptr_eq(known, &frame)).map(|(_, texture)| texture.clone());
                let texture = known.unwrap_or_else(|| Texture::of_rgba(frame.size.map(usize::from), &frame.rgba));
                canvas.image(&mut self.shader, &texture, panel.spec.size);
                self.textures.push((frame, texture));
            });
        }
    }
}

fn paint_frame(canvas: &mut Canvas, panel: &Panel) {
    let frame = panel.frame();
    let is_held = |part: PanelPart| panel.fingers.iter().any(|finger| finger.part == part);
    canvas.draw(frame.grown(4.0).blurred(22.0), Colour::BLACK.faded(0.6));
    canvas.draw(frame, FRAME);
    canvas.draw(frame.outlined(1.5), Colour::WHITE.faded(if is_held(PanelPart::Frame) { 0.9 } else { 0.3 }));
    canvas.fitted_text(
        &panel.spec.title,
        panel.corner(0.0),
        panel.spec.size.x - 64.0,
        TextStyle::heavy(14.0),
        Colour::WHITE,
    );
    for (side, part, sign) in [(-1.0, PanelPart::Knob, "↻"), (1.0, PanelPart::Close, "×")] {
        canvas.draw(
            Primitive::disc(panel.corner(side), KNOB_RADIUS - 4.0),
            Colour::WHITE.faded(if is_held(part) { 0.5 } else { 0.14 }),
        );
        canvas.text(sign, panel.corner(side), TextStyle::heavy(16.0), Colour::WHITE);
    }
    if !panel.has_keyboard() {
        return;
    }
    for (cap, primitive) in keyboard::keys(panel.spec.size) {
        let is_lit = is_held(PanelPart::Key(cap)) || (panel.is_shifted && cap.face(false) == '⇧');
        canvas.draw(primitive.grown(-1.5), Colour::WHITE.faded(if is_lit { 0.55 } else { 0.16 }));
    }
    for (cap, primitive) in keyboard::keys(panel.spec.size) {
        canvas.formatted_text(
            format_args!("{}", cap.face(panel.is_shifted)),
            primitive.centre,
            TextStyle::medium(15.0),
            Colour::WHITE,
        );
    }
}

/// Draws the plain text in the largest size that fits.
fn paint_plain_text(canvas: &mut Canvas, panel: &Panel) {
    let size = panel.spec.size;
    canvas.draw(Primitive::rect(Vec2::ZERO, size, 3.0), PAPER);
    if panel.tab.is_some() {
        return canvas.text(tr("Loading…"), Vec2::ZERO, TextStyle::medium(15.0), WORDS);
    }
    let mut lines = Vec::new();
    let room = size - 2.0 * MARGIN;
    for height in (7..=15).rev() {
        lines = lay_out(canvas, &panel.plain_text, height as f32, room.x);
        if lines.last().is_none_or(|line| line.y < room.y) {
            break;
        }
    }
    for TextLine { words, style, y } in lines.into_iter().filter(|line| line.y < room.y) {
        canvas.text(&words, vec2(MARGIN, MARGIN + y) - size / 2.0, style, WORDS);
    }
}

struct TextLine {
    words: String,
    style: TextStyle,
    y: f32,
}

fn lay_out(canvas: &mut Canvas, blocks: &[Paragraph], height: f32, width: f32) -> Vec<TextLine> {
    let mut lines: Vec<TextLine> = Vec::new();
    for block in blocks {
        let style =
            if block.is_heading { TextStyle::heavy(1.15 * height) } else { TextStyle::medium(height) }.align_left();
        for (index, word) in block.words.split_whitespace().enumerate() {
            let y = lines.last().map_or(-height, |line| line.y) + height * if index == 0 { 1.75 } else { 1.3 };
            match lines
                .last_mut()
                .filter(|line| index > 0 && canvas.width(&format!("{} {word}", line.words), style) <= width)
            {
                Some(line) => line.words += &format!(" {word}"),
                None => lines.push(TextLine { words: word.into(), style, y }),
            }
        }
    }
    lines
}
