//! Draws a buffer of particles in one instanced call.

use anyhow::Result;
use macroquad::miniquad::*;
use macroquad::window::InternalGlContext;

use super::kind::Behaviour;
use super::ring::{Particle, RingBuffer};
use crate::canvas::{CORNERS, Canvas, OVER, Program, TRIANGLES, with_gl};

pub(super) fn program() -> Result<Program> {
    let uniforms =
        ["now", "drag", "growth", "blur_s", "heat", "hollow"].map(|name| UniformDesc::new(name, UniformType::Float1));
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms: uniforms.into() } };
    let layouts =
        [BufferLayout::default(), BufferLayout { step_func: VertexStep::PerInstance, ..BufferLayout::default() }];
    let attributes = [
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("start", VertexFormat::Float4, 1),
        VertexAttribute::with_buffer("life", VertexFormat::Float3, 1),
        VertexAttribute::with_buffer("birth_colour", VertexFormat::Byte4, 1),
    ];
    Program::new(
        [include_str!("particle.vert"), include_str!("particle.frag")],
        meta,
        (&layouts, &attributes),
        Some(OVER),
    )
}

pub(super) fn buffers(capacity: usize) -> Bindings {
    let corners = CORNERS.map(|corner| corner.to_array());
    with_gl(|InternalGlContext { quad_context: gl, .. }| Bindings {
        vertex_buffers: vec![
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&corners)),
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Particle>(capacity)),
        ],
        index_buffer: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&TRIANGLES)),
        images: Vec::new(),
    })
}

pub(super) fn draw(
    canvas: &Canvas,
    program: &mut Program,
    buffers: &Bindings,
    ring: &mut RingBuffer,
    Behaviour { drag_per_s, growth, blur_s, heat, hollow }: Behaviour,
) {
    if std::mem::take(&mut ring.has_changed) {
        with_gl(|gl| gl.quad_context.buffer_update(buffers.vertex_buffers[1], BufferSource::slice(&ring.particles)));
    }
    let uniforms = [ring.now_s, drag_per_s, growth, blur_s, heat, hollow];
    program.draw(canvas.screen_from_local, buffers, uniforms, [TRIANGLES.len(), ring.particles.len()]);
}
