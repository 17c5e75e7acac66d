//! The system's fonts, for the characters that Inter lacks. They are listed when the first such character comes.

use ab_glyph::FontRef;
use fontdb::{Database, FaceInfo, Style};

/// A glyph of a cluster. Its offset is in the font's units, with y up.
pub(super) struct ShapedGlyph {
    pub id: u16,
    pub offset: [i32; 2],
    /// An accent does not move the pen.
    pub advances: bool,
}

#[derive(Default)]
pub(super) struct SystemFonts(Option<Database>);

/// `None` if the font lacks a part of the cluster.
pub(super) fn shape(font: &[u8], index: u32, cluster: &str) -> Option<Vec<ShapedGlyph>> {
    let face = rustybuzz::Face::from_slice(font, index)?;
    let mut text = rustybuzz::UnicodeBuffer::new();
    text.push_str(cluster);
    let shaped = rustybuzz::shape(&face, &[], text);
    let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, at)| {
        let id = u16::try_from(glyph.glyph_id).ok().filter(|&id| id != 0)?;
        Some(ShapedGlyph { id, offset: [at.x_offset, at.y_offset], advances: at.x_advance != 0 })
    });
    glyphs.collect()
}

impl SystemFonts {
    /// Calls `draw` with the best font that has the whole cluster.
    pub fn with_font<T>(&mut self, cluster: &str, mut draw: impl FnMut(&FontRef, &[ShapedGlyph]) -> T) -> Option<T> {
        let fonts = self.0.get_or_insert_with(|| {
            let mut fonts = Database::new();
            fonts.load_system_fonts();
            fonts
        });
        // That font of macOS has a box for every character.
        let mut faces = Vec::from_iter(fonts.faces().filter(|face| !face.post_script_name.contains("LastResort")));
        faces.sort_by_key(|face| rank(face));
        faces.into_iter().find_map(|face| {
            fonts.with_face_data(face.id, |data, index| {
                let shaped = shape(data, index, cluster)?;
                Some(draw(&FontRef::try_from_slice_and_index(data, index).ok()?, &shaped))
            })?
        })
    }
}

/// Emoji in colour come first, and then what looks most like Inter.
fn rank(face: &FaceInfo) -> impl Ord {
    let lacks = |word| !face.post_script_name.contains(word);
    (lacks("Emoji"), face.style != Style::Normal, face.monospaced, lacks("Sans"), face.weight.0.abs_diff(600))
}

#[test]
#[ignore = "needs fonts for Chinese and for emoji"]
fn chinese_japanese_and_emoji_of_several_parts_each_find_one_glyph_that_can_be_drawn() {
    use ab_glyph::{Font, GlyphId};

    let mut fonts = SystemFonts::default();
    for cluster in ["李", "さ", "ク", "😀", "👍🏽", "🇯🇵", "❤\u{fe0f}", "👩\u{200d}🚀"] {
        let drawn = fonts.with_font(cluster, |face, shaped| {
            let is_drawn = |id| face.outline(id).is_some() || face.glyph_raster_image2(id, 99).is_some();
            shaped.iter().filter(|glyph| is_drawn(GlyphId(glyph.id))).count()
        });
        assert_eq!(drawn, Some(1), "{cluster}");
    }
}
