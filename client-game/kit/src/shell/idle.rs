//! Attract mode: bots take over an idle table, and people get their match back when they return.

use glam::Vec2;
use tabletide_kit_core::Input;
use tabletide_protocol::{Phase, State, Touch};

use super::layout::Choice;
use super::screen::{Screen, ShellAction};
use super::state::{HELP_S, Shell, Suspended};
use crate::connection::simulated;
use crate::input::UiInput;

/// Bots go on to the next game after this long.
pub(super) const ATTRACT_S: f32 = 120.0;
/// A shape that has been still for longer, or a touch that is slower, may have been left on the table.
const MAX_STILL_S: f32 = 0.5;
const MIN_SPEED_MM_S: f32 = 50.0;
/// A game with long pauses counts as idle only after this many times the usual timeout.
const LONG_PAUSE_IDLE_FACTOR: f32 = 10.0;

impl Shell {
    pub(super) fn idle_factor(&self) -> f32 {
        if self.game_status.has_long_pauses && self.screen != Screen::Launcher { LONG_PAUSE_IDLE_FACTOR } else { 1.0 }
    }

    /// Whether somebody is at the table. While bots play, the simulator's hands and a mouse that only moves do not
    /// count.
    pub(super) fn is_in_use(&self, table: &State, input: &Input, ui: UiInput) -> bool {
        let is_active = |touch: &Touch| match touch.phase {
            Phase::Down => !touch.held,
            _ => Vec2::from(touch.velocity).length() > MIN_SPEED_MM_S,
        };
        let is_sensed = input.touches.iter().any(is_active) || table.shapes().any(|shape| shape.still_s < MAX_STILL_S);
        let is_autoplay = self.screen == Screen::Attract && simulated(table).is_some();
        let is_pressed = ui.has_clicked || ui.has_touched || ui.has_typed || input.sticks != self.sticks;
        is_pressed
            || self.game_status.has_remote_input
            || (is_sensed && !is_autoplay)
            || (ui.has_moved && self.screen != Screen::Attract)
    }

    /// The games that bots could play, from the position `first` on. If the command has named a game, it is the only one.
    fn games_for_bots(&self, first: usize) -> impl Iterator<Item = usize> {
        let offered = self.games.iter().copied().cycle().skip(first).take(self.games.len());
        let named = self.named_game.map(|(game, _)| game);
        offered.filter(move |_| named.is_none()).chain(named).filter(|&game| self.infos[game].has_bots)
    }

    /// Lets bots play the first game, from the position `first` on, for which the table has the sensors.
    pub(super) fn attract(&mut self, table: &State, first: usize) -> ShellAction {
        let fitting =
            self.games_for_bots(first).find(|&game| self.infos[game].requirement.unmet_message(table).is_none());
        let any = self.games_for_bots(0).next();
        self.game = fitting.or(any).unwrap_or(self.game);
        self.has_bots = true;
        self.show(Screen::Attract);
        ShellAction::Start
    }

    pub(super) fn go_idle(&mut self, table: &State) -> Option<ShellAction> {
        self.close_confirmation();
        if self.games_for_bots(0).next().is_none() {
            return self.idle_without_bots();
        }
        let game = self.game;
        let has_bots = self.has_bots;
        let screen = match self.screen {
            // Whoever comes next may be a stranger, who wants another game.
            Screen::Playing if self.named_game.is_none_or(|(named_game, _)| named_game != game) => {
                Screen::Paused(self.seat_of(0))
            }
            screen => screen,
        };
        self.suspended =
            (screen != Screen::Launcher && !self.game_status.is_over).then_some(Suspended { game, has_bots, screen });
        let start = self.attract(table, 0);
        Some(self.suspended.map_or(start, |_| ShellAction::Suspend(game)))
    }

    /// The table stays as it is, but that a game which the command has named comes back.
    fn idle_without_bots(&mut self) -> Option<ShellAction> {
        self.idle_s = 0.0;
        let (game, has_bots) = self.named_game?;
        match self.screen {
            Screen::Playing if self.game == game => None,
            Screen::Paused(_) if self.game == game => self.choose(Choice::Resume),
            _ => Some(self.start(game, has_bots)),
        }
    }

    /// A remote control wakes the game that it belongs to, with no menu in between.
    pub(super) fn wake(&mut self) -> Option<ShellAction> {
        let is_remote = self.game_status.has_remote_input;
        if is_remote && self.suspended_game() != Some(self.game) {
            self.suspended = None;
            return Some(self.start(self.game, false));
        }
        if let Some(Suspended { game, has_bots, screen }) = self.suspended.take() {
            let screen = if is_remote { Screen::Playing } else { screen };
            self.game = game;
            self.has_bots = has_bots;
            self.help_s = HELP_S;
            self.show(screen);
            return Some(ShellAction::Restore);
        }
        self.show(Screen::Launcher);
        self.named_game.map(|(game, has_bots)| self.start(game, has_bots))
    }
}
