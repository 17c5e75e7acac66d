//! The computer's thinking, on a thread of its own.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tabletide_rules::turns::{Effort, Match, Model, choose};

/// On a slow machine it settles for the best so far, and so still moves within a second.
const DEADLINE: Duration = Duration::from_millis(700);

pub(super) struct Thought<M: Model> {
    pub seat: usize,
    answer: Receiver<Option<M::Move>>,
}

impl<M: Model> Thought<M> {
    /// `None` if the computer is not to move. The thread gets the seat's view, and nothing else of the game.
    pub fn begin(game: &Match<M>, seed: u64) -> Option<Self> {
        let seat = game.model().movers().find(|&seat| game.model().is_computer(seat))?;
        let (view, start, (sender, answer)) = (game.model().seat_view(seat), Instant::now(), mpsc::channel());
        std::thread::spawn(move || {
            sender.send(choose::<M>(&view, seat, seed, Effort::FULL, || start.elapsed() > DEADLINE))
        });
        Some(Self { seat, answer })
    }

    pub fn answer(&self) -> Option<M::Move> {
        self.answer.try_recv().ok().flatten()
    }
}
