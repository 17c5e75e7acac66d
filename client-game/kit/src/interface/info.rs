//! What the shell has to know about a game in order to list it and to explain its controls.

use glam::{Vec2, vec2};
use macroquad::input::KeyCode;
use tabletide_protocol::{Sense, State};

use crate::canvas::{Canvas, Colour, Primitive};
use crate::connection::{Connection, simulated};
use crate::input::Role;

/// The size of the picture on a game's tile.
pub const THUMBNAIL_SIZE: Vec2 = vec2(210.0, 112.0);

/// What to press, and what it does.
pub type Hint = (&'static str, &'static str);

/// What the launcher and the menus know of a game. Start from [`GameInfo::new`], with `..`.
#[derive(Clone, Copy)]
pub struct GameInfo {
    /// The name on the command line and in the settings file.
    pub name: &'static str,
    /// The name that players see.
    pub title: &'static str,
    /// A few words under the title.
    pub blurb: &'static str,
    /// The colour of the tile's glow.
    pub colour: Colour,
    /// Draws the picture on the game's tile, of [`THUMBNAIL_SIZE`], around the origin.
    pub thumbnail: fn(&mut Canvas),
    /// The tile warns of a table that lacks this.
    pub requirement: Requirement,
    /// How far the game's own controls reach in from the table's edge. The game leaves the middle of the bottom side to
    /// the shell.
    pub rim: Option<f32>,
    /// The hints that are shown along the table's edge when a match begins.
    pub hints: fn(&Connection) -> &'static [Hint],
    /// What each part of a player's stick does.
    pub stick: &'static [(&'static [Role], &'static str)],
    /// Each tool has a button in the pause menu. The first can also be offered on the table.
    pub tools: &'static [Tool],
    /// Whether bots can play it. They then do so while the table is idle.
    pub has_bots: bool,
}

impl GameInfo {
    /// A game that suits any table, with a plain tile, and no hints, tools or bots.
    pub const fn new(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            blurb: "",
            colour: Colour::hex(0x4fe3e0),
            thumbnail: draw_play_sign,
            requirement: Requirement::Nothing,
            rim: None,
            hints: |_| &[],
            stick: &[],
            tools: &[],
            has_bots: false,
        }
    }
}

fn draw_play_sign(canvas: &mut Canvas) {
    let face = Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0);
    canvas.draw_gradient(face, Colour::hex(0x1d4d63), Colour::hex(0x0e2238));
    let triangle = [[-16.0, -24.0], [26.0, 0.0], [-16.0, 24.0]];
    canvas.fill(&triangle, &[], Colour::WHITE);
    canvas.line(triangle.map(Vec2::from), true, 1.5, Colour::WHITE);
}

/// A button of the game's own in the pause menu, which calls [`View::use_tool`](crate::View::use_tool).
pub struct Tool {
    /// The word on the button.
    pub label: &'static str,
    /// The key that does the same.
    pub key: KeyCode,
}

/// What a game needs the table to sense.
#[derive(Debug, Clone, Copy)]
pub enum Requirement {
    /// It suits any table.
    Nothing,
    /// A height map.
    Sand,
    /// The outlines of hands.
    Outlines,
    /// Touches right up to the edge, where a depth camera sees no fingers. Keys or pads can stand in.
    Touches,
    /// Touches as well, in a game that keys and pads cannot play.
    Fingers,
}

impl Requirement {
    /// Returns what to say if the table does not meet the requirement. Without a daemon nothing is known, and nothing
    /// is said.
    pub fn unmet_message(self, table: &State) -> Option<&'static str> {
        let (senses, unmet_message): (&[Sense], _) = match self {
            Self::Nothing => return None,
            Self::Sand => (&[Sense::Depth], "Needs a depth camera over sand"),
            Self::Outlines => (&[Sense::Depth, Sense::Infrared], "Needs a camera to see hands"),
            Self::Touches => (&[Sense::Touch, Sense::Infrared], "Needs touch, keys or gamepads"),
            Self::Fingers => (&[Sense::Touch, Sense::Infrared], "Needs touch, or a mouse"),
        };
        let is_shown = match self {
            // Only some trackers send outlines, and `status` does not say which.
            Self::Outlines => table.shapes().next().is_some(),
            // The mouse is a finger.
            Self::Touches | Self::Fingers => simulated(table).is_some(),
            Self::Nothing | Self::Sand => false,
        };
        let has_sensor = table.sources().iter().any(|source| senses.contains(&source.senses));
        (!table.sources().is_empty() && !has_sensor && !is_shown).then_some(unmet_message)
    }
}
