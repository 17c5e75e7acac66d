//! The shell's screens, and what it asks the app to do.

use tabletide_kit_core::Seat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Screen {
    /// Bots play until somebody comes.
    Attract,
    Launcher,
    Playing,
    /// The menu faces whoever opened it.
    Paused(Seat),
    /// A choice that destroys something waits for a yes.
    Confirming(Seat),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShellAction {
    /// Starts a match of `Shell::game`, or resumes its saved one.
    Start,
    /// Sets the people's match of this game aside, and starts a match of `Shell::game` for the bots.
    Suspend(usize),
    /// Goes back to the match that was set aside.
    Restore,
    Restart,
    /// Uses a tool, by its index among the game's tools.
    UseTool(usize),
    ToggleFullScreen,
    Quit,
}
