//! Temple Raid. Its scripts draw it, so this is only its tile.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, GameInfo, Primitive, THUMBNAIL_SIZE, clock_s};
use tabletide_rules::temple_raid::TempleRaid;
use tabletide_rules::turns::Model;

use crate::tabletop::{self, BoardGame, PARTY, PhoneUse};

impl BoardGame for TempleRaid {
    const INFO: GameInfo =
        tabletop::game_info(Self::NAME, "Temple Raid", "A game of nerve for 3 to 8", 0xf08a24, thumbnail);
    const PHONE_USE: PhoneUse = PhoneUse::Optional;
    const SCRIPT: &[(&str, &str)] =
        &[PARTY, ("main.rhai", include_str!("main.rhai")), ("temple.rhai", include_str!("temple.rhai"))];
}

fn thumbnail(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x2a1840),
        Colour::hex(0xb8562a),
    );
    canvas.draw(Primitive::disc(vec2(62.0, -24.0), 17.0), Colour::hex(0xffd98a));
    for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
        let tier = Primitive::rect(vec2(0.0, 46.0 - 18.0 * step), vec2(180.0 - 34.0 * step, 19.0), 2.0);
        canvas.draw_gradient(tier, Colour::hex(0x8a6a45), Colour::hex(0x463320));
    }
    canvas.draw(Primitive::rect(vec2(0.0, 38.0), vec2(26.0, 34.0), 4.0), Colour::hex(0x1b130d));
    canvas.glow(vec2(0.0, 40.0), 34.0, Colour::hex(0x6ff0d2).additive(0.8 + 0.2 * (3.0 * clock_s()).sin()));
}
