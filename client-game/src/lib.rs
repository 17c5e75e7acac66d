//! The games' process. It knows the daemon only through its socket, and draws, and runs its own physics.

mod canvas;
mod command;
mod games;
mod headless;
mod mouse;
mod notices;
mod screenshot;
mod session;
mod window;

pub use command::{PlayArgs, seconds};
