//! The rig that runs a game on a made-up table.

use glam::{Vec2, vec2};
use tabletide_kit_core::{Game, Input, STEP_S};
use tabletide_protocol::{
    Hand, Heights, KindOfShape, Kinds, Message, Ring, Shape, ShapeKind, Shapes, State, Table, Tile, Touch, Touches,
};

pub const SIZE: Vec2 = vec2(1000.0, 750.0);
const GRID: [u32; 2] = [200, 150];

pub struct GameRig<G: Game> {
    pub game: G,
    pub table: State,
    /// Its touches reach the game once.
    pub input: Input,
    pub events: Vec<G::Event>,
}

impl<G: Game> GameRig<G> {
    pub fn on_glass(game: G) -> Self {
        let mut rig = Self { game, table: State::default(), input: Input::default(), events: Vec::new() };
        rig.set_floor(None);
        rig
    }

    pub fn on_sand(game: G, height_mm: impl Fn(Vec2) -> f32) -> Self {
        let mut rig = Self::on_glass(game);
        rig.set_floor(Some(-150.0));
        rig.shape(height_mm);
        rig
    }

    /// This clears the sand, which must be shaped again afterwards.
    pub fn set_floor(&mut self, floor_mm: Option<f32>) {
        self.table.apply(&Message::Table(Table { grid: Some(GRID), floor_mm, ..Table::of_size(SIZE.into()) }));
    }

    pub fn shape(&mut self, height_mm: impl Fn(Vec2) -> f32) {
        let [columns, rows] = GRID;
        let cell = |index: u32| {
            (10.0 * height_mm((vec2((index % columns) as f32, (index / columns) as f32) + 0.5) * 5.0)).round() as i16
        };
        let tiles = vec![Tile { column: 0, row: 0, columns, rows, cells: (0..columns * rows).map(cell).collect() }];
        self.table.apply(&Message::Heights(Heights { frame: 0, time_us: 0, more: false, tiles }));
    }

    pub fn show(&mut self, shapes: Vec<Shape>) {
        self.table.apply(&Message::Shapes(Shapes { frame: 0, time_us: 0, more: false, sensor: "it".into(), shapes }));
    }

    /// Shows shapes, which are all of one kind.
    pub fn show_as(&mut self, kind: ShapeKind, shapes: Vec<Shape>) {
        let kinds = shapes.iter().map(|shape| KindOfShape { id: shape.id, kind }).collect();
        self.table.apply(&Message::Kinds(Kinds { frame: 0, time_us: 0, sensor: "it".into(), kinds }));
        self.show(shapes);
    }

    /// Sends a touch, and takes a step.
    pub fn send(&mut self, touch: Touch) {
        self.input.touches.push(touch);
        let events = vec![touch];
        self.table.apply(&Message::Touches(Touches { frame: 0, time_us: 0, more: false, sensor: "it".into(), events }));
        self.step();
    }

    pub fn step(&mut self) {
        self.game.step(&self.table, &self.input, &mut self.events);
        self.input.touches.clear();
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP_S).round() as usize {
            self.step();
        }
    }
}

pub fn hand(position: Vec2, height_mm: f32) -> Shape {
    let outline = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| (position + 60.0 * way).into()).into();
    Shape { id: 1, outline, hand: Some(Hand { position: position.into(), height_mm }), ..Shape::default() }
}

pub fn flat_shape(id: u64, outline: Ring) -> Shape {
    Shape { id, contacts: vec![outline.clone()], outline, ..Shape::default() }
}

/// A bell curve, which is 1 at the centre.
pub fn bell(place: Vec2, centre: Vec2, radius: f32) -> f32 {
    (-place.distance_squared(centre) / (radius * radius)).exp()
}

pub fn dunes(Vec2 { x, y }: Vec2) -> f32 {
    45.0 * (x / 90.0).sin() * (y / 75.0 + 1.0).cos()
}
