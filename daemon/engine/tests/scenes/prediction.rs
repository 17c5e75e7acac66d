//! The clients' predictor, on what the engine makes of sweeping hands. Run with `--nocapture` to see the errors.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use tabletide_protocol::{Point, Pose, Predictor, State, Steer, ring};
use tabletide_simulator::{Glass, Sandbox, SandboxSetup};

use crate::rig::*;

/// Both rates put a frame exactly 80 ms later.
const SAND_FPS: f32 = 25.0;
const GLASS_FPS: f32 = 50.0;
const AHEAD_S: f32 = 0.08;

/// A hand that swings to and fro around a shoulder, up to once a second, and at up to a metre a second.
fn sweep(seed: u64, pose: Pose) -> impl Fn(f32) -> Steer {
    let mut random = fastrand::Rng::with_seed(seed);
    let rate = TAU * (0.35 + 0.65 * random.f32());
    let top_speed = if pose == Pose::Point { 500.0 } else { 600.0 + 400.0 * random.f32() };
    let swing = Vec2::from_angle(random.f32() - 0.5) * (top_speed / rate).min(280.0);
    move |seconds| {
        let position = vec2(500.0, 330.0) + swing * (rate * seconds).sin();
        steer(0, pose, position.into(), (position - vec2(500.0, 1050.0)).to_angle())
    }
}

/// The mean distance from each of two rings to the other. A touch is a ring of one point.
fn gap(a: &[Point], b: &[Point]) -> f32 {
    let one_way = |from: &[Point], to: &[Point]| {
        let points = Vec::from_iter(ring::edges(from).flat_map(|(start, end)| {
            let count = (distance(start, end) / 4.0).ceil().max(1.0);
            (0..count as usize).map(move |step| Vec2::from(start).lerp(end.into(), step as f32 / count).to_array())
        }));
        points.iter().map(|&point| distance(point, ring::nearest(to, point))).sum::<f32>() / points.len() as f32
    };
    (one_way(a, b) + one_way(b, a)) / 2.0
}

/// The mean error of what is reported, and of what is predicted, beside what is reported 80 ms later.
fn errors<S: Scene>(rig: &mut Rig<S>, hold: fn(&mut S, Steer), path: impl Fn(f32) -> Steer) -> [f32; 2] {
    let mut predictor = Predictor::default();
    let mut earlier = VecDeque::new();
    let mut gaps = Vec::new();
    let is_touch = path(0.0).pose == Pose::Point;
    hold(&mut rig.scene, path(0.0));
    rig.run(1.5);
    rig.watch(3.0, |rig, share| {
        hold(&mut rig.scene, path(3.0 * share));
        predictor.update(&rig.state, 1.0 / rig.fps);
        let both = if is_touch {
            rig.state.touches().zip(predictor.touches()).next().map(|(a, b)| [vec![a.position], vec![b.position]])
        } else {
            rig.state.shapes().zip(predictor.shapes()).next().map(|(a, b)| [a.outline.clone(), b.outline.clone()])
        };
        if earlier.len() == (AHEAD_S * rig.fps).round() as usize
            && let Some((then, [now, _])) = earlier.pop_front().flatten().zip(both.as_ref())
        {
            gaps.push(Vec2::from(<[Vec<Point>; 2]>::map(then, |ring| gap(&ring, now))));
        }
        earlier.push_back(both);
    });
    assert!(gaps.len() as f32 > 2.0 * rig.fps, "it was seen in only {} frames", gaps.len());
    (gaps.iter().sum::<Vec2>() / gaps.len() as f32).into()
}

fn sand(seed: u64) -> Rig<Sandbox> {
    let mut rig = Rig::sandbox(SandboxSetup { seed, image_px: [424, 240], ..SandboxSetup::default() });
    rig.fps = SAND_FPS;
    rig.run(0.5);
    rig
}

fn glass() -> Rig<Glass> {
    let mut rig = Rig::settled_glass();
    rig.fps = GLASS_FPS;
    rig
}

#[test]
fn the_error_of_a_sweeping_hand_is_halved() {
    for seed in 1..=4 {
        let on_glass = |pose| errors(&mut glass(), |glass, steer| glass.hands.hold(steer), sweep(seed, pose));
        for (what, [reported, predicted]) in [
            ("over sand", errors(&mut sand(seed), |sand, steer| sand.hands.hold(steer), sweep(seed, Pose::Hover))),
            ("on glass", on_glass(Pose::Rest)),
            ("a touch", on_glass(Pose::Point)),
        ] {
            println!("{what}: {reported:.1} mm as reported, {predicted:.1} mm as predicted");
            assert!(predicted < reported / 2.0, "{what}, seed {seed}");
        }
    }
}

#[test]
fn a_hand_that_has_come_to_rest_is_left_exactly_as_it_is() {
    fn check<S: Scene>(mut rig: Rig<S>, hold: fn(&mut S, Steer), pose: Pose) {
        let mut predictor = Predictor::default();
        let is_unchanged = |state: &State, predictor: &Predictor| {
            state.shapes().eq(predictor.shapes()) && state.touches().eq(predictor.touches())
        };
        hold(&mut rig.scene, steer(0, pose, [500.0, 330.0], UP));
        rig.watch(4.0, |rig, share| {
            predictor.update(&rig.state, 1.0 / rig.fps);
            assert!(share < 0.5 || (!rig.shapes().is_empty() && is_unchanged(&rig.state, &predictor)), "{pose:?}");
        });
    }
    for pose in [Pose::Rest, Pose::Point] {
        check(sand(1), |sand, steer| sand.hands.hold(steer), pose);
        check(glass(), |glass, steer| glass.hands.hold(steer), pose);
    }
}
