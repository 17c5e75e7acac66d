//! Trade Routes. Its scripts draw it, so this is only its tile.

use glam::{Vec2, vec2};
use tabletide_kit::{Canvas, Colour, GameInfo, Primitive, THUMBNAIL_SIZE};
use tabletide_rules::trade_routes::TradeRoutes;
use tabletide_rules::turns::Model;

use crate::tabletop::{self, BoardGame, PhoneUse};

impl BoardGame for TradeRoutes {
    const INFO: GameInfo =
        tabletop::game_info(Self::NAME, "Trade Routes", "A board game for 2 to 5", 0xe9b44c, thumbnail);
    const PHONE_USE: PhoneUse = PhoneUse::None;
    const SCRIPT: &[(&str, &str)] = &[
        ("areas.rhai", include_str!("areas.rhai")),
        ("calculator.rhai", include_str!("calculator.rhai")),
        ("cards.rhai", include_str!("cards.rhai")),
        ("island.rhai", include_str!("island.rhai")),
        ("main.rhai", include_str!("main.rhai")),
        ("map.rhai", include_str!("map.rhai")),
        ("pieces.rhai", include_str!("pieces.rhai")),
    ];
}

fn thumbnail(canvas: &mut Canvas) {
    canvas.draw_gradient(
        Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE, 12.0),
        Colour::hex(0x3f8fa3),
        Colour::hex(0x27657f),
    );
    let island = Primitive::rect(Vec2::ZERO, THUMBNAIL_SIZE - 20.0, 38.0);
    canvas.draw(island.grown(3.0), Colour::hex(0xf1e0ae));
    canvas.draw_gradient(island, Colour::hex(0xc6cf8a), Colour::hex(0xa9bd72));
    let towns = [vec2(-66.0, 20.0), vec2(0.0, -16.0), vec2(66.0, 20.0)];
    for (road, colour) in towns.windows(2).zip([0xc8372d, 0x2b62c4]) {
        canvas.draw(Primitive::capsule(road[0], road[1], 8.0), Colour::hex(0xf6ebc8));
        for place in [0.36, 0.64].map(|share| road[0].lerp(road[1], share)) {
            canvas.draw(Primitive::disc(place + Vec2::Y, 9.0).blurred(3.0), Colour::BLACK.faded(0.5));
            canvas.draw_gradient(
                Primitive::disc(place, 8.5),
                Colour::hex(colour).mix(Colour::WHITE, 0.25),
                Colour::hex(colour),
            );
        }
    }
    for town in towns {
        canvas.at(town, Vec2::X, |canvas| {
            canvas.draw(Primitive::rect(vec2(0.0, 1.0), vec2(22.0, 18.0), 1.0), Colour::hex(0xfff8e6));
            canvas.draw(Primitive::rect(vec2(0.0, 5.0), vec2(6.0, 10.0), 2.0), Colour::hex(0x4a3320));
            let roof = [[-15.0, -7.0], [0.0, -21.0], [15.0, -7.0]];
            canvas.fill(&roof, &[], Colour::hex(0xb5482f));
            canvas.line(roof.map(Vec2::from), true, 1.5, Colour::hex(0xb5482f));
        });
    }
}
