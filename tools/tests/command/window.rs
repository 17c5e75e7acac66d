//! The game's window, on a virtual display.

use std::time::{Duration, Instant};

use tabletide_protocol::{Client, HeightMap, Pose, Steer};

use crate::harness::*;

/// Two seconds of sound, in which what the bots and the launcher played dies away.
const RINGING_BYTES: usize = 2 * 48_000 * 4;

/// The red less the blue at a point on the table, which fills as much of the window as it can.
fn warmth(picture: &Picture, map: &HeightMap, point: [f32; 2]) -> f32 {
    let scale = (picture.size[0] / map.size_mm()[0]).min(picture.size[1] / map.size_mm()[1]);
    let [red, _, blue] =
        picture.at([0, 1].map(|axis| picture.size[axis] / 2.0 + (point[axis] - map.size_mm()[axis] / 2.0) * scale));
    red - blue
}

/// Hollows are water and heights are land, in the places where the stream has them.
fn assert_terrain_is_shown(serve: &str) {
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon(serve);
    let (folder, mut client, start) = (tempfile::tempdir().unwrap(), Client::connect(&url).unwrap(), Instant::now());
    while client.state().heights().is_none() {
        assert!(!client.wait(PATIENCE).is_empty() && start.elapsed() < PATIENCE);
    }
    let file = folder.path().join("game.png");
    let mut play = tabletide(&format!("play sandbox --seconds 4 --connect {url} --screenshot"));
    succeed(play.arg(&file).env("DISPLAY", display));

    let (picture, map) = (Picture::read(&file), client.state().heights().unwrap());
    let [width, height] = map.size_mm();
    let point = |index: usize| [width * (index % 40 + 1) as f32 / 42.0, height * (index / 40 + 1) as f32 / 35.0];
    let mut points: Vec<_> = (0..40 * 30).map(point).collect();
    points.sort_by(|a, b| map.height_at(*a).total_cmp(&map.height_at(*b)));
    let warm = |points: &[[f32; 2]]| points.iter().filter(|&&point| warmth(&picture, map, point) > 0.0).count();
    // Marbles of every colour gather in the hollows, so far more of those is looked at than they can cover.
    let (low, high) = (warm(&points[..240]), warm(&points[1000..1100]));
    assert!(low < 60 && high > 75, "{low} {high}");
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn the_window_shows_the_simulated_sand() {
    // The first frame alone, because later ones have fingers that dig and drop ever more marbles.
    let still = sandbox_recording(1);
    assert_terrain_is_shown(&format!("--config {}", still.path().join("table.toml").display()));
}

#[test]
#[ignore = "needs Xvfb, Mesa, and real frames in the folder that TABLETIDE_REAL_FRAMES names"]
fn the_window_shows_real_hills() {
    let frames = std::env::var("TABLETIDE_REAL_FRAMES").unwrap();
    assert_terrain_is_shown(&format!("{frames}/hills --config {frames}/hills/table.toml"));
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool and libasound"]
fn a_laptop_goes_from_the_bots_through_the_launcher_to_shots_that_are_heard() {
    let ((_server, display), (_daemon, url)) = (virtual_display(), Running::daemon("simulator"));
    let folder = tempfile::tempdir().unwrap();
    let [alsa, sound, settings] = ["alsa.conf", "sound.raw", "games.toml"].map(|name| folder.path().join(name));
    std::fs::write(&alsa, format!("pcm.default {{ type file; file {sound:?}; slave.pcm {{ type null }} }}")).unwrap();
    std::fs::write(&settings, "players.2.action = ['K']\ntuning.cannons.bot_joins_s = 1000").unwrap();
    let mut play = tabletide(&format!("play --bots --events --connect {url} --settings"));
    let mut game = Running::start(play.arg(settings).env("DISPLAY", &display).env("ALSA_CONFIG_PATH", alsa));
    let act = |words: &str| xdotool(&display, words);

    game.line_with("Attract");
    act("mousemove 500 375 sleep 1 click 1");
    game.line_with("Launcher");
    act("mousemove 286 595 click 1");
    game.line_with("Playing | no winner yet after 0.0 s");
    let heard_before = std::fs::metadata(&sound).unwrap().len() as usize;
    act("sleep 2 mousemove 165 217 mousedown 1 sleep 1 mousemove 300 217 sleep 1 mouseup 1 key k sleep 2 key Escape");
    assert!(game.line_with("Paused").contains(" 2 shots fired"));
    let bytes = std::fs::read(sound).unwrap();
    let samples = bytes[heard_before + RINGING_BYTES..].as_chunks().0;
    assert!(samples.iter().any(|&sample| i16::from_le_bytes(sample) > 1000));
    act("mousemove 500 393 click 1");
    game.line_with("Launcher");
    act("key Escape");
    assert!(game.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_hand_that_reaches_in_from_the_nearest_edge_starts_a_game_and_pauses_it() {
    let (_server, display) = virtual_display();
    for (source, pose) in [("simulator", Pose::Hover), ("simulator", Pose::Point), ("simulator:glass", Pose::Point)] {
        let (_daemon, url) = Running::daemon(source);
        let game = Running::start(tabletide(&format!("play --events --connect {url}")).env("DISPLAY", &display));
        let (mut client, start) = (Client::connect(&url).unwrap(), Instant::now());
        game.line_with("Launcher");
        // It tries again, and holds for longer, since a busy machine slows the simulator.
        let mut visit_until = |places: &[[f32; 2]], screen: &str| {
            places.iter().cycle().zip(0..).any(|(&position, visit)| {
                assert!(start.elapsed() < PATIENCE, "{source} {pose:?} {screen}");
                let (arrived, mut is_there) = (Instant::now(), false);
                steer_until(&mut client, &[Steer { hand: 1, position, angle: None, pose }], |_| {
                    is_there = game.lines.try_iter().any(|line| line.starts_with(screen));
                    is_there || arrived.elapsed() > Duration::from_millis(2400 + 500 * (visit / 2 % 5))
                });
                is_there
            })
        };
        visit_until(&[[286.0, 595.0], [500.0, 400.0]], "Playing");
        visit_until(&[[500.0, 615.0], [630.0, 615.0]], "Paused(Bottom)");
    }
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn keys_work_the_sandboxs_tools_and_start_tanks() {
    let ((_server, display), (_daemon, url), desk) = (virtual_display(), Running::daemon("simulator"), Desk::new());
    desk.write("games.toml", "sandbox.landscapes = 'kept'\ntuning.sandbox.soak_mm_s = 0");
    let game = Running::start(
        desk.command(&format!("play sandbox --events --connect {url} --settings @games.toml")).env("DISPLAY", &display),
    );
    let act = |words: &str| xdotool(&display, words);
    game.line_with("frames/s");
    act("mousemove 500 300 keydown r");
    await_that(|| game.lines.try_iter().any(|line| !line.contains(" 0.0 litres")));
    act("keyup r key x");
    game.line_with(" 0.0 litres");
    act("key k");
    await_that(|| desk.path("kept/Saved_01.asc").exists());
    act("key l");
    game.line_with("% like \"Saved 01\"");
    assert!(desk.text("kept/Saved_01.asc").starts_with("ncols"));

    for (words, outcome) in [
        ("key Escape", "Paused"),
        ("mousemove 500 393 click 1", "Launcher"),
        ("mousemove 571 595 click 1", "Playing | shaping"),
    ] {
        act(words);
        game.line_with(outcome);
    }
    act("sleep 0.5 key p key Return");
    game.line_with("| battle");
    act("key p");
    game.line_with("Paused");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_play_says_what_to_do() {
    let (_daemon, url) = Running::daemon("tools/tests/samples/glass");
    assert!(fail(&mut tabletide(&format!("play --connect {url}"))).contains("--headless"));
}
