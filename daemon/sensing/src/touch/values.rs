//! The arguments of an OSC message, read as trackers write them: any type of number may stand for any other.

use glam::Vec2;
use rosc::OscType;

use super::frame::Spot;

/// A longer name is cut, so that a sender cannot fill memory with it.
const MAX_SOURCE_CHARS: usize = 128;

#[derive(Debug, Clone, Copy)]
pub(super) struct Values<'a>(pub &'a [OscType]);

impl Values<'_> {
    pub fn whole(self, index: usize) -> Option<i64> {
        match *self.0.get(index)? {
            OscType::Int(value) => Some(value.into()),
            OscType::Long(value) => Some(value),
            _ => self.real(index).map(|value| value as i64),
        }
    }

    pub fn real(self, index: usize) -> Option<f32> {
        let value = match *self.0.get(index)? {
            OscType::Float(value) => value,
            OscType::Double(value) => value as f32,
            OscType::Int(value) => value as f32,
            OscType::Long(value) => value as f32,
            _ => return None,
        };
        value.is_finite().then_some(value)
    }

    pub fn pair(self, index: usize) -> Option<Vec2> {
        Some(Vec2::new(self.real(index)?, self.real(index + 1)?))
    }

    pub fn symbol(self, index: usize) -> Option<u32> {
        self.whole(index)?.try_into().ok()
    }

    /// A position that has so many axes, and the angle that follows it.
    pub fn spot(self, index: usize, axes: usize) -> Option<Spot> {
        Some(Spot { position: self.pair(index)?.clamp(Vec2::ZERO, Vec2::ONE), angle: self.real(index + axes) })
    }

    pub fn sessions(self) -> Vec<i64> {
        (0..self.0.len()).filter_map(|index| self.whole(index)).collect()
    }

    /// The first text among them.
    pub fn source(self) -> Option<String> {
        let name = self.0.iter().find_map(|value| if let OscType::String(name) = value { Some(name) } else { None });
        name.map(|name| name.chars().take(MAX_SOURCE_CHARS).collect())
    }
}
