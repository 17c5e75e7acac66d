//! The suns, their rays, and the shadows in them.

use anyhow::Result;
use glam::{Vec2, Vec4, vec2, vec4};
use tabletide_kit::{Canvas, Colour, Layer, Shader};
use tabletide_rules::orbit::{ARRIVAL_S, Body, Orbit};

use super::options::Quality;

pub(super) const SUN_COLOURS: [Colour; 2] = [Colour::hex(0xff9a24), Colour::hex(0x3fa4ff)];
const SHADOW_DEPTH: f32 = 0.85;
/// By how much a shadow's edge softens for each unit of its length.
const PENUMBRA: f32 = 0.03;
/// The width of a sun with its flames, in radii.
const SUN_SIZE: f32 = 4.4;

pub(super) struct Sky {
    light: Layer,
    rays: Shader,
    shadow: Shader,
    colours: Shader,
    sun: Shader,
}

impl Sky {
    pub fn new() -> Result<Self> {
        Ok(Self {
            light: Layer::default(),
            rays: Shader::opaque(include_str!("rays.frag"))?,
            shadow: Shader::dimming(include_str!("shadow.frag"))?,
            colours: Shader::opaque(include_str!("sky.frag"))?,
            sun: Shader::new(include_str!("sun.frag"))?,
        })
    }

    pub fn draw_light(&mut self, canvas: &mut Canvas, game: &Orbit, quality: Quality, time_s: f32) {
        let field = game.field;
        let second = game.suns.second;
        let second =
            second.map_or(Vec4::ZERO, |sun| (sun.body.position - field.centre).extend(1.6 * sun.mass).extend(0.0));
        self.light.paint(quality.downscale(), || {
            canvas.shader_rect(&mut self.rays, field.centre, field.size + 30.0, Colour::WHITE, second.with_w(time_s));
            for (sun, channel) in game.suns.iter().zip([Vec4::X, Vec4::Y]) {
                for (body, presence) in shadow_casters(game) {
                    let colour = Colour(channel).faded(SHADOW_DEPTH * presence.min(1.0));
                    draw_shadow(canvas, &mut self.shadow, sun.body.position, body, field.size.length(), colour);
                }
            }
        });
        canvas.draw_layer(&mut self.colours, &self.light, [field.centre, field.size], Colour::WHITE, Vec4::ZERO);
    }

    pub fn draw_suns(&mut self, canvas: &mut Canvas, game: &Orbit, between_steps: f32, time_s: f32) {
        for (sun, colour) in game.suns.iter().zip(SUN_COLOURS) {
            let radius = sun.body.radius.max(0.5);
            let position = sun.body.shown(between_steps);
            canvas.glow(position, 5.5 * radius, colour.additive(0.42));
            canvas.glow(position, 2.6 * radius, colour.mix(Colour::WHITE, 0.3).additive(0.6));
            canvas.shader_rect(
                &mut self.sun,
                position,
                Vec2::splat(SUN_SIZE * radius),
                colour,
                vec4(radius, time_s, 0.0, 0.0),
            );
        }
    }
}

/// Returns the bodies that cast a shadow, each with how far it has faded in.
fn shadow_casters(game: &Orbit) -> impl Iterator<Item = (Body, f32)> {
    let ships = game.ships().map(|(_, ship)| (Body { radius: 0.8 * ship.body.radius, ..ship.body }, 1.0));
    let rocks =
        game.rocks.iter().map(|rock| (Body { radius: 0.9 * rock.body.radius, ..rock.body }, rock.age_s / ARRIVAL_S));
    // Small foes cast no shadow, because a swarm of them would put the sun out.
    let foes = game.foes.iter().filter(|foe| foe.body.radius > 15.0).map(|foe| (foe.body, foe.age_s / ARRIVAL_S));
    ships.chain(rocks).chain(foes).chain(game.touches.strikers().map(|striker| (striker.body, 1.0)))
}

fn draw_shadow(
    canvas: &mut Canvas,
    shader: &mut Shader,
    sun: Vec2,
    Body { position, radius, .. }: Body,
    far: f32,
    colour: Colour,
) {
    let near = position.distance(sun).max(radius);
    let edge = |along: f32, side: f32| vec2(along, side * (radius * along / near + 2.0 + (along - near) * PENUMBRA));
    canvas.at(sun, (position - sun).normalize_or(Vec2::X), |canvas| {
        let corners = [edge(near, -1.0), edge(far, -1.0), edge(far, 1.0), edge(near, 1.0)];
        canvas.shader_quad(shader, corners, colour, vec4(near, radius, PENUMBRA, 0.0));
    });
}
