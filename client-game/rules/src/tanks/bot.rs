//! A bot looks for a place from which its shell would reach the foe, drives there, and fires.

use fastrand::Rng;
use glam::Vec2;
use tabletide_kit_core::{RngExt, STEP_S, Stick};

use super::power_up::travel_cost;
use super::{Impact, PowerUp, Shell, Stance, Tank, Terrain, Tuning};

const THINKS_S: std::ops::Range<f32> = 0.35..0.7;
const PLACES_TRIED: usize = 14;
const RANGE: std::ops::Range<f32> = 110.0..480.0;
const ARRIVES_WITHIN: f32 = 14.0;
/// This tilt turns a tank without driving it.
const AIMING_TILT: f32 = 0.3;
const MAX_AIM_ERROR_RAD: f32 = 0.42;
/// How much further a bot would drive to land its shell one unit nearer to the foe.
const MISS_COST: f32 = 6.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Bot {
    /// Where it is driving to. Without one it stands and fires.
    goal: Option<Vec2>,
    aim_error_rad: f32,
    thinks_in_s: f32,
    /// The bot moves on when these shots are fired, so that it is not a sitting target.
    shots_left: u32,
}

/// What a bot can see.
pub(super) struct Situation<'a> {
    pub own: &'a Tank,
    pub foe: &'a Tank,
    pub terrain: &'a Terrain,
    pub power_ups: &'a [PowerUp],
    pub tuning: &'a Tuning,
    pub skill: f32,
}

impl Bot {
    pub fn play(&mut self, situation: &Situation, random: &mut Rng) -> Stick {
        let Stance { position, heading, .. } = situation.own.stance;
        self.thinks_in_s -= STEP_S;
        if self.goal.take_if(|goal| goal.distance(position) < ARRIVES_WITHIN).is_some() {
            self.shots_left = random.u32(1..=3);
        }
        if self.thinks_in_s <= 0.0 {
            self.think(situation, random);
        }
        let aim = Vec2::from_angle(self.aim_error_rad)
            .rotate((situation.foe.stance.position - position).normalize_or(heading));
        let action = situation.own.reload_s <= 0.0
            && heading.dot(aim) > 0.9995
            && situation.miss(position) < 2.0 * Shell::BLAST_RADIUS;
        if action {
            self.shots_left = self.shots_left.saturating_sub(1);
            self.aim_error_rad = random.within(-1.0..1.0) * MAX_AIM_ERROR_RAD * (1.0 - situation.skill);
        }
        Stick {
            tilt: self.goal.map_or(aim * AIMING_TILT, |goal| (goal - position).normalize_or_zero()),
            action,
            ..Stick::default()
        }
    }

    fn think(&mut self, situation: &Situation, random: &mut Rng) {
        let Situation { own, foe, terrain, power_ups, .. } = situation;
        self.thinks_in_s = random.within(THINKS_S);
        let here = own.stance.position;
        let there = foe.stance.position;
        let prize = power_ups
            .iter()
            .map(|each| each.position)
            .find(|&place| travel_cost(terrain, here, place) < 1.05 * travel_cost(terrain, there, place));
        if prize.is_some() {
            self.goal = prize;
        } else if self.goal.is_some() || self.shots_left == 0 || situation.miss(here) > Shell::BLAST_RADIUS {
            let margin = Vec2::splat(2.0 * Tank::RADIUS);
            let places = (0..PLACES_TRIED).map(|_| {
                (there + random.direction() * random.within(RANGE)).clamp(margin, terrain.ground.size - margin)
            });
            let free = places.chain(self.goal).filter(|place| place.distance(there) > 3.0 * Tank::RADIUS);
            let costs =
                free.map(|place| (place, travel_cost(terrain, here, place) + MISS_COST * situation.miss(place)));
            self.goal = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place);
        }
    }
}

impl Situation<'_> {
    /// How far from the foe a shell from a place would come down.
    fn miss(&self, place: Vec2) -> f32 {
        let ground = &self.terrain.ground;
        let foe = &self.foe.stance;
        let stance = Stance::on(ground, place, (foe.position - place).normalize_or(Vec2::X));
        match Shell::fired(self.own.side, &stance, self.tuning).predict_impact(self.terrain, foe) {
            (_, Impact::Tank) => 0.0,
            (end, _) => end.distance(foe.centre()),
        }
    }
}
