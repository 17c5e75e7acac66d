//! A quick check of a calibration, by five small marks that are drawn over the game.

use glam::Vec2;
use tabletide_protocol::Pattern;
use tabletide_sensing::DepthCorners;

use super::scan::{MIN_CONTRAST_LEVELS, Scan};
use crate::corners::table_from_camera;
use crate::glass::GlassCalibration;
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
const STRIDE_PX: usize = 2;

/// The calibration that is to be checked.
#[derive(Debug, Clone, Copy)]
pub enum Marks {
    OnSand { projection: Projection, corners: DepthCorners, size_mm: [f32; 2] },
    OnGlass { glass: GlassCalibration, image_px: [usize; 2] },
}

impl Marks {
    /// The marks, and their inverse.
    pub fn patterns(&self) -> Vec<Pattern> {
        vec![self.pattern(b'#'), self.pattern(b'.')]
    }

    /// Whether a scan of the marks shows them where the calibration says. It is `None` if it shows none, as when the
    /// projector is off or the camera is covered.
    pub fn are_in_place(&self, scan: &Scan) -> Option<bool> {
        let pattern = self.pattern(b'#');
        let mut expected = 0;
        let mut changed = 0;
        let mut agreement = 0;
        for (pixel, place) in self.places(scan)? {
            let difference = scan.difference(0, pixel.y as usize * scan.pictures[0].width() + pixel.x as usize);
            let seen = if difference.abs() >= MIN_CONTRAST_LEVELS { i32::from(difference.signum()) } else { 0 };
            let sign = match pattern.at(place.into()) {
                Some(Pattern::WHITE) => 1,
                Some(Pattern::BLACK) => -1,
                _ => 0,
            };
            expected += usize::from(sign != 0);
            changed += usize::from(seen != 0);
            agreement += sign * seen;
        }
        let is_seen = expected >= MIN_PIXELS && changed >= expected / 2;
        is_seen.then_some(agreement as f32 > MIN_CORRELATION * expected as f32)
    }

    /// Some of the camera's pixels, each with the place in the pattern that it should see.
    fn places(&self, scan: &Scan) -> Option<Vec<(Vec2, Vec2)>> {
        let have_size = |size| scan.pictures.len() == 2 && scan.pictures.iter().all(|picture| picture.size() == size);
        match *self {
            Self::OnSand { projection, corners, size_mm } => {
                let depth = scan.depth().filter(|depth| have_size(depth.image.size()))?;
                let place = |point| projection.place_of(table_from_camera(&corners, size_mm, point));
                Some(samples(&depth, STRIDE_PX).map(|(pixel, point)| (pixel, place(point))).collect())
            }
            Self::OnGlass { glass, image_px: image_px @ [width, height] } => {
                let share_at = glass.share_at();
                let row = |y: usize| (0..width).step_by(STRIDE_PX).map(move |x| Vec2::new(x as f32, y as f32));
                let pixels = (0..height).step_by(STRIDE_PX).flat_map(row);
                have_size(image_px).then(|| pixels.map(|pixel| (pixel, share_at(pixel))).collect())
            }
        }
    }

    fn pattern(&self, white: u8) -> Pattern {
        let [columns, rows] = GRID;
        let mut cells = vec![Pattern::CLEAR; columns * rows];
        for spot in SPOTS.map(Vec2::from) {
            let place = match *self {
                Self::OnSand { projection, size_mm, .. } => {
                    projection.place_of((spot * Vec2::from(size_mm)).extend(0.0))
                }
                Self::OnGlass { .. } => spot,
            };
            let [left, top] =
                [0, 1].map(|axis| ((place[axis] * GRID[axis] as f32) as usize).clamp(2, GRID[axis] - 2) - 2);
            for (row, line) in MARK.iter().enumerate() {
                for (column, sign) in line.bytes().enumerate() {
                    cells[(top + row) * columns + left + column] =
                        if sign == white { Pattern::WHITE } else { Pattern::BLACK };
                }
            }
        }
        Pattern { columns: columns as u32, cells, is_on_table: matches!(self, Self::OnGlass { .. }) }
    }
}
