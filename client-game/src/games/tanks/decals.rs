//! What a battle leaves on the ground: tracks and scorches, which fade.

use std::collections::VecDeque;

use glam::vec2;
use tabletide_kit::{Canvas, Colour, Primitive};
use tabletide_rules::tanks::{Event, Phase, Tanks};

const MAX_DECALS: usize = 640;
const TREADS_APART: f32 = 8.0;
const TREAD_S: f32 = 6.0;
const SCORCH_S: f32 = 14.0;
const MUD: Colour = Colour::hex(0x2b1d0e);

struct Decal {
    primitive: Primitive,
    /// The decal is this dark for each second that it has left.
    darkness_per_s: f32,
    left_s: f32,
}

#[derive(Default)]
pub(super) struct Decals {
    /// The oldest comes first.
    decals: VecDeque<Decal>,
    /// How far each tank had gone at its last tread.
    last_tread_at: [f32; 2],
}

impl Decals {
    pub fn react(&mut self, event: &Event) {
        let scorch = |position, radius: f32| Primitive::disc(position, radius).blurred(1.4 * radius);
        match *event {
            Event::Burst { position, is_in_water: false } => self.add(scorch(position, 15.0), 0.75, SCORCH_S),
            Event::Detonated { position, .. } | Event::Wrecked { position } => {
                self.add(scorch(position, 42.0), 0.85, SCORCH_S)
            }
            _ => {}
        }
    }

    pub fn advance(&mut self, game: &Tanks, elapsed_s: f32) {
        if game.phase == Phase::Shaping {
            self.decals.clear();
        }
        for (index, tank) in game.tanks.iter().enumerate() {
            if (tank.travelled - self.last_tread_at[index]).abs() >= TREADS_APART {
                self.last_tread_at[index] = tank.travelled;
                if game.terrain.is_wet(tank.stance.position) {
                    continue;
                }
                for side in [-16.0, 16.0] {
                    let tread = Primitive::rect(
                        tank.stance.position + tank.stance.heading.rotate(vec2(-18.0, side)),
                        vec2(4.5, 9.0),
                        1.5,
                    );
                    self.add(Primitive { direction: tank.stance.heading, ..tread }, 0.34, TREAD_S);
                }
            }
        }
        self.decals.retain_mut(|Decal { left_s, .. }| {
            *left_s -= elapsed_s;
            *left_s > 0.0
        });
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for &Decal { primitive, darkness_per_s, left_s } in &self.decals {
            canvas.draw(primitive, MUD.faded(darkness_per_s * left_s));
        }
    }

    fn add(&mut self, primitive: Primitive, darkness: f32, lasts_s: f32) {
        if self.decals.len() == MAX_DECALS {
            self.decals.pop_front();
        }
        self.decals.push_back(Decal { primitive, darkness_per_s: darkness / lasts_s, left_s: lasts_s });
    }
}
