//! Fragment shaders, and the quads that they are drawn on.

use anyhow::{Context, Result};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

/// For shaders that write an [`Ink`](super::Ink).
pub(crate) fn blending() -> PipelineParams {
    let over = BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    PipelineParams { color_blend: Some(over), ..PipelineParams::default() }
}

/// A fragment shader on the common vertex shader.
pub(crate) fn material(fragment: &str, uniforms: &[(&str, UniformType)]) -> Result<Material> {
    let parameters = MaterialParams {
        pipeline_params: blending(),
        uniforms: uniforms.iter().map(|&(name, kind)| UniformDesc::new(name, kind)).collect(),
        ..MaterialParams::default()
    };
    load_material(ShaderSource::Glsl { vertex: include_str!("quad.vert"), fragment }, parameters)
        .context("the graphics driver refused a shader")
}

/// Draws quads with one shader. macroquad joins those that follow each other into one call.
pub(crate) struct Brush {
    material: Material,
    mesh: Mesh,
}

impl Brush {
    pub fn new(fragment: &str, texture: Option<&Texture2D>) -> Result<Self> {
        let mesh = Mesh { vertices: Vec::new(), indices: super::TRIANGLES.into(), texture: texture.cloned() };
        Ok(Self { material: material(fragment, &[])?, mesh })
    }

    pub(super) fn quad(&mut self, vertices: [Vertex; 4]) {
        if vertices.iter().all(|vertex| vertex.color == [0; 4]) {
            return;
        }
        self.mesh.vertices.clear();
        self.mesh.vertices.extend(vertices);
        gl_use_material(&self.material);
        draw_mesh(&self.mesh);
    }
}
