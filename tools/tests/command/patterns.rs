//! A table that calibrates itself: on request, as a new exhibit, and after a knock.

use glam::{Mat4, Quat, Vec2, Vec3};
use tabletide_protocol::{Client, Message, SourceState};
use tabletide_simulator::{Sandbox, SandboxSetup};

use crate::harness::*;

const UNCALIBRATED: &str = "[depth]\nsource = 'simulator:uncalibrated'\n";

/// The simulator's projector shows the patterns by itself, but the daemon wants some client to draw them.
fn window(served: &TestDaemon, more: &str) -> Running {
    let window = Running::start(&mut tabletide(&format!("watch --connect {}?streams=patterns{more}", served.url)));
    window.line_with("hello");
    window
}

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

fn restarted_with(config: &toml::Table) -> TestDaemon {
    TestDaemon::start("", |_, folder| std::fs::write(folder.join("table.toml"), config.to_string()).unwrap())
}

#[test]
fn patterns_calibrate_from_nothing_replay_alike_and_mend_a_knock_to_the_camera_or_the_projector() {
    let served = TestDaemon::start(UNCALIBRATED, |_, _| {});
    let dir = TestFolder::new();
    let calibrate = || dir.command(&format!("calibrate --patterns --record @scan --connect {}", served.url));
    assert!(fail(&mut calibrate()).contains("nothing draws the patterns") && !dir.path("scan").exists());
    let _window = window(&served, "");
    let summary = succeed(&mut calibrate());
    let good = saved(&served);
    assert!(summary.starts_with("The table is calibrated") && miss_mm(&good) < 3.0, "{summary} {}", miss_mm(&good));
    dir.run("calibrate @scan --patterns --out @replayed.toml");
    assert_eq!(dir.text("replayed.toml").parse::<toml::Table>().unwrap()["projector"], good["projector"]);
    drop(served);

    let mut knocked_camera = good.clone();
    for (section, key) in [("depth", "corners_mm"), ("depth", "walls_mm"), ("projector", "calibrated_corners_mm")] {
        let corners: [[f32; 3]; 4] = good[section][key].clone().try_into().unwrap();
        let turned = corners.map(|corner| (Quat::from_rotation_z(0.04) * Vec3::from(corner)).to_array());
        knocked_camera[section][key] = toml::Value::try_from(turned).unwrap();
    }
    let mut knocked_projector = good.clone();
    let shift = &mut knocked_projector["projector"]["clip_from_table"][0][3];
    *shift = (shift.as_float().unwrap() + 0.03).into();
    for knocked in [knocked_camera, knocked_projector] {
        assert!(miss_mm(&knocked) > 8.0);
        let mut served = restarted_with(&knocked);
        let _window = window(&served, "");
        served.await_status(SourceState::Live, "has calibrated itself again, with an error");
        assert!(miss_mm(&saved(&served)) < 3.0 && saved(&served)["table"] == good["table"]);
        succeed(&mut tabletide(&format!("calibrate --undo --connect {}", served.url)));
        assert_eq!(saved(&served), knocked);
    }
}

#[test]
fn a_new_exhibit_calibrates_itself_and_no_other_client_gets_the_patterns() {
    let mut served = TestDaemon::start(UNCALIBRATED, |_, _| {});
    let _window = window(&served, "&exhibit=true");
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
