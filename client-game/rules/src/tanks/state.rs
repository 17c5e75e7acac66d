//! The state of a match of Tanks.

use fastrand::Rng;
use tabletide_kit_core::Board;

use super::bot::Bot;
use super::{Mine, Phase, Player, PowerUp, Shell, Tank, Terrain, Tuning};
use crate::{PlayedBy, Side};

pub struct Tanks {
    pub board: Board,
    pub tuning: Tuning,
    pub phase: Phase,
    /// How long it has been in that phase.
    pub phase_s: f32,
    pub terrain: Terrain,
    /// Red comes first, here and in `tanks` and `bots`.
    pub players: [Player; 2],
    pub tanks: [Tank; 2],
    pub shells: Vec<Shell>,
    pub power_ups: Vec<PowerUp>,
    pub mines: Vec<Mine>,
    pub(super) bots: [Bot; 2],
    pub(super) has_bots: bool,
    pub(super) random: Rng,
    /// The time since the last power-up appeared.
    pub(super) power_up_s: f32,
    pub(super) steps: u64,
    pub(super) fired: u64,
    pub(super) sweeps: u64,
}

impl Tanks {
    pub(super) fn on(board: Board, seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        let played_by = if has_bots { PlayedBy::Bot } else { PlayedBy::Nobody };
        let mut random = Rng::with_seed(seed);
        let terrain = Terrain::new(&board, &mut random);

        Self {
            board,
            tuning,
            phase: Phase::Shaping,
            phase_s: 0.0,
            players: [played_by; 2].map(Player::new),
            tanks: Side::BOTH.map(|side| Tank::new(side, &board, &terrain.ground, &tuning)),
            terrain,
            shells: Vec::new(),
            power_ups: Vec::new(),
            mines: Vec::new(),
            bots: Default::default(),
            has_bots,
            random,
            power_up_s: 0.0,
            steps: 0,
            fired: 0,
            sweeps: 0,
        }
    }

    /// Whether the terrain is the real sand as it is now.
    pub fn follows_sand(&self) -> bool {
        matches!(self.phase, Phase::Shaping | Phase::Sweep | Phase::Blasts | Phase::Clearing)
    }
}
