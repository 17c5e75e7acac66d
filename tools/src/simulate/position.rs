//! A position that a scene gives.

use anyhow::Result;
use tabletide_files::{number, numbers};
use tabletide_protocol::Point;

pub fn on_table(pair: &[f32], [width, height]: [f32; 2]) -> Result<Point> {
    let [x, y] = numbers(pair, f32::MIN..=f32::MAX)?;
    Ok([number(x, 0.0..=width)?, number(y, 0.0..=height)?])
}
