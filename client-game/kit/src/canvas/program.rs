//! A compiled pair of shaders.

use anyhow::{Context, Result};
use glam::Affine2;
use macroquad::miniquad::*;

use super::batch::{self, with_gl};

/// Blends a premultiplied [`Colour`](super::Colour): the factors of the new colour and of the old.
pub(crate) const OVER: [BlendFactor; 2] = [BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha)];

/// Its first uniforms are `axes` and `origin`, which map positions to clip space.
pub(crate) struct Program {
    pub pipeline: Pipeline,
    shader: ShaderId,
    uniforms: Vec<f32>,
}

impl Program {
    /// `meta` lists only the other uniforms.
    pub fn new(
        [vertex, fragment]: [&str; 2],
        mut meta: ShaderMeta,
        (layouts, attributes): (&[BufferLayout], &[VertexAttribute]),
        blend: Option<[BlendFactor; 2]>,
    ) -> Result<Self> {
        let placing = [UniformDesc::new("axes", UniformType::Float4), UniformDesc::new("origin", UniformType::Float2)];
        meta.uniforms.uniforms.splice(..0, placing);
        let color_blend = blend.map(|[new, old]| BlendState::new(Equation::Add, new, old));
        with_gl(|context| {
            let gl = &mut context.quad_context;
            let shader = gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta);
            let shader = shader.context("the graphics driver refused a shader")?;
            let pipeline =
                gl.new_pipeline(layouts, attributes, shader, PipelineParams { color_blend, ..Default::default() });
            Ok(Self { pipeline, shader, uniforms: Vec::new() })
        })
    }

    /// Draws so many indices, so many times, over all that has been drawn so far.
    pub fn draw(
        &mut self,
        screen_from_local: Affine2,
        bindings: &Bindings,
        own_uniforms: impl IntoIterator<Item = f32>,
        [indices, instances]: [usize; 2],
    ) {
        batch::draw_directly(|gl, clip_from_screen| {
            self.uniforms.clear();
            self.uniforms
                .extend((clip_from_screen * screen_from_local).to_cols_array().into_iter().chain(own_uniforms));
            gl.apply_pipeline(&self.pipeline);
            gl.apply_bindings(bindings);
            gl.apply_uniforms_from_bytes(self.uniforms.as_ptr().cast(), size_of_val(&self.uniforms[..]));
            gl.draw(0, indices as i32, instances as i32);
        });
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // A panic may have come from within the batch, and the window is closing anyway.
        if !std::thread::panicking() {
            batch::flush();
            with_gl(|context| {
                context.quad_context.delete_pipeline(self.pipeline);
                context.quad_context.delete_shader(self.shader);
            });
        }
    }
}
