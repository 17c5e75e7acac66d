//! The texture that holds the glyphs: outlines as distance fields, which stay sharp at any size and angle, and emoji as
//! pictures.

use ab_glyph::{Font as _, FontRef, GlyphId};
use glam::{UVec2, UVec4, Vec2, uvec2, vec2};
use macroquad::prelude::ImageFormat;
use macroquad::texture::{Image, Texture2D};
use sdf_glyph_renderer::BitmapGlyph;

const ATLAS: UVec2 = uvec2(2048, 1024);
const TEXELS_PER_EM: f32 = 96.0;
/// The field reaches this many texels to each side of an edge, which is a pixel of the smallest text.
const SPREAD: usize = 12;
/// Distances are worked out on a finer grid, or the edges of large text would wobble.
const OVERSAMPLING: usize = 2;
/// The whole range of distances in the atlas, in ems.
pub(super) const RANGE_EM: f32 = 2.0 * SPREAD as f32 / TEXELS_PER_EM;

/// A picture is reduced to about this, because the texture has no mipmaps.
const PICTURE_TEXELS_PER_EM: usize = 36;

/// Lengths are in ems, from the pen's place on the baseline.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Glyph {
    pub advance: f32,
    pub corner: Vec2,
    pub size: Vec2,
    pub atlas_corner: Vec2,
    pub atlas_size: Vec2,
    pub is_picture: bool,
}

pub(super) struct GlyphAtlas {
    pub texture: Texture2D,
    /// Whoever keeps glyphs must forget them, and clear this.
    pub has_been_emptied: bool,
    /// Where the next glyph goes, and the lower edge of its shelf.
    cursor: UVec2,
    shelf_bottom: u32,
}

impl GlyphAtlas {
    pub fn new() -> Self {
        let texture =
            Texture2D::from_rgba8(ATLAS.x as u16, ATLAS.y as u16, &vec![0; 4 * ATLAS.element_product() as usize]);
        Self { texture, has_been_emptied: false, cursor: UVec2::ZERO, shelf_bottom: 0 }
    }

    /// The glyph has no advance yet. It is `None` if there is nothing to draw, as for a space.
    pub fn add(&mut self, face: &FontRef, id: GlyphId) -> Option<Glyph> {
        self.add_picture(face, id).or_else(|| self.add_outline(face, id))
    }

    fn add_outline(&mut self, face: &FontRef, id: GlyphId) -> Option<Glyph> {
        let scale = TEXELS_PER_EM * OVERSAMPLING as f32 * face.height_unscaled() / face.units_per_em()?;
        let outline = face.outline_glyph(id.with_scale(scale))?;
        let bounds = outline.px_bounds();
        let [width, height] =
            [bounds.width(), bounds.height()].map(|side| (side as usize).next_multiple_of(OVERSAMPLING));
        let mut coverage = vec![0; width * height];
        outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0 + 0.5) as u8);
        let field = BitmapGlyph::from_unbuffered(&coverage, width, height, SPREAD * OVERSAMPLING)
            .ok()?
            .render_sdf(SPREAD * OVERSAMPLING);

        let [columns, rows] = [width, height].map(|side| side / OVERSAMPLING + 2 * SPREAD);
        let texel = |index: usize| {
            let lines = field.chunks(columns * OVERSAMPLING).skip(index / columns * OVERSAMPLING).take(OVERSAMPLING);
            let outside: f64 = lines.flat_map(|line| &line[index % columns * OVERSAMPLING..][..OVERSAMPLING]).sum();
            [(128.0 - 127.5 * outside / (OVERSAMPLING * OVERSAMPLING) as f64) as u8; 4]
        };
        let image =
            Image { bytes: (0..columns * rows).flat_map(texel).collect(), width: columns as u16, height: rows as u16 };
        let corner = vec2(bounds.min.x, bounds.min.y) / OVERSAMPLING as f32 - SPREAD as f32;
        self.insert(&image, corner, TEXELS_PER_EM)
    }

    fn add_picture(&mut self, face: &FontRef, id: GlyphId) -> Option<Glyph> {
        let raster = face.glyph_raster_image2(id, 4 * PICTURE_TEXELS_PER_EM as u16)?;
        let source = Image::from_file_with_format(raster.data, Some(ImageFormat::Png)).ok()?;
        let step = (usize::from(raster.pixels_per_em) / PICTURE_TEXELS_PER_EM).max(1);
        // An empty border keeps its neighbours from showing at its edge.
        let [columns, rows] = [source.width(), source.height()].map(|side| side.div_ceil(step) + 2);
        let mut sums = vec![UVec4::ZERO; columns * rows];
        for (index, pixel) in source.get_image_data().iter().enumerate() {
            let [red, green, blue, alpha] = pixel.map(u32::from);
            let [x, y] = [index % source.width(), index / source.width()].map(|at| at / step + 1);
            sums[y * columns + x] += UVec4::new(red, green, blue, 255) * alpha;
        }
        let bytes = sums.iter().flat_map(|sum| (sum / (255 * step * step) as u32).to_array().map(|level| level as u8));
        let image = Image { bytes: bytes.collect(), width: columns as u16, height: rows as u16 };
        let corner = vec2(raster.origin.x, -raster.origin.y - source.height() as f32) / step as f32 - 1.0;
        let glyph = self.insert(&image, corner, f32::from(raster.pixels_per_em) / step as f32)?;
        Some(Glyph { is_picture: true, ..glyph })
    }

    fn insert(&mut self, image: &Image, corner: Vec2, texels_per_em: f32) -> Option<Glyph> {
        let size = Some(uvec2(image.width.into(), image.height.into())).filter(|size| size.cmple(ATLAS).all())?;
        let place = self.make_room(size);
        self.texture.update_part(image, place.x as i32, place.y as i32, size.x as i32, size.y as i32);
        Some(Glyph {
            corner: corner / texels_per_em,
            size: size.as_vec2() / texels_per_em,
            atlas_corner: place.as_vec2() / ATLAS.as_vec2(),
            atlas_size: size.as_vec2() / ATLAS.as_vec2(),
            ..Glyph::default()
        })
    }

    /// Finds a place for a glyph of this size. When the atlas is full, it is emptied.
    fn make_room(&mut self, size: UVec2) -> UVec2 {
        if self.cursor.x + size.x > ATLAS.x {
            self.cursor = uvec2(0, self.shelf_bottom);
        }
        if self.cursor.y + size.y > ATLAS.y {
            self.has_been_emptied = true;
            self.cursor = UVec2::ZERO;
            self.shelf_bottom = 0;
        }
        self.shelf_bottom = self.shelf_bottom.max(self.cursor.y + size.y);
        self.cursor.x += size.x;
        self.cursor - uvec2(size.x, 0)
    }
}
