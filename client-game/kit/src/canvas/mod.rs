//! What games draw with. A frame begins in table space, and edges are smoothed by a shader.

mod background_cache;
mod batch;
mod colour;
mod data_texture;
mod draw;
mod font;
mod glyph_atlas;
mod layer;
mod mesh;
mod photo;
mod primitive;
mod program;
mod quad;
mod screen;
mod shader;
mod system_fonts;
mod text;
mod texture;
mod warp;

pub use background_cache::BackgroundCache;
pub(crate) use batch::{flush, with_gl};
pub use colour::Colour;
pub use data_texture::DataTexture;
pub use draw::{Canvas, RibbonNode};
pub use layer::Layer;
pub use mesh::{Mesh, MeshShader};
pub use photo::Photo;
pub use primitive::Primitive;
pub(crate) use program::{OVER, Program};
pub use quad::{CORNERS, TRIANGLES};
pub use screen::clock_s;
pub(crate) use screen::screen_size;
pub use shader::Shader;
pub use text::TextStyle;
pub use texture::Texture;
pub(crate) use warp::Warp;
