//! A step of Cannons among four spread hands, beside rapier on the same scene, and in an endless chain of bombs.

mod timing;

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{Vec2, vec2};
use rapier2d::prelude::{
    ColliderBuilder, Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBodyBuilder,
};
use tabletide_kit_core::{Game, Input, RngExt, STEP_S};
use tabletide_protocol::{Message, Ring, Shape, Shapes, State, Table};
use tabletide_rules::cannons::{Cannons, Event, PowerUpKind, Shot, Side, Tuning};
use timing::median_and_p99_ms;

const SIZE: Vec2 = vec2(1000.0, 750.0);
const SHOTS: usize = 1000;
const STEPS: u32 = 2400;
const STEPS_PER_FRAME: u32 = 2;
const CHAIN_MINUTES: u32 = 5;

fn main() {
    let ours = time_ours();
    let rapier = time_rapier();
    println!("{SHOTS} shots and four hands   median ms  99th percentile ms  ratio of medians");
    for (name, [median, p99]) in [("Cannons", ours), ("rapier", rapier)] {
        println!("{name:27} {median:9.2} {p99:19.2} {:17.1}", median / ours[0]);
    }
    chain();
}

/// Four hands that go round in circles. Each is a palm with five fingers, drawn with 120 points.
fn hands(step: u32) -> Vec<Shape> {
    let hand = |id: u64| {
        let swing = Vec2::from_angle(4.0 * step as f32 * STEP_S + id as f32);
        let centre = SIZE / 2.0 + Vec2::from_angle((id as f32 + 0.5) * TAU / 4.0) * 230.0 + swing * 40.0;
        let point = |index: u32| {
            let reach = if index < 60 && index % 12 < 4 { 115.0 } else { 48.0 };
            (centre + Vec2::from_angle(id as f32 + index as f32 * TAU / 120.0) * reach).into()
        };
        let outline: Ring = (0..120).map(point).collect();
        Shape {
            id,
            contacts: vec![outline.clone()],
            outline,
            velocity: (swing.perp() * 160.0).into(),
            ..Shape::default()
        }
    };
    (0..4).map(hand).collect()
}

fn any_shot(tuning: &Tuning, random: &mut Rng) -> Shot {
    let position = vec2(random.within(230.0..770.0), random.within(20.0..730.0));
    Shot::new(Side::Red, position, random.direction(), random.f32(), tuning)
}

struct Scene {
    game: Cannons,
    table: State,
    events: Vec<Event>,
}

impl Scene {
    fn new(has_bots: bool, tuning: Tuning) -> Self {
        let mut table = State::default();
        table.apply(&Message::Table(Table::of_size(SIZE.into())));
        Self { game: Cannons::new(1, has_bots, Tuning { base_health: 1_000_000, ..tuning }), table, events: Vec::new() }
    }

    /// Returns the step's time, and by how many bytes it grew the heap.
    fn step(&mut self, step: u32) -> (Duration, i64) {
        if step.is_multiple_of(STEPS_PER_FRAME) {
            self.table.apply(&Message::Shapes(Shapes {
                frame: 0,
                time_us: 0,
                more: false,
                sensor: "it".into(),
                shapes: hands(step),
            }));
        }
        self.events.clear();
        let start = Instant::now();
        let heap = allocation_counter::measure(|| self.game.step(&self.table, &Input::default(), &mut self.events));
        (start.elapsed(), heap.bytes_current)
    }
}

fn time_ours() -> [f64; 2] {
    let mut scene = Scene::new(false, Tuning::default());
    let mut random = Rng::with_seed(1);
    let step = |step: u32| {
        while scene.game.shots().len() < SHOTS {
            scene.game.launch(any_shot(&scene.game.tuning, &mut random));
        }
        scene.step(step).0
    };
    median_and_p99_ms((0..STEPS).map(step).collect())
}

/// rapier does less: there are no bases or cannons, and a shot under a hand stays there.
fn time_rapier() -> [f64; 2] {
    let mut world = PhysicsWorld::new();
    let mut random = Rng::with_seed(1);
    let mut colliders = Vec::new();
    world.gravity = Vec2::ZERO;
    world.integration_parameters.dt = STEP_S;
    world.integration_parameters.length_unit = 100.0;
    let walls = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|corner| corner * SIZE);
    world.insert_collider(ColliderBuilder::polyline(walls.into(), None).restitution(1.0), None);
    let pass_each_other = InteractionGroups::new(Group::GROUP_1, Group::GROUP_2, InteractionTestMode::And);
    for shot in (0..SHOTS).map(|_| any_shot(&Tuning::default(), &mut random)) {
        let body = RigidBodyBuilder::dynamic()
            .translation(shot.position)
            .linvel(shot.velocity)
            .lock_rotations()
            .ccd_enabled(true);
        world.insert(
            body,
            ColliderBuilder::ball(shot.radius).restitution(0.8).friction(0.0).collision_groups(pass_each_other),
        );
    }
    let step = |step: u32| {
        let shapes = hands(step);
        let start = Instant::now();
        if step.is_multiple_of(STEPS_PER_FRAME) {
            for old in colliders.drain(..) {
                world.remove_collider(old);
            }
            for Shape { outline, .. } in shapes {
                let points = outline.iter().chain(&outline[..1]).map(|&point| point.into()).collect();
                colliders.push(world.insert_collider(ColliderBuilder::polyline(points, None).restitution(1.0), None));
            }
        }
        world.step();
        start.elapsed()
    };
    median_and_p99_ms((0..STEPS).map(step).collect())
}

fn chain() {
    // A bomb throws from a third of this to all of it, which is 100 on average.
    let bombs =
        Tuning { scatter_shots: 150, bomb_share: 1.0, power_up_every_s: 0.0, most_power_ups: 16, ..Tuning::default() };
    let mut scene = Scene::new(true, bombs);
    let steps = (60.0 / STEP_S).round() as u32;
    let mut heap = 0;
    println!("\nA chain of bombs: minute  bombs  shots in play  median ms  99th percentile ms  heap grown, kB");
    for minute in 0..CHAIN_MINUTES {
        let mut times = Vec::new();
        let mut set_off = 0;
        for step in minute * steps..(minute + 1) * steps {
            let (time, grown) = scene.step(step);
            times.push(time);
            heap += grown;
            set_off += scene
                .events
                .iter()
                .filter(|event| matches!(event, Event::SetOff { kind: PowerUpKind::ScatterBomb, .. }))
                .count();
        }
        let [median, p99] = median_and_p99_ms(times);
        let shots = scene.game.shots().len();
        println!("{:24} {set_off:6} {shots:14} {median:10.2} {p99:19.2} {:15}", minute + 1, heap / 1000);
    }
}
