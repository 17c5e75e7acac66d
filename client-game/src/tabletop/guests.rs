//! The game's side of the phones: what each is shown, and the moves that come back.

use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};
use tabletide_phones::Phones;
use tabletide_rules::turns::{Match, Model, Refusal};

/// A seat, as a script sees it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Place {
    /// While no phone has it.
    pub link: Option<String>,
    pub name: String,
    is_connected: bool,
}

pub(super) struct Guests {
    pub phones: Phones,
    pub places: Vec<Place>,
    shown: Option<u64>,
    moved_at: Option<Instant>,
    paused_at: Option<Instant>,
    /// For each seat, the revision that it has to answer, and when it was sent.
    asked: Vec<Option<(u64, Instant)>>,
}

/// All that a seat's phone is ever sent of the game.
fn state<M: Model>(game: &Match<M>, seat: usize, names: &[&str], is_paused: bool) -> Value {
    let view = (!game.model().is_computer(seat)).then(|| game.model().seat_view(seat));
    json!({ "game": M::NAME, "revision": game.since(seat), "seat": seat, "names": names, "view": view, "is_paused": is_paused })
}

impl Guests {
    pub fn new(phones: Phones, seats: usize) -> Self {
        Self { phones, places: Vec::new(), shown: None, moved_at: None, paused_at: None, asked: vec![None; seats] }
    }

    /// Says whether anybody has come, gone or been renamed.
    pub fn attend<M: Model>(&mut self, game: &Match<M>) -> bool {
        let places = Vec::from_iter((0..M::SEATS).map(|seat| {
            let guest = self.phones.guest(seat).unwrap_or_default();
            Place { link: self.phones.link(seat), name: guest.name, is_connected: guest.is_connected }
        }));
        let has_changed = places != self.places;
        self.places = places;
        if self.shown.replace(game.revision()) != Some(game.revision()) || has_changed {
            let names = Vec::from_iter(self.places.iter().map(|place| &*place.name));
            for (seat, asked) in self.asked.iter_mut().enumerate() {
                *asked =
                    asked.filter(|&(since, _)| since == game.since(seat)).or(Some((game.since(seat), Instant::now())));
                self.phones.show(seat, state(game, seat, &names, self.paused_at.is_some()));
            }
        }
        has_changed
    }

    /// A pause takes no moves, and stops the players' clocks.
    pub fn set_paused<M: Model>(&mut self, is_paused: bool, game: &Match<M>) {
        if self.paused_at.is_some() != is_paused {
            let pause = std::mem::replace(&mut self.paused_at, is_paused.then(Instant::now)).map(|at| at.elapsed());
            self.asked.iter_mut().flatten().for_each(|(_, at)| *at += pause.unwrap_or_default());
            self.shown = None;
        }
        while let Some(request) = is_paused.then(|| self.phones.next_request()).flatten() {
            self.phones.refuse(request.seat, "The game is paused");
        }
        if is_paused && self.shown.is_none() {
            self.attend(game);
        }
    }

    pub fn has_just_moved(&self) -> bool {
        self.moved_at.is_some_and(|at| at.elapsed().as_secs() < 2)
    }

    /// The next move from a phone, with its seat and its revision.
    pub fn next_move<M: Model>(&mut self, game: &Match<M>) -> Option<(usize, u64, Result<M::Move, Refusal>)> {
        let request = self.phones.next_request()?;
        self.moved_at = Some(request.made_at);
        let read = || {
            Refusal::unless(!game.moves().is_empty(), "The game is started on the table")?;
            Refusal::unless(!game.model().is_computer(request.seat), "The computer has this seat")?;
            let mut play = serde_json::from_value(request.play).map_err(|_| Refusal("That is not a move"))?;
            let taken = self.asked[request.seat].map(|(_, at)| request.made_at.saturating_duration_since(at));
            M::time(&mut play, taken.unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX));
            Ok(play)
        };
        Some((request.seat, request.revision, read()))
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
                [0, other].map(|seat| state(&game, seat, &[], false))
            }))
        });
        assert!(first.iter().zip(second).all(|(first, second)| first[0] == second[0] && first[1] != second[1]));
    }
}
