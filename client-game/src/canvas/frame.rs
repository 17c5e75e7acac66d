//! Where the table is on the screen.

use macroquad::prelude::*;
use tabletide_protocol::Point;

pub(crate) struct Frame {
    pub screen: Rect,
    pub size_mm: Vec2,
    pub pixels_per_mm: f32,
}

impl Frame {
    /// As large as fits, in the middle. Until the table's size is known, it has the screen's.
    pub fn fit(size_mm: Option<Point>) -> Self {
        let window = vec2(screen_width(), screen_height());
        let size_mm = size_mm.map_or(window, Vec2::from).max(Vec2::ONE);
        let pixels_per_mm = (window / size_mm).min_element().max(1e-3);
        let (corner, size) = ((window - size_mm * pixels_per_mm) / 2.0, size_mm * pixels_per_mm);
        Self { screen: Rect::new(corner.x, corner.y, size.x, size.y), size_mm, pixels_per_mm }
    }

    pub fn screen_from_table(&self, point: Point) -> Vec2 {
        self.screen.point() + Vec2::from(point) * self.pixels_per_mm
    }

    pub fn table_from_screen(&self, pixel: Vec2) -> Point {
        ((pixel - self.screen.point()) / self.pixels_per_mm).into()
    }
}
