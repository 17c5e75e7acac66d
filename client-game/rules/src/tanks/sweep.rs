//! The mine sweep, in which players dig for their mines and disarm them before they go off.

use glam::Vec2;
use tabletide_protocol::State;

use super::{Event, Mine, MineState, Tanks};
use crate::{PlayedBy, Side};

/// How long a bot lets a mine be seen before it disarms it.
const BOT_DISARMS_S: f32 = 0.9;
/// A bot searches this much faster while nobody digs beside it.
const BOT_HURRIES: f32 = 3.0;
const BETWEEN_BLASTS_S: f32 = 0.55;

impl Tanks {
    pub fn live_mines(&self, side: Side) -> impl Iterator<Item = &Mine> {
        self.mines.iter().filter(move |mine| mine.side == side && mine.is_live())
    }

    /// The detector's reading at a place: from 0 to 1, how near the nearest buried mine of that half is.
    pub fn nearness(&self, place: Vec2) -> f32 {
        let buried = self.live_mines(Side::of_half(&self.board, place)).filter(|mine| mine.state == MineState::Buried);
        buried.map(|mine| mine.nearness(place)).fold(0.0, f32::max)
    }

    /// Returns whether there is anything left to wait for.
    pub(super) fn sweep(&mut self, table: &State, events: &mut Vec<Event>) -> bool {
        let is_bots = self.players.each_ref().map(|player| player.played_by == PlayedBy::Bot);
        let bot_paces = Side::BOTH.map(|side| self.bot_pace(side));
        for mine in &mut self.mines {
            let side = mine.side as usize;
            mine.search(table, &self.board, bot_paces[side], events);
            let is_pressed =
                if is_bots[side] { mine.state_s > BOT_DISARMS_S } else { self.players[side].controls.pressed.action };
            if mine.state == MineState::Showing && is_pressed {
                mine.set_state(MineState::Disarmed, events);
            }
        }
        self.mines.iter().any(|mine| mine.is_live() && !(is_bots[mine.side as usize] && mine.is_missed_by_bots()))
    }

    /// A bot is never more than one mine ahead of a person, and does not keep one waiting who has finished.
    fn bot_pace(&self, side: Side) -> f32 {
        let buried = |side| self.live_mines(side).filter(|mine| mine.state == MineState::Buried).count();
        match [side, side.other()].map(|side| self.players[side as usize].played_by) {
            [PlayedBy::Person | PlayedBy::Nobody, _] => 0.0,
            [_, PlayedBy::Person] if buried(side) < buried(side.other()) => 0.0,
            [_, PlayedBy::Person] if buried(side.other()) > 0 => 1.0,
            _ => BOT_HURRIES,
        }
    }

    /// If the same blasts wreck both tanks, the side with fewer mines to come wins.
    pub(super) fn better_sweeper(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.live_mines(side).count() < self.live_mines(side.other()).count())
    }

    /// Sets off one mine of each side at a time, so that the order favours neither. Returns whether any mine is left.
    pub(super) fn detonate(&mut self, events: &mut Vec<Event>) -> bool {
        if self.mines.iter().all(|mine| mine.state != MineState::Detonated || mine.state_s > BETWEEN_BLASTS_S) {
            for side in Side::BOTH {
                if let Some(mine) = self.mines.iter_mut().find(|mine| mine.side == side && mine.is_live()) {
                    mine.set_state(MineState::Detonated, events);
                    self.hurt(side, self.tuning.mine_damage, events);
                }
            }
        }
        self.mines.iter().any(Mine::is_live)
    }
}
