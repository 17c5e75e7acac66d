//! The watersheds: a colour and a number for each, pale lines between them, and their rivers.

use glam::{Vec2, Vec3};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::Ground;
use tabletide_rules::sandbox::{Drainage, MAX_BASINS};

use super::cards::PANEL;

pub(super) const COLOURS: [u32; MAX_BASINS] =
    [0xf0b44c, 0x7cc576, 0xe9857f, 0xb99be0, 0xe3e07a, 0x62c4b0, 0xe79ac8, 0xc29a6b, 0xa9b8c9, 0xb7d94f];
pub(super) const RIVER: Colour = Colour::hex(0x1560c8);
const SEA: Vec3 = Vec3::new(0.12, 0.42, 0.8);
/// It takes some milliseconds to work them out.
const UPDATE_EVERY_S: f32 = 0.3;
/// A river begins where this share of the table drains through a cell.
const MIN_RIVER_SHARE: f32 = 0.003;
/// A river's line is averaged over this many cells, or it would be a staircase.
const SMOOTHING_CELLS: usize = 5;

#[derive(Default)]
pub(super) struct Watersheds {
    drainage: Drainage,
    /// The ground's fingerprint and the sea's level, as the drainage has them.
    pub source: Option<(u64, f32)>,
    age_s: f32,
    rivers: Vec<Primitive>,
}

impl Watersheds {
    pub fn update(&mut self, ground: &Ground, sea_mm: f32, elapsed_s: f32) {
        self.age_s += elapsed_s;
        let source = Some((ground.fingerprint, sea_mm));
        let is_due = self.source != source && self.age_s >= UPDATE_EVERY_S;
        if !is_due && self.drainage.basins.len() == ground.heights.len() {
            return;
        }
        self.source = source;
        self.age_s = 0.0;
        self.drainage.update(ground, sea_mm);
        let Drainage { areas, receivers, .. } = &self.drainage;
        let place = |cell: usize| {
            let downstream = std::iter::successors(Some(cell), |&cell| Some(receivers[cell] as usize));
            downstream.take(SMOOTHING_CELLS).map(|cell| ground.centre(cell)).sum::<Vec2>() / SMOOTHING_CELLS as f32
        };
        let least = MIN_RIVER_SHARE * areas.len() as f32;
        let cells = (0..areas.len()).filter(|&cell| areas[cell] as f32 > least && ground.heights[cell] > sea_mm);
        self.rivers.clear();
        self.rivers.extend(cells.map(|cell| {
            let width = (1.1 * (areas[cell] as f32 / least).sqrt()).min(6.0) * ground.size.min_element() / 750.0;
            Primitive::capsule(place(cell), place(receivers[cell] as usize), width)
        }));
    }

    pub fn colours(&self, ground: &Ground, sea_mm: f32) -> impl Iterator<Item = Vec3> {
        let basins = &self.drainage.basins;
        let columns = ground.columns;
        basins.iter().zip(&ground.heights).enumerate().map(move |(cell, (&basin, height))| {
            let [left, right] = [cell % columns > 0, (cell + 1) % columns > 0].map(usize::from);
            let around = [cell - left, cell + right, cell.wrapping_sub(columns), cell + columns];
            let others = around.iter().filter(|&&other| basins.get(other).is_some_and(|&other| other != basin)).count();
            let colour = Colour::hex(COLOURS[usize::from(basin)]).0.truncate();
            colour.lerp(Vec3::ONE, (0.6 * others as f32).min(1.0)).lerp(SEA, (0.5 + sea_mm - height).clamp(0.0, 1.0))
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, ground: &Ground) {
        for &river in &self.rivers {
            canvas.draw(river, RIVER);
        }
        for outlet in self.drainage.outlets.iter().map(|&cell| cell as usize) {
            let basin = self.drainage.basins[outlet];
            let place = ground.centre(outlet).clamp(0.04 * ground.size, 0.96 * ground.size);
            let upright = if place.y < ground.size.y / 2.0 { Vec2::NEG_X } else { Vec2::X };
            canvas.at(place, upright * ground.size.min_element() / 750.0, |canvas| {
                canvas.draw(Primitive::disc(Vec2::ZERO, 17.0), Colour::WHITE);
                canvas.draw(Primitive::disc(Vec2::ZERO, 14.5), Colour::hex(COLOURS[usize::from(basin)]));
                canvas.formatted_text(format_args!("{}", basin + 1), Vec2::ZERO, TextStyle::heavy(17.0), PANEL);
            });
        }
    }
}
