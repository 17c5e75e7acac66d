//! Keeps the field stocked with rocks.

use tabletide_kit_core::{RngExt, STEP_S};

use super::{Orbit, Rock};

const SPAWN_EVERY_S: f32 = 2.0;

impl Orbit {
    pub(super) fn replenish_rocks(&mut self) {
        let worth: f32 = self.rocks.iter().map(|rock| 1.0 / (1 << rock.size) as f32).sum();
        self.rock_s = if worth + 1.0 <= self.tuning.rocks as f32 { self.rock_s - STEP_S } else { SPAWN_EVERY_S };
        // The first steps each add a rock, so that the field is not empty when the first player comes.
        if self.rock_s < 0.0 || self.steps < self.tuning.rocks.into() {
            let orbit = self.suns.in_orbit(self.random.direction() * self.random.within(125.0..255.0), 0.0);
            self.rocks.push(Rock::large(orbit.position, orbit.velocity, self.random.u32(..)));
            self.rock_s = SPAWN_EVERY_S;
        }
    }
}
