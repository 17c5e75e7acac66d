//! A physics world the size of the table, with walls around it and the real hands in it.

use rapier2d::prelude::*;
use tabletide_kit_core::STEP_S;
use tabletide_protocol::{Point, State};

use crate::obstacles::Obstacles;

/// rapier's tolerances and its speed limit are in this unit, which is meant to be about the size of a body.
const LENGTH_UNIT_MM: f32 = 100.0;
const WALL_BOUNCE: f32 = 0.6;

pub(crate) struct Arena {
    pub world: PhysicsWorld,
    pub obstacles: Obstacles,
    size_mm: Vector,
    walls: Vec<ColliderHandle>,
}

impl Arena {
    pub fn new() -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        world.integration_parameters.dt = STEP_S;
        world.integration_parameters.length_unit = LENGTH_UNIT_MM;
        Self { world, obstacles: Obstacles::default(), size_mm: Vector::ZERO, walls: Vec::new() }
    }

    pub fn size_mm(&self) -> Vector {
        self.size_mm
    }

    /// Moves the walls and the obstacles to where the sensors see them.
    pub fn follow(&mut self, size_mm: Point, table: &State) {
        if Vector::from(size_mm) != self.size_mm {
            self.build_walls(size_mm.into());
        }
        self.obstacles.follow(&mut self.world, table.shapes());
    }

    /// The nearest place at which a ball is on the table and not inside an obstacle.
    pub fn free_place(&self, centre: Vector, radius_mm: f32) -> Vector {
        let margin = Vector::splat(radius_mm / 2.0).min(self.size_mm / 2.0);
        let on_table = centre.clamp(margin, self.size_mm - margin);
        let is_on_table = |place: Vector| place.clamp(margin, self.size_mm - margin) == place;
        self.obstacles.way_out(on_table, radius_mm, is_on_table).unwrap_or(on_table)
    }

    fn build_walls(&mut self, size_mm: Vector) {
        for wall in self.walls.drain(..) {
            self.world.remove_collider(wall);
        }
        self.size_mm = size_mm;
        for (inward, at) in
            [(Vector::X, Vector::ZERO), (Vector::Y, Vector::ZERO), (Vector::NEG_X, size_mm), (Vector::NEG_Y, size_mm)]
        {
            let wall = ColliderBuilder::new(SharedShape::halfspace(inward)).translation(at);
            self.walls.push(self.world.insert_collider(wall.restitution(WALL_BOUNCE).friction(0.0), None));
        }
    }
}
