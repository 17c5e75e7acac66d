//! Finds the glyphs of a character, in the font Inter or else in the system's fonts. Each is made when it is first needed.

use std::collections::HashMap;
use std::rc::Rc;

use ab_glyph::{Font as _, FontRef, GlyphId, VariableFont};
use anyhow::Result;
use damascene_fonts_inter::INTER_VARIABLE;
use glam::vec2;

use super::glyph_atlas::{Glyph, GlyphAtlas};
use super::system_fonts::{ShapedGlyph, SystemFonts, shape};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Weight {
    Medium,
    Heavy,
}

pub(super) struct Font {
    pub atlas: GlyphAtlas,
    inter: FontRef<'static>,
    system: SystemFonts,
    /// For each weight, the glyphs of each grapheme cluster.
    known: [HashMap<String, Rc<[Glyph]>>; 2],
}

impl Font {
    pub fn new() -> Result<Self> {
        let inter = FontRef::try_from_slice(INTER_VARIABLE)?;
        Ok(Self { atlas: GlyphAtlas::new(), inter, system: SystemFonts::default(), known: Default::default() })
    }

    /// `cluster` is what a reader takes for one character, such as a letter with its accents, or a flag.
    pub fn glyphs(&mut self, cluster: &str, weight: Weight) -> Rc<[Glyph]> {
        if let Some(glyphs) = self.known[weight as usize].get(cluster) {
            return glyphs.clone();
        }
        self.inter.set_variation(b"wght", if weight == Weight::Heavy { 800.0 } else { 520.0 });
        let glyphs = Rc::from(self.make(cluster));
        if std::mem::take(&mut self.atlas.has_been_emptied) {
            self.known = Default::default();
        }
        self.known[weight as usize].insert(cluster.into(), Rc::clone(&glyphs));
        glyphs
    }

    fn make(&mut self, cluster: &str) -> Vec<Glyph> {
        let Self { atlas, inter, system, .. } = self;
        let first = inter.glyph_id(cluster.chars().next().unwrap_or(' '));
        if first.0 == 0 || cluster.chars().count() > 1 {
            let in_inter = shape(INTER_VARIABLE, 0, cluster).filter(|_| !cluster.contains(AS_EMOJI));
            let own = in_inter.map(|shaped| place(atlas, inter, &shaped));
            if let Some(glyphs) = own.or_else(|| system.with_font(cluster, |face, shaped| place(atlas, face, shaped))) {
                return glyphs;
            }
        }
        place(atlas, inter, &[ShapedGlyph { id: first.0, offset: [0; 2], advances: true }])
    }
}

/// The variation selector that asks for a sign in colour.
const AS_EMOJI: char = '\u{fe0f}';

fn place(atlas: &mut GlyphAtlas, face: &FontRef, shaped: &[ShapedGlyph]) -> Vec<Glyph> {
    let units_per_em = face.units_per_em().unwrap_or(1.0);
    let glyph = |&ShapedGlyph { id, offset: [x, y], advances }: &ShapedGlyph| {
        let drawn = atlas.add(face, GlyphId(id)).unwrap_or_default();
        Glyph {
            advance: f32::from(advances) * face.h_advance_unscaled(GlyphId(id)) / units_per_em,
            corner: drawn.corner + vec2(x as f32, -y as f32) / units_per_em,
            ..drawn
        }
    };
    shaped.iter().map(glyph).collect()
}
