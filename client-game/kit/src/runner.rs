//! Joins a game to its view and its settings, behind one trait that hides which game it is.

use std::io::{Write, stdout};

use anyhow::Result;
use glam::Vec2;
use tabletide_kit_core::{Game, Input};
use tabletide_protocol::State;

use crate::canvas::Canvas;
use crate::connection::Connection;
use crate::headless::{self, HeadlessOptions};
use crate::input::MouseMode;
use crate::interface::{Activity, GameStatus, View, ViewContext};
use crate::session::Session;
use crate::settings::Settings;

fn new_game<V: View>(seed: u64, has_bots: bool, settings: &Settings) -> V::Game {
    let mut game = V::Game::new(seed, has_bots, settings.tuning(V::INFO.name));
    V::configure(&mut game, settings.options());
    game
}

pub(crate) fn play_headless<V: View>(options: &HeadlessOptions, settings: &Settings) -> Result<()> {
    if options.is_practice {
        return Ok(writeln!(stdout(), "{}", V::practise(options.seed, settings.tuning(V::INFO.name)))?);
    }
    headless::play(new_game::<V>(options.seed, options.has_bots, settings), options)
}

/// Runs any game.
pub(crate) trait GameRunner {
    /// `volume` is for a game that makes its sound by itself.
    fn start(&mut self, seed: u64, has_bots: bool, volume: f32, settings: &Settings);
    fn advance(&mut self, seconds: f32, table: &State, input: &Input);
    fn set_activity(&mut self, activity: Activity);
    fn status_line(&self) -> String;
    fn mouse(&self) -> MouseMode;
    fn game_status(&self) -> GameStatus;
    fn draw(&mut self, canvas: &mut Canvas, context: &mut ViewContext, connection: &Connection);

    /// Keeps the match, as if paused, while others are started and played.
    fn suspend(&mut self, _table: &State) {}

    fn restore(&mut self) {}

    fn restart_match(&mut self) -> bool {
        false
    }

    fn skip_frame(&mut self, _input: &Input) {}

    fn use_tool(&mut self, _tool: usize, _table: &State) {}

    fn tool_state(&self, _tool: usize) -> &str {
        ""
    }

    /// It is `None` for a game that draws in this window.
    fn other_program(&mut self) -> Option<&mut dyn OtherProgram> {
        None
    }
}

/// A game whose own window lies over this one.
pub(crate) trait OtherProgram {
    /// How it has ended by itself. An error is the reason for the players.
    fn ending(&mut self) -> Option<Result<(), String>>;
    /// Whether Esc has been pressed in its window.
    fn take_escape(&mut self) -> bool;
    /// Lets this window show through the game's.
    fn set_holes(&mut self, holes: &[Hole]);
}

/// A part of the window, between two corners in the window's own units.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "installed-games"), allow(dead_code))]
pub(crate) struct Hole {
    pub corners: [Vec2; 2],
    pub corner_radius: f32,
}

impl Hole {
    /// The smallest that holds the points. Its corners' radius is a share of its shorter side.
    pub fn around(points: [Vec2; 4], roundness: f32) -> Self {
        let corners @ [low, high] = [Vec2::min, Vec2::max].map(|pick| points.into_iter().fold(points[0], pick));
        Self { corners, corner_radius: roundness * (high - low).min_element() }
    }
}

pub(crate) struct ViewRunner<V: View> {
    view: V,
    session: Session<V::Game>,
    suspended: Option<Session<V::Game>>,
}

impl<V: View> ViewRunner<V> {
    pub fn open(settings: &Settings) -> Result<Box<dyn GameRunner>> {
        Ok(Box::new(Self { view: V::new(settings.options())?, session: Self::placeholder(), suspended: None }))
    }

    /// This session is never played, since `start` replaces it, so its game need not be configured.
    fn placeholder() -> Session<V::Game> {
        Session::new(V::Game::new(0, false, Default::default()))
    }
}

impl<V: View> GameRunner for ViewRunner<V> {
    fn start(&mut self, seed: u64, has_bots: bool, _volume: f32, settings: &Settings) {
        self.session = Session::new(new_game::<V>(seed, has_bots, settings));
        if self.suspended.is_none() {
            self.view.reset();
        }
    }

    fn suspend(&mut self, table: &State) {
        self.session.cancel(table.touches());
        self.suspended = Some(std::mem::replace(&mut self.session, Self::placeholder()));
    }

    fn restore(&mut self) {
        if let Some(session) = self.suspended.take() {
            self.session = session;
        }
    }

    fn restart_match(&mut self) -> bool {
        V::restart_match(&mut self.session.game)
    }

    fn advance(&mut self, seconds: f32, table: &State, input: &Input) {
        self.session.advance(seconds, table, input);
    }

    fn skip_frame(&mut self, input: &Input) {
        self.session.skip_frame(input);
    }

    fn set_activity(&mut self, activity: Activity) {
        if let Some(session) = &mut self.suspended {
            self.view.set_activity(&mut session.game, Activity::Idle);
        }
        self.view.set_activity(&mut self.session.game, activity);
    }

    fn status_line(&self) -> String {
        self.session.game.status_line()
    }

    fn mouse(&self) -> MouseMode {
        V::mouse(&self.session.game)
    }

    fn game_status(&self) -> GameStatus {
        let game = &self.session.game;
        GameStatus {
            awaits_start: game.awaits_start(),
            is_over: game.is_over(),
            offers_tool: V::offers_tool(game),
            tool_questions: std::array::from_fn(|tool| V::tool_question(tool, game)),
            has_long_pauses: V::has_long_pauses(game),
            has_remote_input: V::has_remote_input(game),
            is_supervised: V::is_supervised(game),
            is_locked: V::is_locked(game),
            has_prompt: V::has_prompt(game),
            has_own_menu: false,
        }
    }

    fn use_tool(&mut self, tool: usize, table: &State) {
        self.view.use_tool(tool, &mut self.session.game, table);
    }

    fn tool_state(&self, tool: usize) -> &str {
        self.view.tool_state(tool, &self.session.game)
    }

    fn draw(&mut self, canvas: &mut Canvas, context: &mut ViewContext, connection: &Connection) {
        self.view.draw(canvas, context, &self.session, connection);
    }
}
