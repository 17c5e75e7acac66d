//! The stream of a simulated table, and clients that misbehave.

use std::io::Write;

use tabletide_protocol::{
    Format, MAX_MESSAGE_BYTES, Message, Pose, Request, ShapeKind, SourceState, State, Steer, ring,
};
use tungstenite::Message as Frame;

use crate::harness::*;

fn steer(pose: Pose) -> Request {
    Request::Steer(Steer { hand: 0, position: [450.0, 400.0], angle: None, pose })
}

fn refusal(socket: &mut Socket) -> String {
    loop {
        if let Message::Refused(refused) = read(socket) {
            return refused.reason;
        }
    }
}

#[test]
fn hello_comes_first_and_the_whole_height_map_follows_in_parts_that_godot_can_take() {
    let daemon = start(SANDBOX, "");
    until(&mut connect(&daemon, ""), |state| state.heights().is_some());
    for (query, format) in [("?streams=heights", Format::Bincode), ("?streams=heights&format=json", Format::Json)] {
        let mut socket = open_socket(&daemon, query, &[]).unwrap();
        let Message::Hello(hello) = read(&mut socket) else { panic!() };
        assert_eq!((hello.protocol, hello.streams, hello.table.size_mm), (1, vec!["heights".into()], [1000.0, 750.0]));
        assert_eq!(read(&mut socket), Message::Table(hello.table.clone()));
        let Message::Status(status) = read(&mut socket) else { panic!() };
        assert!(matches!(&status.sources[..], [only] if only.state == SourceState::Live && only.steerable));

        let mut cells = 0;
        let mut frames = Vec::new();
        loop {
            let frame = socket.read().unwrap();
            assert!(frame.len() <= MAX_MESSAGE_BYTES && frame.is_text() == (format == Format::Json));
            let Message::Heights(part) = Message::decode(&frame.into_data(), format).unwrap() else { panic!() };
            cells += part.tiles.iter().map(|tile| tile.cells.len() as u32).sum::<u32>();
            frames.push(part.frame);
            if !part.more {
                break;
            }
        }
        assert_eq!(cells, hello.table.grid.unwrap().iter().product::<u32>());
        assert!(frames.len() > 1 && frames.iter().all(|&frame| frame == frames[0]));
    }
}

#[test]
fn a_steered_hand_digs_a_hole_that_comes_back_through_the_camera() {
    let daemon = start(SANDBOX, "");
    let mut client = connect(&daemon, "");
    let mut steering = open_socket(&daemon, "?streams=", &[]).unwrap();
    let mut hold = |pose| steering.send(Frame::binary(steer(pose).encode(Format::Bincode))).unwrap();
    until(&mut client, |state| state.heights().is_some());
    let before = client.state().heights().unwrap().height_at([450.0, 400.0]);
    until(&mut client, |state| {
        hold(Pose::Dig);
        state.shapes().any(|shape| ring::contains(&shape.outline, [450.0, 650.0]) && shape.still_s > 0.3)
    });
    until(&mut client, |state| {
        hold(Pose::Away);
        state.shapes().count() == 0 && state.heights().unwrap().height_at([450.0, 400.0]) < before - 20.0
    });
}

#[test]
fn only_a_client_that_asks_learns_the_kinds_even_if_it_comes_late() {
    let daemon = start(SANDBOX, "");
    let mut plain = connect(&daemon, "");
    let mut steering = open_socket(&daemon, "?streams=", &[]).unwrap();
    let mut resting_arm = |state: &State| {
        steering.send(Frame::binary(steer(Pose::Rest).encode(Format::Bincode))).unwrap();
        state.shapes().find(|shape| ring::contains(&shape.outline, [450.0, 400.0]) && shape.still_s > 0.3).cloned()
    };
    until(&mut plain, |state| resting_arm(state).is_some());
    let id = resting_arm(plain.state()).unwrap().id;
    assert_eq!(plain.state().kind_of(id), None);

    let mut late = connect(&daemon, "?streams=shapes,kinds");
    until(&mut late, |state| state.shapes().count() > 0);
    assert_eq!(late.state().kind_of(id), Some(ShapeKind::Arm));
}

#[test]
fn a_steered_finger_touches_the_glass() {
    let daemon = start("[table]\nsize_mm = [1000, 750]\n[infrared]\nsource = 'simulator'", "");
    let mut client = connect(&daemon, "");
    let mut steering = open_socket(&daemon, "?streams=", &[]).unwrap();
    until(&mut client, |state| {
        steering.send(Frame::text(r#"{"steer": {"position": [450, 400], "pose": "point"}}"#)).unwrap();
        state.touches().any(|touch| (touch.position[0] - 450.0).hypot(touch.position[1] - 400.0) < 10.0)
    });
    assert!(client.state().heights().is_none());
}

#[test]
fn each_client_gets_contours_at_its_own_level() {
    let daemon = start(SANDBOX, "");
    let [low, high] = [0, 40].map(|level| {
        let mut client = connect(&daemon, &format!("?streams=contours&level_mm={level}"));
        until(&mut client, |state| !state.contours().is_empty());
        assert!(client.state().heights().is_none());
        client.state().contours().iter().map(|polygon| ring::area(&polygon.outline)).sum::<f32>()
    });
    assert!(low > 1.5 * high, "{low} {high}");
}

#[test]
fn a_bad_query_is_refused_with_its_reason() {
    let daemon = start(&Tracker::new().config(), "");
    for (query, reason) in [
        ("?streams=hights", "no stream \"hights\""),
        ("?format=xml", "no format \"xml\""),
        ("?streams=contours", "need a level"),
        ("?streams=contours&level_mm=NaN", "must be a number"),
        ("?stream=heights", "no parameter \"stream\""),
    ] {
        let (status, text) = open_socket(&daemon, query, &[]).unwrap_err();
        assert!(status == 400 && text.contains(reason), "{query}: {status} {text}");
    }
}

#[test]
fn a_request_that_is_unknown_or_not_allowed_is_refused_and_the_client_stays() {
    let daemon = start(&Tracker::new().config(), "");
    let mut socket = open_socket(&daemon, "", &[]).unwrap();
    socket.send(Frame::text(r#"{"reboot": {}}"#)).unwrap();
    assert!(refusal(&mut socket).contains("reboot"));
    socket.send(Frame::binary(steer(Pose::Dig).encode(Format::Bincode))).unwrap();
    assert!(refusal(&mut socket).contains("only the simulator"));
}

#[test]
fn bad_clients_are_counted_and_dropped_and_the_others_never_notice() {
    let mut tracker = Tracker::new();
    let daemon = start(&tracker.config(), "");
    let mut bystander = connect(&daemon, "");
    let [mut greedy, mut garbled] = [(); 2].map(|()| open_socket(&daemon, "", &[]).unwrap());
    greedy.send(Frame::binary(vec![0; (64 << 10) + 1])).unwrap();
    garbled.get_mut().write_all(&[0xff; 20]).unwrap();
    await_metrics(&daemon, "tabletide_clients 1\n");
    await_metrics(&daemon, "tabletide_clients_dropped_total 2\n");
    assert_eq!(close_code(&mut garbled), 1002);
    tracker.send(&[(1, [0.5, 0.5])]);
    let events = until(&mut bystander, |state| state.touches().count() == 1);
    assert!(!events.iter().any(|event| matches!(event, tabletide_protocol::Event::Lost(_))));
}

#[test]
#[ignore = "needs more than 30 seconds"]
fn a_client_that_takes_nothing_for_30_seconds_is_closed_with_1013() {
    let daemon = start(SANDBOX, "");
    let mut stalled = open_socket(&daemon, "?format=json", &[]).unwrap();
    await_metrics(&daemon, "tabletide_clients_dropped_total 1\n");
    assert_eq!(close_code(&mut stalled), 1013);
}

#[test]
fn a_daemon_that_stops_says_so() {
    let daemon = start(&Tracker::new().config(), "");
    let mut socket = open_socket(&daemon, "", &[]).unwrap();
    read(&mut socket);
    drop(daemon);
    assert_eq!(close_code(&mut socket), 1001);
}

#[test]
#[cfg(target_os = "linux")]
fn the_daemons_socket_keeps_no_backlog_for_a_client_that_has_paused() {
    const MOVES: usize = 400;
    let mut tracker = Tracker::new();
    let daemon = start(&tracker.config(), "");
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.connect(&address(&daemon).parse::<std::net::SocketAddr>().unwrap().into()).unwrap();
    let (mut paused, _) = tungstenite::client(format!("{}?format=json", daemon.url()), socket.into()).unwrap();
    let mut bystander = connect(&daemon, "");
    for x in (1..=MOVES).map(|x| x as f32) {
        tracker.send(&[(1, [x / 1000.0, 0.5])]);
        until(&mut bystander, |state| state.touches().any(|touch| touch.position[0] > x - 0.5));
    }
    let is_last = |message: &Message| matches!(message, Message::Touches(touches) if touches.events.iter().any(|touch| touch.position[0] > MOVES as f32 - 0.5));
    let stale = std::iter::repeat_with(|| read(&mut paused)).take_while(|message| !is_last(message)).count();
    assert!(stale < MOVES / 4, "{stale}");
}

#[test]
fn a_client_that_stops_in_the_middle_of_a_frame_later_has_the_same_sand_as_one_that_kept_up() {
    let daemon = start(SANDBOX, "");
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.set_read_timeout(Some(TIMEOUT)).unwrap();
    socket.connect(&address(&daemon).parse::<std::net::SocketAddr>().unwrap().into()).unwrap();
    let (mut fitful, _) = tungstenite::client(format!("{}?format=json", daemon.url()), socket.into()).unwrap();
    let mut steady = open_socket(&daemon, "", &[]).unwrap();
    let [mut fitful_state, mut steady_state] = [State::default(), State::default()];
    let next_frame = |socket: &mut Socket, state: &mut State| loop {
        let message = read(socket);
        state.apply(&message);
        if let Message::Shapes(shapes) = message {
            break shapes.frame;
        }
    };
    for pose in [Pose::Dig, Pose::Away, Pose::Pile, Pose::Away] {
        let mut frames = [0; 2];
        for _ in 0..20 {
            steady.send(Frame::binary(steer(pose).encode(Format::Bincode))).unwrap();
            frames[0] = next_frame(&mut steady, &mut steady_state);
        }
        while frames[0] != frames[1] {
            if frames[1] < frames[0] {
                frames[1] = next_frame(&mut fitful, &mut fitful_state);
            } else {
                frames[0] = next_frame(&mut steady, &mut steady_state);
            }
        }
        assert!(steady_state.heights().is_some() && fitful_state.heights() == steady_state.heights(), "{pose:?}");
    }
}
