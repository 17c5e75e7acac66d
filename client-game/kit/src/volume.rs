//! Remembers the volume that people have chosen, from one run to the next.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tabletide_files::{BackgroundWriter, read_small_text, write_atomically};

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Stored {
    volume: f32,
    /// The volume in the settings file when this was stored. If the operator changes that, the stored volume is
    /// ignored.
    configured: f32,
}

pub(crate) struct VolumeStore {
    current: Stored,
    writer: BackgroundWriter<Stored>,
}

pub(crate) fn default_path() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("tabletide/volume.json")
}

impl VolumeStore {
    /// A file that cannot be read is treated as missing.
    pub fn open(path: PathBuf, configured: f32) -> Self {
        let is_valid = |stored: &Stored| stored.configured == configured && (0.0..=1.0).contains(&stored.volume);
        let current = read(&path).ok().filter(is_valid).unwrap_or(Stored { volume: configured, configured });
        let writer = BackgroundWriter::start(move |stored| {
            if let Err(error) = write(&path, stored) {
                crate::log!("warning: cannot keep the volume in {}: {error}", path.display());
            }
        });
        Self { current, writer }
    }

    pub fn volume(&self) -> f32 {
        self.current.volume
    }

    pub fn set(&mut self, volume: f32) {
        if self.current.volume != volume {
            self.current.volume = volume;
            self.writer.write(self.current);
        }
    }
}

fn read(path: &Path) -> Result<Stored> {
    Ok(serde_json::from_str(&read_small_text(path)?)?)
}

fn write(path: &Path, stored: Stored) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Ok(write_atomically(path, &serde_json::to_vec(&stored)?, path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_volume_outlasts_a_restart_but_not_a_change_of_the_settings_or_a_damaged_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/volume.json");
        let open = |configured| VolumeStore::open(path.clone(), configured);
        open(0.7).set(0.2);
        assert_eq!([0.7, 0.5].map(|configured| open(configured).volume()), [0.2, 0.5]);
        for damaged in ["{", r#"{"volume": 9, "configured": 0.7}"#] {
            std::fs::write(&path, damaged).unwrap();
            assert_eq!(open(0.7).volume(), 0.7);
        }
    }

    #[test]
    fn the_sample_of_version_1_keeps_its_meaning() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/volume-1.json");
        assert_eq!(VolumeStore::open(sample, 0.7).volume(), 0.3);
    }
}
