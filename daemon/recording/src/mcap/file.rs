//! An MCAP recording that is open for reading, and what has been found wrong with it so far.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use anyhow::{Context, Result};
use tabletide_engine::{Entry, Keyframe, Settings};
use tabletide_input::{Input, Reading};

use super::container::Container;
use super::reader::{Reader, describe};
use crate::frames::{CameraFrames, FrameReader, StampedFrame, StampedFrames};

/// A file whose beginning has been checked.
pub(crate) struct McapFile {
    path: PathBuf,
    pub format: u32,
    pub started_unix_us: u64,
    pub settings: Settings,
    /// The first damage that reading has skipped.
    damage: OnceLock<String>,
    early_end: OnceLock<String>,
    gaps_warning: Once,
}

impl McapFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (Reader { format, origin_us, .. }, Keyframe { settings, .. }) = Reader::open(path)?;
        let damage = OnceLock::new();
        let early_end = OnceLock::new();
        let gaps_warning = Once::new();
        Ok(Self { path: path.into(), format, started_unix_us: origin_us, settings, damage, early_end, gaps_warning })
    }

    pub fn damage(&self) -> Option<String> {
        match (self.damage.get(), self.early_end.get()) {
            (Some(damage), Some(end)) => Some(format!("{damage}, and {end}")),
            (damage, end) => damage.or(end).cloned(),
        }
    }

    pub fn has_additions(&self) -> bool {
        Container::open(&self.path).is_ok_and(|mut container| container.has_additions())
    }

    pub fn duration_us(&self) -> Option<u64> {
        let mut container = Container::open(&self.path).ok()?;
        let last = std::iter::from_fn(|| container.next_chunk().ok()).last()?;
        (last.end_ns / 1000).checked_sub(self.started_unix_us)
    }

    /// The last keyframe at or before `time_us`, and the entries after it. Damage and an early end are logged as
    /// warnings.
    pub fn read_from(&self, time_us: u64) -> Result<(Keyframe, impl Iterator<Item = Entry>)> {
        let skipped = (time_us > 0).then(|| Reader::open_at(&self.path, time_us));
        // If that keyframe is damaged, reading from the start may still reach the time.
        let (mut reader, keyframe) = skipped.and_then(Result::ok).map_or_else(|| Reader::open(&self.path), Ok)?;
        let entries = std::iter::from_fn(move || {
            let next = reader.next();
            self.report(&reader, &next);
            next.ok()?
        });
        Ok((keyframe, entries.fuse()))
    }

    /// Logs each kind of problem once.
    fn report(&self, reader: &Reader, next: &Result<Option<Entry>>) {
        let name = self.path.display();
        let reached_s = reader.reached_us as f64 / 1e6;
        if let Some(error) = reader.damage() {
            self.damage.get_or_init(|| {
                tracing::warn!("{name} {} at {reached_s:.2} s; what is damaged is left out", describe(error));
                describe(error)
            });
        } else if let Ok(Some(Entry::LeftOut { .. })) = next {
            self.gaps_warning.call_once(|| tracing::warn!("{name} has gaps: inputs were left out as it was made"));
        }
        if let Err(error) = next {
            self.early_end.get_or_init(|| {
                tracing::warn!("{name} {}; only its first {reached_s:.2} s can be read", describe(error));
                describe(error)
            });
        }
    }
}

/// The images of one of the file's cameras, without the keyframes.
struct Images(McapFile, String);

pub(crate) fn open_camera(path: &Path, name: &str) -> Result<CameraFrames> {
    let images = Images(McapFile::open(path)?, name.into());
    let stamps_s: Vec<f64> = images.frames().take(31).filter_map(|stamped| stamped.ok()?.stamp_s).collect();
    let mut periods_s: Vec<f64> = stamps_s.windows(2).map(|pair| pair[1] - pair[0]).collect();
    periods_s.sort_by(f64::total_cmp);
    let period_s =
        periods_s.get(periods_s.len() / 2).with_context(|| format!("{} has too few frames", path.display()))?;
    Ok(CameraFrames { fps: period_s.recip().round().clamp(1.0, 1000.0), count: None, reader: Box::new(images) })
}

impl FrameReader for Images {
    fn frames(&self) -> StampedFrames<'_> {
        let stamped = |entry| match entry {
            Entry::Input {
                sensor,
                input: Input { time_us, reading: reading @ (Reading::Depth(_) | Reading::Infrared(_)) },
            } if self.0.settings.sensors[sensor].name == self.1 => {
                Some(Ok(StampedFrame { stamp_s: Some(time_us as f64 / 1e6), reading }))
            }
            _ => None,
        };
        match self.0.read_from(0) {
            Ok((_, entries)) => Box::new(entries.filter_map(stamped)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    }
}
