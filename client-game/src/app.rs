//! One frame in the window: the input goes to the shell and to the game, and both are drawn.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use macroquad::input::{KeyCode, is_key_pressed, show_mouse};
use macroquad::window::set_fullscreen;
use tabletide_rules::Input;

use crate::arguments::PlayArgs;
use crate::calibration_guide;
use crate::canvas::{Canvas, Warp};
use crate::connection::Connection;
use crate::games::{GAMES, GameRunner};
use crate::input::{Devices, MouseMode};
use crate::interface::{Activity, ViewContext};
use crate::particles::Particles;
use crate::screensaver::Screensaver;
use crate::session::MAX_CATCH_UP_S;
use crate::settings::Settings;
use crate::shell::{Screen, Shell, ShellAction, ShellView};
use crate::simulated_projector::SimulatedProjector;
use crate::sound::Speaker;
use crate::volume::{self, VolumeStore};

pub(crate) struct App {
    connection: Connection,
    devices: Devices,
    input: Input,
    shell: Shell,
    shell_view: ShellView,
    /// There is one runner for each of [`GAMES`], in the same order.
    runners: Vec<Box<dyn GameRunner>>,
    canvas: Canvas,
    warp: Warp,
    simulated_projector: SimulatedProjector,
    context: ViewContext,
    settings: Settings,
    volume: VolumeStore,
    screensaver: Screensaver,
    next_seed: u64,
    is_fullscreen: bool,
    is_exhibit: bool,
    has_cursor: bool,
}

impl App {
    pub fn new(connection: Connection, arguments: &PlayArgs, game: Option<usize>, settings: &Settings) -> Result<Self> {
        let particles = Particles::new()?;
        let speaker = Speaker::open(&settings.speaker)?;
        let mut app = Self {
            connection,
            devices: Devices::new(settings.players.clone()),
            input: Input::default(),
            shell: Shell::new(game, arguments.bots || (arguments.exhibit && game.is_none()), settings),
            shell_view: ShellView::new(settings)?,
            runners: GAMES.iter().map(|game| (game.open)(settings)).collect::<Result<_>>()?,
            canvas: Canvas::new()?,
            warp: Warp::new()?,
            simulated_projector: SimulatedProjector::default(),
            context: ViewContext { particles, speaker, random: Rng::with_seed(1), elapsed_s: 0.0 },
            settings: settings.clone(),
            volume: VolumeStore::open(volume::default_path(), settings.volume),
            screensaver: Screensaver::default(),
            next_seed: arguments.seed(),
            is_fullscreen: arguments.fullscreen,
            is_exhibit: arguments.exhibit,
            has_cursor: true,
        };
        app.shell.volume = app.volume.volume();
        app.start_game();
        Ok(app)
    }

    pub fn play_frame(&mut self, elapsed_s: f32) -> ControlFlow<()> {
        let elapsed_s = elapsed_s.min(MAX_CATCH_UP_S);
        self.connection.receive(Duration::ZERO, &mut self.input.touches);
        self.canvas.begin(self.connection.table().table().map(|table| table.size_mm));
        if is_key_pressed(KeyCode::F11) {
            self.toggle_fullscreen();
        }
        let shows_guide = self.shell.shows_guide(self.connection.table());
        let (flow, is_on_table) = if let Some(guide) = self.connection.table().guide().filter(|_| shows_guide) {
            self.runners[self.shell.game].skip_frame(&self.input);
            self.context.speaker.set_volume(0.0);
            let is_on_table = calibration_guide::draw(&mut self.canvas, guide);
            let action = is_key_pressed(KeyCode::Escape).then(|| self.shell.escape_guide()).flatten();
            (self.carry_out(action), is_on_table)
        } else {
            let flow = self.take_input(elapsed_s);
            self.advance(elapsed_s);
            self.draw();
            (flow, true)
        };
        // In a window, bots that play to nobody must not keep a laptop from locking.
        let is_unattended = self.shell.screen == Screen::Attract && !shows_guide;
        self.screensaver.set_inhibited(self.is_fullscreen || !is_unattended);
        let activity = match self.shell.screen {
            Screen::Playing if !shows_guide => Activity::Played,
            Screen::Launcher => Activity::Closed,
            _ => Activity::Idle,
        };
        for (game, runner) in self.runners.iter_mut().enumerate() {
            runner.set_activity(if game == self.shell.game { activity } else { Activity::Closed });
        }
        self.context.speaker.end_frame();
        let table = self.connection.table();
        // Esc has hidden the patterns too, if it has hidden their guide.
        let pattern = table.pattern().filter(|_| shows_guide || table.guide().is_none());
        if let Some(pattern) = pattern.filter(|pattern| pattern.is_on_table) {
            calibration_guide::draw_pattern(&mut self.canvas, pattern);
        }
        if is_on_table || pattern.is_some_and(|pattern| pattern.is_on_table) {
            self.warp.apply(&self.canvas, table);
        }
        if let Some(pattern) = pattern.filter(|pattern| !pattern.is_on_table) {
            calibration_guide::draw_pattern(&mut self.canvas, pattern);
        }
        self.simulated_projector.show_frame(&mut self.connection);
        flow
    }

    pub fn screen(&self) -> Screen {
        self.shell.screen
    }

    /// Names what covers the screen, for `--events`.
    pub fn overlay(&self) -> Option<&'static str> {
        let guide = self.shell.shows_guide(self.connection.table()).then_some("guide");
        guide.or(self.shell.is_pause_gesture_open().then_some("open latch"))
    }

    pub fn status_line(&self) -> String {
        self.runners[self.shell.game].status_line()
    }

    pub fn particles(&self) -> usize {
        self.context.particles.alive()
    }

    fn take_input(&mut self, elapsed_s: f32) -> ControlFlow<()> {
        let mouse_mode = match self.shell.screen {
            Screen::Attract => MouseMode::FlatHand,
            Screen::Playing => self.runners[self.shell.game].mouse(),
            Screen::Launcher | Screen::Paused(_) | Screen::Confirming(_) => MouseMode::Pointer,
        };
        if self.shell.screen != Screen::Attract {
            self.connection.stop_simulator_autoplay();
        }
        let ui = self.devices.read(&mut self.input, &self.canvas, &mut self.connection, mouse_mode);
        let has_cursor = !self.is_exhibit && (ui.mouse.is_some() || !self.is_fullscreen);
        if std::mem::replace(&mut self.has_cursor, has_cursor) != has_cursor {
            show_mouse(self.has_cursor);
        }
        if self.devices.is_free_key_pressed(KeyCode::H) {
            self.shell.toggle_help();
        }
        for (index, tool) in GAMES[self.shell.game].info.tools.iter().enumerate() {
            if matches!(self.shell.screen, Screen::Playing | Screen::Paused(_))
                && self.devices.is_free_key_pressed(tool.key)
            {
                self.runners[self.shell.game].use_tool(index, self.connection.table());
            }
        }
        self.shell.game_status = self.runners[self.shell.game].game_status();
        let action = self.shell.update(self.connection.table(), &mut self.input, ui, elapsed_s);
        self.volume.set(self.shell.volume);
        self.context.speaker.set_volume(self.shell.loudness());
        self.shell_view.play_sounds(&self.shell, &mut self.context.speaker);
        self.carry_out(action)
    }

    fn carry_out(&mut self, action: Option<ShellAction>) -> ControlFlow<()> {
        match action {
            Some(ShellAction::Restart) if self.runners[self.shell.game].restart_match() => {}
            Some(ShellAction::Start | ShellAction::Restart) => self.start_game(),
            Some(ShellAction::Suspend(game)) => {
                self.runners[game].suspend(self.connection.table());
                self.start_game();
            }
            Some(ShellAction::Restore) => {
                self.runners[self.shell.game].restore();
                self.context.particles.clear();
            }
            Some(ShellAction::UseTool(tool)) => self.runners[self.shell.game].use_tool(tool, self.connection.table()),
            Some(ShellAction::ToggleFullScreen) => self.toggle_fullscreen(),
            Some(ShellAction::Quit) => return ControlFlow::Break(()),
            None => {}
        }
        ControlFlow::Continue(())
    }

    fn advance(&mut self, elapsed_s: f32) {
        let runner = &mut self.runners[self.shell.game];
        self.context.elapsed_s = match self.shell.screen {
            Screen::Attract | Screen::Playing => {
                runner.advance(elapsed_s, self.connection.table(), &self.input);
                elapsed_s
            }
            Screen::Paused(_) | Screen::Confirming(_) => {
                runner.skip_frame(&self.input);
                0.0
            }
            Screen::Launcher => 0.0,
        };
        self.context.particles.advance(self.context.elapsed_s);
    }

    fn draw(&mut self) {
        if self.shell.screen != Screen::Launcher {
            self.runners[self.shell.game].draw(&mut self.canvas, &mut self.context, &self.connection);
        }
        self.shell_view.find_saved_matches(&self.shell, &self.settings);
        self.shell_view.draw(&mut self.canvas, &self.shell, &*self.runners[self.shell.game], &self.connection);
    }

    fn start_game(&mut self) {
        self.runners[self.shell.game].start(self.next_seed, self.shell.has_bots, &self.settings);
        self.next_seed = self.next_seed.wrapping_add(1);
        self.context.particles.clear();
    }

    fn toggle_fullscreen(&mut self) {
        if !self.is_exhibit {
            self.is_fullscreen = !self.is_fullscreen;
            set_fullscreen(self.is_fullscreen);
        }
    }
}
