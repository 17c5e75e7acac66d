//! What games of red against blue share: their colours, and the result as each side reads it.

use glam::{Vec2, vec2};
use tabletide_kit::{Board, Canvas, Colour, Primitive, TextStyle, clock_s};
use tabletide_rules::{END_GUARD_S, Side};

pub(super) const YELLOW: Colour = Colour::hex(0xffdd3c);
pub(super) const FLAME: Colour = Colour::hex(0xff8a24);
pub(super) const STEEL: Colour = Colour::hex(0x151a2b);
/// The result comes up after this delay, so that the last blast is seen first.
const RESULT_AFTER_S: f32 = 0.7;
const FADE_IN_S: f32 = 0.4;

pub(super) fn side_colour(side: Side) -> Colour {
    Colour::hex([0xff3d55, 0x35a2ff][side as usize])
}

/// From 0 to 1: how far the result has come up, and the field has darkened for the fireworks.
pub(super) fn result_opacity(ended_s: f32) -> f32 {
    ((ended_s - RESULT_AFTER_S) / FADE_IN_S).clamp(0.0, 1.0)
}

/// Without a winner, the result is a draw.
pub(super) fn draw_result(canvas: &mut Canvas, board: &Board, winner: Option<Side>, ended_s: f32, invitation: &str) {
    let shown = result_opacity(ended_s);
    let (headline, base_colour) =
        winner.map_or(("A DRAW", FLAME), |winner| (["RED WINS", "BLUE WINS"][winner as usize], side_colour(winner)));
    let style = TextStyle::heavy(104.0).spaced(0.02);
    for side in Side::BOTH {
        let (verdict, verdict_colour) = match winner {
            Some(winner) if winner == side => ("VICTORY", YELLOW),
            Some(_) => ("DEFEAT", Colour::hex(0xaab4cc)),
            None => ("", YELLOW),
        };
        let centre = board.size / 2.0 - side.forward() * 205.0;
        canvas.at(centre, side.seat().right() * (1.0 + 0.5 * (1.0 - shown).powi(2)), |canvas| {
            canvas.faded(shown, |canvas| {
                canvas.draw(Primitive::rect(Vec2::ZERO, vec2(640.0, 236.0), 40.0).blurred(36.0), STEEL.faded(0.72));
                canvas.text(verdict, -84.0 * Vec2::Y, TextStyle::heavy(32.0).spaced(0.45), verdict_colour);
                canvas.text(headline, 6.0 * Vec2::Y, style, base_colour);
                canvas.text(headline, Vec2::ZERO, style, Colour::WHITE);
                let pulsing =
                    Colour::WHITE.faded((ended_s - END_GUARD_S) / FADE_IN_S).faded(0.8 + 0.2 * (3.0 * clock_s()).sin());
                canvas.text(invitation, 84.0 * Vec2::Y, TextStyle::medium(24.0), pulsing);
            });
        });
    }
}
