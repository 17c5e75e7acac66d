//! The words on the field. Each side gets its own, the right way up.

use glam::{Vec2, vec2};
use tabletide_rules::cannons::{Cannons, Commander, END_GUARD_S, Side};

use super::{STEEL, YELLOW, ink};
use crate::canvas::{Canvas, Ink, Patch, Type, clock_s};

/// The last base is seen to burst before the result comes up.
const RESULT_AFTER_S: f32 = 0.7;
const APPEARS_S: f32 = 0.4;
const COUNTDOWN_S: f32 = 9.0;

/// Who plays each side, or how to.
pub(super) fn draw_sides(canvas: &mut Canvas, game: &Cannons, sees_hands: bool) {
    let advice = if sees_hands {
        "Hold to charge, lift to fire, block with a hand"
    } else {
        "Hold to charge, drag to aim, lift to fire"
    };
    for side in Side::BOTH.into_iter().filter(|_| game.winner.is_none()) {
        let empty_s = game.teams[side as usize].empty_s;
        let bot_in_s = game.tuning.bot_joins_s - empty_s;
        let pale = ink(side).mix(Ink::WHITE, 0.7);
        canvas.within(game.board.board_from_seat(side.seat()), |canvas| match game.teams[side as usize].commander {
            Commander::Nobody => {
                let card = Patch::panel(vec2(0.0, -318.0), vec2(410.0, 104.0), 22.0);
                canvas.patch(card, STEEL.faded(0.8));
                canvas.text("Touch a cannon", card.centre - 17.0 * Vec2::Y, Type::heavy(36.0), Ink::WHITE);
                let (below, style) = (card.centre + 25.0 * Vec2::Y, Type::medium(17.0));
                if empty_s > 0.0 && bot_in_s < COUNTDOWN_S {
                    canvas.words(format_args!("or a bot plays in {}", bot_in_s.ceil()), below, style, pale);
                } else {
                    canvas.text(advice, below, style, pale);
                }
            }
            Commander::Bot => canvas.text("BOT", vec2(0.0, -165.0), Type::heavy(22.0).spaced(0.25), pale.faded(0.45)),
            Commander::Person => {}
        });
    }
}

/// Darkens the field, for the fireworks.
pub(super) fn draw_dusk(canvas: &mut Canvas, game: &Cannons) {
    let night = Patch::panel(game.board.size / 2.0, game.board.size, 0.0);
    canvas.faded((game.ended_s - RESULT_AFTER_S) / APPEARS_S, |canvas| {
        canvas.patch(night, Ink::hex(0x02030c).faded(0.72))
    });
}

pub(super) fn draw_result(canvas: &mut Canvas, game: &Cannons) {
    let Some(winner) = game.winner else { return };
    let shown = ((game.ended_s - RESULT_AFTER_S) / APPEARS_S).min(1.0);
    let (headline, style) = (["RED WINS", "BLUE WINS"][winner as usize], Type::heavy(104.0).spaced(0.02));
    for side in Side::BOTH {
        let (verdict, verdict_ink) = if side == winner { ("VICTORY", YELLOW) } else { ("DEFEAT", Ink::hex(0xaab4cc)) };
        let centre = game.board.size / 2.0 - side.forward() * 205.0;
        canvas.at(centre, side.seat().right() * (1.0 + 0.5 * (1.0 - shown).powi(2)), |canvas| {
            canvas.faded(shown, |canvas| {
                let width = canvas.width(headline, style);
                canvas.patch(
                    Patch::panel(Vec2::ZERO, vec2(width + 30.0, 150.0), 75.0).blurred(130.0),
                    STEEL.mix(ink(winner), 0.3).faded(0.6),
                );
                canvas.text(verdict, -84.0 * Vec2::Y, Type::heavy(32.0).spaced(0.45), verdict_ink);
                canvas.text(headline, 6.0 * Vec2::Y, style, ink(winner));
                canvas.text(headline, Vec2::ZERO, style, Ink::WHITE);
                let invitation = Ink::WHITE
                    .faded((game.ended_s - END_GUARD_S) / APPEARS_S)
                    .faded(0.8 + 0.2 * (3.0 * clock_s()).sin());
                canvas.text("Touch to play again", 84.0 * Vec2::Y, Type::medium(24.0), invitation);
            });
        });
    }
}
