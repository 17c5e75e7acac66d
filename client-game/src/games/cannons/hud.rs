//! The words on the field. Each side gets its own, the right way up.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, Primitive, TextStyle};
use tabletide_rules::cannons::{Cannons, PlayedBy, Side};
use tabletide_words::{phrase, tr};

use crate::games::sides::{STEEL, side_colour};

const COUNTDOWN_S: f32 = 9.0;
const WIDTH: f32 = 380.0;

/// Says who plays each side, or how to join.
pub(super) fn draw_sides(canvas: &mut Canvas, game: &Cannons, sees_hands: bool) {
    if game.winner.is_some() {
        return;
    }
    let advice = if sees_hands {
        "Hold to charge, lift to fire, block with a hand"
    } else {
        "Hold to charge, drag to aim, lift to fire"
    };
    for side in Side::BOTH {
        let empty_s = game.teams[side as usize].empty_s;
        let bot_in_s = game.tuning.bot_joins_s - empty_s;
        let pale = side_colour(side).mix(Colour::WHITE, 0.7);
        canvas.within(game.board.board_from_seat(side.seat()), |canvas| match game.teams[side as usize].played_by {
            PlayedBy::Nobody => {
                let card = Primitive::rect(vec2(0.0, -318.0), vec2(410.0, 104.0), 22.0);
                canvas.draw(card, STEEL.faded(0.8));
                canvas.fitted_text(
                    tr("Hit the other castles"),
                    card.centre - 17.0 * Vec2::Y,
                    WIDTH,
                    TextStyle::heavy(36.0),
                    Colour::WHITE,
                );
                let below = card.centre + 25.0 * Vec2::Y;
                let style = TextStyle::medium(17.0);
                if empty_s > 0.0 && bot_in_s < COUNTDOWN_S {
                    canvas.fitted_text(
                        phrase("Touch a cannon, or a bot plays in {}", &[&bot_in_s.ceil()]),
                        below,
                        WIDTH,
                        style,
                        pale,
                    );
                } else {
                    canvas.fitted_text(tr(advice), below, WIDTH, style, pale);
                }
            }
            PlayedBy::Bot => {
                canvas.text(tr("BOT"), vec2(0.0, -165.0), TextStyle::heavy(22.0).spaced(0.25), pale.faded(0.45))
            }
            PlayedBy::Person => {}
        });
    }
}
