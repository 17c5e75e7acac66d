//! The state of a game of Orbit.

use fastrand::Rng;
use tabletide_kit_core::Board;

use super::obstacles::Obstacles;
use super::targets::Targets;
use super::{Field, Foe, PILOTS, Phase, Pilot, Rock, Ship, Shot, Suns, TrackedTouches, Tuning};
use crate::PlayedBy;

const MAX_SHOTS: usize = 2048;

pub struct Orbit {
    pub board: Board,
    pub field: Field,
    pub tuning: Tuning,
    pub phase: Phase,
    /// How long it has been in that phase.
    pub phase_s: f32,
    /// The time since swearing last brought a swarm.
    pub since_swarm_s: f32,
    pub has_bots: bool,
    pub pilots: [Pilot; PILOTS],
    pub touches: TrackedTouches,
    pub suns: Suns,
    pub rocks: Vec<Rock>,
    pub foes: Vec<Foe>,
    pub shots: Vec<Shot>,
    pub(super) obstacles: Obstacles,
    pub(super) targets: Targets,
    pub(super) random: Rng,
    pub(super) is_swarm_due: bool,
    /// The time until the next rock comes.
    pub(super) rock_s: f32,
    pub(super) steps: u64,
    pub(super) destroyed: u64,
}

impl Orbit {
    pub(super) fn on(board: Board, seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        let field = Field::on(&board);

        Self {
            board,
            field,
            tuning,
            phase: Phase::Before(1),
            phase_s: 0.0,
            since_swarm_s: f32::INFINITY,
            has_bots,
            pilots: [Pilot::new(PlayedBy::Nobody); PILOTS],
            touches: TrackedTouches::default(),
            suns: Suns::new(field.centre, &tuning),
            rocks: Vec::new(),
            foes: Vec::new(),
            shots: Vec::new(),
            obstacles: Obstacles::default(),
            targets: Targets::default(),
            random: Rng::with_seed(seed),
            is_swarm_due: false,
            rock_s: 0.0,
            steps: 0,
            destroyed: 0,
        }
    }

    /// The ships, each with its pilot's index.
    pub fn ships(&self) -> impl Iterator<Item = (usize, &Ship)> {
        self.pilots.iter().enumerate().filter_map(|(index, pilot)| Some((index, pilot.ship.as_ref()?)))
    }

    /// If there are too many shots, the oldest is dropped.
    pub fn add_shot(&mut self, shot: Shot) {
        if self.shots.len() == MAX_SHOTS {
            self.shots.remove(0);
        }
        self.shots.push(shot);
    }
}
