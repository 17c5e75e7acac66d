//! The sources `kinect`, `openni2` and `orbbec`, through their vendors' real libraries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tabletide_input::pipe::{Reader, Record};
use tabletide_input::{DepthImage, Image};
use tabletide_protocol::SourceState::{Live, Lost, Waiting};
use tabletide_protocol::{Client, Event, Message};

use crate::harness::*;

/// The folder in which Debian has its libraries.
fn system_libraries() -> PathBuf {
    Path::new("/usr/lib").join(succeed(Command::new("cc").arg("-dumpmachine")).trim())
}

/// Puts a copy of OpenNI 2 into a folder, with a driver for cameras that have these serial numbers.
fn plug_in_openni(folder: &Path, serials: &str) {
    fs::create_dir_all(folder.join("OpenNI2/Drivers")).unwrap();
    fs::copy(system_libraries().join("libOpenNI2.so.0"), folder.join("libOpenNI2.so.0")).unwrap();
    let mut compile = Command::new("c++");
    compile.args(["-shared", "-fPIC", "-I/usr/include/openni2", "tools/tests/rigs/openni2_driver.cpp", "-o"]);
    succeed(compile.arg(folder.join("OpenNI2/Drivers/libcamera.so.0")).current_dir(root()));
    fs::write(folder.join("serials"), serials).unwrap();
}

fn with_libraries<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.env("LD_LIBRARY_PATH", folder).env("CAMERA_FOLDER", folder)
}

fn orbbec_folder() -> PathBuf {
    let script = "import importlib.util as u; print(u.find_spec('pyorbbecsdk').submodule_search_locations[0])";
    let python = std::env::var("TABLETIDE_PYTHON").unwrap_or("python3".into());
    succeed(Command::new(python).args(["-c", script])).trim().into()
}

struct Captured {
    serial: Option<String>,
    depth: DepthImage,
    visible: Image<u8>,
}

/// What a capture process sends, up to its first visible picture.
fn capture(command: &mut Command) -> Captured {
    let mut process = command.arg("--visible").stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = Reader::new(process.stdout.take().unwrap());
    let mut serial = None;
    let mut depth = None;
    let visible = loop {
        match pipe.read().unwrap() {
            Record::Serial(text) => serial = Some(text),
            Record::Depth(image) => depth = Some(image),
            Record::Visible(picture) => break picture,
            Record::Unknown => {}
            other => assert_eq!(other, Record::Note(String::new())),
        }
    };
    process.kill().unwrap();
    process.wait().unwrap();
    Captured { serial, depth: depth.unwrap(), visible }
}

#[test]
#[ignore = "needs libopenni2-dev and a C++ compiler"]
fn openni_gives_what_our_reader_finds_in_its_recording_and_an_aligned_picture() {
    let dir = TestFolder::new();
    plug_in_openni(dir.0.path(), "X2 X1");
    let recorded = recorded_depth(&root().join(ONI));
    let live = capture(with_libraries(&mut tabletide("capture openni2"), dir.0.path()));
    assert!(recorded.contains(&live.depth));
    assert_eq!(live.serial.as_deref(), Some("X1"));
    assert_eq!([1, 30].map(|x| live.visible.row(20)[x]), [0, 3 * (30 - 4) + 20]);

    let mut played = tabletide(&format!("capture openni2 --playback {ONI}")).stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = Reader::new(played.stdout.take().unwrap());
    let depth = std::iter::repeat_with(|| pipe.read().unwrap())
        .filter_map(|record| if let Record::Depth(depth) = record { Some(depth) } else { None });
    assert!(depth.take(8).all(|depth| recorded.contains(&depth)));
    drop(pipe);
    played.wait().unwrap();
}

#[test]
#[ignore = "needs the package pyorbbecsdk2"]
fn the_orbbec_sdk_gives_what_our_reader_finds_in_its_recording_and_an_aligned_picture() {
    let mut command = tabletide(&format!("capture orbbec --playback {ORBBEC_BAG}"));
    let played = capture(with_libraries(&mut command, &orbbec_folder()));
    assert!(recorded_depth(&root().join(ORBBEC_BAG)).contains(&played.depth));
    assert_eq!(played.serial.as_deref(), Some("CL8K1"));
    assert_eq!([1, 30].map(|x| played.visible.row(20)[x]), [0, 3 * (30 - 4) + 20]);

    let mut served =
        TestDaemon::start(&format!("[depth]\nsource = 'orbbec:{}'", root().join(ORBBEC_BAG).display()), |serve, _| {
            with_libraries(serve, &orbbec_folder());
        });
    for state in [Live, Lost, Live] {
        served.await_status(state, "");
    }
}

#[test]
#[ignore = "needs libfreenect-dev and libfreenect-bin"]
fn a_kinect_gives_its_serial_number_its_own_calibration_and_an_aligned_picture() {
    let dir = TestFolder::new();
    write_fakenect_folder(&dir.path("kinect"), 300, |x, _| if x < 8 { 2047 } else { 700 });
    let fakenect = system_libraries().join("fakenect");
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "tools/tests/rigs/freenect_device.c", "-Wl,--no-as-needed", "-lfreenect"]);
    compile.args([format!("-L{}", fakenect.display()), format!("-Wl,-rpath,{}", fakenect.display())]);
    succeed(compile.arg("-o").arg(dir.path("libfreenect.so.0")).current_dir(root()));
    let mut command = tabletide("capture kinect");
    let kinect = capture(with_libraries(&mut command, dir.0.path()).env("FAKENECT_PATH", dir.path("kinect")));
    assert_eq!((kinect.serial.as_deref(), kinect.depth.lens.fx), (Some("A00366"), 600.0));
    assert_eq!([7, 100].map(|x| kinect.depth.image.row(20)[x]), [0, 897]);
    assert_eq!(kinect.visible.row(20)[100], (100 - 4) / 2);
}

#[test]
#[ignore = "needs libopenni2-dev and a C++ compiler"]
fn a_camera_that_is_unplugged_or_hangs_is_reported_and_no_other_takes_its_place() {
    let mut served = TestDaemon::start("[depth]\nsource = 'openni2'", |serve, folder| {
        plug_in_openni(folder, "X2");
        with_libraries(serve, folder);
    });
    let folder = served.folder.path().to_owned();
    served.await_status(Live, "");
    fs::write(folder.join("hang"), "").unwrap();
    served.await_status(Lost, "");
    fs::remove_file(folder.join("hang")).unwrap();
    served.await_status(Live, "");
    fs::remove_file(folder.join("serials")).unwrap();
    served.await_status(Lost, "no OpenNI 2 camera is attached");
    fs::write(folder.join("serials"), "X1").unwrap();
    served.await_status(Lost, "the camera X2 is not attached, but only X1");
    fs::write(folder.join("serials"), "X1 X2").unwrap();
    served.await_status(Live, "");
}

#[test]
#[ignore = "needs libopenni2-dev and a C++ compiler"]
fn with_no_config_the_only_camera_is_served_and_several_are_listed() {
    let dir = TestFolder::new();
    plug_in_openni(dir.0.path(), "X1 X2");
    let listing = succeed(with_libraries(&mut tabletide("devices"), dir.0.path()));
    assert!(listing.contains("Test camera\n    source = \"openni2\"\n    serial = \"X2\""), "{listing}");
    let refusal = with_libraries(&mut tabletide("serve --listen 127.0.0.1:0"), dir.0.path()).output().unwrap();
    let message = String::from_utf8_lossy(&refusal.stderr);
    assert!(!refusal.status.success() && message.contains("\"X1\"") && message.contains("\"X2\""), "{message}");

    dir.write("serials", "X1");
    let (_daemon, url) = Running::listening(with_libraries(&mut tabletide("serve"), dir.0.path()));
    let mut client = Client::connect(&url).unwrap();
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().heights().is_some());
}

#[test]
#[ignore = "needs libopenni2-dev and a C++ compiler"]
fn the_source_auto_waits_for_a_camera_and_keeps_to_a_serial_number() {
    let mut served = TestDaemon::start("[depth]\nsource = 'auto'\nserial = 'X2'", |serve, folder| {
        plug_in_openni(folder, "X1");
        with_libraries(serve, folder);
    });
    served.await_status(Waiting, "no depth camera with the serial number X2");
    fs::write(served.folder.path().join("serials"), "X1 X2").unwrap();
    served.await_status(Live, "");
}

#[test]
#[ignore = "needs libopenni2-dev and a C++ compiler"]
fn a_camera_gives_its_visible_picture_for_patterns_and_is_not_lost_meanwhile() {
    let mut served = TestDaemon::start("[depth]\nsource = 'openni2'", |serve, folder| {
        plug_in_openni(folder, "X1");
        with_libraries(serve, folder);
    });
    served.await_status(Live, "");
    let mut window = Client::connect(&format!("{}?streams=patterns", served.url)).unwrap();
    window.wait(TIMEOUT);
    let message = tabletide(&format!("calibrate --patterns --connect {}", served.url)).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&message).contains("does not see the patterns"));
    let is_loss = |event: &Event| matches!(event, Event::Message(Message::Status(it)) if it.sources[0].state != Live);
    assert!(!window.wait(TIMEOUT).iter().any(is_loss));
}

#[test]
fn a_library_that_cannot_be_loaded_is_waited_for_with_what_to_install() {
    for (source, library, advice) in [
        ("kinect", "libfreenect.so.0 libfreenect.so.0.6 libfreenect.so.0.5", "libfreenect0.5"),
        ("openni2", "libOpenNI2.so.0 libOpenNI2.so", "libopenni2-0"),
        ("orbbec", "libOrbbecSDK.so.2", "SDK 2"),
    ] {
        let mut served = TestDaemon::start(&format!("[depth]\nsource = '{source}'"), |serve, folder| {
            for name in library.split(' ') {
                fs::write(folder.join(name), "").unwrap();
            }
            with_libraries(serve, folder);
        });
        served.await_status(Waiting, advice);
    }
}

/// The steps of docs/switching.md.
#[test]
#[ignore = "needs libfreenect-bin"]
fn a_sarndbox_owner_gets_their_box_and_sea_level_from_a_played_kinect() {
    let dir = TestFolder::new();
    // The sand is 1000 mm away, but for a plateau at the top left, which is 50 mm high.
    write_fakenect_folder(&dir.path("kinect"), 900, |x, y| if x < 200 && y < 150 { 726 } else { 744 });
    dir.write("BoxLayout.txt", "(0, 0, 1), -100\n(-45, -33, -100)\n(45, -33, -100)\n(-45, 33, -100)\n(45, 33, -100)\n");
    dir.write("table.toml", "[depth]\nsource = 'kinect'\n");
    dir.run("calibrate --sarndbox @ --out @table.toml");
    let mut serve = dir.command("serve --config @table.toml");
    with_libraries(&mut serve, &system_libraries().join("fakenect")).env("FAKENECT_PATH", dir.path("kinect"));
    let (_daemon, url) = Running::listening(&mut serve);
    let mut client = Client::connect(&url).unwrap();
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().heights().is_some());
    let cells = client.state().heights().unwrap().cells();
    let [top_left, bottom_right] = [cells[0], cells[cells.len() - 1]];
    assert!((450..550).contains(&top_left) && bottom_right.abs() < 30, "{top_left} {bottom_right}");
}
