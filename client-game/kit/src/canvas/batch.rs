//! Collects quads, and draws those that share a shader in one call.
//!
//! macroquad would do this too, but it has room for only 32 shaders.

use std::cell::RefCell;

use glam::{Affine2, Vec2, vec2};
use macroquad::miniquad::*;
use macroquad::texture::RenderTarget;
use macroquad::window::InternalGlContext;

use super::quad::TRIANGLES;
use super::screen::screen_size;

/// So many have vertices that 16-bit indices can reach.
const MAX_QUADS: usize = 8192;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Vertex {
    /// Where it is on the screen, and a spare number.
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub colour: [u8; 4],
    pub params: [f32; 4],
}

/// A shader, and its two textures.
pub(super) type Material = (Pipeline, [TextureId; 2]);

#[derive(Default)]
struct Batch {
    quads: Vec<[Vertex; 4]>,
    /// Each call, with its number of quads.
    calls: Vec<(Material, usize)>,
    /// Each flush of a frame has a buffer of its own, so that it need not wait for the GPU to finish with another's.
    buffers: Vec<Bindings>,
    flushes: usize,
    /// Where to draw in place of the window, and the corner and the size of the part of the screen that it stands for.
    target: Option<(RenderPass, [Vec2; 2])>,
}

thread_local!(static BATCH: RefCell<Batch> = RefCell::default());

#[allow(unsafe_code, reason = "macroquad has no buffers or instancing of its own")]
pub(crate) fn with_gl<T>(work: impl FnOnce(&mut InternalGlContext) -> T) -> T {
    // SAFETY: macroquad checks that this is the window's thread, and the borrow ends before it is called again.
    work(&mut unsafe { macroquad::window::get_internal_gl() })
}

pub(super) fn begin_frame() {
    BATCH.with_borrow_mut(|batch| batch.flushes = 0);
}

pub(super) fn add(material: Material, quad: [Vertex; 4]) {
    BATCH.with_borrow_mut(|batch| {
        match batch.calls.last_mut() {
            Some((last, count)) if *last == material => *count += 1,
            _ => batch.calls.push((material, 1)),
        }
        batch.quads.push(quad);
        if batch.quads.len() == MAX_QUADS {
            batch.flush();
        }
    });
}

/// Draws all that is waiting.
pub(crate) fn flush() {
    BATCH.with_borrow_mut(Batch::flush);
}

/// Sends what `paint` draws on a part of the screen into a texture.
pub(super) fn redirect(target: &RenderTarget, corner_and_size: [Vec2; 2], paint: impl FnOnce()) {
    let set_target = |target| {
        flush();
        BATCH.with_borrow_mut(|batch| std::mem::replace(&mut batch.target, target))
    };
    let outer = set_target(Some((target.render_pass.raw_miniquad_id(), corner_and_size)));
    paint();
    set_target(outer);
}

/// Draws over all that has been drawn so far. `draw` gets the transform from the screen to clip space.
pub(super) fn draw_directly(draw: impl FnOnce(&mut dyn RenderingBackend, Affine2)) {
    flush();
    in_pass(BATCH.with_borrow(|batch| batch.target), draw);
}

fn in_pass(target: Option<(RenderPass, [Vec2; 2])>, draw: impl FnOnce(&mut dyn RenderingBackend, Affine2)) {
    let [corner, size] = target.map_or([Vec2::ZERO, screen_size()], |(_, area)| area);
    let scale = vec2(2.0, -2.0) / size;
    with_gl(|context| {
        context.quad_context.begin_pass(target.map(|(pass, _)| pass), PassAction::Nothing);
        draw(context.quad_context, Affine2::from_scale_angle_translation(scale, 0.0, vec2(-1.0, 1.0) - corner * scale));
        context.quad_context.end_render_pass();
    });
}

impl Batch {
    fn flush(&mut self) {
        if self.quads.is_empty() {
            return;
        }
        in_pass(self.target, |gl, clip_from_screen| {
            if self.flushes == self.buffers.len() {
                self.buffers.push(new_buffers(gl));
            }
            let bindings = &mut self.buffers[self.flushes];
            gl.buffer_update(bindings.vertex_buffers[0], BufferSource::slice(self.quads.as_flattened()));
            let mut first = 0;
            for ((pipeline, textures), count) in self.calls.drain(..) {
                textures[..].clone_into(&mut bindings.images);
                gl.apply_pipeline(&pipeline);
                gl.apply_bindings(bindings);
                gl.apply_uniforms(UniformsSource::table(&clip_from_screen.to_cols_array()));
                gl.draw((first * TRIANGLES.len()) as i32, (count * TRIANGLES.len()) as i32, 1);
                first += count;
            }
        });
        self.quads.clear();
        self.flushes += 1;
    }
}

fn new_buffers(gl: &mut dyn RenderingBackend) -> Bindings {
    let indices = Vec::from_iter((0..MAX_QUADS as u16).flat_map(|quad| TRIANGLES.map(|corner| 4 * quad + corner)));
    let vertices = BufferSource::empty::<Vertex>(4 * MAX_QUADS);
    Bindings {
        vertex_buffers: vec![gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, vertices)],
        index_buffer: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&indices)),
        images: Vec::new(),
    }
}
