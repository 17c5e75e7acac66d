//! Taps and motion, in Trade Routes.

use fastrand::Rng;
use tabletide_protocol::{Message, Table};
use tabletide_rules::trade_routes::Move;

use super::*;
use crate::tabletop::controller::Change;

#[test]
fn random_taps_never_break_the_script_and_a_loaded_game_has_the_same_picture() {
    for (seed, size) in [(1, [1000.0, 750.0]), (2, [500.0, 900.0])] {
        let mut fixture = Fixture::new();
        let mut random = Rng::with_seed(seed);
        // A tap may give a seat to the computer, whose moves would come in real time.
        fixture.host.tuning.pace_s = f32::INFINITY;
        fixture.table.apply(&Message::Table(Table::of_size(size)));
        fixture.step(Vec::new());
        for place in [PERSON_AT_THE_TOP, START] {
            fixture.tap(place);
        }
        for tap in 0..300 {
            // Close the calculators, which would otherwise take most of the taps.
            if tap % 12 == 0 {
                fixture.host.scene.memory.clear();
            }
            // The areas are drawn last, and have the most kinds of button.
            let targets = &fixture.host.scene.picture.targets;
            let first = if random.bool() { 0 } else { targets.len().saturating_sub(14) };
            let target = &targets[random.usize(first..targets.len())];
            fixture.tap_later(target.centre_from_target.translation);
            assert_eq!(fixture.notices(), "");
        }
        for seat in [0, 3] {
            fixture.host.controller.make(0, seat, Change::StandIn(false)).unwrap();
        }
        fixture.host.scene.dialogs.fill(().into());
        fixture.host.scene.memory.clear();
        fixture.host.scene.is_stale = true;
        fixture.step(Vec::new());
        fixture.tap_later(fixture.own(138.0, -4.0));
        fixture.tap_later(fixture.own(138.0, -4.0));
        fixture.wait(4.0);
        let mut loaded = fixture.reopened();
        loaded.table = fixture.table.clone();
        loaded.step(Vec::new());
        assert!(fixture.moves() > 10 && loaded.moves() == fixture.moves());
        assert!(loaded.scene() == fixture.scene());
    }
}

#[test]
fn a_piece_glides_and_an_undo_lands_on_the_picture_from_before() {
    let mut fixture = Fixture::started();
    let [trade, undo, redo] = [(52.0, -4.0), (38.0, 33.0), (95.0, 33.0)].map(|(x, y)| fixture.own(x, y));
    for place in [trade, undo] {
        fixture.tap(place);
    }
    fixture.wait(1.0);
    let before = fixture.scene();
    fixture.tap(A_POST);
    fixture.wait(0.1);
    let on_its_way = fixture.scene();
    fixture.wait(1.0);
    let after = fixture.scene();
    assert!(on_its_way.len() == after.len() && on_its_way != after && after != before);
    for (button, picture) in [(undo, before), (redo, after)] {
        fixture.tap(button);
        fixture.wait(1.0);
        assert!(fixture.scene() == picture);
    }
}

#[test]
fn a_tap_that_began_before_the_last_move_is_refused_and_a_leaning_finger_is_no_tap() {
    let mut fixture = Fixture::started();
    let end_turn = fixture.own(138.0, -4.0);
    fixture.touch(2, Phase::Down, end_turn);
    fixture.tap(A_POST);
    fixture.touch(2, Phase::Up, end_turn);
    assert!(fixture.moves() == 2 && fixture.shows("The game has moved on"));
    for (seconds, phase, place) in
        [(3.5, Phase::Up, end_turn), (0.1, Phase::Cancel, end_turn), (0.1, Phase::Up, A_POST)]
    {
        fixture.touch(2, Phase::Down, end_turn);
        fixture.wait(seconds);
        fixture.touch(2, phase, place);
    }
    assert!(fixture.moves() == 2 && !fixture.shows("The game has moved on"));
}

#[test]
fn the_calculator_starts_from_the_purse_and_multiplies_first() {
    let mut fixture = Fixture::started();
    let model = fixture.host.controller.game.model();
    let coins = model.merchant(model.movers().next().unwrap()).unwrap().coins;
    fixture.tap(fixture.own(152.0, 33.0));
    for key in "3×2+199←7".chars() {
        let index = "12345−×C67890+←D".chars().position(|each| each == key).unwrap();
        fixture.tap(fixture.own(45.0 * (index % 8) as f32 - 157.5, 37.0 * (index / 8) as f32 - 4.0));
    }
    assert!(fixture.shows(&format!("{coins} − 3 × 2 + 17 = {} left", coins + 11)) && fixture.moves() == 1);
}

#[test]
fn the_computer_takes_its_turn() {
    let mut fixture = Fixture::new();
    fixture.tap(START);
    if fixture.host.controller.game.model().movers().eq([0]) {
        fixture.tap(fixture.own(138.0, -4.0));
    }
    while fixture.host.controller.game.model().movers().eq([3]) {
        fixture.step(Vec::new());
        std::thread::yield_now();
    }
    let own = Vec::from_iter(fixture.host.controller.game.moves().iter().filter(|(seat, _)| *seat == 3));
    assert!(own.len() == 3 && own[2].1 == Move::EndTurn, "{own:?}");
}
