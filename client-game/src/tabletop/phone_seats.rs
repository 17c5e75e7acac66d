//! The game's side of the phones: what each is shown, and the moves that come back.

use std::time::{Instant, SystemTime};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use tabletide_phones::{Phones, Reservation};
use tabletide_rules::turns::{Match, Model, Occupant, Refusal};

use crate::tabletop::controller::Change;
use crate::tabletop::options::TabletopOptions;

/// A seat, as a script sees it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct SeatInfo {
    /// The address for the seat's QR code, while no phone has the seat.
    pub link: Option<String>,
    pub name: String,
    is_connected: bool,
}

/// Why the game stands still. Meanwhile it takes no moves from phones, and the players' clocks stop.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct PauseState {
    pub is_paused: bool,
    /// The seats whose players have yet to come back to a resumed match.
    pub awaited: Vec<usize>,
}

impl PauseState {
    pub fn is_stopped(&self) -> bool {
        self.is_paused || !self.awaited.is_empty()
    }
}

pub(super) struct SeatChanges {
    /// Whether anybody has come, gone or been renamed.
    pub has_any: bool,
    /// The seats that were free, and have just been taken.
    pub taken: Vec<usize>,
}

pub(super) struct PhoneMove<M: Model> {
    pub seat: usize,
    pub revision: u64,
    pub change: Result<Change<M::Move>, Refusal>,
}

pub(super) struct PhoneSeats {
    pub phones: Phones,
    pub seat_infos: Vec<SeatInfo>,
    /// This is new each time that a match is opened. It tells a phone that the revisions which it knew mean nothing
    /// now.
    session: String,
    shown: Option<(u64, PauseState)>,
    used_at: Option<Instant>,
    stopped_at: Option<Instant>,
    /// For each seat, the revision that it has to answer, and when it was sent.
    asked: Vec<Option<(u64, Instant)>>,
    /// For each seat, the revision that it has last answered.
    answered: Vec<Option<u64>>,
}

/// All that a seat's phone is ever sent of the game.
fn state<M: Model>(game: &Match<M>, seat: usize, names: &[&str], pause_state: &PauseState, session: &str) -> Value {
    json!({
        "game": M::NAME,
        "session": session,
        "revision": game.since(seat),
        "seat": seat,
        "names": names,
        "can_undo": game.can_undo(seat).is_ok(),
        "has_stand_in": game.has_stand_in(seat),
        "view": (!game.is_computer(seat)).then(|| game.model().seat_view(seat)),
        "is_paused": pause_state.is_paused,
        "awaited": pause_state.awaited,
    })
}

fn seat_infos(phones: &Phones) -> Vec<SeatInfo> {
    let place = |(seat, Reservation { name, .. })| SeatInfo {
        link: phones.link(seat),
        name,
        is_connected: phones.guest(seat).is_some_and(|guest| guest.is_connected),
    };
    phones.reservations().into_iter().enumerate().map(place).collect()
}

impl PhoneSeats {
    /// Starts the phones' server. The seats of a match that has been set up are reserved for those who had them.
    pub fn serve<M: Model>(options: &TabletopOptions, game: &Match<M>) -> Result<Self> {
        let reservation = |seat| {
            let occupant = game.occupants.iter().find(|it| it.seat == seat && !game.moves().is_empty());
            occupant
                .map_or_else(Reservation::default, |it| Reservation { name: it.name.clone(), token: it.token.clone() })
        };
        let phones = Phones::serve(
            options.phones.listen,
            options.phones.address.as_deref(),
            (0..M::SEATS).map(reservation).collect(),
        )?;
        Ok(Self {
            seat_infos: seat_infos(&phones),
            phones,
            session: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string(),
            shown: None,
            used_at: None,
            stopped_at: None,
            asked: vec![None; M::SEATS],
            answered: vec![None; M::SEATS],
        })
    }

    pub fn occupants(&self) -> Vec<Occupant> {
        let seats = self.phones.reservations().into_iter().enumerate();
        let occupied = seats.filter(|(_, reservation)| *reservation != Reservation::default());
        occupied.map(|(seat, Reservation { name, token })| Occupant { seat, name, token }).collect()
    }

    /// Looks at who is there, and shows each phone what has changed.
    pub fn sync<M: Model>(&mut self, game: &Match<M>, pause_state: &PauseState) -> SeatChanges {
        let changes = self.update_seat_infos();
        self.stop_clocks(pause_state.is_stopped());
        let showing = Some((game.revision(), pause_state.clone()));
        if self.shown != showing || changes.has_any {
            self.shown = showing;
            let names = Vec::from_iter(self.seat_infos.iter().map(|place| &*place.name));
            for (seat, asked) in self.asked.iter_mut().enumerate() {
                *asked =
                    asked.filter(|&(since, _)| since == game.since(seat)).or(Some((game.since(seat), Instant::now())));
                self.phones.show(seat, state(game, seat, &names, pause_state, &self.session));
            }
        }
        // Requests can be dropped during a pause, because a phone sends its move again until it has been made.
        while pause_state.is_stopped() && self.phones.next_request().is_some() {}
        changes
    }

    /// Whether somebody has just joined, typed or moved. A phone that wakes by itself does not count.
    pub fn is_in_use(&self) -> bool {
        self.used_at.is_some_and(|at| at.elapsed().as_secs() < 2)
    }

    /// Returns the next move from a phone. A request that repeats a move that was already made is dropped.
    pub fn next_move<M: Model>(&mut self, game: &Match<M>) -> Option<PhoneMove<M>> {
        let mut requests = std::iter::from_fn(|| self.phones.next_request());
        let request = requests.find(|request| self.answered[request.seat] != Some(request.revision))?;
        self.used_at = Some(request.made_at);
        let read = || {
            Refusal::unless(!game.moves().is_empty(), "The game is started on the table")?;
            if request.play == "take back" {
                return Ok(Change::StandIn(false));
            }
            Refusal::unless(!game.is_computer(request.seat), "The computer has this seat")?;
            if request.play == "undo" {
                return Ok(Change::Undo);
            }
            let mut play = serde_json::from_value(request.play).map_err(|_| Refusal("That is not a move"))?;
            let taken = self.asked[request.seat].map(|(_, at)| request.made_at.saturating_duration_since(at));
            M::set_elapsed_ms(&mut play, taken.unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX));
            Ok(Change::Play(play))
        };
        Some(PhoneMove { seat: request.seat, revision: request.revision, change: read() })
    }

    pub fn note_answer(&mut self, seat: usize, revision: u64) {
        self.answered[seat] = Some(revision);
    }

    fn update_seat_infos(&mut self) -> SeatChanges {
        let earlier = std::mem::replace(&mut self.seat_infos, seat_infos(&self.phones));
        let is_taken = |&seat: &usize| earlier[seat].link.is_some() && self.seat_infos[seat].link.is_none();
        let taken = Vec::from_iter((0..earlier.len()).filter(is_taken));
        if !taken.is_empty() || earlier.iter().zip(&self.seat_infos).any(|(old, new)| old.name != new.name) {
            self.used_at = Some(Instant::now());
        }
        SeatChanges { has_any: earlier != self.seat_infos, taken }
    }

    fn stop_clocks(&mut self, is_stopped: bool) {
        let now = Instant::now();
        if let Some(since) = std::mem::replace(&mut self.stopped_at, is_stopped.then_some(now)) {
            for (_, at) in self.asked.iter_mut().flatten() {
                *at += now - since.max(*at).min(now);
            }
        }
    }
}

#[test]
fn what_a_phone_is_sent_does_not_depend_on_what_the_others_choose() {
    use tabletide_rules::hearts::{Hearts, Move};
    use tabletide_rules::turns::Player;

    for seed in 0..50 {
        let [first, second] = [0, 1 + seed as usize].map(|choice| {
            let mut game = Match::<Hearts>::new(seed);
            game.play(0, 0, Move::SetUp { players: [Player::Person; 4], limit: 100 }).unwrap();
            Vec::from_iter((1..4).map(|other| {
                let mut moves = Vec::new();
                game.model().list_moves(other, &mut moves);
                game.play(1, other, moves[choice]).unwrap();
                [0, other].map(|seat| state(&game, seat, &[], &PauseState::default(), ""))
            }))
        });
        assert!(first.iter().zip(second).all(|(first, second)| first[0] == second[0] && first[1] != second[1]));
    }
}
