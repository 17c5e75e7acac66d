//! Lets all that is bright bleed into its surroundings.

use anyhow::Result;
use glam::Vec2;
use tabletide_kit::{Canvas, Colour, Layer, Shader};

/// For each blur: how many times smaller its layer is than the screen, and the offset of its samples, in pixels of the
/// layer before.
const BLURS: [(f32, f32); 4] = [(3.0, 0.75), (6.0, 1.0), (6.0, 1.5), (12.0, 2.5)];
const THRESHOLD: f32 = 0.36;
/// Which blurs are added to the picture, and how strongly.
const HALOS: [(usize, f32); 2] = [(2, 0.55), (4, 0.6)];

pub(super) struct Bloom {
    shader: Shader,
    /// The screen, and then each blur.
    layers: [Layer; BLURS.len() + 1],
}

impl Bloom {
    pub fn new() -> Result<Self> {
        Ok(Self { shader: Shader::new(include_str!("bloom.frag"))?, layers: Default::default() })
    }

    /// `read` and `lit` are rectangles, each a centre and a size. `read` must reach well beyond `lit`, because a layer
    /// keeps what is not painted over.
    pub fn draw(&mut self, canvas: &Canvas, read: [Vec2; 2], lit: [Vec2; 2]) {
        self.layers[0].copy_screen();
        for (index, (downscale, aside)) in BLURS.into_iter().enumerate() {
            let [last, next, ..] = &mut self.layers[index..] else { continue };
            let params = (last.pixel() * aside).extend(if index == 0 { THRESHOLD } else { 0.0 }).extend(0.0);
            next.paint(downscale, || canvas.draw_layer(&mut self.shader, last, read, Colour::WHITE, params));
        }
        for (layer, strength) in HALOS.map(|(index, strength)| (&self.layers[index], strength)) {
            canvas.draw_layer(
                &mut self.shader,
                layer,
                lit,
                Colour::WHITE.additive(strength),
                layer.pixel().extend(0.0).extend(0.0),
            );
        }
    }
}
