//! Decides when to say whose turn it is.

use tabletide_kit::STEP_S;
use tabletide_words::phrase;

use super::Host;
use crate::tabletop::BoardGame;
use crate::tabletop::event::Event;

/// A player who moves sooner than this needs no prompt.
const PROMPT_AFTER_S: f32 = 1.5;

/// The one person for whom the game waits.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    seat: usize,
    waited_s: f32,
}

impl<M: BoardGame> Host<M> {
    pub(super) fn prompt(&mut self) -> Option<Event> {
        let game = &self.controller.game;
        let mut movers = game.model().movers();
        let only = movers.next().filter(|&seat| movers.next().is_none() && !game.is_computer(seat));
        let before_s = self.awaited.filter(|it| Some(it.seat) == only).map_or(0.0, |it| it.waited_s);
        let waited_s = before_s + STEP_S;
        self.awaited = only.filter(|_| !self.pause_state.is_stopped()).map(|seat| Awaited { seat, waited_s });
        let seat =
            self.awaited.filter(|_| self.has_voice && before_s < PROMPT_AFTER_S && waited_s >= PROMPT_AFTER_S)?.seat;
        Some(Event::Prompted(phrase("{}, it is your turn", &[&self.spoken_name(seat)]).to_string()))
    }

    /// A voice reads signs aloud, and takes some for commands, so they are left out.
    fn spoken_name(&self, seat: usize) -> String {
        let typed = self.phone_seats.as_ref().map_or("", |phone_seats| &phone_seats.seat_infos[seat].name);
        let letters = typed.replace(|sign: char| !sign.is_alphanumeric() && sign != '\'', " ");
        if letters.trim().is_empty() { self.scene.seat_name(seat) } else { letters.trim().into() }
    }
}
