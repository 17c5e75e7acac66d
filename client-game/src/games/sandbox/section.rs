//! The section: its line on the map, and a card with the land's profile along it.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::sandbox::{Sandbox, Section};

use super::cards::{self, CARD, MUTED, PANEL, SMALL};
use super::contour_labels::metres;
use super::legend::scale_step_mm;

const SCALE: TextStyle = TextStyle::medium(12.0);
const LETTERS: [&str; 2] = ["A", "B"];
const SLICES: usize = 112;
const PROFILE_CARD: Vec2 = vec2(300.0, 156.0);
const PLOT: Vec2 = vec2(224.0, 116.0);
/// The plot lies to the right of its scale, and under its letters.
const PLOT_SHIFT: Vec2 = vec2(25.0, 6.0);
const MAX_MARKS: usize = 8;
/// It shows on the sky, the water and the land.
const GRID: Colour = Colour::hex(0x5d6b80);

/// For each slice, the heights of the water's surface and of the ground.
type Profile = [[f32; 2]; SLICES];

pub(super) fn draw(canvas: &mut Canvas, game: &Sandbox, section: &Section) {
    let ends = section.ends.map(|end| end * canvas.size_mm);
    canvas.draw(Primitive::capsule(ends[0], ends[1], 7.0), PANEL);
    canvas.draw(Primitive::capsule(ends[0], ends[1], 3.5), Colour::WHITE);
    for (end, letter) in ends.into_iter().zip(LETTERS) {
        canvas.draw(Primitive::disc(end, 16.0), Colour::WHITE);
        canvas.draw(Primitive::disc(end, 13.5), PANEL);
        canvas.text(letter, end, TextStyle::heavy(16.0), Colour::WHITE);
    }
    let profile: Profile = std::array::from_fn(|slice| {
        let [ground_mm, water_mm] = section.sample(&game.land, (slice as f32 + 0.5) / SLICES as f32);
        [(ground_mm + water_mm).max(game.land.sea_rise_mm), ground_mm]
    });
    cards::above_corner(canvas, -1.0, CARD.y + 8.0, PROFILE_CARD, |canvas| {
        // The profile runs the way that its reader sees the line run.
        let right = (canvas.screen_from_table.inverse() * canvas.screen_from_local).x_axis;
        canvas.at(PLOT_SHIFT, Vec2::X, |canvas| {
            draw_profile(canvas, &profile, (ends[1] - ends[0]).dot(right).signum(), game.tuning.metres_per_mm);
        });
    });
}

/// The scale's marks, in steps from the sea's level. It grows for a high peak or a deep pit.
fn marks(profile: &Profile, step_mm: f32) -> RangeInclusive<i16> {
    let steps = profile.as_flattened().iter().map(|mm| mm / step_mm);
    steps.clone().fold(-2.0, f32::min).floor() as i16..=steps.fold(3.0, f32::max).ceil() as i16
}

fn draw_profile(canvas: &mut Canvas, profile: &Profile, direction: f32, metres_per_mm: f32) {
    let step_mm = scale_step_mm(canvas.size_mm);
    let marks = marks(profile, step_mm);
    let [low, high] = [marks.start(), marks.end()].map(|&steps| f32::from(steps) * step_mm);
    let y = |mm: f32| PLOT.y * (0.5 - (mm - low) / (high - low));
    let width = PLOT.x / SLICES as f32;
    for (slice, heights) in profile.iter().enumerate() {
        let x = direction * ((slice as f32 + 0.5) * width - PLOT.x / 2.0) - width / 2.0;
        for (&mm, rgb) in heights.iter().zip([0x2f8fe0, 0xe0c48a]) {
            canvas.block(vec2(x, y(mm)), vec2(width, PLOT.y / 2.0 - y(mm)), Colour::hex(rgb));
        }
    }
    let stride = marks.len().div_ceil(MAX_MARKS) as i16;
    for mm in marks.filter(|steps| steps % stride == 0).map(|steps| f32::from(steps) * step_mm) {
        canvas.draw(Primitive::rect(vec2(0.0, y(mm)), vec2(PLOT.x, 1.0), 0.0), GRID);
        let place = vec2(-PLOT.x / 2.0 - 6.0, y(mm));
        canvas.fitted_text(format_args!("{} m", metres(mm, metres_per_mm)), place, 50.0, SCALE.align_right(), MUTED);
    }
    for (side, letter) in [-direction, direction].into_iter().zip(LETTERS) {
        canvas.text(letter, vec2(side * (PLOT.x / 2.0 - 6.0), -10.0 - PLOT.y / 2.0), SMALL.bold(), Colour::WHITE);
    }
}

#[test]
fn the_scale_holds_the_highest_peak_and_the_deepest_pit() {
    let mut profile = [[0.0; 2]; SLICES];
    assert_eq!(marks(&profile, 50.0), -2..=3);
    profile[..2].copy_from_slice(&[[165.0; 2], [0.0, -120.0]]);
    assert_eq!(marks(&profile, 50.0), -3..=4);
}
