//! `tabletide calibrate`, on files and on a running daemon.

use std::net::UdpSocket;
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use tabletide_protocol::{Client, Message, Pose, Sign, SourceState, Steer};
use tabletide_simulator::{Sandbox, SandboxSetup};

use crate::harness::*;

const UNCALIBRATED: &str = "[depth] # the camera\nsource = 'simulator:uncalibrated' # for now\n";
const LAYOUT: &str = "(0, 0, 1), -100\n(-50, -37.5, -97)\n(50, -37.5, -98)\n(-50, 37.5, -99)\n(50, 37.5, -96)\n";

fn corners(config: &str) -> Vec<Vec3> {
    let corners: Vec<[f32; 3]> =
        config.parse::<toml::Table>().unwrap()["depth"]["corners_mm"].clone().try_into().unwrap();
    corners.into_iter().map(Vec3::from).collect()
}

fn keys(config: &str) -> toml::Table {
    config.parse().unwrap()
}

fn worst_mm(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

impl TestDaemon {
    fn calibrate(&self, words: &str) -> std::process::Command {
        tabletide(&format!("calibrate --connect {} {words}", self.url))
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn live(config: &str) -> Self {
        let mut served = Self::start(config, |_, _| {});
        served.await_status(SourceState::Live, "");
        served
    }

    fn await_size(&mut self, holds: impl Fn([f32; 2]) -> bool) {
        self.until(|message| matches!(message, Message::Table(table) if holds(table.size_mm)));
    }

    /// Where a simulated finger that points at a place is sensed.
    fn sensed(&mut self, position: [f32; 2]) -> Vec2 {
        let hand = [Steer { hand: 2, position, angle: None, pose: Pose::Point }];
        let mut seen = Vec::new();
        steer_until(&mut self.client, &hand, |client| {
            let touches = client.state().touches().map(|touch| Vec2::from(touch.position));
            seen.extend(touches.filter(|at| at.distance(position.into()) < 60.0));
            seen.len() > 30
        });
        seen[30]
    }
}

#[test]
fn one_look_at_a_recording_writes_a_whole_config_that_works_from_anywhere() {
    let dir = TestFolder::new();
    dir.run("calibrate simulator:uncalibrated --auto --heights -150 250 --floor -120 --out @table.toml");
    let truth = Sandbox::new(SandboxSetup::default()).unwrap().corners_mm().map(Vec3::from);
    assert!(worst_mm(&corners(&dir.text("table.toml")), &truth) < 20.0, "{}", dir.text("table.toml"));

    dir.run("calibrate tools/tests/samples/sandbox --auto --out @recorded.toml");
    let labelled = corners(&std::fs::read_to_string(root().join("tools/tests/samples/sandbox/table.toml")).unwrap());
    assert!(worst_mm(&corners(&dir.text("recorded.toml")), &labelled) < 25.0, "{}", dir.text("recorded.toml"));
    for (config, floor_mm) in [("table.toml", Some(-120.0)), ("recorded.toml", None)] {
        let (_daemon, url) =
            Running::listening(dir.command(&format!("serve --config @{config}")).current_dir(std::env::temp_dir()));
        let mut client = Client::connect(&url).unwrap();
        steer_until(&mut client, &[], |client| client.state().heights().is_some());
        assert!(client.state().sources()[0].calibrated && client.state().table().unwrap().floor_mm == floor_mm);
    }
}

#[test]
#[ignore = "needs real frames in the folder that TABLETIDE_REAL_FRAMES names"]
fn real_boxes_are_found() {
    let frames = std::env::var("TABLETIDE_REAL_FRAMES").unwrap();
    let dir = TestFolder::new();
    // The labels are model-labelled. That of the far side of `hills` lies some 30 mm inside its wall.
    for (name, within_mm) in [("flat", 30.0), ("mound", 30.0), ("hills", 38.0)] {
        dir.run(&format!("calibrate {frames}/{name} --auto --out @{name}.toml"));
        let labelled = corners(&std::fs::read_to_string(format!("{frames}/{name}/table.toml")).unwrap());
        let off_mm = worst_mm(&corners(&dir.text(&format!("{name}.toml"))), &labelled);
        assert!(off_mm < within_mm, "{name}: {off_mm}");
    }
    assert!(
        fail(&mut dir.command(&format!("calibrate {frames}/d435.bag --auto --out @room.toml"))).contains("no sandbox")
    );
    assert!(!dir.path("room.toml").exists());
    assert!(dir.run(&format!("calibrate --sarndbox {frames}/../sarndbox --out @theirs.toml")).contains("× 716 mm"));
}

#[test]
fn a_file_keeps_its_comments_and_its_other_keys_and_the_last_one_lies_beside_it() {
    let dir = TestFolder::new();
    let typed = "# Hall 3\ntable = { size_mm = [500, 375], grid = [100, 75] } # small\n\n[depth]\n\
                 corners_mm = [\n  [-250, -187, 900], # top left\n  [250, -187, 900],\n  [250, 187, 900],\n  [-250, 187, 900],\n]\n\
                 # measured in May\nwalls_mm = [[-250, -187, 900], [250, -187, 900], [250, 187, 900], [-250, 187, 900]] # by Find\n\
                 smoothing_mm = 6 # soft\n";
    dir.write("table.toml", typed);
    dir.write("BoxLayout.txt", LAYOUT);
    dir.run("calibrate --sarndbox @BoxLayout.txt --rotate --out @table.toml");
    let saved = dir.text("table.toml");
    let previous = dir.text("table.toml.previous");
    assert!(previous.ends_with(typed) && keys(&previous) == keys(typed), "{previous}");
    for part in [
        "# Hall 3",
        "{ size_mm = [750, 1000], grid = [150, 200] } # small",
        "[500, -375, 1000], # top left",
        "# measured in May",
        "# by Find",
        "smoothing_mm = 6 # soft",
    ] {
        assert!(saved.contains(part), "{part}: {saved}");
    }
    dir.write("ProjectorMatrix.dat", [0xff; 128]);
    for (words, cause) in [
        ("--sarndbox @BoxLayout.txt", "NaN"),
        ("--mirror --heights 100 -100", "lowest height must come first"),
        ("--floor 120", "did you mean -120?"),
        ("--heights 100 200", "must hold 0"),
        ("--floor -9000", "it is not saved: table.floor_mm: -9000 is outside"),
        ("--background", "no infrared camera"),
    ] {
        assert!(fail(&mut dir.command(&format!("calibrate {words} --out @table.toml"))).contains(cause), "{words}");
        assert_eq!((dir.text("table.toml"), dir.text("table.toml.previous")), (saved.clone(), previous.clone()));
    }
    assert_eq!(std::fs::read_dir(dir.0.path()).unwrap().count(), 4);
    assert!(dir.run("calibrate --undo --out @table.toml").starts_with("Undid the import and the rotation."));
    let undone = dir.text("table.toml");
    assert_eq!((keys(&undone), undone.matches('#').count()), (keys(typed), typed.matches('#').count()), "{undone}");
    assert!(dir.run("calibrate --undo --out @table.toml").starts_with("Redid the import and the rotation."));
    assert_eq!(keys(&dir.text("table.toml")), keys(&saved));
}

#[test]
fn undo_restores_only_what_the_step_wrote() {
    let dir = TestFolder::new();
    dir.write("table.toml", UNCALIBRATED);
    dir.write("BoxLayout.txt", LAYOUT);
    dir.run("calibrate --sarndbox @BoxLayout.txt --out @table.toml");
    let edited = dir.text("table.toml").replace("[table]\n", "serial = '42'\n[table]\nfloor_mm = -90\n");
    dir.write("table.toml", edited + "[server]\ntoken_file = 'token'\n");
    dir.run("calibrate --undo --out @table.toml");
    let expected = "serial = '42'\n[table]\nfloor_mm = -90\nsize_mm = [1000, 750]\n[server]\ntoken_file = 'token'";
    assert_eq!(keys(&dir.text("table.toml")), keys(&format!("{UNCALIBRATED}{expected}")));
}

#[test]
fn a_previous_file_that_names_no_step_gives_back_its_calibration_and_nothing_else() {
    let dir = TestFolder::new();
    let config = |size: &str, depth: &str, tracker: &str, rest: &str| {
        format!("table.size_mm = {size}\n[depth]\n{depth}\n[touch]\nsources = [{tracker}]\n{rest}")
    };
    let by_hand = "[server]\ntoken_file = 'token'\n[infrared]\nsource = 'simulator'\nimage_px = [640, 480]";
    let previous =
        config("[800, 600]", "source = 'old'\nserial = '1'", "{ url = 'udp://127.0.0.1:1', flip = 'x' }", "");
    let current = config(
        "[900, 700]",
        "source = 'new'\nserial = '2'",
        "{ url = 'udp://127.0.0.1:2', rotation = 90 }, { url = 'udp://127.0.0.1:1', rotation = 180 }",
        by_hand,
    );
    let expected = config(
        "[800, 600]",
        "source = 'new'\nserial = '1'",
        "{ url = 'udp://127.0.0.1:2', rotation = 90 }, { url = 'udp://127.0.0.1:1', flip = 'x' }",
        by_hand,
    );
    dir.write("table.toml.previous", previous);
    dir.write("table.toml", &current);
    for (words, then) in [("Undid the last change.", expected), ("Redid the last change.", current)] {
        assert!(dir.run("calibrate --undo --out @table.toml").starts_with(words));
        assert_eq!(keys(&dir.text("table.toml")), keys(&then));
    }
}

#[test]
fn an_import_says_what_it_did_not_take_over() {
    let dir = TestFolder::new();
    dir.write("BoxLayout.txt", LAYOUT);
    let words = dir.run("calibrate --sarndbox @ --out @table.toml");
    assert!(words.contains("No ProjectorMatrix.dat came with it") && !words.contains("colour map"), "{words}");
    dir.write("HeightColorMap.cpt", "0 0 0 0");
    let words = dir.run("calibrate --sarndbox @BoxLayout.txt --out @table.toml");
    assert!(words.contains("HeightColorMap.cpt is not imported") && words.contains("--colours"), "{words}");
}

#[test]
#[cfg(unix)]
fn a_limit_on_the_size_of_files_is_named_as_the_cause() {
    let dir = TestFolder::new();
    dir.write("table.toml", UNCALIBRATED);
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" calibrate --floor -90 --out \"$1\"";
    let mut limited = std::process::Command::new("sh");
    let error = fail(limited.args(["-c", script, env!("CARGO_BIN_EXE_tabletide")]).arg(dir.path("table.toml")));
    assert!(error.contains("ulimit -f") && dir.text("table.toml") == UNCALIBRATED, "{error}");
}

#[test]
fn a_running_daemon_takes_a_calibration_at_once_and_can_undo_it() {
    let mut served = TestDaemon::live(UNCALIBRATED);
    let typed = served.text("table.toml");
    assert!(fail(&mut served.calibrate("--projector")).contains("find the table first"));
    assert!(succeed(&mut served.calibrate("--auto --rotate")).contains("Found a sandbox"));
    served.await_size(|[width, height]| (width - 750.0).abs() < 8.0 && (height - 1000.0).abs() < 8.0);
    assert!(served.text("table.toml").contains(UNCALIBRATED) && served.text("table.toml.previous").ends_with(&typed));
    // The simulator's own hands dig near this place, and the new table must first see the sand under them.
    let away = [Steer { hand: 2, position: [700.0, 200.0], angle: None, pose: Pose::Away }];
    let mut empty_polls = 0;
    steer_until(&mut served.client, &away, |client| {
        empty_polls = if client.state().shapes().next().is_none() { empty_polls + 1 } else { 0 };
        empty_polls > 30
    });
    steer_until(
        &mut served.client,
        &[Steer { hand: 2, position: [700.0, 200.0], angle: None, pose: Pose::Point }],
        |client| client.state().touches().any(|touch| Vec2::from(touch.position).distance(vec2(200.0, 300.0)) < 20.0),
    );

    let by_hand = "[server]\ntoken_file = 'token'\n";
    std::fs::write(served.folder.path().join("table.toml"), served.text("table.toml") + by_hand).unwrap();
    assert_eq!(succeed(&mut served.calibrate("--undo")), "Undid finding the table and the rotation.\n");
    served.await_status(SourceState::Live, "not calibrated");
    assert_eq!(served.text("table.toml"), typed + by_hand);
    assert_eq!(succeed(&mut served.calibrate("--undo")), "Redid finding the table and the rotation.\n");
}

#[test]
fn a_disc_calibrates_a_projector_off_to_one_side_to_within_3_mm_on_a_200_mm_hill() {
    let mut served = TestDaemon::live("[depth]\nsource = 'simulator'\n");
    served.await_frames("depth", 5);
    assert!(succeed(&mut served.calibrate("--projector")).contains("The projector is calibrated, with an error of 0."));
    served.until(|message| matches!(message, Message::Table(table) if table.clip_from_table.is_some()));
    let matrix = Mat4::from_cols_array_2d(&served.client.state().table().unwrap().clip_from_table.unwrap()).transpose();
    let projector = Sandbox::new(SandboxSetup::default()).unwrap().projector();
    for point in (0..18)
        .map(|index| vec3((index % 3) as f32 * 500.0, (index / 3 % 3) as f32 * 375.0, (index / 9) as f32 * 200.0))
    {
        let clip = matrix.project_point3(point);
        let off_mm = projector.lit_point(vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0, point.z).distance(point);
        assert!(off_mm < 3.0 && clip.z.abs() < 1.0, "{point}: {off_mm}");
    }
    assert!(fail(&mut served.calibrate("--mirror")).contains("right way round"));
    let saved = keys(&served.text("table.toml"));
    assert_eq!(saved["projector"]["calibrated_corners_mm"], saved["depth"]["corners_mm"]);
    assert_eq!(saved["projector"]["calibrated_size_mm"], saved["table"]["size_mm"]);
}

#[test]
fn targets_calibrate_a_glass_table_and_its_lens() {
    let mut served = TestDaemon::live("[infrared]\nsource = 'simulator:uncalibrated'\n");
    let report = succeed(&mut served.calibrate("--touch"));
    assert!(report.contains("Its lens was fitted too"), "{report}");
    for place in [[60.0, 380.0], [500.0, 300.0], [930.0, 690.0]] {
        assert!(served.sensed(place).distance(place.into()) < 6.0, "{place:?} {}", served.sensed(place));
    }
}

#[test]
fn targets_calibrate_a_tracker_that_is_turned_and_was_set_up_wrongly() {
    let tracker = UdpSocket::bind("127.0.0.1:0").unwrap();
    tracker.connect(UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap()).unwrap();
    let mut served = TestDaemon::start(
        &format!("[touch]\nsources = [{{ url = 'udp://{}', flip = 'x' }}]", tracker.peer_addr().unwrap()),
        |_, _| {},
    );
    let mut frame = 0;
    let mut touch = |id: i32, [x, y]: [f32; 2]| {
        frame += 1;
        tracker
            .send(&crate::tracker::frame(frame, &[(id, [0.1 + y / 900.0, 0.95 - x / 1200.0 + y / 9000.0])]))
            .unwrap();
    };
    let mut projector = Client::connect(&format!("{}?streams=guides", served.url)).unwrap();
    let mut command = Running::start(served.calibrate("--touch").stdin(std::process::Stdio::null()));
    wait_until(|| {
        projector.wait(Duration::from_millis(10));
        if let Some(Sign::Touch([x, y])) = projector.state().guide().and_then(|guide| guide.sign) {
            touch(
                (x + y * 1000.0) as i32,
                if vec2(x, y).distance(vec2(412.0, 45.0)) < 1.0 { [470.0, 90.0] } else { [x, y] },
            );
        }
        command.child.try_wait().unwrap().is_some()
    });
    assert!(command.line_with("error of 0.0 mm").ends_with("Target 3 was off, and was dropped."));
    steer_until(&mut projector, &[], |projector| {
        projector.state().guide().is_some_and(|guide| guide.text.contains("is calibrated, with an error of 0.0 mm"))
    });
    touch(1, [123.0, 456.0]);
    let is_there = |position: [f32; 2]| Vec2::from(position).distance(vec2(123.0, 456.0)) < 0.5;
    let messages = served.until(
        |message| matches!(message, Message::Touches(all) if all.events.iter().any(|touch| is_there(touch.position))),
    );
    assert!(!messages.iter().any(|message| matches!(message, Message::Guide(_))));
}

#[test]
fn a_saved_background_shows_what_lies_on_the_glass_from_the_start() {
    let dir = TestFolder::new();
    let glass = root().join("tools/tests/samples/glass");
    let mut frames: Vec<_> = glass.join("infrared").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    frames.sort();
    for (name, frame) in [("empty", &frames[0]), ("busy", frames.last().unwrap())] {
        std::fs::create_dir_all(dir.path(name).join("infrared")).unwrap();
        std::fs::copy(frame, dir.path(name).join("infrared/0.png")).unwrap();
        dir.write(&format!("{name}/camera.toml"), "fps = 30");
    }
    std::fs::copy(glass.join("table.toml"), dir.path("table.toml")).unwrap();
    let is_seen = || {
        dir.exported("@busy --config @table.toml")
            .iter()
            .any(|message| matches!(message, Message::Shapes(all) if !all.shapes.is_empty()))
    };
    assert!(!is_seen());
    dir.run("calibrate @empty --background --out @table.toml");
    assert!(is_seen());
    let refusal = fail(&mut dir.command("calibrate @busy --background --out @table.toml"));
    assert!(refusal.contains("the glass is not empty") && refusal.contains("cm at the top right"), "{refusal}");
    assert!(is_seen());
    dir.run("calibrate @busy --background --force --out @table.toml");
    assert!(!is_seen());
    dir.run("calibrate --undo --out @table.toml");
    assert!(is_seen());
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_replays_a_calibration_exactly() {
    let mut served = TestDaemon::start("[infrared]\nsource = 'simulator'\n", |serve, folder| {
        _ = serve.arg("--record").arg(folder.join("all.mcap"))
    });
    served.until(|message| matches!(message, Message::Shapes(all) if all.shapes.len() >= 2));
    succeed(&mut served.calibrate("--size 950x720"));
    served.await_size(|size_mm| size_mm == [950.0, 720.0]);
    succeed(&mut served.calibrate("--background --force --size 900 700"));
    served.await_size(|size_mm| size_mm == [900.0, 700.0]);
    served.await_frames("infrared", 10);
    let mut live = served.until(|message| matches!(message, Message::Shapes(all) if !all.shapes.is_empty()));
    live.retain(|message| matches!(message, Message::Shapes(_)));
    signal(served.daemon.child.id(), nix::sys::signal::SIGTERM);
    served.daemon.child.wait().unwrap();
    let replayed = TestFolder::new().exported(&served.folder.path().join("all.mcap").display().to_string());
    assert!(live.iter().all(|message| replayed.contains(message)));
}

#[test]
fn without_self_calibration_a_knocked_camera_is_reported_until_the_table_is_found_again() {
    let before =
        Sandbox::new(SandboxSetup { askew_rad: [-0.035, -0.02, 0.025], ..Default::default() }).unwrap().corners_mm();
    let mut served = TestDaemon::start(
        &format!("{UNCALIBRATED}corners_mm = {before:?}\nwalls_mm = {before:?}\n[projector]\nself_calibration = false"),
        |_, _| {},
    );
    served.await_status(SourceState::Live, "the camera has moved by about ");
    succeed(&mut served.calibrate("--auto"));
    served.until(|message| matches!(message, Message::Status(status) if status.sources[0].text == "live"));
}
