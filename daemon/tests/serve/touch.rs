//! TUIO over UDP.

use tabletide_protocol::{Event, Message, Phase, Touch};

use crate::harness::*;

pub fn touches(events: Vec<Event>) -> Vec<Touch> {
    let of = |event| if let Event::Message(Message::Touches(touches)) = event { touches.events } else { vec![] };
    events.into_iter().flat_map(of).collect()
}

#[test]
fn a_bad_packet_is_counted_and_the_touch_lives_on() {
    let mut tracker = Tracker::new();
    let daemon = start(&tracker.config(), "");
    let mut client = connect(&daemon, "");
    tracker.send(&[(7, [0.25, 0.4])]);
    let mut events = until(&mut client, |state| state.touches().count() == 1);
    tracker.socket.send(b"#bundle\0 is cut short").unwrap();
    tracker.send(&[]);
    events.extend(until(&mut client, |state| state.touches().count() == 0));
    let seen: Vec<_> = touches(events).iter().map(|touch| (touch.phase, touch.position)).collect();
    assert_eq!(seen, [(Phase::Down, [250.0, 300.0]), (Phase::Up, [250.0, 300.0])]);
    await_console(&daemon, "2 processed, 0 skipped, 1 rejected");
}

#[test]
fn a_stalled_client_is_closed_with_1013_while_another_gets_every_touch() {
    let mut tracker = Tracker::new();
    let daemon = start(&tracker.config(), "");
    let (mut stalled, mut client) = (dial(&daemon, "?format=json", &[]).unwrap(), connect(&daemon, ""));
    let mut id = 0;
    while !console(&daemon, "").contains("1 dropped") {
        assert!(id < 200_000);
        tracker.send(&(id..id + 100).map(|id| (id, [0.5, 0.5])).collect::<Vec<_>>());
        until(&mut client, |state| state.touches().count() == 100);
        tracker.send(&[]);
        until(&mut client, |state| state.touches().count() == 0);
        id += 100;
    }
    assert_eq!((close_code(&mut stalled), client.is_connected()), (1013, true));
}
