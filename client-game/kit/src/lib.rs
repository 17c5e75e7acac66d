//! Everything that a game on a Tabletide table needs besides its rules: a window that stays in register with the sand,
//! input, drawing, particles, sound, a pause menu, and hands to bounce off.
//!
//! A game is two types. A [`Game`] holds the rules, and a [`View`] shows them. [`play`] makes a program of the two, and
//! `tabletide new NAME --language rust` writes such a program for you to start from.
//!
//! ```no_run
//! use tabletide_kit::protocol::State;
//! use tabletide_kit::*;
//!
//! struct Dots(Vec<Vec2>);
//!
//! impl Game for Dots {
//!     type Event = &'static str;
//!     type Tuning = ();
//!
//!     fn new(_seed: u64, _has_bots: bool, _tuning: ()) -> Self {
//!         Self(Vec::new())
//!     }
//!
//!     fn step(&mut self, _table: &State, input: &Input, _events: &mut Vec<Self::Event>) {
//!         self.0.extend(input.touches.iter().filter(|touch| is_new_press(touch)).map(|it| Vec2::from(it.position)));
//!     }
//!
//!     fn status_line(&self) -> String {
//!         format!("{} dots", self.0.len())
//!     }
//! }
//!
//! struct DotsView;
//!
//! impl View for DotsView {
//!     type Game = Dots;
//!     type Options = ();
//!     const INFO: GameInfo = GameInfo::new("dots", "Dots");
//!
//!     fn new(_options: &()) -> Result<Self> {
//!         Ok(Self)
//!     }
//!
//!     fn draw(&mut self, canvas: &mut Canvas, _: &mut ViewContext, session: &Session<Dots>, _: &Connection) {
//!         for &dot in &session.game.0 {
//!             canvas.draw(Primitive::disc(dot, 10.0), Colour::WHITE);
//!         }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     play::<DotsView>()
//! }
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | Read the sand, the shapes and the touches | [`protocol::State`], [`Input`], [`protocol::Gestures`] |
//! | Know where a moving hand will be when the picture is shown | [`protocol::Predictor`] |
//! | Bounce off hands | [`Ball`], or [`protocol::convex_parts`] for a physics engine |
//! | Draw | [`Canvas`], [`Primitive`], [`Colour`], [`TextStyle`], [`Texture`], [`hands`] |
//! | Draw with shaders of your own | [`Shader`], [`DataTexture`], [`Layer`], [`MeshShader`] |
//! | Make sparks and sounds | [`Particles`], [`Burst`], [`Speaker`], [`SynthParams`], [`Song`] |
//! | Suit any table's size, and face each side | [`Board`], [`Seat`] |
//! | Speak the table's language | [`tr`], [`phrase`] |
//! | Have settings | [`tuning!`], [`Options`] |
//! | Add buttons to the pause menu | [`Tool`] |
//! | Test the rules on a recording | [`replay`] |
//! | Offer several games | [`Launcher`] |

#![warn(missing_docs)]

// Each group of modules uses only those above it.

mod canvas;
mod connection;
mod monitor;
mod opening;
mod replay;
mod screensaver;
mod screenshot;
mod session;
mod sound;
mod supervisor;
mod usage;
mod volume;
mod window;

mod calibration_guide;
pub mod hands;
mod headless;
mod input;
mod menu;
mod particles;
mod simulated_projector;

mod flags;
mod interface;
mod settings;

mod catalog;
mod host;
#[cfg(feature = "installed-games")]
mod installed;
mod runner;

mod shell;

mod app;
mod frame_loop;
mod launcher;

pub use anyhow::Result;
pub use canvas::{
    BackgroundCache, CORNERS, Canvas, Colour, DataTexture, Layer, Mesh, MeshShader, Photo, Primitive, RibbonNode,
    Shader, TRIANGLES, TextStyle, Texture, clock_s,
};
pub use connection::Connection;
pub use fastrand::Rng;
pub use flags::{Flags, seconds, stream_url};
pub use glam::{self, Vec2, vec2};
pub use input::{KeyCode, MOUSE_TOUCH, MouseMode, Role, is_key_pressed, mouse_wheel};
pub use interface::{Activity, GameInfo, Hint, Options, Requirement, THUMBNAIL_SIZE, Tool, View, ViewContext};
pub use launcher::{Launcher, play};
pub use particles::{Burst, ParticleKind, Particles};
pub use replay::replay;
pub use session::Session;
pub use settings::Settings;
pub use sound::{
    FANFARE, Loopback, Microphone, REST, Song, SoundEffect, Speaker, SynthParams, TICKS_IN_BAR, Track, Wave,
};
pub use tabletide_files::{Given, TomlFile};
pub use tabletide_kit_core::*;
pub use tabletide_log::log;
pub use tabletide_protocol as protocol;
pub use tabletide_words::{phrase, tr};
