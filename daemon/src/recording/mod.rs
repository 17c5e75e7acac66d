//! Recordings of a camera: a folder of PNGs, a RealSense file, or a video.

mod folder;
mod picture;
mod realsense;
mod video;

use std::path::Path;

use anyhow::{Context, Result, bail};
use tabletide_input::{Input, Reading};
use tabletide_protocol::Sense;

use crate::config::Config;

const WHAT: &str =
    "a recording is a folder with camera.toml, a RealSense .bag or .db3, or a video such as .mp4 or .avi";
/// A longer leap of a camera's clock is a pause in the recording, or the clock wrapping round.
const LONGEST_GAP_S: f64 = 1.0;

/// A recording, with the settings that it is to be processed with.
pub struct Recording {
    /// Its sensors are the recording's cameras, in the order of `reels`.
    pub config: Config,
    pub reels: Vec<Reel>,
}

/// One camera's frames.
pub struct Reel {
    fps: f64,
    /// How many there are, which a video does not tell.
    pub frames: Option<usize>,
    film: Box<dyn Film>,
}

/// A kind of file.
trait Film: Send {
    fn shots(&self) -> Shots<'_>;
}

type Shots<'a> = Box<dyn Iterator<Item = Result<Shot>> + 'a>;

struct Shot {
    /// On the camera's clock, which tells where it dropped frames.
    stamp_s: Option<f64>,
    reading: Reading,
}

impl Recording {
    pub fn open(path: &Path, mut config: Config) -> Result<Self> {
        config.sensors.retain(|each| each.sensor.sense() != Sense::Touch);
        let senses = senses(path)?;
        config.use_cameras(&senses, &path.display().to_string())?;
        let reels = config.sensors.iter().map(|each| Reel::open(path, each.sensor.sense())).collect::<Result<_>>()?;
        Ok(Self { config, reels })
    }
}

enum Kind {
    Folder,
    RealSense,
    Video,
}

fn kind(path: &Path) -> Result<Kind> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        _ if path.is_dir() => Kind::Folder,
        _ if !path.exists() => bail!("there is no folder or file {}\n  {WHAT}", path.display()),
        _ if path.starts_with("/dev") && !path.is_file() => {
            bail!("{0} is a device\n  in the config, write source = \"v4l2:{0}\"", path.display())
        }
        "bag" | "db3" => Kind::RealSense,
        other if video::EXTENSIONS.contains(&other) => Kind::Video,
        _ => bail!("{} is not a recording\n  {WHAT}", path.display()),
    })
}

/// The kinds of camera that a recording has.
pub(crate) fn senses(path: &Path) -> Result<Vec<Sense>> {
    match kind(path)? {
        Kind::Folder => folder::senses(path),
        Kind::RealSense => realsense::senses(path).with_context(|| path.display().to_string()),
        Kind::Video => Ok(vec![Sense::Infrared]),
    }
}

impl Reel {
    pub(crate) fn open(path: &Path, sense: Sense) -> Result<Self> {
        if !senses(path)?.contains(&sense) {
            let name = if sense == Sense::Depth { "depth" } else { "infrared" };
            bail!("{} has no {name} images\n  choose another source, or remove the [{name}] section", path.display());
        }
        match kind(path)? {
            Kind::Folder => folder::open(path, sense),
            Kind::RealSense => realsense::open(path, sense).with_context(|| path.display().to_string()),
            Kind::Video => video::open(path),
        }
    }

    /// Frame n is at n / fps, where frames that the camera dropped are counted too. Each is read when it is asked for.
    pub fn inputs(&self) -> impl Iterator<Item = Result<Input>> {
        self.numbered().map(|(frame, reading)| Ok(Input { time_us: self.time_us(frame), reading: reading? }))
    }

    pub(crate) fn numbered(&self) -> impl Iterator<Item = (u64, Result<Reading>)> {
        let mut counter = FrameCounter { fps: self.fps, next: 0, last: None };
        self.film.shots().map(move |shot| {
            (counter.count(shot.as_ref().ok().and_then(|shot| shot.stamp_s)), shot.map(|shot| shot.reading))
        })
    }

    pub(crate) fn time_us(&self, frame: u64) -> u64 {
        (frame as f64 * 1e6 / self.fps).round() as u64
    }

    pub(crate) fn frame_at(&self, time_us: u64) -> u64 {
        (time_us as f64 * self.fps / 1e6) as u64
    }
}

/// Numbers frames by the camera's clock.
struct FrameCounter {
    fps: f64,
    next: u64,
    /// The last stamp, and where it lay among the frames. That is not rounded, or jitter would add up.
    last: Option<(f64, f64)>,
}

impl FrameCounter {
    fn count(&mut self, stamp_s: Option<f64>) -> u64 {
        let place = match (stamp_s, self.last) {
            (Some(now_s), Some((last_s, place))) if (0.0..=LONGEST_GAP_S).contains(&(now_s - last_s)) => {
                place + (now_s - last_s) * self.fps
            }
            _ => self.next as f64,
        };
        // A frame is late far more often than early.
        let frame = self.next.max((place + 0.25) as u64);
        (self.next, self.last) = (frame + 1, stamp_s.map(|stamp_s| (stamp_s, place)));
        frame
    }
}

#[test]
fn late_frames_do_not_stretch_a_recording_but_dropped_ones_are_counted() {
    let mut counter = FrameCounter { fps: 10.0, next: 0, last: None };
    let stamps_s = [5.0, 5.16, 5.2, 5.36, 5.4, 5.69, 900.0];
    assert_eq!(stamps_s.map(|stamp_s| counter.count(Some(stamp_s))), [0, 1, 2, 3, 4, 7, 8]);
}
