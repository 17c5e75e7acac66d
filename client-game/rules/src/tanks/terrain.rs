//! The world that the players shape: its ground, its water, its trees and the toys on it.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::{Board, RngExt, STEP_S};
use tabletide_protocol::State;

use super::Event;
use super::walls::Walls;
use crate::Ground;

/// The water stands below the sand's mean by this share of its mean deviation, so that every world has some.
const WATER_DEVIATIONS: f32 = 1.15;
/// The deviation is at least this, so that level sand has no water and its ripples do not show as mountains.
const MIN_DEVIATION: f32 = 14.0;
const TREES_APART: f32 = 31.0;
const GROWS_S: f32 = 0.8;
/// Trees grow between these heights above the water, in deviations.
const TREE_LINES: [f32; 2] = [0.35, 2.7];
const MAX_TREE_SLOPE: f32 = 0.6;
/// A standing tree tolerates this much more, so that noise does not make it come and go.
const TREE_HYSTERESIS: f32 = 0.12;

pub struct Terrain {
    pub ground: Ground,
    pub walls: Walls,
    pub water_level: f32,
    /// How hilly it is: the mean distance of its heights from their mean.
    pub deviation: f32,
    /// Every place where a tree could grow. These places never move.
    pub trees: Vec<Tree>,
}

#[derive(Debug, Clone, Copy)]
pub struct Tree {
    pub position: Vec2,
    pub radius: f32,
    /// Runs from 0, for no tree, to 1.
    pub growth: f32,
    thrives: bool,
    is_felled: bool,
}

impl Terrain {
    pub(super) fn new(board: &Board, random: &mut Rng) -> Self {
        let counts = (board.size / TREES_APART).as_uvec2().min(glam::UVec2::splat(64));
        let woods = [(); 3].map(|()| random.direction() / 70.0);
        let trees = (0..counts.element_product()).filter_map(|index| {
            let plot = vec2((index % counts.x) as f32, (index / counts.x) as f32) + vec2(random.f32(), random.f32());
            let position = plot * board.size / counts.as_vec2();
            let density: f32 = woods.iter().map(|wave| libm::sinf(wave.dot(position) + 300.0 * wave.x)).sum();
            let tree =
                Tree { position, radius: random.within(8.0..13.5), growth: 0.0, thrives: false, is_felled: false };
            (density + random.within(-1.0..1.0) > 0.45).then_some(tree)
        });
        let mut terrain = Self {
            ground: Ground::level(board.size),
            walls: Walls::default(),
            water_level: 0.0,
            deviation: 0.0,
            trees: trees.collect(),
        };
        terrain.update_water_and_trees();
        terrain
    }

    pub fn is_wet(&self, place: Vec2) -> bool {
        self.ground.height_at(place) < self.water_level
    }

    pub(super) fn read(&mut self, table: &State, board: &Board, elapsed_s: f32) {
        if self.ground.read(table, board.table_from_board, elapsed_s) {
            self.walls.remove_from(&mut self.ground);
            self.update_water_and_trees();
        }
    }

    pub(super) fn grow(&mut self) {
        for tree in &mut self.trees {
            let change = if tree.is_felled {
                -4.0
            } else if tree.thrives {
                1.0
            } else {
                -1.0
            };
            tree.growth = (tree.growth + change * STEP_S / GROWS_S).clamp(0.0, 1.0);
        }
    }

    pub(super) fn fell_trees(&mut self, centre: Vec2, radius: f32, events: &mut Vec<Event>) {
        let standing = self.trees.iter_mut().filter(|tree| !tree.is_felled && tree.growth > 0.0);
        for tree in standing.filter(|tree| tree.position.distance_squared(centre) < radius * radius) {
            tree.is_felled = true;
            events.push(Event::Felled { position: tree.position });
        }
    }

    pub(super) fn replant(&mut self) {
        for tree in &mut self.trees {
            tree.is_felled = false;
        }
    }

    fn update_water_and_trees(&mut self) {
        let ground = &self.ground;
        let off: f64 = ground.heights.iter().map(|height| f64::from((height - ground.mean).abs())).sum();
        self.deviation = ((off / ground.heights.len() as f64) as f32).max(MIN_DEVIATION);
        self.water_level = ground.mean - WATER_DEVIATIONS * self.deviation;
        for tree in &mut self.trees {
            let rise = |along: Vec2| {
                (ground.height_at(tree.position + 10.0 * along) - ground.height_at(tree.position - 10.0 * along)) / 20.0
            };
            let level = (ground.height_at(tree.position) - self.water_level) / self.deviation;
            let slack = TREE_HYSTERESIS * f32::from(tree.thrives);
            tree.thrives = (TREE_LINES[0] - slack..TREE_LINES[1] + slack).contains(&level)
                && Vec2::AXES.map(rise).into_iter().map(|rise| rise * rise).sum::<f32>().sqrt()
                    < MAX_TREE_SLOPE + slack;
        }
    }
}
