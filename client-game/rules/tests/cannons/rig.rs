//! The rig for Cannons, and outlines to put on its table.

use glam::{Affine2, Vec2, vec2};
use tabletide_kit_core::Game;
use tabletide_protocol::{Message, Phase, Ring, Shape, Table, Touch};
use tabletide_rules::cannons::{Cannons, Event, Shot, Side, Surface, Tuning};

use crate::game_rig::GameRig;
pub use crate::game_rig::flat_shape;

pub type Rig = GameRig<Cannons>;

/// No bots and no power-ups.
pub fn quiet() -> Tuning {
    Tuning { bot_joins_s: 1e6, walks_away_s: 1e6, most_power_ups: 0, ..Tuning::default() }
}

impl Rig {
    pub fn new() -> Self {
        Self::tuned(quiet())
    }

    pub fn tuned(tuning: Tuning) -> Self {
        Self::of(Cannons::new(1, false, tuning), [1000.0, 750.0])
    }

    pub fn of(game: Cannons, size_mm: [f32; 2]) -> Self {
        let mut rig = Self::on_glass(game);
        rig.table.apply(&Message::Table(Table { size_mm, ..*rig.table.table().unwrap() }));
        rig.step();
        rig
    }

    pub fn shape_sand(&mut self, height_mm: impl Fn(f32, f32) -> f32) {
        self.shape(|Vec2 { x, y }| height_mm(x, y));
        self.run(0.11);
    }

    pub fn touch(&mut self, touch: Touch, phase: Phase) {
        self.send(Touch { phase, ..touch });
    }

    /// A finger on a cannon.
    pub fn finger(&self, cannon: usize, angle: Option<f32>) -> Touch {
        let position = self.game.board.table_from_board.transform_point2(self.game.cannons[cannon].position);
        Touch { angle, ..Touch::finger(cannon as u64, position.into()) }
    }

    pub fn hold(&mut self, finger: Touch, seconds: f32) {
        self.touch(finger, Phase::Down);
        self.run(seconds);
        self.touch(finger, Phase::Up);
    }

    /// Launches a red shot of the lowest power.
    pub fn launch(&mut self, position: Vec2, velocity: Vec2) {
        let mut shot = Shot::new(Side::Red, position, Vec2::X, 0.0, &self.game.tuning);
        shot.velocity = velocity;
        self.game.launch(shot);
    }

    /// Takes a point from a base.
    pub fn strike(&mut self, base: usize) {
        let base = self.game.bases[base];
        let forward = base.side.forward();
        let mut shot = Shot::new(base.side.other(), base.position + forward * 26.0, -forward, 0.0, &self.game.tuning);
        shot.velocity = forward * -600.0;
        self.game.launch(shot);
        self.run(0.7);
    }

    pub fn shot(&self) -> Shot {
        *self.game.shots().back().unwrap()
    }

    pub fn bounces(&self) -> Vec<Surface> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Bounced { off, .. } = event { Some(*off) } else { None })
            .collect()
    }
}

pub fn rectangle(centre: Vec2, size: Vec2, angle: f32) -> Ring {
    let placed = Affine2::from_scale_angle_translation(size / 2.0, angle, centre);
    [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
        .map(|at| placed.transform_point2(at).into())
        .into()
}

pub fn circle(centre: Vec2, radius: f32) -> Ring {
    (0..32)
        .map(|index| (centre + Vec2::from_angle(index as f32 * std::f32::consts::TAU / 32.0) * radius).into())
        .collect()
}

/// A palm with five spread fingers.
pub fn hand(centre: Vec2, angle: f32) -> Ring {
    let point = |index: usize| {
        let around = index as f32 * std::f32::consts::TAU / 120.0;
        let is_finger = index < 60 && index % 12 < 4;
        (centre + Vec2::from_angle(angle + around) * if is_finger { 115.0 } else { 48.0 }).into()
    };
    (0..120).map(point).collect()
}

pub fn moving(velocity: Vec2, shape: Shape) -> Shape {
    Shape { velocity: velocity.into(), ..shape }
}
