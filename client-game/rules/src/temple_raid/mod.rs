//! Temple Raid: three to eight players go deeper together, and each chooses in secret when to turn back.

mod moves;
mod state;
mod strategy;

use strum::VariantNames;
use tabletide_words::phrase;

use crate::turns::{Dice, Finality, Model, Player, Refusal, SearchBudget};
pub use moves::COLLAPSE;
pub use state::{Chamber, Choice, Move, Phase, PublicView, Raider, SEATS, SeatView, Secrets, TempleRaid};

impl Model for TempleRaid {
    const NAME: &str = "temple-raid";
    const SEATS: usize = SEATS;
    const ENUMS: &[(&str, &[&str])] = &[
        ("Chamber", Chamber::VARIANTS),
        ("Choice", Choice::VARIANTS),
        ("Move", Move::VARIANTS),
        ("Phase", Phase::VARIANTS),
        ("Player", Player::VARIANTS),
    ];
    const LOOKAHEAD: u32 = 200;
    const SEARCH_BUDGET: SearchBudget = SearchBudget { moves: 2, games: 60 };

    type Move = Move;
    type PublicView = PublicView;
    type SeatView = SeatView;

    fn apply(&mut self, seat: usize, play: &Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        match (*play, self.table.phase) {
            (Move::SetUp { players, raids }, Phase::Lobby) => self.set_up(players, raids, dice)?,
            (Move::Choose(choice), Phase::Choosing) => self.choose(seat, choice, dice),
            (Move::Next, Phase::Revealed) => self.open(dice),
            (Move::Next, Phase::Ended) => self.begin_raid(dice),
            _ => return Err(Refusal("That cannot be done now")),
        }
        let is_still_secret = matches!(play, Move::Choose(_)) && self.table.phase == Phase::Choosing;
        Ok(if is_still_secret { Finality::EndsTurn } else { Finality::Final })
    }

    fn movers(&self) -> impl Iterator<Item = usize> {
        let undecided =
            self.inside().filter(|&seat| self.table.phase == Phase::Choosing && self.secrets[seat].choice.is_none());
        undecided.chain(matches!(self.table.phase, Phase::Revealed | Phase::Ended).then_some(SEATS))
    }

    fn list_moves(&self, seat: usize, moves: &mut Vec<Move>) {
        if seat == SEATS {
            moves.push(Move::Next)
        } else {
            moves.extend([Choice::GoOn, Choice::Leave].map(Move::Choose))
        }
    }

    fn player(&self, seat: usize) -> Option<Player> {
        Some(self.table.raiders.get(seat)?.as_ref()?.player)
    }

    fn exhibition() -> Move {
        Move::SetUp { players: [Some(Player::Computer); SEATS], raids: 5 }
    }

    fn public_view(&self) -> PublicView {
        self.table.clone()
    }

    fn seat_view(&self, seat: usize) -> SeatView {
        SeatView { seat, table: self.table.clone(), own: self.secrets.get(seat).copied().unwrap_or_default() }
    }

    fn sample_state(view: &SeatView, dice: &mut Dice) -> Self {
        strategy::sample_state(view, dice)
    }

    fn evaluate(&self, seat: usize) -> f32 {
        self.heuristic_value(seat).unwrap_or(0.0)
    }

    fn summary(&self) -> String {
        match (self.table.phase, &self.table.winners[..]) {
            (Phase::Lobby, _) => "not set up".into(),
            (Phase::Over, &[winner]) => format!("seat {} wins with {} gems", winner, self.secrets[winner].banked),
            (Phase::Over, _) => "a shared win".into(),
            _ => phrase("raid {} of {}", &[&self.table.raid, &self.table.raids]).to_string(),
        }
    }

    fn is_search_cutoff(&self) -> bool {
        self.table.phase == Phase::Ended
    }

    fn delay_s(&self, _: &Move, pace_s: f32) -> f32 {
        pace_s
            * match self.table.phase {
                Phase::Revealed => 2.5,
                Phase::Ended => 5.0,
                _ => 1.5,
            }
    }
}
