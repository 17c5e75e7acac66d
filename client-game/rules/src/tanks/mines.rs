//! Mines in the real sand.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::{Board, RngExt, STEP_S};
use tabletide_protocol::{HeightMap, Point, Shape, State, ring};

use super::controls::Controls;
use super::{Event, Tuning};
use crate::Side;

/// There is this much sand under a mine, so that nobody scrapes the floor.
const BEDDING_MM: f32 = 15.0;
/// Mines keep away from the walls, because a camera recognises a flat hand only once its forearm is in view.
const FROM_WALL: f32 = 165.0;
/// One hole should neither cross the middle nor uncover two mines.
const FROM_MIDDLE: f32 = 70.0;
const APART: f32 = 120.0;
const PLACES_TRIED: usize = 400;
/// The sand is measured over this radius, and is not trusted this close to a hand.
const RADIUS_MM: f32 = 10.0;
/// A mine must be bare for this long, so that one bad frame uncovers nothing.
const DEBOUNCE_S: f32 = 0.15;
/// The detector responds to a mine within this distance.
const DETECTOR_RANGE: f32 = 300.0;
/// The share of a sweep that a bot needs for all its mines.
const BOT_DIGS: std::ops::Range<f32> = 0.6..0.9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MineState {
    Buried,
    /// The mine is uncovered. It never counts as buried again, because a hand in the hole can look like sand.
    Showing,
    Disarmed,
    Detonated,
}

#[derive(Debug, Clone, Copy)]
pub struct Mine {
    pub side: Side,
    pub position: Vec2,
    /// The height of its top, in table space.
    pub top_mm: f32,
    pub state: MineState,
    /// How long it has been in that state.
    pub state_s: f32,
    bare_s: f32,
    /// A bot cannot dig, so it finds the mine after this much more searching. It is infinite if the bot never does.
    bot_finds_s: f32,
}

impl Mine {
    /// Buries the same number of mines for each side, which may be none.
    pub(super) fn bury(table: &State, board: &Board, tuning: &Tuning, random: &mut Rng) -> Vec<Self> {
        let Some((sand, floor_mm)) = table.heights().zip(table.table().map(|table| table.floor_mm)) else {
            return Vec::new();
        };
        // If nobody has said where the floor is, it is surely no higher than the lowest sand.
        let floor_mm =
            floor_mm.unwrap_or_else(|| f32::from(sand.cells().iter().copied().min().unwrap_or_default()) / 10.0);
        let mut halves = Side::BOTH.map(|side| {
            let mut mines = Vec::<Self>::new();
            let mut bot_digs_s = 0.0;
            let reach = board.size / 2.0 - vec2(FROM_MIDDLE, FROM_WALL);
            for _ in 0..PLACES_TRIED {
                let position = side.place(board, random.within(-reach.y..reach.y), random.within(FROM_WALL..reach.x));
                let top_mm = surface_mm(sand, board.table_from_board.transform_point2(position)) - tuning.mine_depth_mm;
                let is_clear = mines.iter().all(|other| other.position.distance(position) > APART)
                    && !Controls::are_near(side, board, position);
                if mines.len() < tuning.mines as usize && is_clear && top_mm >= floor_mm + BEDDING_MM {
                    bot_digs_s += random.within(BOT_DIGS) * tuning.sweep_s / tuning.mines as f32;
                    let bot_finds_s =
                        if random.f32() < 0.6 + 0.4 * tuning.bot_skill { bot_digs_s } else { f32::INFINITY };
                    mines.push(Self {
                        side,
                        position,
                        top_mm,
                        state: MineState::Buried,
                        state_s: 0.0,
                        bare_s: 0.0,
                        bot_finds_s,
                    });
                }
            }
            mines
        });
        let count = halves[0].len().min(halves[1].len());
        halves.iter_mut().flat_map(|mines| mines.drain(..count)).collect()
    }

    pub(crate) fn is_live(&self) -> bool {
        matches!(self.state, MineState::Buried | MineState::Showing)
    }

    /// Rises from 0, far from the mine, to 1, right over it.
    pub fn nearness(&self, place: Vec2) -> f32 {
        (1.0 - self.position.distance(place) / DETECTOR_RANGE).max(0.0)
    }

    /// Whether a bot will never find this mine.
    pub(super) fn is_missed_by_bots(&self) -> bool {
        self.state == MineState::Buried && self.bot_finds_s.is_infinite()
    }

    /// `bot_pace` is how fast a bot searches for it, and 0 if none does.
    pub(super) fn search(&mut self, table: &State, board: &Board, bot_pace: f32, events: &mut Vec<Event>) {
        let place = board.table_from_board.transform_point2(self.position);
        let is_bare = table.heights().is_some_and(|sand| surface_mm(sand, place) <= self.top_mm)
            && !table.shapes().any(|shape| covers(shape, place.into()));
        self.bare_s = if is_bare { self.bare_s + STEP_S } else { 0.0 };
        self.bot_finds_s -= bot_pace * STEP_S;
        if self.state == MineState::Buried && (self.bare_s >= DEBOUNCE_S || self.bot_finds_s <= 0.0) {
            self.set_state(MineState::Showing, events);
        }
    }

    pub(super) fn set_state(&mut self, state: MineState, events: &mut Vec<Event>) {
        let Self { side, position, .. } = *self;
        self.state = state;
        self.state_s = 0.0;
        match state {
            MineState::Buried => {}
            MineState::Showing => events.push(Event::Uncovered { side, position }),
            MineState::Disarmed => events.push(Event::Disarmed { side, position }),
            MineState::Detonated => events.push(Event::Detonated { side, position }),
        }
    }
}

fn surface_mm(sand: &HeightMap, place: Vec2) -> f32 {
    let spots = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    spots.iter().map(|spot| sand.height_at((place + spot * RADIUS_MM).into())).sum::<f32>() / spots.len() as f32
}

fn covers(shape: &Shape, place: Point) -> bool {
    ring::contains(&shape.outline, place)
        || Vec2::from(ring::nearest(&shape.outline, place)).distance(place.into()) < RADIUS_MM
}
