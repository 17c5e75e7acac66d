//! A ball that bounces off the hands and objects on the table, for games that need no physics engine.

use glam::Vec2;
use tabletide_protocol::{State, ring};

/// A ball moves by at most its radius between two looks at the hands, so it cannot jump over a finger.
const MAX_SUBSTEPS: f32 = 64.0;

/// A ball in table space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub position: Vec2,
    /// In millimetres a second.
    pub velocity: Vec2,
    /// Its radius.
    pub radius_mm: f32,
    /// The share of its speed toward an obstacle that it keeps when it bounces off.
    pub bounce: f32,
}

impl Ball {
    /// Makes a ball that lies still.
    pub fn new(position: Vec2, radius_mm: f32) -> Self {
        Self { position, velocity: Vec2::ZERO, radius_mm, bounce: 0.7 }
    }

    /// Moves the ball for so many seconds. It bounces off the table's edges and off whatever touches the table, and a moving
    /// hand knocks it along. Returns the id of a shape that it has hit.
    pub fn advance(&mut self, table: &State, seconds: f32) -> Option<u64> {
        let substeps = (self.velocity.length() * seconds / self.radius_mm).ceil().clamp(1.0, MAX_SUBSTEPS);
        let mut hit = None;
        for _ in 0..substeps as u32 {
            self.position += self.velocity * seconds / substeps;
            hit = self.leave_shapes(table).or(hit);
            if let Some(table) = table.table() {
                let far = Vec2::from(table.size_mm) - self.radius_mm;
                self.push_to(self.position.min(far).max(Vec2::splat(self.radius_mm)), Vec2::ZERO);
            }
        }
        hit
    }

    fn leave_shapes(&mut self, table: &State) -> Option<u64> {
        let mut hit = None;
        for shape in table.shapes() {
            let Some((edge, distance_mm)) = ring::nearest_edge(&shape.contacts, self.position.into()) else { continue };
            if distance_mm < self.radius_mm {
                let outward = ((self.position - Vec2::from(edge)) / distance_mm).normalize_or_zero();
                self.push_to(Vec2::from(edge) + outward * self.radius_mm, shape.velocity.into());
                hit = Some(shape.id);
            }
        }
        hit
    }

    fn push_to(&mut self, position: Vec2, surface_velocity: Vec2) {
        let normal = (position - self.position).normalize_or_zero();
        self.position = position;
        self.velocity -= normal * (self.velocity - surface_velocity).dot(normal).min(0.0) * (1.0 + self.bounce);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use tabletide_protocol::{Message, Shape, Shapes, Table};

    use super::*;
    use crate::STEP_S;

    /// A finger of 12 mm lies across the whole table, at x = 500.
    fn table_with_finger(velocity: [f32; 2]) -> State {
        let contacts = vec![vec![[494.0, -50.0], [506.0, -50.0], [506.0, 800.0], [494.0, 800.0]]];
        let shapes = vec![Shape { id: 7, contacts, velocity, ..Shape::default() }];
        let mut table = State::default();
        table.apply(&Message::Table(Table::of_size([1000.0, 750.0])));
        table.apply(&Message::Shapes(Shapes { frame: 0, time_us: 0, more: false, sensor: "depth".into(), shapes }));
        table
    }

    #[test]
    fn no_ball_passes_a_finger_or_leaves_the_table_at_any_speed_or_angle() {
        let table = table_with_finger([0.0; 2]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let velocity = Vec2::from_angle(random.f32() - 0.5) * (500.0 + 20_000.0 * random.f32());
            let mut ball = Ball { velocity, ..Ball::new(vec2(300.0, 300.0), 4.0 + 20.0 * random.f32()) };
            let hits = Vec::from_iter((0..120).filter_map(|_| ball.advance(&table, STEP_S)));
            assert!(hits[0] == 7 && ball.position.clamp(Vec2::ZERO, vec2(494.0, 750.0)) == ball.position, "{ball:?}");
        }
    }

    #[test]
    fn a_moving_hand_knocks_a_ball_along_even_from_under_itself() {
        let mut ball = Ball::new(vec2(503.0, 300.0), 10.0);
        ball.advance(&table_with_finger([400.0, 0.0]), STEP_S);
        assert_eq!((ball.position, ball.velocity), (vec2(516.0, 300.0), vec2(680.0, 0.0)));
    }
}
