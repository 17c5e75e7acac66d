//! Web pages as pictures that can be touched. Headless Chromium draws them, in a process of its own.

mod command;
mod isolation;
mod page_state;
mod pipes;
mod process;
mod profile;
mod program;
mod site;
mod supervisor;
mod tab;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

pub use command::kiosk;
pub use page_state::Frame;
pub use profile::Profile;
pub use program::find;
pub use site::Site;
use supervisor::{Message, Supervisor};
pub use tab::{Key, PointerPhase, Tab};

/// Chromium runs while a tab is open, and is started again if it dies.
pub struct Browser {
    sender: mpsc::Sender<Message>,
    has_given_up: Arc<AtomicBool>,
    supervisor: Option<JoinHandle<()>>,
    tabs: u64,
}

impl Browser {
    /// The browser's pages can reach these sites, and nothing else.
    pub fn new(program: PathBuf, sites: Vec<Site>) -> Self {
        let (sender, inbox) = mpsc::channel();
        let has_given_up = Arc::new(AtomicBool::new(false));
        let supervisor = Supervisor::new(program, sites, sender.clone(), has_given_up.clone());
        Self { sender, has_given_up, supervisor: Some(std::thread::spawn(move || supervisor.run(&inbox))), tabs: 0 }
    }

    /// The size is in pixels.
    pub fn open(&mut self, size: [u32; 2]) -> Tab {
        self.tabs += 1;
        Tab::open(self.tabs, size, self.sender.clone())
    }

    /// Whether Chromium has failed to start so often that it is no longer tried. The log says why.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up.load(Ordering::Relaxed)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.sender.send(Message::Quit);
        if let Some(thread) = self.supervisor.take() {
            let _ = thread.join();
        }
    }
}
