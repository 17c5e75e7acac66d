//! Rockets for the winner.

use glam::{Vec2, vec2};
use tabletide_kit::{Board, Burst, Colour, ParticleKind, RngExt, SoundEffect, SynthParams, ViewContext, Wave};
use tabletide_rules::Side;

use super::sides::{YELLOW, side_colour};

const CLIMBS_S: f32 = 0.6;
const PAUSE_S: std::ops::Range<f32> = 0.05..0.7;
/// The fireworks stop after this long, when they would only be a nuisance.
const LASTS_S: f32 = 15.0;
const EXHAUST_PER_S: f32 = 140.0;
const STARS: Burst = Burst { variation: 0.22, ..Burst::of(ParticleKind::Spark, 110, 560.0, 2.2, 6.0) };
const EMBERS: Burst = Burst::of(ParticleKind::Spark, 90, 440.0, 2.2, 3.8);

const WHISTLE: SynthParams = SynthParams {
    wave: Wave::Sine,
    hz: 900.0,
    slide: 1.6,
    vibrato: [0.3, 30.0],
    attack_s: 0.15,
    decay_s: 0.42,
    volume: 0.07,
    ..SynthParams::DEFAULT
};
const BANG: SynthParams = SynthParams {
    wave: Wave::Noise,
    hz: 150.0,
    slide: -2.5,
    punch: 0.7,
    decay_s: 0.9,
    volume: 0.3,
    ..SynthParams::DEFAULT
};

#[derive(Debug, Clone, Copy, Default)]
struct Rocket {
    from: Vec2,
    to: Vec2,
    /// This is negative until the rocket is launched.
    flown_s: f32,
}

#[derive(Default)]
pub(super) struct Fireworks([Option<Rocket>; 4]);

impl Fireworks {
    pub fn advance(
        &mut self,
        board: &Board,
        winner: Option<Side>,
        ended_s: f32,
        ViewContext { particles, speaker, random, elapsed_s, .. }: &mut ViewContext,
    ) {
        let Some(winner) = winner.filter(|_| ended_s < LASTS_S) else {
            *self = Self::default();
            return;
        };
        for slot in &mut self.0 {
            let rocket = slot.get_or_insert_with(|| Rocket {
                from: winner.place(board, random.within(-200.0..200.0), 160.0),
                to: vec2(random.within(0.12..0.88), random.within(0.12..0.88)) * board.size,
                flown_s: -random.within(PAUSE_S),
            });
            let earlier_s = rocket.flown_s;
            rocket.flown_s += *elapsed_s;
            if earlier_s < 0.0 && rocket.flown_s >= 0.0 {
                speaker.play(SoundEffect { pitch: random.within(0.8..1.2), ..WHISTLE.effect() });
            }
            for _ in 0..random.about(EXHAUST_PER_S * (rocket.flown_s - earlier_s.max(0.0))) {
                let left = 1.0 - random.within(earlier_s.max(0.0)..rocket.flown_s) / CLIMBS_S;
                let position = rocket.to.lerp(rocket.from, left * left);
                particles.emit(
                    Burst::of(ParticleKind::Spark, 1, 40.0, 0.6, 3.0),
                    position,
                    Vec2::X,
                    YELLOW.additive(1.0),
                );
            }
            if let Some(Rocket { to, .. }) = slot.take_if(|rocket| rocket.flown_s >= CLIMBS_S) {
                let colours =
                    [side_colour(winner), side_colour(winner), YELLOW, Colour::hex(0x6dffb0), Colour::hex(0xe58bff)];
                let base_colour = colours[random.usize(..colours.len())];
                let size = random.within(0.65..1.1);
                particles.emit(
                    Burst { speed: STARS.speed * size, ..STARS },
                    to,
                    Vec2::X,
                    base_colour.mix(Colour::WHITE, 0.2).additive(1.0),
                );
                particles.emit(
                    Burst { speed: EMBERS.speed * size, ..EMBERS },
                    to,
                    Vec2::X,
                    base_colour.mix(Colour::WHITE, 0.7).additive(1.0),
                );
                particles.emit(
                    Burst::of(ParticleKind::Smoke, 1, 0.0, 0.4, 55.0),
                    to,
                    Vec2::X,
                    base_colour.additive(0.7),
                );
                speaker.play(SoundEffect { pitch: 1.0 / size, ..BANG.effect() });
            }
        }
    }
}
