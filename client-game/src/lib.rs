//! Tabletide's own games. They use only the public interface of `tabletide-kit`, as anybody's would.
//!
//! `tabletop` runs board games, the folders of `games` show each game, and `command` makes a program of them.

mod command;
mod games;
mod phone_options;
mod qr_code;
#[cfg(test)]
mod settings_tests;
mod tabletop;

pub use command::{PlayArgs, check_settings, game_names};
