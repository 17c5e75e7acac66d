//! Commands for a simulated table, from clients and from the calibrator.

use std::sync::mpsc::SyncSender;

use tabletide_input::Image;
use tabletide_protocol::Steer;

#[derive(Debug, Clone)]
pub(crate) enum SimulatorCommand {
    Hand(Steer),
    /// Holds a disc on this place in the projector's picture, high or low. `None` takes the disc away.
    Disc(Option<([f32; 2], bool)>),
    /// Has the simulated projector show a window's picture, or nothing.
    Project(Option<Image<u8>>),
    /// Takes the toys and the playing hands off the glass for a while.
    ClearGlass,
    /// The table's configured size, which is the space in which a hand is steered over the glass.
    TableSize([f32; 2]),
}

/// Sends commands to every source that can be steered.
#[derive(Clone, Default)]
pub(crate) struct Steering(pub Vec<SyncSender<SimulatorCommand>>);

impl Steering {
    pub fn is_available(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn send(&self, command: SimulatorCommand) {
        for source in &self.0 {
            // A queue is full only while commands pour in, so a newer one will follow.
            let _ = source.try_send(command.clone());
        }
    }
}
