//! Config files, as people type them.

use glam::Vec2;
use tabletide_calibration::Projection;
use tabletide_daemon::Daemon;

use crate::harness::*;

/// Every key of the first version of the format. It must load in all later ones.
const FIRST_VERSION: &str = include_str!("../samples/config-1.toml");
/// The keys for cameras, trackers and TUIO out.
const SECOND_VERSION: &str = include_str!("../samples/config-2.toml");
/// The keys for the table that the projector was calibrated for, and for the simulator.
const FOURTH_VERSION: &str = include_str!("../samples/config-4.toml");
/// Several cameras of one kind, and the key for self-calibration.
const FIFTH_VERSION: &str = include_str!("../samples/config-5.toml");

fn load(bytes: &[u8]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    tabletide_daemon::load_config(Some(file.path()))
        .map(|config| format!("{config:?}").replace(&*file.path().file_name().unwrap().to_string_lossy(), ""))
        .map_err(|error| format!("{error:#}"))
}

#[test]
fn every_key_of_the_first_version_is_read() {
    let config = load(FIRST_VERSION.as_bytes()).unwrap();
    for part in [
        "size_mm: Some([1000.0, 750.5]), grid: Some([400, 300]), height_range_mm: [-150.0, 250.0], floor_mm: Some(-120.0)",
        "smoothing_mm: 6.0, fingertips: false",
        "image_px: Some([1024, 768]), objects: Dark, lens: Some(Lens { fx: 900.0",
        "mask_mm: [[[0.0, 0.0], [80.0, 0.0], [0.0, 80.0]]]",
        "name: \"sand\"",
        "name: \"touch\"",
        "name: \"frame\"",
        "listen: 0.0.0.0:7979",
        "origins: [\"http://localhost:5173\"], hosts: [\"table.local\"]",
    ] {
        assert!(config.contains(part), "{part} is not in {config}");
    }
}

#[test]
fn every_key_of_the_second_version_is_read() {
    let config = load(SECOND_VERSION.as_bytes()).unwrap();
    for part in [
        "[640, 480], fps: 30 }), serial: Some(\"728612070259\"), preset: Some(\"high_accuracy\"), emitter: Some(true)",
        "format: Some(Mjpeg), exposure: Some(80), gain: Some(12)",
        "flips_x: false, flips_y: true, quarter_turns: 3, region_mm: Some([[500.0, 0.0], [1000.0, 750.0]])",
        "finger_s: 1.5, blob_s: inf, object_s: 600.0",
        "3334, version: One, has_shapes: true",
        "3335, version: Two, has_shapes: false",
    ] {
        assert!(config.contains(part), "{part} is not in {config}");
    }
}

#[test]
fn a_wrong_value_for_a_camera_or_a_tracker_is_refused_by_its_line() {
    for (right, wrong, message) in [
        ("640x480@30", "640x480", ":7: mode: \"640x480\" is not a mode"),
        (
            "high_accuracy",
            "high accuracy",
            ":8: unknown preset `high accuracy`\n  the nearest known preset is `high_accuracy`",
        ),
        ("1.5", "0", ":19: touch.timeout_s.finger: 0 would cancel every touch at once"),
        ("270", "45", ":22: touch.sources.rotation: 45 is not 0, 90, 180 or 270"),
        (
            "[[500, 0], [1000, 750]]",
            "[[0.5, 0], [1, 1]]",
            ":22: touch.sources.region_mm: expected [[left, top], [right, bottom]], in millimetres",
        ),
        ("[[500, 0], [1000, 750]]", "[[500, 0], [1500, 750]]", "does not lie within the table"),
        ("\"2.0\"", "3", ":26: tuio_out.targets.version: 3 is neither"),
        (
            "evdev:/dev/input/event5",
            "udp://0.0.0.0:3335",
            ":26: tuio_out.targets: 127.0.0.1:3335 is one of touch.sources",
        ),
    ] {
        let error = load(SECOND_VERSION.replacen(right, wrong, 1).as_bytes()).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", FIRST_VERSION.replace('\n', "\r\n"));
    assert_eq!(load(windows.as_bytes()).unwrap(), load(FIRST_VERSION.as_bytes()).unwrap());
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (right, wrong, message) in [
        ("size_mm", "sizemm", ":2: unknown key `sizemm`\n  the nearest known key is `size_mm`"),
        ("[infrared]", "[infared]", ":14: unknown key `infared`\n  the nearest known key is `infrared`"),
        ("size_mm = [1000, 750.5]", "", ":1: the key `size_mm` is missing"),
        ("size_mm = ", "size_mm =\u{a0}", "in: size_mm =<U+00A0>["),
        ("750.5", "nan", ":2: table.size_mm: NaN is not a finite number"),
        ("750.5", "750,50", ":2: table.size_mm: expected 2 numbers, but found 3"),
        ("[400, 300]", "[4000, 300]", ":3: table.grid: 4000 is outside the range from 1 to 2048"),
        ("[985, 35], [985, 735]", "[985, 735], [985, 35]", ":17: infrared.corners_px: the corners cross each other"),
        ("[985, 735]", "[2000, 35]", ":17: infrared.corners_px: three of the corners are collinear"),
        ("[500, -375, 1000], [500, 375", "[500, 375, 1000], [500, -375", ":10: depth.corners_mm: the corners cross"),
        ("\"dark\"", "dark", ":19: "),
        ("\"frame\"", "\"sand\"", "two sensors are named \"sand\""),
    ] {
        assert!(FIRST_VERSION.contains(right), "{right}");
        let error = load(FIRST_VERSION.replacen(right, wrong, 1).as_bytes()).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_that_is_too_large_or_not_utf8_is_refused() {
    assert!(load(&vec![b'#'; (1 << 20) + 1]).unwrap_err().contains("larger than 1 MiB"));
    assert!(load(b"\xff\xfe[\0t\0").unwrap_err().contains("save it again as UTF-8"));
}

#[test]
fn no_damage_to_a_file_makes_the_reader_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let damage = ["", "-", "0", "1e38", "inf", "[", "]", ",", "\"", "\n", "é", "[]", "{}"];
    let outcomes = (0..2000).map(|_| {
        // The sample's address is left out, so that no damaged name is looked up.
        let mut text = FIRST_VERSION.replace("listen = \"0.0.0.0:7979\"", "");
        let start = random.usize(..text.len() - 4);
        text.replace_range(start..start + random.usize(..4), damage[random.usize(..damage.len())]);
        load(text.as_bytes()).is_ok()
    });
    assert!((1..2000).contains(&outcomes.filter(|&is_read| is_read).count()));
}

#[test]
fn a_port_in_use_is_named() {
    let tracker = Tracker::new();
    let daemon = start(&tracker.config(), "");
    let error = |text: String| format!("{:#}", try_start(&text).err().unwrap());
    let message = error(format!("{SANDBOX}[server]\nlisten = '{}'", address(&daemon)));
    assert!(message.contains(&format!("cannot listen on {}", address(&daemon))), "{message}");
    let message = error(format!("{}[server]\nlisten = '127.0.0.1:0'", tracker.config()));
    assert!(message.contains("cannot listen on udp://127.0.0.1:"), "{message}");
}

#[test]
fn every_key_of_a_calibration_is_read_and_a_bad_projector_is_refused_by_its_line() {
    let config = tabletide_daemon::load_config(Some(&sample("config-3.toml"))).unwrap();
    for part in [
        "walls: Some(DepthCorners { corners: [Vec3(-500.0",
        "pixels: [7, 7, 7, 7]",
        "fy: 1.25",
        "clip_from_table: Some([[1.6, 0.0, 1.0, -800.0]",
    ] {
        assert!(format!("{config:?}").contains(part), "{part}");
    }
    let as_recorded = load(tabletide_config::settings_toml(&config.settings()).as_bytes()).unwrap();
    assert!(as_recorded.contains("fy: 1.25") && as_recorded.contains("[[1.6, 0.0, 1.0, -800.0]"));

    let with = |line: &str| load(format!("table.size_mm = [1000, 750]\n[projector]\n{line}").as_bytes());
    assert!(
        with("corners = [[0, 0], [1, 0], [1, 1], [0, 1]]")
            .unwrap()
            .contains("Some([[0.002, 0.0, 0.0, -1.0], [0.0, -0.00266")
    );
    for (line, words) in [
        ("corners = [[1, 0], [0, 0], [0, 1], [1, 1]]", "mirrored"),
        ("corners = [[0, 0], [1920, 0], [1920, 1080], [0, 1080]]", "shares of the picture"),
        ("clip_from_table = [[nan, 0, 0, 0]]", "not a finite number"),
        ("clip_from_table = [[1.6, 0, -1, -800], [0, -2, 0, 750], [0, 0, 0, 0], [0, 0, 1, 1500]]", "mirror solution"),
    ] {
        let error = with(line).unwrap_err();
        assert!(error.contains(":3: projector.") && error.contains(words), "{error}");
    }
}

/// Where the projector's picture has a point of the table.
fn place(config: &str, point: [f32; 3]) -> Vec2 {
    let config = load_in(tempfile::tempdir().unwrap().path(), config).unwrap();
    Projection(config.table.clip_from_table.unwrap()).place_of(point.into())
}

#[test]
fn the_projector_still_fits_after_an_edit_of_the_size_or_the_corners() {
    let config = load(FOURTH_VERSION.as_bytes()).unwrap();
    assert!(config.contains("clip_from_table: Some([[1.6, 0.0, 1.0, -800.0]"), "{config}");
    assert!(config.contains("simulated_size_mm: Some([1100.0, 800.0])"), "{config}");
    let summit = place(FOURTH_VERSION, [300.0, 600.0, 200.0]);

    let resized = FOURTH_VERSION.replacen("[1000, 750]", "[500, 250]", 1);
    assert!(place(&resized, [150.0, 200.0, 200.0]).distance(summit) < 1e-4);
    let trimmed = FOURTH_VERSION.replacen("[1000, 750]", "[900, 750]", 1).replacen("[-500,", "[-400,", 2);
    assert!(place(&trimmed, [200.0, 600.0, 200.0]).distance(summit) < 1e-4);

    let mirrored = "[[500, -375, 1000], [-500, -375, 1000], [-500, 375, 1000], [500, 375, 1000]] #";
    let error = load(FOURTH_VERSION.replacen("[[-500", mirrored, 1).as_bytes()).unwrap_err();
    assert!(error.contains(":10: projector.clip_from_table: it was calibrated for other corners"), "{error}");
}

#[test]
fn a_reload_keeps_a_matrix_fitting_that_does_not_say_which_table_it_is_for() {
    let typed =
        FOURTH_VERSION.replace("calibrated_", "# calibrated_").replace("[depth]", "[depth]\nsource = 'simulator'")
            + "[server]\nlisten = '127.0.0.1:0'\n";
    let folder = tempfile::tempdir().unwrap();
    let summit = place(&typed, [300.0, 600.0, 200.0]);
    let saved = || std::fs::read_to_string(folder.path().join("table.toml")).unwrap();
    let mut daemon = Daemon::start(load_in(folder.path(), &typed).unwrap()).unwrap();
    daemon.reconfigure(&load_in(folder.path(), &typed).unwrap());
    assert_eq!(saved(), typed);

    let trimmed = typed.replacen("[1000, 750]", "[900, 750]", 1).replacen("[-500,", "[-400,", 2);
    daemon.reconfigure(&load_in(folder.path(), &trimmed).unwrap());
    let in_effect = Projection(daemon.overview().table.unwrap().clip_from_table.unwrap());
    assert!(in_effect.place_of([200.0, 600.0, 200.0].into()).distance(summit) < 1e-4);
    assert!(place(&saved(), [200.0, 600.0, 200.0]).distance(summit) < 1e-4, "{}", saved());
}

#[test]
fn every_key_of_the_fifth_version_is_read() {
    let config = load(FIFTH_VERSION.as_bytes()).unwrap();
    for part in
        ["name: \"left\"", "A00366", "name: \"depth2\"", "Some(\"orbbec\")", "[640, 576]", "-1350.0", "is_pinned: true"]
    {
        assert!(config.contains(part), "{part} is not in {config}");
    }
}
