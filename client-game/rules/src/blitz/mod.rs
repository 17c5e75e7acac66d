//! Blitz: two to eight players race through mini-games on their phones. The house seat keeps the time.

mod puzzles;
mod rounds;
mod state;

use strum::VariantNames;

use crate::turns::{Dice, Finality, Model, Player, Refusal, SearchBudget};
use puzzles::Puzzle;
pub use puzzles::{MINI_GAMES, MiniGame};
use state::LIMIT_MS;
pub use state::{Answer, Blitz, Move, Phase, PublicView, Racer, SEATS, SeatView, Verdict};
use tabletide_words::phrase;

/// The house waits this much longer, for answers that are still on their way.
const GRACE_MS: u32 = 600;

impl Model for Blitz {
    const NAME: &str = "blitz";
    const SEATS: usize = SEATS;
    const ENUMS: &[(&str, &[&str])] = &[
        ("Move", Move::VARIANTS),
        ("Phase", Phase::VARIANTS),
        ("Player", Player::VARIANTS),
        ("Verdict", Verdict::VARIANTS),
    ];
    const LOOKAHEAD: u32 = 0;
    const SEARCH_BUDGET: SearchBudget = SearchBudget { moves: 1, games: 0 };

    type Move = Move;
    type PublicView = PublicView;
    type SeatView = SeatView;

    fn apply(&mut self, seat: usize, play: &Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        match (*play, self.table.phase) {
            (Move::SetUp { players, rounds, minis }, Phase::Lobby) => self.set_up(players, rounds, minis, dice)?,
            (Move::Answer(answer), Phase::Asking) if seat < SEATS => {
                self.answers[seat] = Some(answer);
                if let Some(racer) = &mut self.table.racers[seat] {
                    racer.has_answered = true;
                }
            }
            (Move::Next, Phase::Ready) => self.table.phase = Phase::Asking,
            (Move::Next, Phase::Asking) if seat == SEATS => self.judge(),
            (Move::Next, Phase::Judged) => self.begin_round(dice),
            _ => return Err(Refusal("That cannot be done now")),
        }
        Ok(Finality::Final)
    }

    fn movers(&self) -> impl Iterator<Item = usize> {
        let is_waited_for = |&seat: &usize| self.table.racers[seat].is_some_and(|racer| !racer.has_answered);
        let racers = (0..SEATS).filter(|_| self.table.phase == Phase::Asking).filter(is_waited_for);
        racers.chain((!matches!(self.table.phase, Phase::Lobby | Phase::Over)).then_some(SEATS))
    }

    fn list_moves(&self, seat: usize, moves: &mut Vec<Move>) {
        match self.planned_answers.get(seat) {
            None => moves.push(Move::Next),
            Some(planned_answer) => moves.extend(planned_answer.map(Move::Answer)),
        }
    }

    fn player(&self, seat: usize) -> Option<Player> {
        Some(self.table.racers.get(seat)?.as_ref()?.player)
    }

    fn exhibition() -> Move {
        Move::SetUp { players: [Some(Player::Computer); SEATS], rounds: 8, minis: MINI_GAMES.len() }
    }

    fn public_view(&self) -> PublicView {
        PublicView {
            minis: if self.table.phase == Phase::Lobby { MINI_GAMES.len() } else { self.table.minis },
            ..self.table.clone()
        }
    }

    fn seat_view(&self, seat: usize) -> SeatView {
        let puzzle = (self.table.phase == Phase::Asking).then(|| self.puzzle.shown.clone());
        SeatView {
            seat,
            table: self.public_view(),
            puzzle,
            planned_answer: self.planned_answers.get(seat).copied().flatten(),
        }
    }

    fn sample_state(view: &SeatView, dice: &mut Dice) -> Self {
        let guess = |racer: Option<Racer>| racer?.has_answered.then(|| Answer { choice: dice.roll(4) as u32, ms: 0 });
        Self {
            table: view.table.clone(),
            upcoming: Vec::new(),
            puzzle: Puzzle { shown: view.puzzle.clone().unwrap_or_default(), ..Puzzle::default() },
            answers: view.table.racers.map(guess),
            planned_answers: std::array::from_fn(|seat| view.planned_answer.filter(|_| seat == view.seat)),
        }
    }

    fn evaluate(&self, seat: usize) -> f32 {
        self.table.racers.get(seat).copied().flatten().map_or(0.0, |racer| racer.points as f32)
    }

    fn summary(&self) -> String {
        match (self.table.phase, &self.table.winners[..]) {
            (Phase::Lobby, _) => "not set up".into(),
            (Phase::Over, &[winner]) => format!("seat {} wins with {} points", winner, self.evaluate(winner)),
            (Phase::Over, _) => "a shared win".into(),
            _ => phrase("round {} of {}", &[&self.table.round, &self.table.rounds]).to_string(),
        }
    }

    fn delay_s(&self, play: &Move, pace_s: f32) -> f32 {
        if let Move::Answer(answer) = play {
            answer.ms as f32 / 1000.0
        } else if self.table.phase != Phase::Asking {
            4.0 * pace_s
        } else if self.movers().count() == 1 {
            // Everybody has answered, and only the house is left.
            0.0
        } else {
            (self.puzzle.opens_ms + LIMIT_MS + GRACE_MS) as f32 / 1000.0
        }
    }

    fn set_elapsed_ms(play: &mut Move, ms: u32) {
        if let Move::Answer(answer) = play {
            answer.ms = ms;
        }
    }
}
