//! How tanks ride the ground, and the drawn controls.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::RngExt;
use tabletide_protocol::{Phase as TouchPhase, Touch};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Controls, Event, Tank, Tuning};

use super::rig::*;
use crate::game_rig::{SIZE, dunes};

#[test]
fn a_tank_sits_on_the_average_of_the_ground_and_tilts_with_it() {
    let ripples = |Vec2 { x, y }| 6.0 * (x / 3.0).sin() * (y / 3.0).sin();
    let mut rig = Rig::battle(quiet(), |place| 0.3 * (place.x - 500.0) + ripples(place));
    for x in [300.0, 303.0, 307.0, 611.0] {
        rig.place(Side::Red, vec2(x, 200.0), Vec2::Y);
        let stance = rig.red().stance;
        assert!(
            (stance.height - 0.3 * (x - 500.0)).abs() < 1.0 && stance.slope.abs_diff_eq(vec2(0.3, 0.0), 0.06),
            "{stance:?}"
        );
    }
}

#[test]
fn a_tank_is_slower_uphill() {
    let [up, level, down] = [0.3, 0.0, -0.3]
        .map(|rise| distance_driven(&mut Rig::battle(quiet(), |place| rise * (place.x - 500.0)), Vec2::X));
    assert!(up > 60.0 && up < 0.75 * level && level < down, "{up} {level} {down}");
}

#[test]
fn however_tanks_are_driven_they_move_smoothly_and_stay_on_the_ground_and_on_the_table() {
    let cliffs = |place: Vec2| dunes(place) + 120.0 * f32::from(((place.x / 170.0) as u32).is_multiple_of(2));
    let mut rig = Rig::battle(Tuning { speed_mm_s: 500.0, ..quiet() }, cliffs);
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        for stick in &mut rig.input.sticks[..2] {
            stick.tilt = random.direction();
        }
        for _ in 0..random.u32(10..400) {
            let earlier = rig.game.tanks.each_ref().map(|tank| tank.stance);
            rig.step();
            for (Tank { stance, .. }, earlier) in rig.game.tanks.iter().zip(earlier) {
                let moved = stance.position.distance(earlier.position);
                assert!(stance.position.min(SIZE - stance.position).min_element() >= Tank::RADIUS);
                assert!(
                    moved < 10.0
                        && (stance.height - earlier.height).abs() < 8.0 * moved + 0.01
                        && (-45.0..165.0).contains(&stance.height)
                );
            }
        }
    }
}

#[test]
fn the_drawn_stick_drives_and_the_drawn_button_fires() {
    let mut rig = Rig::battle(quiet(), |_| 0.0);
    let [stick, button] = Controls::places(Side::Blue, &rig.game.board);
    let start = rig.game.tanks[1].stance.position;
    let pushed = Touch { phase: TouchPhase::Move, ..Touch::finger(1, (stick - 70.0 * Vec2::X).into()) };
    rig.input.touches = vec![Touch::finger(1, stick.into()), pushed, Touch::finger(2, button.into())];
    rig.run(1.0);
    assert!(rig.game.tanks[1].stance.position.x < start.x - 60.0 && rig.red().speed == 0.0);
    assert_eq!(rig.events.iter().filter(|event| matches!(event, Event::Fired { .. })).count(), 1);
}
