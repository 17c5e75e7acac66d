//! Reads the pads of Windows and macOS through gilrs, and gives their inputs the codes that they have on Linux.

use std::collections::HashMap;

use gilrs::{Axis, Button, Event, EventType, Gilrs};

use super::state::{PadInput, Pads};

/// The first of the twelve buttons of a stick whose layout is not known.
const FIRST_NUMBERED: u16 = 0x120;

pub(super) fn watch(pads: Pads) {
    std::thread::spawn(move || match Gilrs::new() {
        Ok(gilrs) => read(gilrs, &pads),
        Err(error) => crate::log!("warning: gamepads cannot be read: {error}"),
    });
}

fn read(mut gilrs: Gilrs, pads: &Pads) {
    let mut slots: HashMap<_, _> =
        gilrs.gamepads().filter_map(|(id, pad)| Some((id, pads.connect(pad.name())?))).collect();
    loop {
        let Some(Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
        let report = match event {
            EventType::Connected if !slots.contains_key(&id) => {
                slots.extend(pads.connect(gilrs.gamepad(id).name()).map(|slot| (id, slot)));
                continue;
            }
            EventType::Disconnected => {
                if let Some(slot) = slots.remove(&id) {
                    crate::log!("player {} has lost the pad {:?}", slot.player + 1, gilrs.gamepad(id).name());
                }
                continue;
            }
            EventType::ButtonChanged(Button::Unknown, value, code) => {
                numbered(code.into_u32()).map(|input| (input, value))
            }
            EventType::ButtonChanged(button, value, _) => named(button).map(|input| (input, value)),
            EventType::AxisChanged(which, value, _) => axis(which, value),
            _ => None,
        };
        if let Some((slot, (input, value))) = slots.get(&id).zip(report) {
            slot.report(input, value);
        }
    }
}

fn named(button: Button) -> Option<PadInput> {
    Some(PadInput::Button(match button {
        Button::South => 0x130,
        Button::East => 0x131,
        Button::C => 0x132,
        Button::North => 0x133,
        Button::West => 0x134,
        Button::Z => 0x135,
        Button::LeftTrigger => 0x136,
        Button::RightTrigger => 0x137,
        Button::LeftTrigger2 => 0x138,
        Button::RightTrigger2 => 0x139,
        Button::Select => 0x13a,
        Button::Start => 0x13b,
        Button::DPadUp => 0x220,
        Button::DPadDown => 0x221,
        Button::DPadLeft => 0x222,
        Button::DPadRight => 0x223,
        _ => return None,
    }))
}

/// The low half of a code counts the buttons: from 0 on Windows, and from 1 on macOS.
fn numbered(code: u32) -> Option<PadInput> {
    let index = (code as u16).checked_sub(cfg!(target_os = "macos").into()).filter(|&index| index < 12)?;
    Some(PadInput::Button(FIRST_NUMBERED + index))
}

/// In gilrs up is positive, and on Linux down is.
fn axis(axis: Axis, value: f32) -> Option<(PadInput, f32)> {
    let (code, sign) = match axis {
        Axis::LeftStickX => (0, 1.0),
        Axis::LeftStickY => (1, -1.0),
        Axis::RightStickX => (3, 1.0),
        Axis::RightStickY => (4, -1.0),
        Axis::DPadX => (16, 1.0),
        Axis::DPadY => (17, -1.0),
        _ => return None,
    };
    Some((PadInput::Axis(code), sign * value))
}
