//! Makes a program of one game, or of several.

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Result, bail};
use clap::Parser;
use tabletide_kit_core::{Game, Tuning};

use crate::catalog::{Catalog, Entry, Installed};
use crate::flags::Flags;
use crate::headless::HeadlessOptions;
use crate::interface::View;
use crate::settings::{KnownGame, Settings};
use crate::window::NoWindow;
use crate::{frame_loop, host, runner, supervisor};

/// Is the `main` of a program with one game. It takes the [`Flags`] of `tabletide play`, and prints any error.
pub fn play<V: View>() -> ExitCode {
    let flags = Flags::parse();
    let launcher = Launcher::default().with::<V>();
    let settings = launcher.read_settings(flags.settings.as_deref(), None);
    let Err(error) = settings.and_then(|settings| launcher.run(Some(V::INFO.name), &flags, settings)) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

/// A program with several games, from which the players choose. A game is loaded only when it is opened.
#[derive(Default)]
pub struct Launcher {
    games: Vec<Registration>,
    watch_installed: Option<fn(&Flags, &Settings) -> Installed>,
}

#[derive(Clone, Copy)]
struct Registration {
    name: &'static str,
    known: KnownGame,
    entry: fn() -> Entry,
    play_headless: fn(&HeadlessOptions, &Settings) -> Result<()>,
}

impl Launcher {
    /// Adds a game.
    pub fn with<V: View>(mut self) -> Self {
        let name = V::INFO.name;
        let known = KnownGame::new::<V::Options>(name, <V::Game as Game>::Tuning::KNOBS);
        self.games.push(Registration { name, known, entry: Entry::of::<V>, play_headless: runner::play_headless::<V> });
        self
    }

    /// Also offers the games in the games folder, which run as programs of their own.
    #[cfg(feature = "installed-games")]
    pub fn with_installed_games(self) -> Self {
        Self { watch_installed: Some(crate::installed::watch), ..self }
    }

    /// The names of the games that were added.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.games.iter().map(|game| game.name)
    }

    /// Reads a settings file, or gives the defaults. `games_folder` overrides the file's.
    pub fn read_settings(&self, path: Option<&Path>, games_folder: Option<&Path>) -> Result<Settings> {
        if let Some(folder) = games_folder.filter(|folder| !folder.is_dir()) {
            bail!("{} is not a folder\n  name the folder that holds each game's own folder", folder.display());
        }
        Settings::read(path, games_folder, &Vec::from_iter(self.games.iter().map(|game| game.known)))
    }

    /// Plays until the program is quit. It begins with the named game, or else with the launcher. An unknown name ends the
    /// process, as a wrong flag does.
    pub fn run(&self, game: Option<&str>, flags: &Flags, mut settings: Settings) -> Result<()> {
        if let Some(name) = game {
            self.check_name(name, &settings);
        }
        if flags.exhibit && !flags.watched {
            return supervisor::keep_running(flags.seconds.is_some());
        }
        if flags.as_child || flags.watched {
            std::thread::spawn(|| {
                let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
                std::process::exit(0)
            });
        }
        if flags.headless {
            return self.play_headless(game, flags, &settings);
        }
        let mut flags = flags.clone();
        let is_hosted = host::join_launcher(&mut flags, &mut settings);
        settings.language.clone().choose();
        let entries = self.games.iter().map(|game| (game.entry)()).collect();
        let installed = self.watch_installed.map(|watch| watch(&flags, &settings));
        let catalog = |settings: &Settings| Catalog::new(entries, installed, settings);
        let settings = Rc::new(settings);
        let Err(error) = frame_loop::play(&flags, game, settings.clone(), is_hosted, catalog) else { return Ok(()) };
        let reason = error.downcast::<NoWindow>()?;
        if !flags.as_child {
            bail!("cannot open a window, because {reason}\n  run it on a desktop, or add --headless");
        }
        eprintln!("There is no window, because {reason}. Bots play without one.");
        self.play_headless(game, &flags, &settings)
    }

    fn check_name(&self, name: &str, settings: &Settings) {
        let installed = self.watch_installed.map(|_| settings.installed_names()).unwrap_or_default();
        let others = installed.into_iter().filter(|other| self.names().all(|own| own != other));
        let names = Vec::from_iter(self.names().map(String::from).chain(others));
        if !names.iter().any(|known| known == name) {
            let message = format!("there is no game {name:?}\n  choose one of {}\n", names.join(", "));
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit();
        }
    }

    fn play_headless(&self, name: Option<&str>, flags: &Flags, settings: &Settings) -> Result<()> {
        let Some(game) = self.games.iter().find(|game| name.is_none_or(|name| name == game.name)) else {
            bail!("a game from the games folder needs a window\n  leave out --headless")
        };
        (game.play_headless)(&flags.headless_options(), settings)
    }
}
