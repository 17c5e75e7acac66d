//! Samples each sensor once a second: its rate, its image quality, and whether its camera has moved.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tabletide_calibration::{EdgeMap, Landmarks, depth_shift_mm, find_sandbox};
use tabletide_config::{Config, References};
use tabletide_input::{InfraredImage, Reading, one_line};
use tabletide_protocol::{Sense, ring};
use tabletide_sensing::{DepthCorners, Sensor, median};

use super::noise::NoiseEstimator;
use super::worker::SensorWorker;
use crate::images;
use crate::lock::lock;
use crate::overview::SensorMetrics;
use crate::sources::SensorInput;
use crate::threads::Shutdown;

const SAMPLE_INTERVAL: Duration = Duration::from_secs(1);
const FRAMES_PER_SAMPLE: usize = 3;
/// Only every fifth sample is checked for a movement.
const SAMPLES_PER_CHECK: u64 = 5;
/// Finding the sandbox costs as much as a hundred frames. While its landmarks stay, that is done about once a minute.
const MAX_QUICK_CHECKS: u32 = 12;
/// This is less than a degree, from a metre away. People at the table make the walls seem to move by up to half of it.
const MOVED_MM: f32 = 12.0;
/// So many checks in a row must agree, since a person can stand in the way for a moment.
const CHECKS_TO_AGREE: u32 = 3;
/// The box is out of view if so many checks in a row miss it, which take half a minute.
const CHECKS_TO_LOSE_BOX: u32 = 5;
/// Digging in the overlap makes two cameras disagree for a moment, but not for so many samples in a row.
const SAMPLES_TO_MISPLACE: u32 = 5;
const LOST_BOX: &str = "the camera does not see the box: take the cover off, or aim the camera at the box again";
const SAMPLE_STRIDE_PX: usize = 5;

/// What a camera saw when it was calibrated, or else at the first check.
enum Baseline {
    Walls(DepthCorners),
    Glass(EdgeMap),
}

/// Notices that a camera has been moved.
struct MovementDetector {
    /// The baseline holds only for these settings and references.
    sensor: Sensor,
    references: References,
    baseline: Option<Baseline>,
    /// What the camera saw when the walls were last found, and how many checks have relied on that since.
    landmarks: Option<(Landmarks, u32)>,
    moved_mm: Option<f32>,
    /// How many checks in a row have disagreed with `moved_mm`. Meanwhile every sample is checked.
    disagreements: u32,
    /// How many checks in a row have missed the walls.
    misses: u32,
    /// For how many samples in a row the camera has disagreed with the others.
    misplaced: u32,
}

/// Returns when the daemon stops. `config` gives the config that is in effect.
pub(super) fn run(worker: &SensorWorker, index: usize, shutdown: &Shutdown, config: impl Fn() -> Config) {
    let mut detector = MovementDetector::new(&config(), index);
    let mut counted_at = Instant::now();
    let mut counted = 0;
    for sample in (0..).take_while(|_| shutdown.sleep(SAMPLE_INTERVAL)) {
        let frames = worker.next_images(if worker.sense() == Sense::Touch { 0 } else { FRAMES_PER_SAMPLE });
        let config = config();
        if config.sensors[index].sensor != detector.sensor || config.references != detector.references {
            detector = MovementDetector::new(&config, index);
        }
        // One of several depth cameras sees too few walls. If it moves, it disagrees with the others instead.
        let sees_walls = worker.sense() != Sense::Depth || config.indices_of(Sense::Depth).len() == 1;
        if detector.sensor.is_calibrated()
            && sees_walls
            && !worker.is_paused()
            && (sample % SAMPLES_PER_CHECK == 0 || detector.disagreements > 0)
        {
            detector.check(&frames, config.initial_table().size_mm[0]);
        }
        detector.misplaced = if worker.is_misplaced() { detector.misplaced + 1 } else { 0 };
        let has_lost_box = detector.misses >= CHECKS_TO_LOSE_BOX;
        let warning = match detector.moved_mm {
            _ if has_lost_box => LOST_BOX.into(),
            Some(mm) => format!(
                "the camera has moved by about {mm:.0} mm: calibrate it again, unless the table does so by itself"
            ),
            None => lock(&worker.counters().notice).clone(),
        };
        worker.set_warning(&warning);
        let old_walls = if let Some(Baseline::Walls(walls)) = detector.baseline { Some(walls) } else { None };
        *lock(&worker.counters().walls) = old_walls;
        let has_moved =
            (detector.moved_mm.is_some() && detector.misses == 0) || detector.misplaced >= SAMPLES_TO_MISPLACE;
        worker.counters().has_moved.store(has_moved, Ordering::Relaxed);

        let now = Instant::now();
        let processed = worker.counters().processed.get();
        let rate_hz = (processed - counted) as f32 / (now - counted_at).as_secs_f32();
        counted_at = now;
        counted = processed;
        let metrics = SensorMetrics {
            rate_hz: Some(rate_hz),
            moved_mm: detector.moved_mm,
            has_lost_box,
            trackers: worker.tracker_names().iter().map(|name| one_line(name)).collect(),
            ..quality(&frames, &detector.sensor)
        };
        *lock(&worker.counters().metrics) = metrics;
    }
}

impl MovementDetector {
    fn new(config: &Config, index: usize) -> Self {
        let sensor = config.sensors[index].sensor.clone();
        let references = config.references.clone();
        let baseline = match sensor.sense() {
            Sense::Depth => references.walls.map(Baseline::Walls),
            _ => config.background(index).map(EdgeMap::of).map(Baseline::Glass),
        };
        Self {
            sensor,
            references,
            baseline,
            landmarks: None,
            moved_mm: None,
            disagreements: 0,
            misses: 0,
            misplaced: 0,
        }
    }

    fn check(&mut self, frames: &[Reading], width_mm: f32) {
        if let Some((landmarks, quick_checks)) = self.landmarks.take()
            && quick_checks < MAX_QUICK_CHECKS
            && matches!(frames.last(), Some(Reading::Depth(depth)) if landmarks.are_in_place(depth))
        {
            self.landmarks = Some((landmarks, quick_checks + 1));
            return;
        }
        let depth = images::median_depth(frames);
        let walls = depth.as_ref().and_then(|depth| find_sandbox(depth).ok()).map(|found| found.corners);
        let glass = || Some(Baseline::Glass(EdgeMap::of(&images::median_infrared(frames)?)));
        let seen = walls.map(Baseline::Walls).or_else(glass);
        let shift_mm = match (&self.baseline, &seen) {
            (Some(Baseline::Walls(then)), Some(Baseline::Walls(now))) => depth_shift_mm(then, now),
            (Some(Baseline::Glass(then)), Some(Baseline::Glass(now))) => {
                then.shift_to(now).map(|share| share * width_mm)
            }
            _ => None,
        };
        if matches!(self.baseline, Some(Baseline::Walls(_))) && !frames.is_empty() {
            self.misses = if shift_mm.is_some() { 0 } else { self.misses + 1 };
        }
        self.baseline = self.baseline.take().or(seen);
        let disagrees = shift_mm.is_some_and(|mm| (mm > MOVED_MM) != self.moved_mm.is_some());
        self.disagreements = if disagrees { self.disagreements + 1 } else { 0 };
        if self.disagreements >= CHECKS_TO_AGREE {
            self.moved_mm = shift_mm.filter(|&mm| mm > MOVED_MM);
            self.disagreements = 0;
        }
        if self.disagreements == 0 && self.misses == 0 {
            self.landmarks = walls.zip(depth).map(|(walls, depth)| (Landmarks::around(&walls, &depth), 0));
        }
    }
}

fn quality(frames: &[Reading], sensor: &Sensor) -> SensorMetrics {
    let mut noise = NoiseEstimator::default();
    for frame in frames {
        noise.add_frame(frame);
    }
    let Some(frame) = frames.last() else { return SensorMetrics::default() };
    let Some((size, corners)) = images::size_and_corners(frame, sensor) else { return SensorMetrics::default() };
    let pixels = (0..size[1])
        .step_by(SAMPLE_STRIDE_PX)
        .flat_map(|y| (0..size[0]).step_by(SAMPLE_STRIDE_PX).map(move |x| [x, y]));
    let on_table =
        pixels.filter(|pixel| ring::contains(&corners, pixel.map(|part| part as f32))).map(|[x, y]| y * size[0] + x);
    let (mut levels, unit): (Vec<f32>, f32) = match frame {
        Reading::Depth(depth) => (on_table.map(|index| depth.image.pixels()[index].into()).collect(), depth.unit_mm),
        Reading::Infrared(InfraredImage::Eight(image)) => {
            (on_table.map(|index| image.pixels()[index].into()).collect(), 1.0)
        }
        Reading::Infrared(InfraredImage::Sixteen(image)) => {
            (on_table.map(|index| image.pixels()[index].into()).collect(), 255.0 / images::white_level(image))
        }
        _ => return SensorMetrics::default(),
    };
    let is_depth = sensor.sense() == Sense::Depth;
    let lost = levels.iter().filter(|&&level| if is_depth { level == 0.0 } else { level * unit >= 254.0 }).count();
    SensorMetrics {
        noise: noise.deviation().map(|counts| counts as f32 * unit),
        lost_share: (!levels.is_empty()).then(|| lost as f32 / levels.len() as f32),
        brightness: median(&mut levels).filter(|_| !is_depth).map(|level| level * unit),
        image_px: Some(size),
        ..SensorMetrics::default()
    }
}
