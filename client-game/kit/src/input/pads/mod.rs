//! Gamepads and arcade sticks. Each takes the first free player when it is plugged in, and frees it when it is pulled.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
mod state;

#[cfg(test)]
pub(crate) use state::PadInput;
pub(crate) use state::{Levels, Pads, SIGNALS};

/// Starts to look for devices on another thread, because opening one can take longer than a frame.
pub(super) fn watch() -> Pads {
    let pads = Pads::default();
    #[cfg(target_os = "linux")]
    linux::watch(pads.clone());
    #[cfg(not(target_os = "linux"))]
    portable::watch(pads.clone());
    pads
}
