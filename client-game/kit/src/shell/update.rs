//! One frame of the shell: what the input means on each screen, and which of it the game gets.

use glam::Vec2;
use tabletide_kit_core::{Board, Input, PLAYERS, Seat, Stick};
use tabletide_protocol::{Phase, State};

use super::idle::ATTRACT_S;
use super::layout::Choice;
use super::screen::{Screen, ShellAction};
use super::state::{OFFER_SEATS, Shell};
use crate::input::UiInput;
use crate::menu::{Button, Pointers, Press};

impl Shell {
    /// Esc quits where it always does. Elsewhere it shows the pause menu, and resuming brings the guide back.
    pub fn escape_guide(&mut self) -> Option<ShellAction> {
        if self.quits_on_escape() {
            return Some(ShellAction::Quit);
        }
        let action = (self.screen == Screen::Attract).then(|| self.wake()).flatten();
        if self.screen == Screen::Playing {
            self.show(Screen::Paused(self.seat_of(0)));
        }
        self.is_guide_hidden = true;
        self.idle_s = 0.0;
        action
    }

    /// Acts on a frame's input, and removes from it what the game must not see.
    pub fn update(&mut self, table: &State, input: &mut Input, mut ui: UiInput, elapsed_s: f32) -> Option<ShellAction> {
        self.is_guide_hidden &= table.guide().is_some();
        let board = table.table().map_or(self.board, |table| Board::on(table.size_mm));
        if std::mem::replace(&mut self.board, board) != board {
            self.show(self.screen);
        }
        let is_in_use = self.is_in_use(table, input, ui);
        self.is_in_use = is_in_use;
        self.idle_s = if is_in_use || (self.game_status.is_supervised && self.screen != Screen::Attract) {
            0.0
        } else {
            self.idle_s + elapsed_s
        };
        self.screen_s += elapsed_s;
        self.help_s -= elapsed_s;
        self.chosen = None;
        self.double_taps.apply(&mut input.touches, &mut ui, elapsed_s);

        let earlier_screen = self.screen;
        let mouse = ui.mouse.map(|mouse| board.point(mouse.into()));
        let mut recent_moves = std::mem::take(&mut self.recent_moves);
        recent_moves.update(&input.touches, elapsed_s);
        let pointers = Pointers {
            board: &board,
            table,
            events: &input.touches,
            recent_moves: &recent_moves,
            own_fingers: &ui.fingers,
            mouse,
            has_clicked: ui.has_clicked,
            elapsed_s,
        };
        let action = if ui.has_escaped && self.quits_on_escape() {
            Some(ShellAction::Quit)
        } else if self.screen != Screen::Attract && self.idle_s > self.idle_timeout_s * self.idle_factor() {
            self.go_idle(table)
        } else {
            self.update_screen(&pointers, &input.sticks, ui.has_escaped, is_in_use)
        };
        self.recent_moves = recent_moves;
        self.sticks = input.sticks;
        self.filter_game_input(input, earlier_screen);
        action
    }

    fn update_screen(
        &mut self,
        pointers: &Pointers,
        sticks: &[Stick; PLAYERS],
        has_escaped: bool,
        is_in_use: bool,
    ) -> Option<ShellAction> {
        let menu_player = (0..PLAYERS).find(|&player| sticks[player].pressed_since(self.sticks[player]).menu);
        let goes_back = has_escaped || menu_player.is_some();
        match self.screen {
            Screen::Attract if is_in_use => self.wake(),
            Screen::Attract => {
                let is_next_due = self.screen_s > ATTRACT_S && self.named_game.is_none();
                is_next_due.then(|| self.attract(pointers.table, self.position_of_game() + 1))
            }
            Screen::Playing if self.game_status.has_own_menu => None,
            Screen::Playing if self.game_status.is_locked && !has_escaped => None,
            Screen::Playing => {
                let gesture_seat = self
                    .pause_gestures
                    .iter_mut()
                    .find_map(|pause_gesture| pause_gesture.update(pointers).then_some(pause_gesture.seat));
                let menu_player = menu_player.filter(|_| !self.game_status.awaits_start);
                let key_seat = menu_player.or(has_escaped.then_some(0)).map(|player| self.seat_of(player));
                if let Some(seat) = gesture_seat.or(key_seat) {
                    self.show(Screen::Paused(seat));
                }
                self.update_offers(pointers).and_then(|seat| self.request(Choice::Tool(0), seat))
            }
            Screen::Paused(_) if goes_back => self.choose(Choice::Resume),
            Screen::Confirming(_) if goes_back => self.choose(Choice::No),
            Screen::Paused(seat) => self.menu_choice(pointers, sticks).and_then(|choice| self.request(choice, seat)),
            Screen::Launcher | Screen::Confirming(_) => {
                self.menu_choice(pointers, sticks).and_then(|choice| self.choose(choice))
            }
        }
    }

    /// Esc quits only where there is no match to lose.
    fn quits_on_escape(&self) -> bool {
        matches!(self.screen, Screen::Attract | Screen::Launcher) && self.suspended.is_none()
    }

    /// Returns the seat whose button for the offered tool has been held. A tap is not enough, since fingers are all
    /// over the sand.
    fn update_offers(&mut self, pointers: &Pointers) -> Option<Seat> {
        if !self.game_status.offers_tool {
            for button in &mut self.offers {
                button.disarm();
            }
            return None;
        }
        let is_taken = |button: &mut Button| matches!(button.update(pointers), Some(Press::Held | Press::Clicked));
        self.offers.iter_mut().position(is_taken).map(|index| OFFER_SEATS[index])
    }

    fn menu_choice(&mut self, pointers: &Pointers, sticks: &[Stick; PLAYERS]) -> Option<Choice> {
        self.menu.update(pointers).or(self.steer_menu(sticks))
    }

    fn steer_menu(&mut self, sticks: &[Stick; PLAYERS]) -> Option<Choice> {
        (0..PLAYERS).find_map(|player| {
            let seen = |stick: Stick| Stick {
                tilt: (self.seats[player].right() * Vec2::new(1.0, -1.0)).rotate(stick.tilt),
                ..stick
            };
            self.menu.steer(seen(sticks[player]), seen(self.sticks[player]))
        })
    }

    fn filter_game_input(&mut self, input: &mut Input, earlier_screen: Screen) {
        let is_playing = (earlier_screen, self.screen) == (Screen::Playing, Screen::Playing);
        if self.screen == Screen::Attract {
            input.touches.clear();
        } else if !is_playing {
            input.touches.retain(|touch| touch.phase != Phase::Down);
        }
        for (stick, is_consumed) in input.sticks.iter_mut().zip(&mut self.is_consumed) {
            *is_consumed = !is_playing || (*is_consumed && (stick.action || stick.menu));
            if *is_consumed {
                *stick = Stick::default();
            }
        }
    }
}
