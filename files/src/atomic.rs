//! Writes files atomically, so that a reader finds either the old file or the complete new one.

use std::fs::File;
use std::io::{Result, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::temp::{copy_access, temp_file_in};

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder that a file would be in. Fails if that folder does not exist.
pub fn existing_folder_of(path: &Path) -> anyhow::Result<&Path> {
    let folder = folder_of(path);
    anyhow::ensure!(folder.is_dir(), "there is no folder {}\n  make it first", folder.display());
    Ok(folder)
}

/// A file that is being written. A power cut leaves the old file or the new one, and dropping this leaves the old one.
pub struct AtomicFile {
    temp_file: NamedTempFile,
    /// The destination. Symbolic links in it are resolved, so that a link is not replaced by a file.
    path: PathBuf,
}

impl AtomicFile {
    /// Starts to write `path`. The new file gets the owner and the permissions of `like`, if that exists.
    pub fn begin(path: &Path, like: &Path) -> Result<Self> {
        let path = path.canonicalize().unwrap_or(path.into());
        let temp_file = temp_file_in(folder_of(&path))?;
        copy_access(like, temp_file.as_file())?;
        Ok(Self { temp_file, path })
    }

    pub fn file(&self) -> &File {
        self.temp_file.as_file()
    }

    /// Flushes the file to disk, and renames it to its destination.
    pub fn publish(self, may_replace: bool) -> Result<()> {
        let Self { temp_file, path } = self;
        temp_file.as_file().sync_all()?;
        if may_replace {
            // On Windows only the standard library's rename replaces a file that is being read.
            let (_locked, mut temp_path) = temp_file.into_parts();
            std::fs::rename(&temp_path, &path)?;
            temp_path.disable_cleanup(true);
        } else {
            temp_file.persist_noclobber(&path)?;
        }
        #[cfg(unix)]
        File::open(folder_of(&path))?.sync_all()?;
        Ok(())
    }
}

/// Writes all of an [`AtomicFile`] in one call.
pub fn write_atomically(path: &Path, bytes: &[u8], like: &Path) -> Result<()> {
    let atomic = AtomicFile::begin(path, like)?;
    atomic.file().write_all(bytes)?;
    atomic.publish(true)
}

/// Blocks SIGXFSZ, so that a write beyond `ulimit -f` fails as on a full disk, instead of killing the process. Call
/// this before any thread starts.
pub fn block_file_size_signal() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
}

#[test]
fn a_file_is_replaced_while_it_is_being_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.toml");
    std::fs::write(&path, "old").unwrap();
    let reader = File::open(&path).unwrap();
    write_atomically(&path, b"new", &path).unwrap();
    assert_eq!([std::io::read_to_string(reader).unwrap(), std::fs::read_to_string(&path).unwrap()], ["old", "new"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
