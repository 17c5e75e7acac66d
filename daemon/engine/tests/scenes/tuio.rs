//! TUIO 1.1, both well-formed and damaged, and the behaviour that all touch sources share.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rosc::OscType::Int;
use tabletide_input::{Contact, Reading};
use tabletide_protocol::Phase::{Cancel, Down, Move, Up};
use tabletide_protocol::{Touch, TouchKind, ring};
use tabletide_sensing::{ImageCorners, Timeouts, TouchSettings};

use crate::rig::{distance, turn};
use crate::touch_rig::*;

#[test]
fn a_cursor_goes_down_moves_and_lifts_in_table_space() {
    let mut rig = TouchRig::default();
    let packets = [
        cursors(1, &[(7, [0.25, 0.4])]),
        cursors(2, &[(7, [0.25, 0.4])]),
        cursors(3, &[(7, [0.5, 0.4])]),
        cursors(4, &[]),
    ];
    let events: Vec<Touch> = packets.into_iter().flat_map(|packet| rig.send(1, packet).unwrap()).collect();
    let seen: Vec<_> = events.iter().map(|touch| (touch.phase, touch.position)).collect();
    assert_eq!(seen, [(Down, [250.0, 300.0]), (Move, [500.0, 300.0]), (Up, [500.0, 300.0])]);
    assert!(events.iter().all(|touch| touch.id == events[0].id && touch.kind == TouchKind::Finger));
}

#[test]
fn a_tagged_object_has_its_symbol_and_corners_turn_its_angle() {
    let mut rig = TouchRig::new(TouchSettings {
        corners: Some(ImageCorners::new([[1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0]]).unwrap()),
        ..Default::default()
    });
    let set = set(&[3, 42], &[0.1, 0.2, 0.5]);
    let touch = rig.send(1, frame("2Dobj", 1, vec![set])).unwrap()[0];
    assert_eq!((touch.kind, touch.symbol), (TouchKind::Object, Some(42)));
    assert!(distance(touch.position, [900.0, 600.0]) < 0.01 && turn(touch.angle.unwrap(), 0.5 + PI) < 0.01);
}

#[test]
fn an_overtaken_packet_is_ignored_and_a_restarted_tracker_cancels() {
    let mut rig = TouchRig::default();
    assert_eq!(rig.phases(1, cursors(500, &[(1, [0.5, 0.5])])), [Down]);
    assert_eq!(rig.phases(1, cursors(499, &[])), []);
    assert_eq!(rig.phases(1, cursors(1, &[(1, [0.1, 0.1])])), [Cancel, Down]);
}

#[test]
fn two_trackers_may_use_the_same_session_ids() {
    let mut rig = TouchRig::default();
    assert_eq!(rig.phases(1, cursors(1, &[(1, [0.5, 0.5])])), [Down]);
    assert_eq!(rig.phases(2, cursors(1, &[(1, [0.1, 0.1])])), [Down]);
    assert_eq!(rig.send(1, cursors(2, &[])).unwrap()[0].position, [500.0, 375.0]);
}

#[test]
fn a_tracker_that_opens_a_socket_for_each_packet_is_one_tracker_with_or_without_frame_numbers() {
    for step in [1, 3, 0] {
        let mut rig = TouchRig::default();
        let mut port = 0;
        let mut send = |all: &[(i32, [f32; 2])]| {
            port += 1;
            rig.phases(port, cursors(if step == 0 { -1 } else { step * i32::from(port) }, all))
        };
        for id in 0..30 {
            let stroke = [0.2, 0.3, 0.4].map(|x| send(&[(id, [x, 0.5])])).concat();
            assert_eq!([stroke, send(&[])].concat(), [Down, Move, Move, Up], "{step}");
        }
    }
}

#[test]
fn two_trackers_on_one_host_that_take_turns_stay_two() {
    for (first, second) in [(1, 1), (900, 850), (850, 900), (-1000, -1000)] {
        let mut rig = TouchRig::default();
        let turns = (0..5).flat_map(|frame| {
            let places = [0.1, 0.7].map(|x| [x + 0.01 * frame as f32, 0.5]);
            [(1, first + frame, places[0]), (2, second + frame, places[1])]
        });
        let events = turns.flat_map(|(port, number, place)| rig.send(port, cursors(number, &[(1, place)])).unwrap());
        let strokes = Vec::from_iter(events.map(|touch| (touch.id, touch.position[0] < 500.0)));
        assert!(strokes.len() == 10 && BTreeSet::from_iter(strokes).len() == 2, "{first} {second}");
    }
}

#[test]
fn a_tracker_that_restarts_soon_after_its_start_loses_no_tap() {
    for (last, pause_s) in [(60, 0.3), (60, 0.0), (4, 0.3)] {
        let mut rig = TouchRig::default();
        for number in 1..=last {
            _ = rig.send(1, cursors(number, &[]));
        }
        rig.wait(pause_s);
        assert_eq!(
            [cursors(1, &[(1, [0.5, 0.5])]), cursors(2, &[])].map(|packet| rig.phases(1, packet)),
            [[Down], [Up]]
        );
    }
    let mut rig = TouchRig::default();
    assert_eq!([cursors(3, &[(1, [0.5, 0.5])]), cursors(2, &[])].map(|packet| rig.phases(1, packet).len()), [1, 0]);
}

#[test]
fn touches_senders_and_nesting_are_limited() {
    let mut rig = TouchRig::default();
    let crowd: Vec<_> = (0..600).map(|id| (id, [0.5, 0.5])).collect();
    assert_eq!([1, 2].map(|port| rig.phases(port, cursors(1, &crowd)).len()), [600, 424]);
    assert!(rig.pipeline.warning(0).unwrap().contains("1024 touches"));
    rig.send(1, cursors(2, &[])).unwrap();
    assert_eq!(rig.pipeline.warning(0), None);

    let mut rig = TouchRig::default();
    rig.interval_us = 1000;
    assert_eq!((0..70).filter(|&port| rig.send(port, cursors(1, &[(1, [0.5, 0.5])])).is_ok()).count(), 64);

    let inner = rosc::decoder::decode_udp(&cursors(1, &[])).unwrap().1;
    let nested =
        |depth| rosc::encoder::encode(&(1..depth).fold(inner.clone(), |packet, _| bundle(vec![packet]))).unwrap();
    assert_eq!([8, 9].map(|depth| rig.send(1, nested(depth)).is_ok()), [true, false]);
}

#[test]
fn a_tracker_is_flipped_then_turned_then_fitted_to_its_region() {
    let region_mm = Some([[500.0, 0.0], [1000.0, 500.0]]);
    for (flips_x, flips_y, quarter_turns, position, angle) in [
        (false, false, 0, [550.0, 100.0], 0.5),
        (true, false, 0, [950.0, 100.0], PI - 0.5),
        (false, true, 0, [550.0, 400.0], -0.5),
        (false, false, 1, [900.0, 50.0], 0.5 + PI / 2.0),
        (true, false, 3, [600.0, 50.0], PI / 2.0 - 0.5),
    ] {
        let mut rig = TouchRig::new(TouchSettings { flips_x, flips_y, quarter_turns, region_mm, ..Default::default() });
        let touch = rig.send(1, frame("2Dobj", 1, vec![set(&[3, 42], &[0.1, 0.2, 0.5])])).unwrap()[0];
        assert!(distance(touch.position, position) < 0.01 && turn(touch.angle.unwrap(), angle) < 0.01, "{touch:?}");
    }
}

#[test]
fn a_blob_is_an_ellipse_that_moves_stops_and_goes() {
    let mut rig = TouchRig::default();
    let blob = |number, x| frame("2Dblb", number, vec![set(&[4], &[x, 0.5, PI / 2.0, 0.2, 0.08, 0.0])]);
    let touch = rig.send(1, blob(1, 0.3)).unwrap()[0];
    let shape = rig.shapes[0].clone();
    assert_eq!(
        (touch.kind, touch.shape, &shape.contacts),
        (TouchKind::Blob, Some(shape.id), &vec![shape.outline.clone()])
    );
    assert!((ring::area(&shape.outline) / (PI * 100.0 * 30.0) - 1.0).abs() < 0.02);
    assert!(ring::contains(&shape.outline, [300.0, 470.0]) && !ring::contains(&shape.outline, [335.0, 375.0]));

    for step in 1..20 {
        _ = rig.send(1, blob(1 + step, 0.3 + 0.008 * step as f32));
    }
    assert!(rig.shapes[0].id == shape.id && distance(rig.shapes[0].velocity, [500.0, 0.0]) < 5.0);
    assert_eq!(rig.wait(2.0), []);
    assert!(rig.shapes[0].velocity == [0.0; 2] && rig.shapes[0].still_s >= 2.0);
    assert_eq!(rig.phases(1, frame("2Dblb", 30, vec![])), [Up]);
    assert_eq!(rig.shapes, []);
}

#[test]
fn a_blob_that_repeats_a_cursor_is_that_fingers_shape() {
    let blob = |number| frame("2Dblb", number, vec![set(&[7], &[0.5, 0.5, 0.0, 0.02, 0.02, 0.0])]);
    let mut rig = TouchRig::default();
    let finger = rig.send(1, cursors(1, &[(7, [0.5, 0.5])])).unwrap()[0];
    assert_eq!((rig.phases(1, blob(1)), rig.shapes[0].id), (vec![], finger.id));
    assert_eq!(rig.send(1, cursors(2, &[(7, [0.6, 0.5])])).unwrap()[0].shape, Some(finger.id));
    assert_eq!([cursors(3, &[]), blob(3)].map(|packet| rig.phases(1, packet)), [vec![Up], vec![]]);
    assert_eq!(rig.shapes, []);

    assert_eq!(
        [blob(1), cursors(1, &[(7, [0.5, 0.5])])].map(|packet| rig.phases(2, packet)),
        [vec![Down], vec![Down, Cancel]]
    );
}

#[test]
fn a_finger_whose_lift_is_lost_is_cancelled_but_not_a_token_or_a_finger_that_is_listed() {
    let mut rig = TouchRig::new(TouchSettings {
        timeouts: Timeouts { finger_s: 2.0, ..Default::default() },
        ..Default::default()
    });
    let stuck = rig.send(1, cursors(1, &[(1, [0.5, 0.5])])).unwrap()[0];
    rig.send(1, frame("2Dobj", 1, vec![set(&[2, 42], &[0.1, 0.2, 0.5])])).unwrap();
    rig.send(2, cursors(1, &[(1, [0.1, 0.1])])).unwrap();
    let still_alive = || packet(vec![message("/tuio/2Dcur", vec!["alive".into(), Int(1)])]);
    let mut second = || [rig.wait(1.0), rig.send(2, still_alive()).unwrap()].concat();
    assert_eq!([second(), second()], [vec![], vec![Touch { phase: Cancel, ..stuck }]]);
    assert!((0..3600).all(|_| second().is_empty()));

    let back = rig.send(1, still_alive()).unwrap()[0];
    assert!(back.phase == Down && back.id != stuck.id && back.position == stuck.position);
}

#[test]
fn a_tracker_that_restarts_leaves_no_tokens_behind_on_the_same_port_or_another() {
    let token = |symbol, x| set(&[symbol, symbol], &[x, 0.2, 0.5]);
    let mut rig = TouchRig::default();
    rig.send(1, frame("2Dobj", 500, vec![token(4, 0.1), token(5, 0.3)])).unwrap();
    rig.wait(5.0);
    assert_eq!(rig.phases(2, frame("2Dobj", 1, vec![token(4, 0.9)])), [Down]);
    assert_eq!(rig.phases(3, frame("2Dobj", 500, vec![token(4, 0.1)])), [Down, Cancel, Cancel]);
    rig.send(3, cursors(501, &[])).unwrap();
    assert_eq!(rig.phases(3, cursors(1, &[])), [Cancel]);
}

#[test]
fn trackers_that_died_with_tokens_down_make_room_for_a_new_one() {
    let token = |symbol: u16| frame("2Dobj", 1, vec![set(&[1, symbol.into()], &[0.5, 0.5, 0.0])]);
    let mut rig = TouchRig::default();
    for port in 0..64 {
        assert_eq!(rig.phases(port, token(port)), [Down]);
    }
    assert_eq!(rig.phases(64, token(64)), [Cancel, Down]);
}

#[test]
fn a_connection_that_closes_takes_only_its_own_touches_and_shapes() {
    let mut rig = TouchRig::default();
    let blob = || frame("2Dblb", 1, vec![set(&[4], &[0.5, 0.5, 0.0, 0.1, 0.1, 0.0])]);
    let [first, second] = [1, 2].map(|port| rig.send(port, blob()).unwrap()[0]);
    let gone = rig.feed(Reading::Hangup { sender: ([127, 0, 0, 1], 1).into() }).unwrap();
    assert_eq!((gone, rig.shapes.len()), (vec![Touch { phase: Cancel, ..first }], 1));
    assert_eq!((rig.feed(Reading::Lost).unwrap(), rig.shapes.len()), (vec![Touch { phase: Cancel, ..second }], 0));
}

#[test]
fn a_screens_finger_that_turns_out_to_be_a_palm_is_cancelled() {
    let mut rig = TouchRig::default();
    let finger = Contact { id: 5, position: [0.25, 0.4], angle: Some(0.0), is_palm: false };
    let frames = [vec![finger], vec![Contact { is_palm: true, ..finger }], vec![]];
    let events = frames.map(|contacts| rig.feed(Reading::Contacts(contacts)).unwrap()).concat();
    let seen: Vec<_> = events.iter().map(|touch| (touch.phase, touch.position, touch.angle)).collect();
    assert_eq!(seen, [Down, Cancel].map(|phase| (phase, [250.0, 300.0], Some(0.0))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_arrives_each_down_has_one_ending_on_the_table(
        packets in prop::collection::vec(
            (0..3_u16, -2..150_i32, prop::collection::vec((0..6_i32, any::<[f32; 2]>()), 0..5), prop::collection::vec(any::<(usize, u8)>(), 0..3), any::<Option<u8>>()),
            60,
        )
    ) {
        let mut rig = TouchRig::default();
        let mut events = Vec::new();
        for (port, number, sets, damage, cut) in packets {
            let mut packet = cursors(number, &sets);
            for (at, byte) in damage {
                let at = at % packet.len();
                packet[at] = byte;
            }
            packet.truncate(cut.map_or(usize::MAX, usize::from));
            events.extend(rig.send(port, packet).unwrap_or_default());
        }
        events.extend(rig.feed(Reading::Lost).unwrap());
        let mut used = BTreeSet::new();
        let mut down = BTreeSet::new();
        for Touch { phase, id, position: [x, y], velocity, .. } in events {
            prop_assert!((0.0..=1000.0).contains(&x) && (0.0..=750.0).contains(&y) && velocity.iter().all(|part| part.is_finite()));
            let is_in_order = match phase {
                Down => used.insert(id) && down.insert(id),
                Move => down.contains(&id),
                Up | Cancel => down.remove(&id),
            };
            prop_assert!(is_in_order);
        }
        prop_assert!(down.is_empty());
    }
}
