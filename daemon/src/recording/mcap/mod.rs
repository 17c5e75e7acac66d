//! Our own recordings, in MCAP. docs/recording-format.md describes them.

mod container;
mod foxglove;
mod json;
mod packed;
mod reader;
mod topic;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use anyhow::{Context, Result};
use tabletide_input::{Input, Reading};
use tabletide_protocol::Sense;

use super::{Entry, Film, Keyframe, Reel, Shot, Shots};
use crate::config::Config;
pub(super) use container::has_magic;
use container::{Container, CutShort};
pub(crate) use packed::{Content, Packed};
use reader::Reader;
pub(crate) use writer::{KEYFRAME_EVERY_US, Writer};

/// The newest that is read, and the one that is written.
const FORMAT: u32 = 1;
/// The name of the metadata record, and its key for the version.
const LABEL: (&str, &str) = ("tabletide", "format");

/// A file whose beginning has been checked.
pub(super) struct Tape {
    path: PathBuf,
    pub format: u32,
    pub started_unix_us: u64,
    pub config: Config,
    flaw: OnceLock<String>,
    gaps_warning: Once,
}

impl Tape {
    pub fn open(path: &Path) -> Result<Self> {
        let (Reader { format, origin_us, .. }, Keyframe { config, .. }) = Reader::open(path)?;
        let (flaw, gaps_warning) = (OnceLock::new(), Once::new());
        Ok(Self { path: path.into(), format, started_unix_us: origin_us, config, flaw, gaps_warning })
    }

    pub fn flaw(&self) -> Option<&str> {
        self.flaw.get().map(String::as_str)
    }

    pub fn duration_us(&self) -> Option<u64> {
        let mut container = Container::open(&self.path).ok()?;
        let last = std::iter::from_fn(|| container.next_chunk().ok()).last()?;
        (last.end_ns / 1000).checked_sub(self.started_unix_us)
    }

    /// The last keyframe up to a time, and what follows it. That ends at a flaw, with a warning.
    pub fn read_from(&self, time_us: u64) -> Result<(Keyframe, impl Iterator<Item = Entry>)> {
        let skipped = (time_us > 0).then(|| Reader::open_at(&self.path, time_us));
        // If the keyframe there is damaged, the good part may still reach the time.
        let (mut reader, keyframe) = skipped.and_then(Result::ok).map_or_else(|| Reader::open(&self.path), Ok)?;
        let (name, mut reached_us) = (self.path.display(), keyframe.time_us);
        let entries = std::iter::from_fn(move || {
            let entry = reader.next().inspect_err(|error| self.report(error, reached_us)).ok()??;
            if let Entry::LeftOut { .. } = entry {
                self.gaps_warning
                    .call_once(|| tracing::warn!("{name} has gaps: inputs were left out as it was recorded"));
            }
            reached_us = reached_us.max(entry.time_us());
            Some(entry)
        });
        Ok((keyframe, entries.fuse()))
    }

    fn report(&self, error: &anyhow::Error, reached_us: u64) {
        self.flaw.get_or_init(|| {
            let flaw = describe(error);
            tracing::warn!(
                "{} {flaw}; only its first {:.2} s can be read",
                self.path.display(),
                reached_us as f64 / 1e6
            );
            flaw
        });
    }
}

fn describe(error: &anyhow::Error) -> String {
    if error.is::<CutShort>() {
        return "is cut short, as by a crash or a full disk".into();
    }
    format!("is damaged ({})", crate::one_line::one_line(&format!("{error:#}")))
}

/// One camera's images, without what had been learned.
struct Images(Tape, Sense);

pub(super) fn open_reel(path: &Path, sense: Sense) -> Result<Reel> {
    let images = Images(Tape::open(path)?, sense);
    let stamps_s: Vec<f64> = images.shots().take(31).filter_map(|shot| shot.ok()?.stamp_s).collect();
    let mut periods_s: Vec<f64> = stamps_s.windows(2).map(|pair| pair[1] - pair[0]).collect();
    periods_s.sort_by(f64::total_cmp);
    let period_s =
        periods_s.get(periods_s.len() / 2).with_context(|| format!("{} has too few frames", path.display()))?;
    Ok(Reel { fps: period_s.recip().round().clamp(1.0, 1000.0), frames: None, film: Box::new(images) })
}

impl Film for Images {
    fn shots(&self) -> Shots<'_> {
        let shot = |entry| match entry {
            Entry::Input {
                sensor,
                input: Input { time_us, reading: reading @ (Reading::Depth(_) | Reading::Infrared(_)) },
            } if self.0.config.sensors[sensor].sensor.sense() == self.1 => {
                Some(Ok(Shot { stamp_s: Some(time_us as f64 / 1e6), reading }))
            }
            _ => None,
        };
        match self.0.read_from(0) {
            Ok((_, entries)) => Box::new(entries.filter_map(shot)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }
}
