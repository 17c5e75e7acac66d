//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{Result, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn existing_folder_of(path: &Path) -> anyhow::Result<&Path> {
    let folder = folder_of(path);
    anyhow::ensure!(folder.is_dir(), "there is no folder {}\n  make it first", folder.display());
    Ok(folder)
}

/// Its errors leave out its name, which would only confuse.
pub fn draft_in(folder: &Path) -> Result<NamedTempFile> {
    let draft = tempfile::Builder::new().prefix(".tabletide-draft-").make_in(folder, |path| File::create_new(path));
    draft.map_err(|error| error.kind().into())
}

/// A power cut leaves the old file or the new one. The new one has the owner and the permissions of `like`, if any.
pub fn write_whole(path: &Path, bytes: &[u8], like: &Path) -> Result<()> {
    let path = path.canonicalize().unwrap_or(path.into());
    let mut draft = draft_in(folder_of(&path))?;
    if let Ok(model) = like.metadata() {
        draft.as_file().set_permissions(model.permissions())?;
        // Only root may give a file away, and only root needs to.
        #[cfg(unix)]
        let _ = fchown(&draft, Some(model.uid()), Some(model.gid()));
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    #[cfg(unix)]
    File::open(folder_of(&path))?.sync_all()?;
    Ok(())
}
