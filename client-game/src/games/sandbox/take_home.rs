//! The landscapes that visitors save. They have a folder of their own, in which the oldest make room.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabletide_files::write_atomically;
use tabletide_kit::Photo;
use tabletide_maps::{Elevations, write_ascii_grid, write_stl};
use tabletide_protocol::HeightMap;

/// Each takes about a megabyte.
const MAX_KEPT: usize = 200;
const JPEG_QUALITY: u8 = 92;

#[derive(Clone)]
pub(super) struct TakeHomeStore {
    folder: PathBuf,
}

/// No other file in the folder is ever served or deleted.
fn is_own(name: &str) -> bool {
    name.len() == 12 && name.bytes().all(|each| each.is_ascii_hexdigit())
}

impl TakeHomeStore {
    pub fn within(landscapes: &Path) -> Self {
        Self { folder: landscapes.join("visitors") }
    }

    /// Returns the name that it is kept under. Whoever knows that can fetch it.
    pub fn save(&self, sand: &HeightMap, photo: &Photo) -> Result<String> {
        let name = tabletide_phones::random_name()?;
        let mut grid = Vec::new();
        write_ascii_grid(sand, &mut grid)?;
        let write = || {
            fs::create_dir_all(&self.folder)?;
            self.make_room()?;
            for (extension, bytes) in [("asc", grid), ("jpg", photo.jpeg(JPEG_QUALITY)?)] {
                let path = self.folder.join(&name).with_extension(extension);
                write_atomically(&path, &bytes, &path)?;
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot save in {}", self.folder.display())).map(|()| name)
    }

    /// A landscape's picture or model, by a name that a phone has sent.
    pub fn file(&self, wanted: &str) -> Option<Vec<u8>> {
        let (name, extension) = wanted.split_once('.').filter(|(name, _)| is_own(name))?;
        let path = self.folder.join(name);
        match extension {
            "jpg" => fs::read(path.with_extension("jpg")).ok(),
            "stl" => {
                let mut stl = Vec::new();
                write_stl(&Elevations::open(&path.with_extension("asc")).ok()?, &mut stl).ok().map(|()| stl)
            }
            _ => None,
        }
    }

    fn make_room(&self) -> Result<()> {
        let grids = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|entry| entry.file_name().to_str().and_then(|name| name.strip_suffix(".asc")).is_some_and(is_own));
        let mut grids =
            Vec::from_iter(grids.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))));
        grids.sort();
        for (_, path) in grids.iter().rev().skip(MAX_KEPT - 1) {
            // A save that was cut short has no picture.
            let _ = fs::remove_file(path.with_extension("jpg"));
            fs::remove_file(path)?;
        }
        Ok(())
    }
}

#[test]
fn the_oldest_landscapes_make_room_and_no_other_file_is_served_or_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let store = TakeHomeStore::within(folder.path());
    let table = tabletide_protocol::Table { grid: Some([4, 3]), ..tabletide_protocol::Table::of_size([400.0, 300.0]) };
    let save = || store.save(&HeightMap::new(&table).unwrap(), &Photo { size: [1, 1], pixels: vec![[0; 3]] }).unwrap();
    let first = save();
    let oldest = fs::File::options().write(true).open(store.folder.join(format!("{first}.asc"))).unwrap();
    oldest.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    drop(oldest);
    fs::write(store.folder.join("mine.jpg"), "").unwrap();
    let names = Vec::from_iter((0..MAX_KEPT).map(|_| save()));
    assert_eq!(store.folder.read_dir().unwrap().count(), 2 * MAX_KEPT + 1);
    for (name, is_served) in [(&*names[0], true), (&first, false), ("mine", false), ("../visitors/mine", false)] {
        assert_eq!(["jpg", "stl"].map(|kind| store.file(&format!("{name}.{kind}")).is_some()), [is_served; 2]);
    }
    let [picture, stl, grid] = ["jpg", "stl", "asc"].map(|kind| store.file(&format!("{}.{kind}", names[0])));
    assert!(picture.unwrap().starts_with(b"\xff\xd8") && grid.is_none());
    assert!(stl.is_some_and(|stl| stl.len() == 84 + 50 * usize::from(stl[80])));
}
