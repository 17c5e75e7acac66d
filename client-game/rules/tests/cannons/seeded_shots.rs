//! 10,000 shots at outlines that are thin, moving, turning or suddenly there, and 2,000 among hands.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::{RngExt, STEP_S};
use tabletide_protocol::{Shape, ring};
use tabletide_rules::cannons::{Event, Shot, Side, Surface, Tuning};

use super::rig::*;

const SHOTS_PER_SCENE: usize = 20;

/// A third of the scenes are played without prediction.
fn rig(seed: u64) -> Rig {
    let delay_s = if seed.is_multiple_of(3) { 0.0 } else { quiet().delay_s };
    Rig::tuned(Tuning { delay_s, base_health: 1_000_000, ..quiet() })
}

fn launch(rig: &mut Rig, position: Vec2, direction: Vec2, random: &mut Rng) {
    let mut shot = Shot::new(Side::Red, position, direction, random.within(0.01..1.0), &rig.game.tuning);
    shot.velocity = direction * random.within(30.0..2600.0);
    rig.game.launch(shot);
}

fn crushed(rig: &Rig) -> usize {
    rig.events.iter().filter(|event| matches!(event, Event::Crushed { .. })).count()
}

#[track_caller]
fn assert_none_is_stuck(rig: &Rig, seed: u64) {
    let shapes = rig.game.predictor().shapes();
    for (shot, shape) in rig.game.shots().iter().flat_map(|shot| shapes.iter().map(move |shape| (shot, shape))) {
        let gap = shot.position.distance(ring::nearest(&shape.outline, shot.position.into()).into());
        assert!(!ring::contains(&shape.outline, shot.position.into()) && gap > shot.radius - 0.1, "{seed} {shot:?}");
    }
}

fn shots_past<'a>(rig: &'a Rig, bar: &Shape) -> impl Iterator<Item = &'a Shot> {
    let [top, bottom] = [bar.outline[1], bar.outline[2]].map(Vec2::from);
    rig.game.shots().iter().filter(move |shot| (shot.position - top).perp_dot(bottom - top) > 0.0)
}

/// The bar reaches from wall to wall, so a shot on its right has gone through it.
#[test]
fn none_goes_through_a_bar_and_none_sticks_in_it() {
    let mut met = 0;
    let mut lost = 0;
    for seed in 0..10_000 / SHOTS_PER_SCENE as u64 {
        let mut rig = rig(seed);
        let mut random = Rng::with_seed(seed);
        let [is_moving, is_turning, is_sudden] = [[1, 3], [2, 3], [4, 4]].map(|kinds| kinds.contains(&(seed % 5)));
        let width = if random.bool() { 1.0 } else { random.within(2.0..60.0) };
        let slant = random.within(-0.1..0.1);
        let velocity = vec2(if is_moving { random.within(-1500.0..500.0) } else { 0.0 }, 0.0);
        let spin = if is_turning { random.within(-1.5..1.5) } else { 0.0 };
        let steps_per_frame = random.u32(1..=8);
        let first_step = if is_sudden { random.u32(1..12) } else { 0 };
        for _ in 0..SHOTS_PER_SCENE {
            let position = vec2(random.within(380.0..560.0), random.within(150.0..600.0));
            launch(&mut rig, position, Vec2::from_angle(random.within(-0.7..0.7)), &mut random);
        }
        let mut already_past = Vec::new();
        for step in 0..24 {
            if step >= first_step && (step - first_step) % steps_per_frame == 0 {
                let seconds = step as f32 * STEP_S;
                let centre = vec2(640.0, 375.0) + velocity * seconds;
                let bar = flat_shape(7, rectangle(centre, vec2(width, 1200.0), slant + spin * seconds));
                if step == first_step {
                    already_past = shots_past(&rig, &bar).map(|shot| shot.power).collect();
                }
                // For odd seeds the sensor does not report the bar's speed.
                rig.show(vec![if seed % 2 == 0 { Shape { spin, ..moving(velocity, bar) } } else { bar }]);
            }
            rig.step();
            for bar in rig.game.predictor().shapes() {
                let through = shots_past(&rig, bar).find(|shot| !already_past.contains(&shot.power));
                assert!(through.is_none(), "{seed} {step} {through:?}");
            }
            assert_none_is_stuck(&rig, seed);
        }
        met += rig.bounces().iter().filter(|&&off| off == Surface::Shape(7)).count();
        lost += crushed(&rig);
    }
    assert!(met > 6000 && lost < 20, "{met} {lost}");
}

#[test]
fn none_sticks_among_hands_that_land_wave_and_lift() {
    let mut lost = 0;
    for seed in 0..100 {
        let mut rig = rig(seed);
        let mut random = Rng::with_seed(seed);
        for _ in 0..SHOTS_PER_SCENE {
            launch(
                &mut rig,
                vec2(random.within(300.0..700.0), random.within(100.0..650.0)),
                random.direction(),
                &mut random,
            );
        }
        let mut hands =
            [(); 2].map(|()| (vec2(random.within(350.0..650.0), random.within(200.0..550.0)), random.within(0.0..6.0)));
        for _ in 0..20 {
            let mut shapes = Vec::new();
            for (id, (centre, angle)) in (0..).zip(&mut hands) {
                let velocity = random.direction() * random.within(0.0..600.0);
                *centre += velocity / 30.0;
                *angle += random.within(-0.1..0.1);
                if random.f32() < 0.8 {
                    shapes.push(moving(velocity, flat_shape(id, hand(*centre, *angle))));
                }
            }
            rig.show(shapes);
            for _ in 0..4 {
                rig.step();
                assert_none_is_stuck(&rig, seed);
            }
        }
        lost += crushed(&rig);
    }
    assert!(lost < 100, "{lost}");
}
