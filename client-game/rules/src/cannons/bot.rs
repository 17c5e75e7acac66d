//! A bot at one cannon. While the cannon charges, the bot simulates random shots and turns toward the best.

use fastrand::Rng;
use glam::{FloatExt, Vec2};
use tabletide_kit_core::{RngExt, STEP_S};

use super::collision::{Ball, CollisionWorld};
use super::{Base, Cannon, Holder, PowerUp, Shot, Surface, Tuning};

const TURN_RAD_S: f32 = 2.4;
const MAX_AIM_RAD: f32 = 1.35;
/// A bot with no skill misses by up to this angle.
const MAX_MISS_RAD: f32 = 0.3;
/// A bot with no skill rests for up to this long between shots.
const MAX_REST_S: f32 = 7.0;
/// A simulated shot is followed for this many strides.
const STRIDES: u32 = 36;
const STRIDE: f32 = 48.0;
const STEPS_PER_TRY: u32 = 4;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bot {
    rest_s: f32,
    power: f32,
    miss_rad: f32,
    /// The best aim so far, and its score.
    plan: Option<(Vec2, f32)>,
    steps: u32,
}

/// What a bot can see.
pub(super) struct Situation<'a> {
    pub world: &'a CollisionWorld,
    pub bases: &'a [Base],
    pub power_ups: &'a [PowerUp],
    pub tuning: &'a Tuning,
    pub skill: f32,
}

impl Bot {
    pub fn play(&mut self, cannon: &mut Cannon, situation: &Situation, random: &mut Rng) {
        let clumsiness = 1.0 - situation.skill;
        self.rest_s -= STEP_S;
        if self.rest_s > 0.0 {
            return;
        }
        if cannon.holder.is_none() && cannon.grab(Holder::Bot) {
            let miss_rad = random.within(-1.0..1.0) * MAX_MISS_RAD * clumsiness;
            *self = Self { power: random.within(0.15..1.2).min(1.0), miss_rad, ..Self::default() };
        }
        if self.steps.is_multiple_of(STEPS_PER_TRY) && cannon.power < self.power {
            let aim = Vec2::from_angle(random.within(-MAX_AIM_RAD..MAX_AIM_RAD)).rotate(cannon.side.forward());
            let score = situation.score(cannon, aim, self.power) * random.within(0.7..1.0);
            let keeps_plan = self.plan.is_some_and(|(_, best)| best >= score);
            if !keeps_plan {
                self.plan = Some((aim, score));
            }
        }
        self.steps += 1;
        let aim = self.plan.map_or(cannon.aim, |(aim, _)| Vec2::from_angle(self.miss_rad).rotate(aim));
        cannon.turn(aim, TURN_RAD_S * STEP_S);
        if cannon.power >= self.power && cannon.aim.distance(aim) < 0.01 {
            cannon.release(None);
            self.rest_s = 0.1.lerp(MAX_REST_S, clumsiness * random.f32());
        }
    }
}

impl Situation<'_> {
    /// Scores a shot. It is positive if the shot meets a power-up or an enemy base, and higher the sooner it does. It
    /// is negative if the shot meets the bot's own base.
    fn score(&self, cannon: &Cannon, mut aim: Vec2, power: f32) -> f32 {
        let radius = Shot::radius_at(power, self.tuning);
        let mut ball = Ball { centre: cannon.muzzle(aim, radius), radius, ignored_shape: None };
        for stride in 0..STRIDES {
            let soon = 1.0 - stride as f32 / STRIDES as f32;
            if self.power_ups.iter().any(|each| each.position.distance(ball.centre) < PowerUp::RADIUS) {
                return 0.7 * soon;
            }
            let Some((_, contact)) = self.world.sweep(ball, aim * STRIDE) else {
                ball.centre += aim * STRIDE;
                continue;
            };
            if let Surface::Base(index) = contact.surface {
                return if self.bases[index].side == cannon.side { -soon } else { soon };
            }
            ball.centre = contact.centre;
            aim = aim.reflect(contact.normal);
        }
        0.0
    }
}
