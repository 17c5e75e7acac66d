//! Who drives a tank.

use tabletide_kit_core::STEP_S;

use super::{Controls, Tuning};
use crate::PlayedBy;

#[derive(Debug, Clone)]
pub struct Player {
    pub played_by: PlayedBy,
    pub controls: Controls,
    pub is_ready: bool,
    /// How long the player has done nothing while the game needed them.
    pub idle_s: f32,
}

impl Player {
    pub(super) fn new(played_by: PlayedBy) -> Self {
        Self { played_by, controls: Controls::default(), is_ready: false, idle_s: 0.0 }
    }

    /// Whoever works the controls takes the tank, even from a bot. A bot takes one whose player keeps the other
    /// waiting.
    pub(super) fn update_played_by(&mut self, is_needed: bool, tuning: &Tuning) {
        let timeout_s = if self.played_by == PlayedBy::Nobody { tuning.bot_joins_s } else { tuning.walks_away_s };
        if !self.controls.stick.is_idle() {
            self.played_by = PlayedBy::Person;
            self.idle_s = 0.0;
        } else if is_needed && self.idle_s >= timeout_s {
            self.played_by = PlayedBy::Bot;
        } else if is_needed {
            self.idle_s += STEP_S;
        }
    }
}
