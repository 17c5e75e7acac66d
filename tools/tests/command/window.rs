//! The game's window, on a virtual display.

use std::process::Command;
use std::time::Instant;

use glam::Vec2;
use tabletide_protocol::{Client, HeightMap, Pose, Steer};

use crate::harness::*;

/// Half a second, in two channels.
const SILENCE_SAMPLES: usize = 48_000;

fn play(dir: &TestFolder, display: &str, url: &str, words: &str, settings: &str) -> Command {
    dir.write("games.toml", settings);
    let mut command = dir.command(&format!("play {words} --events --connect {url} --settings @games.toml"));
    command.env("DISPLAY", display).env("XDG_DATA_HOME", dir.0.path());
    command
}

#[track_caller]
fn leave(game: &Running, display: &str) {
    for (words, screen) in [
        ("key Escape", "Paused"),
        ("mousemove 500 393 click 1", "Confirming"),
        ("mousemove 500 303 click 1", "Launcher"),
    ] {
        xdotool(display, words);
        game.line_with(screen);
    }
}

fn has_hand_at(client: &Client, place: [f32; 2]) -> bool {
    let hands = client.state().shapes().filter_map(|shape| Some(shape.hand?.position));
    let mut positions = hands.chain(client.state().touches().map(|touch| touch.position));
    positions.any(|position| Vec2::from(position).distance(place.into()) < 60.0)
}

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
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::connect(&url).unwrap();
    let start = Instant::now();
    while client.state().heights().is_none() {
        assert!(!client.wait(TIMEOUT).is_empty() && start.elapsed() < TIMEOUT);
    }
    let file = folder.path().join("game.png");
    let map = client.state().heights().unwrap();
    let [width, height] = map.size_mm();
    let point = |index: usize| [width * (index % 40 + 1) as f32 / 42.0, height * (index / 40 + 1) as f32 / 35.0];
    let mut points: Vec<_> = (0..40 * 30).map(point).collect();
    points.sort_by(|a, b| map.height_at(*a).total_cmp(&map.height_at(*b)));
    // On a busy machine, the sand may not have reached the window by the time of the picture.
    wait_until(|| {
        let mut play = tabletide(&format!("play sandbox --seconds 1 --connect {url} --screenshot"));
        succeed(play.arg(&file).env("DISPLAY", &display));
        let picture = Picture::read(&file);
        let warm = |points: &[[f32; 2]]| points.iter().filter(|&&point| warmth(&picture, map, point) > 0.0).count();
        // Marbles of every colour gather in the hollows, so far more of those is looked at than they can cover.
        warm(&points[..240]) < 60 && warm(&points[1000..1100]) > 75
    });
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
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon("simulator");
    let folder = tempfile::tempdir().unwrap();
    let [alsa, sound, settings] = ["alsa.conf", "sound.raw", "games.toml"].map(|name| folder.path().join(name));
    std::fs::write(&alsa, format!("pcm.default {{ type file; file {sound:?}; slave.pcm {{ type null }} }}")).unwrap();
    std::fs::write(&settings, "idle_s = 1000\nplayers.2.action = ['K']\ntuning.cannons.bot_joins_s = 1000").unwrap();
    let mut play = tabletide(&format!("play --bots --events --connect {url} --settings"));
    play.arg(settings).env("DISPLAY", &display).env("ALSA_CONFIG_PATH", alsa).env("XDG_DATA_HOME", folder.path());
    let mut game = Running::start(&mut play);
    let samples = || {
        let bytes = std::fs::read(&sound).unwrap_or_default();
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&sample| i16::from_le_bytes(sample)))
    };
    let act = |words: &str| xdotool(&display, words);

    game.line_with("Attract");
    act("mousemove 500 375 click 1");
    game.line_with("Launcher");
    act("mousemove 286 595 click 1");
    game.line_with("Playing | no winner yet after 0.0 s");
    await_frame(&game);
    // What the bots and the launcher played has to die away first.
    wait_until(|| samples().rchunks_exact(SILENCE_SAMPLES).next().is_some_and(|last| last.iter().all(|&it| it == 0)));
    let heard_before = samples().len();
    act("mousemove 165 217 mousedown 1");
    await_frame(&game);
    act("mousemove 300 217 mouseup 1");
    game.line_with(" 1 shots fired");
    act("key k");
    game.line_with(" 2 shots fired");
    wait_until(|| samples()[heard_before..].iter().any(|&sample| sample > 1000));
    leave(&game, &display);
    act("key Escape");
    assert!(game.child.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_hand_that_reaches_in_from_the_nearest_edge_starts_a_game_and_pauses_it() {
    let (_server, display) = virtual_display();
    let dir = TestFolder::new();
    for (source, pose) in [("simulator", Pose::Hover), ("simulator", Pose::Point), ("simulator:glass", Pose::Point)] {
        let (_daemon, url) = Running::daemon(source);
        let mut client = Client::connect(&url).unwrap();
        let game = Running::start(&mut play(&dir, &display, &url, "", "idle_s = 1000"));
        // Holds until the game prints one of these words, or has reported so often with the hand in its place.
        let mut hold = |position: [f32; 2], words: &[&str], max_reports: usize| {
            let mut found = None;
            let mut reports = 0;
            steer_until(&mut client, &[Steer { hand: 1, position, angle: None, pose }], |client| {
                let lines = game.lines.try_iter();
                found = lines
                    .inspect(|line| reports += usize::from(line.contains("frames/s") && has_hand_at(client, position)))
                    .find(|line| words.iter().any(|word| line.contains(word)));
                found.is_some() || reports >= max_reports
            });
            found
        };
        // A button heeds only a hand that has newly come, and on a busy machine the latch may close too soon.
        // So each attempt begins away from the buttons.
        let middle = [500.0, 400.0];
        let tile = [286.0, 595.0];
        let sign = [500.0, 615.0];
        let spot = [630.0, 615.0];
        wait_until(|| hold(middle, &["Playing"], 1).or_else(|| hold(tile, &["Playing"], 8)).is_some());
        wait_until(|| {
            let is_paused = |line: Option<String>| line.is_some_and(|line| line.starts_with("Paused(Bottom)"));
            is_paused(hold(middle, &["Paused"], 1))
                || (hold(sign, &["open latch"], 8).is_some() && is_paused(hold(spot, &["Playing", "Paused"], 8)))
        });
    }
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn keys_work_the_sandboxs_tools_and_start_tanks() {
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon("simulator");
    let dir = TestFolder::new();
    let settings =
        "idle_s = 1000\nsandbox.landscapes = 'kept'\nphones.listen = '127.0.0.1:0'\ntuning.sandbox.soak_mm_s = 0";
    let game = Running::start(&mut play(&dir, &display, &url, "sandbox", settings));
    let act = |words: &str| xdotool(&display, words);
    game.line_with("frames/s");
    act("mousemove 500 300 keydown r");
    wait_until(|| game.lines.try_iter().any(|line| !line.contains(" 0.0 litres")));
    act("keyup r");
    // It may rain on for a while, since the simulator's hand comes down late on a busy machine.
    wait_until(|| {
        act("key x");
        game.line_with("frames/s").contains(" 0.0 litres")
    });
    act("key k");
    let saved = || {
        let files = dir.path("kept/visitors").read_dir().ok()?.flatten();
        files.map(|file| file.path()).find(|path| path.extension().is_some_and(|it| it == "asc"))
    };
    wait_until(|| saved().is_some());
    act("key l");
    game.line_with("% like \"Volcano\"");
    assert!(std::fs::read_to_string(saved().unwrap()).unwrap().starts_with("ncols"));

    leave(&game, &display);
    act("mousemove 571 595 click 1");
    game.line_with("Playing | shaping");
    // The game gets no key that was down when it began.
    await_frame(&game);
    act("key p key Return");
    game.line_with("| battle");
    act("key p");
    game.line_with("Paused");
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn the_water_outlasts_an_idle_table_and_the_volume_a_restart() {
    let (_server, display) = virtual_display();
    let dir = TestFolder::new();
    let still = sandbox_recording(1);
    let (_daemon, url) = Running::daemon(&format!("--config {}", still.path().join("table.toml").display()));
    let game = Running::start(&mut play(&dir, &display, &url, "sandbox --bots", "idle_s = 1"));
    // It takes the bots' cloud a while to rain, and a new match would begin dry each time.
    wait_until(|| {
        game.line_with("Attract");
        xdotool(&display, "mousemove 500 375 key a");
        !game.line_with("Playing").contains(" 0.0 litres")
    });
    drop(game);

    for volume in ["0.6", "0.5"] {
        let game = Running::start(&mut play(&dir, &display, &url, "sandbox", "idle_s = 1000"));
        game.line_with("Playing");
        xdotool(&display, "key Escape");
        game.line_with("Paused");
        xdotool(&display, "mousemove 500 375 mousemove 314 483 click 1");
        let stored = || std::fs::read_to_string(dir.path("tabletide/volume.json")).unwrap_or_default();
        wait_until(|| stored().contains(&format!("\"volume\":{volume}")));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_play_says_what_to_do() {
    let (_daemon, url) = Running::daemon("tools/tests/samples/glass");
    assert!(fail(&mut tabletide(&format!("play --connect {url}"))).contains("--headless"));
}
