//! The state of each player's pad, which the devices' threads write and the window reads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A worn stick does not come back to the very middle.
const DEAD_ZONE: f32 = 0.2;

/// A button or an axis, by its code in Linux's input-event-codes.h.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PadInput {
    Button(u16),
    Axis(u16),
}

use PadInput::{Axis, Button};
use tabletide_kit_core::PLAYERS;

/// Each name in the settings file, with the input and the sign that it stands for. One name may stand for several.
#[rustfmt::skip]
pub(crate) const SIGNALS: [(&str, PadInput, f32); 42] = [
    ("pad left", Axis(0), -1.0), ("pad right", Axis(0), 1.0), ("pad up", Axis(1), -1.0), ("pad down", Axis(1), 1.0),
    ("pad left", Axis(16), -1.0), ("pad right", Axis(16), 1.0), ("pad up", Axis(17), -1.0), ("pad down", Axis(17), 1.0),
    ("pad up", Button(0x220), 1.0), ("pad down", Button(0x221), 1.0),
    ("pad left", Button(0x222), 1.0), ("pad right", Button(0x223), 1.0),
    ("pad left2", Axis(3), -1.0), ("pad right2", Axis(3), 1.0), ("pad up2", Axis(4), -1.0), ("pad down2", Axis(4), 1.0),
    ("pad south", Button(0x130), 1.0), ("pad east", Button(0x131), 1.0), ("pad c", Button(0x132), 1.0),
    ("pad north", Button(0x133), 1.0), ("pad west", Button(0x134), 1.0), ("pad z", Button(0x135), 1.0),
    ("pad l1", Button(0x136), 1.0), ("pad r1", Button(0x137), 1.0), ("pad l2", Button(0x138), 1.0),
    ("pad r2", Button(0x139), 1.0), ("pad l2", Axis(2), 1.0), ("pad r2", Axis(5), 1.0),
    ("pad select", Button(0x13a), 1.0), ("pad start", Button(0x13b), 1.0),
    ("pad 1", Button(0x120), 1.0), ("pad 2", Button(0x121), 1.0), ("pad 3", Button(0x122), 1.0),
    ("pad 4", Button(0x123), 1.0), ("pad 5", Button(0x124), 1.0), ("pad 6", Button(0x125), 1.0),
    ("pad 7", Button(0x126), 1.0), ("pad 8", Button(0x127), 1.0), ("pad 9", Button(0x128), 1.0),
    ("pad 10", Button(0x129), 1.0), ("pad 11", Button(0x12a), 1.0), ("pad 12", Button(0x12b), 1.0),
];

/// How far each of the [`SIGNALS`] is pressed, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Levels([f32; SIGNALS.len()]);

impl Default for Levels {
    fn default() -> Self {
        Self([0.0; SIGNALS.len()])
    }
}

impl Levels {
    pub fn of(&self, name: &str) -> f32 {
        SIGNALS.iter().zip(self.0).filter(|(signal, _)| signal.0 == name).map(|(_, level)| level).fold(0.0, f32::max)
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Pad {
    now: Levels,
    /// The highest levels since the last poll, so that a press between two frames counts.
    peaks: Levels,
}

#[derive(Clone, Default)]
pub(crate) struct Pads(Arc<Mutex<[Option<Pad>; PLAYERS]>>);

impl Pads {
    pub fn poll(&self) -> [Levels; PLAYERS] {
        let poll = |pad: &mut Pad| std::mem::replace(&mut pad.peaks, pad.now);
        self.lock().each_mut().map(|pad| pad.as_mut().map(poll).unwrap_or_default())
    }

    /// Gives a new device the first free player. Returns `None` if every player has a pad.
    pub fn claim_slot(&self) -> Option<PadSlot> {
        let mut pads = self.lock();
        let player = pads.iter().position(Option::is_none)?;
        pads[player] = Some(Pad::default());
        Some(PadSlot { pads: self.clone(), player })
    }

    /// Like [`claim_slot`](Self::claim_slot), and tells the operator what has become of the device.
    pub fn connect(&self, name: &str) -> Option<PadSlot> {
        let slot = self.claim_slot();
        match &slot {
            Some(slot) => crate::log!("player {} has the pad {name:?}", slot.player + 1),
            None => crate::log!("warning: every player has a pad, so {name:?} is left out"),
        }
        slot
    }

    fn lock(&self) -> MutexGuard<'_, [Option<Pad>; PLAYERS]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A device's claim on a player. Dropping it releases every button and frees the player.
pub(crate) struct PadSlot {
    pads: Pads,
    pub player: usize,
}

impl PadSlot {
    /// An axis runs from -1 to 1, and a button is 0 or 1.
    pub fn report(&self, input: PadInput, value: f32) {
        let Some(pad) = &mut self.pads.lock()[self.player] else { return };
        for (index, (_, _, sign)) in SIGNALS.iter().enumerate().filter(|(_, signal)| signal.1 == input) {
            pad.now.0[index] = ((value * sign - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            pad.peaks.0[index] = pad.peaks.0[index].max(pad.now.0[index]);
        }
    }
}

impl Drop for PadSlot {
    fn drop(&mut self) {
        self.pads.lock()[self.player] = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_that_is_pulled_lets_go_and_comes_back_as_the_same_player() {
        let pads = Pads::default();
        let [first, second] = [(); 2].map(|()| pads.claim_slot().unwrap());
        first.report(Button(0x130), 1.0);
        second.report(Axis(0), -1.0);
        drop(first);
        assert_eq!(pads.poll().map(|pad| (pad.of("pad south"), pad.of("pad left")))[..2], [(0.0, 0.0), (0.0, 1.0)]);
        let rest: Vec<PadSlot> = std::iter::from_fn(|| pads.claim_slot()).collect();
        assert_eq!(rest.iter().map(|slot| slot.player).collect::<Vec<_>>(), [0, 2, 3]);
    }

    #[test]
    fn a_press_between_two_frames_counts_once_and_a_worn_stick_never() {
        let pads = Pads::default();
        let slot = pads.claim_slot().unwrap();
        for (input, value) in [(Button(0x120), 1.0), (Button(0x120), 0.0), (Axis(1), 0.15)] {
            slot.report(input, value);
        }
        assert_eq!(pads.poll()[0].of("pad 1"), 1.0);
        assert_eq!(pads.poll()[0], Levels::default());
    }
}
