//! The card game Hearts, for four players.

mod cards;
mod moves;
mod state;
mod strategy;

use strum::VariantNames;

use crate::turns::{Dice, Finality, Model, Player, Refusal, SearchBudget};
use cards::TWO_OF_CLUBS;
pub use cards::{Card, Cards, QUEEN_OF_SPADES, suit};
pub use state::{Hearts, Move, Phase, PublicView, SEATS, SeatView};
use tabletide_words::phrase;

impl Model for Hearts {
    const NAME: &str = "hearts";
    const SEATS: usize = SEATS;
    const ENUMS: &[(&str, &[&str])] =
        &[("Move", Move::VARIANTS), ("Phase", Phase::VARIANTS), ("Player", Player::VARIANTS)];
    const LOOKAHEAD: u32 = 70;
    const SEARCH_BUDGET: SearchBudget = SearchBudget { moves: 10, games: 80 };

    type Move = Move;
    type PublicView = PublicView;
    type SeatView = SeatView;

    fn apply(&mut self, seat: usize, play: &Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        match (*play, self.table.phase) {
            (Move::SetUp { players, limit }, Phase::Lobby) => self.set_up(players, limit, dice)?,
            (Move::Pass(cards), Phase::Passing) => self.pass(seat, Cards::from_iter(cards))?,
            (Move::Play(card), Phase::Playing) => self.play(seat, card)?,
            (Move::Next, Phase::Taken) => self.gather_trick(),
            (Move::Next, Phase::Scored) => self.deal(dice),
            _ => return Err(Refusal("That cannot be done now")),
        }
        self.table.held = self.hands.map(Cards::count);
        let is_still_secret = matches!(play, Move::Pass(_)) && self.table.phase == Phase::Passing;
        Ok(if is_still_secret { Finality::EndsTurn } else { Finality::Final })
    }

    fn movers(&self) -> impl Iterator<Item = usize> {
        (0..=SEATS).filter(|&seat| match self.table.phase {
            Phase::Passing => self.table.has_passed.get(seat) == Some(&false),
            Phase::Playing => seat == self.table.mover,
            Phase::Taken | Phase::Scored => seat == SEATS,
            Phase::Lobby | Phase::Over => false,
        })
    }

    fn list_moves(&self, seat: usize, moves: &mut Vec<Move>) {
        match self.table.phase {
            Phase::Passing => {
                let above = |least: Card| self.hands[seat].iter().filter(move |&card| card > least);
                for first in self.hands[seat].iter() {
                    for second in above(first) {
                        moves.extend(above(second).map(|third| Move::Pass([first, second, third])));
                    }
                }
            }
            Phase::Playing => moves.extend(self.playable(seat).iter().map(Move::Play)),
            _ => moves.push(Move::Next),
        }
    }

    fn player(&self, seat: usize) -> Option<Player> {
        *self.table.players.get(seat)?
    }

    fn exhibition() -> Move {
        Move::SetUp { players: [Player::Computer; SEATS], limit: 100 }
    }

    fn public_view(&self) -> PublicView {
        self.table
    }

    fn seat_view(&self, seat: usize) -> SeatView {
        let own = |cards: &[Cards; SEATS], seat: usize| cards.get(seat).copied().unwrap_or_default();
        let is_to_play = self.table.phase == Phase::Playing && self.table.mover == seat;
        let giver = self.giver(seat);
        SeatView {
            seat,
            table: self.table,
            hand: own(&self.hands, seat),
            playable: if is_to_play { self.playable(seat) } else { Cards::default() },
            passed: own(&self.passed, seat),
            received: if self.table.phase == Phase::Passing || seat >= SEATS {
                Cards::default()
            } else {
                self.passed[giver]
            },
        }
    }

    fn sample_state(view: &SeatView, dice: &mut Dice) -> Self {
        strategy::sample_state(view, dice)
    }

    fn evaluate(&self, seat: usize) -> f32 {
        if seat < SEATS { self.heuristic_value(seat) } else { 0.0 }
    }

    fn summary(&self) -> String {
        match (self.table.phase, self.table.winner) {
            (Phase::Lobby, _) => "not set up".into(),
            (_, Some(winner)) => format!("seat {} wins with {} points", winner, self.table.totals[winner]),
            (_, None) => phrase("hand {}", &[&self.table.deal]).to_string(),
        }
    }

    fn is_search_cutoff(&self) -> bool {
        self.table.phase == Phase::Scored
    }

    fn delay_s(&self, _: &Move, pace_s: f32) -> f32 {
        pace_s
            * match self.table.phase {
                Phase::Taken => 2.0,
                Phase::Scored => 8.0,
                _ => 1.0,
            }
    }
}
