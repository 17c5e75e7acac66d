//! What tells the pilots apart: a colour, and for those who cannot tell colours, a hull.

use glam::{Vec2, vec2};
use tabletide_kit::Colour;
use tabletide_rules::orbit::PILOTS;

/// No pilot is red.
pub(super) const HOSTILE: Colour = Colour::hex(0xff2f45);

/// Each hull is given as one half, from the nose round to the tail.
const DART: &[Vec2] = &[vec2(18.0, 0.0), vec2(-12.0, 12.0), vec2(-6.0, 0.0)];
const HAWK: &[Vec2] = &[vec2(18.0, 0.0), vec2(3.0, 5.0), vec2(-3.0, 15.0), vec2(-13.0, 13.0), vec2(-7.0, 0.0)];
const CLAW: &[Vec2] = &[vec2(19.0, 0.0), vec2(-2.0, 5.5), vec2(7.0, 15.0), vec2(-10.0, 11.0), vec2(-12.0, 0.0)];
const ROCKET: &[Vec2] = &[vec2(19.0, 0.0), vec2(10.0, 6.5), vec2(-3.0, 6.5), vec2(-13.0, 12.0), vec2(-9.0, 0.0)];

#[derive(Debug, Clone, Copy)]
pub(super) struct Livery {
    pub name: &'static str,
    pub colour: Colour,
    pub hull: &'static [Vec2],
}

/// Neighbours have very different colours, and pilots with similar colours have different hulls. Players with keys or
/// pads have the rockets.
const LIVERIES: [(&str, u32, &[Vec2]); PILOTS] = [
    ("CYAN", 0x1fe6ff, DART),
    ("YELLOW", 0xffe926, HAWK),
    ("VIOLET", 0xb066ff, CLAW),
    ("GREEN", 0x1ff07e, CLAW),
    ("PINK", 0xff62d0, DART),
    ("WHITE", 0xf0f4ff, HAWK),
    ("ORANGE", 0xff9424, CLAW),
    ("BLUE", 0x3f7dff, HAWK),
    ("LIME", 0xa8ff26, DART),
    ("MINT", 0x5cffc4, ROCKET),
    ("PEACH", 0xffab73, ROCKET),
    ("LILAC", 0xd29bff, ROCKET),
    ("SKY", 0x6db4ff, ROCKET),
];

pub(super) fn livery(pilot: usize) -> Livery {
    let (name, rgb, hull) = LIVERIES[pilot];
    Livery { name, colour: Colour::hex(rgb), hull }
}
