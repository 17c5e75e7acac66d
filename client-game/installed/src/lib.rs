//! Finds the games that others have made, and runs each as a program of its own, inside the launcher's window.

mod folder;
mod liveness;
mod manifest;
mod page_server;
mod running;
mod window;

pub use folder::{Listing, PICTURE_SIZE, find_games, watch};
pub use manifest::{Manifest, Need};
pub use running::{Environment, RunningGame};
pub use window::Hole;
