//! Replaces a file so that a power cut leaves the old one or the new one.

use std::fs::File;
use std::io::Write;
use std::path::Path;

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path));
    // The draft's name would only confuse.
    let mut draft = draft.map_err(|error| error.kind())?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    #[cfg(unix)]
    File::open(folder_of(path))?.sync_all()?;
    Ok(())
}
