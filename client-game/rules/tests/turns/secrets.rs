//! A small card game that tests what Trade Routes lacks: a private secret, and seats that move at the same time.

use serde::{Deserialize, Serialize};
use tabletide_rules::turns::{Dice, Finality, Match, Model, Player, Refusal, SearchBudget, choose};

/// Each of two players has a card from 0 to 9, and either bets that it is the higher or folds.
#[derive(Debug, Clone, Default, PartialEq)]
struct HighCard {
    cards: Option<[usize; 2]>,
    bets: [Option<bool>; 2],
    fidgets: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Move {
    Deal,
    Bet(bool),
    Fidget,
    /// This move rolls the dice, but wrongly claims that it can be undone.
    Swap,
}

impl Model for HighCard {
    const NAME: &str = "high-card";
    const SEATS: usize = 2;
    const ENUMS: &[(&str, &[&str])] = &[];
    const LOOKAHEAD: u32 = 2;
    const SEARCH_BUDGET: SearchBudget = SearchBudget { moves: 16, games: 6 };

    type Move = Move;
    type PublicView = ();
    type SeatView = (usize, usize);

    fn apply(&mut self, seat: usize, play: &Move, dice: &mut Dice) -> Result<Finality, Refusal> {
        match play {
            Move::Deal | Move::Swap => self.cards = Some([(); 2].map(|()| dice.roll(10))),
            Move::Fidget => self.fidgets += 1,
            Move::Bet(bet) => self.bets[seat] = Some(*bet),
        }
        Refusal::unless(self.fidgets < 5, "Keep still")?;
        Ok(if matches!(play, Move::Bet(_)) { Finality::Final } else { Finality::Undoable })
    }

    fn movers(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&seat| self.cards.is_some() && self.bets[seat].is_none())
    }

    fn list_moves(&self, _: usize, moves: &mut Vec<Move>) {
        moves.extend([false, true].map(Move::Bet));
    }

    fn player(&self, _: usize) -> Option<Player> {
        Some(Player::Computer)
    }

    fn exhibition() -> Move {
        Move::Deal
    }

    fn public_view(&self) {}

    fn seat_view(&self, seat: usize) -> (usize, usize) {
        (seat, self.cards.unwrap()[seat])
    }

    fn sample_state(&(seat, card): &(usize, usize), dice: &mut Dice) -> Self {
        Self { cards: Some([0, 1].map(|each| if each == seat { card } else { dice.roll(10) })), ..Self::default() }
    }

    fn evaluate(&self, seat: usize) -> f32 {
        let cards = self.cards.unwrap();
        f32::from(self.bets[seat] == Some(true)) * f32::from(cards[seat].cmp(&cards[1 - seat]) as i8)
    }

    fn summary(&self) -> String {
        String::new()
    }
}

fn after(moves: &[(usize, Move)]) -> Match<HighCard> {
    let mut game = Match::new(1);
    for &(seat, play) in [(0, Move::Deal)].iter().chain(moves) {
        game.play(game.revision(), seat, play).unwrap();
    }
    game
}

#[test]
fn undo_stops_at_a_secret() {
    for (moves, undos, reason) in [
        (&[(0, Move::Fidget), (0, Move::Swap), (0, Move::Fidget), (0, Move::Fidget)][..], 2, "That move is final"),
        (&[(0, Move::Fidget), (1, Move::Bet(true)), (0, Move::Fidget)], 1, "That move is final"),
        (&[(0, Move::Fidget), (0, Move::Bet(true))], 0, "That move is final"),
    ] {
        let mut game = after(moves);
        for _ in 0..undos {
            game.undo(game.revision(), 0).unwrap();
        }
        assert_eq!((game.undo(game.revision(), 0), game.can_undo(1).is_err()), (Err(Refusal(reason)), true));
    }
}

#[test]
fn a_model_that_refuses_halfway_is_left_as_it_was() {
    let mut game = after(&[(0, Move::Fidget); 4]);
    assert_eq!((game.play(game.revision(), 0, Move::Fidget), game.model().fidgets), (Err(Refusal("Keep still")), 4));
}

#[test]
fn the_computer_weighs_what_it_cannot_see_from_either_seat() {
    for (seat, card) in [(0, 1), (1, 2), (0, 7), (1, 8)] {
        let play = choose::<HighCard>(&(seat, card), seat, 1, SearchBudget { moves: 2, games: 100 }, || false);
        assert_eq!(play, Some(Move::Bet(card > 4)));
    }
}

#[test]
fn a_computer_that_is_out_of_time_still_moves() {
    let asked = std::cell::Cell::new(0);
    let play = choose::<HighCard>(&(0, 9), 0, 1, SearchBudget { moves: 2, games: usize::MAX }, || {
        asked.replace(asked.get() + 1) > 50
    });
    assert_eq!((play, asked.get()), (Some(Move::Bet(true)), 52));
}
