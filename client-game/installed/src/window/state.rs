//! What the launcher wants of a game's window, and what it learns of it.

use std::sync::atomic::AtomicBool;

/// A rectangle with round corners, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hole {
    /// The top left and the bottom right.
    pub corners: [[i32; 2]; 2],
    pub corner_radius: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub is_hidden: bool,
    pub holes: Vec<Hole>,
    /// Whether Esc goes to the launcher.
    pub takes_escape: bool,
    pub takes_mouse: bool,
}

#[derive(Default)]
pub(super) struct Observed {
    pub exists: AtomicBool,
    pub has_recent_input: AtomicBool,
    pub has_escaped: AtomicBool,
}
