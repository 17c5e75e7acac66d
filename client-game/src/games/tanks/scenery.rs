//! The ground and the trees.

use anyhow::Result;
use glam::{Vec2, Vec4};
use tabletide_kit::{Canvas, Colour, DataTexture, Shader, clock_s};
use tabletide_rules::tanks::Terrain;

use super::patterns;
use crate::games::sunlight::Sunlight;

/// The greatest distance from the shore that is stored.
const SHORE_REACH: f32 = 22.0;
const LEAVES: [u32; 5] = [0x2c6e33, 0x3b8236, 0x226044, 0x4d8f35, 0x2f7a42];
/// The offset of a tree's shadow, in its radii. tree.frag has the same number.
const TREE_SHADOW: f32 = 0.3;

pub(super) struct Scenery {
    shader: Shader,
    tree_shader: Shader,
    /// ground.frag says what each holds.
    terrain_data: DataTexture,
    patterns: Option<DataTexture>,
    sunlight: Sunlight,
    painted: Option<u64>,
}

impl Scenery {
    pub fn new() -> Result<Self> {
        let shader = Shader::opaque(include_str!("ground.frag"))?;
        let tree_shader = Shader::new(include_str!("tree.frag"))?;
        Ok(Self {
            shader,
            tree_shader,
            terrain_data: DataTexture::linear(),
            patterns: None,
            sunlight: Sunlight::default(),
            painted: None,
        })
    }

    pub fn draw_ground(&mut self, canvas: &mut Canvas, terrain: &Terrain, daylight: Colour) {
        let ground = &terrain.ground;
        if self.painted.replace(ground.fingerprint) != Some(ground.fingerprint) {
            self.paint(terrain);
        }
        self.shader.bind_textures(&self.terrain_data, self.patterns.get_or_insert_with(patterns::paint));
        canvas.shader_rect(
            &mut self.shader,
            ground.size / 2.0,
            ground.size,
            daylight,
            ground.size.recip().extend(clock_s()).extend(0.0),
        );
    }

    pub fn draw_trees(&mut self, canvas: &mut Canvas, terrain: &Terrain, daylight: Colour) {
        for (index, tree) in terrain.trees.iter().enumerate().filter(|(_, tree)| tree.growth > 0.0) {
            let radius = tree.radius * tree.growth * (2.0 - tree.growth);
            let leaves = Colour::hex(LEAVES[index % LEAVES.len()]);
            let turn = Vec2::from_angle(index as f32 + 0.05 * (1.3 * clock_s() + 0.02 * tree.position.x).sin());
            canvas.at(tree.position, radius * Vec2::X, |canvas| {
                let middle = Vec2::splat(TREE_SHADOW);
                let size = Vec2::splat(2.05 + 2.0 * TREE_SHADOW);
                canvas.shader_rect(
                    &mut self.tree_shader,
                    middle,
                    size,
                    Colour(leaves.0 * daylight.0),
                    Vec4::from((turn, Vec2::ZERO)),
                );
            });
        }
    }

    fn paint(&mut self, Terrain { ground, water_level, deviation, .. }: &Terrain) {
        self.sunlight.update(ground);
        let cells = ground.heights.iter().zip(&self.sunlight.slopes).zip(&self.sunlight.light);
        self.terrain_data.paint([ground.columns, ground.rows], |texels| {
            for (texel, ((height, slope), light)) in texels.iter_mut().zip(cells) {
                let above = height - water_level;
                let steepness = slope.length();
                let shore = 0.5 + above / (steepness.max(0.12) * 2.0 * SHORE_REACH);
                *texel = [(above / deviation + 2.0) / 7.0, 0.8 * steepness, (light + 1.25) / 2.0, shore]
                    .map(DataTexture::byte);
            }
        });
    }
}
