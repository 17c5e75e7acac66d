//! Saved games.

use fastrand::Rng;
use tabletide_rules::blitz::Blitz;
use tabletide_rules::hearts::Hearts;
use tabletide_rules::temple_raid::TempleRaid;
use tabletide_rules::turns::{Match, Model};

use super::random::random_games;
use super::tournament::{Game, any_move, played};

const VERSION_1: &str = include_str!("trade-routes-1.json");

#[test]
fn a_loaded_game_equals_the_one_that_was_played_and_goes_on_alike() {
    random_games(16, |game, seat, play, random| {
        if random.u8(..4) == 0 {
            let [loaded, played] = [Game::load(&game.save().unwrap()).unwrap(), game.clone()].map(|mut game| {
                let before = game.model().clone();
                let could_undo = game.can_undo(seat);
                game.play(game.revision(), seat, play).unwrap();
                (before, could_undo, game.model().clone(), game.save().unwrap())
            });
            assert_eq!(loaded, played);
        }
    });
}

#[test]
fn the_other_games_load_as_they_were_played() {
    fn check<M: Model>() {
        for game in (0..8).map(|seed| played(seed, M::exhibition(), any_move::<M>)) {
            assert_eq!(Match::<M>::load(&game.save().unwrap()).unwrap().model(), game.model());
        }
    }
    check::<Hearts>();
    check::<TempleRaid>();
    check::<Blitz>();
}

#[test]
fn the_sample_of_version_1_ends_as_it_did() {
    let game = Game::load(VERSION_1).unwrap();
    assert_eq!((0..5).map(|seat| game.model().score(seat).total()).collect::<Vec<_>>(), [46, 25, 26, 37, 53]);
    assert!(game.model().summary().contains("wins") && game.save().unwrap() == VERSION_1);
}

#[test]
fn the_sample_of_version_2_knows_who_sat_where() {
    let text = include_str!("blitz-2.json");
    let game = Match::<Blitz>::load(text).unwrap();
    let occupants = Vec::from_iter(game.occupants.iter().map(|it| (it.seat, &*it.name, it.token.is_some())));
    assert_eq!(occupants, [(0, "Zoë", true), (1, "Ada", false)]);
    assert_eq!((game.moves().len(), game.save().unwrap()), (3, text.into()));
}

#[test]
fn the_sample_of_version_3_knows_for_whom_the_computer_stands_in() {
    let text = include_str!("blitz-3.json");
    let game = Match::<Blitz>::load(text).unwrap();
    assert_eq!(([0, 1].map(|seat| game.is_computer(seat)), game.save().unwrap()), ([false, true], text.into()));
}

#[test]
fn a_file_that_cannot_be_played_says_why() {
    for (text, reason) in [
        (VERSION_1.replace("\"format\":1", "\"format\":4,\"new\":0"), "from a newer Tabletide (format 4"),
        (VERSION_1.replace("trade-routes", "hearts"), "another game, \"hearts\""),
        (VERSION_1[..900].into(), "damaged (it is cut short)"),
        (String::new(), "damaged (it is cut short)"),
        (
            VERSION_1.replacen("\"road\":", "\"road\":9", 1).replacen("\"road\":", "\"road\":9", 1),
            "is refused: There is no such road",
        ),
    ] {
        let message = Game::load(&text).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn no_damage_makes_it_panic_and_what_loads_saves_again() {
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let mut bytes = Vec::from(VERSION_1);
        bytes[random.usize(..VERSION_1.len())] = b"0123456789-e\"[]{},"[random.usize(..18)];
        if let Ok(game) = Game::load(&String::from_utf8_lossy(&bytes)) {
            assert_eq!(Game::load(&game.save().unwrap()).unwrap().model(), game.model());
        }
    }
}

#[test]
fn the_other_games_samples_of_version_1_end_as_they_did() {
    fn ending<M: Model>(text: &str) -> String {
        Match::<M>::load(text).unwrap().model().summary()
    }
    let endings = [
        ending::<Hearts>(include_str!("hearts-1.json")),
        ending::<TempleRaid>(include_str!("temple-raid-1.json")),
        ending::<Blitz>(include_str!("blitz-1.json")),
    ];
    assert_eq!(endings, ["seat 3 wins with 47 points", "seat 7 wins with 93 gems", "seat 7 wins with 24 points",]);
}
