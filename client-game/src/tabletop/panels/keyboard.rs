//! The keyboard that hangs under a page while it wants text.

use glam::{Vec2, vec2};
use tabletide_browser::{Key, Tab};
use tabletide_kit::Primitive;

/// A key is wider for each time that it is repeated.
const ROWS: [&str; 5] = ["1234567890", "qwertyuiop", "asdfghjkl'", "⇧zxcvbnm⌫⌫", "@-.    ,↵↵"];
const SHIFTED: [&str; 2] = ["1234567890'@-.,", "!?#€%&*/()\"+_:;"];
const ROW_HEIGHT: f32 = 27.0;
const GAP: f32 = 5.0;
pub(super) const HEIGHT: f32 = GAP + ROW_HEIGHT * ROWS.len() as f32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct KeyCap(char);

impl KeyCap {
    pub fn face(self, is_shifted: bool) -> char {
        let sign = SHIFTED[0].chars().zip(SHIFTED[1].chars()).find(|&(plain, _)| plain == self.0).map(|(_, sign)| sign);
        if is_shifted { sign.unwrap_or(self.0.to_ascii_uppercase()) } else { self.0 }
    }
}

pub(super) fn keys(page: Vec2) -> impl Iterator<Item = (KeyCap, Primitive)> {
    ROWS.iter().zip(0..).flat_map(move |(row, index)| {
        let mut corner = vec2(-page.x / 2.0, page.y / 2.0 + GAP + ROW_HEIGHT * index as f32);
        let key = |run: &[char]| {
            let size = vec2(page.x / 10.0 * run.len() as f32, ROW_HEIGHT);
            corner.x += size.x;
            (KeyCap(run[0]), Primitive::rect(corner + size * vec2(-0.5, 0.5), size, 6.0))
        };
        Vec::from_iter(Vec::from_iter(row.chars()).chunk_by(PartialEq::eq).map(key))
    })
}

pub(super) fn press(cap: KeyCap, is_shifted: &mut bool, tab: &Tab) {
    match cap.face(*is_shifted) {
        '⇧' => *is_shifted = !*is_shifted,
        '⌫' => tab.press(Key::Backspace),
        '↵' => tab.press(Key::Enter),
        character => {
            tab.press(Key::Character(character));
            *is_shifted = false;
        }
    }
}
