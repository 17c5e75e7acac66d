//! What sensors deliver. Nothing downstream of an [`Input`] knows what kind of source made it.

mod image;
mod lens;

use std::net::SocketAddr;

pub use image::{BadImage, Image, MAX_IMAGE_SIDE, check_size};
pub use lens::{Lens, Number};

/// One thing that arrived from a sensor.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// From the daemon's start to the arrival.
    pub time_us: u64,
    pub reading: Reading,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    Depth(DepthImage),
    Infrared(InfraredImage),
    Tuio {
        sender: SocketAddr,
        packet: Vec<u8>,
    },
    /// The source failed, so what it last showed is no longer true.
    Lost,
}

/// Distances along the camera's axis, with 0 for no reading.
#[derive(Debug, Clone, PartialEq)]
pub struct DepthImage {
    pub image: Image<u16>,
    pub lens: Lens,
    pub unit_mm: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum InfraredImage {
    Eight(Image<u8>),
    /// Cameras use anything from 10 to 16 of the bits.
    Sixteen(Image<u16>),
}

impl InfraredImage {
    pub fn size(&self) -> [usize; 2] {
        match self {
            Self::Eight(image) => image.size(),
            Self::Sixteen(image) => image.size(),
        }
    }
}
