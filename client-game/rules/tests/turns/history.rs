//! Properties of undo, redo and refusal, over random games.

use tabletide_rules::hearts::Hearts;
use tabletide_rules::temple_raid::TempleRaid;
use tabletide_rules::trade_routes::{City, Move, Prize};
use tabletide_rules::turns::{Match, Model, Player, Refusal};

use super::random::random_games;
use super::tournament::*;

#[test]
fn undo_restores_each_exact_state_since_the_dice_were_last_rolled_and_redo_brings_them_back() {
    let mut earlier = Vec::new();
    let mut longest = 0;
    random_games(6, |game, seat, play, _| {
        let mut other = game.clone();
        let mut undone = Vec::new();
        while let Some(&(mover, _)) = other.moves().last().filter(|(mover, _)| other.can_undo(*mover).is_ok()) {
            other.undo(other.revision(), mover).unwrap();
            undone.push(mover);
            assert_eq!(other.model(), &earlier[earlier.len() - undone.len()]);
        }
        assert!(matches!(other.moves().last(), Some((_, Move::EndTurn | Move::SetUp(_)))));
        longest = longest.max(undone.len());
        for mover in undone.into_iter().rev() {
            other.redo(other.revision(), mover).unwrap();
        }
        assert!(other.redo(other.revision(), seat).is_err() && other.moves() == game.moves());
        // The dice are as they were, too.
        let [mine, theirs] =
            [other, game.clone()].map(|mut game| game.play(game.revision(), seat, play).map(|()| game.model().clone()));
        assert_eq!(mine, theirs);
        earlier.push(game.model().clone());
    });
    assert!(longest > 10);
}

#[test]
fn undo_goes_back_past_the_computers_turn_or_a_stand_ins_but_not_past_a_persons() {
    for (other, has_stand_in, result) in [
        (Player::Computer, false, Ok(())),
        (Player::Person, true, Ok(())),
        (Player::Person, false, Err(Refusal("Another player has moved since"))),
    ] {
        let mut game = Game::new(1);
        game.play(0, 0, Move::SetUp([Some(Player::Person), Some(other), None, None, None])).unwrap();
        assert_eq!(game.set_stand_in(1, has_stand_in).is_ok(), other == Player::Person);
        let _ = game.play(game.revision(), 1, Move::EndTurn);
        let before = game.model().clone();
        for (seat, play) in [(0, Move::EndTurn), (1, Move::Trade), (1, Move::EndTurn)] {
            game.play(game.revision(), seat, play).unwrap();
        }
        assert_eq!((game.undo(game.revision(), 0), *game.model() == before), (result, result.is_ok()));
    }
}

#[test]
fn a_secret_choice_can_be_undone_until_it_is_revealed_and_the_others_choices_stay() {
    fn check<M: Model>() {
        let mut game = Match::<M>::new(3);
        game.play(0, 0, M::exhibition()).unwrap();
        let seats = Vec::from_iter(game.model().movers());
        let mut random = fastrand::Rng::with_seed(1);
        let mut choose = |game: &mut Match<M>, seat| {
            game.play(game.revision(), seat, any_move(game.model(), seat, &mut random)).unwrap();
        };
        for &seat in &seats[1..] {
            choose(&mut game, seat);
        }
        game.undo(game.revision(), 1).unwrap();
        assert!(game.model().movers().eq([0, 1]));
        assert_eq!(Match::<M>::load(&game.save().unwrap()).unwrap().model(), game.model());
        for seat in [0, 1] {
            choose(&mut game, seat);
        }
        assert!(seats.iter().all(|&seat| game.can_undo(seat) == Err(Refusal("That move is final"))));
    }
    check::<Hearts>();
    check::<TempleRaid>();
}

#[test]
fn a_move_is_taken_exactly_if_it_is_listed_and_a_refusal_changes_nothing() {
    random_games(20, |game, mover, _, random| {
        let mut listed = Vec::new();
        game.model().list_moves(mover, &mut listed);
        for _ in 0..30 {
            let road = random.usize(..23);
            let city = [City::Gullhaven, City::Kingsford, City::Saltmere][random.usize(..3)];
            let prize = [Prize::Cargo, Prize::Office(city), Prize::Lesson(city)][random.usize(..3)];
            let moves =
                [Move::Place { road, post: random.usize(..5) }, Move::Claim { road, prize }, Move::Trade, set_up(3)];
            let play = moves[random.usize(..4)];
            let seat = [mover, random.usize(..7)][random.usize(..2)];
            let mut other = game.clone();
            let is_taken = other.play(game.revision(), seat, play).is_ok();
            assert_eq!(is_taken, seat == mover && listed.contains(&play), "{play:?}");
            assert!(
                is_taken
                    || (other.model(), other.moves(), other.revision())
                        == (game.model(), game.moves(), game.revision())
            );
        }
    });
}

#[test]
fn a_stale_request_is_refused_even_when_the_game_looks_the_same_again() {
    let mut game = Game::new(1);
    assert_eq!(game.play(0, 0, Move::Trade), Err(Refusal("The game has not been set up")));
    assert_eq!(game.play(0, 0, set_up(1)), Err(Refusal("It takes two or more")));
    game.play(0, 0, set_up(2)).unwrap();
    let seat = game.model().movers().next().unwrap();
    game.play(1, seat, Move::Trade).unwrap();
    game.undo(2, seat).unwrap();
    let stale = Err(Refusal("The game has moved on"));
    assert_eq!([game.play(1, seat, Move::Trade), game.redo(2, seat)], [stale; 2]);
    game.play(3, seat, Move::Place { road: 0, post: 0 }).unwrap();
    assert_eq!([game.undo(3, seat), game.redo(4, seat)], [stale, Err(Refusal("There is nothing to redo"))]);
}
