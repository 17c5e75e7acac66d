//! The sandbox's folder of landscapes: reads them in turn, and saves the sand as a new one.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabletide_maps::{Elevations, write_ascii_grid};
use tabletide_protocol::HeightMap;
use tabletide_rules::Ground;
use tabletide_rules::sandbox::Landscape;

use super::options::SandboxOptions;
use super::palette::display_name;

pub(crate) fn read_landscape(path: &Path) -> Result<Landscape> {
    let Elevations { size, columns, heights } = Elevations::open(path)?;
    Ok(Landscape { name: display_name(path), model: Ground::of_cells(size.into(), columns, heights) })
}

impl SandboxOptions {
    /// Advances `place` to the next landscape and reads it. `place` advances even if the file cannot be read. The
    /// folder's files come first, then the built-in landscapes, then the one that the match began with, and then
    /// `None`.
    pub(super) fn next_landscape(&self, place: &mut Option<usize>) -> Result<Option<Landscape>> {
        let next = place.map_or(0, |place| place + 1);
        let files = self.files();
        let other = Landscape::built_in().into_iter().chain(self.copy.clone()).nth(next.wrapping_sub(files.len()));
        *place = (next < files.len() || other.is_some()).then_some(next);
        Ok(files.get(next).map(|path| read_landscape(path)).transpose()?.or(other))
    }

    /// Saves the sand for copying, under the first name that is free, and returns that name.
    pub(super) fn save(&self, sand: &HeightMap) -> Result<String> {
        let mut paths = (1..u32::MAX).map(|number| self.folder.join(format!("Saved_{number:02}.asc")));
        let mut write = || {
            let path = paths.find(|path| !path.exists()).context("every name is taken")?;
            std::fs::create_dir_all(&self.folder)?;
            let mut draft = BufWriter::new(tabletide_files::temp_file_in(&self.folder)?);
            write_ascii_grid(sand, &mut draft)?;
            draft.flush()?;
            draft.get_ref().as_file().sync_all()?;
            draft.into_inner()?.persist_noclobber(&path)?;
            anyhow::Ok(display_name(&path))
        };
        write().with_context(|| format!("cannot save in {}", self.folder.display()))
    }

    fn files(&self) -> Vec<PathBuf> {
        let is_model = |path: &PathBuf| {
            let is_known =
                |given: &std::ffi::OsStr| Elevations::EXTENSIONS.iter().any(|known| given.eq_ignore_ascii_case(known));
            path.extension().is_some_and(is_known) && !display_name(path).starts_with('.')
        };
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()).filter(is_model));
        files.sort();
        files
    }
}

#[cfg(test)]
mod tests {
    use tabletide_kit::Photo;
    use tabletide_protocol::{Table, Tile};

    use super::super::take_home::TakeHomeStore;
    use super::*;

    fn sand() -> HeightMap {
        let mut sand = HeightMap::new(&Table { grid: Some([4, 3]), ..Table::of_size([400.0, 300.0]) }).unwrap();
        sand.apply(&Tile {
            column: 0,
            row: 0,
            columns: 4,
            rows: 3,
            cells: (0..12).map(|cell| 105 * cell - 400).collect(),
        });
        sand
    }

    #[test]
    fn a_saved_sandbox_is_offered_whole_and_a_bad_file_does_not_hide_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let options = SandboxOptions { folder: folder.path().join("new"), ..SandboxOptions::default() };
        let mut place = None;
        assert_eq!([(); 2].map(|()| options.save(&sand()).unwrap()), ["Saved 01", "Saved 02"]);
        std::fs::write(options.folder.join("Broken.TIF"), "?").unwrap();
        assert!(options.next_landscape(&mut place).unwrap_err().to_string().contains("Broken.TIF"));

        let offered = Vec::from_iter(std::iter::from_fn(|| options.next_landscape(&mut place).unwrap()));
        let names = Vec::from_iter(offered.iter().map(|landscape| landscape.name.as_str()));
        assert_eq!(
            (&names[..], place),
            (&["Saved 01", "Saved 02", "Volcano", "River valley", "Three islands"][..], None)
        );
        let sample = read_landscape(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/saved-1.asc")).unwrap();
        for Ground { size, heights, .. } in [&offered[0].model, &sample.model] {
            assert_eq!(size.to_array(), [400.0, 300.0]);
            assert!(heights.iter().copied().eq(sand().cells().iter().map(|&tenths| f32::from(tenths) / 10.0)));
        }
    }

    #[test]
    fn the_landscape_that_the_command_gave_comes_round_again() {
        let folder = tempfile::tempdir().unwrap();
        let given = read_landscape(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/saved-1.asc")).ok();
        let options = SandboxOptions { folder: folder.path().into(), copy: given, ..SandboxOptions::default() };
        let mut place = None;
        assert!(std::iter::from_fn(|| options.next_landscape(&mut place).unwrap()).last() == options.copy);
    }

    #[test]
    fn the_hundredth_save_has_a_name_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let options = SandboxOptions { folder: folder.path().into(), ..SandboxOptions::default() };
        for number in 1..100 {
            std::fs::write(folder.path().join(format!("Saved_{number:02}.asc")), "").unwrap();
        }
        assert_eq!(options.save(&sand()).unwrap(), "Saved 100");
    }

    #[test]
    fn visitors_saves_are_not_offered() {
        let folder = tempfile::tempdir().unwrap();
        let options = SandboxOptions { folder: folder.path().into(), ..SandboxOptions::default() };
        TakeHomeStore::within(&options.folder).save(&sand(), &Photo { size: [1, 1], pixels: vec![[9; 3]] }).unwrap();
        assert_eq!(options.next_landscape(&mut None).unwrap().unwrap().name, "Volcano");
    }
}
