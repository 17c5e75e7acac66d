//! Trees and animals, which appear where the land suits them and leave when it no longer does.

use fastrand::Rng;
use glam::Vec2;
use tabletide_kit_core::RngExt;
use tabletide_protocol::State;

use super::habitat::{Habitats, Species};
use super::relief;

const WOODS: usize = 26;
const TREES_PER_WOOD: usize = 7;
/// As a share of the table's shorter side.
const WOOD_RADIUS: f32 = 0.05;
const GROWS_S: f32 = 5.0;
const DIES_S: f32 = 1.5;
const APPEARS_S: f32 = 0.8;
/// Each animal, with its number and its speed in millimetres a second.
const ANIMALS: [(Species, usize, f32); 3] =
    [(Species::Fish, 14, 26.0), (Species::Sheep, 9, 7.0), (Species::Goat, 3, 9.0)];
const LOOKS_AHEAD_MM: f32 = 16.0;
const TURNS_RAD_S: f32 = 3.0;
const FLEES_WITHIN_MM: f32 = 110.0;
const FLEEING_FACTOR: f32 = 4.0;

#[derive(Debug, Clone, Copy)]
pub struct Organism {
    pub species: Species,
    pub position: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    /// From 0, when it is not there, to 1.
    pub presence: f32,
}

pub struct Life {
    pub trees: Vec<Organism>,
    pub animals: Vec<Organism>,
    random: Rng,
}

impl Life {
    /// `abundance` multiplies their numbers. Each tree has a fixed place, so the same land grows the same woods again.
    pub(super) fn new(size: Vec2, abundance: f32) -> Self {
        let mut random = Rng::with_seed(1);
        let absent = |species, position| Organism { species, position, heading: Vec2::X, presence: 0.0 };
        let scaled = |count: usize| (count as f32 * abundance).round() as usize;
        let mut trees = Vec::new();
        for wood in 0..scaled(WOODS) {
            // This sequence covers a square evenly.
            let middle = (Vec2::new(0.754_878, 0.569_84) * wood as f32 + 0.5).fract() * size;
            for tree in (0..TREES_PER_WOOD).map(|tree| tree as f32 + random.f32() / 4.0) {
                let reach = WOOD_RADIUS * size.min_element() * (tree / TREES_PER_WOOD as f32).sqrt();
                trees.push(absent(Species::Broadleaf, middle + reach * Vec2::from_angle(2.4 * tree)));
            }
        }
        let animals = ANIMALS.iter().flat_map(|&(species, count, _)| vec![absent(species, Vec2::ZERO); scaled(count)]);
        Self { trees, animals: animals.collect(), random }
    }

    pub fn count(&self, species: Species) -> usize {
        self.trees.iter().chain(&self.animals).filter(|it| it.species == species && it.presence > 0.5).count()
    }

    pub(super) fn step(&mut self, habitats: &Habitats, table: &State, seconds: f32) {
        for tree in &mut self.trees {
            if tree.presence == 0.0 {
                let is_high = habitats.suits(Species::Conifer, tree.position);
                tree.species = if is_high { Species::Conifer } else { Species::Broadleaf };
            }
            let lasts_s = if habitats.suits(tree.species, tree.position) { GROWS_S } else { -DIES_S };
            tree.presence = (tree.presence + seconds / lasts_s).clamp(0.0, 1.0);
        }
        for animal in &mut self.animals {
            if animal.presence == 0.0 {
                animal.position = Vec2::new(self.random.f32(), self.random.f32()) * habitats.ground.size;
                animal.heading = self.random.direction();
            }
            let is_at_home = habitats.suits(animal.species, animal.position);
            animal.presence =
                (animal.presence + seconds / if is_at_home { APPEARS_S } else { -APPEARS_S }).clamp(0.0, 1.0);
            animal.wander(habitats, table, &mut self.random, seconds);
        }
    }
}

impl Organism {
    /// It turns away from a hand, and from the edge of its habitat.
    fn wander(&mut self, habitats: &Habitats, table: &State, random: &mut Rng, seconds: f32) {
        let scale = relief(habitats.ground.size);
        let mut hands = table.shapes().filter_map(|shape| Some(self.position - Vec2::from(shape.hand?.position)));
        let away = hands.find(|away| away.length() < FLEES_WITHIN_MM * scale).and_then(Vec2::try_normalize);
        let wanted = away.unwrap_or(Vec2::from_angle(random.within(-0.06..0.06)).rotate(self.heading));
        let is_free = |heading: Vec2| habitats.suits(self.species, self.position + heading * LOOKS_AHEAD_MM * scale);
        let mut headings =
            [0.0, 0.6, -0.6, 1.3, -1.3, 2.2, -2.2, 3.1].into_iter().map(|angle| Vec2::from_angle(angle).rotate(wanted));
        let Some(free) = headings.find(|&heading| is_free(heading)) else { return };
        self.heading = self.heading.rotate_towards(free, TURNS_RAD_S * seconds).normalize();
        let speed = ANIMALS.iter().find(|(species, ..)| *species == self.species).map_or(0.0, |&(.., speed)| speed);
        let hurry = if away.is_some() { FLEEING_FACTOR } else { 1.0 };
        self.position += self.heading * speed * hurry * scale * seconds * self.heading.dot(free).max(0.0).powi(2);
    }
}
