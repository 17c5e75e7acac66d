//! Triangles that stay on the GPU, and a game's own vertex shader that places them.

use anyhow::{Result, bail};
use macroquad::miniquad::*;

use super::Canvas;
use super::batch::with_gl;
use super::program::{OVER, Program};

/// Triangles that are sent to the GPU once, for [`Canvas::draw_mesh`].
pub struct Mesh {
    buffers: Bindings,
    indices: usize,
    floats_per_vertex: usize,
}

impl Mesh {
    /// Each vertex holds its attributes in a row. Each three indices make a triangle.
    ///
    /// # Panics
    ///
    /// If an index has no vertex.
    pub fn new<const FLOATS: usize>(vertices: &[[f32; FLOATS]], indices: &[u32]) -> Self {
        assert!(indices.iter().all(|&index| (index as usize) < vertices.len()), "an index has no vertex");
        let buffer = |kind, source| with_gl(|gl| gl.quad_context.new_buffer(kind, BufferUsage::Immutable, source));
        let buffers = Bindings {
            vertex_buffers: vec![buffer(BufferType::VertexBuffer, BufferSource::slice(vertices))],
            index_buffer: buffer(BufferType::IndexBuffer, BufferSource::slice(indices)),
            images: Vec::new(),
        };
        Self { buffers, indices: indices.len(), floats_per_vertex: FLOATS }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        for buffer in [self.buffers.vertex_buffers[0], self.buffers.index_buffer] {
            with_gl(|gl| gl.quad_context.delete_buffer(buffer));
        }
    }
}

/// A vertex shader and a fragment shader in GLSL 100, for a [`Mesh`].
///
/// The vertex shader gets `uniform vec4 axes` and `uniform vec2 origin`. A point `at` in the canvas's local space is at
/// `origin + axes.xy * at.x + axes.zw * at.y` in clip space.
pub struct MeshShader {
    program: Program,
    floats_per_vertex: usize,
    uniform_vectors: usize,
}

impl MeshShader {
    /// Each attribute has its name and its number of floats. Each uniform is an array of `vec4`, with its name and length.
    pub fn new(
        vertex_and_fragment: [&str; 2],
        attributes: &[(&'static str, usize)],
        uniforms: &[(&str, usize)],
    ) -> Result<Self> {
        let attribute = |&(name, floats): &(&'static str, usize)| {
            let format = match floats {
                1 => VertexFormat::Float1,
                2 => VertexFormat::Float2,
                3 => VertexFormat::Float3,
                4 => VertexFormat::Float4,
                _ => bail!("the attribute {name} must have 1 to 4 floats"),
            };
            Ok(VertexAttribute::new(name, format))
        };
        let described = attributes.iter().map(attribute).collect::<Result<Vec<_>>>()?;
        let arrays = uniforms.iter().map(|&(name, count)| UniformDesc::new(name, UniformType::Float4).array(count));
        let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms: arrays.collect() } };
        Ok(Self {
            program: Program::new(vertex_and_fragment, meta, (&[BufferLayout::default()], &described), Some(OVER))?,
            floats_per_vertex: attributes.iter().map(|(_, floats)| floats).sum(),
            uniform_vectors: uniforms.iter().map(|(_, count)| count).sum(),
        })
    }
}

impl Canvas {
    /// Draws a mesh, with a value for each of the shader's uniforms.
    ///
    /// # Panics
    ///
    /// If the mesh or the uniforms are not those that the shader was made for.
    pub fn draw_mesh(&self, shader: &mut MeshShader, mesh: &Mesh, uniforms: &[&[[f32; 4]]]) {
        let vectors = uniforms.iter().copied().flatten();
        assert_eq!(mesh.floats_per_vertex, shader.floats_per_vertex, "the mesh has other attributes than the shader");
        assert_eq!(vectors.clone().count(), shader.uniform_vectors, "the shader has other uniforms");
        shader.program.draw(self.screen_from_local, &mesh.buffers, vectors.flatten().copied(), [mesh.indices, 1]);
    }
}
