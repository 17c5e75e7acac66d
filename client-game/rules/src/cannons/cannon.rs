//! A cannon charges while it is held, and fires when it is let go.

use glam::Vec2;
use tabletide_kit_core::{Board, STEP_S};

use super::{Event, Side, Tuning};

/// Who is holding a cannon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    /// The id of the touch.
    Finger(u64),
    /// The index of the player.
    Stick(usize),
    Bot,
}

/// A shot that is about to leave.
#[derive(Debug, Clone, Copy)]
pub(super) struct PendingShot {
    pub aim: Vec2,
    pub power: f32,
    /// The id of the shape that the firing finger belonged to.
    pub own_hand: Option<u64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Cannon {
    pub side: Side,
    pub position: Vec2,
    /// A unit vector.
    pub aim: Vec2,
    pub holder: Option<Holder>,
    /// Rises from 0 to 1 while the cannon is held.
    pub power: f32,
    pub since_fired_s: f32,
    pending: Option<PendingShot>,
}

impl Cannon {
    pub const RADIUS: f32 = 40.0;

    /// A side's left and right cannon.
    pub(super) fn of(side: Side, board: &Board) -> [Self; 2] {
        [-0.21, 0.21].map(|share| Self {
            side,
            position: side.place(board, share * board.size.y, 165.0),
            aim: side.forward(),
            holder: None,
            power: 0.0,
            since_fired_s: f32::INFINITY,
            pending: None,
        })
    }

    /// Where a shot of this radius starts.
    pub(super) fn muzzle(&self, aim: Vec2, radius: f32) -> Vec2 {
        self.position + aim * (Self::RADIUS + radius + 0.5)
    }

    /// Turns toward a direction, by no more than an angle.
    pub(super) fn turn(&mut self, toward: Vec2, max_rad: f32) {
        self.aim = self.aim.rotate_towards(toward, max_rad).normalize();
    }

    /// Returns whether `holder` now has the cannon. A person can take it from a bot.
    pub(super) fn grab(&mut self, holder: Holder) -> bool {
        if self.holder.is_none_or(|old| old == Holder::Bot) {
            self.holder = Some(holder);
            self.power = 0.0;
        }
        self.holder == Some(holder)
    }

    pub(super) fn release(&mut self, own_hand: Option<u64>) {
        self.pending = Some(PendingShot { aim: self.aim, power: self.power, own_hand });
        self.cancel();
    }

    pub(super) fn cancel(&mut self) {
        self.holder = None;
        self.power = 0.0;
    }

    /// Charges the cannon, and returns the shot that leaves in this step. A shot that was released too early waits
    /// until the cannon has reloaded.
    pub(super) fn step(&mut self, tuning: &Tuning, events: &mut Vec<Event>) -> Option<PendingShot> {
        if self.holder.is_some() && self.power < 1.0 {
            self.power = (self.power + STEP_S / tuning.charge_s).min(1.0);
            if self.power == 1.0 {
                events.push(Event::Charged { position: self.position });
            }
        }
        self.since_fired_s += STEP_S;
        let pending = self.pending.take_if(|_| self.since_fired_s >= tuning.reload_s)?;
        self.since_fired_s = 0.0;
        Some(pending)
    }
}
