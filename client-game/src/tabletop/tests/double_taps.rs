//! Nothing is shown or lost by a tap too many.

use tabletide_rules::hearts::Hearts;

use super::party::{BLIND, fixture, hearts, lay_shape, shows_cards, start_hearts};
use super::*;

/// The lower half of the seat's phone button, where the code's second button appears.
const PHONE_BUTTON: Vec2 = vec2(333.0, 346.0);

/// Any program will do for a browser, since no page is looked at.
fn hearts_with_browser() -> Fixture<Hearts> {
    start_hearts(Fixture::with_browser(tempfile::tempdir().unwrap().into(), "whoami".into()))
}

fn tap_quickly<M: BoardGame>(fixture: &mut Fixture<M>, place: Vec2, times: usize) {
    for index in 0..times {
        fixture.tap(place + index as f32);
        fixture.wait(0.2);
    }
}

#[test]
fn quick_taps_on_scan_show_only_the_code() {
    let mut fixture = hearts_with_browser();
    tap_quickly(&mut fixture, PHONE_BUTTON, 4);
    assert!(fixture.shows("Play face up") && fixture.host.scene.picture.panels.is_empty());
}

#[test]
fn slow_taps_on_one_place_never_turn_the_cards_face_up() {
    let mut fixture = hearts_with_browser();
    for _ in 0..6 {
        fixture.tap_later(PHONE_BUTTON);
    }
    assert!(fixture.host.scene.picture.panels.is_empty());
    fixture.press("Show all");
    assert_eq!(fixture.host.scene.picture.panels.len(), 1);
}

#[test]
fn taps_on_one_place_never_free_a_seat() {
    let mut fixture = hearts();
    fixture.phones().claim_for_panel(0).unwrap();
    tap_quickly(&mut fixture, PHONE_BUTTON, 2);
    assert!(fixture.shows("Free this seat"));
    for _ in 0..5 {
        fixture.tap_later(PHONE_BUTTON);
    }
    assert!(fixture.phones().guest(0).is_some());
    fixture.press("Free it");
    assert!(fixture.phones().guest(0).is_none() && fixture.shows("Back"));
}

#[test]
fn a_button_that_stays_in_its_place_takes_a_double_tap() {
    let mut fixture = fixture::<tabletide_rules::temple_raid::TempleRaid>();
    tap_quickly(&mut fixture, vec2(285.0, 310.0), 2);
    assert!(fixture.shows("Computer  ›"));
}

#[test]
fn a_double_tap_on_a_panels_cross_presses_nothing_under_it() {
    let mut fixture = Fixture::new();
    let script = r#"fn draw(game, table) {[
        rect(400, 400).on_tap(remember("pressed", true)),
        if table.memory.get("closed") == () { panel("Note", xy(200, 200), html(""), remember("closed", true)) },
    ]}"#;
    fixture.write_script("main.rhai", script);
    tap_quickly(&mut fixture, vec2(90.0, -117.0), 2);
    assert_eq!(Vec::from_iter(fixture.host.scene.memory.keys()), ["closed"]);
}

#[test]
fn a_blind_stays_shut_for_a_tap_and_under_a_hand_that_was_there_first() {
    let mut fixture = hearts();
    fixture.touch(1, Phase::Down, BLIND);
    fixture.wait(0.2);
    assert!(!shows_cards(&fixture));
    fixture.touch(1, Phase::Up, BLIND);

    fixture.press("Scan");
    assert!(!lay_shape(&mut fixture, BLIND, 0.0));
    fixture.press("Back");
    assert_eq!([BLIND, Vec2::ZERO, BLIND].map(|place| lay_shape(&mut fixture, place, 0.0)), [false, false, true]);
}
