//! Opens one camera of any kind of recording.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tabletide_protocol::Sense;

use crate::frames::CameraFrames;
use crate::kind::FileKind;
use crate::mcap::{self, McapFile};
use crate::{fakenect, folder, oni, orbbec, realsense, video};

/// `name` matters only if the recording has several cameras of the kind.
pub fn open_camera(path: &Path, sense: Sense, name: &str) -> Result<CameraFrames> {
    let of_kind = cameras(path)?.into_iter().filter(|&(its_sense, _)| its_sense == sense);
    let names: Vec<String> = of_kind.map(|(_, name)| name).collect();
    let kind = folder::name_of(sense);
    let name = match &names[..] {
        [] => bail!("{} has no {kind} images\n  choose another source, or remove the [{kind}] section", path.display()),
        [only] => only,
        _ if names.iter().any(|each| each == name) => name,
        _ => bail!("{} has no camera named {name:?}, but only {names:?}\n  set `name` to one of those", path.display()),
    };
    let named = || path.display().to_string();
    match FileKind::of(path)? {
        FileKind::Folder => folder::open(path, sense, name),
        FileKind::Fakenect => fakenect::open(path),
        FileKind::Oni => oni::open(path).with_context(named),
        FileKind::Orbbec => orbbec::open(path).with_context(named),
        FileKind::RealSense => realsense::open(path, sense).with_context(named),
        FileKind::Video => video::open(path),
        FileKind::Mcap => mcap::open_camera(path, name),
    }
}

/// The kinds and the names of a recording's cameras, with depth first.
pub fn cameras(path: &Path) -> Result<Vec<(Sense, String)>> {
    let senses = match FileKind::of(path)? {
        FileKind::Mcap => {
            let sources =
                McapFile::open(path)?.settings.sensors.into_iter().map(|each| (each.sensor.sense(), each.name));
            return Ok(sources.filter(|&(sense, _)| sense != Sense::Touch).collect());
        }
        FileKind::Folder => return folder::cameras(path),
        FileKind::Fakenect | FileKind::Oni | FileKind::Orbbec => vec![Sense::Depth],
        FileKind::RealSense => realsense::senses(path).with_context(|| path.display().to_string())?,
        FileKind::Video => vec![Sense::Infrared],
    };
    Ok(senses.into_iter().map(|sense| (sense, folder::name_of(sense).into())).collect())
}
