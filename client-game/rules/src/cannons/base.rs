//! The bases that each side defends.

use glam::Vec2;
use tabletide_kit_core::{Board, STEP_S};

use super::{Event, Side, Tuning};

/// At this many points or fewer, a base flashes.
const CRITICAL_HEALTH: u32 = 2;
const FLANK_WIDTH: f32 = 120.0;
const BURN_DURATION_S: f32 = 1.8;

/// A bar with round ends, which lies across the field.
#[derive(Debug, Clone, Copy)]
pub struct Base {
    pub side: Side,
    pub position: Vec2,
    pub width: f32,
    pub health: u32,
    pub full_health: u32,
    /// 1 while the base stands. It falls as the base burns, and at 0 the base has gone.
    pub presence: f32,
    pub since_hit_s: f32,
}

impl Base {
    pub const THICKNESS: f32 = 36.0;

    /// A side's left, right and rear base.
    pub(super) fn of(side: Side, board: &Board, tuning: &Tuning) -> [Self; 3] {
        let flank = board.size.y / 2.0 - 100.0;
        [(-flank, 90.0, 1), (flank, 90.0, 1), (0.0, 52.0, 2)].map(|(right, forward, size)| Self {
            side,
            position: side.place(board, right, forward),
            width: FLANK_WIDTH * size as f32,
            health: tuning.base_health * size,
            full_health: tuning.base_health * size,
            presence: 1.0,
            since_hit_s: f32::INFINITY,
        })
    }

    pub fn stands(&self) -> bool {
        self.health > 0
    }

    pub fn is_critical(&self) -> bool {
        (1..=CRITICAL_HEALTH).contains(&self.health)
    }

    /// The centres of its round ends.
    pub fn ends(&self) -> [Vec2; 2] {
        [-0.5, 0.5].map(|share| self.position + Vec2::Y * share * (self.width - Self::THICKNESS))
    }

    pub(super) fn hurt(&mut self, damage: u32, position: Vec2, normal: Vec2, events: &mut Vec<Event>) {
        self.health = self.health.saturating_sub(damage);
        self.since_hit_s = 0.0;
        events.push(Event::Hit { side: self.side, position, normal, damage });
        if !self.stands() {
            events.push(Event::Destroyed { side: self.side, position: self.position });
        }
    }

    pub(super) fn age(&mut self) {
        self.since_hit_s += STEP_S;
        if !self.stands() {
            self.presence = (self.presence - STEP_S / BURN_DURATION_S).max(0.0);
        }
    }
}
