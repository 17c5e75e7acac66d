//! Rockets for the winner.

use glam::{Vec2, vec2};
use tabletide_rules::Chance;
use tabletide_rules::cannons::Cannons;

use super::{YELLOW, ink, sounds};
use crate::canvas::Ink;
use crate::games::Stage;
use crate::particles::{Burst, Kind};
use crate::sound::Cue;

const CLIMBS_S: f32 = 0.6;
const PAUSE_S: std::ops::Range<f32> = 0.05..0.7;
/// After this long they would only be a nuisance.
const LASTS_S: f32 = 15.0;
const EXHAUST_PER_S: f32 = 140.0;
const STARS: Burst = Burst { variety: 0.22, ..Burst::of(Kind::Spark, 150, 560.0, 2.2, 6.0) };
const EMBERS: Burst = Burst::of(Kind::Spark, 150, 440.0, 2.6, 3.8);

#[derive(Debug, Clone, Copy, Default)]
struct Rocket {
    from: Vec2,
    to: Vec2,
    /// Below 0 it has yet to leave.
    flown_s: f32,
}

#[derive(Default)]
pub(super) struct Fireworks([Option<Rocket>; 4]);

impl Fireworks {
    pub fn advance(&mut self, game: &Cannons, Stage { particles, speaker, random, elapsed_s }: &mut Stage) {
        let Some(winner) = game.winner.filter(|_| game.ended_s < LASTS_S) else { return *self = Self::default() };
        for slot in &mut self.0 {
            let rocket = slot.get_or_insert_with(|| Rocket {
                from: game.cannons[2 * winner as usize + random.usize(..2)].position,
                to: vec2(random.within(0.12..0.88), random.within(0.12..0.88)) * game.board.size,
                flown_s: -random.within(PAUSE_S),
            });
            let earlier_s = rocket.flown_s;
            rocket.flown_s += *elapsed_s;
            if earlier_s < 0.0 && rocket.flown_s >= 0.0 {
                speaker.play(Cue { pitch: random.within(0.8..1.2), ..sounds::WHISTLE.cue() });
            }
            for _ in 0..(EXHAUST_PER_S * (rocket.flown_s - earlier_s.max(0.0)) + random.f32()) as u32 {
                let left = 1.0 - random.within(earlier_s.max(0.0)..rocket.flown_s) / CLIMBS_S;
                let position = rocket.to.lerp(rocket.from, left * left);
                particles.throw(Burst::of(Kind::Spark, 1, 40.0, 0.6, 3.0), position, Vec2::X, YELLOW.light(1.0));
            }
            if let Some(Rocket { to, .. }) = slot.take_if(|rocket| rocket.flown_s >= CLIMBS_S) {
                let colours = [ink(winner), ink(winner), YELLOW, Ink::hex(0x6dffb0), Ink::hex(0xe58bff)];
                let (colour, size) = (colours[random.usize(..colours.len())], random.within(0.65..1.1));
                particles.throw(
                    Burst { speed: STARS.speed * size, ..STARS },
                    to,
                    Vec2::X,
                    colour.mix(Ink::WHITE, 0.2).light(1.0),
                );
                particles.throw(
                    Burst { speed: EMBERS.speed * size, ..EMBERS },
                    to,
                    Vec2::X,
                    colour.mix(Ink::WHITE, 0.7).light(1.0),
                );
                particles.throw(Burst::of(Kind::Smoke, 1, 0.0, 0.6, 130.0), to, Vec2::X, colour.light(0.45));
                speaker.play(Cue { pitch: 1.0 / size, ..sounds::BANG.cue() });
            }
        }
    }
}
