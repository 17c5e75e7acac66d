//! Sand that can be dug and piled, and slides when it is too steep.

use fastrand::Rng;
use glam::Vec2;

const CELL_MM: f32 = 4.0;
const MAX_CELLS_ACROSS: f32 = 500.0;
/// The lowest that a hand digs, and the highest that it piles.
const HEAP_RANGE_MM: [f32; 2] = [Sand::FLOOR_MM, 150.0];
/// Dry sand stands at about 35 degrees, and damp sand much steeper. This is slightly damp.
const MAX_SLOPE: f32 = 1.0;
const SLIDES_PER_STEP: usize = 3;

/// The first and the last cell of a rectangle.
type CellRect = [[usize; 2]; 2];

pub(crate) enum Change {
    /// Any of it may be different.
    Reshaped { highest_mm: f32 },
    /// A little has been dug, piled or has slid, between these corners.
    Moved { low: Vec2, high: Vec2 },
}

pub struct Sand {
    pub(crate) size_mm: Vec2,
    cells: [usize; 2],
    cell_mm: Vec2,
    heights: Vec<f32>,
    /// The cells that may still be too steep.
    sliding: Option<CellRect>,
    /// The cells that hands have moved since the camera last rendered them.
    dirty: Option<CellRect>,
    is_reshaped: bool,
}

impl Sand {
    /// The height of the box's floor.
    pub const FLOOR_MM: f32 = -140.0;

    /// The first landscape: a winding ridge with two peaks, between a lake and a bay.
    pub(crate) fn landscape(size_mm: Vec2, random: &mut Rng) -> Self {
        /// The centre and the radius are in shares of the table.
        struct Hill {
            centre: [f32; 2],
            radius: f32,
            height_mm: f32,
        }
        const HILLS: [Hill; 9] = [
            Hill { centre: [0.30, 0.30], radius: 0.15, height_mm: 95.0 },
            Hill { centre: [0.46, 0.20], radius: 0.12, height_mm: 45.0 },
            Hill { centre: [0.66, 0.62], radius: 0.14, height_mm: 112.0 },
            Hill { centre: [0.52, 0.46], radius: 0.10, height_mm: 30.0 },
            Hill { centre: [0.86, 0.80], radius: 0.13, height_mm: 45.0 },
            Hill { centre: [0.08, 0.10], radius: 0.16, height_mm: 25.0 },
            Hill { centre: [0.24, 0.74], radius: 0.19, height_mm: -88.0 },
            Hill { centre: [0.82, 0.22], radius: 0.17, height_mm: -80.0 },
            Hill { centre: [0.50, 0.95], radius: 0.12, height_mm: -30.0 },
        ];
        let cells = (size_mm / CELL_MM).round().clamp(Vec2::splat(2.0), Vec2::splat(MAX_CELLS_ACROSS));
        let cell_mm = size_mm / cells;
        let cells = cells.to_array().map(|side| side as usize);
        let mut sand = Self {
            size_mm,
            cells,
            cell_mm,
            heights: vec![0.0; cells[0] * cells[1]],
            sliding: None,
            dirty: None,
            is_reshaped: false,
        };
        let scale = (size_mm.min_element() / 750.0).min(1.0);
        let ripples: [(Vec2, f32); 8] = std::array::from_fn(|index| {
            let wave = Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (0.014 + 0.005 * index as f32);
            let phase = random.f32() * 6.0;
            (wave, phase)
        });
        sand.reshape(|at, _| {
            let at = Vec2::from(at);
            let hill = |&Hill { centre, radius, height_mm }: &Hill| {
                height_mm * gaussian(at.distance(Vec2::from(centre) * size_mm) / (radius * size_mm.x))
            };
            let ripple = |&(wave, phase): &(Vec2, f32)| libm::sinf(at.dot(wave) + phase) * 0.07 / wave.length();
            (HILLS.iter().map(hill).sum::<f32>() + ripples.iter().map(ripple).sum::<f32>()) * scale
        });
        sand
    }

    /// Sets each point's height from its position and its old height. The result does not slide, however steep it is.
    pub fn reshape(&mut self, height: impl Fn([f32; 2], f32) -> f32) {
        for index in 0..self.heights.len() {
            let centre = self.centre([index % self.cells[0], index / self.cells[0]]);
            self.heights[index] = height(centre.into(), self.heights[index]);
        }
        self.is_reshaped = true;
    }

    #[inline(always)]
    pub fn height_at(&self, point: [f32; 2]) -> f32 {
        let last = Vec2::from([self.cells[0] as i32 as f32 - 1.001, self.cells[1] as i32 as f32 - 1.001]);
        let at = (Vec2::from(point) / self.cell_mm - 0.5).clamp(Vec2::ZERO, last);
        let cell = at.as_ivec2();
        let within = at - cell.as_vec2();
        let corners = &self.heights[cell.y as usize * self.cells[0] + cell.x as usize..][..self.cells[0] + 2];
        let along = |first: usize| corners[first] + (corners[first + 1] - corners[first]) * within.x;
        along(0) + (along(self.cells[0]) - along(0)) * within.y
    }

    /// Adds a rounded heap, or digs one out if `height_mm` is negative.
    pub fn heap(&mut self, centre: Vec2, radius_mm: f32, height_mm: f32) {
        let cell =
            |point: Vec2| [0, 1].map(|axis| ((point[axis] / self.cell_mm[axis]) as usize).min(self.cells[axis] - 1));
        let rect @ [first, last] = [cell(centre - 2.2 * radius_mm), cell(centre + 2.2 * radius_mm)];
        for y in first[1]..=last[1] {
            for x in first[0]..=last[0] {
                let added = height_mm * gaussian(self.centre([x, y]).distance(centre) / radius_mm);
                let height = &mut self.heights[y * self.cells[0] + x];
                // The change eases off toward the limit, so that no heap gets a flat top.
                let room_mm = if added > 0.0 { HEAP_RANGE_MM[1] - *height } else { *height - HEAP_RANGE_MM[0] };
                *height += added * (room_mm / 40.0).clamp(0.0, 1.0);
            }
        }
        widen(&mut self.sliding, rect);
        widen(&mut self.dirty, rect);
    }

    /// Lets the sand slide where it is too steep.
    pub(crate) fn slump(&mut self) {
        let distances_mm = [self.cell_mm.x, self.cell_mm.y, self.cell_mm.length(), self.cell_mm.length()];
        for _ in 0..SLIDES_PER_STEP {
            let Some([first, last]) = self.sliding.take() else { return };
            let [right, bottom] = self.cells.map(|side| side - 1);
            for y in first[1].saturating_sub(1)..=last[1] {
                for x in first[0].saturating_sub(1)..=last[0] {
                    let others = [[x + 1, y], [x, y + 1], [x + 1, y + 1], [x.wrapping_sub(1), y + 1]];
                    for (other, distance_mm) in others.into_iter().zip(distances_mm) {
                        if other[0] <= right && other[1] <= bottom {
                            self.slide([x, y], other, MAX_SLOPE * distance_mm);
                        }
                    }
                }
            }
        }
    }

    fn slide(&mut self, here: [usize; 2], there: [usize; 2], max_drop_mm: f32) {
        let [a, b] = [here, there].map(|[x, y]| y * self.cells[0] + x);
        let drop = self.heights[a] - self.heights[b];
        let excess = drop.abs() - max_drop_mm;
        if excess > 0.05 {
            let moved = (excess * 0.4).copysign(drop);
            self.heights[a] -= moved;
            self.heights[b] += moved;
            for cell in [here, there] {
                widen(&mut self.sliding, [cell; 2]);
                widen(&mut self.dirty, [cell; 2]);
            }
        }
    }

    /// How the sand has changed since the last call.
    pub(crate) fn take_change(&mut self) -> Option<Change> {
        let dirty = self.dirty.take();
        if std::mem::take(&mut self.is_reshaped) {
            return Some(Change::Reshaped { highest_mm: self.heights.iter().copied().fold(f32::MIN, f32::max) });
        }
        let [first, last] = dirty?;
        Some(Change::Moved { low: self.centre(first) - self.cell_mm, high: self.centre(last) + self.cell_mm })
    }

    fn centre(&self, cell: [usize; 2]) -> Vec2 {
        (Vec2::from(cell.map(|part| part as f32)) + 0.5) * self.cell_mm
    }
}

fn widen(rect: &mut Option<CellRect>, [first, last]: CellRect) {
    let [old_first, old_last] = rect.unwrap_or([first, last]);
    *rect =
        Some([[0, 1].map(|axis| first[axis].min(old_first[axis])), [0, 1].map(|axis| last[axis].max(old_last[axis]))]);
}

fn gaussian(radii: f32) -> f32 {
    libm::expf(-radii * radii)
}
