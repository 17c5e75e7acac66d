//! Draws a ring of particles in one instanced call.

use anyhow::{Context, Result};
use glam::{Affine2, vec2};
use macroquad::miniquad::*;
use macroquad::window::{InternalGlContext, get_internal_gl};

use super::Manner;
use super::ring::{Birth, Ring};
use crate::canvas::{CORNERS, TRIANGLES, blending, screen_size};

#[repr(C)]
struct Uniforms {
    clip_from_pen: [f32; 6],
    now_s: f32,
    manner: Manner,
}

#[allow(unsafe_code, reason = "macroquad has no instancing of its own")]
fn with_gl<T>(work: impl FnOnce(&mut InternalGlContext) -> T) -> T {
    // SAFETY: this is the window's thread, and the borrow ends before macroquad is called again.
    work(&mut unsafe { get_internal_gl() })
}

pub(super) fn pipeline() -> Result<Pipeline> {
    let mut uniforms =
        vec![UniformDesc::new("axes", UniformType::Float4), UniformDesc::new("origin", UniformType::Float2)];
    uniforms.extend(
        ["now", "drag", "growth", "blur_s", "heat", "hollow"].map(|name| UniformDesc::new(name, UniformType::Float1)),
    );
    let source = ShaderSource::Glsl { vertex: include_str!("particle.vert"), fragment: include_str!("particle.frag") };
    let layouts =
        [BufferLayout::default(), BufferLayout { step_func: VertexStep::PerInstance, ..BufferLayout::default() }];
    let attributes = [
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("start", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("life", VertexFormat::Float3, 1),
        VertexAttribute::with_buffer("ink", VertexFormat::Byte4, 1),
    ];
    with_gl(|gl| {
        let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
        let shader = gl.quad_context.new_shader(source, meta).context("the graphics driver refused a shader")?;
        Ok(gl.quad_context.new_pipeline(&layouts, &attributes, shader, blending()))
    })
}

pub(super) fn buffers(capacity: usize) -> Bindings {
    let corners = CORNERS.map(|corner| corner.to_array());
    with_gl(|InternalGlContext { quad_context: gl, .. }| Bindings {
        vertex_buffers: vec![
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&corners)),
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Birth>(capacity)),
        ],
        index_buffer: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&TRIANGLES)),
        images: Vec::new(),
    })
}

pub(super) fn draw(pipeline: &Pipeline, buffers: &Bindings, ring: &mut Ring, manner: Manner, screen_from_pen: Affine2) {
    let clip_from_screen = Affine2::from_scale_angle_translation(vec2(2.0, -2.0) / screen_size(), 0.0, vec2(-1.0, 1.0));
    let uniforms =
        Uniforms { clip_from_pen: (clip_from_screen * screen_from_pen).to_cols_array(), now_s: ring.now_s, manner };
    with_gl(|context| {
        // What has been drawn so far goes under the particles.
        context.flush();
        let gl = &mut context.quad_context;
        if std::mem::take(&mut ring.has_changed) {
            gl.buffer_update(buffers.vertex_buffers[1], BufferSource::slice(&ring.births));
        }
        gl.begin_default_pass(PassAction::Nothing);
        gl.apply_pipeline(pipeline);
        gl.apply_bindings(buffers);
        gl.apply_uniforms(UniformsSource::table(&uniforms));
        gl.draw(0, TRIANGLES.len() as i32, ring.births.len() as i32);
        gl.end_render_pass();
    });
}
