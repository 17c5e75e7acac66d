//! Runs `tabletide play`, which is also the program `tabletide-game`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use crate::games::{LessonFile, Palette, SandboxOptions, launcher, read_landscape};
use crate::tabletop::TabletopOptions;

/// What --headless, --copy and --lesson play when no game is named.
const SANDBOX: &str = "sandbox";

/// Play a game on a daemon's stream
#[derive(Debug, Clone, clap::Parser)]
#[command(name = "tabletide-game", version)]
pub struct PlayArgs {
    /// One of these games, or one in the games folder [default: the launcher, or with --headless, --copy or --lesson the sandbox]
    #[arg(value_parser = GameName)]
    game: Option<String>,
    #[command(flatten)]
    flags: tabletide_kit::Flags,
    /// Offer the games in this folder, in place of those in the usual games folder
    #[arg(long, value_name = "FOLDER")]
    games: Option<PathBuf>,
    /// The sandbox's colours: atlas, colour-blind, mars, glacier, a .cpt file, or Magic-Sand's .xml
    #[arg(long, value_name = "NAME|FILE")]
    colours: Option<PathBuf>,
    /// A landscape to copy in the sandbox: an ESRI ASCII grid, a grey PNG, a GeoTIFF, an SRTM .hgt, an .xyz, SARndbox's .grid, or a saved sandbox
    #[arg(long, value_name = "FILE")]
    copy: Option<PathBuf>,
    /// A lesson in the sandbox: watersheds, dam, sea, volcano, snow, one in the lessons folder, or a .toml file
    #[arg(long, value_name = "NAME|FILE")]
    lesson: Option<String>,
    /// Take the board games' scripts from here, and reload them as they change. A game's are written first, if missing
    #[arg(long, value_name = "FOLDER")]
    scripts: Option<PathBuf>,
}

impl PlayArgs {
    pub fn run(self) -> Result<()> {
        let launcher = launcher();
        let mut settings = launcher.read_settings(self.flags.settings.as_deref(), self.games.as_deref())?;
        let sandbox = settings.options_mut::<SandboxOptions>();
        if let Some(colours) = &self.colours {
            sandbox.palette = Palette::find(colours, Path::new(""))?;
        }
        sandbox.copy = self.copy.as_deref().map(read_landscape).transpose()?;
        if let Some(lesson) = &self.lesson {
            sandbox.lesson = Some(LessonFile::find_or_open(lesson, Path::new(""), &sandbox.lessons_folder)?);
        }
        settings.options_mut::<TabletopOptions>().scripts = self.scripts;
        let game = self
            .game
            .as_deref()
            .or((self.flags.headless || self.copy.is_some() || self.lesson.is_some()).then_some(SANDBOX));
        launcher.run(game, &self.flags, settings)
    }
}

/// Fails as `play --settings` would, over the file or anything that it names. It needs no window.
pub fn check_settings(path: &Path) -> Result<()> {
    launcher().read_settings(Some(path), None).map(drop)
}

/// The names of the built-in games.
pub fn game_names() -> impl Iterator<Item = &'static str> {
    Vec::from_iter(launcher().names()).into_iter()
}

/// Lists our games for `--help` and the shell's completion. It takes any name, since only the settings say where the
/// other games are.
#[derive(Clone)]
struct GameName;

impl TypedValueParser for GameName {
    type Value = String;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, name: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(game_names().map(PossibleValue::new)))
    }
}
