//! Glass marbles that turn as they roll, the trails behind them, and the ripples where they land.

use anyhow::Result;
use glam::{FloatExt, Quat, Vec2, Vec3};
use tabletide_kit::{Canvas, Colour, Primitive, RibbonNode, Shader, SoundEffect, Speaker, SynthParams, Wave};
use tabletide_protocol::Point;
use tabletide_rules::sandbox::{Event, Marble, Sandbox};

pub(super) const COLOURS: [u32; 7] = [0xff3b5c, 0xff9f1c, 0xffe14d, 0xb455ff, 0xff6ad5, 0x22e0ff, 0x4361ff];
const SHADOW: Colour = Colour::hex(0x000514);
/// A new marble is seen to fall for this long.
const FALL_S: f32 = 0.22;
const TRAIL_POINTS: usize = 10;
/// Each point of a trail lags this far behind the one before it.
const LAG_S: f32 = 0.025;

const RIPPLE_S: f32 = 0.45;
const RIPPLE_MM: [f32; 2] = [8.0, 34.0];
const MAX_RIPPLES: usize = 64;
const CLICK: SynthParams =
    SynthParams { wave: Wave::Sine, hz: 1500.0, sustain_s: 0.005, decay_s: 0.06, ..SynthParams::DEFAULT };

/// What is drawn of a marble, beyond what the rules know.
struct MarbleSprite {
    id: u64,
    age_s: f32,
    turn: Quat,
    /// The marble's own place comes first.
    trail: [Vec2; TRAIL_POINTS],
}

pub(super) struct Marbles {
    shader: Shader,
    /// There is one sprite for each marble, in the same order.
    sprites: Vec<MarbleSprite>,
    /// Where a marble landed or bounced, and how long ago.
    ripples: Vec<(Point, f32)>,
}

fn marble_colour(marble: &Marble) -> Colour {
    Colour::hex(COLOURS[(marble.id % COLOURS.len() as u64) as usize])
}

impl Marbles {
    pub fn new() -> Result<Self> {
        Ok(Self {
            shader: Shader::new(include_str!("marble.frag"))?,
            sprites: Vec::new(),
            ripples: Vec::with_capacity(MAX_RIPPLES),
        })
    }

    pub fn react(&mut self, events: &[Event], speaker: &mut Speaker) {
        for &(Event::Dropped { position, marble } | Event::Bounced { position, marble, .. }) in events {
            speaker.play(SoundEffect { pitch: 1.0 + (marble % 7) as f32 / 14.0, ..CLICK.effect() });
            if self.ripples.len() < MAX_RIPPLES {
                self.ripples.push((position, 0.0));
            }
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, game: &Sandbox, between_steps: f32, elapsed_s: f32) {
        self.ripples.retain_mut(|(position, age_s)| {
            let left = 1.0 - *age_s / RIPPLE_S;
            let ring = Primitive::disc((*position).into(), RIPPLE_MM[1].lerp(RIPPLE_MM[0], left * left));
            canvas.draw(ring.outlined(0.5 + 2.0 * left), Colour::WHITE.faded(0.7 * left));
            *age_s += elapsed_s;
            *age_s < RIPPLE_S
        });
        self.follow(game, between_steps, elapsed_s);
        let altitude = |marble: &Marble| 1.0 - (marble.age_s / FALL_S).min(1.0).powi(2);
        for (marble, sprite) in game.marbles().zip(&self.sprites) {
            let radius = marble.radius_mm * marble.presence;
            if sprite.trail[0].distance(sprite.trail[TRAIL_POINTS - 1]) > marble.radius_mm {
                canvas.streak(sprite.trail.into_iter().enumerate().map(|(index, centre)| {
                    let left = 1.0 - index as f32 / (TRAIL_POINTS - 1) as f32;
                    RibbonNode { centre, width: 2.6 * radius * left, colour: marble_colour(marble).faded(0.7 * left) }
                }));
            }
            let shadow = Primitive::disc(sprite.trail[0] + radius * (0.36 + 2.0 * altitude(marble)), radius);
            canvas.draw(shadow.blurred(radius * (0.8 + altitude(marble))), SHADOW.faded(0.5));
        }
        for (marble, sprite) in game.marbles().zip(&self.sprites) {
            let radius = (marble.radius_mm * marble.presence * (1.0 + 0.8 * altitude(marble))).max(0.5);
            canvas.at(sprite.trail[0], radius * Vec2::X, |canvas| {
                let size = Vec2::splat(2.0 + 2.0 / canvas.pixels_per_unit);
                canvas.shader_rect(
                    &mut self.shader,
                    Vec2::ZERO,
                    size,
                    marble_colour(marble),
                    sprite.turn.inverse().into(),
                );
            });
        }
    }

    fn follow(&mut self, game: &Sandbox, between_steps: f32, elapsed_s: f32) {
        // Marbles are in the order of their ids. In a new match those are used again, by younger marbles.
        let mut marbles = game.marbles().peekable();
        self.sprites.retain(|sprite| {
            marbles.next_if(|marble| marble.id == sprite.id && marble.age_s >= sprite.age_s).is_some()
        });
        self.sprites.extend(marbles.map(|marble| {
            let turn = Quat::from_scaled_axis(Vec3::splat(marble.id as f32));
            MarbleSprite { id: marble.id, age_s: 0.0, turn, trail: [marble.position.into(); TRAIL_POINTS] }
        }));
        for (marble, sprite) in game.marbles().zip(&mut self.sprites) {
            let place = Vec2::from(marble.earlier).lerp(marble.position.into(), between_steps);
            let roll = Quat::from_scaled_axis((place - sprite.trail[0]).perp().extend(0.0) / marble.radius_mm);
            sprite.age_s = marble.age_s;
            sprite.turn = (roll * sprite.turn).normalize();
            sprite.trail[0] = place;
            for index in 1..TRAIL_POINTS {
                sprite.trail[index] =
                    sprite.trail[index].lerp(sprite.trail[index - 1], elapsed_s / (elapsed_s + LAG_S));
            }
        }
    }
}
