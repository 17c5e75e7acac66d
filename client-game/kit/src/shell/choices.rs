//! Carries out what is chosen in a menu, and asks first if it would destroy something.

use tabletide_kit_core::Seat;

use super::layout::Choice;
use super::screen::{Screen, ShellAction};
use super::state::{Confirmation, Shell, VOLUME_STEPS};

impl Shell {
    /// Asks first, if the choice would destroy something.
    pub(super) fn request(&mut self, choice: Choice, seat: Seat) -> Option<ShellAction> {
        let words = match choice {
            Choice::Restart if !self.game_status.is_over => Some("Start this game again?"),
            Choice::Leave if !self.game_status.is_over => Some("Leave this game?"),
            Choice::Tool(tool) => self.game_status.tool_questions[tool],
            _ => None,
        };
        let Some(words) = words else { return self.choose(choice) };
        self.chosen = Some(choice);
        self.confirmation = Some(Confirmation { words, choice, asked_on: self.screen });
        self.show(Screen::Confirming(seat));
        None
    }

    /// Closes the confirmation, and returns the choice that it was about.
    pub(super) fn close_confirmation(&mut self) -> Option<Choice> {
        let confirmation = self.confirmation.take()?;
        self.show(confirmation.asked_on);
        Some(confirmation.choice)
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Option<ShellAction> {
        self.chosen = Some(choice);
        match choice {
            Choice::Play(game) => return Some(self.start(game, false)),
            Choice::More(first) => self.turn_page(first),
            Choice::Restart => {
                self.start(self.game, self.has_bots);
                return Some(ShellAction::Restart);
            }
            Choice::Tool(tool) => return Some(ShellAction::UseTool(tool)),
            Choice::FullScreen => return Some(ShellAction::ToggleFullScreen),
            Choice::Yes => return self.close_confirmation().and_then(|choice| self.choose(choice)),
            Choice::No => _ = self.close_confirmation(),
            Choice::Resume => self.show(Screen::Playing),
            Choice::Leave if self.is_hosted => return Some(ShellAction::Quit),
            Choice::Leave => self.show(Screen::Launcher),
            Choice::Quieter => self.change_volume(-1.0),
            Choice::Louder => self.change_volume(1.0),
        }
        None
    }

    pub(super) fn change_volume(&mut self, steps: f32) {
        self.volume = (((self.volume * VOLUME_STEPS).round() + steps) / VOLUME_STEPS).clamp(0.0, 1.0);
    }
}
