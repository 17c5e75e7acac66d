//! The heights that are written on the contours. Their tops point uphill, as on a printed map.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::Ground;

/// These are shares of the table's shorter side.
const SPACING: f32 = 0.17;
const MAX_DRIFT: f32 = 0.05;
const MARGIN: f32 = 0.05;
const PLACES_TRIED: u32 = 90;
/// On flatter ground a contour wanders. A label stays on somewhat flatter and steeper ground than it is put on.
const MIN_SLOPE: f32 = 0.07;
/// The neighbouring contours must be this far away.
const MIN_ROOM_MM: f32 = 16.0;
const HYSTERESIS: f32 = 1.4;
const STYLE: TextStyle = TextStyle::heavy(12.0);

#[derive(Debug, Clone, Copy, PartialEq)]
struct Label {
    position: Vec2,
    uphill: Vec2,
    /// Above the sea's usual level.
    level_mm: f32,
}

#[derive(Default)]
pub(super) struct ContourLabels {
    labels: Vec<Label>,
    interval_mm: f32,
}

impl ContourLabels {
    /// A label moves with its contour, so that digging in one place changes none elsewhere.
    pub fn update(&mut self, ground: &Ground, datum_mm: f32, interval_mm: f32) {
        if std::mem::replace(&mut self.interval_mm, interval_mm) != interval_mm {
            self.labels.clear();
        }
        let side = ground.size.min_element();
        let settle = |start: Vec2, level_mm: f32, slack: f32| {
            let position = (0..4).fold(start, |at, _| {
                let slope = ground.slope_at(at);
                at + slope * (datum_mm + level_mm - ground.height_at(at)) / slope.length_squared().max(1e-4)
            });
            let slope = ground.slope_at(position);
            let is_good = (ground.height_at(position) - datum_mm - level_mm).abs() < 0.3
                && position.distance(start) < MAX_DRIFT * side
                && position.min(ground.size - position).min_element() > MARGIN * side
                && (MIN_SLOPE / slack..slack * (interval_mm / MIN_ROOM_MM).max(0.4)).contains(&slope.length());
            is_good.then(|| Label { position, uphill: slope.normalize(), level_mm })
        };
        let kept = self.labels.len();
        for index in 0..kept {
            let moved = settle(self.labels[index].position, self.labels[index].level_mm, HYSTERESIS);
            self.add_if_free(moved, kept, SPACING * side / HYSTERESIS);
        }
        self.labels.drain(..kept);
        for index in (0..PLACES_TRIED).filter(|_| interval_mm > 0.0) {
            // This sequence covers a square evenly.
            let start = (vec2(0.754_878, 0.569_84) * index as f32 + 0.5).fract() * ground.size;
            let level_mm = ((ground.height_at(start) - datum_mm) / interval_mm).round() * interval_mm;
            self.add_if_free(settle(start, level_mm, 1.0), 0, SPACING * side);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, metres_per_mm: f32) {
        let scale = (canvas.size_mm.min_element() / 750.0).min(1.3);
        for label in &self.labels {
            canvas.at(label.position, label.uphill.perp() * scale, |canvas| {
                let metres = metres(label.level_mm, metres_per_mm);
                let width = if metres.abs() < 999.0 { 34.0 } else { 42.0 };
                canvas.draw(Primitive::rect(Vec2::ZERO, vec2(width, 15.0), 7.5), Colour::WHITE.faded(0.72));
                canvas.fitted_text(metres, Vec2::ZERO, width - 4.0, STYLE, Colour::hex(0x1c1a17));
            });
        }
    }

    /// Only the labels from `first` on count.
    fn add_if_free(&mut self, label: Option<Label>, first: usize, spacing_mm: f32) {
        let is_free =
            |new: &Label| self.labels[first..].iter().all(|old| old.position.distance(new.position) > spacing_mm);
        self.labels.extend(label.filter(is_free));
    }
}

/// A height as it is shown: to a tenth, and never as minus zero.
pub(super) fn metres(mm: f32, metres_per_mm: f32) -> f32 {
    (10.0 * mm * metres_per_mm).round() / 10.0 + 0.0
}

#[test]
fn each_label_lies_on_its_own_contour_and_digging_moves_none_that_is_far_away() {
    let hill = |at: Vec2, centre: Vec2| 90.0 * (-at.distance_squared(centre) / 40_000.0).exp();
    let land = |dug: f32| {
        Ground::of(vec2(1000.0, 750.0), 30_000.0, |at| {
            hill(at, vec2(250.0, 375.0)) - dug * hill(at, vec2(900.0, 375.0))
        })
    };
    let mut labels = ContourLabels::default();
    labels.update(&land(0.0), -24.0, 10.0);
    let before = labels.labels.clone();
    labels.update(&land(0.5), -24.0, 10.0);
    assert!(before.len() >= 8 && labels.labels.len() > before.len());
    for label in &labels.labels {
        assert!(
            (land(0.5).height_at(label.position) + 24.0 - label.level_mm).abs() < 0.3 && label.level_mm % 10.0 == 0.0
        );
    }
    for old in before.iter().filter(|old| old.position.x < 400.0) {
        assert!(labels.labels.iter().any(|new| new.position.distance(old.position) < 1.0));
    }
    labels.update(&land(0.5), -24.0, 0.0);
    assert!(labels.labels.is_empty());
}
