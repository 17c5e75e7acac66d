//! Gathers what the script is given. It gets a seat's secrets only while that seat's blind is open.

use glam::Vec2;
use rhai::serde::to_dynamic;
use rhai::{Array, Dynamic, Map};
use serde::Serialize;
use serde_json::json;
use tabletide_kit::STEP_S;
use tabletide_protocol::State;
use tabletide_rules::turns::Refusal;
use tabletide_words::tr;

use super::state::{Host, ShownRefusal};
use crate::tabletop::BoardGame;
use crate::tabletop::blinds::Blind;

impl<M: BoardGame> Host<M> {
    pub(super) fn advance_blinds(&mut self, table: &State) {
        for seat in 0..M::SEATS {
            let mut blind = self.blinds[seat];
            if self.controller.game.is_computer(seat) || self.has_phone(seat) {
                blind = Blind::default();
            } else {
                blind.advance(STEP_S, seat, &self.taps, &self.scene.picture, table, &self.board);
            }
            self.scene.is_stale |= blind.is_open() != self.blinds[seat].is_open();
            self.blinds[seat] = blind;
        }
    }

    pub(super) fn view(&self) -> Dynamic {
        for_script(self.controller.game.model().public_view())
    }

    pub(in crate::tabletop) fn redraw(&mut self) {
        if !self.scene.is_stale {
            return;
        }
        let game = &self.controller.game;
        let seats = |may: &dyn Fn(usize) -> bool| -> Array {
            (0..M::SEATS).filter(|&seat| may(seat) && !game.is_computer(seat)).map(for_script).collect()
        };
        let refusal = self.refusal.map_or(Dynamic::UNIT, |ShownRefusal { seat, refusal: Refusal(reason), .. }| {
            Map::from([("seat".into(), for_script(seat)), ("reason".into(), tr(reason).into())]).into()
        });
        let blind = |seat: usize| for_script(self.blinds[seat].is_open().then(|| game.model().seat_view(seat)));
        let table = Map::from([
            ("size".into(), Dynamic::from::<Vec2>(self.board.size)),
            ("can_undo".into(), seats(&|seat| game.can_undo(seat).is_ok()).into()),
            ("can_redo".into(), seats(&|seat| game.can_redo(seat).is_ok()).into()),
            ("stand_ins".into(), for_script(Vec::from_iter((0..M::SEATS).filter(|&seat| game.has_stand_in(seat))))),
            ("refusal".into(), refusal),
            ("blinds".into(), (0..M::SEATS).map(blind).collect::<Array>().into()),
            ("phones".into(), for_script(self.phone_seats.as_ref().map(|phone_seats| &phone_seats.seat_infos))),
            (
                "wifi".into(),
                for_script(self.options.phones.wifi.as_ref().map(|it| json!({ "name": it.name, "code": it.code() }))),
            ),
            ("awaited".into(), for_script(&self.pause_state.awaited)),
            ("has_browser".into(), self.panels.has_browser().into()),
        ]);
        self.scene.redraw(&self.view(), table, self.board.size);
    }
}

fn for_script(value: impl Serialize) -> Dynamic {
    to_dynamic(value).unwrap_or_default()
}
