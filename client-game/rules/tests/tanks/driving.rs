use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_protocol::{Phase as TouchPhase, Touch};
use tabletide_rules::tanks::{Controls, Event, PowerUp, PowerUpKind, Tank, Tuning, effort};
use tabletide_rules::{Chance, Side};

use crate::common::{SIZE, bell, dunes};
use crate::rig::*;

/// How far red gets in two seconds from the middle.
fn way(play: &mut Play, heading: Vec2) -> f32 {
    play.place(Side::Blue, Vec2::ZERO, heading);
    play.place(Side::Red, SIZE / 2.0, heading);
    play.input.sticks[0].tilt = heading;
    play.run(2.0);
    play.red().stance.position.distance(SIZE / 2.0)
}

#[test]
fn a_tank_sits_on_the_average_of_the_ground_and_tilts_with_it() {
    let ripples = |Vec2 { x, y }| 6.0 * (x / 3.0).sin() * (y / 3.0).sin();
    let mut play = Play::battle(quiet(), |place| 0.3 * (place.x - 500.0) + ripples(place));
    for x in [300.0, 303.0, 307.0, 611.0] {
        play.place(Side::Red, vec2(x, 200.0), Vec2::Y);
        let stance = play.red().stance;
        assert!(
            (stance.height - 0.3 * (x - 500.0)).abs() < 1.0 && stance.slope.abs_diff_eq(vec2(0.3, 0.0), 0.06),
            "{stance:?}"
        );
    }
}

#[test]
fn a_tank_is_slower_uphill() {
    let [up, level, down] =
        [0.3, 0.0, -0.3].map(|rise| way(&mut Play::battle(quiet(), |place| rise * (place.x - 500.0)), Vec2::X));
    assert!(up > 60.0 && up < 0.75 * level && level < down, "{up} {level} {down}");
}

#[test]
fn however_tanks_are_driven_they_move_smoothly_and_stay_on_the_ground_and_on_the_table() {
    let cliffs = |place: Vec2| dunes(place) + 120.0 * f32::from(((place.x / 170.0) as u32).is_multiple_of(2));
    let (mut play, mut random) = (Play::battle(Tuning { speed_mm_s: 500.0, ..quiet() }, cliffs), Rng::with_seed(1));
    for _ in 0..150 {
        play.input.sticks[..2].iter_mut().for_each(|stick| stick.tilt = random.direction());
        for _ in 0..random.u32(10..400) {
            let earlier = play.game.tanks.each_ref().map(|tank| tank.stance);
            play.step();
            for (Tank { stance, .. }, earlier) in play.game.tanks.iter().zip(earlier) {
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
    let mut play = Play::battle(quiet(), |_| 0.0);
    let ([stick, button], start) = (Controls::places(Side::Blue, &play.game.board), play.game.tanks[1].stance.position);
    let pushed = Touch { phase: TouchPhase::Move, ..Touch::finger(1, (stick - 70.0 * Vec2::X).into()) };
    play.input.touches = vec![Touch::finger(1, stick.into()), pushed, Touch::finger(2, button.into())];
    play.run(1.0);
    assert!(play.game.tanks[1].stance.position.x < start.x - 60.0 && play.red().speed == 0.0);
    assert_eq!(play.events.iter().filter(|event| matches!(event, Event::Fired { .. })).count(), 1);
}

#[test]
fn power_ups_of_all_kinds_appear_at_intervals_where_both_have_as_far_to_go() {
    let mut play = Play::battle(Tuning { power_up_every_s: 1.0, ..quiet() }, |place| {
        110.0 * bell(place, vec2(330.0, 375.0), 130.0)
    });
    let kinds = [(); 20].map(|()| {
        play.run(1.02);
        let [PowerUp { kind, position, .. }] = std::mem::take(&mut play.game.power_ups)[..] else { panic!() };
        let [red, blue] =
            play.game.tanks.each_ref().map(|tank| effort(&play.game.terrain, tank.stance.position, position));
        assert!((red / blue - 1.0).abs() < 0.1, "{red} {blue}");
        kind
    });
    assert!([PowerUpKind::Health, PowerUpKind::Speed, PowerUpKind::RapidFire].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn each_power_up_does_its_own_good() {
    let [health, speed, rapid] = [PowerUpKind::Health, PowerUpKind::Speed, PowerUpKind::RapidFire].map(|kind| {
        let mut play = Play::battle(quiet(), |_| 0.0);
        play.game.tanks[0].health = 50;
        play.game.power_ups.push(PowerUp { kind, position: play.red().stance.position, age_s: 0.0 });
        play.step();
        play.input.sticks[0].action = true;
        let is_fast = way(&mut play, Vec2::Y) > 260.0;
        (play.red().health, is_fast, play.events.iter().filter(|event| matches!(event, Event::Fired { .. })).count())
    });
    assert_eq!([health, speed, rapid], [(75, false, 2), (50, true, 2), (50, false, 4)]);
}
