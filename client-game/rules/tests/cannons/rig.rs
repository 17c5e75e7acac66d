use glam::{Affine2, Vec2, vec2};
use tabletide_protocol::{Heights, Message, Phase, Ring, Shape, Shapes, State, Table, Tile, Touch, Touches};
use tabletide_rules::cannons::{Cannons, Event, Shot, Side, Surface, Tuning};
use tabletide_rules::{Game, Input, STEP_S};

pub struct Rig {
    pub game: Cannons,
    pub table: State,
    pub input: Input,
    pub events: Vec<Event>,
}

/// No bots and no power-ups.
pub fn quiet() -> Tuning {
    Tuning { bot_joins_s: 1e6, walks_away_s: 1e6, most_power_ups: 0, ..Tuning::default() }
}

impl Rig {
    pub fn new() -> Self {
        Self::tuned(quiet())
    }

    pub fn tuned(tuning: Tuning) -> Self {
        Self::of(Cannons::new(1, false, tuning), [1000.0, 750.0])
    }

    pub fn of(game: Cannons, size_mm: [f32; 2]) -> Self {
        let mut table = State::default();
        table.apply(&Message::Table(Table { grid: Some([200, 150]), ..Table::of_size(size_mm) }));
        let mut rig = Self { game, table, input: Input::default(), events: Vec::new() };
        rig.step();
        rig
    }

    pub fn shape_sand(&mut self, height_mm: impl Fn(f32, f32) -> f32) {
        let cell =
            |index: u32| (height_mm((index % 200 * 5) as f32 + 2.5, (index / 200 * 5) as f32 + 2.5) * 10.0) as i16;
        let tiles = vec![Tile { column: 0, row: 0, columns: 200, rows: 150, cells: (0..30_000).map(cell).collect() }];
        self.table.apply(&Message::Heights(Heights { frame: 0, time_us: 0, more: false, tiles }));
        self.run(0.11);
    }

    pub fn show(&mut self, shapes: Vec<Shape>) {
        self.table.apply(&Message::Shapes(Shapes { frame: 0, time_us: 0, more: false, sensor: "it".into(), shapes }));
    }

    pub fn step(&mut self) {
        self.game.step(&self.table, &self.input, &mut self.events);
        self.input.touches.clear();
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP_S).round() as usize).for_each(|_| self.step());
    }

    pub fn touch(&mut self, touch: Touch, phase: Phase) {
        let events = vec![Touch { phase, ..touch }];
        self.input.touches.extend(&events);
        self.table.apply(&Message::Touches(Touches { frame: 0, time_us: 0, more: false, sensor: "it".into(), events }));
        self.step();
    }

    /// A finger on a cannon.
    pub fn finger(&self, cannon: usize, angle: Option<f32>) -> Touch {
        let position = self.game.board.table_from_board.transform_point2(self.game.cannons[cannon].position);
        Touch { angle, ..Touch::finger(cannon as u64, position.into()) }
    }

    pub fn hold(&mut self, finger: Touch, seconds: f32) {
        self.touch(finger, Phase::Down);
        self.run(seconds);
        self.touch(finger, Phase::Up);
    }

    /// A red tap's worth of shot.
    pub fn launch(&mut self, position: Vec2, velocity: Vec2) {
        let mut shot = Shot::new(Side::Red, position, Vec2::X, 0.0, &self.game.tuning);
        shot.velocity = velocity;
        self.game.launch(shot);
    }

    /// Takes a point from a base.
    pub fn strike(&mut self, base: usize) {
        let base = self.game.bases[base];
        self.launch(base.position + base.side.forward() * 26.0, base.side.forward() * -600.0);
        self.run(0.7);
    }

    pub fn shot(&self) -> Shot {
        *self.game.shots().back().unwrap()
    }

    pub fn bounces(&self) -> Vec<Surface> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Bounced { off, .. } = event { Some(*off) } else { None })
            .collect()
    }
}

pub fn rectangle(centre: Vec2, size: Vec2, angle: f32) -> Ring {
    let placed = Affine2::from_scale_angle_translation(size / 2.0, angle, centre);
    [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
        .map(|at| placed.transform_point2(at).into())
        .into()
}

pub fn circle(centre: Vec2, radius: f32) -> Ring {
    (0..32)
        .map(|index| (centre + Vec2::from_angle(index as f32 * std::f32::consts::TAU / 32.0) * radius).into())
        .collect()
}

/// A palm with five spread fingers.
pub fn hand(centre: Vec2, angle: f32) -> Ring {
    let point = |index: usize| {
        let around = index as f32 * std::f32::consts::TAU / 120.0;
        let is_finger = index < 60 && index % 12 < 4;
        (centre + Vec2::from_angle(angle + around) * if is_finger { 115.0 } else { 48.0 }).into()
    };
    (0..120).map(point).collect()
}

pub fn lying(id: u64, outline: Ring) -> Shape {
    Shape { id, contacts: vec![outline.clone()], outline, ..Shape::default() }
}

pub fn moving(velocity: Vec2, shape: Shape) -> Shape {
    Shape { velocity: velocity.into(), ..shape }
}
