//! A spring that floods now and then, and a village downstream that a dam can save.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::{Drainage, Land, RiverSetup, relief};
use crate::Ground;

const FLOOD_S: f32 = 6.0;
const SPRING_RADIUS_MM: f32 = 12.0;
/// How far down the longest river the spring and the village are.
const SHARES_OF_RIVER: [f32; 2] = [0.4, 0.92];
/// Each house's place from the middle of the village.
const HOUSES_MM: [[f32; 2]; 6] = [[-20.0, 4.0], [22.0, -6.0], [2.0, 34.0], [-2.0, -34.0], [-42.0, -26.0], [42.0, 28.0]];
const FLOODED_MM: f32 = 0.8;
/// A house counts as flooded for this long after the water has gone.
const DRIES_S: f32 = 5.0;

#[derive(Debug, Clone, Copy)]
pub struct House {
    pub position: Vec2,
    pub wet_s: f32,
}

#[derive(Debug, Clone)]
pub struct River {
    pub spring: Vec2,
    pub houses: [House; HOUSES_MM.len()],
    /// The time until the next flood. It is negative during one.
    pub flood_in_s: f32,
    pub setup: RiverSetup,
    /// The village lies on the river, whose trickle must not count before there has been time to build a dam.
    has_flooded: bool,
}

impl River {
    pub(super) fn new(setup: RiverSetup, ground: &Ground, sea_mm: f32) -> Self {
        let on_longest_river = || {
            let mut drainage = Drainage::default();
            drainage.update(ground, sea_mm);
            let river = drainage.longest_river(ground, sea_mm);
            let places = SHARES_OF_RIVER.map(|share| ground.centre(river[(share * river.len() as f32) as usize]));
            // On level sand there is no room for a dam between them.
            let has_room = places[0].distance(places[1]) > 0.15 * ground.size.min_element();
            if has_room {
                places.map(|place| place / ground.size)
            } else {
                [Vec2::new(0.25, 0.5), Vec2::new(0.75, 0.5)]
            }
        };
        let [spring, village] =
            setup.spring_and_village.unwrap_or_else(on_longest_river).map(|share| share * ground.size);
        let house = |offset| House {
            position: (village + Vec2::from(offset) * relief(ground.size))
                .clamp(0.03 * ground.size, 0.97 * ground.size),
            wet_s: 0.0,
        };
        Self { spring, houses: HOUSES_MM.map(house), flood_in_s: setup.flood_every_s, setup, has_flooded: false }
    }

    pub fn dry_houses(&self) -> usize {
        self.houses.iter().filter(|house| house.wet_s <= 0.0).count()
    }

    pub(super) fn step(&mut self, land: &mut Land) {
        self.flood_in_s = if self.flood_in_s < -FLOOD_S { self.setup.flood_every_s } else { self.flood_in_s - STEP_S };
        self.has_flooded |= self.flood_in_s < 0.0;
        let flood = if self.flood_in_s < 0.0 { self.setup.flood_litres / FLOOD_S } else { 0.0 };
        let has_room = land.has_room_for_water();
        let Some(ground) = &land.ground else { return };
        let litres = (self.setup.litres_per_s + flood) * STEP_S * relief(ground.size).powi(3) * f32::from(has_room);
        let offsets =
            (-2..=2).flat_map(|y| (-2..=2).map(move |x| Vec2::new(x as f32, y as f32) * SPRING_RADIUS_MM / 3.0));
        for offset in offsets {
            land.water.pour(ground.index(self.spring + offset), litres * 1e6 / ground.cell().element_product() / 25.0);
        }
        for house in &mut self.houses {
            let is_wet = self.has_flooded && land.water.at(ground.index(house.position)).0 > FLOODED_MM;
            house.wet_s = if is_wet { DRIES_S } else { (house.wet_s - STEP_S).max(0.0) };
        }
    }
}
