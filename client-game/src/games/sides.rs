//! What games of red against blue share: their colours and emblems, and the result as each side reads it.

use glam::{Vec2, vec2};
use tabletide_kit::{Board, Canvas, Colour, Primitive, Seat, TextStyle, clock_s};
use tabletide_rules::{END_GUARD_S, Side};
use tabletide_words::tr;

use super::crown::draw_crown;

pub(super) const YELLOW: Colour = Colour::hex(0xffdd3c);
pub(super) const FLAME: Colour = Colour::hex(0xff8a24);
pub(super) const STEEL: Colour = Colour::hex(0x151a2b);
/// The result comes up after this delay, so that the last blast is seen first.
const RESULT_AFTER_S: f32 = 0.7;
const FADE_IN_S: f32 = 0.4;

pub(super) fn side_colour(side: Side) -> Colour {
    Colour::hex([0xff3d55, 0x35a2ff][side as usize])
}

/// Red has a triangle and blue a disc, for those who cannot tell the colours apart.
pub(super) fn draw_emblem(canvas: &mut Canvas, side: Side, centre: Vec2, radius: f32, colour: Colour) {
    if side == Side::Red {
        let corners = [vec2(0.0, -1.05), vec2(1.0, 0.7), vec2(-1.0, 0.7)].map(|corner| centre + corner * radius);
        canvas.fill(&corners.map(Into::into), &[], colour);
        canvas.line(corners, true, 1.2, colour);
    } else {
        canvas.draw(Primitive::disc(centre, 0.9 * radius), colour);
    }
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
    let headline = tr(headline);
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
                canvas.text(tr(verdict), -84.0 * Vec2::Y, TextStyle::heavy(32.0).spaced(0.45), verdict_colour);
                canvas.fitted_text(headline, 6.0 * Vec2::Y, 600.0, style, base_colour);
                canvas.fitted_text(headline, Vec2::ZERO, 600.0, style, Colour::WHITE);
                if winner == Some(side) {
                    for x in [-200.0, 200.0] {
                        draw_crown(canvas, vec2(x, -86.0), 40.0, YELLOW);
                    }
                }
                let pulsing =
                    Colour::WHITE.faded((ended_s - END_GUARD_S) / FADE_IN_S).faded(0.8 + 0.2 * (3.0 * clock_s()).sin());
                canvas.fitted_text(tr(invitation), 84.0 * Vec2::Y, 600.0, TextStyle::medium(24.0), pulsing);
            });
        });
    }
    for seat in [Seat::Bottom, Seat::Top] {
        canvas.within(board.board_from_seat(seat), |canvas| {
            canvas.faded(shown, |canvas| {
                let card = Primitive::rect(vec2(0.0, -56.0), vec2(190.0, 84.0), 20.0);
                canvas.draw(card, STEEL.mix(base_colour, 0.35).faded(0.9));
                canvas.fitted_text(
                    headline,
                    card.centre + 20.0 * Vec2::Y,
                    170.0,
                    TextStyle::heavy(26.0),
                    Colour::WHITE,
                );
                if let Some(winner) = winner {
                    draw_emblem(canvas, winner, card.centre + vec2(-24.0, -16.0), 14.0, Colour::WHITE);
                    draw_crown(canvas, card.centre + vec2(22.0, -16.0), 40.0, YELLOW);
                }
            });
        });
    }
}
