//! Colours with premultiplied alpha.

use glam::{Vec4, vec4};

/// A colour that is already multiplied by its alpha, so that one blend mode serves for both paint and light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Colour(pub Vec4);

impl Colour {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);

    /// An opaque colour, such as `0xff8800`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self(vec4(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0))
    }

    /// The same colour, with its opacity multiplied by a share.
    pub fn faded(self, opacity: f32) -> Self {
        Self(self.0 * opacity.clamp(0.0, 1.0))
    }

    /// Returns a colour that is added to what is under it, like light, and hides nothing.
    pub fn additive(self, strength: f32) -> Self {
        Self(self.faded(strength).0.with_w(0.0))
    }

    /// The colour that lies a share of the way to another.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share.clamp(0.0, 1.0)))
    }

    /// Red, green, blue and alpha, from 0 to 255.
    pub fn bytes(self) -> [u8; 4] {
        (self.0 * 255.0 + 0.5).to_array().map(|part| part as u8)
    }
}
