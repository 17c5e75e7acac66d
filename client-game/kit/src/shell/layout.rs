//! The choices of the launcher, of the pause menu and of its confirmations, and where their buttons lie.

use glam::{Affine2, Vec2, vec2};
use tabletide_kit_core::{Board, Seat};

use crate::menu::{Button, Menu, MenuChoice};

/// Each side of the table has a row of tiles, which leaves the corners to its neighbours.
const ROW_WIDTH: f32 = 570.0;
/// The distance from the table's edge to the far side of its tiles. A camera knows a hand only once it has come well
/// in.
const ROW_REACH: f32 = 212.0;
pub(super) const TILE_SIZE: Vec2 = vec2(228.0, 196.0);
const TILE_GAP: f32 = 16.0;
const TILES_PER_PAGE: usize = 4;
/// The place of the button for the next page, in a seat's space.
const MORE_PLACE: Vec2 = vec2(0.0, -ROW_REACH - 26.0);
const MORE_SIZE: Vec2 = vec2(236.0, 36.0);
pub(super) const TOOL_SIZE: Vec2 = vec2(108.0, 76.0);
pub(super) const TOOL_PITCH: f32 = 118.0;
pub(super) const TOOLS_Y: f32 = 236.0;
const HOLD_S: f32 = 1.2;
const REPEAT_S: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    /// A game, by its index in the catalog.
    Play(usize),
    /// The launcher's next page, by the place of its first game among those on offer.
    More(usize),
    Resume,
    Restart,
    Leave,
    Quieter,
    Louder,
    FullScreen,
    /// A tool, by its index among the game's tools.
    Tool(usize),
    Yes,
    No,
}

/// Each choice, with its button's centre and size.
const PAUSE: [(Choice, Vec2, Vec2); 6] = [
    (Choice::Resume, vec2(0.0, -72.0), vec2(460.0, 76.0)),
    (Choice::Restart, vec2(-158.0, 18.0), vec2(144.0, 76.0)),
    (Choice::Leave, vec2(0.0, 18.0), vec2(144.0, 76.0)),
    (Choice::FullScreen, vec2(158.0, 18.0), vec2(144.0, 76.0)),
    (Choice::Quieter, vec2(-186.0, 108.0), vec2(88.0, 76.0)),
    (Choice::Louder, vec2(186.0, 108.0), vec2(88.0, 76.0)),
];

/// Yes lies where nothing that asks a question does, so no finger is on it when it appears. The focus begins on No.
const ANSWERS: [(Choice, Vec2, Vec2); 2] =
    [(Choice::No, vec2(0.0, 18.0), vec2(460.0, 76.0)), (Choice::Yes, vec2(0.0, -72.0), vec2(460.0, 76.0))];

/// A space whose origin is the middle of the table, and which is upright for a seat.
pub(super) fn facing(board: &Board, seat: Seat) -> Affine2 {
    Affine2 { translation: board.size / 2.0, ..board.board_from_seat(seat) }
}

/// The launcher's page that holds the game at the position `focus` among those on offer.
pub(super) fn launcher(board: &Board, games: &[usize], focus: usize) -> Menu<Choice> {
    let first = focus - focus % TILES_PER_PAGE;
    let pitch = TILE_SIZE.x + TILE_GAP;
    let page = &games[first..games.len().min(first + TILES_PER_PAGE)];
    let more = (page.len() < games.len()).then(|| Choice::More((first + page.len()) % games.len()));
    let scale = Vec2::splat((ROW_WIDTH / (pitch * games.len().min(TILES_PER_PAGE) as f32)).min(1.0));
    let seat_from_row = Affine2::from_scale_angle_translation(scale, 0.0, -ROW_REACH * Vec2::Y);
    let row = |board_from_seat: Affine2| {
        let tiles = page.iter().enumerate().map(move |(place, &game)| {
            let centre = vec2((place as f32 - (page.len() as f32 - 1.0) / 2.0) * pitch, TILE_SIZE.y / 2.0);
            (Choice::Play(game), Button::new(board_from_seat * seat_from_row, centre, TILE_SIZE, HOLD_S))
        });
        tiles.chain(more.map(|more| (more, Button::new(board_from_seat, MORE_PLACE, MORE_SIZE, HOLD_S))))
    };
    let buttons = Vec::from_iter(Seat::ALL.into_iter().flat_map(|seat| row(board.board_from_seat(seat))));
    Menu::new(buttons, Seat::ALL.len(), focus - first)
}

pub(super) fn pause(board: &Board, seat: Seat, tools: usize) -> Menu<Choice> {
    let tool = |index: usize| {
        (Choice::Tool(index), vec2((index as f32 - (tools as f32 - 1.0) / 2.0) * TOOL_PITCH, TOOLS_Y), TOOL_SIZE)
    };
    facing_menu(board, seat, PAUSE.into_iter().chain((0..tools).map(tool)))
}

pub(super) fn answers(board: &Board, seat: Seat) -> Menu<Choice> {
    facing_menu(board, seat, ANSWERS.into_iter())
}

fn facing_menu(board: &Board, seat: Seat, layout: impl Iterator<Item = (Choice, Vec2, Vec2)>) -> Menu<Choice> {
    let buttons = Vec::from_iter(layout.map(|(choice, centre, size)| {
        (choice, Button::new(facing(board, seat), centre, size, if choice.repeats() { REPEAT_S } else { HOLD_S }))
    }));
    Menu::new(buttons, 1, 0)
}

impl MenuChoice for Choice {
    fn repeats(self) -> bool {
        matches!(self, Self::Quieter | Self::Louder)
    }

    /// Whoever digs in the sand taps all over it, so a tap must not confirm anything.
    fn accepts_tap(self) -> bool {
        self != Self::Yes
    }
}
