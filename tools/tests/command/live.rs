//! The daemon and its clients, as separate processes.

use std::net::TcpListener;
#[cfg(target_os = "linux")]
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tabletide_protocol::{Client, Event, Format, Message, Pose, Request, Steer, ring};

use crate::harness::*;

#[test]
fn a_marble_bounces_off_a_hand_that_the_daemon_found_in_raw_images() {
    const HAND: [f32; 2] = [560.0, 380.0];
    let poses = [
        Steer { hand: 0, position: HAND, angle: Some(-1.6), pose: Pose::Rest },
        Steer { hand: 1, position: [410.0, 380.0], angle: Some(0.0), pose: Pose::Point },
    ];
    for source in ["simulator", "simulator:glass"] {
        let (_daemon, url) = Running::daemon(source);
        let game = Running::start(&mut tabletide(&format!("play --headless --bots --events --connect {url}")));
        let mut client = Client::connect(&url).unwrap();
        let start = Instant::now();
        loop {
            assert!(start.elapsed() < TIMEOUT, "{source}");
            client.wait(Duration::from_millis(50));
            for &pose in poses.iter() {
                client.send(&Request::Steer(pose));
            }
            let mut resting = client.state().shapes().filter(|shape| shape.still_s > 0.5);
            let hand = resting.find(|shape| ring::contains(&shape.outline, HAND));
            let is_bounce_off_hand = |line: String| {
                let numbers = line.split([' ', '[', ']', ',']).filter_map(|word| word.parse().ok());
                let (Some(hand), &[_, shape, x, y, before_x, before_y, after_x, after_y]) =
                    (hand, &numbers.collect::<Vec<f32>>()[..])
                else {
                    return false;
                };
                let away =
                    hand.contacts.iter().map(|each| ring::nearest(each, [x, y])).map(|at| [x - at[0], y - at[1]]);
                let mut beside = away.filter(|away| away[0].hypot(away[1]) < 15.0);
                let turns = |[x, y]: [f32; 2]| before_x * x + before_y * y < 0.0 && after_x * x + after_y * y > 0.0;
                line.contains("bounced") && shape == hand.id as f32 && beside.any(turns)
            };
            if game.lines.try_iter().any(is_bounce_off_hand) {
                break;
            }
        }
    }
}

#[test]
fn the_game_says_that_the_daemon_has_gone_and_picks_up_again() {
    let (daemon, url) = Running::daemon("--config tools/tests/samples/sandbox/table.toml");
    let game = Running::start(&mut tabletide(&format!("play --headless --connect {url}")));
    game.line_with("frames/s");
    drop(daemon);
    game.line_with("The daemon has gone away");
    let _daemon = Running::start(tabletide("serve simulator:glass --listen").arg(address(&url)));
    game.line_with("frames/s");
}

#[test]
fn a_recording_loops_while_frames_and_time_go_on() {
    let (_daemon, url) = Running::daemon("--config tools/tests/samples/glass/table.toml");
    let watch = Running::start(&mut tabletide(&format!("watch --connect {url}?streams=shapes")));
    watch.line_with("hello");
    let frame = |_| match Message::decode(watch.line_with(r#"{"shapes""#).as_bytes(), Format::Json).unwrap() {
        Message::Shapes(shapes) => (shapes.frame, shapes.time_us),
        other => panic!("{other:?}"),
    };
    let frames: Vec<_> = (0..20).map(frame).collect();
    assert!(frames.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1) && frames.iter().all(|each| each.1 % 125_000 == 0));
    assert!(succeed(&mut tabletide(&format!("watch --rates --seconds 2.5 --connect {url}"))).contains("frames/s"));
}

#[test]
fn the_end_of_a_replay_is_no_failure_and_ends_watch() {
    let replay = || Running::listening(&mut tabletide("replay tools/tests/samples/glass --lockstep"));
    let (_replay, url) = replay();
    let mut watch = Running::start(&mut tabletide(&format!("watch --connect {url}")));
    watch.line_with("ended");
    wait_until(|| watch.child.try_wait().unwrap().is_some());
    assert!(watch.child.wait().unwrap().success());

    let (mut replay, url) = replay();
    let mut client = Client::connect(&url).unwrap();
    let mut reasons = Vec::new();
    let mut poll = |client: &mut Client| {
        let events = client.poll().into_iter();
        reasons.extend(events.filter_map(|event| if let Event::Lost(reason) = event { Some(reason) } else { None }));
        reasons.len()
    };
    wait_until(|| poll(&mut client) > 0);
    assert!(client.state().has_ended() && replay.child.wait().unwrap().success());
    // It takes the client's next attempt, and hangs up.
    let listener = TcpListener::bind(address(&url)).unwrap();
    listener.set_nonblocking(true).unwrap();
    wait_until(|| poll(&mut client) > 1 || listener.accept().is_ok());
    drop(listener);
    let _daemon = Running::start(tabletide("serve simulator:glass --listen").arg(address(&url)));
    wait_until(|| poll(&mut client) > 1 || !client.state().has_ended());
    assert_eq!(reasons, ["the recording has ended"]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_demo_plays_with_bots_says_why_and_ends_by_itself() {
    let output = tabletide("demo --seconds 3 --listen 127.0.0.1:0").output().unwrap();
    let [said, warned] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && warned.contains("there is no display"), "{warned}");
    assert!(said.contains("console is at http://127.0.0.1:") && said.contains("shots fired"), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_outlives_a_demo_that_is_killed() {
    let mut demo = Running::start(&mut tabletide("demo --listen 127.0.0.1:0"));
    let url = demo.line_with("ws://");
    let start = Instant::now();
    demo.line_with("shots fired");
    demo.child.kill().unwrap();
    // The game shares the demo's output, which ends when both have gone.
    while demo.lines.recv_timeout(TIMEOUT).is_ok() || TcpStream::connect(address(&url)).is_ok() {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(start.elapsed() < TIMEOUT);
}

#[test]
fn bots_play_a_match_that_depends_on_the_seed_alone() {
    for (game, result) in [
        ("sandbox", "bounces off hands"),
        ("cannons", " wins after "),
        ("tanks", " wins after "),
        ("orbit", " wins with "),
    ] {
        let [first, again, other] =
            [3, 3, 4].map(|seed| succeed(&mut tabletide(&format!("play {game} --headless --bots --seed {seed}"))));
        assert!(first == again && first != other && first.contains(result), "{first}");
    }
}
