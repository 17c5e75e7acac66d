//! One frame in the window: the input goes to the shell and to the game, and both are drawn.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use macroquad::input::{KeyCode, get_last_key_pressed, is_key_pressed, show_mouse};
use tabletide_kit_core::Input;
use tabletide_protocol::Request;

use crate::calibration_guide;
use crate::canvas::{self, Canvas, Warp};
use crate::catalog::Catalog;
use crate::connection::{Connection, with_streams};
use crate::flags::Flags;
use crate::input::{Devices, MouseMode};
use crate::interface::{Activity, ViewContext};
use crate::opening::Opening;
use crate::particles::Particles;
use crate::runner::{GameRunner, Hole};
use crate::screensaver::Screensaver;
use crate::screenshot;
use crate::session::MAX_CATCH_UP_S;
use crate::settings::Settings;
use crate::shell::{Screen, Shell, ShellAction, ShellView};
use crate::simulated_projector::SimulatedProjector;
use crate::sound::Speaker;
use crate::usage::UsageMeter;
use crate::volume::{self, VolumeStore};

pub(crate) struct App {
    connection: Connection,
    devices: Devices,
    input: Input,
    shell: Shell,
    shell_view: ShellView,
    catalog: Catalog,
    canvas: Canvas,
    warp: Warp,
    simulated_projector: SimulatedProjector,
    context: ViewContext,
    settings: Rc<Settings>,
    /// A game that another launcher has started leaves the stored volume to that.
    volume: Option<VolumeStore>,
    screensaver: Screensaver,
    usage: UsageMeter,
    opening: Opening,
    is_open: bool,
    /// The stream's URL outside the opening hours, and within them. A closed table must not be sent patterns to show.
    urls: [String; 2],
    next_seed: u64,
    is_fullscreen: bool,
    is_exhibit: bool,
    has_cursor: bool,
    is_covered: bool,
}

impl App {
    pub fn new(
        connection: Connection,
        catalog: Catalog,
        game: Option<&str>,
        flags: &Flags,
        settings: Rc<Settings>,
        is_hosted: bool,
    ) -> Result<Self> {
        let particles = Particles::new()?;
        let speaker = Speaker::open(&settings.speaker)?;
        let game = game.and_then(|name| catalog.find(name));
        let has_bots = flags.bots || (flags.exhibit && game.is_none());
        let mut app = Self {
            connection,
            devices: Devices::new(settings.players.clone()),
            input: Input::default(),
            shell: Shell::new(catalog.infos(), catalog.offered.clone(), game, has_bots, &settings),
            shell_view: ShellView::new(&settings)?,
            catalog,
            canvas: Canvas::new()?,
            warp: Warp::new()?,
            simulated_projector: SimulatedProjector::default(),
            context: ViewContext { particles, speaker, random: Rng::with_seed(1), elapsed_s: 0.0 },
            volume: (!is_hosted).then(|| VolumeStore::open(volume::default_path(), settings.volume)),
            usage: UsageMeter::default(),
            opening: settings.opening.clone(),
            is_open: true,
            urls: [with_streams(&flags.url(), ""), flags.window_url(is_hosted)],
            settings,
            screensaver: Screensaver::default(),
            next_seed: flags.seed(),
            is_fullscreen: flags.fullscreen,
            is_exhibit: flags.exhibit,
            has_cursor: true,
            is_covered: false,
        };
        app.shell.volume = app.volume.as_ref().map_or(app.shell.volume, VolumeStore::volume);
        app.shell.is_hosted = is_hosted;
        if app.shell.screen != Screen::Launcher {
            match app.start_game() {
                Err(error) if flags.exhibit => app.end_game(Err(format!("{error:#}"))),
                started => started?,
            }
        }
        Ok(app)
    }

    pub fn play_frame(&mut self, elapsed_s: f32) -> ControlFlow<()> {
        let elapsed_s = elapsed_s.min(MAX_CATCH_UP_S);
        self.connection.receive(Duration::ZERO, &mut self.input.touches);
        self.canvas.begin(self.connection.table().table().map(|table| table.size_mm));
        if self.catalog.refresh(&self.settings) {
            self.shell.set_games(self.catalog.infos(), self.catalog.offered.clone());
        }
        if !self.follow_opening_hours() {
            return ControlFlow::Continue(());
        }
        if is_key_pressed(KeyCode::F11) {
            self.toggle_fullscreen();
        }
        let shows_guide = self.shell.shows_guide(self.connection.table());
        let (flow, is_on_table) = if let Some(guide) = self.connection.table().guide().filter(|_| shows_guide) {
            if let Some(runner) = self.catalog.runner_mut(self.shell.game) {
                runner.skip_frame(&self.input);
            }
            self.context.speaker.set_volume(0.0);
            let is_on_table = calibration_guide::draw(&mut self.canvas, guide);
            let action = is_key_pressed(KeyCode::Escape).then(|| self.shell.escape_guide()).flatten();
            (self.carry_out(action), is_on_table)
        } else {
            let flow = self.take_input(elapsed_s);
            self.count_usage(elapsed_s);
            self.advance(elapsed_s);
            self.draw();
            (flow, true)
        };
        // In a window, bots that play to nobody must not keep a laptop from locking.
        let is_unattended = self.shell.screen == Screen::Attract && !shows_guide;
        self.screensaver.set_inhibited(self.is_fullscreen || !is_unattended);
        self.context.speaker.end_frame();
        self.finish_picture(shows_guide, is_on_table);
        self.set_activities(shows_guide);
        flow
    }

    pub fn screen(&self) -> Screen {
        self.shell.screen
    }

    /// Whether another program's window lies over this one, or the table is closed.
    pub fn is_hidden(&self) -> bool {
        self.is_covered || !self.is_open
    }

    /// Names what covers the screen, for `--events`.
    pub fn overlay(&self) -> Option<&'static str> {
        let guide = self.shell.shows_guide(self.connection.table()).then_some("guide");
        (!self.is_open).then_some("closed").or(guide).or(self.shell.is_pause_gesture_open().then_some("open latch"))
    }

    pub fn status_line(&self) -> String {
        let offered = || Vec::from_iter(self.catalog.offered.iter().map(|&game| &*self.catalog.entries[game].name));
        self.catalog.runner(self.shell.game).map_or_else(|| offered().join(", "), GameRunner::status_line)
    }

    pub fn particles(&self) -> usize {
        self.context.particles.alive()
    }

    /// Returns whether the table is open. Closing ends the game, and with it any microphone and server.
    fn follow_opening_hours(&mut self) -> bool {
        let is_open = self.opening.is_open(chrono::Local::now().naive_local(), get_last_key_pressed().is_some());
        if std::mem::replace(&mut self.is_open, is_open) != is_open {
            if let Ok(connection) = Connection::open(&self.urls[usize::from(is_open)]) {
                self.connection = connection;
            }
            self.shell.close_for_the_day();
            self.set_activities(false);
            self.context.speaker.set_volume(0.0);
            self.context.speaker.end_frame();
        }
        is_open
    }

    fn count_usage(&mut self, elapsed_s: f32) {
        let observation = self.shell.observation(&self.catalog.entries[self.shell.game].name, elapsed_s);
        if let Some(report) = self.usage.update(&observation).filter(|_| !self.shell.is_hosted) {
            self.connection.client.send(&Request::Count(report));
        }
    }

    fn take_input(&mut self, elapsed_s: f32) -> ControlFlow<()> {
        let mut runner = self.catalog.runner_mut(self.shell.game);
        let mouse_mode = match (self.shell.screen, &runner) {
            (Screen::Attract, _) => MouseMode::FlatHand,
            (Screen::Playing, Some(runner)) => runner.mouse(),
            _ => MouseMode::Pointer,
        };
        if self.shell.screen != Screen::Attract {
            self.connection.stop_simulator_autoplay();
        }
        let mut ui = self.devices.read(&mut self.input, &self.canvas, &mut self.connection, mouse_mode);
        let has_cursor = !self.is_exhibit && (ui.mouse.is_some() || !self.is_fullscreen);
        if std::mem::replace(&mut self.has_cursor, has_cursor) != has_cursor {
            show_mouse(self.has_cursor);
        }
        if self.devices.is_free_key_pressed(KeyCode::H) {
            self.shell.toggle_help();
        }
        if let Some(runner) = &mut runner {
            for (index, tool) in self.shell.info().tools.iter().enumerate() {
                if matches!(self.shell.screen, Screen::Playing | Screen::Paused(_))
                    && self.devices.is_free_key_pressed(tool.key)
                {
                    runner.use_tool(index, self.connection.table());
                }
            }
            ui.has_escaped |= runner.other_program().is_some_and(|program| program.take_escape());
        }
        self.shell.game_status = runner.map(|runner| runner.game_status()).unwrap_or_default();
        let action = self.shell.update(self.connection.table(), &mut self.input, ui, elapsed_s);
        if let Some(store) = &mut self.volume {
            store.set(self.shell.volume);
        }
        self.context.speaker.set_volume(self.shell.loudness());
        self.shell_view.play_sounds(&self.shell, &mut self.context.speaker);
        self.carry_out(action)
    }

    fn carry_out(&mut self, action: Option<ShellAction>) -> ControlFlow<()> {
        let table = self.connection.table();
        let game = if let Some(ShellAction::Suspend(game)) = action { game } else { self.shell.game };
        let must_start = match (action, self.catalog.runner_mut(game)) {
            (Some(ShellAction::Quit), _) => return ControlFlow::Break(()),
            (Some(ShellAction::Restart), Some(runner)) => !runner.restart_match(),
            (Some(ShellAction::Suspend(_)), Some(runner)) => {
                runner.suspend(table);
                true
            }
            (Some(ShellAction::Restore), Some(runner)) => {
                runner.restore();
                self.context.particles.clear();
                false
            }
            (Some(ShellAction::UseTool(tool)), Some(runner)) => {
                runner.use_tool(tool, table);
                false
            }
            (Some(ShellAction::ToggleFullScreen), _) => {
                self.toggle_fullscreen();
                false
            }
            (action, _) => action.is_some(),
        };
        if must_start && let Err(error) = self.start_game() {
            self.end_game(Err(format!("{error:#}")));
        }
        ControlFlow::Continue(())
    }

    fn advance(&mut self, elapsed_s: f32) {
        let is_running = matches!(self.shell.screen, Screen::Attract | Screen::Playing);
        self.context.elapsed_s = if is_running { elapsed_s } else { 0.0 };
        self.context.particles.advance(self.context.elapsed_s);
        let Some(runner) = self.catalog.runner_mut(self.shell.game) else { return };
        if !is_running {
            return runner.skip_frame(&self.input);
        }
        runner.advance(elapsed_s, self.connection.table(), &self.input);
        if let Some(ending) = runner.other_program().and_then(|program| program.ending()) {
            self.end_game(ending);
        }
    }

    fn draw(&mut self) {
        if let Some(runner) = self.catalog.runner_mut(self.shell.game).filter(|_| self.shell.screen != Screen::Launcher)
        {
            runner.draw(&mut self.canvas, &mut self.context, &self.connection);
        }
        self.shell_view.find_saved_matches(&self.shell, &self.catalog, &self.settings);
        self.shell_view.draw(&mut self.canvas, &self.shell, &self.catalog, &self.connection);
    }

    /// Warps the frame, draws any pattern over it, and lets what matters show through another program's window.
    fn finish_picture(&mut self, shows_guide: bool, is_on_table: bool) {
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
        canvas::flush();

        let program = self.catalog.runner_mut(self.shell.game).and_then(GameRunner::other_program);
        self.is_covered = program.is_some() && self.shell.screen == Screen::Playing && !shows_guide;
        if let Some(program) = program.filter(|_| self.is_covered) {
            let cells = pattern.into_iter().flat_map(|pattern| calibration_guide::cells(&self.canvas, table, pattern));
            let mut holes = Vec::from_iter(cells.map(|corners| Hole::around(corners, 0.0)));
            holes.extend(self.shell_view.holes(&self.canvas, &self.shell, table));
            program.set_holes(&holes);
        }
        self.simulated_projector.show_frame(&mut self.connection);
        screenshot::send_if_wanted(&mut self.connection);
    }

    /// A game that is neither on the screen nor set aside is unloaded.
    fn set_activities(&mut self, shows_guide: bool) {
        let shell = &self.shell;
        self.catalog.retain_open(|game, runner| {
            let activity = match shell.screen {
                _ if game != shell.game => Activity::Closed,
                Screen::Playing if !shows_guide => Activity::Played,
                Screen::Launcher => Activity::Closed,
                _ => Activity::Idle,
            };
            runner.set_activity(activity);
            activity != Activity::Closed || shell.suspended_game() == Some(game)
        });
    }

    fn start_game(&mut self) -> Result<()> {
        let runner = self.catalog.open(self.shell.game, &self.settings)?;
        runner.start(self.next_seed, self.shell.has_bots, self.shell.loudness(), &self.settings);
        self.next_seed = self.next_seed.wrapping_add(1);
        self.context.particles.clear();
        Ok(())
    }

    /// Goes back to the launcher, where the game's tile tells of any problem.
    fn end_game(&mut self, ending: Result<(), String>) {
        let entry = &mut self.catalog.entries[self.shell.game];
        entry.problem = ending.err();
        if let Some(problem) = &entry.problem {
            crate::log!("warning: {:?}: {}", entry.name, problem.replace(char::is_control, " "));
        }
        self.shell.end_game();
    }

    fn toggle_fullscreen(&mut self) {
        if !self.is_exhibit && !self.shell.is_hosted {
            self.is_fullscreen = !self.is_fullscreen;
            crate::window::set_fullscreen(self.is_fullscreen);
        }
    }
}
