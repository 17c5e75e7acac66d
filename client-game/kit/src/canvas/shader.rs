//! Fragment shaders, and the quads that they are drawn on.

use anyhow::Result;
use macroquad::miniquad::*;
use macroquad::texture::Texture2D;

use super::batch::{self, Vertex};
use super::program::{OVER, Program};
use super::{DataTexture, Texture};

/// A fragment shader in GLSL 100, for [`Canvas::shader_rect`](super::Canvas::shader_rect) and its like.
///
/// It can read the varyings `vec2 uv`, `vec4 colour`, `vec4 params` and `float extra`, and the samplers `Texture` and
/// `Second`. A game may have any number of shaders.
pub struct Shader {
    program: Program,
    textures: [Texture2D; 2],
}

impl Shader {
    /// A shader that writes a premultiplied [`Colour`](super::Colour), which is laid over what is there.
    pub fn new(fragment: &str) -> Result<Self> {
        Self::blended(fragment, Some(OVER))
    }

    /// A shader that hides what is under it, which spares a software renderer the blending.
    pub fn opaque(fragment: &str) -> Result<Self> {
        Self::blended(fragment, None)
    }

    /// A shader that shows a texture as it is.
    pub fn copying() -> Result<Self> {
        Self::opaque(include_str!("copy.frag"))
    }

    /// A shader that darkens each channel by the share that it writes there.
    pub fn dimming(fragment: &str) -> Result<Self> {
        Self::blended(fragment, Some([BlendFactor::Zero, BlendFactor::OneMinusValue(BlendValue::SourceColor)]))
    }

    /// Sets `Texture`.
    pub fn bind_texture(&mut self, texture: &Texture) {
        self.bind_first(&texture.0);
    }

    /// Sets `Texture` and `Second`.
    pub fn bind_textures(&mut self, first: &DataTexture, second: &DataTexture) {
        self.textures = [first, second].map(|each| each.texture.0.clone());
    }

    pub(super) fn bind_first(&mut self, texture: &Texture2D) {
        self.textures[0] = texture.clone();
    }

    pub(super) fn quad(&mut self, vertices: [Vertex; 4]) {
        if vertices.iter().any(|vertex| vertex.colour != [0; 4]) {
            batch::add((self.program.pipeline, self.textures.each_ref().map(Texture2D::raw_miniquad_id)), vertices);
        }
    }

    fn blended(fragment: &str, blend: Option<[BlendFactor; 2]>) -> Result<Self> {
        let attributes = [
            VertexAttribute::new("position", VertexFormat::Float3),
            VertexAttribute::new("texcoord", VertexFormat::Float2),
            VertexAttribute::new("bytes", VertexFormat::Byte4),
            VertexAttribute::new("numbers", VertexFormat::Float4),
        ];
        let images = vec!["Texture".into(), "Second".into()];
        let meta = ShaderMeta { images, uniforms: UniformBlockLayout { uniforms: Vec::new() } };
        let sources = [include_str!("quad.vert"), fragment];
        let program = Program::new(sources, meta, (&[BufferLayout::default()], &attributes), blend)?;
        Ok(Self { program, textures: [Texture2D::empty(), Texture2D::empty()] })
    }
}
