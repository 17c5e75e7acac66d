//! What the projector shows: games through its calibration, its targets, and an exhibit.

#[cfg(target_os = "linux")]
use std::process::Command;

use glam::{Vec2, vec2, vec3};
use tabletide_protocol::SourceState;

use crate::harness::*;

/// A projector 1.5 m up, and 1 m left of the table's middle, that looks straight down.
const MATRIX: [[f32; 4]; 4] =
    [[1.6, 0.0, 1.0667, -800.0], [0.0, -2.0, 0.0, 750.0], [0.0, 0.0, -0.25, 0.0], [0.0, 0.0, -1.0, 1500.0]];
const WINDOW: Vec2 = vec2(1000.0, 750.0);

fn pixel_of(point: glam::Vec3) -> Vec2 {
    let clip = glam::Mat4::from_cols_array_2d(&MATRIX).transpose().project_point3(point);
    vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * WINDOW
}

/// Level sand with a cone of 200 mm, seen from straight above.
fn hill(dir: &TestFolder) -> String {
    std::fs::create_dir(dir.path("depth")).unwrap();
    let depth = |index: usize| {
        let ray = (vec2((index % 320) as f32, (index / 320) as f32) - vec2(159.5, 119.5)) / 300.0;
        ((800.0 / (1.0 - ray.length().min(0.5))).min(1000.0) as u16).to_be_bytes()
    };
    let mut png = png::Encoder::new(std::fs::File::create(dir.path("depth/0.png")).unwrap(), 320, 240);
    png.set_depth(png::BitDepth::Sixteen);
    png.write_header().unwrap().write_image_data(&Vec::from_iter((0..320 * 240).flat_map(depth))).unwrap();
    dir.write("camera.toml", "fps = 30\nfx = 300\nfy = 300\ncx = 159.5\ncy = 119.5\ndepth_unit_mm = 1");
    let corners = [[-500, -375, 1000], [500, -375, 1000], [500, 375, 1000], [-500, 375, 1000]];
    format!("[depth]\nsource = {:?}\ncorners_mm = {corners:?}\n[projector]\nclip_from_table = {MATRIX:?}", dir.0.path())
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn the_picture_stays_on_a_200_mm_hill_and_is_black_outside_the_table() {
    let (_server, display) = virtual_display();
    let dir = TestFolder::new();
    let mut served = TestDaemon::start(&hill(&dir), |_, _| {});
    served.await_status(SourceState::Live, "");
    for game in ["cannons", "tanks", "sandbox"] {
        succeed(
            dir.command(&format!("play {game} --seconds 3 --connect {} --screenshot @game.png", served.url))
                .env("DISPLAY", &display),
        );
        let picture = Picture::read(&dir.path("game.png"));
        for (edge, outward) in
            [([0.0, 300.0], -Vec2::X), ([1000.0, 300.0], Vec2::X), ([300.0, 0.0], -Vec2::Y), ([50.0, 750.0], Vec2::Y)]
        {
            let colour = |mm: f32| picture.at(pixel_of((Vec2::from(edge) + outward * mm).extend(0.0)).into());
            assert!(colour(4.0) == [0.0; 3] && colour(-4.0) != [0.0; 3], "{game} {edge:?}");
        }
    }
    // The sandbox's snow begins at 100 mm. Drawn flat, it would be on the slope, and not on the summit.
    let picture = Picture::read(&dir.path("game.png"));
    let blue =
        |point| (-4..=4).map(|step| picture.at((pixel_of(point) + Vec2::X * step as f32).into())[2]).sum::<f32>() / 9.0;
    let [summit, slope] = [vec3(500.0, 375.0, 200.0), vec3(370.0, 375.0, 70.0)].map(blue);
    assert!(summit > 170.0 && slope < 120.0, "{summit} {slope}");
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn a_discs_target_is_drawn_where_the_calibration_says_and_escape_still_quits() {
    let (_server, display) = virtual_display();
    let dir = TestFolder::new();
    let mut served = TestDaemon::start(&hill(&dir), |_, _| {});
    served.await_frames("depth", 3);
    let _waiting = Running::start(
        tabletide(&format!("calibrate --projector --connect {}", served.url)).stdin(std::process::Stdio::null()),
    );
    let target = pixel_of(vec3(160.0, 120.0, 0.0));
    wait_until(|| {
        succeed(
            dir.command(&format!("play --seconds 1 --connect {} --screenshot @game.png", served.url))
                .env("DISPLAY", &display),
        );
        let picture = Picture::read(&dir.path("game.png"));
        [vec2(22.0, 0.0), vec2(0.0, -22.0), vec2(22.0, 6.0)].map(|off| picture.at((target + off).into())[0] > 200.0)
            == [true, true, false]
    });

    let mut game =
        Running::start(tabletide(&format!("play --events --connect {}", served.url)).env("DISPLAY", &display));
    game.line_with("| guide");
    xdotool(&display, "mousemove 500 375 key Escape");
    wait_until(|| game.child.try_wait().unwrap().is_some_and(|status| status.success()));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, Mesa, xdotool and xrandr"]
fn an_exhibit_fills_its_monitor_with_the_chosen_games_cannot_be_left_and_survives_a_hang() {
    let (_server, display) = virtual_display();
    let (_daemon, url) = Running::daemon("simulator");
    let dir = TestFolder::new();
    let run = |words: &str| succeed(Command::new("sh").args(["-c", words]).env("DISPLAY", &display));
    run("xrandr --setmonitor BEAMER 640/200x480/150+600+100 none");
    let play = || {
        let mut play = dir.command(&format!("play --exhibit --events --connect {url} --settings @games.toml"));
        play.env("DISPLAY", &display);
        play
    };
    dir.write("games.toml", "monitor = 'HDMI-9'");
    assert!(fail(&mut play()).contains("BEAMER"));

    dir.write("games.toml", "monitor = 'beamer'\ngames = ['tanks']");
    let exhibit = Running::start(&mut play());
    exhibit.line_with("Attract | shaping");
    wait_until(|| {
        run("xdotool search --name Tabletide getwindowgeometry").contains("600,100 (screen: 0)\n  Geometry: 640x480")
    });
    let game = || {
        std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", exhibit.child.id()))
            .unwrap()
            .trim()
            .parse::<u32>()
            .unwrap()
    };
    let first = game();
    run("xdotool mousemove 900 300 click 1");
    exhibit.line_with("Launcher");
    run("xdotool key Escape");
    await_frame(&exhibit);
    assert_eq!(game(), first);
    signal(first, nix::sys::signal::SIGSTOP);
    exhibit.line_with("Attract | shaping");
    assert_ne!(game(), first);
}
