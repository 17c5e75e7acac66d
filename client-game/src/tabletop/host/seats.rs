//! Keeps the phones and the match in step: who sits where, and whom a resumed match waits for.

use rhai::Dynamic;
use tabletide_rules::turns::Player;

use super::Host;
use crate::tabletop::phone_seats::PhoneSeats;
use crate::tabletop::{BoardGame, PhoneUse};

impl<M: BoardGame> Host<M> {
    pub(super) fn open_seats(&mut self) {
        if M::PHONE_USE == PhoneUse::None || self.controller.is_exhibition {
            return;
        }
        let game = &self.controller.game;
        match PhoneSeats::serve(&self.options, game) {
            Ok(phone_seats) => self.phone_seats = Some(phone_seats),
            Err(error) => self.controller.warnings.push(format!("{error:#}\n  change `listen` under [phones]")),
        }
        let is_awaited = |&seat: &usize| !game.is_over() && game.model().player(seat) == Some(Player::Person);
        self.pause_state.awaited = (0..M::SEATS).filter(is_awaited).collect();
        self.sync_seats();
    }

    pub(in crate::tabletop) fn set_paused(&mut self, is_paused: bool) {
        self.pause_state.is_paused = is_paused;
        // A paused game takes no steps.
        if is_paused {
            self.sync_seats();
        }
    }

    pub(super) fn sync_seats(&mut self) {
        let Some(phone_seats) = &mut self.phone_seats else { return };
        let is_missing = |&seat: &usize| match phone_seats.phones.guest(seat) {
            Some(guest) => !guest.is_connected,
            None => M::PHONE_USE == PhoneUse::Required,
        };
        let awaited = self.pause_state.awaited.iter().copied();
        let missing =
            Vec::from_iter(awaited.filter(|&seat| !self.controller.game.has_stand_in(seat)).filter(is_missing));
        self.scene.is_stale |= missing != self.pause_state.awaited;
        self.pause_state.awaited = missing;

        let changes = phone_seats.sync(&self.controller.game, &self.pause_state);
        self.scene.is_stale |= changes.has_any;
        for seat in changes.taken {
            self.scene.dialogs[seat] = Dynamic::UNIT;
        }
        self.controller.set_occupants(phone_seats.occupants());
    }

    pub(super) fn has_phone(&self, seat: usize) -> bool {
        self.phone_seats.as_ref().is_some_and(|phone_seats| phone_seats.phones.guest(seat).is_some())
    }
}
