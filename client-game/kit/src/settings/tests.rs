//! The keys that are the kit's own. Those of the games are tested with the games.

use macroquad::input::KeyCode;
use tabletide_kit_core::Seat;

use super::*;
use crate::input::{Control, Role};

tabletide_kit_core::tuning! {
    base_health: u32 = 20 in 1..=99,
    charge_s: f32 = 1.0 in 0.1..=10.0,
    bounce: f32 = 0.5 in 0.0..=1.0,
}

fn read(text: &str) -> Result<Settings> {
    let knobs = <Tuning as tabletide_kit_core::Tuning>::KNOBS;
    let known = ["cannons", "sandbox"].map(|name| KnownGame::new::<()>(name, knobs));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Settings::read(Some(file.path()), None, &known)
}

#[test]
fn the_sample_of_version_1_keeps_its_meaning() {
    let settings = read(include_str!("../../tests/samples/settings-1.toml")).unwrap();
    assert_eq!((settings.volume, settings.idle_s), (0.4, 300.0));
    let Tuning { base_health, charge_s, bounce } = settings.tuning("cannons");
    assert_eq!((base_health, charge_s, bounce), (5, 2.0, 0.5));
    let [first, second, ..] = &settings.players;
    assert!(
        *first == Bindings::default_for(0)
            && second.seat == Seat::Right
            && second.controls[Role::Menu as usize].is_empty()
    );
    assert_eq!(
        second.controls[Role::Action as usize],
        [Control::Key(KeyCode::Key7), Control::Pad("pad r1"), Control::Pad("pad 3")]
    );
}

#[test]
fn names_are_read_whatever_their_case() {
    let given =
        read("\u{feff}[players.1]\r\nseat = 'Bottom'\r\naction = ['space ', 'PAD South', 'pad 1']\r\n").unwrap();
    assert_eq!(given.players, read("").unwrap().players);
}

#[test]
fn a_control_that_is_typed_loses_its_usual_role() {
    let [first, second, ..] = read("players.1.action = ['Enter', 'pad east']").unwrap().players;
    assert_eq!(first.controls[Role::Second as usize], [Control::Key(KeyCode::E), Control::Pad("pad 2")]);
    assert_eq!([Role::Action, Role::Second].map(|role| second.controls[role as usize].len()), [2, 3]);
}
