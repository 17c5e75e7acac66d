//! What two people do at the table when nobody steers.

use fastrand::Rng;
use glam::Vec2;
use tabletide_protocol::{Pose, Steer};

use crate::hands::inward;

/// Each pose, for how many seconds, and how widely the hand circles meanwhile.
const ROUTINE: [(Pose, f32, f32); 7] = [
    (Pose::Point, 2.5, 0.0),
    (Pose::Dig, 2.2, 40.0),
    (Pose::Pile, 2.2, 35.0),
    (Pose::Away, 3.0, 0.0),
    (Pose::Rest, 3.5, 70.0),
    (Pose::Point, 2.0, 0.0),
    (Pose::Away, 3.5, 0.0),
];
const CIRCLING_RAD_S: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
struct Player {
    act: usize,
    left_s: f32,
    spot: Vec2,
}

pub(crate) struct Pastime {
    size_mm: Vec2,
    random: Rng,
    players: [Player; 2],
}

impl Pastime {
    pub fn new(size_mm: Vec2, seed: u64) -> Self {
        let player = |act: usize| Player { act, left_s: 0.5, spot: Vec2::ZERO };
        Self { size_mm, random: Rng::with_seed(seed), players: [player(6), player(3)] }
    }

    pub fn step(&mut self, seconds: f32) -> [Steer; 2] {
        [0, 1].map(|hand: u8| {
            let player = &mut self.players[usize::from(hand)];
            player.left_s -= seconds;
            if player.left_s <= 0.0 {
                // One stands at the bottom on the left, and the other at the top on the right.
                let shares = Vec2::new(0.14 + 0.3 * self.random.f32(), 0.45 + 0.3 * self.random.f32());
                let act = (player.act + 1) % ROUTINE.len();
                *player = Player {
                    act,
                    left_s: ROUTINE[act].1,
                    spot: if hand == 0 { shares } else { 1.0 - shares } * self.size_mm,
                };
            }
            let (pose, _, circle_mm) = ROUTINE[player.act];
            let position = player.spot + Vec2::from_angle(player.left_s * CIRCLING_RAD_S) * circle_mm;
            let shoulder = Vec2::new(0.3, 1.0 - 1e-3) * self.size_mm;
            let shoulder = if hand == 0 { shoulder } else { self.size_mm - shoulder };
            let direction = position - (shoulder - inward(shoulder, self.size_mm) * 300.0);
            Steer { hand, position: position.into(), angle: Some(direction.to_angle()), pose }
        })
    }
}
