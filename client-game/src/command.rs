//! `tabletide play`, which is also the program `tabletide-game`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use tabletide_protocol::DEFAULT_URL;

use crate::games::{GAMES, View};
use crate::window::NoWindow;
use crate::{headless, window};

/// Play a game on a daemon's stream
#[derive(Debug, Clone, clap::Parser)]
#[command(name = "tabletide-game", version)]
pub struct PlayArgs {
    /// The game to play
    #[arg(default_value = GAMES[0].name, value_parser = PossibleValuesParser::new(GAMES.map(|game| game.name)))]
    game: String,
    /// The daemon's stream [default: ws://127.0.0.1:7878/v1/stream]
    #[arg(long, value_name = "URL")]
    connect: Option<String>,
    /// Fill the screen. F11 toggles it
    #[arg(long, conflicts_with = "headless")]
    pub(crate) fullscreen: bool,
    /// Open no window, and print a line of figures each second
    #[arg(long)]
    headless: bool,
    /// Let bots play too
    #[arg(long)]
    pub(crate) bots: bool,
    /// Seeds the game. With --headless --bots and no --connect, bots play one match on a built-in table
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = seconds)]
    pub(crate) seconds: Option<Duration>,
    /// Save the last picture as a PNG file, when --seconds have passed
    #[arg(long, value_name = "FILE", requires = "seconds", conflicts_with = "headless")]
    pub(crate) screenshot: Option<PathBuf>,
    /// Print what happens in the game. The wording may change
    #[arg(long, hide = true, requires = "headless")]
    pub(crate) events: bool,
    /// Go headless if there is no display, and end when standard input closes: for a game that the demo starts
    #[arg(long, hide = true)]
    as_child: bool,
}

impl PlayArgs {
    pub fn run(self) -> Result<()> {
        if self.as_child {
            std::thread::spawn(|| {
                let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
                std::process::exit(0)
            });
        }
        GAMES.iter().filter(|game| game.name == self.game).try_for_each(|game| (game.play)(&self))
    }

    pub(crate) fn url(&self) -> &str {
        self.connect.as_deref().unwrap_or(DEFAULT_URL)
    }

    pub(crate) fn play<V: View>(&self) -> Result<()> {
        if self.headless {
            return match self.seed.filter(|_| self.bots && self.connect.is_none()) {
                Some(seed) => headless::practise::<V::Game>(seed),
                None => headless::play::<V::Game>(self),
            };
        }
        window::play::<V>(self).or_else(|error| match error.downcast::<NoWindow>()? {
            reason if self.as_child => {
                eprintln!("There is no window, because {reason}. Bots play without one.");
                headless::play::<V::Game>(self)
            }
            reason => anyhow::bail!("cannot open a window, because {reason}\n  run it on a desktop, or add --headless"),
        })
    }
}

/// Reads the value of a `--seconds` flag.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or("expected a number of seconds, such as 5 or 0.5")
}
