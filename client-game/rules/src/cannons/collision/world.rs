//! Everything that a shot can hit. A shot is swept along its path against the true outlines, so it cannot tunnel
//! through them at any speed.

use glam::Vec2;
use tabletide_kit_core::{Board, STEP_S};
use tabletide_protocol::{Predictor, State};

use super::hands::Hands;
use super::sand::SandWalls;
use crate::cannons::{Base, Cannon, Surface, Tuning};
use crate::solids::{Edge, EdgeGrid, Owner};

/// The sand is read ten times a second.
const STEPS_PER_SAND_READ: u64 = 12;
/// A touch may lie this far outside its own shape, because they can come from different sensors.
const TOUCH_TOLERANCE: f32 = 20.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ball {
    pub centre: Vec2,
    pub radius: f32,
    /// The id of a shape that the ball passes through.
    pub ignored_shape: Option<u64>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Contact {
    pub surface: Surface,
    /// The ball's centre at the moment of contact.
    pub centre: Vec2,
    pub normal: Vec2,
    /// The velocity of the surface.
    pub velocity: Vec2,
}

#[derive(Default)]
pub(crate) struct CollisionWorld {
    pub sand: SandWalls,
    pub predictor: Predictor,
    pub(super) hands: Hands,
    /// Walls, cannons and bases.
    fixtures: EdgeGrid,
    standing: [bool; 6],
    size: Vec2,
    steps: u64,
}

impl CollisionWorld {
    pub fn follow(&mut self, table: &State, board: &Board, bases: &[Base; 6], cannons: &[Cannon; 4], tuning: &Tuning) {
        let standing = bases.map(|base| base.stands());
        if std::mem::replace(&mut self.standing, standing) != standing {
            self.build_fixtures(board, bases, cannons);
        }
        if self.steps.is_multiple_of(STEPS_PER_SAND_READ) {
            self.sand.read(table.heights(), board, tuning.wall_height_mm);
        }
        self.predictor.ahead_s = tuning.delay_s;
        self.predictor.update(table, STEP_S);
        self.hands.follow(table, &self.predictor, board);
        self.steps += 1;
    }

    /// The first thing that a moving ball meets, with the share of its travel at which it does.
    pub fn sweep(&self, ball: Ball, travel: Vec2) -> Option<(f32, Contact)> {
        self.sweep_among(ball, travel, |_| true)
    }

    pub fn sweep_without_hands(&self, ball: Ball, travel: Vec2) -> Option<(f32, Contact)> {
        self.sweep_among(ball, travel, |owner| !matches!(owner, Owner::Body(_)))
    }

    pub fn has_room_without_hands(&self, ball: Ball) -> bool {
        self.overlapping_solid(ball).is_none_or(|owner| matches!(owner, Owner::Body(_)))
    }

    pub fn has_room_for(&self, ball: Ball) -> bool {
        self.overlapping_solid(ball).is_none()
    }

    pub fn shape_near(&self, point: Vec2) -> Option<u64> {
        let edges = self.hands.grid.near(point, point, TOUCH_TOLERANCE);
        let beside = edges.filter(|edge| edge.distance(point) < TOUCH_TOLERANCE).map(|edge| edge.owner);
        self.bodies().filter(|&owner| self.covers(owner, point)).chain(beside).find_map(|owner| self.shape_of(owner))
    }

    fn build_fixtures(&mut self, board: &Board, bases: &[Base], cannons: &[Cannon]) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|corner| corner * board.size);
        let walls = corners.windows(2).map(|ends| Edge::line(ends[0], ends[1], Owner::Wall));
        let cannons = cannons.iter().map(|cannon| Edge {
            radius: Cannon::RADIUS,
            ..Edge::line(cannon.position, cannon.position, Owner::Cannon)
        });
        let bases = (0..).zip(bases).filter(|(_, base)| base.stands()).map(|(index, base)| {
            let [from, to] = base.ends();
            Edge { from, to, radius: Base::THICKNESS / 2.0, owner: Owner::Base(index) }
        });
        if self.steps == 0 {
            self.sand.keep_clear(board, cannons.clone().chain(bases.clone()));
        }
        self.size = board.size;
        self.fixtures.fill(board.size, walls.chain(cannons).chain(bases));
    }

    pub(super) fn sweep_among(
        &self,
        ball: Ball,
        travel: Vec2,
        counts: impl Fn(Owner) -> bool,
    ) -> Option<(f32, Contact)> {
        let mut first: Option<(f32, Vec2, Owner)> = None;
        for edge in self.edges_near(ball, travel) {
            if let Some((share, normal)) = edge.sweep(ball.centre, travel, ball.radius)
                && first.is_none_or(|(best, ..)| share < best)
                && self.stops(edge.owner, ball)
                && counts(edge.owner)
            {
                first = Some((share, normal, edge.owner));
            }
        }
        first.map(|(share, normal, owner)| (share, self.contact(owner, ball.centre + travel * share, normal)))
    }

    /// The solid that covers the ball's centre, or else one that overlaps the ball.
    pub(super) fn overlapping_solid(&self, ball: Ball) -> Option<Owner> {
        let mut solids = [Owner::Wall, Owner::Sand].into_iter().chain(self.bodies());
        solids.find(|&owner| self.covers(owner, ball.centre) && self.stops(owner, ball)).or_else(|| {
            let mut edges = self.edges_near(ball, Vec2::ZERO);
            edges
                .find(|edge| edge.distance(ball.centre) < ball.radius && self.stops(edge.owner, ball))
                .map(|edge| edge.owner)
        })
    }

    fn edges_near(&self, ball: Ball, travel: Vec2) -> impl Iterator<Item = &Edge> {
        let grids = [&self.hands.grid, &self.sand.grid, &self.fixtures].into_iter();
        grids.flat_map(move |grid| grid.near(ball.centre, ball.centre + travel, ball.radius))
    }

    fn bodies(&self) -> impl Iterator<Item = Owner> {
        (0..self.hands.now.bodies.len() as u32).map(Owner::Body)
    }

    pub(super) fn covers(&self, owner: Owner, point: Vec2) -> bool {
        match owner {
            Owner::Wall => point.clamp(Vec2::ZERO, self.size) != point,
            Owner::Sand => self.sand.covers(point),
            Owner::Body(index) => self.hands.now.covers(&self.hands.now.bodies[index as usize], point),
            // Their edges are thick, and have no inside beyond that.
            Owner::Cannon | Owner::Base(_) => false,
        }
    }

    pub(super) fn shape_of(&self, owner: Owner) -> Option<u64> {
        let Owner::Body(index) = owner else { return None };
        Some(self.hands.now.bodies[index as usize].shape)
    }

    fn stops(&self, owner: Owner, ball: Ball) -> bool {
        ball.ignored_shape.is_none() || self.shape_of(owner) != ball.ignored_shape
    }

    pub(super) fn contact(&self, owner: Owner, centre: Vec2, normal: Vec2) -> Contact {
        let (surface, velocity) = match owner {
            Owner::Wall => (Surface::Wall, Vec2::ZERO),
            Owner::Cannon => (Surface::Cannon, Vec2::ZERO),
            Owner::Base(index) => (Surface::Base(index as usize), Vec2::ZERO),
            Owner::Sand => (Surface::Sand, Vec2::ZERO),
            Owner::Body(index) => {
                let body = &self.hands.now.bodies[index as usize];
                (Surface::Shape(body.shape), body.velocity_at(centre))
            }
        };
        Contact { surface, centre, normal, velocity }
    }
}
