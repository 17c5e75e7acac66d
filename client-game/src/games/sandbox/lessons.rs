//! Reads the lessons' files: the built-in ones, and those in the teacher's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use glam::Vec2;
use serde::Deserialize;
use tabletide_kit::{Given, TomlFile};
use tabletide_rules::sandbox::{Lesson, RiverSetup, SnowSetup, VolcanoSetup};

use super::map_mode::MapMode;
use super::palette::{Palette, display_name};

macro_rules! lessons {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../../../docs/lessons/", $name, ".toml")))),+] };
}

const BUILT_IN: [(&str, &str); 5] = lessons!["watersheds", "dam", "sea", "volcano", "snow"];
const MAX_TEXT_CHARS: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LessonFile {
    pub name: String,
    pub lesson: Lesson,
    pub map_mode: MapMode,
    pub palette: Option<Palette>,
    /// A built-in lesson has none.
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Given<String>,
    prompt: Given<String>,
    view: Given<String>,
    colours: Given<String>,
    contour_mm: Given<f32>,
    marbles: Option<bool>,
    life: Option<bool>,
    sea_buttons: Option<bool>,
    river: Option<RiverKeys>,
    volcano: Option<VolcanoKeys>,
    snow: Option<SnowKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [river]")]
struct RiverKeys {
    litres_per_s: Given<f32>,
    flood_litres: Given<f32>,
    flood_every_s: Given<f32>,
    spring: Given<Vec<f32>>,
    village: Given<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [volcano]")]
struct VolcanoKeys {
    erupts_every_s: Given<f32>,
    cools_s: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the section [snow]")]
struct SnowKeys {
    winter_line_mm: Given<f32>,
    summer_line_mm: Given<f32>,
    year_s: Given<f32>,
}

/// The lessons' names, with the built-in ones first.
pub(super) fn names(folder: &Path) -> Vec<String> {
    let own = files(folder).into_keys().filter(|name| BUILT_IN.iter().all(|(known, _)| known != name));
    BUILT_IN.iter().map(|&(name, _)| name.into()).chain(own).collect()
}

/// The folder's lessons, by their names.
fn files(folder: &Path) -> BTreeMap<String, PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let lessons = paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")));
    lessons.map(|path| (name_of(&path), path)).filter(|(name, _)| !name.starts_with('.')).collect()
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl LessonFile {
    /// A file in the folder takes the place of the built-in lesson with its name.
    pub fn find(name: &str, folder: &Path) -> Result<Self> {
        let name = name.trim().to_lowercase();
        match (files(folder).get(&name), BUILT_IN.iter().find(|(known, _)| *known == name)) {
            (Some(path), _) => Self::open(path),
            (None, Some((_, text))) => Self::read(&TomlFile::of_text(name.clone(), (*text).into()), Path::new(&name)),
            (None, None) => {
                bail!("there is no lesson {name:?}\n  name a .toml file, or one of {}", names(folder).join(", "))
            }
        }
    }

    /// Takes a lesson's name, or the path of a file from `start`.
    pub fn find_or_open(given: &str, start: &Path, folder: &Path) -> Result<Self> {
        let path = start.join(given.trim());
        if path.is_file() { Self::open(&path) } else { Self::find(given, folder) }
    }

    pub fn read_again(&self) -> Option<Result<Self>> {
        self.path.as_deref().map(Self::open)
    }

    fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: Some(path.into()), ..Self::read(&TomlFile::read(path)?, path)? })
    }

    fn read(file: &TomlFile, path: &Path) -> Result<Self> {
        let keys: Keys = file.parse()?;
        let line = |text: &String| {
            ensure!(
                text.chars().count() <= MAX_TEXT_CHARS,
                "it is longer than {MAX_TEXT_CHARS} characters\n  it has one line on the table"
            );
            Ok(Vec::from_iter(text.split_whitespace()).join(" "))
        };
        let palette = |name: &String| {
            Palette::find(Path::new(name.trim()), path.parent().unwrap_or(Path::new("")))
                .map_err(|error| anyhow!("{error:#}"))
        };
        let lesson = Lesson {
            title: file.check_if_given("title", &keys.title, line)?.unwrap_or_else(|| display_name(path)),
            prompt: file.check_if_given("prompt", &keys.prompt, line)?.unwrap_or_default(),
            has_marbles: keys.marbles.unwrap_or(false),
            has_life: keys.life.unwrap_or(true),
            has_sea_buttons: keys.sea_buttons.unwrap_or(false),
            contour_mm: file.number_if_given("contour_mm", &keys.contour_mm, 0.0..=100.0)?,
            river: keys.river.map(|keys| keys.read(file)).transpose()?,
            volcano: keys.volcano.map(|keys| keys.read(file)).transpose()?,
            snow: keys.snow.map(|keys| keys.read(file)).transpose()?,
        };
        let map_mode = keys.view.map(|name| file.one_of("view", &name, MapMode::ALL.map(|mode| (mode.name(), mode))));
        Ok(Self {
            name: name_of(path),
            lesson,
            map_mode: map_mode.transpose()?.unwrap_or(MapMode::Height),
            palette: file.check_if_given("colours", &keys.colours, palette)?,
            path: None,
        })
    }
}

impl RiverKeys {
    fn read(self, file: &TomlFile) -> Result<RiverSetup> {
        let place = |shares: &Vec<f32>| {
            ensure!(self.spring.is_some() && self.village.is_some(), "give both spring and village, or neither");
            ensure!(
                shares.len() == 2 && shares.iter().all(|share| (0.0..=1.0).contains(share)),
                "expected two numbers from 0 to 1\n  the top left is [0, 0], and the bottom right [1, 1]"
            );
            Ok(Vec2::from_slice(shares))
        };
        Ok(RiverSetup {
            spring_and_village: file
                .check_if_given("spring", &self.spring, place)?
                .zip(file.check_if_given("village", &self.village, place)?)
                .map(Into::into),
            litres_per_s: file.number_if_given("litres_per_s", &self.litres_per_s, 0.0..=1.0)?.unwrap_or(0.008),
            flood_litres: file.number_if_given("flood_litres", &self.flood_litres, 0.0..=10.0)?.unwrap_or(0.6),
            flood_every_s: file.number_if_given("flood_every_s", &self.flood_every_s, 1.0..=3600.0)?.unwrap_or(25.0),
        })
    }
}

impl VolcanoKeys {
    fn read(self, file: &TomlFile) -> Result<VolcanoSetup> {
        Ok(VolcanoSetup {
            erupts_every_s: file.number_if_given("erupts_every_s", &self.erupts_every_s, 0.0..=3600.0)?.unwrap_or(9.0),
            cools_s: file.number_if_given("cools_s", &self.cools_s, 1.0..=120.0)?.unwrap_or(9.0),
        })
    }
}

impl SnowKeys {
    fn read(self, file: &TomlFile) -> Result<SnowSetup> {
        Ok(SnowSetup {
            winter_line_mm: file
                .number_if_given("winter_line_mm", &self.winter_line_mm, -100.0..=500.0)?
                .unwrap_or(30.0),
            summer_line_mm: file
                .number_if_given("summer_line_mm", &self.summer_line_mm, -100.0..=500.0)?
                .unwrap_or(125.0),
            year_s: file.number_if_given("year_s", &self.year_s, 4.0..=3600.0)?.unwrap_or(60.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_teachers_file_replaces_a_lesson_or_follows_them_and_an_empty_section_has_the_built_in_values() {
        let folder = tempfile::tempdir().unwrap();
        let built_in = BUILT_IN.map(|(name, _)| LessonFile::find(name, folder.path()).unwrap().lesson);
        assert!(built_in.iter().all(|lesson| !lesson.prompt.is_empty() && !lesson.has_marbles));
        std::fs::write(folder.path().join("Dam.TOML"), "title = 'Our dam'").unwrap();
        std::fs::write(folder.path().join("all_at_once.toml"), "[river]\n[volcano]\n[snow]").unwrap();
        assert_eq!(names(folder.path()), ["watersheds", "dam", "sea", "volcano", "snow", "all_at_once"]);
        assert_eq!(LessonFile::find("dam", folder.path()).unwrap().lesson.title, "Our dam");
        let Lesson { title, river, volcano, snow, .. } = LessonFile::find("all_at_once", folder.path()).unwrap().lesson;
        assert_eq!(
            (&*title, river, volcano, snow),
            ("all at once", built_in[1].river, built_in[3].volcano, built_in[4].snow)
        );
    }

    #[test]
    fn the_sample_of_version_1_keeps_its_meaning() {
        let sample =
            LessonFile::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/lesson-1.toml")).unwrap();
        let places = Some([Vec2::new(0.1, 0.2), Vec2::new(0.9, 0.8)]);
        let lesson = Lesson {
            title: "Iceland".into(),
            prompt: "Fire and ice".into(),
            has_marbles: true,
            has_life: false,
            has_sea_buttons: true,
            contour_mm: Some(20.0),
            river: Some(RiverSetup {
                spring_and_village: places,
                litres_per_s: 0.02,
                flood_litres: 1.0,
                flood_every_s: 60.0,
            }),
            volcano: Some(VolcanoSetup { erupts_every_s: 30.0, cools_s: 5.0 }),
            snow: Some(SnowSetup { winter_line_mm: 10.0, summer_line_mm: 70.0, year_s: 120.0 }),
        };
        assert_eq!(
            (sample.lesson, sample.map_mode, &*sample.palette.unwrap().name),
            (lesson, MapMode::Slope, "glacier")
        );
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (text, words) in [
            ("\npromt = 'Dig'", "mine:2: "),
            ("view = 'watershed'", "`watersheds`"),
            ("[river]\nspring = [0.5, 0.5]", "mine:2: spring: give both"),
            ("river = { spring = [500, 300], village = [0, 0] }", "from 0 to 1"),
            ("snow.year_s = 0", "year_s"),
        ] {
            let error =
                LessonFile::read(&TomlFile::of_text("mine".into(), text.into()), Path::new("mine")).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
