//! Capture processes that die, hang, and find no camera.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal;
use tabletide_input::pipe::{Record, Writer};
use tabletide_input::{DepthImage, Image, InfraredImage, Lens};
use tabletide_protocol::SourceState::{Live, Lost, Waiting};
use tabletide_protocol::{Message, Phase};

use crate::harness::*;

/// A camera made of a shell and files. It notes each start, with its process's id and its arguments.
const CAMERA: &str = r#"#!/bin/sh
cd "$(dirname "$0")"
echo $$ "$@" >> starts
while [ -e held ]; do sleep 0.01; done
[ -e absent ] && exec cat absent
[ -e broken ] && echo "it is broken" >&2 && exit 3
[ -e hanging ] && cat frame && mv hanging held && exec sleep 1000
while cat frame; do sleep 0.01; done
"#;

fn write(path: &Path, records: &[Record]) {
    let mut pipe = Writer::new(fs::File::create(path).unwrap()).unwrap();
    for record in records {
        pipe.write(record).unwrap();
    }
}

/// The file `finger` is a frame with a fingertip. `flags` are the names of files whose presence changes what the camera
/// does.
fn start(config: &str, flags: &[&str]) -> TestDaemon {
    TestDaemon::start(config, |serve, folder| {
        let depth = depth(|| 1000);
        let mut glass = Image::new([320, 240]).unwrap();
        glass.pixels_mut().fill(40);
        write(&folder.join("frame"), &[depth.clone(), Record::Infrared(InfraredImage::Eight(glass.clone()))]);
        for y in 118..123 {
            glass.pixels_mut()[y * 320..][158..163].fill(200);
        }
        write(&folder.join("finger"), &[depth, Record::Infrared(InfraredImage::Eight(glass))]);
        for mood in flags {
            write(&folder.join(mood), &[Record::Wait("no camera\n\x1b[2Jhere".into())]);
        }
        write_executable(&folder.join("camera"), CAMERA);
        serve.env("TABLETIDE_REALSENSE", folder.join("camera"));
    })
}

fn starts(served: &TestDaemon) -> Vec<(u32, String)> {
    let text = fs::read_to_string(served.folder.path().join("starts")).unwrap();
    let parts = text.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
    parts.map(|(id, arguments)| (id.parse().unwrap(), arguments.into())).collect()
}

fn running(served: &TestDaemon) -> u32 {
    starts(served).last().unwrap().0
}

/// Sends the camera's process a signal. Its next start waits for [`release`], so that the test can see the status.
fn signal_camera(served: &TestDaemon, blow: Signal) -> u32 {
    fs::write(served.folder.path().join("held"), "").unwrap();
    let victim = running(served);
    signal(victim, blow);
    victim
}

fn release(served: &mut TestDaemon) {
    fs::remove_file(served.folder.path().join("held")).unwrap();
    served.await_status(Live, "");
}

const EXEC: &str = "[depth]\nsource = 'exec:exec ./camera'";

#[test]
fn a_game_hears_that_the_capture_process_was_killed_or_stopped_and_gets_frames_again() {
    let mut served = start(EXEC, &[]);
    let game = Running::start(&mut tabletide(&format!("play --headless --connect {}", served.url)));
    served.await_status(Live, "");
    game.line_with("frames/s");
    for (blow, words) in [(Signal::SIGKILL, "was killed by SIGKILL"), (Signal::SIGSTOP, "was stopped by SIGSTOP")] {
        let victim = signal_camera(&served, blow);
        served.await_status(Lost, words);
        game.line_with("The sensor “depth” is lost");
        release(&mut served);
        served.await_frames("depth", 3);
        game.line_with("frames/s");
        assert!(!Path::new(&format!("/proc/{victim}")).exists());
    }
}

#[test]
fn a_process_that_hangs_is_reported_and_then_replaced() {
    let mut served = start(EXEC, &["hanging"]);
    served.await_status(Lost, "has stopped sending frames");
    served.await_status(Lost, "the capture process has hung");
    release(&mut served);
    assert_eq!(starts(&served).len(), 2);
}

#[test]
fn a_stream_that_never_starts_is_reported_while_the_other_goes_on() {
    let source = "source = 'exec:until [ -e depth ]; do sleep 0.01; done; while cat depth; do sleep 0.03; done'";
    let mut served = start(&format!("[depth]\n{source}\n[infrared]\n{source}"), &[]);
    let frame = fs::read(served.folder.path().join("frame")).unwrap();
    let infrared = frame.windows(4).position(|tag| tag == b"IR08").unwrap();
    fs::write(served.folder.path().join("depth"), &frame[..infrared]).unwrap();
    served
        .until(|message| matches!(message, Message::Status(status) if status.sources[1].text.ends_with("no infrared")));
    served.await_frames("depth", 3);
}

#[test]
fn a_lost_camera_cancels_its_touches_and_clears_its_shapes() {
    let mut served = start("[infrared]\nsource = 'exec:./camera'", &[]);
    served.await_frames("infrared", 3);
    fs::rename(served.folder.path().join("finger"), served.folder.path().join("frame")).unwrap();
    served.until(|message| matches!(message, Message::Touches(_)));
    assert_eq!(served.client.state().shapes().count(), 1);
    fs::write(served.folder.path().join("broken"), "").unwrap();
    signal(running(&served), Signal::SIGKILL);
    let messages = served.await_status(Lost, "exited with 3: it is broken");
    assert!(
        messages
            .iter()
            .any(|each| matches!(each, Message::Touches(touches) if touches.events[0].phase == Phase::Cancel))
    );
    assert_eq!((served.client.state().touches().count(), served.client.state().shapes().count()), (0, 0));
}

#[test]
fn a_command_that_is_missing_or_prints_text_is_waited_for_with_the_reason() {
    for (command, words) in
        [("./kamera", "exited with 127: /bin/sh: "), ("echo starting up; sleep 1000", "it wrote \"starting\"")]
    {
        start(&format!("[depth]\nsource = 'exec:{command}'"), &[]).await_status(Waiting, words);
    }
}

#[test]
fn a_missing_device_is_waited_for() {
    start("[infrared]\nsource = 'v4l2:video'\n[touch]\nsources = ['evdev:event']", &[])
        .await_status(Waiting, "is not plugged in");
    start("[infrared]\nsource = 'v4l2:frame'\n[touch]\nsources = ['evdev:frame']", &[])
        .await_status(Waiting, "is not that kind of device");
    let mut served = TestDaemon::start("[depth]\nsource = 'realsense'", |serve, folder| {
        _ = serve.env("TABLETIDE_REALSENSE", folder.join("none"))
    });
    served.await_status(Waiting, "none, which TABLETIDE_REALSENSE names");
}

#[test]
fn a_realsense_is_waited_for_then_reset_and_at_last_to_be_replugged() {
    let config = "[depth]\nsource = 'realsense'\nserial = '42'\npreset = 'Hand'\n[infrared]\nsource = 'realsense'\nemitter = false";
    let mut served = start(config, &["absent", "broken"]);
    served.await_status(Waiting, "no camera;  [2Jhere");
    fs::rename(served.folder.path().join("absent"), served.folder.path().join("later")).unwrap();
    served.await_status(Waiting, "unplug the camera and plug it in again");
    let mut arguments: Vec<String> = starts(&served).into_iter().map(|(_, arguments)| arguments).collect();
    arguments.dedup();
    let usual = "--depth --infrared --serial=42 --preset=hand --emitter=false";
    assert_eq!(arguments, [usual, &format!("{usual} --reset"), usual]);

    fs::rename(served.folder.path().join("later"), served.folder.path().join("absent")).unwrap();
    served.await_status(Waiting, "no camera");
    for mood in &["broken", "absent"] {
        fs::remove_file(served.folder.path().join(mood)).unwrap();
    }
    served.await_status(Live, "");
}

#[test]
fn restarts_leave_no_descriptor_thread_or_child_behind_and_nor_does_the_daemons_end() {
    let mut served = start(EXEC, &[]);
    let daemon = served.daemon.child.id();
    let mut restart = || {
        served.await_frames("depth", 12);
        let held = ["fd", "task"].map(|kind| fs::read_dir(format!("/proc/{daemon}/{kind}")).unwrap().count());
        signal_camera(&served, Signal::SIGKILL);
        served.await_status(Lost, "SIGKILL");
        release(&mut served);
        held
    };
    let held: Vec<_> = (0..20).map(|_| restart()).collect();
    assert_eq!(held, [held[0]; 20]);
    served.daemon.child.kill().unwrap();
    let is_alive = |id| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| !line.is_empty());
    let start = Instant::now();
    assert!(starts(&served).iter().take(20).all(|(id, _)| !Path::new(&format!("/proc/{id}")).exists()));
    while is_alive(running(&served)) {
        assert!(start.elapsed() < TIMEOUT);
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn what_a_command_has_started_ends_when_the_daemon_is_killed_even_if_it_hangs() {
    for command in ["./camera", "exec ./camera", "./camera | cat", "./camera; true"] {
        let mut served = start(&format!("[depth]\nsource = 'exec:{command}'"), &["held"]);
        wait_until(|| fs::read(served.folder.path().join("starts")).is_ok_and(|text| text.ends_with(b"\n")));
        served.daemon.child.kill().unwrap();
        wait_until(|| !fs::read(format!("/proc/{}/cmdline", running(&served))).is_ok_and(|line| !line.is_empty()));
    }
}

#[test]
fn a_realsense_that_has_streamed_is_asked_for_by_its_serial_number_which_is_saved_with_its_corners() {
    let corners = "corners_mm = [[-400, -300, 1000], [400, -300, 1000], [400, 300, 1000], [-400, 300, 1000]]";
    let mut served = start(&format!("[depth]\nsource = 'realsense'\n{corners}\n"), &["held"]);
    let frame = fs::read(served.folder.path().join("frame")).unwrap();
    write(&served.folder.path().join("frame"), &[Record::Serial("817612070540".into())]);
    let serial = fs::read(served.folder.path().join("frame")).unwrap();
    fs::write(served.folder.path().join("frame"), [serial, frame].concat()).unwrap();
    release(&mut served);
    signal_camera(&served, Signal::SIGKILL);
    served.await_status(Lost, "SIGKILL");
    release(&mut served);
    let arguments = Vec::from_iter(starts(&served).into_iter().map(|(_, arguments)| arguments));
    assert_eq!(arguments, ["--depth", "--depth --serial=817612070540"]);

    let file = served.folder.path().join("table.toml");
    wait_until(|| fs::read_to_string(&file).unwrap().contains("serial = \"817612070540\""));
    let said = tabletide(&format!("doctor --connect {}", served.url)).output().unwrap().stdout;
    assert!(String::from_utf8(said).is_ok_and(|said| said.contains("is live") && !said.contains("differ")));
}

/// Depth of 64 × 48 pixels.
fn depth(pixel: impl FnMut() -> u16) -> Record {
    let mut image = Image::new([64, 48]).unwrap();
    image.pixels_mut().fill_with(pixel);
    let lens = Lens { fx: 60.0, fy: 60.0, cx: 31.5, cy: 23.5, distortion: [0.0; 5] };
    Record::Depth(DepthImage::new(image, lens, 1.0).unwrap())
}

#[test]
fn a_camera_that_sticks_is_reported_and_started_again() {
    const STICKS: &str =
        "echo >> starts; for n in $(seq 20); do cat $n; sleep 0.03; done; while cat 20; do sleep 0.03; done";
    let mut served = TestDaemon::start(&format!("[depth]\nsource = 'exec:{STICKS}'"), |_, folder| {
        let mut random = fastrand::Rng::with_seed(1);
        for number in 1..=20 {
            write(&folder.join(number.to_string()), &[depth(|| random.u16(993..1008))]);
        }
    });
    served.await_status(Lost, "the camera repeats one image");
    served.await_status(Live, "");
    assert!(fs::read(served.folder.path().join("starts")).unwrap().len() > 1);
}

#[test]
fn a_depth_camera_that_gives_only_zeros_is_lost_until_it_sees_again() {
    let mut served = start(EXEC, &[]);
    served.await_frames("depth", 3);
    for (reading, state, words) in [(0, Lost, "gives no depth readings"), (1000, Live, "")] {
        write(&served.folder.path().join("next"), &[depth(|| reading)]);
        fs::rename(served.folder.path().join("next"), served.folder.path().join("frame")).unwrap();
        served.await_status(state, words);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_example_in_the_docs_feeds_the_daemon() {
    let mut served = TestDaemon::start("[depth]\nsource = 'exec:python3 camera.py'", |_, folder| {
        fs::copy(root().join("docs/camera.py"), folder.join("camera.py")).unwrap();
    });
    served.await_frames("depth", 5);
    assert!(served.client.state().heights().unwrap().cells().iter().all(|&tenths| tenths == 0));
}

#[test]
#[ignore = "needs tabletide-realsense, built beside the command"]
fn the_capture_process_plays_a_bag_as_a_camera_and_is_restarted_at_its_end() {
    let program = Path::new(env!("CARGO_BIN_EXE_tabletide")).with_file_name("tabletide-realsense");
    let script = format!(
        "#!/bin/sh\nexec {program:?} --playback {:?} \"$@\"",
        root().join("daemon/tests/samples/realsense-2.56.bag")
    );
    let config = "[depth]\nsource = 'realsense'\nmode = '64x48@15'\n[infrared]\nsource = 'realsense'";
    let mut served = TestDaemon::start(config, |serve, folder| {
        write_executable(&folder.join("camera"), &script);
        serve.env("TABLETIDE_REALSENSE", folder.join("camera"));
    });
    for _ in 0..2 {
        served.await_status(Live, "it has no mode 64x48@15, so 32x24@15 is used");
        served.await_status(Lost, "");
    }
    let listing = succeed(tabletide("devices").env("TABLETIDE_REALSENSE", served.folder.path().join("camera")));
    assert!(listing.contains("    depth: 32x24@15\n    infrared: 32x24@15\n"), "{listing}");
}
