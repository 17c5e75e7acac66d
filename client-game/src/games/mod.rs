//! How each game looks. A new game is one folder here, one in the rules, and one line of [`GAMES`].

mod hands;
mod sandbox;

use anyhow::Result;
use tabletide_rules::Game;

use crate::PlayArgs;
use crate::canvas::Canvas;
use crate::session::Session;

pub(crate) struct Entry {
    pub name: &'static str,
    pub play: fn(&PlayArgs) -> Result<()>,
}

pub(crate) const GAMES: [Entry; 1] = [Entry { name: "sandbox", play: PlayArgs::play::<sandbox::SandboxView> }];

/// Draws a game. It reads the rules' state and reacts to their events, and changes neither.
pub(crate) trait View: Sized + 'static {
    type Game: Game;

    /// Called once the window is open.
    fn new() -> Result<Self>;

    fn draw(&mut self, canvas: &mut Canvas, session: &Session<Self::Game>);
}
