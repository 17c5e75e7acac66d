//! Bad input gets one message that names the cause, exit status 1, and no output.

use std::fs;
use std::path::Path;

use crate::harness::*;

/// Damages a copy of a recording, and expects `export` and `serve` to refuse it with these words.
#[track_caller]
fn assert_refused(damage: impl Fn(&Path), words: &[&str]) {
    let folder = sandbox_recording(3);
    damage(folder.path());
    let files = fs::read_dir(folder.path()).unwrap().count();
    for command in ["export . --config table.toml --out out", "serve --config table.toml --listen 127.0.0.1:0"] {
        let message = fail(tabletide(command).current_dir(folder.path()));
        assert!(words.iter().all(|word| message.contains(word)), "{command}: {message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files);
}

fn edit(file: &'static str, from: &'static str, to: &'static str) -> impl Fn(&Path) {
    move |folder| {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        fs::write(folder.join(file), text.replacen(from, to, 1)).unwrap();
    }
}

fn replace_last_frame([width, height]: [u32; 2], bits: png::BitDepth) -> impl Fn(&Path) {
    move |folder| {
        let mut encoder = png::Encoder::new(fs::File::create(folder.join("depth/000002.png")).unwrap(), width, height);
        encoder.set_depth(bits);
        let bytes = vec![3; (width * height) as usize * bits as usize / 8];
        encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    }
}

#[test]
fn a_missing_or_misspelt_key() {
    assert_refused(edit("camera.toml", "fx =", "# fx ="), &["camera.toml", "`fx` is missing"]);
    assert_refused(edit("table.toml", "corners_mm", "corner_mm"), &["table.toml:7", "`corner_mm`", "`corners_mm`"]);
}

#[test]
fn a_number_that_is_not_one() {
    assert_refused(edit("camera.toml", "fps = 8", "fps = nan"), &["camera.toml:1", "NaN"]);
}

#[test]
fn corners_in_centimetres() {
    let corners = "corners_mm = [[-33, -27, 80], [33, -27, 80], [33, 27, 80], [-33, 27, 80]] #";
    assert_refused(edit("table.toml", "corners_mm =", corners), &["no sand", "millimetres"]);
}

#[test]
fn corners_that_cross_or_lie_on_a_line() {
    let crossed = "corners_mm = [[-9, -9, 900], [9, 9, 900], [9, -9, 900], [-9, 9, 900]] #";
    assert_refused(edit("table.toml", "corners_mm =", crossed), &["table.toml:7", "cross"]);
    let collinear = "corners_mm = [[-9, 0, 900], [0, 0, 900], [9, 0, 900], [0, 9, 900]] #";
    assert_refused(edit("table.toml", "corners_mm =", collinear), &["table.toml:7", "collinear"]);
}

#[test]
fn a_truncated_frame() {
    let truncate = |folder: &Path| {
        fs::File::options().write(true).open(folder.join("depth/000002.png")).unwrap().set_len(2000).unwrap();
    };
    assert_refused(truncate, &["000002.png", "truncated"]);
}

#[test]
fn a_frame_of_8_bits_of_another_size_or_past_the_limit() {
    assert_refused(replace_last_frame([320, 180], png::BitDepth::Eight), &["000002.png", "8-bit"]);
    assert_refused(replace_last_frame([160, 90], png::BitDepth::Sixteen), &["000002.png", "160 × 90", "320 × 180"]);
    assert_refused(replace_last_frame([4097, 1], png::BitDepth::Sixteen), &["000002.png", "4096"]);
}

#[test]
fn a_frame_that_is_damaged_inside_leaves_no_half_of_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let original = root().join("tools/tests/samples/sandbox");
    fs::create_dir(folder.path().join("depth")).unwrap();
    fs::copy(original.join("camera.toml"), folder.path().join("camera.toml")).unwrap();
    let mut bytes = fs::read(original.join("depth/000000.png")).unwrap();
    for (frame, damage) in [(0, 0), (1, 0xff)] {
        bytes[5000] ^= damage;
        fs::write(folder.path().join(format!("depth/{frame}.png")), &bytes).unwrap();
    }
    let mut export = tabletide("export . --out out --config");
    assert!(fail(export.arg(original.join("table.toml")).current_dir(folder.path())).contains("1.png"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_port_in_use() {
    let (_daemon, url) = Running::daemon("tools/tests/samples/glass");
    for command in ["serve simulator", "demo"] {
        assert!(fail(tabletide(command).args(["--listen", address(&url)])).contains("cannot listen on"));
    }
}

#[test]
fn a_command_that_is_not_in_the_config_is_not_run() {
    let folder = tempfile::tempdir().unwrap();
    assert!(fail(tabletide("serve exec:>ran").current_dir(folder.path())).contains("only the config file can name"));
    assert!(
        fail(tabletide("export exec:>ran --out out").current_dir(folder.path())).contains("there is no folder or file")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_video_without_ffmpeg() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("hands.avi"), "").unwrap();
    assert!(
        fail(tabletide("bench hands.avi").current_dir(folder.path()).env("PATH", ".")).contains("apt install ffmpeg")
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for words in ["play chess", "export tools/tests/samples/glass", "demo --seconds soon"] {
        assert_eq!(tabletide(words).output().unwrap().status.code(), Some(2), "{words}");
    }
}

#[test]
fn a_first_days_mistakes_get_their_own_advice() {
    let dir = TestFolder::new();
    dir.write("curly.toml", "depth.source = “simulator”");
    dir.write("windows.toml", r#"depth.source = "C:\Users\table.mcap""#);
    dir.write("misplaced.toml", "[depth]\nlisten = '127.0.0.1:0'");
    dir.write("short.toml", "[server]\ntoken = 'token'");
    dir.write("twice.toml", "[[table]]\nsize_mm = [900, 600]");
    dir.write("locked.toml", "depth.source = 'simulator'\nserver.token_file = 'token'");
    for (words, advice) in [
        ("--config @misplaced.toml", "but `listen` belongs under [server]"),
        ("--config @short.toml", "the nearest known key is `token_file`\n"),
        ("--config @twice.toml", "single brackets"),
        ("--config @locked.toml", "server.token_file: there is no file"),
        ("--config recordings/digging.mcap", "is a recording, not a config"),
        ("simulator --record @nowhere/new.mcap", "there is no folder"),
        ("simulater", "also take `simulator`"),
        ("~/table.mcap", "in place of ~"),
        ("@curly.toml", "put --config before"),
        ("--config docs/games.toml", "another section or file: here there are only table, "),
        ("--config @curly.toml", "with straight quotes"),
        ("--config @windows.toml", "in single quotes"),
    ] {
        let message = fail(&mut dir.command(&format!("serve {words} --listen localhost:0")));
        assert!(message.contains(advice), "{message}");
    }
    for command in ["watch", "record @new.mcap", "calibrate --mirror", "play --headless"] {
        let message = fail(&mut dir.command(&format!("{command} --connect ws://table.invalid:78780")));
        assert!(message.contains("not a stream's URL"), "{message}");
    }
}

#[test]
fn a_daemon_is_found_by_its_address_or_its_consoles() {
    let (_daemon, url) = Running::daemon("simulator");
    for typed in [address(&url).into(), format!("http://{}/#calibrate", address(&url))] {
        Running::start(&mut tabletide(&format!("watch --connect {typed}"))).line_with("hello");
        succeed(&mut tabletide(&format!("calibrate --mirror --connect {typed}")));
    }
}

#[test]
fn calibrate_does_not_drop_its_input_and_change_a_daemon() {
    let (_daemon, url) = Running::daemon("simulator");
    let output = tabletide(&format!("calibrate simulator --mirror --connect {url}")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot be used with"));
}
