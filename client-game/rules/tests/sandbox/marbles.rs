//! Marbles on sand and among hands.

use glam::Vec2;
use tabletide_kit_core::practise;
use tabletide_protocol::{Phase, Point, Ring, Shape, Touch, ring};
use tabletide_rules::sandbox::{Event, Marble, Sandbox};

use super::sandbox;
use crate::game_rig::flat_shape;

type Rig = crate::game_rig::GameRig<Sandbox>;

impl Rig {
    fn touch(&mut self, touches: &[Touch]) {
        self.input.touches.extend(touches);
        self.step();
    }

    /// Taps with a finger that points to the right, and moves that way at a speed.
    fn flick(&mut self, position: Point, mm_s: f32) {
        let down = Touch { angle: Some(0.0), velocity: [mm_s, 0.0], ..Touch::finger(1, position) };
        self.touch(&[down, Touch { phase: Phase::Up, ..down }]);
    }

    fn marble(&self) -> &Marble {
        self.game.marbles().next().unwrap()
    }
}

fn rectangle([left, top]: Point, [right, bottom]: Point) -> Ring {
    vec![[left, top], [right, top], [right, bottom], [left, bottom]]
}

#[test]
fn marbles_roll_down_into_a_hollow() {
    let mut rig = Rig::on_sand(sandbox(), |Vec2 { x, y }| 0.3 * (x - 700.0).hypot(y - 300.0));
    rig.run(15.0);
    assert!(rig.game.marbles().count() > 10);
    assert!(rig.game.marbles().all(|marble| (marble.position[0] - 700.0).hypot(marble.position[1] - 300.0) < 110.0));
}

#[test]
fn a_touch_drops_marbles_until_it_is_lifted_or_cancelled() {
    for end in [Phase::Up, Phase::Cancel] {
        let mut rig = Rig::on_glass(sandbox());
        let down = Touch::finger(1, [500.0, 400.0]);
        rig.touch(&[down]);
        assert!((rig.marble().position[0] - 500.0).hypot(rig.marble().position[1] - 400.0) < 30.0);
        rig.run(1.0);
        rig.touch(&[Touch { phase: end, ..down }]);
        let dropped = rig.game.marbles().count();
        rig.run(1.0);
        assert!(dropped > 3 && rig.game.marbles().count() == dropped);
    }
}

#[test]
fn a_token_on_the_table_drops_none() {
    let mut rig = Rig::on_glass(sandbox());
    rig.touch(&[Touch { kind: tabletide_protocol::TouchKind::Object, ..Touch::finger(1, [500.0, 400.0]) }]);
    rig.run(1.0);
    assert_eq!(rig.game.marbles().count(), 0);
}

#[test]
fn a_fast_marble_bounces_off_a_thin_finger() {
    let mut rig = Rig::on_glass(sandbox());
    rig.show(vec![flat_shape(7, rectangle([500.0, 50.0], [506.0, 700.0]))]);
    rig.flick([300.0, 375.0], 3500.0);
    rig.run(0.2);
    assert!(rig.marble().position[0] < 500.0 && rig.marble().velocity[0] < -1000.0, "{:?}", rig.marble());
    assert!(matches!(rig.events[1..], [Event::Bounced { shape: 7, .. }]), "{:?}", rig.events);
}

#[test]
fn a_marble_rolls_under_an_arm_in_the_air_and_past_a_hand_that_has_gone() {
    let arm = Shape { contacts: Vec::new(), ..flat_shape(7, rectangle([500.0, 0.0], [570.0, 750.0])) };
    for shapes in [vec![arm.clone()], vec![]] {
        let mut rig = Rig::on_glass(sandbox());
        rig.show(vec![flat_shape(7, arm.outline.clone())]);
        rig.flick([300.0, 375.0], 1500.0);
        rig.show(shapes);
        rig.run(0.5);
        assert!(rig.marble().position[0] > 600.0);
    }
}

#[test]
fn a_hand_that_comes_down_on_a_marble_pushes_it_out() {
    let mut rig = Rig::on_glass(sandbox());
    rig.flick([300.0, 375.0], 0.0);
    rig.run(5.0);
    let [x, y] = rig.marble().position;
    let hand = flat_shape(7, rectangle([x - 60.0, y - 40.0], [x + 80.0, y + 50.0]));
    rig.show(vec![hand.clone()]);
    rig.touch(&[]);
    assert!(!ring::contains(&hand.outline, rig.marble().position));
}

#[test]
fn a_marble_stays_in_a_ring() {
    let mut rig = Rig::on_glass(sandbox());
    let mut hoop = flat_shape(7, rectangle([300.0, 200.0], [600.0, 500.0]));
    let hole: Ring = rectangle([315.0, 215.0], [585.0, 485.0]).into_iter().rev().collect();
    hoop.contacts.push(hole.clone());
    rig.show(vec![hoop]);
    rig.flick([400.0, 350.0], 3000.0);
    rig.run(3.0);
    assert!(ring::contains(&hole, rig.marble().position) && rig.events.len() > 3);
}

#[test]
fn many_fingers_held_for_long_keep_the_marbles_bounded_and_on_the_table() {
    let mut rig = Rig::on_glass(sandbox());
    rig.touch(&(0..40).map(|id| Touch::finger(id, [25.0 * id as f32, 745.0])).collect::<Vec<_>>());
    rig.run(6.0);
    assert!((100..=320).contains(&rig.game.marbles().count()));
    assert!(rig.game.marbles().all(|marble| ring::contains(&rectangle([0.0; 2], [1000.0, 750.0]), marble.position)));
}

#[test]
fn a_match_depends_on_its_seed_alone() {
    let end = |seed| {
        practise::<Sandbox>(seed, Default::default()).marbles().map(|marble| marble.position).collect::<Vec<_>>()
    };
    let first = end(5);
    assert!(first == end(5) && first != end(6));
}
