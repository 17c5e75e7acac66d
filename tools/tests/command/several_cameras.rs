//! Tables with several cameras of one kind.

use std::time::Duration;

use glam::{Vec2, Vec3};
use tabletide_protocol::{Client, Event, Message, Pose, SourceState, Steer};

use crate::harness::*;

fn two(kind: &str, source: &str) -> String {
    ["left", "right"].map(|name| format!("[[{kind}]]\nname = '{name}'\nsource = '{source}'\n")).concat()
}

fn corners(config: &str, camera: usize) -> [Vec3; 4] {
    let corners: [[f32; 3]; 4] =
        config.parse::<toml::Table>().unwrap()["depth"][camera]["corners_mm"].clone().try_into().unwrap();
    corners.map(Vec3::from)
}

#[test]
fn finding_a_long_table_places_both_cameras_and_one_can_be_placed_again_alone() {
    let dir = TestFolder::new();
    dir.write("table.toml", two("depth", "simulator:uncalibrated"));
    assert!(fail(&mut dir.command("calibrate --place --out @table.toml")).contains("no other camera has corners"));
    dir.run("calibrate --auto --out @table.toml");
    let found = dir.text("table.toml");
    let [first, second, _, fourth] = corners(&found, 1);
    assert!((first.distance(second) - 1800.0).abs() < 30.0 && (first.distance(fourth) - 750.0).abs() < 30.0, "{found}");

    let mut config: toml::Table = found.parse().unwrap();
    config["depth"][1].as_table_mut().unwrap().remove("corners_mm");
    dir.write("table.toml", config.to_string());
    dir.run("calibrate --place --out @table.toml");
    let placed = corners(&dir.text("table.toml"), 1);
    assert!(placed.iter().zip(corners(&found, 1)).all(|(a, b)| a.distance(b) < 10.0), "{placed:?}\n{found}");
}

#[test]
fn a_finger_keeps_its_id_across_the_seam_on_sand_and_on_glass() {
    for kind in ["depth", "infrared"] {
        let mut served = TestDaemon::start(&two(kind, "simulator"), |_, _| {});
        served.await_status(SourceState::Live, "");
        assert_eq!(served.client.state().sources().len(), 2);
        let mut ids = Vec::new();
        for x in (250..=750).step_by(25) {
            // This line keeps clear of the lamps' reflections in the glass.
            let position = [x as f32, 330.0];
            let hand = [Steer { hand: 2, position, angle: None, pose: Pose::Point }];
            steer_until(&mut served.client, &hand, |client| {
                let mut touches = client.state().touches();
                let near = touches.find(|touch| Vec2::from(touch.position).distance(position.into()) < 12.0);
                near.inspect(|touch| ids.push((touch.id, x))).is_some()
            });
        }
        ids.dedup_by_key(|&mut (id, _)| id);
        assert_eq!(ids.len(), 1, "{kind}: {ids:?}");
    }
}

#[test]
fn a_disc_is_seen_by_whichever_camera_it_is_under() {
    let (_daemon, url) = Running::daemon("simulator:long");
    let mut client = Client::connect(&url).unwrap();
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().heights().is_some());
    Running::start(&mut tabletide(&format!("calibrate --projector --connect {url}")))
        .line_with("The projector is calibrated");
}

#[test]
fn the_doctor_faults_a_camera_whose_corners_do_not_overlap_the_others() {
    let dir = TestFolder::new();
    let corners = |x: i32| [[-x, -375, 1000], [4000 - x, -375, 1000], [4000 - x, 375, 1000], [-x, 375, 1000]];
    let camera = |x: i32| format!("[[depth]]\nsource = 'simulator'\ncorners_mm = {:?}\n", corners(x));
    dir.write(
        "table.toml",
        format!("[table]\nsize_mm = [4000, 750]\n[simulator]\nsize_mm = [1800, 750]\n[server]\nlisten = '127.0.0.1:0'\n{}{}", camera(400), camera(3600)),
    );
    let report = dir.command("doctor --config @table.toml").output().unwrap();
    let text = String::from_utf8_lossy(&report.stdout);
    assert!(!report.status.success() && text.contains("does not overlap"), "{text}");
}

#[test]
fn a_lost_camera_is_named_and_the_other_carries_on() {
    let config = "[[depth]]\nname = 'left'\nsource = 'simulator'\n[[depth]]\nname = 'right'\nsource = 'exec:exit 3'";
    let mut served = TestDaemon::start(config, |_, _| {});
    served.await_frames("depth", 10);
    wait_until(|| {
        served.client.wait(Duration::from_millis(30));
        let sources = served.client.state().sources();
        sources
            .iter()
            .map(|source| (&*source.name, source.state == SourceState::Live))
            .eq([("left", true), ("right", false)])
    });
}

#[test]
fn a_recording_holds_both_cameras_and_replays_to_what_the_clients_got() {
    let dir = TestFolder::new();
    let (mut daemon, url) = Running::listening(&mut dir.command("serve simulator:long --record @long.mcap"));
    let mut live = Vec::new();
    let mut client = Client::connect(&url).unwrap();
    wait_until(|| {
        for event in client.wait(TIMEOUT) {
            if let Event::Message(message @ Message::Shapes(_)) = event {
                live.push(message);
            }
        }
        live.len() > 30
    });
    signal(daemon.child.id(), nix::sys::signal::Signal::SIGTERM);
    daemon.child.wait().unwrap();
    assert_eq!(dir.info("@long.mcap")["streams"].as_array().unwrap().len(), 2);
    let replayed = dir.exported("@long.mcap");
    assert!(live.iter().all(|message| replayed.contains(message)));
}
