//! TUIO 1.1, as trackers send it and as nothing should.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rosc::OscType::{Float, Int};
use rosc::{OscBundle, OscMessage, OscPacket, OscType};
use tabletide_input::{Input, Reading};
use tabletide_protocol::Phase::{self, Cancel, Down, Move, Up};
use tabletide_protocol::{Message, Point, Touch, TouchKind};
use tabletide_sensing::{ImageCorners, Lane, SensingError, Sensor};

use crate::rig::{distance, table, turn};

struct Listener {
    lane: Lane,
    time_us: u64,
}

impl Listener {
    fn new(corners: Option<[[f32; 2]; 4]>) -> Self {
        let sensor = Sensor::Touch(corners.map(|corners| ImageCorners::new(corners).unwrap()));
        Self { lane: Lane::new(2, "touch", &table(), &sensor), time_us: 0 }
    }

    fn take(&mut self, reading: Reading) -> Result<Vec<Touch>, SensingError> {
        self.time_us += 16_000;
        let messages = self.lane.process(&Input { time_us: self.time_us, reading })?;
        Ok(messages
            .into_iter()
            .flat_map(|each| if let Message::Touches(all) = each { all.events } else { vec![] })
            .collect())
    }

    fn hear(&mut self, port: u16, packet: Vec<u8>) -> Result<Vec<Touch>, SensingError> {
        self.take(Reading::Tuio { sender: ([127, 0, 0, 1], port).into(), packet })
    }

    fn phases(&mut self, port: u16, packet: Vec<u8>) -> Vec<Phase> {
        self.hear(port, packet).unwrap().iter().map(|touch| touch.phase).collect()
    }
}

fn bundle(content: Vec<OscPacket>) -> OscPacket {
    OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content })
}

/// One frame of a profile. Each set begins with its session's id.
fn frame(profile: &str, number: i32, sets: Vec<Vec<OscType>>) -> Vec<u8> {
    let message = |command: &str, values: Vec<OscType>| {
        OscPacket::Message(OscMessage {
            addr: format!("/tuio/{profile}"),
            args: [vec![command.into()], values].concat(),
        })
    };
    let alive = message("alive", sets.iter().map(|set| set[0].clone()).collect());
    let sets = sets.into_iter().map(|set| message("set", set));
    let messages = [alive].into_iter().chain(sets).chain([message("fseq", vec![Int(number)])]);
    rosc::encoder::encode(&bundle(messages.collect())).unwrap()
}

fn cursors(number: i32, cursors: &[(i32, Point)]) -> Vec<u8> {
    frame("2Dcur", number, cursors.iter().map(|&(id, [x, y])| vec![Int(id), Float(x), Float(y)]).collect())
}

#[test]
fn a_cursor_goes_down_moves_and_lifts_in_table_space() {
    let mut listener = Listener::new(None);
    let packets = [
        cursors(1, &[(7, [0.25, 0.4])]),
        cursors(2, &[(7, [0.25, 0.4])]),
        cursors(3, &[(7, [0.5, 0.4])]),
        cursors(4, &[]),
    ];
    let events: Vec<Touch> = packets.into_iter().flat_map(|packet| listener.hear(1, packet).unwrap()).collect();
    let story: Vec<_> = events.iter().map(|touch| (touch.phase, touch.position)).collect();
    assert_eq!(story, [(Down, [250.0, 300.0]), (Move, [500.0, 300.0]), (Up, [500.0, 300.0])]);
    assert!(events.iter().all(|touch| touch.id == events[0].id && touch.kind == TouchKind::Finger));
}

#[test]
fn a_tagged_object_has_its_symbol_and_corners_turn_its_angle() {
    let mut listener = Listener::new(Some([[1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0]]));
    let set = vec![Int(3), Int(42), Float(0.1), Float(0.2), Float(0.5)];
    let touch = listener.hear(1, frame("2Dobj", 1, vec![set])).unwrap()[0];
    assert_eq!((touch.kind, touch.symbol), (TouchKind::Object, Some(42)));
    assert!(
        distance(touch.position, [900.0, 600.0]) < 0.01
            && turn(touch.angle.unwrap(), 0.5 + std::f32::consts::PI) < 0.01
    );
}

#[test]
fn an_overtaken_packet_is_ignored_and_a_restarted_tracker_cancels() {
    let mut listener = Listener::new(None);
    assert_eq!(listener.phases(1, cursors(500, &[(1, [0.5, 0.5])])), [Down]);
    assert_eq!(listener.phases(1, cursors(499, &[])), []);
    assert_eq!(listener.phases(1, cursors(1, &[(1, [0.1, 0.1])])), [Cancel, Down]);
}

#[test]
fn two_trackers_may_use_the_same_session_ids() {
    let mut listener = Listener::new(None);
    assert_eq!(listener.phases(1, cursors(1, &[(1, [0.5, 0.5])])), [Down]);
    assert_eq!(listener.phases(2, cursors(1, &[(1, [0.1, 0.1])])), [Down]);
    assert_eq!(listener.hear(1, cursors(2, &[])).unwrap()[0].position, [500.0, 375.0]);
}

#[test]
fn touches_senders_and_nesting_are_limited() {
    let mut listener = Listener::new(None);
    let crowd: Vec<_> = (0..600).map(|id| (id, [0.5, 0.5])).collect();
    assert_eq!([1, 2].map(|port| listener.phases(port, cursors(1, &crowd)).len()), [600, 424]);

    let mut listener = Listener::new(None);
    assert_eq!((0..70).filter(|&port| listener.hear(port, cursors(1, &[(1, [0.5, 0.5])])).is_ok()).count(), 64);

    let inner = rosc::decoder::decode_udp(&cursors(1, &[])).unwrap().1;
    let nested =
        |depth| rosc::encoder::encode(&(1..depth).fold(inner.clone(), |packet, _| bundle(vec![packet]))).unwrap();
    assert_eq!([8, 9].map(|depth| listener.hear(1, nested(depth)).is_ok()), [true, false]);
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
        let (mut listener, mut events) = (Listener::new(None), Vec::new());
        for (port, number, sets, damage, cut) in packets {
            let mut packet = cursors(number, &sets);
            for (at, byte) in damage {
                let at = at % packet.len();
                packet[at] = byte;
            }
            packet.truncate(cut.map_or(usize::MAX, usize::from));
            events.extend(listener.hear(port, packet).unwrap_or_default());
        }
        events.extend(listener.take(Reading::Lost).unwrap());
        let (mut used, mut down) = (BTreeSet::new(), BTreeSet::new());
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
