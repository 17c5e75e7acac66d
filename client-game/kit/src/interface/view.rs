//! The trait that shows a game, and what the shell exchanges with it in each frame.

use anyhow::Result;
use fastrand::Rng;
use tabletide_kit_core::Game;
use tabletide_protocol::State;

use super::{GameInfo, Options};
use crate::canvas::Canvas;
use crate::connection::Connection;
use crate::input::MouseMode;
use crate::particles::Particles;
use crate::session::Session;
use crate::sound::Speaker;

/// As many tools as fit under the pause menu.
const MAX_TOOLS: usize = 8;

/// What a view can use besides the canvas.
pub struct ViewContext {
    /// Emit particles here, and draw them where they belong among your other things.
    pub particles: Particles,
    /// Plays sounds and music.
    pub speaker: Speaker,
    /// This generator is only for effects. The rules have their own.
    pub random: Rng,
    /// The time since the last frame. It is 0 during a pause.
    pub elapsed_s: f32,
}

/// Shows a game. It reads the rules' state and reacts to their events, and changes them only with a tool.
pub trait View: Sized + 'static {
    /// The rules.
    type Game: Game;
    /// The game's section of the settings, or `()` if it has only its tuning.
    type Options: Options;

    /// The game's name, tile and controls.
    const INFO: GameInfo;
    /// The players of a turn-based game may think for minutes without a touch, so the table goes idle later.
    const IS_TURN_BASED: bool = false;

    /// Loads what the game needs, each time that it is opened. The view is dropped when the game is left.
    fn new(options: &Self::Options) -> Result<Self>;

    /// Draws a frame. The canvas is black, and in table space. What is drawn at a point lands on the sand at that point.
    fn draw(
        &mut self,
        canvas: &mut Canvas,
        context: &mut ViewContext,
        session: &Session<Self::Game>,
        connection: &Connection,
    );

    /// What the mouse does on the simulator.
    fn mouse(_game: &Self::Game) -> MouseMode {
        MouseMode::Dig
    }

    /// Gives a new match what the settings hold besides its tuning.
    fn configure(_game: &mut Self::Game, _options: &Self::Options) {}

    /// Restarts the match in place, and returns whether it has. A game needs this if creating it anew would resume its
    /// saved match.
    fn restart_match(_game: &mut Self::Game) -> bool {
        false
    }

    /// Describes the saved match for the game's tile, if there is one to resume.
    fn saved_match(_options: &Self::Options) -> Option<String> {
        None
    }

    /// Plays a match among bots with no daemon, and describes how it ends.
    fn practise(seed: u64, tuning: <Self::Game as Game>::Tuning) -> String {
        tabletide_kit_core::practise::<Self::Game>(seed, tuning).status_line()
    }

    /// Forgets what the last match's players chose.
    fn reset(&mut self) {}

    /// Called in every frame, whatever is on the screen.
    fn set_activity(&mut self, _game: &mut Self::Game, _activity: Activity) {}

    /// Uses a tool, by its index in [`GameInfo::tools`].
    fn use_tool(&mut self, _tool: usize, _game: &mut Self::Game, _table: &State) {}

    /// The words under a tool's label in the pause menu.
    fn tool_state<'a>(&'a self, _tool: usize, _game: &'a Self::Game) -> &'a str {
        ""
    }

    /// What to ask before a tool's button acts, if it would destroy something just now.
    fn tool_question(_tool: usize, _game: &Self::Game) -> Option<&'static str> {
        None
    }

    /// Whether somebody has just played without touching the table.
    fn has_remote_input(_game: &Self::Game) -> bool {
        false
    }

    /// Whether people may think or watch for long without touching the table. It then goes idle much later.
    fn has_long_pauses(_game: &Self::Game) -> bool {
        Self::IS_TURN_BASED
    }

    /// Whether somebody is in charge of the table, as a teacher with the remote is. It then does not go idle.
    fn is_supervised(_game: &Self::Game) -> bool {
        false
    }

    /// Whether the pause menu is out of the players' reach. Only Esc opens it then.
    fn is_locked(_game: &Self::Game) -> bool {
        false
    }

    /// Whether the game has words of its own along the table's edge just now. Its hints then show only on request.
    fn has_prompt(_game: &Self::Game) -> bool {
        false
    }

    /// Whether the first tool is offered on the table just now.
    fn offers_tool(_game: &Self::Game) -> bool {
        false
    }
}

/// Whether a game is being played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// People are playing it.
    Played,
    /// The match is kept, but it is paused or set aside, or only bots play it.
    Idle,
    /// Another game or the launcher is on the screen.
    Closed,
}

/// What the shell has to know about the current match in each frame.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct GameStatus {
    pub awaits_start: bool,
    pub is_over: bool,
    pub offers_tool: bool,
    pub tool_questions: [Option<&'static str>; MAX_TOOLS],
    pub has_long_pauses: bool,
    pub has_remote_input: bool,
    pub is_supervised: bool,
    pub is_locked: bool,
    pub has_prompt: bool,
    /// Whether it is another program, which pauses and ends by itself.
    pub has_own_menu: bool,
}
