//! Hands, strikers and the field's walls, off which everything bounces.

use glam::Vec2;
use tabletide_kit_core::Board;
use tabletide_protocol::State;

use super::body::Contact;
use super::{Body, Event, Field, TrackedTouches};
use crate::solids::{Edge, EdgeGrid, Outlines, Owner};

const BOUNCE: f32 = 0.9;
const WALL_BOUNCE: f32 = 0.6;
/// A collision at a lower speed makes no sparks.
const SPARK_SPEED: f32 = 70.0;

#[derive(Default)]
pub(super) struct Obstacles {
    hands: Outlines,
    grid: EdgeGrid,
}

impl Obstacles {
    pub fn follow(&mut self, table: &State, board: &Board) {
        self.hands.read(table.shapes(), board);
        self.grid.fill(board.size, self.hands.edges.iter().copied());
    }

    pub fn deflect(&self, body: &mut Body, touches: &TrackedTouches, field: &Field, events: &mut Vec<Event>) {
        if let Some(contact) = self.contact(body, touches) {
            let closing = body.rebound(contact, BOUNCE);
            if closing > SPARK_SPEED {
                let position = body.position - contact.normal * body.radius;
                events.push(Event::Glanced { pilot: None, position, direction: contact.normal });
            }
        }
        if let Some(wall) = field.wall(body) {
            body.rebound(wall, WALL_BOUNCE);
        }
    }

    pub fn contact(&self, body: &Body, touches: &TrackedTouches) -> Option<Contact> {
        touches.strikers().find_map(|striker| body.contact(&striker.body)).or_else(|| self.hand(body))
    }

    /// The contact with a hand. A body that a hand has come down on leaves by the nearest edge.
    fn hand(&self, &Body { position, radius, .. }: &Body) -> Option<Contact> {
        let nearer = |a: &&Edge, b: &&Edge| a.distance(position).total_cmp(&b.distance(position));
        let (edge, side) = match self.hands.bodies.iter().find(|hand| self.hands.covers(hand, position)) {
            Some(hand) => (self.hands.edges_of(hand).iter().min_by(nearer)?, -1.0),
            None => (self.grid.near(position, position, radius).min_by(nearer)?, 1.0),
        };
        let Owner::Body(hand) = edge.owner else { return None };
        let offset = edge.offset(position);
        let depth = radius - side * offset.length();
        let outward = -(edge.to - edge.from).perp().normalize_or(Vec2::X);
        (depth > 0.0).then(|| Contact {
            normal: (offset * side).normalize_or(outward),
            depth,
            velocity: self.hands.bodies[hand as usize].velocity_at(position),
        })
    }
}
