//! Hearts. Its scripts draw it, so this is only its tile.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, GameInfo, Primitive, THUMBNAIL_SIZE, TextStyle};
use tabletide_rules::hearts::Hearts;
use tabletide_rules::turns::Model;

use crate::tabletop::{self, BoardGame, PARTY, PhoneUse};

impl BoardGame for Hearts {
    const INFO: GameInfo =
        tabletop::game_info(Self::NAME, "Hearts", "Cards on your phones, for 4", 0xf0566a, thumbnail);
    const PHONE_USE: PhoneUse = PhoneUse::Optional;
    const SCRIPT: &[(&str, &str)] =
        &[PARTY, ("cards.rhai", include_str!("cards.rhai")), ("main.rhai", include_str!("main.rhai"))];
}

fn thumbnail(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x1f7551),
        Colour::hex(0x0f452f),
    );
    for (rank, lean) in [("Q", -1.0), ("K", 0.0), ("A", 1.0)] {
        canvas.at(vec2(44.0 * lean, 6.0 * lean * lean - 2.0), Vec2::from_angle(0.25 * lean), |canvas| {
            let card = Primitive::rect(Vec2::ZERO, vec2(60.0, 84.0), 7.0);
            let red = Colour::hex(0xc8202a);
            canvas.draw(card.blurred(8.0), Colour::BLACK.faded(0.6));
            canvas.draw(card, Colour::hex(0xfffcf2));
            canvas.text(rank, vec2(-17.0, -27.0), TextStyle::heavy(19.0), red);
            canvas.text("♥", vec2(0.0, 8.0), TextStyle::heavy(36.0), red);
        });
    }
}
