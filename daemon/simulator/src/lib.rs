//! Simulates a sandbox under a depth camera, and a glass table over an infrared camera.
//!
//! Both give raw, noisy images, as a camera would, and can be asked for the ground truth. They do no I/O and read no
//! clock, so the same seed and steps always give the same images.

mod autoplay;
mod capsule;
mod glass;
mod hand_shape;
mod hands;
mod noise;
mod projected;
pub mod props;
mod sandbox;
mod station;
mod table_edge;

pub use capsule::Capsule;
pub use glass::{Glass, GlassSetup, Mark};
pub use hands::{HANDS, Hands};
pub use sandbox::{DepthMethod, DepthNoise, Mount, Person, Projector, Sand, Sandbox, SandboxSetup};
pub use station::Station;
