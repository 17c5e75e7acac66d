//! The folder in which Chromium keeps its cookies and everything else, for one run.

use std::fs::File;
use std::io::Result;
use std::path::Path;

use tempfile::TempDir;

const PREFIX: &str = "tabletide-browser-";
/// A name does not prove that a folder is ours. This file does, and it is locked while the folder is in use.
const MARKER: &str = "tabletide-profile";

/// The folder is removed when this is dropped.
pub struct Profile {
    _lock: File,
    folder: TempDir,
}

impl Profile {
    /// Creates a profile in `parent`, and removes any that a power cut has left there.
    pub(crate) fn create(parent: &Path) -> Result<Self> {
        for entry in std::fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_abandoned(&entry.path()) {
                // Another user's profile cannot be removed, and is left to that user.
                let _ = std::fs::remove_dir_all(entry.path());
            }
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        // It gets its name only once it is locked, so that nobody takes the folder for abandoned.
        let unnamed = folder.path().join("lock");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        std::fs::rename(unnamed, folder.path().join(MARKER))?;
        Ok(Self { folder, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let marker = folder.join(MARKER);
    marker.is_file() && File::open(marker).is_ok_and(|marker| marker.try_lock().is_ok())
}

#[test]
fn only_a_profile_that_is_ours_and_out_of_use_is_cleared_away() {
    let parent = tempfile::tempdir().unwrap();
    let in_use = Profile::create(parent.path()).unwrap();
    let [abandoned, namesake] = ["old", "notes"].map(|name| parent.path().join(format!("{PREFIX}{name}")));
    for (folder, file) in [(&abandoned, MARKER), (&namesake, "notes.txt")] {
        std::fs::create_dir(folder).unwrap();
        File::create(folder.join(file)).unwrap();
    }
    Profile::create(parent.path()).unwrap();
    assert_eq!([in_use.path(), &abandoned, &namesake].map(Path::exists), [true, false, true]);
}
