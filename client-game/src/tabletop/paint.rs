//! Puts a picture on the canvas, whose origin is the table's centre.

use std::rc::Rc;

use anyhow::Result;
use glam::{Affine2, Vec2, Vec4, vec2};
use tabletide_kit::{Canvas, Colour, Layer, Primitive, Shader, TextStyle};

use super::board_game::RIM;
use super::figure::{Geometry, Pose, Style};
use super::picture::{Drawable, Picture, Sprite, TapTarget};
use super::scene::Scene;
use crate::qr_code;

pub(super) struct PicturePainter {
    grain: Shader,
    copy: Shader,
    /// The scenery is painted once, so it may be as rich as a script likes.
    background: Layer,
    painted: Option<(Rc<Picture>, Affine2)>,
}

impl PicturePainter {
    pub fn new() -> Result<Self> {
        let grain = Shader::new(include_str!("grain.frag"))?;
        let copy = Shader::copying()?;
        Ok(Self { grain, copy, background: Layer::default(), painted: None })
    }

    pub fn paint(&mut self, canvas: &mut Canvas, scene: &Scene, size: Vec2) {
        let earlier = self.painted.replace((scene.scenery.clone(), canvas.screen_from_local));
        if !earlier.is_some_and(|(scenery, outer_transform)| {
            Rc::ptr_eq(&scenery, &scene.scenery) && outer_transform == canvas.screen_from_local
        }) {
            self.background.paint(1.0, || {
                canvas.on_screen(|canvas, size| canvas.block(Vec2::ZERO, size, Colour::BLACK));
                for sprite in &scene.scenery.sprites {
                    paint_sprite(canvas, &mut self.grain, sprite, sprite.pose);
                }
            });
        }
        canvas.draw_layer(&mut self.copy, &self.background, [Vec2::ZERO, size], Colour::WHITE, Vec4::ZERO);
        for (sprite, pose) in scene.animations.sprites(&scene.picture) {
            paint_sprite(canvas, &mut self.grain, sprite, pose);
        }
    }
}

fn paint_sprite(canvas: &mut Canvas, grain: &mut Shader, sprite: &Sprite, pose: Pose) {
    for drawable in &sprite.drawables {
        let pose = pose.then(drawable.pose);
        canvas.within(pose.outer_from_inner(), |canvas| {
            canvas.faded(pose.opacity, |canvas| paint_drawable(canvas, grain, drawable));
        });
    }
}

fn paint_drawable(canvas: &mut Canvas, grain: &mut Shader, Drawable { geometry, style, .. }: &Drawable) {
    let &Style { fill, outline, blur } = style;
    let colour = fill.map_or(Colour::WHITE, |[top, _]| top);
    match geometry {
        &Geometry::Rect { size, radius } => {
            let primitive = Primitive::rect(Vec2::ZERO, size, radius).blurred(blur);
            if let Some([top, bottom]) = fill {
                canvas.draw_gradient(primitive, top, bottom);
            }
            if let Some((width, colour)) = outline {
                canvas.draw(primitive.outlined(width), colour);
            }
        }
        Geometry::Line { points, width } => match points[..] {
            [from, to] => canvas.draw(Primitive::capsule(from, to, *width).blurred(blur), colour),
            _ => canvas.line(points.iter().copied(), false, *width, colour),
        },
        Geometry::Polygon(points) => {
            if fill.is_some() {
                canvas.fill(&Vec::from_iter(points.iter().map(|&point| point.into())), &[], colour);
            }
            // Without an outline, a hairline of the polygon's own colour smooths its edge.
            let hair = fill.map(|_| (0.8 / canvas.pixels_per_unit, colour));
            if let Some((width, colour)) = outline.or(hair) {
                stroke(canvas, points, width, colour);
            }
        }
        Geometry::Text { words, style, max_width } => canvas.fitted_text(words, Vec2::ZERO, *max_width, *style, colour),
        Geometry::Code { squares, size } => qr_code::draw(canvas, squares, *size),
        &Geometry::Grain { size, cell } => {
            canvas.shader_rect(grain, Vec2::ZERO, size, colour, cell.extend(0.0).extend(0.0))
        }
    }
}

/// Draws each side by itself, because a ribbon would be pinched at sharp corners.
fn stroke(canvas: &mut Canvas, corners: &[Vec2], width: f32, colour: Colour) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        canvas.draw(Primitive::capsule(from, to, width), colour);
    }
}

pub(super) fn press(canvas: &mut Canvas, target: &TapTarget) {
    canvas.within(target.centre_from_target, |canvas| {
        canvas.draw(target.primitive, Colour::WHITE.faded(0.3));
        canvas.draw(target.primitive.grown(3.0).outlined(2.5), Colour::WHITE);
    });
}

/// Draws a warning about a script or a file. It uses no script, since that may be what has failed.
pub(super) fn notice(canvas: &mut Canvas, row: usize, words: &str, table_size: Vec2) {
    let (heading, advice) = words.split_once('\n').unwrap_or((words, ""));
    let centre = vec2(0.0, RIM + 76.0 + 66.0 * row as f32 - table_size.y / 2.0);
    let max_width = table_size.x - 80.0;
    let style = TextStyle::medium(16.0);
    let card = Primitive::rect(centre, vec2(canvas.width(heading, style).clamp(380.0, max_width) + 40.0, 58.0), 12.0);
    canvas.draw(card, Colour::hex(0x2a0c10).faded(0.96));
    canvas.draw(card.outlined(2.0), Colour::hex(0xff8a70));
    let rise = if advice.is_empty() { 0.0 } else { 10.0 };
    canvas.fitted_text(heading, centre - rise * Vec2::Y, max_width, style, Colour::WHITE);
    canvas.fitted_text(
        advice.trim(),
        centre + 13.0 * Vec2::Y,
        max_width,
        TextStyle::medium(13.0),
        Colour::hex(0xffc4b5),
    );
}
