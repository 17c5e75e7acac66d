//! A quick check of a calibration, by five small marks that are drawn over the game.

use glam::{Vec2, Vec3};
use tabletide_protocol::Pattern;
use tabletide_sensing::DepthCorners;

use super::scan::{MIN_CONTRAST_LEVELS, Scan};
use crate::corners::table_from_camera;
use crate::point_cloud::samples;
use crate::projection::Projection;

/// A cell is about 15 mm wide on the sand, so a picture that is off by a third of that fails the check.
const GRID: [usize; 2] = [96, 54];
/// No shift of this looks like itself, as one of a chessboard would.
const MARK: [&str; 4] = ["#.#.", ".#.#", "#..#", ".##."];
/// In shares of the table.
const SPOTS: [[f32; 2]; 5] = [[0.2, 0.2], [0.8, 0.2], [0.5, 0.5], [0.2, 0.8], [0.8, 0.8]];
const MIN_PIXELS: usize = 200;
const MIN_CORRELATION: f32 = 0.55;

/// The marks, and their inverse.
pub fn marks(projection: &Projection, size_mm: [f32; 2]) -> Vec<Pattern> {
    let [columns, rows] = GRID;
    let pattern = |white: u8| {
        let mut cells = vec![Pattern::CLEAR; columns * rows];
        for spot in SPOTS {
            let place = projection.place_of((Vec2::from(spot) * Vec2::from(size_mm)).extend(0.0));
            let [left, top] =
                [0, 1].map(|axis| ((place[axis] * GRID[axis] as f32) as usize).clamp(2, GRID[axis] - 2) - 2);
            for (row, line) in MARK.iter().enumerate() {
                for (column, sign) in line.bytes().enumerate() {
                    cells[(top + row) * columns + left + column] =
                        if sign == white { Pattern::WHITE } else { Pattern::BLACK };
                }
            }
        }
        Pattern { columns: columns as u32, cells, is_on_table: false }
    };
    vec![pattern(b'#'), pattern(b'.')]
}

/// Whether a scan of the marks shows them where the calibration says. It is `None` if it shows none, as when the
/// projector is off or the camera is covered.
pub fn marks_are_in_place(
    scan: &Scan,
    projection: &Projection,
    corners: &DepthCorners,
    size_mm: [f32; 2],
) -> Option<bool> {
    let depth = scan.depth().filter(|depth| {
        scan.pictures.len() == 2 && scan.pictures.iter().all(|picture| picture.size() == depth.image.size())
    })?;
    let pattern = &marks(projection, size_mm)[0];
    let expected_sign =
        |point: Vec3| match pattern.at(projection.place_of(table_from_camera(corners, size_mm, point)).into()) {
            Some(Pattern::WHITE) => 1,
            Some(Pattern::BLACK) => -1,
            _ => 0,
        };
    let mut expected = 0;
    let mut changed = 0;
    let mut agreement = 0;
    for (pixel, point) in samples(&depth, 2) {
        let difference = scan.difference(0, pixel.y as usize * depth.image.width() + pixel.x as usize);
        let seen = if difference.abs() >= MIN_CONTRAST_LEVELS { i32::from(difference.signum()) } else { 0 };
        let sign = expected_sign(point);
        expected += usize::from(sign != 0);
        changed += usize::from(seen != 0);
        agreement += sign * seen;
    }
    (expected >= MIN_PIXELS && changed >= expected / 2).then_some(agreement as f32 > MIN_CORRELATION * expected as f32)
}
