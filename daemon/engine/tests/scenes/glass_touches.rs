//! Fingertips on the glass.

use tabletide_protocol::{Phase, Pose, Shape, ShapeKind, ring};
use tabletide_sensing::InfraredSettings;
use tabletide_simulator::{GlassSetup, Mark};

use crate::rig::*;

const SPOT: [f32; 2] = [520.0, 400.0];

#[test]
fn a_fingertip_is_one_touch_that_points_as_the_finger_does_and_lifts_where_it_was() {
    for angle in [UP, 0.0, 0.8, 2.5, -2.6] {
        let mut rig = Rig::settled_glass();
        rig.scene.hands.hold(steer(0, Pose::Point, SPOT, angle));
        rig.run(1.5);
        let touch = *rig.state.touches().next().unwrap();
        let shape = rig.shape_at(SPOT).unwrap();
        assert!(distance(touch.position, SPOT) < 6.0 && turn(touch.angle.unwrap(), angle) < 0.2, "{touch:?}");
        assert!(touch.shape == Some(shape.id) && shape.contacts.iter().any(|each| ring::contains(each, SPOT)));
        rig.scene.hands.hold(steer(0, Pose::Hover, SPOT, angle));
        rig.run(0.5);
        let ups = rig.events(Phase::Up);
        assert_eq!((rig.events(Phase::Down).len(), ups.len()), (1, 1), "{angle}");
        assert!(distance(ups[0].position, SPOT) < 6.0 && turn(ups[0].angle.unwrap(), angle) < 0.2, "{angle}: {ups:?}");
    }
}

#[test]
fn a_dragged_finger_stays_one_touch() {
    let mut rig = Rig::settled_glass();
    rig.scene.hands.hold(steer(0, Pose::Point, [200.0, 400.0], UP));
    rig.run(1.0);
    rig.watch(1.0, |rig, share| rig.scene.hands.hold(steer(0, Pose::Point, [200.0 + 600.0 * share, 400.0], UP)));
    let touch = rig.state.touches().next().unwrap();
    assert!(distance(touch.velocity, [600.0, 0.0]) < 60.0 && touch.position[0] > 730.0, "{touch:?}");
    assert_eq!(rig.events(Phase::Down).len(), 1);
}

#[test]
fn a_touch_survives_a_twentieth_of_a_second_in_which_it_is_weak_but_not_a_tenth() {
    for (fps, weak_s, touches) in [(60.0, 0.05, 1), (60.0, 0.1, 2), (120.0, 0.05, 1), (120.0, 0.1, 2)] {
        let mut rig = Rig::settled_glass();
        rig.fps = fps;
        for (brightness, seconds) in [(0.8, 0.15), (0.05, weak_s), (0.8, 0.15)] {
            rig.scene.marks = finger(SPOT, brightness);
            rig.run(seconds);
        }
        assert_eq!((rig.events(Phase::Down).len(), rig.events(Phase::Up).len()), (touches, touches - 1));
    }
}

#[test]
fn a_playing_piece_of_a_fingertips_size_is_an_object_even_under_a_hand() {
    let mut rig = Rig::settled_glass();
    rig.scene.hands.hold(steer(0, Pose::Point, SPOT, UP));
    rig.run(1.2);
    // The hand leaves it behind, which must not end as a tap.
    rig.scene.marks = vec![Mark::disc(SPOT, 8.0)];
    rig.scene.hands.hold(steer(0, Pose::Away, SPOT, UP));
    rig.run(1.0);
    assert_eq!(rig.state.kind_of(rig.only_shape().id), Some(ShapeKind::Object));
    rig.watch(1.5, |rig, share| {
        rig.scene.hands.hold(steer(0, Pose::Hover, [300.0 + 450.0 * share, SPOT[1] + 40.0], UP))
    });
    assert_eq!([Phase::Down, Phase::Up, Phase::Cancel].map(|phase| rig.events(phase).len()), [1, 0, 1]);
}

#[test]
fn spots_are_fingers_on_a_table_that_shows_no_hands_and_only_on_a_dark_one_are_they_held_for_long() {
    for (daylight, held) in [(-45.0, 1), (0.0, 0)] {
        let mut rig = Rig::glass();
        rig.fps = 20.0;
        rig.scene.daylight = daylight;
        for (spots, seconds) in [(0, 0.5), (1, 0.2), (0, 0.2), (1, 6.0)] {
            rig.scene.marks = vec![Mark::disc(SPOT, 8.0); spots];
            rig.run(seconds);
        }
        assert_eq!((rig.events(Phase::Up).len(), rig.state.touches().count()), (1, held), "{daylight}");
    }
}

#[test]
fn rolling_bands_hide_no_finger_and_make_no_shape() {
    for bands in [2.0, 4.0, 6.0] {
        let mut rig = Rig::glass();
        rig.scene.bands = bands;
        rig.run(0.3);
        rig.watch(0.5, |rig, _| assert_eq!(rig.shapes(), [] as [&Shape; 0], "{bands}"));
        rig.scene.marks = finger(SPOT, 0.8);
        rig.watch(0.5, |rig, _| assert_eq!(rig.state.touches().count(), 1, "{bands}"));
        assert_eq!(rig.events(Phase::Down).len(), 1);
    }
}

#[test]
fn objects_and_hovering_hands_make_no_touch() {
    let mut rig = Rig::settled_glass();
    rig.scene.marks = vec![Mark::disc([800.0, 200.0], 30.0), Mark::bar([150.0, 100.0], [300.0, 140.0], 22.0)];
    rig.scene.hands.hold(steer(0, Pose::Hover, SPOT, UP));
    rig.run(1.5);
    assert_eq!(rig.touches, []);
}

#[test]
fn fingertips_can_be_turned_off() {
    let settings = InfraredSettings { fingertips: false, ..InfraredSettings::default() };
    let mut rig = Rig::glass_with(GlassSetup::default(), settings);
    rig.scene.hands.hold(steer(0, Pose::Point, SPOT, UP));
    rig.run(1.5);
    assert!(rig.shape_at(SPOT).is_some() && rig.touches.is_empty());
}
