//! The daemon, a client of it, and this same program as its camera.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tabletide_input::pipe::{Record, Writer};
use tabletide_input::{DepthImage, Image};
use tabletide_protocol::{Client, Event, Message};
use tabletide_simulator::{Sandbox, SandboxSetup};

const PERIOD: Duration = Duration::from_micros(33_333);
const LOOP_FRAMES: usize = 60;
/// The sand settles during these, and the monitor finds the box.
const WARM_UP_FRAMES: u32 = 200;
/// More than a minute, because the monitor looks for the box again so often.
const FRAMES: u32 = 2100;

/// The simulator is slow, so its frames are made beforehand, and played to and fro. Each is then copied out of a buffer,
/// as a vendor's frame is.
pub fn camera(scene: &str) -> Result<()> {
    let mut sandbox = Sandbox::new(SandboxSetup::default())?;
    let empty = sandbox.capture();
    if scene == "busy" {
        sandbox.hands.play_when_idle(1);
    }
    for _ in 0..2 * LOOP_FRAMES {
        sandbox.step(PERIOD.as_secs_f32());
    }
    let buffers = Vec::from_iter((0..LOOP_FRAMES).map(|_| {
        sandbox.step(PERIOD.as_secs_f32());
        Vec::from_iter(sandbox.capture().image.pixels().iter().flat_map(|depth| depth.to_le_bytes()))
    }));
    fs::write("camera.pid", std::process::id().to_string())?;
    let mut pipe = Writer::new(fs::File::create("/dev/stdout")?)?;
    pipe.write(&Record::Depth(empty.clone()))?;
    for index in (1..LOOP_FRAMES).chain((0..LOOP_FRAMES - 1).rev()).cycle() {
        std::thread::sleep(PERIOD);
        let image = Image::from_rows(empty.image.size(), 0, &buffers[index], u16::from_le_bytes)?;
        pipe.write(&Record::Depth(DepthImage { image, ..empty }))?;
    }
    Ok(())
}

pub fn measure_all() -> Result<()> {
    println!("Processor ms a frame     all  capture   pipe  engine  monitor  recorder  others  beside a bare pipe");
    let bare_ms = bare_pipe()?;
    println!("{:20} {bare_ms:7.2}", "bare pipe");
    for (name, scene, flags) in
        [("idle", "idle", ""), ("busy", "busy", ""), ("busy, keeping 30 s", "busy", "--keep-last")]
    {
        let (capture_ms, threads) = daemon(scene, flags)?;
        let daemon_ms: f64 = threads.values().sum();
        let parts = ["source", "worker", "monitor", "record"]
            .map(|kind| threads.iter().filter(|(name, _)| name.starts_with(kind)).map(|(_, ms)| ms).sum::<f64>());
        let [pipe, engine, monitor, recorder] = parts;
        let others = daemon_ms - parts.iter().sum::<f64>();
        let all = capture_ms + daemon_ms;
        println!(
            "{name:20} {all:7.2} {capture_ms:8.2} {pipe:6.2} {engine:7.2} {monitor:8.2} {recorder:9.2} {others:7.2} {:6.1} times as long",
            all / bare_ms
        );
    }
    Ok(())
}

/// The same camera, whose frames are read and dropped.
fn bare_pipe() -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let mut camera = Command::new(std::env::current_exe()?);
    camera.args(["camera", "idle"]).current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut camera = camera.spawn()?;
    let mut cat =
        Command::new("cat").stdin(camera.stdout.take().context("no output")?).stdout(Stdio::null()).spawn()?;
    while camera_id(folder.path()).is_err() {
        ensure!(camera.try_wait()?.is_none(), "the camera has ended");
        std::thread::sleep(PERIOD);
    }
    let used_ms = || anyhow::Ok(thread_ms(camera.id())?.values().chain(thread_ms(cat.id())?.values()).sum::<f64>());
    let before_ms = used_ms()?;
    let start = Instant::now();
    std::thread::sleep(PERIOD * WARM_UP_FRAMES);
    let frame_ms = (used_ms()? - before_ms) / start.elapsed().div_duration_f64(PERIOD);
    camera.kill()?;
    camera.wait()?;
    cat.wait()?;
    Ok(frame_ms)
}

/// The time for a frame in the capture process, and in the daemon's threads by their names.
fn daemon(scene: &str, flags: &str) -> Result<(f64, BTreeMap<String, f64>)> {
    let folder = tempfile::tempdir()?;
    let corners = Sandbox::new(SandboxSetup::default())?.corners_mm();
    let source = format!("exec:exec {:?} camera {scene}", std::env::current_exe()?);
    let table = "table = { size_mm = [1000, 750], grid = [400, 300] }";
    fs::write(
        folder.path().join("table.toml"),
        format!("{table}\n[depth]\nsource = {source:?}\ncorners_mm = {corners:?}"),
    )?;
    let mut serve = Command::new(env!("CARGO_BIN_EXE_tabletide"));
    serve.args(format!("serve --as-child --listen 127.0.0.1:0 --config table.toml {flags}").split_whitespace());
    let mut daemon = serve.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let url = BufReader::new(daemon.stdout.take().context("no output")?).lines().next().context("no URL")??;
    let mut client = Client::connect(&url)?;
    await_frames(&mut client, WARM_UP_FRAMES)?;

    let capture_ms = || anyhow::Ok(thread_ms(camera_id(folder.path())?)?.values().sum::<f64>());
    let capture_before = capture_ms()?;
    let before = thread_ms(daemon.id())?;
    await_frames(&mut client, FRAMES)?;
    let capture_ms = (capture_ms()? - capture_before) / f64::from(FRAMES);
    let mut threads = thread_ms(daemon.id())?;
    for (name, ms) in &mut threads {
        *ms = (*ms - before.get(name).unwrap_or(&0.0)).max(0.0) / f64::from(FRAMES);
    }
    drop(daemon.stdin.take());
    ensure!(daemon.wait()?.success(), "the daemon failed");
    Ok((capture_ms, threads))
}

fn camera_id(folder: &Path) -> Result<u32> {
    Ok(fs::read_to_string(folder.join("camera.pid"))?.parse()?)
}

/// How long the threads of a process have run, by their names.
fn thread_ms(process: u32) -> Result<BTreeMap<String, f64>> {
    let mut times = BTreeMap::new();
    for task in fs::read_dir(format!("/proc/{process}/task"))? {
        let task = task?.path();
        let ns: f64 = fs::read_to_string(task.join("schedstat"))?.split(' ').next().unwrap_or_default().parse()?;
        *times.entry(fs::read_to_string(task.join("comm"))?).or_default() += ns / 1e6;
    }
    Ok(times)
}

fn await_frames(client: &mut Client, count: u32) -> Result<()> {
    let mut frames = 0;
    while frames < count {
        let events = client.wait(Duration::from_secs(20));
        ensure!(!events.is_empty(), "the daemon has fallen silent");
        frames += events.iter().filter(|event| matches!(event, Event::Message(Message::Shapes(_)))).count() as u32;
    }
    Ok(())
}
