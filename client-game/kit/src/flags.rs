//! The command-line flags that every game has.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tabletide_protocol::default_url;

use crate::connection::with_streams;
use crate::headless::HeadlessOptions;

/// Play a game on a daemon's stream
#[derive(Debug, Clone, clap::Parser)]
pub struct Flags {
    /// The daemon's stream. A token is taken from TABLETIDE_TOKEN [default: TABLETIDE_URL, or ws://127.0.0.1:7878/v1/stream]
    #[arg(long, value_name = "URL", value_parser = stream_url)]
    connect: Option<String>,
    /// A TOML file with the volume, the players' keys and buttons, and the games' tuning
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// The window's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = pixels, default_value = "1000x750", conflicts_with = "headless")]
    pub(crate) size: [i32; 2],
    /// Fill the screen. F11 toggles it
    #[arg(long, conflicts_with = "headless")]
    pub(crate) fullscreen: bool,
    /// Fill this monitor, by the name that `xrandr --listmonitors` gives it
    #[arg(long, value_name = "NAME", conflicts_with = "headless")]
    pub(crate) monitor: Option<String>,
    /// Run unattended: full screen, with no cursor and no way out, and started again if it hangs
    #[arg(long, conflicts_with = "headless")]
    pub(crate) exhibit: bool,
    /// Open no window, and print a line of figures each second
    #[arg(long)]
    pub headless: bool,
    /// Let bots play too. With no game named, they play until a hand or a touch appears
    #[arg(long)]
    pub(crate) bots: bool,
    /// Seeds the game. With --headless --bots and no --connect, bots play one match on a built-in table
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = seconds)]
    pub(crate) seconds: Option<Duration>,
    /// Save the last picture as a PNG file, when --seconds have passed
    #[arg(long, value_name = "FILE", requires = "seconds", conflicts_with = "headless")]
    pub(crate) screenshot: Option<PathBuf>,
    /// Print what happens in the game, or in a window each new screen and each second's frames. The wording may change
    #[arg(long, hide = true)]
    pub(crate) events: bool,
    /// Go headless if there is no display, and end when standard input closes: for a game that the demo starts
    #[arg(long, hide = true)]
    pub(crate) as_child: bool,
    /// Print a heartbeat, and end when standard input closes: for the game that --exhibit starts
    #[arg(long, hide = true, requires = "exhibit")]
    pub(crate) watched: bool,
}

impl Flags {
    pub(crate) fn url(&self) -> String {
        self.connect.clone().unwrap_or_else(default_url)
    }

    /// A launcher that has started this program looks after the calibration and the reports.
    pub(crate) fn window_url(&self, is_hosted: bool) -> String {
        let more = if is_hosted { "" } else { ",guides,patterns,reports" };
        with_streams(&self.url(), &format!("{more}{}", if self.exhibit { "&exhibit=true" } else { "" }))
    }

    /// The default is random. If it were the time, a player could work out the cards.
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }

    pub(crate) fn headless_options(&self) -> HeadlessOptions {
        HeadlessOptions {
            url: self.url(),
            seed: self.seed(),
            has_bots: self.bots,
            is_practice: self.seed.is_some() && self.bots && self.connect.is_none(),
            duration: self.seconds,
            prints_events: self.events,
        }
    }
}

/// Reads the value of a `--seconds` flag.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or("expected a number of seconds, such as 5 or 0.5")
}

/// Reads the value of a `--connect` flag, which may also be what `--listen` was given, or the console's address.
pub fn stream_url(text: &str) -> Result<String, Infallible> {
    Ok(match text.split_once("://") {
        Some(("http", rest)) => format!("ws://{rest}"),
        Some(("https", rest)) => format!("wss://{rest}"),
        None if text.contains(':') => format!("ws://{text}"),
        _ => text.into(),
    })
}

pub(crate) fn pixels(text: &str) -> Result<[i32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| (100..=8192).contains(pixels));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height from 100 to 8192, such as 1280x720")
}
