//! The games' process. It knows the daemon only through its socket, draws, and runs its own physics.
//!
//! Each group of modules uses only those above it:
//!
//! 1. `connection`, `window`, `canvas`, `input`, `sound`, `particles`, `menu`, `session` and `headless` know no game.
//! 2. `interface` is what a game implements.
//! 3. `settings` is plain data.
//! 4. `tabletop` runs board games, and the folders of `games` show each game. `games` itself lists them.
//! 5. `shell` is the launcher, the pause menu and the attract mode.
//! 6. `arguments`, `app`, `frame_loop` and `command` make a program of it.

mod app;
mod arguments;
mod background_writer;
mod calibration_guide;
mod canvas;
mod command;
mod connection;
mod frame_loop;
mod games;
mod headless;
mod input;
mod interface;
mod menu;
mod monitor;
mod particles;
mod screensaver;
mod screenshot;
mod session;
mod settings;
mod shell;
mod simulated_projector;
mod sound;
mod supervisor;
mod tabletop;
mod volume;
mod window;

pub use arguments::{PlayArgs, seconds, stream_url};
pub use games::check_settings;
