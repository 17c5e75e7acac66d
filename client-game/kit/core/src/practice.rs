//! A built-in table, on which bots play with no daemon: a valley between two hills, and a hand that sweeps across it.

use tabletide_protocol::{Heights, Message, Shape, Shapes, State, Table, Tile};

use crate::{Game, Input, STEP_S};

const SIZE_MM: [f32; 2] = [1000.0, 750.0];
const GRID: [u32; 2] = [100, 75];
const STEPS_PER_FRAME: u64 = 4;

/// Lets bots play one match as fast as they can. The result depends on the seed and the tuning alone.
pub fn practise<G: Game>(seed: u64, tuning: G::Tuning) -> G {
    let mut game = G::new(seed, true, tuning);
    let mut table = State::default();
    let mut events = Vec::new();
    table.apply(&Message::Table(Table { grid: Some(GRID), ..Table::of_size(SIZE_MM) }));
    table.apply(&Message::Heights(Heights { frame: 0, time_us: 0, more: false, tiles: vec![hills()] }));
    for step in 0..(G::PRACTICE_S / STEP_S).round() as u64 {
        if step.is_multiple_of(STEPS_PER_FRAME) {
            let frame = step / STEPS_PER_FRAME;
            let seconds = step as f32 * STEP_S;
            let time_us = (seconds * 1e6) as u64;
            let shapes = vec![hand(seconds)];
            table.apply(&Message::Shapes(Shapes { frame, time_us, more: false, sensor: "depth".into(), shapes }));
        }
        game.step(&table, &Input::default(), &mut events);
        events.clear();
        if game.is_over() {
            break;
        }
    }
    game
}

fn hills() -> Tile {
    let [columns, rows] = GRID;
    let tenths = |index: u32| {
        let x = (index % columns) as f32 / columns as f32;
        let y = (index / columns) as f32 / rows as f32;
        (800.0 * libm::cosf((x - 0.15) * 9.0) * libm::sinf(0.4 + y * 2.3)) as i16
    };
    Tile { column: 0, row: 0, columns, rows, cells: (0..columns * rows).map(tenths).collect() }
}

fn hand(seconds: f32) -> Shape {
    let y = 375.0 + 250.0 * libm::sinf(seconds);
    let speed = 250.0 * libm::cosf(seconds);
    let outline = vec![[430.0, y - 40.0], [570.0, y - 25.0], [570.0, y + 25.0], [430.0, y + 40.0]];
    Shape { id: 1, contacts: vec![outline.clone()], outline, velocity: [0.0, speed], ..Shape::default() }
}
