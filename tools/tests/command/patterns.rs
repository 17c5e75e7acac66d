//! A table that calibrates itself: on request, as a new exhibit, and after a knock.

#[cfg(unix)]
use std::sync::{Arc, Mutex};

use glam::{Mat4, Quat, Vec2, Vec3};
use tabletide_input::{InfraredImage, png};
use tabletide_protocol::{Client, Message, SourceState};
use tabletide_simulator::{Glass, GlassSetup, Sandbox, SandboxSetup};

use crate::harness::*;

const UNCALIBRATED_GLASS: &str = "[infrared]\nsource = 'simulator:uncalibrated'\n";
const UNCALIBRATED: &str = "[depth]\nsource = 'simulator:uncalibrated'\n";

fn saved(served: &TestDaemon) -> toml::Table {
    std::fs::read_to_string(served.folder.path().join("table.toml")).unwrap().parse().unwrap()
}

/// How far the simulated projector's light falls from a point above the sand, by a config's calibration.
fn miss_mm(config: &toml::Table) -> f32 {
    let sandbox = Sandbox::new(SandboxSetup::default()).unwrap();
    let corners: [[f32; 3]; 4] = config["depth"]["corners_mm"].clone().try_into().unwrap();
    let rows: [[f32; 4]; 4] = config["projector"]["clip_from_table"].clone().try_into().unwrap();
    let [a, b, _, d] = corners.map(Vec3::from);
    let [right, down] = [b - a, d - a].map(Vec3::normalize);
    let spot = Vec3::new(250.0, 500.0, 120.0);
    let offset = sandbox.camera_from_table(spot) - a;
    let point = Vec3::new(offset.dot(right), offset.dot(down), offset.dot(down.cross(right)));
    let clip = Mat4::from_cols_array_2d(&rows).transpose().project_point3(point);
    sandbox.projector().lit_point(Vec2::new(1.0 + clip.x, 1.0 - clip.y) / 2.0, spot.z).distance(spot)
}

fn corners(value: &toml::Value) -> [Vec3; 4] {
    value.clone().try_into::<[[f32; 3]; 4]>().unwrap().map(Vec3::from)
}

/// Makes corners what they were before the camera was turned.
fn turn(value: &mut toml::Value, rotation: Quat) {
    *value = toml::Value::try_from(corners(value).map(|corner| (rotation * corner).to_array())).unwrap();
}

/// How far the glass's saved corners are from the simulated camera's true ones.
fn miss_px(config: &toml::Table) -> f32 {
    let glass = Glass::new(GlassSetup { distortion: [-0.18, 0.03, 0.0, 0.0, 0.0], ..GlassSetup::default() }).unwrap();
    let corners: [[f32; 2]; 4] = config["infrared"]["corners_px"].clone().try_into().unwrap();
    corners.into_iter().zip(glass.corners_px()).map(|(a, b)| Vec2::from(a).distance(b.into())).fold(0.0, f32::max)
}

fn restarted_with(config: &toml::Table) -> TestDaemon {
    TestDaemon::start("", |_, folder| std::fs::write(folder.join("table.toml"), config.to_string()).unwrap())
}

#[test]
fn patterns_calibrate_from_nothing_replay_alike_and_mend_a_knock_to_the_camera_or_the_projector() {
    let served = TestDaemon::start(UNCALIBRATED, |_, _| {});
    let dir = TestFolder::new();
    let calibrate = || dir.command(&format!("calibrate --patterns --record @scan --connect {}", served.url));
    assert!(fail(&mut calibrate()).contains("nothing draws the patterns") && !dir.path("scan").exists());
    let _window = PatternWindow::for_simulator(&served, "");
    let summary = succeed(&mut calibrate());
    let good = saved(&served);
    assert!(summary.starts_with("The table is calibrated") && miss_mm(&good) < 3.0, "{summary} {}", miss_mm(&good));
    dir.run("calibrate @scan --patterns --out @replayed.toml");
    assert_eq!(dir.text("replayed.toml").parse::<toml::Table>().unwrap()["projector"], good["projector"]);
    drop(served);

    let mut knocked_camera = good.clone();
    for (section, key) in [("depth", "corners_mm"), ("depth", "walls_mm"), ("projector", "calibrated_corners_mm")] {
        turn(&mut knocked_camera[section][key], Quat::from_rotation_z(0.04));
    }
    let mut knocked_projector = good.clone();
    let shift = &mut knocked_projector["projector"]["clip_from_table"][0][3];
    *shift = (shift.as_float().unwrap() + 0.03).into();
    for knocked in [knocked_camera, knocked_projector] {
        assert!(miss_mm(&knocked) > 8.0);
        let mut served = restarted_with(&knocked);
        let _window = PatternWindow::for_simulator(&served, "");
        served.await_status(SourceState::Live, "has calibrated itself again, with an error");
        assert!(miss_mm(&saved(&served)) < 3.0 && saved(&served)["table"] == good["table"]);
        succeed(&mut tabletide(&format!("calibrate --undo --connect {}", served.url)));
        assert_eq!(saved(&served), knocked);
    }
}

#[test]
fn a_new_exhibit_calibrates_itself_and_no_other_client_gets_the_patterns() {
    let mut served = TestDaemon::start(UNCALIBRATED, |_, _| {});
    let _window = PatternWindow::for_simulator(&served, "&exhibit=true");
    let messages = served.until(|message| matches!(message, Message::Table(table) if table.clip_from_table.is_some()));
    assert!(!messages.iter().any(|message| matches!(message, Message::Pattern(_))));
    assert!(miss_mm(&saved(&served)) < 3.0);
}

#[test]
fn without_a_window_the_corners_follow_the_walls_after_a_knock() {
    let setup = SandboxSetup { askew_rad: [-0.035, -0.02, 0.025], ..Default::default() };
    let before = Sandbox::new(setup).unwrap().corners_mm();
    let mut served =
        TestDaemon::start(&format!("{UNCALIBRATED}corners_mm = {before:?}\nwalls_mm = {before:?}"), |_, _| {});
    served.await_status(SourceState::Live, "from the box's walls");
    let after: [[f32; 3]; 4] = saved(&served)["depth"]["corners_mm"].clone().try_into().unwrap();
    let truth = Sandbox::new(SandboxSetup::default()).unwrap().corners_mm();
    assert!((0..4).all(|corner| Vec2::from_slice(&after[corner]).distance(Vec2::from_slice(&truth[corner])) < 10.0));
    let metrics = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build())
        .get(format!("http://{}/metrics", address(&served.url)))
        .call();
    assert!(metrics.unwrap().body_mut().read_to_string().unwrap().contains("\ntabletide_recalibrations_total 1\n"));
}

#[test]
fn a_recording_replays_alike_with_two_cameras_and_on_glass_of_another_size() {
    for (config, size) in [
        ("[[depth]]\nsource = 'simulator:uncalibrated'\n".repeat(2), "× 750"),
        (UNCALIBRATED_GLASS.into(), "1200 × 900"),
    ] {
        let served = TestDaemon::start("", |_, folder| {
            std::fs::write(folder.join("table.toml"), format!("table.size_mm = [1200, 900]\n{config}")).unwrap();
        });
        let _window = PatternWindow::for_simulator(&served, "");
        let dir = TestFolder::new();
        let live = succeed(&mut dir.command(&format!("calibrate --patterns --record @scan --connect {}", served.url)));
        let replayed = succeed(&mut dir.command("calibrate @scan --patterns --out @replayed.toml"));
        assert!(live.contains(size) && live.starts_with(replayed.lines().next().unwrap()), "{live}{replayed}");
        dir.write("other.toml", "[depth]\n");
        assert!(fail(&mut dir.command("calibrate @scan --patterns --out @other.toml")).contains("other sensors"));
    }
}

#[test]
fn of_two_cameras_the_one_that_was_knocked_is_placed_again_and_the_other_stays() {
    let dir = TestFolder::new();
    dir.write("table.toml", "[[depth]]\nsource = 'simulator:uncalibrated'\n".repeat(2));
    dir.run("calibrate --auto --out @table.toml");
    let good: toml::Table = dir.text("table.toml").parse().unwrap();
    for camera in [0, 1] {
        let mut knocked = good.clone();
        for key in &["corners_mm", "walls_mm"][..2 - camera] {
            turn(&mut knocked["depth"][camera][key], Quat::from_rotation_x(0.08));
        }
        let mut served = restarted_with(&knocked);
        let notice = format!("has moved “{}”. The table has calibrated", ["depth", "depth2"][camera]);
        served.until(|message| format!("{message:?}").contains(&notice));
        let [before, after] =
            [&good, &saved(&served)].map(|all| [0, 1].map(|it| corners(&all["depth"][it]["corners_mm"])));
        assert!(before[camera].iter().zip(after[camera]).all(|(a, b)| a.distance(b) < 10.0), "{before:?} {after:?}");
        assert_eq!(before[1 - camera], after[1 - camera]);
    }
}

#[test]
fn a_glass_exhibit_calibrates_itself_with_no_false_touch_and_mends_a_knock_to_the_camera_or_the_projector() {
    let mut served = TestDaemon::start(UNCALIBRATED_GLASS, |_, _| {});
    let _window = PatternWindow::for_simulator(&served, "&exhibit=true");
    let messages = served.until(|message| matches!(message, Message::Status(status) if status.sources[0].calibrated));
    assert!(!messages.iter().any(|message| matches!(message, Message::Touches(_))));
    let good = saved(&served);
    assert!(miss_px(&good) < 2.0, "{}", miss_px(&good));
    let name = good["infrared"]["background"].as_str().unwrap();
    let Ok(InfraredImage::Eight(mut background)) = png::read_infrared(&served.folder.path().join(name)) else {
        panic!()
    };
    drop(served);

    let mut knocked = good.clone();
    for corner in knocked["infrared"]["corners_px"].as_array_mut().unwrap() {
        corner[0] = (corner[0].clone().try_into::<f32>().unwrap() + 15.0).into();
    }
    for camera_shift_px in [0, 15] {
        background.pixels_mut().rotate_right(camera_shift_px);
        let mut served = TestDaemon::start("", |_, folder| {
            std::fs::write(folder.join("table.toml"), knocked.to_string()).unwrap();
            std::fs::write(folder.join(name), png::encode_infrared(&InfraredImage::Eight(background.clone()))).unwrap();
        });
        if camera_shift_px > 0 {
            served.await_status(SourceState::Live, "the camera has moved");
        }
        let _window = PatternWindow::for_simulator(&served, "");
        served.await_status(SourceState::Live, "has calibrated itself again");
        assert!(miss_px(&saved(&served)) < 2.0);
    }
}

#[test]
#[cfg(unix)]
fn a_flat_table_asks_for_a_heap_and_is_calibrated_once_it_has_one() {
    let sandbox = Sandbox::new(SandboxSetup { image_px: [424, 240], is_bare: true, ..Default::default() }).unwrap();
    let served = filmed_daemon(&format!("corners_mm = {:?}", sandbox.corners_mm()));
    let sandbox = Arc::new(Mutex::new(sandbox));
    let _window = PatternWindow::over(&sandbox, &served);
    let mut table = Client::connect(&format!("{}?streams=guides", served.url)).unwrap();
    let calibrate = Running::start(&mut tabletide(&format!("calibrate --patterns --connect {}", served.url)));
    wait_until(|| !table.wait(TIMEOUT).is_empty() && table.state().guide().is_some_and(|it| it.text.contains("heap")));
    assert!(!saved(&served).contains_key("projector"));
    sandbox.lock().unwrap().sand.heap(Vec2::new(400.0, 300.0), 140.0, 110.0);
    calibrate.line_with("The table is calibrated");
    assert!(miss_mm(&saved(&served)) < 5.0, "{}", miss_mm(&saved(&served)));
}

#[test]
#[cfg(unix)]
fn a_box_that_is_out_of_view_is_reported_and_changes_nothing() {
    let setup = SandboxSetup { image_px: [424, 240], ..Default::default() };
    let corners = Sandbox::new(setup).unwrap().corners_mm();
    let mut served = filmed_daemon(&format!("corners_mm = {corners:?}\nwalls_mm = {corners:?}"));
    let before = saved(&served);
    let sandbox = Arc::new(Mutex::new(Sandbox::new(SandboxSetup { askew_rad: [0.5, 0.0, 0.0], ..setup }).unwrap()));
    let _window = PatternWindow::over(&sandbox, &served);
    served.until(|message| format!("{message:?}").contains("does not see the box"));
    *sandbox.lock().unwrap() = Sandbox::new(setup).unwrap();
    served.until(|message| matches!(message, Message::Status(status) if status.sources[0].text == "live"));
    assert_eq!(saved(&served), before);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_simulators_camera_reads_the_patterns_from_a_real_window_on_sand_and_on_glass() {
    let (_server, display) = virtual_display();
    for config in [UNCALIBRATED, UNCALIBRATED_GLASS] {
        let served = TestDaemon::start(config, |_, _| {});
        let mut play = tabletide(&format!("play cannons --events --size 800x512 --connect {}", served.url));
        let game = Running::start(play.env("DISPLAY", &display));
        await_frame(&game);
        succeed(&mut tabletide(&format!("calibrate --patterns --connect {}", served.url)));
        let miss = if config == UNCALIBRATED { miss_mm(&saved(&served)) } else { miss_px(&saved(&served)) };
        assert!(miss < 3.0, "{config}: {miss}");
    }
}

#[test]
fn a_stand_in_for_the_configs_camera_never_changes_the_config() {
    let dir = TestFolder::new();
    let config = "[depth]\nsource = 'kinect'\n";
    dir.write("table.toml", config);
    let (_daemon, url) = Running::listening(&mut dir.command("serve simulator:uncalibrated --config @table.toml"));
    let mut exhibit = Client::connect(&format!("{url}?streams=shapes,patterns&exhibit=true")).unwrap();
    for _ in 0..60 {
        assert!(!exhibit.wait(TIMEOUT).is_empty() && exhibit.state().pattern().is_none());
    }
    assert_eq!(dir.text("table.toml"), config);
}

#[test]
#[cfg(target_os = "linux")]
fn cancelling_takes_the_patterns_away_and_saves_nothing() {
    let served = TestDaemon::start(UNCALIBRATED, |_, _| {});
    let before = saved(&served);
    let mut client = Client::connect(&format!("{}?streams=patterns", served.url)).unwrap();
    client.wait(TIMEOUT);
    let mut calibrate = Running::start(&mut tabletide(&format!("calibrate --patterns --connect {}", served.url)));
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().pattern().is_some());
    signal(calibrate.child.id(), nix::sys::signal::SIGINT);
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().pattern().is_none());
    assert!(!calibrate.child.wait().unwrap().success() && saved(&served) == before);
}
