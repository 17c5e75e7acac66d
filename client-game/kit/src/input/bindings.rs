//! Which keys and which parts of a pad make each player's stick.

use glam::vec2;
use macroquad::input::KeyCode;
use tabletide_kit_core::{Seat, Stick};

use super::pads::{Levels, SIGNALS};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Control {
    Key(KeyCode),
    /// A button or an axis of the player's own pad, by its name in the settings file.
    Pad(&'static str),
}

macro_rules! keys {
    ($($key:ident)+) => { &[$((stringify!($key), KeyCode::$key)),+] };
}

/// The keys that can be bound. Esc and F11 are reserved for the shell.
const KEYS: &[(&str, KeyCode)] = keys!(
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9
    Up Down Left Right Space Enter Tab Backspace Insert Delete Home End PageUp PageDown
    LeftShift RightShift LeftControl RightControl LeftAlt RightAlt
    Apostrophe Comma Minus Period Slash Semicolon Equal LeftBracket RightBracket Backslash
    Kp0 Kp1 Kp2 Kp3 Kp4 Kp5 Kp6 Kp7 Kp8 Kp9 KpEnter KpAdd KpSubtract
);

impl Control {
    /// Lists every control, with its name in the settings file.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let keys = KEYS.iter().map(|&(name, key)| (name.trim_start_matches("Key"), Self::Key(key)));
        keys.chain(SIGNALS.iter().map(|&(name, ..)| (name, Self::Pad(name))))
    }
}

/// A part of a player's stick, for the list of controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Away from the player.
    Up,
    /// To the player's left.
    Left,
    /// Toward the player.
    Down,
    /// To the player's right.
    Right,
    /// The main button.
    Action,
    /// The second button.
    Second,
    /// The start button.
    Menu,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bindings {
    /// Up is away from this side of the table.
    pub seat: Seat,
    /// The controls that are bound to each [`Role`].
    pub controls: [Vec<Control>; 7],
}

impl Bindings {
    pub fn default_for(player: usize) -> Self {
        use KeyCode::*;
        let keys: &[KeyCode] = match player {
            0 => &[W, A, S, D, Space, E, P],
            1 => &[Up, Left, Down, Right, Enter, RightShift],
            _ => &[],
        };
        let pad: [&[&str]; 7] = [
            &["pad up"],
            &["pad left"],
            &["pad down"],
            &["pad right"],
            &["pad south", "pad 1"],
            &["pad east", "pad 2"],
            &["pad start", "pad 10"],
        ];
        let controls = std::array::from_fn(|role| {
            let key = keys.get(role).map(|&key| Control::Key(key));
            key.into_iter().chain(pad[role].iter().map(|name| Control::Pad(name))).collect()
        });
        Self { seat: Seat::Bottom, controls }
    }

    /// The name of the first key that has this role.
    pub fn key_name(&self, role: Role) -> Option<&'static str> {
        let key = self.controls[role as usize].iter().find(|control| matches!(control, Control::Key(_)))?;
        Control::all().find(|(_, control)| control == key).map(|(name, _)| name)
    }

    pub fn stick(&self, is_held: impl Fn(KeyCode) -> bool, pad: &Levels) -> Stick {
        let level = |control: &Control| match *control {
            Control::Key(key) => f32::from(is_held(key)),
            Control::Pad(name) => pad.of(name),
        };
        let [up, left, down, right, action, second, menu] =
            self.controls.each_ref().map(|controls| controls.iter().map(level).fold(0.0, f32::max));
        let tilt = self.seat.right().rotate(vec2(right - left, down - up)).clamp_length_max(1.0);
        Stick { tilt, action: action > 0.0, second: second > 0.0, menu: menu > 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::input::pads::{PadInput, Pads};

    #[test]
    fn keys_a_gamepad_and_an_arcade_stick_all_give_the_same_stick() {
        let wanted = Stick { tilt: Vec2::NEG_Y, action: true, ..Stick::default() };
        let pads = Pads::default();
        let bindings = Bindings::default_for(0);
        assert_eq!(bindings.stick(|key| [KeyCode::W, KeyCode::Space].contains(&key), &Levels::default()), wanted);
        for [axis, button] in [[1, 0x130], [17, 0x120]] {
            let slot = pads.claim_slot().unwrap();
            slot.report(PadInput::Axis(axis), -1.0);
            slot.report(PadInput::Button(button), 1.0);
            assert_eq!(bindings.stick(|_| false, &pads.poll()[0]), wanted);
        }
    }

    #[test]
    fn up_is_away_from_the_players_seat() {
        for (seat, away) in Seat::ALL.into_iter().zip([Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X]) {
            let bindings = Bindings { seat, ..Bindings::default_for(1) };
            assert_eq!(bindings.stick(|key| key == KeyCode::Up, &Levels::default()).tilt, away);
        }
    }
}
