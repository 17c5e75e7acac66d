//! A sandbox under a depth camera and a glass table over an infrared camera.
//!
//! They give raw, noisy images, as a camera would, and can be asked for the truth. They do no I/O and read no clock,
//! so the same seed and steps always give the same images.

mod anatomy;
mod glass;
mod grain;
mod hands;
mod pastime;
mod sandbox;

pub use anatomy::Capsule;
pub use glass::{Glass, GlassSetup, Mark};
pub use hands::{HANDS, Hands};
pub use sandbox::{Flaws, Projector, Sand, Sandbox, SandboxSetup};
