//! One side of Cannons.

use tabletide_kit_core::STEP_S;

use super::Tuning;
use crate::PlayedBy;

/// Who plays a side, and what its power-ups still give it.
#[derive(Debug, Clone, Copy)]
pub struct Team {
    pub played_by: PlayedBy,
    /// How long nobody has worked its cannons. Once the side counts as empty, how long an opponent has waited.
    pub empty_s: f32,
    pub shield_s: f32,
    pub triple_s: f32,
}

impl Team {
    pub(super) fn new(played_by: PlayedBy) -> Self {
        Self { played_by, empty_s: 0.0, shield_s: 0.0, triple_s: 0.0 }
    }

    /// Whoever works a cannon takes its side, even from a bot. A bot takes a side that is left empty.
    pub(super) fn update_played_by(&mut self, has_person: bool, is_bot_wanted: bool, tuning: &Tuning) {
        (self.played_by, self.empty_s) = match self.played_by {
            _ if has_person => (PlayedBy::Person, 0.0),
            PlayedBy::Person if self.empty_s >= tuning.walks_away_s => (PlayedBy::Nobody, 0.0),
            PlayedBy::Nobody if !is_bot_wanted => (PlayedBy::Nobody, 0.0),
            PlayedBy::Nobody if self.empty_s >= tuning.bot_joins_s => (PlayedBy::Bot, 0.0),
            same => (same, self.empty_s + STEP_S),
        };
    }
}
