//! The sandbox's tools, and what visitors and the teacher have chosen with them.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tabletide_kit::{KeyCode, Tool, phrase, tr};
use tabletide_protocol::HeightMap;
use tabletide_rules::sandbox::{Land, Sandbox, Section};

use super::lessons::{self, LessonFile};
use super::map_mode::MapMode;
use super::notice::Notice;
use super::options::SandboxOptions;
use super::palette::Palette;

/// The remote's list of lessons is read again after this long.
const TITLES_LAST: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy)]
enum ToolAction {
    Drain,
    Lesson,
    View,
    Colours,
    Section,
    Copy,
    Save,
    Sea,
}

const ACTIONS: [ToolAction; 8] = {
    use ToolAction::*;
    [Drain, Lesson, View, Colours, Section, Copy, Save, Sea]
};
pub(super) const TOOLS: [Tool; ACTIONS.len()] = [
    Tool { label: "Drain", key: KeyCode::X },
    Tool { label: "Lesson", key: KeyCode::N },
    Tool { label: "View", key: KeyCode::V },
    Tool { label: "Colours", key: KeyCode::C },
    Tool { label: "Section", key: KeyCode::U },
    Tool { label: "Copy", key: KeyCode::L },
    Tool { label: "Save", key: KeyCode::K },
    Tool { label: "Sea", key: KeyCode::O },
];

/// Returns what to ask before a tool destroys something. The other tools cycle through choices, or only add something.
pub(super) fn question(tool: usize, land: &Land) -> Option<&'static str> {
    match ACTIONS.get(tool)? {
        ToolAction::Drain if land.water.is_wet() && !land.is_draining => Some("Drain all the water?"),
        ToolAction::Sea if land.pinned_sea_mm.is_some() => Some("Unpin the sea?"),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum SavePurpose {
    TakeHome,
    Copying,
}

pub(super) struct Toolbox {
    pub map_mode: MapMode,
    pub notice: Notice,
    pub lesson: Option<String>,
    /// The lesson that was last chosen, even if its file could not be read. The tool goes on from it.
    tried_lesson: Option<String>,
    /// The sand is saved when it is next drawn.
    pub wanted_save: Option<SavePurpose>,
    options: SandboxOptions,
    /// The operator's palette comes first. Those of lessons are added, so an index always means one palette.
    palettes: Vec<Palette>,
    palette: usize,
    /// The index of the landscape that is being copied, among those on offer.
    landscape: Option<usize>,
    /// Each lesson's name and title, and when they were read.
    titles: Option<(Vec<(String, String)>, Instant)>,
}

impl Toolbox {
    pub fn new(options: SandboxOptions) -> Self {
        let others = Palette::built_in().into_iter().filter(|other| *other != options.palette);
        let palettes = std::iter::once(options.palette.clone()).chain(others).collect();
        let mut toolbox = Self {
            map_mode: MapMode::Height,
            notice: Notice::default(),
            lesson: None,
            tried_lesson: None,
            wanted_save: None,
            options,
            palettes,
            palette: 0,
            landscape: None,
            titles: None,
        };
        toolbox.reset();
        toolbox
    }

    /// Goes back to what the operator set up.
    pub fn reset(&mut self) {
        self.notice = Notice::default();
        self.show_as(self.options.lesson.clone().as_ref());
    }

    /// Returns the chosen palette, with its index.
    pub fn palette(&self) -> (usize, &Palette) {
        (self.palette, &self.palettes[self.palette])
    }

    pub fn state<'a>(&'a self, tool: usize, game: &'a Sandbox) -> &'a str {
        let land = &game.land;
        match ACTIONS[tool] {
            ToolAction::Drain if land.is_draining => "draining",
            ToolAction::Drain if land.water.is_wet() => "the water",
            ToolAction::Drain => "it is dry",
            ToolAction::Lesson => game.lesson().map_or("Free play", |lesson| &lesson.title),
            ToolAction::View => self.map_mode.name(),
            ToolAction::Colours => &self.palettes[self.palette].name,
            ToolAction::Section if game.section.is_some() => "draw a line",
            ToolAction::Section => "off",
            ToolAction::Copy => land.copied().map_or("nothing", |landscape| &landscape.name),
            ToolAction::Save => "to take home",
            ToolAction::Sea if land.pinned_sea_mm.is_some() => "pinned",
            ToolAction::Sea => "follows the sand",
        }
    }

    pub fn apply(&mut self, tool: usize, game: &mut Sandbox) {
        match self.perform(ACTIONS[tool], game) {
            // Its code says it all.
            Ok(()) if matches!(ACTIONS[tool], ToolAction::Save) => {}
            Ok(()) => {
                let words = phrase("{}: {}", &[&tr(TOOLS[tool].label), &tr(self.state(tool, game))]).to_string();
                self.notice.show(words);
            }
            Err(error) => self.notice.fail(&error),
        }
    }

    /// Its file is read now, so that a teacher's changes need no restart. `None` is free play.
    pub fn choose_lesson(&mut self, name: Option<&str>, game: &mut Sandbox) -> Result<()> {
        self.tried_lesson = name.map(String::from);
        let given = self.options.lesson.as_ref().filter(|given| Some(&*given.name) == name);
        let find = |name| LessonFile::find(name, &self.options.lessons_folder);
        let file = given.and_then(LessonFile::read_again).or_else(|| name.map(find)).transpose()?;
        self.show_as(file.as_ref());
        self.notice = Notice::default();
        game.set_lesson(file.map(|file| file.lesson));
        Ok(())
    }

    pub fn lesson_titles(&mut self) -> &[(String, String)] {
        self.titles.take_if(|(_, read_at)| read_at.elapsed() > TITLES_LAST);
        let options = &self.options;
        let read = || {
            let title = |name: String| {
                let file = LessonFile::find(&name, &options.lessons_folder);
                (name.clone(), file.map_or(name, |file| file.lesson.title))
            };
            (lesson_names(options).into_iter().map(title).collect(), Instant::now())
        };
        &self.titles.get_or_insert_with(read).0
    }

    pub fn want_save(&mut self, purpose: SavePurpose, land: &Land) -> Result<()> {
        ensure!(land.ground.is_some(), "there is no sand to save");
        self.wanted_save = Some(purpose);
        Ok(())
    }

    /// Adds the sand to the landscapes to copy.
    pub fn keep(&mut self, sand: &HeightMap) {
        match self.options.save(sand) {
            Ok(name) => self.notice.show(name),
            Err(error) => self.notice.fail(&error),
        }
    }

    fn show_as(&mut self, file: Option<&LessonFile>) {
        self.lesson = file.map(|file| file.name.clone());
        self.tried_lesson = self.lesson.clone();
        self.map_mode = file.map_or(MapMode::Height, |file| file.map_mode);
        self.landscape = None;
        let palette = file.and_then(|file| file.palette.as_ref()).unwrap_or(&self.options.palette);
        self.palette = self.palettes.iter().position(|known| known == palette).unwrap_or_else(|| {
            self.palettes.push(palette.clone());
            self.palettes.len() - 1
        });
    }

    fn perform(&mut self, action: ToolAction, game: &mut Sandbox) -> Result<()> {
        let land = &mut game.land;
        match action {
            ToolAction::Drain => land.drain(),
            ToolAction::Lesson => {
                let names = lesson_names(&self.options);
                let place = names.iter().position(|name| Some(name) == self.tried_lesson.as_ref());
                self.choose_lesson(names.get(place.map_or(0, |place| place + 1)).map(String::as_str), game)?;
            }
            ToolAction::View => self.map_mode = self.map_mode.next(),
            ToolAction::Colours => {
                self.map_mode = MapMode::Height;
                self.palette = (self.palette + 1) % self.palettes.len();
            }
            ToolAction::Section => game.section = game.section.is_none().then(Section::default),
            ToolAction::Copy => {
                self.map_mode = MapMode::Height;
                land.copy(self.options.next_landscape(&mut self.landscape)?);
            }
            ToolAction::Save => self.want_save(SavePurpose::TakeHome, land)?,
            ToolAction::Sea => land.pinned_sea_mm = land.pinned_sea_mm.is_none().then(|| land.datum_mm()),
        }
        Ok(())
    }
}

/// The folder's and the built-in lessons, and one that the operator has named by its path.
fn lesson_names(options: &SandboxOptions) -> Vec<String> {
    let mut names = lessons::names(&options.lessons_folder);
    names.extend(options.lesson.as_ref().map(|given| given.name.clone()).filter(|name| !names.contains(name)));
    names
}

#[test]
fn only_a_tool_that_would_destroy_something_asks() {
    use tabletide_kit::Game;
    use tabletide_rules::Ground;

    let mut land = Sandbox::new(1, false, Default::default()).land;
    let asking = |land: &Land| {
        Vec::from_iter((0..TOOLS.len()).filter(|&tool| question(tool, land).is_some()).map(|tool| TOOLS[tool].label))
    };
    assert!(asking(&land).is_empty());
    land.water.lay_on(&Ground::level(glam::vec2(1000.0, 750.0)));
    land.water.pour(0, 5.0);
    land.pinned_sea_mm = Some(3.0);
    assert_eq!(asking(&land), ["Drain", "Sea"]);
}
