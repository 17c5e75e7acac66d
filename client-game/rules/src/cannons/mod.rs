//! Cannons: two sides shoot at each other's bases, and block the shots with real hands. All of it is in board space.

mod base;
mod bot;
mod cannon;
mod collision;
mod controls;
mod event;
mod power_up;
mod power_up_kind;
mod shot;
mod team;
mod tuning;

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use glam::Vec2;
use tabletide_protocol::{Predictor, State};

use crate::side::{BOTS_CELEBRATE_S, END_GUARD_S, suited_skill};
pub use crate::{PlayedBy, Side};
pub use base::Base;
use bot::{Bot, Situation};
pub use cannon::{Cannon, Holder};
use collision::{Ball, CollisionWorld};
pub use collision::{SandWalls, samples};
use controls::Controls;
pub use event::{Event, Surface};
pub use power_up::PowerUp;
pub use power_up_kind::PowerUpKind;
pub use shot::Shot;
use tabletide_kit_core::{Board, Game, Input, PLAYERS, STEP_S};
pub use team::Team;
pub use tuning::Tuning;

/// Beyond this many, a new shot takes the place of the oldest.
pub const MAX_SHOTS: usize = 2048;
/// The most bounces between two points of a sight.
const SIGHT_BOUNCES: usize = 4;
const TRIPLE_SPREAD_RAD: [f32; 3] = [0.0, -0.16, 0.16];

pub struct Cannons {
    pub board: Board,
    pub tuning: Tuning,
    /// Red comes first, here and in `cannons` and `bases`.
    pub teams: [Team; 2],
    pub cannons: [Cannon; 4],
    pub bases: [Base; 6],
    pub power_ups: Vec<PowerUp>,
    pub winner: Option<Side>,
    /// How long the match has been played.
    pub played_s: f32,
    /// The time since the last base fell.
    pub ended_s: f32,
    /// The oldest shot comes first.
    shots: VecDeque<Shot>,
    world: CollisionWorld,
    controls: Controls,
    bots: [Bot; 4],
    has_bots: bool,
    random: Rng,
    fired: u64,
    blocked: u64,
}

impl Game for Cannons {
    type Event = Event;
    type Tuning = Tuning;

    const PRACTICE_S: f32 = 1800.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        Self::on(Board::default(), seed, has_bots, tuning)
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let Some(board) = table.table().map(|table| Board::on(table.size_mm)) else { return };
        if board != self.board || self.is_rematch_due(input) {
            *self = Self::on(board, self.random.u64(..), self.has_bots, self.tuning);
            self.controls.note_buttons(input);
            return;
        }
        self.world.follow(table, &board, &self.bases, &self.cannons, &self.tuning);
        if self.is_over() {
            self.ended_s += STEP_S;
            self.controls.note_buttons(input);
        } else {
            self.apply_input(table, input);
            self.fire(events);
            self.update_power_ups(events);
        }
        self.fly_shots(events);
        for base in &mut self.bases {
            base.age();
        }
    }

    fn is_over(&self) -> bool {
        self.winner.is_some()
    }

    fn status_line(&self) -> String {
        let [red, blue] = Side::BOTH.map(|side| self.health(side));
        let standing = self.winner.map_or("no winner yet".into(), |side| format!("{} wins", side.name()));
        let seconds = self.played_s;
        let fired = self.fired;
        let blocked = self.blocked;
        let hash = self.state_hash();
        let counts = format!("red {red}, blue {blue}, {fired} shots fired, {blocked} blocks");
        format!("{standing} after {seconds:.1} s: {counts}, state {hash:016x}")
    }
}

impl Cannons {
    fn on(board: Board, seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        let played_by = if has_bots { PlayedBy::Bot } else { PlayedBy::Nobody };
        let cannons = Side::BOTH.map(|side| Cannon::of(side, &board));
        let bases = Side::BOTH.map(|side| Base::of(side, &board, &tuning));
        Self {
            board,
            tuning,
            teams: [Team::new(played_by); 2],
            cannons: std::array::from_fn(|index| cannons.as_flattened()[index]),
            bases: std::array::from_fn(|index| bases.as_flattened()[index]),
            power_ups: Vec::with_capacity(tuning.most_power_ups as usize),
            winner: None,
            played_s: 0.0,
            ended_s: 0.0,
            shots: VecDeque::with_capacity(MAX_SHOTS),
            world: CollisionWorld::default(),
            controls: Controls::default(),
            bots: Default::default(),
            has_bots,
            random: Rng::with_seed(seed),
            fired: 0,
            blocked: 0,
        }
    }

    /// The shots in flight, oldest first.
    pub fn shots(&self) -> &VecDeque<Shot> {
        &self.shots
    }

    pub fn launch(&mut self, shot: Shot) {
        push_shot(&mut self.shots, shot);
    }

    /// The hands and the touches, where the shots meet them.
    pub fn predictor(&self) -> &Predictor {
        &self.world.predictor
    }

    pub fn sand_walls(&self) -> &SandWalls {
        &self.world.sand
    }

    /// For each player who uses a stick, the index of their cannon.
    pub fn stick_cannons(&self) -> &[Option<usize>; PLAYERS] {
        self.controls.stick_cannons()
    }

    /// The points that a side's bases have left.
    pub fn health(&self, side: Side) -> u32 {
        self.bases.iter().filter(|base| base.side == side).map(|base| base.health).sum()
    }

    /// Two games that have gone the same way have the same hash.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let shots = self.shots.iter().flat_map(|shot| [shot.position, shot.velocity]);
        let cannons = self.cannons.iter().flat_map(|cannon| [cannon.aim, Vec2::splat(cannon.power)]);
        let teams = self.teams.iter().map(|team| Vec2::new(team.shield_s, team.triple_s));
        for vector in shots.chain(cannons).chain(teams).chain(self.power_ups.iter().map(|each| each.position)) {
            vector.to_array().map(f32::to_bits).hash(&mut hasher);
        }
        (self.bases.map(|base| base.health), self.winner, self.random.get_seed()).hash(&mut hasher);
        hasher.finish()
    }

    /// A side's health, from 1 at the start to 0.
    pub fn health_share(&self, side: Side) -> f32 {
        self.health(side) as f32 / (4 * self.tuning.base_health) as f32
    }

    /// Points along the way that a cannon's shot would take if no hand were there. They are `spacing` apart, begin
    /// `first` from the muzzle, and end at a base.
    pub fn sight(&self, cannon: &Cannon, first: f32, spacing: f32) -> impl Iterator<Item = Vec2> {
        let radius = Shot::radius_at(cannon.power, &self.tuning);
        let mut aim = cannon.aim;
        let mut ball = Ball { centre: cannon.muzzle(aim, radius), radius, ignored_shape: None };
        let mut is_stopped = !self.world.has_room_without_hands(ball);
        std::iter::once(first).chain(std::iter::repeat(spacing)).map_while(move |mut left| {
            for _ in 0..SIGHT_BOUNCES {
                let Some((share, contact)) = self.world.sweep_without_hands(ball, aim * left) else {
                    ball.centre += aim * left;
                    break;
                };
                is_stopped |= matches!(contact.surface, Surface::Base(_));
                ball.centre = contact.centre;
                aim = aim.reflect(contact.normal);
                left *= 1.0 - share;
            }
            (!is_stopped).then_some(ball.centre)
        })
    }

    fn bot_skill(&self, side: Side) -> f32 {
        let faces_person = self.teams[side.other() as usize].played_by == PlayedBy::Person;
        let lead = self.health_share(side) - self.health_share(side.other());
        suited_skill(self.tuning.bot_skill, if faces_person { lead } else { 0.0 })
    }

    fn is_played(&self) -> bool {
        self.teams.iter().any(|team| team.played_by != PlayedBy::Nobody)
    }

    fn is_rematch_due(&self, input: &Input) -> bool {
        let has_people = self.teams.iter().any(|team| team.played_by == PlayedBy::Person);
        (self.ended_s >= END_GUARD_S && self.controls.is_tapping(input))
            || (self.ended_s >= BOTS_CELEBRATE_S && !has_people)
    }

    fn apply_input(&mut self, table: &State, input: &Input) {
        let has_person = self.controls.apply(&mut self.cannons, table, input, &self.board, &self.world);
        for side in Side::BOTH {
            let is_bot_wanted = self.has_bots || self.teams[side.other() as usize].played_by == PlayedBy::Person;
            self.teams[side as usize].update_played_by(has_person[side as usize], is_bot_wanted, &self.tuning);
        }
        if self.is_played() {
            self.played_s += STEP_S;
        }

        let skills = Side::BOTH.map(|side| self.bot_skill(side));
        for (cannon, bot) in self.cannons.iter_mut().zip(&mut self.bots) {
            let skill = skills[cannon.side as usize];
            let situation = Situation {
                world: &self.world,
                bases: &self.bases,
                power_ups: &self.power_ups,
                tuning: &self.tuning,
                skill,
            };
            if self.teams[cannon.side as usize].played_by == PlayedBy::Bot {
                bot.play(cannon, &situation, &mut self.random);
            } else if cannon.holder == Some(Holder::Bot) {
                cannon.cancel();
            }
        }
    }

    fn fire(&mut self, events: &mut Vec<Event>) {
        for cannon in &mut self.cannons {
            let Some(pending) = cannon.step(&self.tuning, events) else { continue };
            let side = cannon.side;
            let radius = Shot::radius_at(pending.power, &self.tuning);
            let barrels = if self.teams[side as usize].triple_s > 0.0 { TRIPLE_SPREAD_RAD.len() } else { 1 };
            for &spread in &TRIPLE_SPREAD_RAD[..barrels] {
                let aim = Vec2::from_angle(spread).rotate(pending.aim);
                let mut shot = Shot::new(side, cannon.muzzle(aim, radius), aim, pending.power, &self.tuning);
                shot.own_hand = pending.own_hand;
                push_shot(&mut self.shots, shot);
            }
            self.fired += 1;
            let position = cannon.muzzle(pending.aim, radius);
            events.push(Event::Fired { side, position, direction: pending.aim, power: pending.power });
        }
    }

    fn update_power_ups(&mut self, events: &mut Vec<Event>) {
        for team in &mut self.teams {
            team.shield_s = (team.shield_s - STEP_S).max(0.0);
            team.triple_s = (team.triple_s - STEP_S).max(0.0);
        }
        self.power_ups.retain_mut(|power_up| {
            power_up.age_s += STEP_S;
            let Some(side) = self.shots.iter().find(|shot| power_up.is_set_off_by(shot)).map(|shot| shot.side) else {
                return !power_up.has_expired();
            };
            events.push(Event::SetOff { kind: power_up.kind, side, position: power_up.position });
            match power_up.kind {
                PowerUpKind::Shield => self.teams[side as usize].shield_s = self.tuning.shield_s,
                PowerUpKind::Triple => self.teams[side as usize].triple_s = self.tuning.triple_s,
                PowerUpKind::ScatterBomb => {
                    for shot in power_up.scatter(side, &self.tuning, &mut self.random) {
                        push_shot(&mut self.shots, shot);
                    }
                }
            }
            false
        });
        if self.is_played()
            && let Some(new) =
                PowerUp::maybe_spawn(&self.power_ups, &self.board, &self.world, &self.tuning, &mut self.random)
        {
            events.push(Event::Appeared { kind: new.kind, position: new.position });
            self.power_ups.push(new);
        }
    }

    fn fly_shots(&mut self, events: &mut Vec<Event>) {
        let Self { shots, world, tuning, bases, teams, winner, blocked, .. } = self;
        let was_over = winner.is_some();
        shots.retain_mut(|shot| {
            let flight = shot.fly(world, tuning, |shot, contact, force| {
                let off = contact.surface;
                let normal = contact.normal;
                let position = shot.position - normal * shot.radius;
                events.push(Event::Bounced { off, position, normal, force, power: shot.power });
                *blocked += u64::from(matches!(off, Surface::Shape(_)));
                let Surface::Base(index) = off else { return };
                let side = bases[index].side;
                if winner.is_none()
                    && shot.can_hurt(side)
                    && bases[index].stands()
                    && teams[side as usize].shield_s == 0.0
                {
                    bases[index].hurt(shot.damage, position, normal, events);
                    shot.spend();
                    *winner = bases.iter().all(|base| base.side != side || !base.stands()).then_some(side.other());
                }
            });
            if flight.is_err() {
                events.push(Event::Crushed { position: shot.position });
            }
            flight.is_ok() && shot.presence() > 0.0
        });
        if let Some(side) = self.winner.filter(|_| !was_over) {
            events.push(Event::Won { side });
            for cannon in &mut self.cannons {
                cannon.cancel();
            }
            self.power_ups.clear();
            self.teams = self.teams.map(|team| Team::new(team.played_by));
        }
    }
}

fn push_shot(shots: &mut VecDeque<Shot>, shot: Shot) {
    if shots.len() == MAX_SHOTS {
        shots.pop_front();
    }
    shots.push_back(shot);
}
