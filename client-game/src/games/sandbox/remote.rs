//! What the teacher's remote can ask for, and what it is told.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tabletide_kit::tr;
use tabletide_rules::sandbox::{Sandbox, Section};

use super::toolbox::{SavePurpose, Toolbox};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Command {
    Lesson(Option<String>),
    Rain(bool),
    Drain,
    SeaMm(f32),
    ContourMm(f32),
    Freeze(bool),
    Lock(bool),
    Section(bool),
    Marbles(bool),
    /// Saves the sand among the landscapes to copy.
    Keep,
}

impl Command {
    pub fn carry_out(self, toolbox: &mut Toolbox, game: &mut Sandbox) -> Result<()> {
        game.note_teacher();
        match self {
            Self::Lesson(name) => toolbox.choose_lesson(name.as_deref(), game)?,
            Self::Rain(is_on) => game.land.is_raining_everywhere = is_on,
            Self::Drain => game.land.drain(),
            Self::SeaMm(mm) => game.land.set_sea_rise(mm),
            Self::ContourMm(mm) => game.land.contour_mm = mm.clamp(0.0, 100.0),
            Self::Freeze(is_on) => game.is_frozen = is_on,
            Self::Lock(is_on) => game.is_locked = is_on,
            Self::Section(is_on) => game.section = is_on.then(Section::default),
            Self::Marbles(is_on) => game.has_marbles = is_on,
            Self::Keep => toolbox.want_save(SavePurpose::Copying, &game.land)?,
        }
        Ok(())
    }
}

pub(super) fn state(toolbox: &mut Toolbox, game: &Sandbox) -> Value {
    let lessons =
        Vec::from_iter(toolbox.lesson_titles().iter().map(|(name, title)| json!({ "name": name, "title": tr(title) })));
    json!({
        "lessons": lessons,
        "lesson": game.lesson().and(toolbox.lesson.as_ref()),
        "prompt": game.lesson().map_or("", |lesson| tr(&lesson.prompt)),
        "notice": toolbox.notice.for_teacher(),
        "sea_mm": game.land.sea_rise_mm,
        "contour_mm": game.land.contour_mm,
        "metres_per_mm": game.tuning.metres_per_mm,
        "rain": game.land.is_raining_everywhere,
        "freeze": game.is_frozen,
        "lock": game.is_locked,
        "section": game.section.is_some(),
        "marbles": game.has_marbles,
    })
}
