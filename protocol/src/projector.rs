//! What a game needs to draw in register with the sand.

use crate::{Point, State, Table};

/// Sand bends by less than a millimetre over a cell of this size.
const CELL_MM: f32 = 12.0;
const MAX_CELLS: f32 = 160.0;
/// Without a calibration, heights up to this stay within clip space.
const DEPTH_MM: f32 = 4000.0;

/// Says where in the window to draw, so that the light falls on a point of the sand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projector {
    /// Row by row, from `[x, y, height, 1]` to OpenGL's clip space.
    pub clip_from_table: [[f32; 4]; 4],
    window_px: [f32; 2],
}

impl Projector {
    /// For a window that fills the projector's picture. If the table has no calibration, it is fitted into the window.
    pub fn new(table: &Table, window_px: [f32; 2]) -> Self {
        let [width, height] = table.size_mm;
        let px_per_mm = (window_px[0] / width).min(window_px[1] / height);
        let [x, y] = window_px.map(|side| 2.0 * px_per_mm / side);
        let fitted = [
            [x, 0.0, 0.0, -x * width / 2.0],
            [0.0, -y, 0.0, y * height / 2.0],
            [0.0, 0.0, -1.0 / DEPTH_MM, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ];
        Self { clip_from_table: table.clip_from_table.unwrap_or(fitted), window_px }
    }

    /// The position in the window, from its top left corner, that lights a point at a height.
    pub fn pixel_of(&self, [x, y]: Point, height_mm: f32) -> [f32; 2] {
        let [right, up, _, w] = self.clip_from_table.map(|[a, b, c, d]| a * x + b * y + c * height_mm + d);
        [(1.0 + right / w) / 2.0 * self.window_px[0], (1.0 - up / w) / 2.0 * self.window_px[1]]
    }
}

/// The sand as triangles. Draw a picture of the table on it, through a [`Projector`]'s matrix and with a depth test.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SandMesh {
    /// Each is x, y and the height, in millimetres.
    pub vertices: Vec<[f32; 3]>,
    /// For each vertex, its place in a picture of the table, from 0 at the top left to 1 at the bottom right.
    pub uvs: Vec<[f32; 2]>,
    /// Indices into the vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl SandMesh {
    /// Makes the mesh that of the table as it is now, and reuses its memory. A table without heights is flat.
    pub fn update(&mut self, state: &State) {
        let Some(&Table { size_mm, .. }) = state.table() else { return };
        let [columns, rows] = size_mm.map(|side| (side / CELL_MM).ceil().clamp(1.0, MAX_CELLS) as u32);
        self.vertices.clear();
        self.uvs.clear();
        self.triangles.clear();
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = [column as f32 / columns as f32, row as f32 / rows as f32];
            let point @ [x, y] = [0, 1].map(|axis| uv[axis] * size_mm[axis]);
            self.uvs.push(uv);
            self.vertices.push([x, y, state.heights().map_or(0.0, |sand| sand.height_at(point))]);
            if column < columns && row < rows {
                let [above, below] = [row, row + 1].map(|row| row * (columns + 1) + column);
                self.triangles.extend([[above, above + 1, below + 1], [above, below + 1, below]]);
            }
        }
    }
}
