//! Keeps the screen from blanking. A desktop knows nothing of hands on the table, and takes it for idle.

#[cfg(target_os = "linux")]
mod linux;

use std::sync::mpsc::{self, Sender};

#[derive(Default)]
pub(crate) struct Screensaver {
    /// Dropping it ends the thread that holds the screensaver off.
    inhibition: Option<Sender<()>>,
}

impl Screensaver {
    pub fn set_inhibited(&mut self, is_inhibited: bool) {
        if is_inhibited != self.inhibition.is_some() {
            self.inhibition = is_inhibited.then(inhibit);
        }
    }
}

/// Inhibits the screensaver from a thread, because a desktop may be slow to answer.
fn inhibit() -> Sender<()> {
    let (sender, released) = mpsc::channel();
    std::thread::spawn(move || {
        #[cfg(target_os = "linux")]
        let _connections = linux::inhibit();
        #[cfg(not(target_os = "linux"))]
        let _awake = keepawake::Builder::default()
            .display(true)
            .idle(true)
            .app_name("Tabletide")
            .reason("A game is on the table")
            .create();
        let _ = released.recv();
    });
    sender
}
