//! Makes the games in the games folder look like any other to the launcher.

use anyhow::{Result, anyhow};
use macroquad::window::screen_dpi_scale;
use tabletide_installed::{self as installed, Environment, Listing, Manifest, Need, RunningGame};
use tabletide_kit_core::{Board, Input};
use tabletide_protocol::State;

use crate::canvas::{Canvas, Colour, TextStyle, Texture, screen_size};
use crate::catalog::{Entry, Installed};
use crate::connection::{Connection, simulated};
use crate::flags::Flags;
use crate::input::MouseMode;
use crate::interface::{Activity, GameInfo, GameStatus, Requirement, ViewContext};
use crate::runner::{GameRunner, Hole, OtherProgram};
use crate::settings::Settings;

/// A game with a bad manifest has a tile that says so, but not for an exhibit's visitors.
pub(crate) fn watch(flags: &Flags, settings: &Settings) -> Installed {
    let listings = installed::watch(settings.game_folders.clone());
    // The query is the launcher's own choice of streams.
    let url = flags.url().split('?').next().unwrap_or_default().to_owned();
    let is_exhibit = flags.exhibit;
    Box::new(move || {
        let all = listings.try_iter().last()?;
        Some(all.into_iter().filter(|it| it.manifest.is_ok() || !is_exhibit).map(|it| entry(it, url.clone())).collect())
    })
}

fn entry(Listing { name, manifest, picture }: Listing, url: String) -> Entry {
    let good = manifest.as_ref().ok();
    let requirement = match good.and_then(|manifest| manifest.needs) {
        Some(Need::Sand) => Requirement::Sand,
        Some(Need::Outlines) => Requirement::Outlines,
        Some(Need::Touches) => Requirement::Fingers,
        None => Requirement::Nothing,
    };
    Entry {
        title: good.map_or(&name, |manifest| &manifest.title).clone(),
        blurb: good.map(|manifest| manifest.blurb.clone()).unwrap_or_default(),
        name,
        info: GameInfo { requirement, ..GameInfo::new("", "") },
        picture: picture.map(|rgba| Texture::of_rgba(installed::PICTURE_SIZE.map(|side| side as usize), &rgba)),
        problem: manifest.as_ref().err().cloned(),
        saved_match: |_| None,
        open: Box::new(move |_| {
            let manifest = manifest.clone().map_err(|problem| anyhow!(problem))?;
            Ok(Box::new(ProgramRunner { manifest, url: url.clone(), game: Err(String::new()), is_played: false }))
        }),
    }
}

struct ProgramRunner {
    manifest: Manifest,
    url: String,
    /// An error is why it has not started.
    game: Result<RunningGame, String>,
    is_played: bool,
}

impl GameRunner for ProgramRunner {
    fn start(&mut self, _seed: u64, _has_bots: bool, volume: f32, _: &Settings) {
        // The old process must end first, since it may hold a port or a file.
        self.game = Err(String::new());
        let environment = Environment {
            url: &self.url,
            size: (screen_size() * screen_dpi_scale()).round().as_uvec2().into(),
            volume,
            language: &tabletide_words::Language::current().code,
        };
        self.game = RunningGame::start(&self.manifest, &environment).map_err(|error| format!("{error:#}"));
    }

    fn set_activity(&mut self, activity: Activity) {
        self.is_played = activity == Activity::Played;
        if let Ok(game) = &mut self.game {
            game.set_paused(!self.is_played);
        }
    }

    fn status_line(&self) -> String {
        let state =
            if self.game.as_ref().is_ok_and(RunningGame::has_window) { "has the screen" } else { "is starting" };
        format!("{} {state}", self.manifest.title)
    }

    fn mouse(&self) -> MouseMode {
        if self.game.as_ref().is_ok_and(RunningGame::has_own_menu) { MouseMode::Pointer } else { MouseMode::Hand }
    }

    fn game_status(&self) -> GameStatus {
        let game = self.game.as_ref();
        GameStatus {
            has_remote_input: self.is_played && game.is_ok_and(RunningGame::has_recent_input),
            has_own_menu: game.is_ok_and(RunningGame::has_own_menu),
            ..GameStatus::default()
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, _: &mut ViewContext, _: &Connection) {
        if self.is_played && !self.game.as_ref().is_ok_and(RunningGame::has_window) {
            let board = Board::on(canvas.size_mm.into());
            canvas.within(board.table_from_board, |canvas| {
                let style = TextStyle::heavy(54.0);
                canvas.fitted_text(&self.manifest.title, board.size / 2.0, 0.8 * board.size.x, style, Colour::WHITE);
            });
        }
    }

    fn other_program(&mut self) -> Option<&mut dyn OtherProgram> {
        Some(self)
    }

    /// The program reads the table by itself. On the simulator, this window needs the mouse to steer a hand for it.
    fn advance(&mut self, _: f32, table: &State, _: &Input) {
        if let Ok(game) = &mut self.game {
            game.set_mouse_taken(simulated(table).is_some());
        }
    }
}

impl OtherProgram for ProgramRunner {
    fn ending(&mut self) -> Option<Result<(), String>> {
        self.game.as_mut().map_or_else(|problem| Some(Err(problem.clone())), RunningGame::ending)
    }

    fn take_escape(&mut self) -> bool {
        self.game.as_ref().is_ok_and(RunningGame::take_escape)
    }

    fn set_holes(&mut self, holes: &[Hole]) {
        let scale = screen_dpi_scale();
        let in_pixels = |&Hole { corners, corner_radius }: &Hole| installed::Hole {
            corners: corners.map(|corner| (corner * scale).round().as_ivec2().into()),
            corner_radius: (corner_radius * scale) as i32,
        };
        if let Ok(game) = &mut self.game {
            game.set_holes(holes.iter().map(in_pixels).collect());
        }
    }
}
