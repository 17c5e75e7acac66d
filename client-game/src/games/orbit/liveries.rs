//! What tells the pilots apart: a colour, and for those who cannot tell colours, a hull.

use tabletide_kit::Colour;
use tabletide_rules::orbit::PILOTS;

/// No pilot is red.
pub(super) const HOSTILE: Colour = Colour::hex(0xff2f45);

/// Each hull is given as one half, from the nose round to the tail. None is a diamond or a star, as enemies are.
const DART: &[[i8; 2]] = &[[18, 0], [-12, 12], [-6, 0]];
const HAWK: &[[i8; 2]] = &[[18, 0], [3, 5], [-3, 15], [-13, 13], [-7, 0]];
const CLAW: &[[i8; 2]] = &[[19, 0], [-2, 6], [7, 15], [-10, 11], [-12, 0]];
const HEART: &[[i8; 2]] = &[[19, 0], [-2, 14], [-11, 12], [-14, 6], [-7, 0]];
const FISH: &[[i8; 2]] = &[[18, 0], [9, 9], [0, 8], [-6, 4], [-15, 12], [-13, 0]];
const FORK: &[[i8; 2]] = &[[5, 0], [19, 7], [17, 12], [-9, 10], [-13, 0]];
const PLANE: &[[i8; 2]] = &[[19, 0], [6, 4], [3, 17], [-3, 17], [-4, 4], [-14, 7], [-14, 0]];
const CRESCENT: &[[i8; 2]] = &[[15, 0], [11, 10], [1, 16], [-14, 15], [-5, 8], [-3, 0]];
const ARROW: &[[i8; 2]] = &[[19, 0], [2, 14], [2, 5], [-15, 5], [-15, 0]];
const ROCKET: &[[i8; 2]] = &[[19, 0], [10, 7], [-3, 7], [-13, 12], [-9, 0]];
const DROP: &[[i8; 2]] = &[[19, 0], [3, 11], [-6, 12], [-13, 6], [-14, 0]];
const HAMMER: &[[i8; 2]] = &[[17, 0], [15, 14], [7, 14], [5, 5], [-14, 5], [-14, 0]];
const BARGE: &[[i8; 2]] = &[[17, 0], [9, 10], [-13, 10], [-13, 0]];

#[derive(Debug, Clone, Copy)]
pub(super) struct Livery {
    pub name: &'static str,
    pub colour: Colour,
    pub hull: &'static [[i8; 2]],
}

/// Neighbours have very different colours. The last four are for players with keys or pads.
const LIVERIES: [(&str, u32, &[[i8; 2]]); PILOTS] = [
    ("CYAN", 0x1fe6ff, DART),
    ("YELLOW", 0xffe926, HAWK),
    ("VIOLET", 0xb066ff, CLAW),
    ("GREEN", 0x1ff07e, HAMMER),
    ("PINK", 0xff62d0, FISH),
    ("WHITE", 0xf0f4ff, FORK),
    ("ORANGE", 0xff9424, PLANE),
    ("BLUE", 0x3f7dff, CRESCENT),
    ("LIME", 0xa8ff26, ARROW),
    ("MINT", 0x5cffc4, ROCKET),
    ("PEACH", 0xffab73, DROP),
    ("LILAC", 0xd29bff, HEART),
    ("SKY", 0x6db4ff, BARGE),
];

pub(super) fn livery(pilot: usize) -> Livery {
    let (name, rgb, hull) = LIVERIES[pilot];
    Livery { name, colour: Colour::hex(rgb), hull }
}

#[test]
fn no_two_pilots_have_the_same_hull() {
    assert_eq!(std::collections::HashSet::<_>::from(LIVERIES.map(|(_, _, hull)| hull)).len(), PILOTS);
}
