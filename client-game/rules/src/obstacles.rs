//! The parts of real hands and objects that touch the table, as bodies that push and cannot be pushed.

use std::collections::BTreeMap;

use rapier2d::prelude::*;
use tabletide_kit_core::STEP_S;
use tabletide_protocol::{Ring, Shape, convex_parts, ring};

/// An obstacle coasts at its speed until the camera's next frame, but no longer than this.
const COAST_S: f32 = 0.05;
const BOUNCE: f32 = 0.85;

struct Obstacle {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    rings: Vec<Ring>,
    age_s: f32,
}

/// The obstacles, by the ids of their shapes.
#[derive(Default)]
pub(crate) struct Obstacles(BTreeMap<u64, Obstacle>);

impl Obstacles {
    pub fn follow<'a>(&mut self, world: &mut PhysicsWorld, shapes: impl Iterator<Item = &'a Shape> + Clone) {
        let is_current = |id: u64, old: &Obstacle| shapes.clone().any(|new| new.id == id && new.contacts == old.rings);
        for (_, old) in self.0.extract_if(.., |&id, old| !is_current(id, old)) {
            world.remove_body(old.body);
        }
        for obstacle in self.0.values_mut() {
            obstacle.age_s += STEP_S;
            if obstacle.age_s > COAST_S {
                world.bodies[obstacle.body].set_linvel(Vector::ZERO, false);
            }
        }
        for shape in shapes {
            if !self.0.contains_key(&shape.id)
                && let Some(obstacle) = Obstacle::new(world, shape)
            {
                self.0.insert(shape.id, obstacle);
            }
        }
    }

    /// The id of the shape that a collider stands for.
    pub fn shape_of(&self, collider: ColliderHandle) -> Option<u64> {
        self.0.iter().find(|(_, obstacle)| obstacle.collider == collider).map(|(&id, _)| id)
    }

    /// The nearest allowed place beside a hand that has come down on a ball, if one has.
    /// Left to the solver, the ball could be held on a seam between two convex parts.
    pub fn way_out(&self, centre: Vector, radius_mm: f32, is_allowed: impl Fn(Vector) -> bool) -> Option<Vector> {
        let rings = &self.0.values().find(|obstacle| covers(&obstacle.rings, centre))?.rings;
        let beside = rings.iter().flat_map(|each| ring::edges(each)).map(|(from, to)| {
            let outward = -(Vector::from(to) - Vector::from(from)).perp().normalize_or_zero();
            Vector::from(ring::nearest(&[from, to], centre.into())) + outward * radius_mm
        });
        beside
            .filter(|&place| is_allowed(place) && !covers(rings, place))
            .min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
    }
}

fn covers(rings: &[Ring], point: Vector) -> bool {
    rings.iter().filter(|each| ring::contains(each, point.into())).count() % 2 == 1
}

impl Obstacle {
    /// `None` if nothing of the shape touches the table.
    fn new(world: &mut PhysicsWorld, shape: &Shape) -> Option<Self> {
        let polygon = |part: Ring| SharedShape::convex_polyline(part.into_iter().map(Vector::from).collect());
        let parts = Vec::from_iter(
            convex_parts(&shape.contacts).into_iter().filter_map(polygon).map(|part| (Pose::IDENTITY, part)),
        );
        let collider = ColliderBuilder::new((!parts.is_empty()).then(|| SharedShape::compound(parts))?)
            .restitution(BOUNCE)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(0.0);
        let velocity = Some(Vector::from(shape.velocity)).filter(|velocity| velocity.is_finite()).unwrap_or_default();
        let body = RigidBodyBuilder::kinematic_velocity_based().linvel(velocity).ccd_enabled(true);
        let (body, collider) = world.insert(body, collider);
        Some(Self { body, collider, rings: shape.contacts.clone(), age_s: 0.0 })
    }
}
