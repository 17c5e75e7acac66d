//! The line along which the land is cut open, as a finger draws it.

use glam::{Vec2, vec2};
use tabletide_kit_core::is_new_press;
use tabletide_protocol::{Phase, Touch};

use super::Land;

/// A shorter drag is somebody digging, and leaves the line as it is.
const MIN_LENGTH_MM: f32 = 80.0;

#[derive(Debug, Clone, Copy)]
pub struct Section {
    /// Its ends, as shares of the table.
    pub ends: [Vec2; 2],
    /// The touch that draws, and where it came down.
    finger: Option<(u64, Vec2)>,
}

impl Default for Section {
    fn default() -> Self {
        Self { ends: [vec2(0.1, 0.5), vec2(0.9, 0.5)], finger: None }
    }
}

impl Section {
    /// The height of the ground and the depth of the water on it, a share of the way along the line.
    pub fn sample(&self, land: &Land, share: f32) -> [f32; 2] {
        land.ground.as_ref().map_or([0.0; 2], |ground| {
            let place = self.ends[0].lerp(self.ends[1], share) * ground.size;
            [ground.height_at(place) - land.datum_mm(), land.water.at(ground.index(place)).0]
        })
    }

    pub(super) fn follow(&mut self, touches: &[Touch], size_mm: Vec2) {
        for touch in touches {
            let position = Vec2::from(touch.position).clamp(Vec2::ZERO, size_mm);
            if is_new_press(touch) && self.finger.is_none() {
                self.finger = Some((touch.id, position));
            }
            let Some((_, start)) = self.finger.filter(|&(id, _)| id == touch.id) else { continue };
            if start.distance(position) >= MIN_LENGTH_MM {
                self.ends = [start, position].map(|end| end / size_mm);
            }
            self.finger.take_if(|_| matches!(touch.phase, Phase::Up | Phase::Cancel));
        }
    }
}
