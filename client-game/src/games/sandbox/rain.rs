//! Clouds, their rain, and the specks that show where water goes.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, RngExt, SoundEffect, SynthParams, ViewContext, Wave, clock_s};
use tabletide_rules::sandbox::{Cloud, Land};

const MAX_SPECKS: usize = 400;
const PLACES_TRIED_PER_S: f32 = 9000.0;
const SPECK_S: f32 = 1.1;
/// Water that is shallower or slower carries no specks.
const MIN_DEPTH_MM: f32 = 0.4;
const MIN_SPEED_MM_S: f32 = 10.0;
const SPLASHES: u8 = 14;
const DOWNPOUR_SPLASHES: u8 = 160;
const SPLASHES_PER_S: f32 = 2.5;
const PATTERS_PER_S: f32 = 22.0;
const PATTER: SynthParams =
    SynthParams { wave: Wave::Noise, hz: 420.0, attack_s: 0.03, decay_s: 0.16, volume: 0.06, ..SynthParams::DEFAULT };

#[derive(Default)]
pub(super) struct Rain {
    /// Each speck's position, and its age in seconds.
    specks: Vec<(Vec2, f32)>,
}

impl Rain {
    pub fn draw_currents(&mut self, canvas: &mut Canvas, context: &mut ViewContext, land: &Land) {
        let Some(ground) = land.ground.as_ref().filter(|_| land.water.is_wet()) else { return self.specks.clear() };
        let current = |place: Vec2| {
            let (depth_mm, velocity) = land.water.at(ground.index(place));
            (depth_mm > MIN_DEPTH_MM && velocity.length() > MIN_SPEED_MM_S).then_some(velocity)
        };
        let places = (0..(PLACES_TRIED_PER_S * context.elapsed_s) as u32)
            .map(|_| vec2(context.random.f32(), context.random.f32()) * ground.size);
        let room = MAX_SPECKS - self.specks.len();
        self.specks.extend(places.filter(|&place| current(place).is_some()).take(room).map(|place| (place, 0.0)));
        self.specks.retain_mut(|(place, age_s)| {
            let Some(velocity) = current(*place) else { return false };
            *place += velocity * context.elapsed_s;
            *age_s += context.elapsed_s;
            let presence = (4.0 * *age_s * (SPECK_S - *age_s) / (SPECK_S * SPECK_S))
                .min(velocity.length() / (4.0 * MIN_SPEED_MM_S));
            canvas.draw(
                Primitive::capsule(*place, *place - (0.06 * velocity).clamp_length_max(9.0), 1.6),
                Colour::WHITE.faded(0.75 * presence),
            );
            *age_s < SPECK_S
        });
    }

    pub fn draw_downpour(canvas: &mut Canvas, context: &mut ViewContext) {
        let size = canvas.size_mm;
        for index in 0..DOWNPOUR_SPLASHES {
            let (mut random, age) = splash(index, DOWNPOUR_SPLASHES);
            draw_ring(canvas, vec2(random.f32(), random.f32()) * size, 9.0, age);
        }
        patter(context);
    }

    pub fn draw_clouds(canvas: &mut Canvas, context: &mut ViewContext, clouds: &[Cloud]) {
        for &Cloud { position, radius_mm, fullness, .. } in clouds {
            canvas.glow(position, 1.9 * radius_mm, Colour::hex(0x0b1c3d).faded(0.45 * fullness));
            let rim = Colour::hex(0xe3f3ff).faded(0.8 * fullness.sqrt());
            canvas.arc(position, 1.15 * radius_mm, [-FRAC_PI_2, TAU * fullness], 2.5, rim);
            if fullness >= 1.0 {
                for index in 0..SPLASHES {
                    let (mut random, age) = splash(index, SPLASHES);
                    draw_ring(
                        canvas,
                        position + random.direction() * radius_mm * random.f32().sqrt(),
                        0.2 * radius_mm,
                        age,
                    );
                }
                patter(context);
            }
        }
    }
}

fn patter(context: &mut ViewContext) {
    if context.random.f32() < PATTERS_PER_S * context.elapsed_s {
        context.speaker.play(SoundEffect { pitch: context.random.within(0.7..1.5), ..PATTER.effect() });
    }
}

/// A generator that stays the same for as long as one splash lasts, and the splash's age from 0 to 1.
fn splash(index: u8, splashes: u8) -> (fastrand::Rng, f32) {
    let count = clock_s() * SPLASHES_PER_S + f32::from(index) / f32::from(splashes);
    (fastrand::Rng::with_seed((count as u64) << 8 | u64::from(index)), count.fract())
}

fn draw_ring(canvas: &mut Canvas, place: Vec2, radius_mm: f32, age: f32) {
    canvas.draw(Primitive::disc(place, 1.0 + radius_mm * age).outlined(1.5), Colour::WHITE.faded(0.9 * (1.0 - age)));
}
