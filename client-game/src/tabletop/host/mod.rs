//! Joins a match to its picture: taps become commands, commands change the game, and the script draws it again.

mod changes;
mod prompts;
mod script_input;
mod seats;
mod state;

use std::ops::ControlFlow;

use tabletide_kit::{Board, Game, Input, STEP_S};
use tabletide_protocol::State;
use tabletide_rules::turns::Tuning;

use super::BoardGame;
use super::blinds::Blind;
use super::controller::{Change, MatchController, status_line};
use super::event::Event;
use super::panels::Panels;
use super::phone_seats::PauseState;
use super::scene::Scene;
use super::taps::{Tap, Taps};
use crate::tabletop::options::TabletopOptions;
pub(crate) use state::Host;

const WARNING_S: f32 = 20.0;

impl<M: BoardGame> Game for Host<M> {
    type Event = Event;
    type Tuning = Tuning;

    /// The computer thinks in real time, so it practises by [`play_out`](tabletide_rules::turns::play_out).
    const PRACTICE_S: f32 = 0.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        Self {
            board: Board::default(),
            controller: MatchController::new(seed, has_bots),
            scene: Scene::new::<M>(),
            taps: Taps::default(),
            panels: Panels::default(),
            phone_seats: None,
            is_open: false,
            pause_state: PauseState::default(),
            blinds: vec![Blind::default(); M::SEATS],
            options: TabletopOptions::default(),
            tuning,
            refusal: None,
            awaited: None,
            has_voice: true,
            warnings: Vec::new(),
            printed_error: None,
        }
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let board = table.table().map_or(self.board, |table| Board::on(table.size_mm));
        self.scene.is_stale |= std::mem::replace(&mut self.board, board) != board;
        self.open();
        self.advance_timers();
        let is_reloaded = self.scene.advance(STEP_S);
        self.redraw();
        if is_reloaded && self.scene.error.is_none() {
            self.taps = Taps::default();
            events.push(Event::Reloaded);
        }
        for touch in &input.touches {
            let point = board.point(touch.position) - board.size / 2.0;
            let revision = self.controller.game.revision();
            let tap = match self.panels.handle_touch(touch, point, board.size) {
                ControlFlow::Break(None) => None,
                ControlFlow::Break(Some(on_close)) => {
                    self.taps.note_tap(point, Vec::new());
                    Some(Tap { action: on_close, revision })
                }
                ControlFlow::Continue(()) => self.taps.handle_touch(touch, point, &self.scene.picture, revision),
            };
            if let Some(tap) = tap {
                self.carry_out(&tap, events);
            }
            self.redraw();
        }
        self.apply_phone_moves(events);
        if self.pause_state.awaited.is_empty()
            && let Some((seat, play)) = self.controller.poll_computer(STEP_S, self.tuning.pace_s)
        {
            events.push(self.change(self.controller.game.revision(), seat, Change::Play(play)));
        } else if self.controller.is_exhibition_finished() {
            self.restart_match();
        }
        self.sync_seats();
        events.extend(self.prompt());
        if let Some(moves) = self.controller.poll_saver() {
            events.push(Event::Saved { moves });
        }
        self.advance_blinds(table);
        self.redraw();
        let phones = self.phone_seats.as_ref().map(|phone_seats| &phone_seats.phones);
        self.scene.is_stale |= self.panels.sync_with(&self.scene.picture, phones, &mut self.controller.warnings);
        self.panels.make_room_for_keyboards(board.size);
        self.print_warnings();
    }

    fn is_over(&self) -> bool {
        self.controller.game.is_over()
    }

    fn status_line(&self) -> String {
        let seat_infos = self
            .phone_seats
            .iter()
            .flat_map(|phone_seats| &phone_seats.seat_infos)
            .filter(|place| place.link.is_none());
        let names = seat_infos.map(|place| format!(", a phone named {:?}", place.name));
        [status_line(&self.controller.game)].into_iter().chain(names).collect()
    }
}

impl<M: BoardGame> Host<M> {
    fn open(&mut self) {
        if std::mem::replace(&mut self.is_open, true) {
            return;
        }
        self.controller.restart_clock();
        self.open_seats();
        let own_site = self.phone_seats.as_ref().map(|phone_seats| phone_seats.phones.local_address().into());
        self.panels = Panels::new(&self.options, own_site);
        self.scene.is_stale = true;
    }

    fn advance_timers(&mut self) {
        self.taps.advance(STEP_S);
        let has_run_out = |left_s: &mut f32| std::mem::replace(left_s, *left_s - STEP_S) <= 0.0;
        self.scene.is_stale |= self.refusal.take_if(|shown| has_run_out(&mut shown.left_s)).is_some();
        self.warnings.retain_mut(|(_, left_s)| !has_run_out(left_s));
    }

    fn print_warnings(&mut self) {
        if self.printed_error != self.scene.error {
            self.printed_error.clone_from(&self.scene.error);
            if let Some(error) = &self.printed_error {
                tabletide_kit::log!("warning: {error}");
            }
        }
        for warning in self.controller.warnings.drain(..) {
            if self.warnings.extract_if(.., |(shown, _)| *shown == warning).count() == 0 {
                tabletide_kit::log!("warning: {warning}");
            }
            self.warnings.push((warning, WARNING_S));
        }
    }
}
