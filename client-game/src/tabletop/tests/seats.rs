//! Seats that are taken in mid-play, and matches that are resumed.

use tabletide_kit::View;
use tabletide_rules::blitz::Blitz;
use tabletide_rules::hearts::Hearts;

use super::party::{fixture, hearts};
use super::*;
use crate::tabletop::Tabletop;

/// Zoë has a phone and has answered. Ada had a panel, and has not.
const BLITZ: &str = include_str!("../../../rules/tests/turns/blitz-2.json");

fn resumed(saved: &str) -> Fixture<Blitz> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("saves")).unwrap();
    std::fs::write(folder.path().join("saves/blitz.json"), saved).unwrap();
    Fixture::in_folder(folder.into())
}

#[test]
fn a_resumed_blitz_stands_still_until_it_is_told_to_play_on() {
    let mut fixture = resumed(BLITZ);
    fixture.wait(20.0);
    assert!(fixture.moves() == 3 && fixture.shows("Waiting for Zoë, Ada"));
    fixture.press("Play on");
    fixture.wait(20.0);
    assert_eq!(fixture.moves(), 3);
    fixture.press("Yes");
    while fixture.moves() == 3 {
        fixture.step(Vec::new());
        std::thread::yield_now();
    }
}

#[test]
fn a_blitz_that_was_saved_without_its_occupants_waits_too() {
    let (moves, _) = BLITZ.split_once(",\"occupants").unwrap();
    let mut fixture = resumed(&(moves.replace("\"format\":2", "\"format\":1") + "}"));
    fixture.wait(20.0);
    assert!(fixture.moves() == 3 && fixture.shows("Waiting for Ruby, Azure"));
}

#[test]
fn a_resumed_match_does_not_wait_for_a_player_behind_a_blind() {
    let fixture = hearts().reopened();
    assert!(fixture.moves() == 4 && fixture.shows("Hold here") && !fixture.shows("Play on"));
}

#[test]
fn a_new_match_forgets_those_who_never_came_back() {
    let mut fixture = resumed(BLITZ);
    assert!(fixture.phones().guest(0).is_some());
    fixture.host.restart_match();
    fixture.step(Vec::new());
    assert!(fixture.phones().guest(0).is_none() && fixture.shows("Azure") && fixture.shows("Seat 2 or more"));
    assert!(fixture.reopened().shows("Waiting for Zoë, Ada"));
}

#[test]
fn a_seats_code_gives_way_to_its_score_once_it_is_scanned() {
    let mut fixture = hearts();
    fixture.press("Scan");
    assert!(fixture.shows("Back") && !Tabletop::<Hearts>::has_remote_input(&fixture.host));
    fixture.phones().claim_for_panel(0).unwrap();
    fixture.step(Vec::new());
    assert!(!fixture.shows("Back") && Tabletop::<Hearts>::has_remote_input(&fixture.host));
}

#[test]
fn a_seats_code_does_not_last_into_the_next_match() {
    let mut fixture = hearts();
    fixture.press("Scan");
    fixture.host.restart_match();
    fixture.step(Vec::new());
    fixture.press("Start with 4");
    assert!(fixture.shows("Hold here") && !fixture.shows("Back"));
}

#[test]
fn the_phone_sign_that_a_used_code_points_to_works_in_the_lobby_too() {
    let mut fixture = fixture::<Hearts>();
    fixture.phones().claim_for_panel(0).unwrap();
    fixture.tap_later(vec2(162.0, 302.0));
    fixture.press("Free it");
    assert!(fixture.phones().link(0).is_some());
}

#[test]
fn the_computer_plays_for_those_who_have_not_come_back_also_after_a_restart() {
    let mut fixture = resumed(BLITZ);
    fixture.press("Computer plays");
    while fixture.host.controller.game.moves().iter().all(|&(seat, _)| seat != 1) {
        fixture.step(Vec::new());
        std::thread::yield_now();
    }
    let reopened = fixture.reopened();
    assert!(!reopened.shows("Play on") && reopened.host.controller.game.has_stand_in(0));
}

#[test]
fn a_seat_is_given_to_the_computer_after_a_question_and_taken_back_with_a_tap() {
    let mut fixture = Fixture::started();
    let seat = fixture.host.controller.game.model().movers().next().unwrap();
    let button = fixture.own(164.0, -37.5);
    fixture.tap_later(button);
    assert!(!fixture.host.controller.game.is_computer(seat));
    fixture.press("Yes");
    while fixture.host.controller.game.model().movers().eq([seat]) {
        fixture.step(Vec::new());
        std::thread::yield_now();
    }
    fixture.tap_later(button);
    assert!(!fixture.host.controller.game.is_computer(seat));
}

#[test]
fn a_person_is_told_once_that_it_is_their_turn_unless_the_voice_is_off() {
    for has_voice in [true, false] {
        let mut fixture = Fixture::started();
        fixture.host.has_voice = has_voice;
        let name = if fixture.host.controller.game.model().movers().eq([0]) { "Ruby" } else { "Amber" };
        let mut events = Vec::new();
        for _ in 0..(10.0 / STEP_S) as u32 {
            fixture.host.step(&fixture.table, &Input::default(), &mut events);
        }
        let prompts =
            Vec::from_iter(events.iter().map(ToString::to_string).filter(|line| line.starts_with("Prompted")));
        assert_eq!(prompts, vec![format!("Prompted(\"{name}, it is your turn\")"); usize::from(has_voice)]);
    }
}
