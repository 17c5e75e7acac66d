//! A step of Orbit with 12 ships and 2,000 shots, beside rapier on the same scene, and its heap over an hour of play.

mod timing;

use std::time::Instant;

use fastrand::Rng;
use glam::Vec2;
use rapier2d::prelude::{
    ColliderBuilder, Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBodyBuilder, SharedShape,
};
use tabletide_kit_core::{Game, Input, RngExt, STEP_S};
use tabletide_protocol::{Message, State, Table};
use tabletide_rules::orbit::{Body, Event, Orbit, Shot, Tuning};
use timing::median_and_p99_ms;

const SHOTS: usize = 2000;
const STEPS: u32 = 4800;

struct Scene {
    game: Orbit,
    table: State,
    events: Vec<Event>,
}

impl Scene {
    fn new(tuning: Tuning) -> Self {
        let game = Orbit::new(1, true, Tuning { crowd: 12, ..tuning });
        let mut table = State::default();
        table.apply(&Message::Table(Table::of_size(game.board.size.into())));
        Self { game, table, events: Vec::new() }
    }

    fn step(&mut self) {
        self.events.clear();
        self.game.step(&self.table, &Input::default(), &mut self.events);
    }

    /// Tops the shots up. They are foes' shots, which pass through foes and rocks, so that the field stays full.
    fn load(&mut self, random: &mut Rng) {
        while self.game.shots.len() < SHOTS {
            let gun = self.game.suns.in_orbit(random.direction() * random.within(60.0..290.0), 0.0);
            self.game.add_shot(Shot::from(None, &gun, random.direction() * 560.0));
        }
        for ship in self.game.pilots.iter_mut().filter_map(|pilot| pilot.ship.as_mut()) {
            ship.shield_s = 1.0;
        }
    }
}

fn main() {
    let mut scene = Scene::new(Tuning { rocks: 12, foes: 4.0, bot_skill: 0.0, ..Tuning::default() });
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        scene.step();
    }
    scene.load(&mut random);
    let rapier = time_rapier(&scene.game);
    let mut others = 0;
    let step = |_| {
        scene.load(&mut random);
        others += scene.game.rocks.len() + scene.game.foes.len();
        let start = Instant::now();
        scene.step();
        start.elapsed()
    };
    let ours = median_and_p99_ms((0..STEPS).map(step).collect());
    println!(
        "{} ships, {SHOTS} shots, and on average {} rocks and foes",
        scene.game.ships().count(),
        others / STEPS as usize
    );
    println!("One step  median ms  99th percentile ms  ratio of medians");
    for (name, [median, p99]) in [("Orbit", ours), ("rapier", rapier)] {
        println!("{name:9} {median:9.2} {p99:19.2} {:17.1}", median / ours[0]);
    }

    let mut scene = Scene::new(Tuning::default());
    let mut heap = 0;
    println!("\nTwelve bots: minute  heap grown, kB");
    for minute in (10..=60).step_by(10) {
        heap += allocation_counter::measure(|| {
            for _ in 0..(600.0 / STEP_S) as u32 {
                scene.step();
            }
        })
        .bytes_current;
        println!("{minute:19} {:15}", heap / 1000);
    }
}

/// rapier does less: the same discs only bounce, with no bots and no rules.
fn time_rapier(game: &Orbit) -> [f64; 2] {
    let mut world = PhysicsWorld::new();
    let field = game.field;
    world.gravity = Vec2::ZERO;
    world.integration_parameters.dt = STEP_S;
    world.integration_parameters.length_unit = 100.0;
    for inward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let wall =
            ColliderBuilder::new(SharedShape::halfspace(inward)).translation(field.centre - inward * field.size / 2.0);
        world.insert_collider(wall.restitution(1.0), None);
    }
    let ships = game.ships().map(|(_, ship)| (ship.body, Group::GROUP_1, Group::ALL));
    let others = game.rocks.iter().map(|rock| rock.body).chain(game.foes.iter().map(|foe| foe.body));
    let passing =
        others.chain(game.shots.iter().map(|shot| shot.body)).map(|body| (body, Group::GROUP_2, Group::GROUP_1));
    let add = |(Body { position, velocity, radius }, is, meets)| {
        let disc = ColliderBuilder::ball(radius).restitution(1.0).friction(0.0);
        let body = RigidBodyBuilder::dynamic().translation(position).linvel(velocity).lock_rotations();
        world.insert(body, disc.collision_groups(InteractionGroups::new(is, meets, InteractionTestMode::And))).0
    };
    let handles = Vec::from_iter(ships.chain(passing).map(add));
    let step = |_| {
        let start = Instant::now();
        for &handle in &handles {
            let body = &mut world.bodies[handle];
            body.set_linvel(body.linvel() + game.suns.gravity(body.translation()) * STEP_S, true);
        }
        world.step();
        start.elapsed()
    };
    median_and_p99_ms((0..STEPS / 4).map(step).collect())
}
