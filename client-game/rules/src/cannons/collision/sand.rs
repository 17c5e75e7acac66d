//! The sand that stands high enough to stop a shot.

use glam::{USizeVec2, Vec2};
use tabletide_kit_core::Board;
use tabletide_protocol::HeightMap;

use crate::solids::{Edge, EdgeGrid, Owner};

/// On a board of the usual size, samples are 8 units apart. No wall of sand is thinner than that.
const SAMPLES: USizeVec2 = USizeVec2::new(126, 95);
/// In hilly sand only the highest share of the table is wall, so that there is always a field to play on.
const MAX_WALL_SHARE: f32 = 0.1;
/// No sand counts this close to a cannon or a base, which would otherwise be buried.
const CLEARING: f32 = 55.0;

#[derive(Default)]
pub struct SandWalls {
    /// How far each sample is above the foot of a wall, row by row. Empty without sand.
    rises_mm: Vec<f32>,
    /// How far each sample is outside the clearings.
    clearances: Vec<f32>,
    sorted: Vec<f32>,
    spacing: Vec2,
    revision: u64,
    pub(super) grid: EdgeGrid,
}

impl SandWalls {
    /// Columns and rows of [`Self::rises_mm`]. The outer ones lie on the board's edges.
    pub const SAMPLES: USizeVec2 = SAMPLES;

    /// How far each sample is above the foot of a wall, row by row. It is empty without sand.
    pub fn rises_mm(&self) -> &[f32] {
        &self.rises_mm
    }

    /// A counter that grows whenever the sand is read again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn keep_clear(&mut self, board: &Board, fixtures: impl Iterator<Item = Edge> + Clone) {
        self.spacing = board.size / (SAMPLES - 1).as_vec2();
        let clearance = |at: Vec2| fixtures.clone().map(|edge| edge.distance(at) - CLEARING).fold(f32::MAX, f32::min);
        self.clearances = samples(SAMPLES).map(|sample| clearance(sample.as_vec2() * self.spacing)).collect();
    }

    pub(super) fn read(&mut self, sand: Option<&HeightMap>, board: &Board, wall_height_mm: f32) {
        let Self { rises_mm, clearances, sorted, spacing, revision, grid } = self;
        *revision += 1;
        rises_mm.clear();
        let Some(sand) = sand else {
            grid.fill(board.size, std::iter::empty());
            return;
        };
        let on_table = |sample: USizeVec2| board.table_from_board.transform_point2(sample.as_vec2() * *spacing);
        rises_mm.extend(samples(SAMPLES).map(|sample| sand.height_at(on_table(sample).into())));

        sorted.clone_from(rises_mm);
        let rank = (sorted.len() as f32 * (1.0 - MAX_WALL_SHARE)) as usize;
        let high_mm = *sorted.select_nth_unstable_by(rank, f32::total_cmp).1;
        let foot_mm = high_mm.max(rises_mm.iter().sum::<f32>() / rises_mm.len() as f32 + wall_height_mm);
        for (rise, &clearance) in rises_mm.iter_mut().zip(&*clearances) {
            *rise = (*rise - foot_mm).min(clearance);
        }
        let cells = samples(SAMPLES - 1);
        grid.fill(board.size, cells.flat_map(triangles).filter_map(|triangle| foot(rises_mm, triangle, *spacing)));
    }

    pub(super) fn covers(&self, point: Vec2) -> bool {
        if self.rises_mm.is_empty() {
            return false;
        }
        let cell = (point / self.spacing).as_usizevec2().min(SAMPLES - 2);
        let within = point / self.spacing - cell.as_vec2();
        let triangle = triangles(cell)[usize::from(within.y > within.x)];
        let [first, middle, last] = triangle.map(|sample| rise(&self.rises_mm, sample));
        first + (middle - first) * within.max_element() + (last - middle) * within.min_element() > 0.0
    }
}

/// Every column and row below `size`, row by row.
pub fn samples(size: USizeVec2) -> impl Iterator<Item = USizeVec2> {
    (0..size.y).flat_map(move |row| (0..size.x).map(move |column| USizeVec2::new(column, row)))
}

fn rise(rises_mm: &[f32], sample: USizeVec2) -> f32 {
    rises_mm[sample.y * SAMPLES.x + sample.x]
}

/// The halves of a cell, above and below its diagonal.
fn triangles(cell: USizeVec2) -> [[USizeVec2; 3]; 2] {
    [USizeVec2::X, USizeVec2::Y].map(|middle| [cell, cell + middle, cell + 1])
}

/// Where the foot of a wall crosses a triangle.
fn foot(rises_mm: &[f32], [a, b, c]: [USizeVec2; 3], spacing: Vec2) -> Option<Edge> {
    let mut crossings = [(a, b), (b, c), (a, c)].into_iter().filter_map(|(from, to)| {
        let [here, there] = [from, to].map(|sample| rise(rises_mm, sample));
        ((here > 0.0) != (there > 0.0)).then(|| from.as_vec2().lerp(to.as_vec2(), here / (here - there)) * spacing)
    });
    Some(Edge::line(crossings.next()?, crossings.next()?, Owner::Sand))
}
