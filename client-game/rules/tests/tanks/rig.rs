//! The rig for Tanks.

use glam::Vec2;
use tabletide_kit_core::{Game, STEP_S, Stick};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Event, Phase, Tank, Tanks, Tuning};

use crate::game_rig::SIZE;

pub type Rig = crate::game_rig::GameRig<Tanks>;

pub const NEVER_S: f32 = 1e6;

/// Nothing happens but what the test does.
pub fn quiet() -> Tuning {
    Tuning { power_up_every_s: NEVER_S, sweep_every_s: NEVER_S, walks_away_s: NEVER_S, ..Tuning::default() }
}

impl Rig {
    pub fn battle(tuning: Tuning, height_mm: impl Fn(Vec2) -> f32) -> Self {
        let mut rig = Self::on_sand(Tanks::new(1, false, tuning), height_mm);
        for side in Side::BOTH {
            rig.press(side);
        }
        rig.until(Phase::Battle);
        rig
    }

    pub fn press(&mut self, side: Side) {
        for action in [true, false] {
            self.input.sticks[side as usize] = Stick { action, ..Stick::default() };
            self.step();
        }
    }

    #[track_caller]
    pub fn until(&mut self, phase: Phase) {
        let has_come = (0..(120.0 / STEP_S) as u32).any(|_| {
            self.step();
            self.game.phase == phase
        });
        assert!(has_come, "{}", self.game.status_line());
    }

    pub fn place(&mut self, side: Side, position: Vec2, heading: Vec2) {
        let stance = &mut self.game.tanks[side as usize].stance;
        stance.position = position;
        stance.heading = heading;
        self.step();
    }

    pub fn red(&self) -> &Tank {
        &self.game.tanks[0]
    }

    pub fn healths(&self) -> [u32; 2] {
        self.game.tanks.each_ref().map(|tank| tank.health)
    }

    /// Red fires. Returns where the shell came down.
    pub fn shoot(&mut self) -> Option<Vec2> {
        self.events.clear();
        self.press(Side::Red);
        self.run(4.0);
        self.events
            .iter()
            .find_map(|event| if let Event::Burst { position, .. } = event { Some(*position) } else { None })
    }
}

/// How far red gets in two seconds from the middle.
pub fn distance_driven(rig: &mut Rig, heading: Vec2) -> f32 {
    rig.place(Side::Blue, Vec2::ZERO, heading);
    rig.place(Side::Red, SIZE / 2.0, heading);
    rig.input.sticks[0].tilt = heading;
    rig.run(2.0);
    rig.red().stance.position.distance(SIZE / 2.0)
}
