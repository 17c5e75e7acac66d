//! Runs the simulator in real time, playing by itself until a client steers it.

use std::collections::VecDeque;
use std::sync::mpsc;

use anyhow::{Result, bail};
use glam::{Vec2, Vec3};
use tabletide_input::{Image, Input, Reading};
use tabletide_protocol::Steer;
use tabletide_sensing::{DepthCorners, ImageCorners, Objects, Sensor};
use tabletide_simulator::{Glass, GlassSetup, Mark, Sand, Sandbox, SandboxSetup, Station};

use crate::sources::source::Source;
use crate::sources::steering::SimulatorCommand;
use tabletide_config::{Config, SensorConfig};

/// The size of a table with several cameras, unless the config gives another.
pub(super) const LONG_TABLE_MM: [f32; 2] = [1800.0, 750.0];
const SANDBOX_FPS: u64 = 30;
const GLASS_FPS: u64 = 60;
/// Requests beyond this many between two frames are dropped.
const STEERING_QUEUE: usize = 256;
/// The uncalibrated glass has a wide lens, so that calibration has a distortion to fit.
const BARREL: [f32; 5] = [-0.18, 0.03, 0.0, 0.0, 0.0];
const PICTURE_DELAY_FRAMES: usize = 2;
const LOW_DISC_MM: f32 = 70.0;
const HIGH_DISC_MM: f32 = 300.0;
/// The toys appear only after the engine has learned the empty glass.
const EMPTY_AT_FIRST_S: f32 = 0.5;
/// The glass stays clear this long, which is enough to capture the background.
const CLEARED_S: f32 = 30.0;

/// Steps one camera's simulator by some seconds, after the commands, and gives its next image. If the last argument is true, it
/// also gives the visible picture, if it has one.
type Camera = Box<dyn FnMut(&[SimulatorCommand], f32, bool) -> (Reading, Option<Image<u8>>) + Send>;

/// A simulated camera supplies its own corners, unless it is `uncalibrated` or the config has corners. Several cameras
/// stand in a row, and each has a simulator of its own, which are all kept in step.
pub(super) fn open(table: &str, sensors: &mut [SensorConfig], config: &mut Config) -> Result<Source> {
    let is_known = table != "uncalibrated";
    let count = sensors.len();
    // What a calibration measures must not resize the box.
    let table_mm = config.initial_table().size_mm;
    config.simulated_size_mm = config.simulated_size_mm.or(is_known.then_some(table_mm));
    let size_mm =
        config.simulated_size_mm.unwrap_or(if count > 1 { LONG_TABLE_MM } else { SandboxSetup::default().size_mm });
    config.table.size_mm = config.table.size_mm.or(is_known.then_some(size_mm));
    let mut fps = SANDBOX_FPS;
    let mut cameras = Vec::new();
    for (index, sensor) in sensors.iter_mut().enumerate() {
        let station = Station { index, count };
        sensor.source_has_corners = is_known;
        cameras.push(match &mut sensor.sensor {
            Sensor::Depth(settings) if matches!(table, "" | "long") || !is_known => {
                let sandbox = Sandbox::new(SandboxSetup { size_mm, station, ..SandboxSetup::default() })?;
                if is_known {
                    config.table.floor_mm.get_or_insert(Sand::FLOOR_MM);
                    settings.corners.get_or_insert(DepthCorners::new(sandbox.corners_mm())?);
                }
                over_sand(sandbox)
            }
            Sensor::Infrared(settings) if matches!(table, "" | "glass") || !is_known => {
                let glass = Glass::new(GlassSetup {
                    size_mm,
                    station,
                    is_front_lit: settings.objects == Objects::Dark,
                    distortion: if is_known { [0.0; 5] } else { BARREL },
                    ..GlassSetup::default()
                })?;
                if is_known {
                    settings.corners.get_or_insert(ImageCorners::new(glass.corners_px())?);
                }
                fps = GLASS_FPS;
                under_glass(glass, size_mm, table_mm, is_known)
            }
            _ => bail!("simulator:{table} has no such camera\n  use \"simulator\" or \"simulator:uncalibrated\""),
        });
    }
    Ok(in_real_time(fps, cameras))
}

fn over_sand(mut sandbox: Sandbox) -> Camera {
    sandbox.hands.play_when_idle(1);
    let black = Image::new([1, 1]).expect("one pixel is an image");
    let mut shown = None;
    let mut late_pictures = VecDeque::new();
    Box::new(move |commands, seconds, wants_picture| {
        for command in commands {
            match *command {
                SimulatorCommand::Hand(steer) => sandbox.hands.steer(steer),
                SimulatorCommand::Disc(target) => {
                    sandbox.disc = target.map(|(place, is_high)| disc_on(&sandbox, place.into(), is_high))
                }
                SimulatorCommand::Project(ref picture) => shown.clone_from(picture),
                SimulatorCommand::ClearGlass | SimulatorCommand::TableSize(_) => {}
            }
        }
        if wants_picture {
            sandbox.hands.pause_play();
        }
        sandbox.step(seconds);
        let depth = sandbox.capture();
        late_pictures
            .push_back(wants_picture.then(|| sandbox.film(&sandbox.projector(), shown.as_ref().unwrap_or(&black))));
        let picture = (late_pictures.len() > PICTURE_DELAY_FRAMES).then(|| late_pictures.pop_front().flatten());
        (Reading::Depth(depth), picture.flatten())
    })
}

/// `size_mm` is the glass's true size, and `table_mm` the one that clients are told.
fn under_glass(mut glass: Glass, size_mm: [f32; 2], mut table_mm: [f32; 2], has_toys: bool) -> Camera {
    glass.hands.play_when_idle(1);
    let mut clock_s = 0.0;
    let mut cleared_s = 0.0;
    Box::new(move |commands, seconds, _| {
        for command in commands {
            match *command {
                SimulatorCommand::Hand(steer) => {
                    let position = Vec2::from(steer.position) * (Vec2::from(size_mm) / Vec2::from(table_mm));
                    glass.hands.steer(Steer { position: position.into(), ..steer });
                }
                SimulatorCommand::ClearGlass => cleared_s = CLEARED_S,
                SimulatorCommand::TableSize(new_mm) => table_mm = new_mm,
                SimulatorCommand::Project(ref picture) => glass.projected.clone_from(picture),
                SimulatorCommand::Disc(_) => {}
            }
        }
        if glass.projected.is_some() {
            glass.hands.pause_play();
        }
        glass.step(seconds);
        clock_s += seconds;
        if cleared_s > 0.0 {
            cleared_s -= seconds;
            glass.marks.clear();
            glass.hands.pause_play();
        } else if has_toys && glass.marks.is_empty() && clock_s > EMPTY_AT_FIRST_S {
            glass.marks = toys(size_mm);
        }
        (Reading::Infrared(glass.capture()), None)
    })
}

fn disc_on(sandbox: &Sandbox, place: Vec2, is_high: bool) -> Vec3 {
    let lit_at = |height_mm| sandbox.projector().lit_point(place, height_mm);
    let around =
        Vec2::AXES.into_iter().flat_map(|axis| [-90.0, 0.0, 90.0].map(|mm| lit_at(100.0).truncate() + axis * mm));
    let sand_mm = around.map(|point| sandbox.sand.height_at(point.into())).fold(f32::MIN, f32::max);
    lit_at(if is_high { HIGH_DISC_MM } else { sand_mm + LOW_DISC_MM })
}

/// A ring and a bar, by the long sides, where the hands leave them alone.
fn toys([width, height]: [f32; 2]) -> Vec<Mark> {
    let ring = Mark { hollow_mm: 30.0, ..Mark::disc([0.38 * width, 0.11 * height], 55.0) };
    vec![ring, Mark::bar([0.55 * width, 0.93 * height], [0.66 * width, 0.89 * height], 20.0)]
}

fn in_real_time(fps: u64, mut cameras: Vec<Camera>) -> Source {
    let (steering, steers) = mpsc::sync_channel(STEERING_QUEUE);
    let source = Source::new(move |feed| {
        let mut due_us = 0;
        while feed.sleep_until(due_us) {
            let commands: Vec<SimulatorCommand> = steers.try_iter().collect();
            for (camera, sensor) in cameras.iter_mut().zip(&feed.sensors) {
                let (reading, picture) = camera(&commands, 1.0 / fps as f32, sensor.wants_picture());
                sensor.deliver(Input { time_us: feed.now_us(), reading });
                if let Some(picture) = picture {
                    sensor.deliver_picture(picture);
                }
            }
            due_us = feed.now_us().max(due_us + 1_000_000 / fps);
        }
    });
    Source { steering: Some(steering), ..source }
}
