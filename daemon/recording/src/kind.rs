//! Tells which kind of recording a path names.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::{fakenect, mcap, orbbec, video};

const HINT: &str = "a recording is an .mcap file, a folder with camera.toml or from fakenect, a camera's .bag, .db3 or .oni, or a video";

pub(crate) enum FileKind {
    Mcap,
    Folder,
    Fakenect,
    Oni,
    Orbbec,
    RealSense,
    Video,
}

impl FileKind {
    /// The error says what the path seems to be instead.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.display();
        if path.is_dir() {
            return Ok(if path.join(fakenect::INDEX).is_file() { Self::Fakenect } else { Self::Folder });
        }
        let is_bare_word = path.extension().is_none() && path.components().count() == 1;
        ensure!(
            path.exists() || !is_bare_word,
            "there is no folder or file {name}\n  name a recording. `serve` and `calibrate` also take `simulator`, and `calibrate` a camera such as `kinect`"
        );
        ensure!(
            !path.starts_with("~"),
            "there is no folder or file {name}\n  write the home folder out, in place of ~"
        );
        ensure!(path.exists(), "there is no folder or file {name}\n  {HINT}");
        ensure!(
            path.is_file() || !path.starts_with("/dev"),
            "{name} is a device\n  in the config, write source = \"v4l2:{name}\""
        );
        match Self::of_other_program(path) {
            Some(Self::RealSense) if orbbec::is_orbbec_bag(path) => Ok(Self::Orbbec),
            Some(kind) => Ok(kind),
            None if path.is_file() && is_mcap(path) => Ok(Self::Mcap),
            None if path.extension().is_some_and(|extension| extension == "toml") => bail!(
                "{name} is not a recording\n  to serve a config, put --config before it; to record a scene, use `tabletide simulate`"
            ),
            None => bail!("{name} is not a recording\n  {HINT}"),
        }
    }

    /// Other programs' files are known by their extensions.
    pub fn of_other_program(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "bag" | "db3" => Some(Self::RealSense),
            "oni" => Some(Self::Oni),
            other => video::EXTENSIONS.contains(&other).then_some(Self::Video),
        }
    }
}

pub(crate) fn is_mcap(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mcap")) || mcap::has_magic(file)
}

/// Whether a path is a file, not a folder, of one of the kinds of recording.
pub fn is_recording_file(path: &Path) -> bool {
    matches!(
        FileKind::of(path),
        Ok(FileKind::Mcap | FileKind::Oni | FileKind::Orbbec | FileKind::RealSense | FileKind::Video)
    )
}

pub fn is_mcap_file(path: &Path) -> bool {
    matches!(FileKind::of(path), Ok(FileKind::Mcap))
}
