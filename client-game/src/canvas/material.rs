//! Fragment shaders, and the quads that they are drawn on.

use anyhow::{Context, Result};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

pub(crate) const QUAD_CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

/// A fragment shader on the common vertex shader. It writes colours that are already multiplied by their alpha.
pub(crate) fn material(fragment: &str, uniforms: &[(&str, UniformType)]) -> Result<Material> {
    let over = BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    let parameters = MaterialParams {
        pipeline_params: PipelineParams { color_blend: Some(over), ..PipelineParams::default() },
        uniforms: uniforms.iter().map(|&(name, kind)| UniformDesc::new(name, kind)).collect(),
        ..MaterialParams::default()
    };
    load_material(ShaderSource::Glsl { vertex: include_str!("quad.vert"), fragment }, parameters)
        .context("the graphics driver refused a shader")
}

/// Draws quads with one material. macroquad joins those that follow each other into one call.
pub(crate) struct Brush {
    material: Material,
    mesh: Mesh,
}

impl Brush {
    pub fn new(material: Material) -> Self {
        Self { material, mesh: Mesh { vertices: Vec::new(), indices: vec![0, 1, 2, 0, 2, 3], texture: None } }
    }

    pub fn quad(&mut self, vertices: [Vertex; 4]) {
        self.mesh.vertices.clear();
        self.mesh.vertices.extend(vertices);
        gl_use_material(&self.material);
        draw_mesh(&self.mesh);
    }
}
