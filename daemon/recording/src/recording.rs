//! A whole recording of any kind, as entries for the engine.

use std::path::Path;

use anyhow::Result;
use tabletide_config::Config;
use tabletide_engine::{Entry, Keyframe, OnBadInput, Playback, Settings};
use tabletide_protocol::{Message, Sense, SourceState, Table};

use crate::camera::{cameras, open_camera};
use crate::frames::CameraFrames;
use crate::kind::FileKind;
use crate::mcap::McapFile;

/// A seek starts this far before its target. What the engine finds out slowly, such as that an arm never moves, is not
/// in a keyframe.
const PRE_ROLL_US: u64 = 10_000_000;
/// How long to wait for a camera to measure the table. A camera may begin with a few seconds of empty frames.
const MAX_ENTRIES_TO_MEASURE: usize = 300;

/// Each entry is read from the file when it is asked for.
pub type Entries<'a> = Box<dyn Iterator<Item = Result<Entry>> + 'a>;

/// A recording, with the settings that it is to be processed with.
pub struct Recording {
    /// The settings at its start.
    pub settings: Settings,
    /// The config that it was opened with.
    config: Config,
    storage: Storage,
}

enum Storage {
    /// Another program's file, with one camera for each sensor.
    Cameras(Vec<CameraFrames>),
    Mcap(Box<McapFile>),
}

impl Recording {
    /// An MCAP file has its own settings, and `config` is laid over them.
    pub fn open(path: &Path, mut config: Config) -> Result<Self> {
        if let FileKind::Mcap = FileKind::of(path)? {
            let file = Box::new(McapFile::open(path)?);
            for other in config.sensors.iter().filter(|other| file.settings.index_of(other.sensor.sense()).is_none()) {
                tracing::warn!(
                    "{} has no sensor like {}, so those settings change nothing",
                    path.display(),
                    other.name
                );
            }
            return Ok(Self { settings: config.overlay(&file.settings), config, storage: Storage::Mcap(file) });
        }
        config.sensors.retain(|each| each.sensor.sense() != Sense::Touch);
        config.use_cameras(&cameras(path)?, &path.display().to_string())?;
        let cameras = config
            .sensors
            .iter()
            .map(|each| open_camera(path, each.sensor.sense(), &each.name))
            .collect::<Result<_>>()?;
        Ok(Self { settings: config.settings(), config, storage: Storage::Cameras(cameras) })
    }

    /// The version of its format, if it is an MCAP file.
    pub fn format(&self) -> Option<u32> {
        self.mcap().map(|file| file.format)
    }

    /// 0 if it is not known.
    pub fn started_unix_us(&self) -> u64 {
        self.mcap().map_or(0, |file| file.started_unix_us)
    }

    /// Says how the file is damaged or cut short, once it has been read that far.
    pub fn damage(&self) -> Option<String> {
        match &self.storage {
            Storage::Cameras(cameras) => cameras.iter().find_map(|camera| camera.reader.damage()).map(String::from),
            Storage::Mcap(file) => file.damage(),
        }
    }

    /// Says why a copy that is made from the entries would lack some of the file's data, if it would.
    pub fn why_a_copy_lacks_data(&self) -> Option<String> {
        let has_additions = self.mcap().is_some_and(McapFile::has_additions);
        self.damage().or(has_additions.then(|| "has another program's attachments or metadata".into()))
    }

    /// An estimate, for which no frame is read. A video has none.
    pub fn duration_us(&self) -> Option<u64> {
        match &self.storage {
            Storage::Cameras(cameras) => {
                cameras.iter().map(|camera| Some(camera.time_us(camera.count? as u64))).max()?
            }
            Storage::Mcap(file) => file.duration_us(),
        }
    }

    /// A keyframe well before `time_us`, or else the first keyframe, and all the entries that follow it.
    pub fn read_toward(&self, time_us: u64) -> Result<(Keyframe, Entries<'_>)> {
        match &self.storage {
            Storage::Cameras(cameras) => {
                Ok((self.config.initial_keyframe(SourceState::Live), Box::new(in_time_order(cameras))))
            }
            Storage::Mcap(file) => {
                let (mut keyframe, entries) = file.read_from(time_us.saturating_sub(PRE_ROLL_US))?;
                keyframe.settings = self.config.overlay(&keyframe.settings);
                let overlaid = |mut entry| {
                    if let Entry::Keyframe(keyframe) = &mut entry {
                        keyframe.settings = self.config.overlay(&keyframe.settings);
                    }
                    Ok(entry)
                };
                Ok((keyframe, Box::new(entries.map(overlaid))))
            }
        }
    }

    /// The table at the start. If the settings give it no size, it has the size that the camera's first frames measure.
    pub fn first_table(&self) -> Result<Table> {
        if self.settings.table.size_mm.is_none() {
            let (keyframe, entries) = self.read_toward(0)?;
            let mut playback = self.playback(&keyframe);
            drop(playback.take_messages());
            for entry in entries.take(MAX_ENTRIES_TO_MEASURE) {
                playback.play(&entry?)?;
                for message in playback.take_messages() {
                    if let Message::Table(table) = message {
                        return Ok(table);
                    }
                }
            }
        }
        Ok(self.settings.initial_table())
    }

    /// A playback for the entries that follow a keyframe. A frame that the engine cannot use is an error, unless this is
    /// an MCAP file: the daemon that recorded that frame carried on.
    pub fn playback(&self, keyframe: &Keyframe) -> Playback {
        Playback::new(keyframe, if self.mcap().is_some() { OnBadInput::CarryOn } else { OnBadInput::Fail })
    }

    fn mcap(&self) -> Option<&McapFile> {
        if let Storage::Mcap(file) = &self.storage { Some(file) } else { None }
    }
}

fn in_time_order(cameras: &[CameraFrames]) -> impl Iterator<Item = Result<Entry>> {
    let mut cameras: Vec<_> = cameras.iter().map(|camera| camera.inputs().peekable()).collect();
    std::iter::from_fn(move || {
        let heads = cameras.iter_mut().enumerate();
        let times = heads
            .filter_map(|(sensor, camera)| Some((camera.peek()?.as_ref().map_or(0, |input| input.time_us), sensor)));
        let (_, sensor) = times.min()?;
        Some(cameras[sensor].next()?.map(|input| Entry::Input { sensor, input }))
    })
}

/// The settings at the start of an MCAP recording. Other kinds of recording have none.
pub fn stored_settings(path: &Path) -> Result<Option<Settings>> {
    match FileKind::of(path)? {
        FileKind::Mcap => Ok(Some(McapFile::open(path)?.settings)),
        _ => Ok(None),
    }
}
