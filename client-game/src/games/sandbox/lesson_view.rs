//! What a lesson puts on the map, and its card: the village, the volcano's vent, the seasons and the sea's buttons.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use tabletide_kit::{
    Board, Burst, Canvas, Colour, ParticleKind, Primitive, RngExt, TextStyle, ViewContext, clock_s, phrase, tr,
};
use tabletide_rules::sandbox::{House, Land, River, Sandbox, SeaButton, Snow, Volcano};

use super::cards::{self, GOLD, HEADING, MUTED, PANEL, SMALL};
use super::contour_labels::metres;

const WATER: Colour = Colour::hex(0x4fb8ff);
const FIRE: Colour = Colour::hex(0xff7a1c);
const SEASONS: [(&str, Colour); 4] = [
    ("Winter", Colour::hex(0xe3f3ff)),
    ("Spring", Colour::hex(0x8fdc5a)),
    ("Summer", GOLD),
    ("Autumn", Colour::hex(0xe8832a)),
];
/// The middle of the picture on a card, and of its words.
const DIAL: Vec2 = vec2(-74.0, 0.0);
const WORDS_X: f32 = 38.0;
const WORDS_WIDTH: f32 = 140.0;

pub(super) fn draw_on_map(canvas: &mut Canvas, context: &mut ViewContext, game: &Sandbox) {
    let upright = Vec2::X * (canvas.size_mm.min_element() / 750.0).min(1.4);
    if let Some(river) = &game.nature.river {
        canvas.at(river.spring, upright, |canvas| draw_spring(canvas, river));
        for house in &river.houses {
            canvas.at(house.position, upright, |canvas| draw_house(canvas, house));
        }
    }
    if let Some(volcano) = &game.nature.volcano {
        emit_smoke(context, volcano, game.is_frozen);
        canvas.glow(volcano.vent(), if volcano.is_erupting() { 70.0 } else { 22.0 }, FIRE.additive(0.8));
        context.particles.draw(canvas);
    }
}

pub(super) fn draw_cards(canvas: &mut Canvas, game: &Sandbox) {
    let Some(lesson) = game.lesson() else { return };
    cards::draw_prompt(canvas, tr(&lesson.prompt));
    let board = Board::on(canvas.size_mm.into());
    canvas.within(board.table_from_board, |canvas| {
        for button in &game.sea_buttons.buttons {
            canvas.at(button.centre, button.seat.right(), |canvas| draw_sea_button(canvas, button));
        }
    });
    let nature = &game.nature;
    if let Some(river) = &nature.river {
        cards::in_corner(canvas, 1.0, |canvas| draw_flood_card(canvas, river));
    } else if let Some(snow) = &nature.snow {
        cards::in_corner(canvas, 1.0, |canvas| draw_season_card(canvas, snow, game.tuning.metres_per_mm));
    } else if lesson.has_sea_buttons {
        let dry = dry_percent(&game.land);
        cards::in_corner(canvas, 1.0, |canvas| draw_sea_card(canvas, game, dry));
    }
}

fn draw_spring(canvas: &mut Canvas, river: &River) {
    let rate = if river.flood_in_s < 0.0 { 2.0 } else { 0.5 };
    for ring in [0.0, 0.5] {
        let spread = (rate * clock_s() + ring).fract();
        canvas.draw(Primitive::disc(Vec2::ZERO, 10.0 + 22.0 * spread).outlined(2.5), Colour::WHITE.faded(1.0 - spread));
    }
    canvas.draw(Primitive::disc(Vec2::ZERO, 11.0), Colour::WHITE);
    canvas.draw(Primitive::disc(Vec2::ZERO, 8.5), WATER);
}

/// A flooded house sinks up to its roof, and has rings round it.
fn draw_house(canvas: &mut Canvas, house: &House) {
    let roof = [[-14.0, -1.0], [0.0, -13.0], [14.0, -1.0]];
    canvas.draw(Primitive::rect(vec2(1.5, 2.0), vec2(24.0, 24.0), 6.0).blurred(6.0), PANEL.faded(0.5));
    canvas.draw(Primitive::rect(vec2(0.0, 5.0), vec2(20.0, 14.0), 1.0), Colour::hex(0xfff6e0));
    canvas.draw(Primitive::rect(vec2(0.0, 7.5), vec2(5.0, 9.0), 1.0), Colour::hex(0x54402c));
    canvas.fill(&roof, &[], Colour::hex(0xd0402a));
    canvas.line(roof.map(Vec2::from), true, 1.5, Colour::hex(0x8f2a1a));
    canvas.faded(house.wet_s, |canvas| {
        let spread = clock_s().fract();
        canvas.draw(Primitive::rect(vec2(0.0, 7.0), vec2(30.0, 16.0), 6.0), Colour::hex(0x1560c8));
        canvas.draw(Primitive::disc(Vec2::ZERO, 16.0 + 12.0 * spread).outlined(2.5), Colour::WHITE.faded(1.0 - spread));
    });
}

fn emit_smoke(context: &mut ViewContext, volcano: &Volcano, is_frozen: bool) {
    let seconds = if is_frozen { 0.0 } else { context.elapsed_s };
    let (puffs, sparks) = if volcano.is_erupting() { (9.0, 70.0) } else { (2.0, 0.0) };
    let smoke = Burst::of(ParticleKind::Smoke, context.random.about(puffs * seconds), 70.0, 2.5, 14.0).cone(0.5);
    context.particles.emit(smoke, volcano.vent(), vec2(0.8, -0.6), Colour::hex(0x5a5558).faded(0.5));
    let sparks = Burst::of(ParticleKind::Spark, context.random.about(sparks * seconds), 220.0, 0.8, 3.5);
    context.particles.emit(sparks, volcano.vent(), Vec2::X, FIRE.mix(GOLD, 0.4));
}

fn draw_sea_button(canvas: &mut Canvas, button: &SeaButton) {
    let face = Primitive::disc(Vec2::ZERO, SeaButton::RADIUS);
    canvas.draw(face, PANEL.mix(WATER, if button.is_held { 0.45 } else { 0.0 }).faded(0.9));
    canvas.draw(face.outlined(if button.is_held { 5.0 } else { 2.0 }), Colour::WHITE);
    draw_waves(canvas, 14.0 * Vec2::Y);
    let up = Vec2::NEG_Y * button.direction;
    let middle = vec2(0.0, -14.0) + up * 2.0 * (3.0 * clock_s()).sin();
    canvas.draw(Primitive::capsule(middle - 10.0 * up, middle + 10.0 * up, 5.0), Colour::WHITE);
    for side in [-9.0, 9.0] {
        canvas.draw(Primitive::capsule(middle + 10.0 * up, middle + up + side * Vec2::X, 5.0), Colour::WHITE);
    }
}

fn draw_waves(canvas: &mut Canvas, centre: Vec2) {
    for row in [-4.0, 5.0] {
        let point = |step: i32| centre + vec2(2.0 * step as f32, row + 2.2 * (0.8 * step as f32).sin());
        canvas.line((-10..=10).map(point), false, 3.5, WATER);
    }
}

fn draw_words(canvas: &mut Canvas, heading: impl std::fmt::Display, detail: impl std::fmt::Display) {
    canvas.fitted_text(heading, vec2(WORDS_X, -13.0), WORDS_WIDTH, HEADING, Colour::WHITE);
    canvas.fitted_text(detail, vec2(WORDS_X, 15.0), WORDS_WIDTH, SMALL, MUTED);
}

fn draw_flood_card(canvas: &mut Canvas, river: &River) {
    let nearness = 1.0 - river.flood_in_s.max(0.0) / river.setup.flood_every_s;
    canvas.draw(Primitive::disc(DIAL, 31.0).outlined(5.0), Colour::WHITE.faded(0.14));
    canvas.arc(DIAL, 31.0, [-FRAC_PI_2, TAU * nearness], 5.0, WATER);
    draw_waves(canvas, DIAL);
    let values: [&dyn std::fmt::Display; 2] = [&river.dry_houses(), &river.houses.len()];
    let dry = phrase("{} of {} houses are dry", &values);
    if river.flood_in_s < 0.0 {
        draw_words(canvas, tr("Flood!"), dry);
    } else {
        draw_words(canvas, phrase("Flood in {} s", &[&river.flood_in_s.ceil()]), dry);
    }
}

fn draw_season_card(canvas: &mut Canvas, snow: &Snow, metres_per_mm: f32) {
    for (quarter, (_, colour)) in SEASONS.into_iter().enumerate() {
        canvas.arc(DIAL, 31.0, [(quarter as f32 - 1.47) * FRAC_PI_2, 0.94 * FRAC_PI_2], 5.0, colour);
    }
    canvas.draw(Primitive::disc(DIAL + 31.0 * Vec2::from_angle(TAU * snow.year - FRAC_PI_2), 7.0), Colour::WHITE);
    // A snowflake turns into a sun.
    let (name, colour) = SEASONS[snow.season()];
    for ray in (0..6).map(|ray| Vec2::from_angle(ray as f32 * TAU / 6.0)) {
        canvas.draw(Primitive::capsule(DIAL + ray * 14.0 * (1.0 - snow.cold()), DIAL + ray * 18.0, 3.0), colour);
    }
    canvas.draw(Primitive::disc(DIAL, 10.0 * (1.0 - snow.cold())), colour);
    let line =
        metres((snow.line_mm() * tabletide_rules::sandbox::relief(canvas.size_mm) / 5.0).round() * 5.0, metres_per_mm);
    draw_words(canvas, tr(name), phrase("Snow above {} m", &[&line]));
}

fn dry_percent(land: &Land) -> usize {
    let sea_mm = land.sea_mm();
    land.ground
        .as_ref()
        .map_or(0, |ground| 100 * ground.heights.iter().filter(|&&mm| mm > sea_mm).count() / ground.heights.len())
}

fn draw_sea_card(canvas: &mut Canvas, game: &Sandbox, dry: usize) {
    canvas.draw(Primitive::disc(DIAL, 31.0).outlined(5.0), WATER);
    canvas.arc(DIAL, 31.0, [-FRAC_PI_2, TAU * dry as f32 / 100.0], 9.0, Colour::hex(0x8fc461));
    canvas.formatted_text(format_args!("{dry}%"), DIAL, TextStyle::heavy(17.0), Colour::WHITE);
    let rise = metres(game.land.sea_rise_mm.round(), game.tuning.metres_per_mm);
    draw_words(canvas, phrase("Sea: {} m", &[&format_args!("{rise:+}")]), phrase("{}% is land", &[&dry]));
}
