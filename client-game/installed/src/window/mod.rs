//! Keeps a game's window inside the launcher's, so that it has the same place and size, with or without a window manager.

#[cfg(target_os = "linux")]
mod search;
mod state;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};

pub use state::Hole;
pub(crate) use state::Layout;
use state::Observed;

/// The work is done on a thread, which ends when this is dropped.
pub(crate) struct GameWindow {
    layouts: Sender<Layout>,
    observed: Arc<Observed>,
}

impl GameWindow {
    /// Takes in the first window that a process of the group shows. Where that cannot be done, the window stays by itself.
    pub fn embed(process_group: u32) -> Self {
        let (layouts, wanted) = mpsc::channel();
        let observed = Arc::new(Observed::default());
        let window = Self { layouts, observed: observed.clone() };
        std::thread::spawn(move || {
            #[cfg(target_os = "linux")]
            match x11::embed(process_group, &wanted, &observed) {
                Ok(()) => return,
                Err(error) => {
                    tabletide_log::log!("warning: the game's window cannot be put inside the launcher's: {error:#}")
                }
            }
            observed.exists.store(true, Ordering::Relaxed);
            drop((process_group, wanted));
        });
        window
    }

    pub fn arrange(&self, layout: Layout) {
        // If the thread has ended, it has said why.
        let _ = self.layouts.send(layout);
    }

    pub fn exists(&self) -> bool {
        self.observed.exists.load(Ordering::Relaxed)
    }

    pub fn has_recent_input(&self) -> bool {
        self.observed.has_recent_input.load(Ordering::Relaxed)
    }

    pub fn take_escape(&self) -> bool {
        self.observed.has_escaped.swap(false, Ordering::Relaxed)
    }
}
