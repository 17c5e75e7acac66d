//! Watches the games folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Result;
use image::imageops::FilterType;

use crate::manifest::{FILE_NAME, Manifest};

/// A tile's picture, in pixels.
pub const PICTURE_SIZE: [u32; 2] = [420, 224];
const CORNER_RADIUS_PX: f32 = 24.0;
const INTERVAL: Duration = Duration::from_secs(1);

/// One game's folder.
#[derive(Clone)]
pub struct Listing {
    /// The folder's name.
    pub name: String,
    /// An error says what is wrong with it.
    pub manifest: Result<Manifest, String>,
    /// Premultiplied RGBA, of [`PICTURE_SIZE`].
    pub picture: Option<Arc<[u8]>>,
}

/// Sends all the games in the order of their names: before it returns, and then whenever they have changed. Of two with
/// one name, that in the earlier folder counts.
pub fn watch(folders: Vec<PathBuf>) -> Receiver<Vec<Listing>> {
    let (sender, receiver) = mpsc::channel();
    let mut known = list(&folders, &[]);
    let _ = sender.send(known.clone());
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(INTERVAL);
            let found = list(&folders, &known);
            let is_same = found.len() == known.len()
                && found.iter().zip(&known).all(|(new, old)| old.is(&new.name, &new.manifest));
            if !is_same && sender.send(found.clone()).is_err() {
                return;
            }
            known = found;
        }
    });
    receiver
}

/// Each game's folder, by the game's name.
pub fn find_games(folders: &[PathBuf]) -> BTreeMap<String, PathBuf> {
    let paths = folders.iter().rev().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let games = paths.filter(|path| path.join(FILE_NAME).exists() || misplaced_manifest(path).is_some());
    games.filter_map(|path| Some((path.file_name()?.to_string_lossy().into_owned(), path))).collect()
}

fn list(folders: &[PathBuf], known: &[Listing]) -> Vec<Listing> {
    let listing = |(name, folder): (String, PathBuf)| {
        let manifest = match misplaced_manifest(&folder) {
            Some(path) => Err(format!("its manifest must be {FILE_NAME} in the game's own folder, and not {path:?}")),
            None => Manifest::read(&folder).map_err(|error| format!("{error:#}")),
        };
        let old = known.iter().find(|old| old.is(&name, &manifest));
        old.cloned().unwrap_or_else(|| Listing::new(name, manifest, &folder))
    };
    find_games(folders).into_iter().map(listing).collect()
}

/// What an editor or an unpacked archive has made of a missing manifest. Other folders need not be games at all.
fn misplaced_manifest(folder: &Path) -> Option<PathBuf> {
    let usual = ["Game.toml".into(), "game.toml.txt".into(), Path::new(folder.file_name()?).join(FILE_NAME)];
    usual.into_iter().find(|path| !folder.join(FILE_NAME).exists() && folder.join(path).exists())
}

impl Listing {
    fn new(name: String, manifest: Result<Manifest, String>, folder: &Path) -> Self {
        let warn = |problem: &str| {
            tabletide_log::log!(
                "warning: in {folder:?}: {}",
                problem.replace("\n ", ";").replace(char::is_control, " ")
            )
        };
        let path = manifest.as_ref().inspect_err(|problem| warn(problem)).ok().and_then(|it| it.picture.as_ref());
        let decode = |(path, _): &(PathBuf, _)| {
            tile(path).inspect_err(|error| warn(&format!("its picture is damaged: {error}")))
        };
        Self { picture: path.and_then(|path| decode(path).ok()), name, manifest }
    }

    fn is(&self, name: &str, manifest: &Result<Manifest, String>) -> bool {
        self.name == name && self.manifest == *manifest
    }
}

/// Crops a picture to a tile's shape, with its round corners.
fn tile(path: &Path) -> Result<Arc<[u8]>> {
    let [width, height] = PICTURE_SIZE;
    let whole = image::io::Reader::open(path)?.with_guessed_format()?.decode()?;
    // Cropping comes first, or a long, thin picture would be enlarged beyond all bounds.
    let [columns, rows] = [whole.width(), whole.height()];
    let [kept_columns, kept_rows] =
        [columns.min(rows * width / height).max(1), rows.min(columns * height / width).max(1)];
    let middle = whole.crop_imm((columns - kept_columns) / 2, (rows - kept_rows) / 2, kept_columns, kept_rows);
    let mut picture = middle.resize_exact(width, height, FilterType::Triangle).into_rgba8();
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let into_corner = |at: u32, side: u32| (CORNER_RADIUS_PX - 0.5 - at.min(side - 1 - at) as f32).max(0.0);
        let cover = (CORNER_RADIUS_PX + 0.5 - into_corner(x, width).hypot(into_corner(y, height))).clamp(0.0, 1.0);
        let [red, green, blue, alpha] = pixel.0;
        pixel.0 = [red, green, blue, 255].map(|level| (f32::from(level) * cover * f32::from(alpha) / 255.0) as u8);
    }
    Ok(picture.into_raw().into())
}

#[test]
#[cfg(unix)]
fn games_appear_change_and_go_and_a_bad_one_spoils_no_other() {
    let games = tempfile::tempdir().unwrap();
    let install = |name: &str, text: &str| {
        let draft = tempfile::tempdir().unwrap();
        image::RgbImage::from_pixel(3, 900, [200, 0, 0].into()).save(draft.path().join("a.jpg")).unwrap();
        std::fs::write(draft.path().join(FILE_NAME), text).unwrap();
        std::fs::rename(draft.keep(), games.path().join(name)).unwrap();
    };
    install("bad", "name = ");
    let changes = watch(vec![games.path().into(), games.path().join("missing")]);
    assert!(changes.try_recv().unwrap()[0].manifest.is_err());
    install("good", "name = 'Good'\ncommand = 'sh'\npicture = 'a.jpg'");
    let picture = changes.recv().unwrap()[1].picture.clone().unwrap();
    assert!(picture[..4] == [0; 4] && picture[4 * 210] > 190 && picture.len() == 4 * 420 * 224);
    std::fs::remove_file(games.path().join("bad").join(FILE_NAME)).unwrap();
    assert!(changes.recv().unwrap().iter().map(|listing| &listing.name).eq(["good"]));
    install("bad/bad", "name = 'Unpacked'\ncommand = 'sh'");
    assert!(changes.recv().unwrap()[0].manifest.as_ref().is_err_and(|problem| problem.contains("bad/game.toml")));
}
