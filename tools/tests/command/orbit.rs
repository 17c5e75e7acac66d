//! Orbit, with TUIO fingers that go through the daemon, and speech that goes through Whisper.

use std::collections::BTreeSet;
use std::net::UdpSocket;
#[cfg(target_os = "linux")]
use std::process::Command;

use glam::Vec2;
use tabletide_kit_core::Board;
use tabletide_rules::orbit::{Control, Zone};

use crate::harness::*;
use crate::tracker;

/// Nobody is hurt, so every ship that is told to fire can.
const NO_DAMAGE: &str =
    "idle_s = 600\ntuning.orbit = { rocks = 0, foes = 0, shield_s = 60, stuck_s = 2, walks_away_s = 7 }";

/// A TUIO tracker, whose fingers are each on a control of a pilot's.
struct Panel {
    socket: UdpSocket,
    fingers: Vec<Finger>,
    frames: i32,
}

struct Finger {
    id: i32,
    pilot: usize,
    control: Control,
    stirs: bool,
}

impl Panel {
    fn on(port: u16) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(("127.0.0.1", port)).unwrap();
        Self { socket, fingers: Vec::new(), frames: 0 }
    }

    /// The new finger replaces that pilot's last one.
    fn press(&mut self, pilot: usize, control: Control) {
        self.fingers.retain(|finger| finger.pilot != pilot);
        self.fingers.push(Finger { id: 10 * self.frames + pilot as i32, pilot, control, stirs: true });
    }

    fn send(&mut self) {
        self.frames += 1;
        let board = Board::default();
        let stir = 10.0 * Vec2::from_angle(self.frames as f32 / 4.0);
        let place = |finger: &Finger| {
            let in_zone = finger.control.place() + stir * f32::from(finger.stirs);
            (finger.id, (Zone::of(finger.pilot, &board).board_from_zone.transform_point2(in_zone) / board.size).into())
        };
        self.socket.send(&tracker::frame(self.frames, &Vec::from_iter(self.fingers.iter().map(place)))).unwrap();
    }
}

/// The game's lines, until they pass a test.
#[track_caller]
fn play_until(game: &Running, panels: &mut [&mut Panel], has_happened: impl Fn(&[String]) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    wait_until(|| {
        for panel in panels.iter_mut() {
            panel.send();
        }
        lines.extend(game.lines.try_iter());
        has_happened(&lines)
    });
    lines
}

/// The pilots who have an event of this kind.
fn pilots(lines: &[String], event: &str) -> Vec<usize> {
    let pilot = |line: &String| line.strip_prefix(event)?.chars().find_map(|each| each.to_digit(10));
    lines.iter().filter_map(pilot).map(|pilot| pilot as usize).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn nine_play_at_once_and_come_and_go_and_lose_their_lifts() {
    let (served, port) = TestDaemon::for_tracker();
    let dir = TestFolder::new();
    dir.write("games.toml", NO_DAMAGE);
    let words = format!("play orbit --headless --events --settings @games.toml --connect {}", served.url);
    let game = Running::start(&mut dir.command(&words));
    game.line_with("touches: 0");

    let mut panel = Panel::on(port);
    let mut other = Panel::on(port);
    for pilot in 0..8 {
        panel.press(pilot, Control::Stick);
    }
    other.press(8, Control::Stick);
    let lines = play_until(&game, &mut [&mut panel, &mut other], |lines| pilots(lines, "Fired").len() == 9);
    assert_eq!((pilots(&lines, "Joined"), pilots(&lines, "Left")), (Vec::from_iter(0..9), vec![]));

    // 0 leaves and 1 walks away. The lift of 2 is missed, so that it stays listed, and the tracker of 8 falls silent.
    panel.press(0, Control::Leave);
    panel.fingers.retain(|finger| finger.pilot != 1);
    for finger in &mut panel.fingers {
        finger.stirs = finger.pilot > 2;
    }
    let lines = play_until(&game, &mut [&mut panel], |lines| pilots(lines, "Left").len() >= 4);
    assert_eq!((pilots(&lines, "Left"), pilots(&lines, "Joined")), (vec![0, 1, 2, 8], vec![]));
    let last_left = lines.iter().rposition(|line| line.starts_with("Left")).unwrap();
    let last_seconds = lines[..last_left].iter().rev().filter(|line| line.starts_with("Fired")).take(25);
    assert_eq!(pilots(&Vec::from_iter(last_seconds.cloned()), "Fired"), [3, 4, 5, 6, 7]);

    // A newcomer takes the zone in which the stuck finger still lies.
    other.fingers.clear();
    other.press(2, Control::Gun);
    let lines = play_until(&game, &mut [&mut panel, &mut other], |lines| pilots(lines, "Fired").contains(&2));
    assert_eq!((pilots(&lines, "Joined"), pilots(&lines, "Left")), (vec![2], vec![]));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, Mesa, xdotool, libasound and the recogniser in target/whisper"]
fn a_rude_word_that_whisper_hears_brings_the_swarm_and_the_screen_shows_for_as_long_as_it_listens() {
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon("simulator:glass");
    let dir = TestFolder::new();
    let speech = root().join("client-game/police/tests/rude.raw");
    dir.write(
        "alsa.conf",
        format!("pcm.ear {{ type file; infile {speech:?}; file '/dev/null'; slave.pcm {{ type null }} }}"),
    );
    let whisper = root().join("target/whisper");
    dir.write(
        "games.toml",
        format!("[orbit]\npolice = true\nrecogniser = {whisper:?}\nmicrophone = 'ear'\nquality = 'low'"),
    );
    let play = |words: &str| {
        let mut command = dir.command(&format!("play orbit --events --connect {url} {words}"));
        command.env("HOME", dir.path("")).env_remove("XDG_CACHE_HOME");
        Running::start(command.env("DISPLAY", &display).env("ALSA_CONFIG_PATH", dir.path("alsa.conf")))
    };
    let act = |words: &str| xdotool(&display, words);
    let game = play("--settings @games.toml");
    let is_listening =
        || Command::new("pgrep").args(["-P", &game.child.id().to_string()]).output().unwrap().status.success();
    game.line_with("a swarm of 44");
    assert!(is_listening());
    assert!(!dir.path(".cache/Microsoft").exists(), "ONNX Runtime's telemetry is on");
    act("mousemove 500 375 key Escape");
    wait_until(|| !is_listening());
    act("key Escape");
    wait_until(is_listening);
    drop(game);

    for (words, is_shown) in [("--settings @games.toml", true), ("", false)] {
        assert!(play(&format!("--seconds 1 --screenshot @game.png {words}")).child.wait().unwrap().success());
        let [red, green, _] = Picture::read(&dir.path("game.png")).at([102.0, 284.0]);
        assert_eq!(red > 200.0 && green < 100.0, is_shown);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, Mesa and libasound"]
fn the_recogniser_is_told_what_the_game_plays() {
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon("simulator:glass");
    let dir = TestFolder::new();
    dir.write("alsa.conf", "pcm.default { type file; infile '/dev/zero'; file '/dev/null'; slave.pcm { type null } }");
    for folder in ["bin", "model"] {
        std::fs::create_dir(dir.path(folder)).unwrap();
    }
    dir.write("model/decoder.onnx", "");
    write_executable(&dir.path("bin/python"), &format!("#!/bin/sh\nexec cat > {:?}", dir.path("input")));
    dir.write("games.toml", format!("[orbit]\npolice = true\nrecogniser = {:?}\nquality = 'low'", dir.path("")));
    let mut command = dir.command(&format!("play orbit --settings @games.toml --connect {url}"));
    let _game = Running::start(command.env("DISPLAY", &display).env("ALSA_CONFIG_PATH", dir.path("alsa.conf")));
    // The microphone gives only zeros, and each block's count has at most two other bytes.
    wait_until(|| {
        let input = std::fs::read(dir.path("input")).unwrap_or_default();
        input.windows(16).any(|bytes| !bytes.contains(&0))
    });
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn at_every_quality_the_sun_shines_on_a_dark_field() {
    // Not the simulator, whose hands would shine too.
    let served = TestDaemon::start("[touch]\nsources = ['udp://127.0.0.1:0']", |_, _| ());
    let (_server, display) = virtual_display();
    let url = &served.url;
    let dir = TestFolder::new();
    for quality in ["low", "high"] {
        dir.write("games.toml", format!("orbit.quality = '{quality}'\ntuning.orbit.rocks = 0"));
        let words =
            format!("play orbit --seed 1 --connect {url} --settings @games.toml --seconds 0.5 --screenshot @game.png");
        succeed(dir.command(&words).env("DISPLAY", &display));
        let picture = Picture::read(&dir.path("game.png"));
        let red = |radius: f32| {
            let ring = (0..100).map(|index| Vec2::new(500.0, 375.0) - radius * Vec2::from_angle(index as f32 / 32.0));
            ring.map(|place| picture.at(place.into())[0]).sum::<f32>() / 100.0
        };
        let reds = [10.0, 130.0, 280.0].map(red);
        assert!(reds[0] > 240.0 && reds[1] > 1.3 * reds[2] && (10.0..70.0).contains(&reds[2]), "{quality}: {reds:?}");
    }
}
