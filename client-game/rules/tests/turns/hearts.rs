//! Hearts, checked against a second, simple implementation of its rules.

use fastrand::Rng;
use tabletide_rules::hearts::{Card, Hearts, Phase, QUEEN_OF_SPADES, SeatView, suit};
use tabletide_rules::turns::{Match, Model, Refusal, SearchBudget, choose};

use super::tournament::{any_move, played};

/// Every state of a random game, from the first deal to the end.
fn states_of_random_game(seed: u64) -> Vec<Hearts> {
    let mut states = Vec::new();
    let game = played(seed, Hearts::exhibition(), |before: &Hearts, seat, random| {
        states.push(before.clone());
        any_move(before, seat, random)
    });
    states.push(game.model().clone());
    states
}

fn allowed(SeatView { table, hand, .. }: &SeatView) -> Vec<Card> {
    let keep = |test: &dyn Fn(Card) -> bool| {
        Some(Vec::from_iter(hand.iter().filter(|&card| test(card)))).filter(|it| !it.is_empty())
    };
    let cards = match (table.trick[table.leader], hand.count() == 13) {
        (None, true) => keep(&|card| card == 0),
        (None, false) => {
            keep(&|card| table.played.iter().any(|cards| cards.iter().any(|it| suit(it) == 3)) || suit(card) != 3)
        }
        (Some(led), is_first) => keep(&|card| suit(card) == suit(led))
            .or(keep(&|card| !is_first || (suit(card) != 3 && card != QUEEN_OF_SPADES))),
    };
    cards.unwrap_or(hand.iter().collect())
}

#[test]
fn random_games_keep_every_rule() {
    let mut moons = 0;
    for seed in 0..60 {
        let states = states_of_random_game(seed);
        for (before, after) in states.iter().zip(&states[1..]) {
            let earlier = before.public_view();
            let table = after.public_view();
            match (earlier.phase, table.phase) {
                (Phase::Passing, Phase::Playing) => {
                    let by = [1, 3, 2][(table.deal as usize - 1) % 4];
                    for seat in 0..4 {
                        let giver = after.seat_view(seat);
                        let taker = after.seat_view((seat + by) % 4);
                        assert!(giver.passed == taker.received && taker.hand.among(giver.passed).count() == 3);
                    }
                }
                (Phase::Scored, next) => assert_eq!(next == Phase::Playing, table.deal % 4 == 0),
                (Phase::Playing, Phase::Taken) => {
                    let cards = table.trick.map(Option::unwrap);
                    assert!(
                        cards.iter().all(|&card| suit(card) != suit(cards[table.leader]) || card <= cards[table.mover])
                    );
                    assert_eq!(suit(cards[table.mover]), suit(cards[table.leader]));
                }
                (Phase::Taken, Phase::Scored | Phase::Over) => {
                    let mut gains = [0, 1, 2, 3].map(|seat| table.totals[seat] - earlier.totals[seat]);
                    assert_eq!(table.moon, earlier.taken.iter().position(|&points| points == 26));
                    if let Some(seat) = table.moon {
                        moons += 1;
                        gains[seat] = 26 - gains[seat];
                    }
                    assert!(if table.moon.is_some() { gains == [26; 4] } else { gains.iter().sum::<u32>() == 26 });
                }
                _ => {}
            }
            if table.phase == Phase::Playing {
                let view = after.seat_view(table.mover);
                assert_eq!(Vec::from_iter(view.playable.iter()), allowed(&view));
            }
        }
        let table = states.last().unwrap().public_view();
        assert!(
            table.totals.iter().max() >= Some(&100)
                && table.totals.iter().min() == Some(&table.totals[table.winner.unwrap()])
        );
    }
    assert!(moons > 0);
}

#[test]
fn those_who_pass_at_once_do_not_outdate_each_other_and_nobody_passes_twice() {
    let mut game = Match::<Hearts>::new(1);
    game.play(0, 0, Hearts::exhibition()).unwrap();
    let passes = [0, 1, 2, 3].map(|seat| any_move(game.model(), seat, &mut Rng::with_seed(1)));
    assert_eq!(game.play(1, 0, passes[1]), Err(Refusal("Pass three of your own cards")));
    for (seat, &pass) in passes[..3].iter().enumerate() {
        game.play(1, seat, pass).unwrap();
    }
    assert_eq!(game.play(1, 0, passes[0]), Err(Refusal("The game has moved on")));
    assert_eq!((game.play(1, 3, passes[3]), game.can_undo(2)), (Ok(()), Err(Refusal("That move is final"))));
}

#[test]
fn the_computer_beats_three_random_players() {
    let pick = |game: &Hearts, seat: usize, random: &mut Rng| match seat {
        0 => choose::<Hearts>(&game.seat_view(0), 0, random.u64(..), SearchBudget { moves: 4, games: 6 }, || false)
            .unwrap(),
        _ => any_move(game, seat, random),
    };
    let games = (0..20).map(|seed| played(seed, Hearts::exhibition(), pick));
    let wins = games.filter(|game| game.model().public_view().winner == Some(0)).count();
    assert!(wins >= 15, "{wins}");
}
