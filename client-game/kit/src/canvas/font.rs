//! The font Inter as distance fields, which stay sharp at any size and angle. A glyph is made when it is first needed.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontRef, VariableFont};
use anyhow::Result;
use glam::{UVec2, Vec2, uvec2, vec2};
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Weight {
    Medium,
    Heavy,
}

/// Lengths are in ems, from the pen's place on the baseline.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Glyph {
    pub advance: f32,
    pub corner: Vec2,
    pub size: Vec2,
    pub atlas_corner: Vec2,
    pub atlas_size: Vec2,
}

pub(super) struct Font {
    pub atlas: Texture2D,
    face: FontRef<'static>,
    glyphs: HashMap<(char, Weight), Glyph>,
    /// Where the next glyph goes, and the lower edge of its shelf.
    cursor: UVec2,
    shelf_bottom: u32,
}

impl Font {
    pub fn new() -> Result<Self> {
        Ok(Self {
            atlas: Texture2D::from_rgba8(
                ATLAS.x as u16,
                ATLAS.y as u16,
                &vec![0; 4 * ATLAS.element_product() as usize],
            ),
            face: FontRef::try_from_slice(damascene_fonts_inter::INTER_VARIABLE)?,
            glyphs: HashMap::new(),
            cursor: UVec2::ZERO,
            shelf_bottom: 0,
        })
    }

    pub fn glyph(&mut self, character: char, weight: Weight) -> Glyph {
        if let Some(&glyph) = self.glyphs.get(&(character, weight)) {
            return glyph;
        }
        self.face.set_variation(b"wght", if weight == Weight::Heavy { 800.0 } else { 520.0 });
        let id = self.face.glyph_id(character);
        let units_per_em = self.face.units_per_em().unwrap_or(1.0);
        let drawn =
            self.draw(id.with_scale(TEXELS_PER_EM * OVERSAMPLING as f32 * self.face.height_unscaled() / units_per_em));
        let glyph = Glyph { advance: self.face.h_advance_unscaled(id) / units_per_em, ..drawn.unwrap_or_default() };
        self.glyphs.insert((character, weight), glyph);
        glyph
    }

    /// Draws a glyph into the atlas. Returns `None` if it has no outline, as a space has none.
    fn draw(&mut self, glyph: ab_glyph::Glyph) -> Option<Glyph> {
        let outline = self.face.outline_glyph(glyph)?;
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
        let size = uvec2(columns as u32, rows as u32);
        let place = self.make_room(size);
        self.atlas.update_part(&image, place.x as i32, place.y as i32, columns as i32, rows as i32);
        Some(Glyph {
            advance: 0.0,
            corner: (vec2(bounds.min.x, bounds.min.y) / OVERSAMPLING as f32 - SPREAD as f32) / TEXELS_PER_EM,
            size: size.as_vec2() / TEXELS_PER_EM,
            atlas_corner: place.as_vec2() / ATLAS.as_vec2(),
            atlas_size: size.as_vec2() / ATLAS.as_vec2(),
        })
    }

    /// Finds a place for a glyph of this size. When the atlas is full, it is emptied.
    fn make_room(&mut self, size: UVec2) -> UVec2 {
        if self.cursor.x + size.x > ATLAS.x {
            self.cursor = uvec2(0, self.shelf_bottom);
        }
        if self.cursor.y + size.y > ATLAS.y {
            self.glyphs.clear();
            self.cursor = UVec2::ZERO;
            self.shelf_bottom = 0;
        }
        self.shelf_bottom = self.shelf_bottom.max(self.cursor.y + size.y);
        self.cursor.x += size.x;
        self.cursor - uvec2(size.x, 0)
    }
}
