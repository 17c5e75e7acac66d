//! Joins a match to its picture: taps become commands, commands change the game, and the script draws it again.

use std::fmt;
use std::ops::ControlFlow;

use glam::{Affine2, Vec2};
use rhai::serde::{from_dynamic, to_dynamic};
use rhai::{Array, Dynamic, Map};
use serde::Serialize;
use serde_json::json;
use tabletide_phones::Phones;
use tabletide_protocol::State;
use tabletide_rules::turns::{Refusal, Tuning};
use tabletide_rules::{Board, Game, Input, STEP_S};

use super::display::Display;
use super::guests::Guests;
use super::panels::Panels;
use super::referee::{Change, Referee, figures};
use super::script::Command;
use super::taps::{Tap, Taps};
use super::{BoardGame, Options};
use crate::sound::Recipe;

const REFUSAL_S: f32 = 3.0;
const COMPLAINT_S: f32 = 20.0;

#[derive(Debug)]
pub(crate) enum Event {
    /// With how many moves stand now.
    Moved {
        moves: usize,
        sound: Option<&'static Recipe>,
    },
    Undone {
        moves: usize,
    },
    Refused(Refusal),
    /// A tap that changed only the picture.
    Tapped,
    Reloaded,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moved { moves, .. } => write!(out, "Moved to {moves}"),
            Self::Undone { moves } => write!(out, "Undone to {moves}"),
            Self::Refused(refusal) => write!(out, "Refused: {refusal}"),
            other => write!(out, "{other:?}"),
        }
    }
}

pub(crate) struct Host<M: BoardGame> {
    pub(super) board: Board,
    pub(super) referee: Referee<M>,
    pub(super) display: Display,
    pub(super) taps: Taps,
    pub(super) panels: Panels,
    pub(super) guests: Option<Guests>,
    /// Whether the phones and the browser have been seen to. They are not, until the game is played.
    is_open: bool,
    open_blinds: Vec<usize>,
    options: Options,
    tuning: Tuning,
    /// Each with how much longer it shows.
    refusal: Option<(usize, Refusal, f32)>,
    complaints: Vec<(String, f32)>,
    /// The script's trouble, once it has been printed.
    told: Option<String>,
}

impl<M: BoardGame> Game for Host<M> {
    type Event = Event;
    type Tuning = Tuning;

    /// The computer thinks in real time, so it practises by [`play_out`](tabletide_rules::turns::play_out).
    const PRACTICE_S: f32 = 0.0;

    fn new(seed: u64, has_bots: bool, tuning: Tuning) -> Self {
        let (board, taps, refusal, complaints, told) = Default::default();
        let (panels, guests, is_open, open_blinds, options) = Default::default();
        let (referee, display) = (Referee::new(seed, has_bots), Display::new::<M>());
        Self {
            board,
            referee,
            display,
            taps,
            panels,
            guests,
            is_open,
            open_blinds,
            options,
            tuning,
            refusal,
            complaints,
            told,
        }
    }

    fn step(&mut self, table: &State, input: &Input, events: &mut Vec<Event>) {
        let board = table.table().map_or(self.board, |table| Board::on(table.size_mm));
        self.display.is_stale |= std::mem::replace(&mut self.board, board) != board;
        self.open();
        self.pass_time();
        let is_reloaded = self.display.advance(STEP_S);
        self.redraw();
        if is_reloaded && self.display.trouble.is_none() {
            self.taps = Taps::default();
            events.push(Event::Reloaded);
        }
        for touch in &input.touches {
            let (point, revision) = (board.point(touch.position) - board.size / 2.0, self.referee.game.revision());
            let tap = match self.panels.feel(touch, point, board.size) {
                ControlFlow::Break(on_close) => on_close.map(|action| Tap { action, revision }),
                ControlFlow::Continue(()) => self.taps.feel(touch, point, &self.display.picture, revision),
            };
            tap.into_iter().for_each(|tap| self.obey(&tap, events));
            self.draw_blinds(table);
        }
        self.hear_phones(events);
        if let Some((seat, play)) = self.referee.await_computer(STEP_S, self.tuning.pace_s) {
            events.push(self.change(self.referee.game.revision(), seat, Change::Play(play)));
        } else if self.referee.is_curtain_due() {
            self.begin_anew();
        }
        self.display.is_stale |= self.guests.as_mut().is_some_and(|guests| guests.attend(&self.referee.game));
        self.draw_blinds(table);
        let phones = self.guests.as_ref().map(|guests| &guests.phones);
        self.display.is_stale |= self.panels.arrange(&self.display.picture, phones, &mut self.referee.complaints);
        self.tell_troubles();
    }

    fn is_over(&self) -> bool {
        self.referee.game.is_over()
    }

    fn figures(&self) -> String {
        let places = self.guests.iter().flat_map(|guests| &guests.places).filter(|place| place.link.is_none());
        let names = places.map(|place| format!(", a phone named {:?}", place.name));
        [figures(&self.referee.game)].into_iter().chain(names).collect()
    }
}

impl<M: BoardGame> Host<M> {
    pub(super) fn equip(&mut self, options: &Options) {
        self.referee.resume(&options.saves);
        options.scripts.iter().for_each(|scripts| self.display.watch(&scripts.join(M::NAME)));
        self.options = options.clone();
    }

    pub(super) fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            (self.panels, self.guests) = Default::default();
        }
    }

    pub(super) fn begin_anew(&mut self) {
        self.referee.begin_anew();
        (self.display.selected, self.display.is_stale) = (Dynamic::UNIT, true);
        self.display.memory.clear();
    }

    pub(super) fn table_from_centre(&self) -> Affine2 {
        self.board.table_from_board * Affine2::from_translation(self.board.size / 2.0)
    }

    pub(super) fn notices(&self) -> impl Iterator<Item = &str> {
        self.display.trouble.iter().chain(self.complaints.iter().map(|(words, _)| words)).map(String::as_str)
    }

    fn open(&mut self) {
        if std::mem::replace(&mut self.is_open, true) {
            return;
        }
        if M::HAS_PHONES && !self.referee.is_exhibition {
            match Phones::serve(self.options.listen, self.options.address.as_deref(), M::SEATS) {
                Ok(phones) => self.guests = Some(Guests::new(phones, M::SEATS)),
                Err(error) => self.referee.complaints.push(format!("{error:#}\n  change `listen` under [phones]")),
            }
        }
        self.guests.iter_mut().for_each(|guests| _ = guests.attend(&self.referee.game));
        let own_site = self.guests.as_ref().map(|guests| guests.phones.local_address().into());
        (self.panels, self.display.is_stale) = (Panels::new(&self.options, own_site), true);
    }

    /// Why a phone's move is refused can tell of its cards, so only that phone hears it.
    fn hear_phones(&mut self, events: &mut Vec<Event>) {
        while let Some((seat, revision, play)) = self.guests.as_mut().and_then(|it| it.next_move(&self.referee.game)) {
            match play.and_then(|play| self.try_change(revision, seat, Change::Play(play))) {
                Ok(event) => events.push(event),
                Err(Refusal(reason)) => self.guests.iter().for_each(|guests| guests.phones.refuse(seat, reason)),
            }
        }
    }

    fn has_phone(&self, seat: usize) -> bool {
        self.guests.as_ref().is_some_and(|guests| guests.phones.guest(seat).is_some())
    }

    fn draw_blinds(&mut self, table: &State) {
        let is_own = |&seat: &usize| !self.referee.game.model().is_computer(seat) && !self.has_phone(seat);
        let is_held = |&seat: &usize| self.taps.opens_blind(seat, &self.display.picture, table, &self.board);
        let open = Vec::from_iter((0..M::SEATS).filter(is_held).filter(is_own));
        self.display.is_stale |= open != self.open_blinds;
        self.open_blinds = open;
        self.redraw();
    }

    fn pass_time(&mut self) {
        self.taps.advance(STEP_S);
        let has_run_out = |left_s: &mut f32| std::mem::replace(left_s, *left_s - STEP_S) <= 0.0;
        self.display.is_stale |= self.refusal.take_if(|(.., left_s)| has_run_out(left_s)).is_some();
        self.complaints.retain_mut(|(_, left_s)| !has_run_out(left_s));
    }

    fn obey(&mut self, tap: &Tap, events: &mut Vec<Event>) {
        let mut revision = tap.revision;
        for command in self.display.commands(&tap.action) {
            let is_fresh = revision == self.referee.game.revision();
            self.display.is_stale = true;
            match command {
                Command::Change { seat, change, origin } => {
                    let event = match read_change::<M>(change) {
                        Err(problem) => {
                            self.display.fall_back(format!("{origin}: {problem}"));
                            return;
                        }
                        Ok(_) if self.referee.game.model().is_computer(seat) => {
                            self.refuse(seat, Refusal("The computer is playing"))
                        }
                        Ok(_) if self.has_phone(seat) && !self.referee.game.moves().is_empty() => {
                            self.refuse(seat, Refusal("This seat plays on its phone"))
                        }
                        Ok(change) => self.change(revision, seat, change),
                    };
                    if let Event::Refused(_) = events.push_mut(event) {
                        return;
                    }
                    revision = self.referee.game.revision();
                    continue;
                }
                Command::Remember(key, value) => _ = self.display.memory.insert(key.into(), value),
                Command::Select(value) if is_fresh => self.display.selected = value,
                Command::NewGame if is_fresh => self.begin_anew(),
                Command::FreeSeat(seat) => self.guests.iter().for_each(|guests| guests.phones.free(seat)),
                Command::Select(_) | Command::NewGame => {}
            }
            events.push(Event::Tapped);
        }
    }

    fn change(&mut self, revision: u64, seat: usize, change: Change<M::Move>) -> Event {
        self.try_change(revision, seat, change).unwrap_or_else(|refusal| self.refuse(seat, refusal))
    }

    fn try_change(&mut self, revision: u64, seat: usize, change: Change<M::Move>) -> Result<Event, Refusal> {
        let is_undo = change == Change::Undo;
        self.referee.make(revision, seat, change)?;
        (self.display.selected, self.display.is_stale, self.refusal) = (Dynamic::UNIT, true, None);
        let moves = self.referee.game.moves().len();
        Ok(if is_undo {
            Event::Undone { moves }
        } else {
            Event::Moved { moves, sound: self.display.sound(self.view()) }
        })
    }

    fn refuse(&mut self, seat: usize, refusal: Refusal) -> Event {
        (self.refusal, self.display.is_stale) = (Some((seat, refusal, REFUSAL_S)), true);
        Event::Refused(refusal)
    }

    fn view(&self) -> Dynamic {
        for_script(self.referee.game.model().public_view())
    }

    pub(super) fn redraw(&mut self) {
        if !self.display.is_stale {
            return;
        }
        let game = &self.referee.game;
        let seats = |may: &dyn Fn(usize) -> bool| -> Array {
            (0..M::SEATS).filter(|&seat| may(seat) && !game.model().is_computer(seat)).map(for_script).collect()
        };
        let refusal = self.refusal.map_or(Dynamic::UNIT, |(seat, Refusal(reason), _)| {
            Map::from([("seat".into(), for_script(seat)), ("reason".into(), reason.into())]).into()
        });
        let blind = |seat: usize| for_script(self.open_blinds.contains(&seat).then(|| game.model().seat_view(seat)));
        let table = Map::from([
            ("size".into(), Dynamic::from::<Vec2>(self.board.size)),
            ("can_undo".into(), seats(&|seat| game.can_undo(seat).is_ok()).into()),
            ("can_redo".into(), seats(&|seat| game.can_redo(seat).is_ok()).into()),
            ("refusal".into(), refusal),
            ("blinds".into(), (0..M::SEATS).map(blind).collect::<Array>().into()),
            ("phones".into(), for_script(self.guests.as_ref().map(|guests| &guests.places))),
            (
                "wifi".into(),
                for_script(self.options.wifi.as_ref().map(|it| json!({ "name": it.name, "code": it.code() }))),
            ),
            ("has_browser".into(), self.panels.has_browser().into()),
        ]);
        self.display.redraw(&self.view(), table, self.board.size);
    }

    fn tell_troubles(&mut self) {
        if self.told != self.display.trouble {
            self.told.clone_from(&self.display.trouble);
            self.told.iter().for_each(|trouble| eprintln!("warning: {trouble}"));
        }
        for complaint in self.referee.complaints.drain(..) {
            if self.complaints.extract_if(.., |(shown, _)| *shown == complaint).count() == 0 {
                eprintln!("warning: {complaint}");
            }
            self.complaints.push((complaint, COMPLAINT_S));
        }
    }
}

fn for_script(value: impl Serialize) -> Dynamic {
    to_dynamic(value).unwrap_or_default()
}

fn read_change<M: BoardGame>(change: Change<Dynamic>) -> Result<Change<M::Move>, String> {
    Ok(match change {
        Change::Play(play) => Change::Play(from_dynamic(&play).map_err(|_| format!("{play} is not a move"))?),
        Change::Undo => Change::Undo,
        Change::Redo => Change::Redo,
    })
}
