//! A game that has been started.

use std::net::SocketAddr;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tabletide_browser::Profile;
use tabletide_process::{Ending, ProcessGroup};

use crate::liveness::Liveness;
use crate::manifest::{Launch, Manifest};
use crate::page_server::PageServer;
use crate::window::{GameWindow, Hole, Layout};

/// What a game is told.
pub struct Environment<'a> {
    /// The daemon's stream, without a query.
    pub url: &'a str,
    /// The launcher's window, in pixels.
    pub size: [u32; 2],
    /// From 0 to 1.
    pub volume: f32,
    pub language: &'a str,
}

/// Dropping it ends the game.
pub struct RunningGame {
    processes: ProcessGroup,
    window: GameWindow,
    layout: Layout,
    liveness: Liveness,
    page: Option<(PageServer, Profile)>,
}

impl RunningGame {
    pub fn start(manifest: &Manifest, environment: &Environment) -> Result<Self> {
        let liveness = Liveness::new()?;
        let (mut command, page) = command(manifest, environment, liveness.address)?;
        // The launcher's own output may be read by its watchdog.
        command.stdin(Stdio::null()).stdout(std::io::stderr());
        let processes = ProcessGroup::start(command, Ending::Graceful).context("It cannot be started")?;
        let window = GameWindow::embed(processes.id());
        Ok(Self { processes, window, layout: Layout::default(), liveness, page })
    }

    /// How the game has ended, if it has. An error is a sentence for the players. Call this in each frame that is not paused.
    pub fn ending(&mut self) -> Option<Result<(), String>> {
        if let Some(status) = self.processes.exit_status() {
            return Some(if status.success() { Ok(()) } else { Err(format!("It has crashed ({status})")) });
        }
        let health = self.liveness.check(self.window.exists());
        self.set_layout(Layout { takes_escape: !self.liveness.has_own_menu, ..self.layout.clone() });
        health.err().map(|problem| Err(problem.into()))
    }

    /// A paused game is hidden, and its processes stand still.
    pub fn set_paused(&mut self, is_paused: bool) {
        if self.layout.is_hidden == is_paused {
            return;
        }
        self.processes.set_frozen(is_paused);
        self.set_layout(Layout { is_hidden: is_paused, ..self.layout.clone() });
        match &self.page {
            _ if !is_paused => {}
            Some((server, _)) => server.close_streams(),
            None => self.liveness.announce_pause(),
        }
    }

    /// Lets the launcher's window show through the game's.
    pub fn set_holes(&mut self, holes: Vec<Hole>) {
        self.set_layout(Layout { holes, ..self.layout });
    }

    /// Sends the mouse's events to the launcher's window, unless the game has its own menu.
    pub fn set_mouse_taken(&mut self, is_taken: bool) {
        self.set_layout(Layout { takes_mouse: is_taken && !self.has_own_menu(), ..self.layout.clone() });
    }

    pub fn has_window(&self) -> bool {
        self.window.exists()
    }

    /// Whether the game has said that it has a pause menu with a way out.
    pub fn has_own_menu(&self) -> bool {
        self.liveness.has_own_menu
    }

    /// Whether the mouse or the keyboard has just been used. The launcher's window does not get their events.
    pub fn has_recent_input(&self) -> bool {
        self.window.has_recent_input()
    }

    /// Whether Esc has been pressed since the last call.
    pub fn take_escape(&self) -> bool {
        self.window.take_escape()
    }

    fn set_layout(&mut self, layout: Layout) {
        if self.layout != layout {
            self.window.arrange(layout.clone());
            self.layout = layout;
        }
    }
}

fn command(
    manifest: &Manifest,
    &Environment { url, size: size @ [width, height], volume, language }: &Environment,
    heartbeat: SocketAddr,
) -> Result<(Command, Option<(PageServer, Profile)>)> {
    match &manifest.launch {
        Launch::Command { program, arguments } => {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(&manifest.folder).envs([
                ("TABLETIDE_URL", url.into()),
                ("TABLETIDE_SIZE", format!("{width}x{height}")),
                ("TABLETIDE_VOLUME", format!("{volume:.2}")),
                ("TABLETIDE_LANGUAGE", language.into()),
                ("TABLETIDE_LAUNCHER", heartbeat.to_string()),
            ]);
            // Only an X window can be put inside the launcher's.
            command.env_remove("WAYLAND_DISPLAY");
            Ok((command, None))
        }
        Launch::Page { browser, root, file, sites } => {
            let server = PageServer::start(root, file, url, volume, heartbeat)?;
            let sites = [&sites[..], &[server.address.into()]].concat();
            let (command, profile) = tabletide_browser::kiosk(browser, &sites, &server.entrance, size)?;
            Ok((command, Some((server, profile))))
        }
    }
}
