//! Blitz, with each puzzle solved from what its page is shown.

use std::collections::BTreeSet;

use serde_json::Value;
use tabletide_rules::blitz::{Answer, Blitz, MINI_GAMES, Move, Phase, Verdict};
use tabletide_rules::turns::{Match, Model, Player, Refusal, play_out};

/// Returns the right choice, and the time from which it may be made.
fn solve(mini: &str, puzzle: &Value) -> (u32, u32) {
    let numbers = |key: &str| serde_json::from_value::<Vec<u32>>(puzzle[key].clone()).unwrap();
    let place = |key: &str, wanted: u32| numbers(key).iter().position(|&number| number == wanted).unwrap() as u32;
    match mini {
        "reaction" => (0, puzzle["wait_ms"].as_u64().unwrap() as u32),
        "memory" => (numbers("pads").iter().fold(0, |number, pad| 4 * number + pad), 2750),
        "count" => (place("options", BTreeSet::from_iter(numbers("cells")).len() as u32), 0),
        "sum" => (place("options", numbers("terms").iter().sum()), 0),
        "ink" => (puzzle["ink"].as_u64().unwrap() as u32, 0),
        "greatest" => (place("numbers", numbers("numbers").into_iter().max().unwrap()), 0),
        "series" => {
            let terms = numbers("terms");
            (place("options", 3 * (terms[3] - terms[2]) + terms[1]), 0)
        }
        _ => {
            let letters = puzzle["letters"].as_array().unwrap();
            (letters.iter().position(|it| letters.iter().filter(|other| *other == it).count() == 1).unwrap() as u32, 0)
        }
    }
}

#[test]
fn every_mini_game_comes_once_and_is_judged_by_truth_and_then_by_speed() {
    for seed in 0..50 {
        let mut game = Match::<Blitz>::new(seed);
        let mut seen = BTreeSet::new();
        game.play(0, 0, Move::SetUp { players: [Some(Player::Person); 8], rounds: 8, minis: MINI_GAMES.len() })
            .unwrap();
        while !game.is_over() {
            assert_eq!(game.model().seat_view(0).puzzle, None);
            game.play(game.revision(), 8, Move::Next).unwrap();
            let view = game.model().seat_view(0);
            let asked = game.revision();
            let (right, opens_ms) = solve(view.table.mini, &view.puzzle.unwrap());
            let answers = [(right, 900), (right, 400), (right + 1, 100), (right, 1500), (right, 2000), (right, 6001)];
            for (seat, (choice, ms)) in answers.into_iter().enumerate() {
                game.play(asked, seat, Move::Answer(Answer { choice, ms: opens_ms + ms })).unwrap();
            }
            assert_eq!(game.play(asked, 6, Move::Next), Err(Refusal("That cannot be done now")));
            if opens_ms > 0 {
                game.play(asked, 6, Move::Answer(Answer { choice: right, ms: opens_ms - 100 })).unwrap();
            }
            game.play(asked, 8, Move::Next).unwrap();
            let table = game.model().public_view();
            assert_eq!(
                (table.phase, table.racers.map(|racer| racer.unwrap().gain)),
                (Phase::Judged, [4, 5, 0, 3, 2, 0, 0, 0])
            );
            assert_eq!(
                table.racers[6].unwrap().verdict,
                Some(if opens_ms > 0 { Verdict::Early } else { Verdict::Late })
            );
            seen.insert(table.mini);
            game.play(game.revision(), 8, Move::Next).unwrap();
        }
        assert_eq!((seen.len(), game.model().summary()), (8, "seat 1 wins with 40 points".into()));
    }
}

#[test]
fn the_computer_plays_as_well_in_a_persons_seat_as_in_its_own() {
    let players = std::array::from_fn(|seat| [Player::Person, Player::Computer].get(seat).copied());
    let mut points = [0.0; 2];
    for seed in 0..20 {
        let set_up = Move::SetUp { players, rounds: 16, minis: MINI_GAMES.len() };
        let game = play_out::<Blitz>(seed, set_up, Blitz::SEARCH_BUDGET);
        points = [0, 1].map(|seat| points[seat] + game.model().evaluate(seat));
    }
    assert!((0.85..1.15).contains(&(points[0] / points[1])), "{points:?}");
}
