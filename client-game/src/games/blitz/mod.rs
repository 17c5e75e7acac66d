//! Blitz. Its scripts draw it, so this is only its tile.

use glam::{Vec2, vec2};
use tabletide_kit::{CORNERS, Canvas, Colour, GameInfo, Primitive, THUMBNAIL_SIZE};
use tabletide_rules::blitz::Blitz;
use tabletide_rules::turns::Model;

use crate::tabletop::{self, BoardGame, PARTY, PhoneUse};

impl BoardGame for Blitz {
    const INFO: GameInfo =
        tabletop::game_info(Self::NAME, "Blitz", "Quick wits on phones, for 2 to 8", 0xffd84a, thumbnail);
    const PHONE_USE: PhoneUse = PhoneUse::Required;
    const SCRIPT: &[(&str, &str)] = &[PARTY, ("main.rhai", include_str!("main.rhai"))];
}

fn thumbnail(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x33206e),
        Colour::hex(0x130d2e),
    );
    for (corner, rgb) in CORNERS.into_iter().zip([0xff4747, 0x3f8cff, 0x3ee07f, 0xff6fb1]) {
        canvas.draw(Primitive::rect(corner * vec2(68.0, 23.0), vec2(40.0, 36.0), 9.0), Colour::hex(rgb));
    }
    let bolt = [[12.0, -46.0], [-26.0, 8.0], [-4.0, 8.0], [-12.0, 46.0], [26.0, -10.0], [4.0, -10.0]];
    let yellow = Colour::hex(0xffd84a);
    canvas.glow(Vec2::ZERO, 54.0, yellow.additive(0.5));
    canvas.fill(&bolt, &[], yellow);
    canvas.line(bolt.map(Vec2::from), true, 1.5, yellow);
}
