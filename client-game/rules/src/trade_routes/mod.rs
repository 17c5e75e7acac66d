//! Trade Routes: two to five merchants fill roads with traders, and claim them for offices and abilities.
//!
//! A saved game is its moves, so no price, road or rule may change what an old move did.

mod map;
mod merchant;
mod moves;
mod score;
mod state;
mod strategy;
mod view;

use strum::VariantNames;
use tabletide_words::phrase;

use crate::turns::{Dice, Finality, Model, Player, Refusal, SearchBudget};
pub use map::{City, ROADS};
pub use merchant::{Ability, Merchant};
pub use score::Score;
pub use state::{Move, Prize, ROUNDS, SEATS, TradeRoutes};
pub use view::{PublicView, SeatView};

impl Model for TradeRoutes {
    const NAME: &str = "trade-routes";
    const SEATS: usize = SEATS;
    const ENUMS: &[(&str, &[&str])] = &[
        ("Ability", Ability::VARIANTS),
        ("City", City::VARIANTS),
        ("Move", Move::VARIANTS),
        ("Player", Player::VARIANTS),
        ("Prize", Prize::VARIANTS),
    ];
    const LOOKAHEAD: u32 = 1;
    const SEARCH_BUDGET: SearchBudget = SearchBudget { moves: 16, games: 6 };

    type Move = Move;
    type PublicView = PublicView;
    type SeatView = SeatView;

    fn apply(&mut self, _: usize, play: &Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        self.make_move(*play, dice)
    }

    fn movers(&self) -> impl Iterator<Item = usize> {
        (1..=ROUNDS).contains(&self.round).then_some(self.mover).into_iter()
    }

    fn list_moves(&self, _: usize, moves: &mut Vec<Move>) {
        moves.push(Move::EndTurn);
        if self.actions > 0 {
            let placings =
                (0..ROADS.len()).flat_map(|road| (0..ROADS[road].posts).map(move |post| Move::Place { road, post }));
            let finished = (0..ROADS.len()).filter(|&road| self.is_finished(road));
            let claims = finished.flat_map(|road| Self::prizes(road).map(move |prize| Move::Claim { road, prize }));
            moves.extend(placings.chain(claims).chain([Move::Trade]).filter(|&play| self.check_move(play).is_ok()));
        }
    }

    fn player(&self, seat: usize) -> Option<Player> {
        self.merchant(seat).map(|merchant| merchant.player)
    }

    fn exhibition() -> Move {
        Move::SetUp([Some(Player::Computer); SEATS])
    }

    fn public_view(&self) -> PublicView {
        self.build_view()
    }

    fn seat_view(&self, _: usize) -> SeatView {
        SeatView(self.clone())
    }

    fn sample_state(view: &SeatView, _: &mut Dice) -> Self {
        view.0.clone()
    }

    fn evaluate(&self, seat: usize) -> f32 {
        self.heuristic_value(seat)
    }

    fn summary(&self) -> String {
        match (self.round, &self.leaders()[..]) {
            (0, _) => "not set up".into(),
            (round @ ..=ROUNDS, _) => phrase("round {} of {}", &[&round, &ROUNDS]).to_string(),
            (_, &[winner]) => format!("seat {} wins with {} points", winner, self.score(winner).total()),
            _ => "a shared win".into(),
        }
    }
}
