//! Board games: any turn-based model, played through a picture that a script draws.

mod computer;
mod display;
mod figure;
mod host;
mod motion;
mod paint;
mod picture;
mod referee;
mod saves;
mod script;
mod sounds;
mod taps;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;
use macroquad::input::KeyCode;
use tabletide_protocol::State;
use tabletide_rules::turns::{Effort, Model, play_out};

use crate::canvas::Canvas;
use crate::games::{About, Hint, Stage, Tool, View};
use crate::input::MouseUse;
use crate::link::Link;
use crate::session::Session;
use crate::settings::Settings;
use host::Host;
use paint::Painter;

/// How far the players' areas reach in from the table's edge.
pub(crate) const RIM: f32 = 118.0;
pub(crate) const TOOLS: &[Tool] = &[Tool { label: "Reload", key: KeyCode::F5 }];

pub(crate) fn hints(_: &Link) -> &'static [Hint] {
    &[("Tap", "whatever is lit")]
}

pub(crate) trait BoardGame: Model {
    const ABOUT: About;
    /// The files of its script, each with its name. The kit is added to them.
    const SCRIPT: &[(&str, &str)];
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Folders {
    pub saves: PathBuf,
    /// It has a folder for each game. Without it, the built-in scripts draw.
    pub scripts: Option<PathBuf>,
}

impl Default for Folders {
    fn default() -> Self {
        Self { saves: dirs::data_dir().unwrap_or_default().join("tabletide/saves"), scripts: None }
    }
}

pub(crate) struct Tabletop<M> {
    painter: Painter,
    game: std::marker::PhantomData<M>,
}

impl<M: BoardGame> View for Tabletop<M> {
    type Game = Host<M>;

    const ABOUT: About = M::ABOUT;
    const IS_PATIENT: bool = true;

    fn new(_: &Settings) -> Result<Self> {
        Ok(Self { painter: Painter::new()?, game: std::marker::PhantomData })
    }

    fn mouse(_: &Host<M>) -> MouseUse {
        MouseUse::Pointer
    }

    fn equip(host: &mut Host<M>, settings: &Settings) {
        host.equip(&settings.folders);
    }

    fn begin_anew(host: &mut Host<M>) {
        host.begin_anew();
    }

    fn saved(settings: &Settings) -> Option<String> {
        let game = saves::find::<M>(&settings.folders.saves).game.filter(|game| !game.is_over())?;
        Some(format!("Resume: {}", game.model().summary()))
    }

    fn practise(seed: u64, _: &Settings) -> String {
        referee::figures(&play_out::<M>(seed, M::exhibition(), Effort::FULL))
    }

    fn use_tool(&mut self, _: usize, host: &mut Host<M>, _: &State) {
        host.display.reload();
    }

    fn tool_state<'a>(&'a self, _: usize, _: &'a Host<M>) -> &'a str {
        "the scripts"
    }

    fn draw(&mut self, canvas: &mut Canvas, stage: &mut Stage, session: &Session<Host<M>>, _: &Link) {
        let host = &session.game;
        session.events.iter().filter_map(sounds::cue).for_each(|cue| stage.speaker.play(cue));
        canvas.within(host.table_from_centre(), |canvas| {
            self.painter.paint(canvas, &host.display, host.board.size);
            host.taps.pressed().for_each(|spot| paint::press(canvas, spot));
            host.notices().enumerate().for_each(|(row, notice)| paint::notice(canvas, row, notice, host.board.size));
        });
    }
}
