//! Paints the map cell by cell when the sand changes, which leaves little for the shader to do at each pixel.

use anyhow::Result;
use glam::{Vec3, vec2, vec3};
use tabletide_kit::{Canvas, Colour, DataTexture, Primitive, Shader};
use tabletide_rules::Ground;
use tabletide_rules::sandbox::{Sandbox, relief};

use super::contour_labels::ContourLabels;
use super::cover;
use super::map_mode::{ColourRamp, MapMode, aspect_colour};
use super::palette::Palette;
use super::water::{ShoreWaves, paint_water};
use super::watersheds::Watersheds;
use crate::games::sunlight::Sunlight;

/// The greatest distance to a contour that is stored, in cells.
const CONTOUR_REACH: f32 = 2.5;
/// Every fifth contour is this much wider.
const BOLD: f32 = 1.7;
/// Where there is real snow, no summit is painted white. It keeps the colour of this height.
const BARE_ROCK_MM: f32 = 108.0;
const GLASS: Colour = Colour::hex(0x091426);
const GLASS_DOT: Colour = Colour::hex(0x254063);
const DOTS_ACROSS: f32 = 24.0;

/// All that the painted land depends on. It is painted again when any of this changes.
#[derive(Clone, Copy, PartialEq)]
struct CacheKey {
    sand_fingerprint: u64,
    goal_fingerprint: Option<u64>,
    sea_mm: f32,
    contour_mm: f32,
    has_snow: bool,
    watersheds: Option<(u64, f32)>,
    map_mode: MapMode,
    palette_id: usize,
}

pub(super) struct Terrain {
    pub slope_ramp: ColourRamp,
    pub excess_ramp: ColourRamp,
    shader: Shader,
    /// terrain.frag says what each holds.
    map: DataTexture,
    contour_strengths: DataTexture,
    sunlight: Sunlight,
    colours: Vec<Vec3>,
    /// The map without its waves and its rain water.
    land: Vec<[u8; 4]>,
    shore_waves: ShoreWaves,
    labels: ContourLabels,
    watersheds: Watersheds,
    painted: Option<CacheKey>,
}

impl Terrain {
    pub fn new() -> Result<Self> {
        Ok(Self {
            slope_ramp: ColourRamp::of_slope(),
            excess_ramp: ColourRamp::of_excess(),
            shader: Shader::opaque(include_str!("terrain.frag"))?,
            map: DataTexture::linear(),
            contour_strengths: DataTexture::nearest(),
            sunlight: Sunlight::default(),
            colours: Vec::new(),
            land: Vec::new(),
            shore_waves: ShoreWaves::default(),
            labels: ContourLabels::default(),
            watersheds: Watersheds::default(),
            painted: None,
        })
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        game: &Sandbox,
        map_mode: MapMode,
        (palette_id, palette): (usize, &Palette),
        elapsed_s: f32,
    ) {
        let land = &game.land;
        let Some(ground) = &land.ground else { return draw_glass(canvas) };
        if map_mode == MapMode::Watersheds {
            self.watersheds.update(ground, land.sea_mm(), elapsed_s);
        }
        let key = CacheKey {
            sand_fingerprint: ground.fingerprint,
            goal_fingerprint: land.goal.as_ref().map(|goal| goal.ground.fingerprint),
            sea_mm: land.sea_mm(),
            contour_mm: land.contour_mm,
            has_snow: game.nature.snow.is_some(),
            watersheds: self.watersheds.source,
            map_mode,
            palette_id,
        };
        if self.painted.replace(key) != Some(key) {
            let has_sea = map_mode == MapMode::Height && land.goal.is_none();
            // While it is being copied, a landscape shows in the shading and the contours.
            let drawn = land.goal.as_ref().filter(|_| map_mode == MapMode::Height).map_or(ground, |goal| &goal.ground);
            self.sunlight.update(drawn);
            self.choose_colours(game, ground, map_mode, palette);
            self.paint_land(game, drawn, has_sea);
            self.labels.update(ground, land.datum_mm(), land.contour_mm);
            self.shore_waves.update(ground, &self.sunlight.slopes, has_sea.then(|| land.sea_mm()));
        }
        self.map.paint([ground.columns, ground.rows], |texels| {
            texels.copy_from_slice(&self.land);
            self.shore_waves.paint(texels);
            if let Some(snow) = &game.nature.snow {
                cover::paint_snow(texels, snow, &self.sunlight.light);
            }
            if let Some(volcano) = &game.nature.volcano {
                cover::paint_lava(texels, volcano, &self.sunlight.light);
            }
            if land.water.is_wet() {
                paint_water(texels, &land.water, ground);
            }
        });
        self.shader.bind_textures(&self.map, &self.contour_strengths);
        let params = ground.size.recip().extend(2.0 * CONTOUR_REACH * ground.cell().x).extend(0.0);
        canvas.shader_rect(&mut self.shader, ground.size / 2.0, ground.size, Colour::WHITE, params);
        if map_mode == MapMode::Watersheds {
            self.watersheds.draw(canvas, ground);
        }
    }

    pub fn draw_labels(&self, canvas: &mut Canvas, game: &Sandbox) {
        if game.land.ground.is_some() && game.land.goal.is_none() {
            self.labels.draw(canvas, game.tuning.metres_per_mm);
        }
    }

    /// The map as it was last drawn, with a colour for each cell of the ground.
    pub fn texels(&self) -> &[[u8; 4]] {
        self.map.texels()
    }

    fn choose_colours(&mut self, game: &Sandbox, ground: &Ground, map_mode: MapMode, palette: &Palette) {
        let colours = &mut self.colours;
        let slopes = self.sunlight.slopes.iter();
        colours.clear();
        match (&game.land.goal, map_mode) {
            (Some(goal), MapMode::Height) => {
                colours.extend(goal.excess(ground).map(|mm| self.excess_ramp.at(mm / game.tuning.copy_within_mm)))
            }
            (_, MapMode::Slope) => colours.extend(slopes.map(|slope| self.slope_ramp.at(slope.length()))),
            (_, MapMode::Aspect) => colours.extend(slopes.map(|&slope| aspect_colour(slope))),
            (_, MapMode::Watersheds) => colours.extend(self.watersheds.colours(ground, game.land.sea_mm())),
            (None, MapMode::Height) => {
                let sea_mm = game.land.sea_mm();
                let relief = relief(ground.size);
                let snow_line_mm = if game.nature.snow.is_some() { BARE_ROCK_MM * relief } else { f32::INFINITY };
                let ramp = ColourRamp::new([-400.0, 400.0], |mm| palette.colour(mm.min(snow_line_mm), relief));
                let half_cell = ground.cell().x / 2.0;
                let [sea, beach] = [-1.0, 1.0].map(|mm| ramp.at(mm));
                colours.extend(ground.heights.iter().zip(slopes).map(|(height, slope)| {
                    // A cell on the shore has some of each side's colour, or the shore would be a staircase.
                    let level_mm = height - sea_mm;
                    let reach_mm = slope.abs().element_sum() * half_cell;
                    if level_mm.abs() < reach_mm {
                        sea.lerp(beach, 0.5 + 0.5 * level_mm / reach_mm)
                    } else {
                        ramp.at(level_mm)
                    }
                }));
            }
        }
    }

    fn paint_land(&mut self, game: &Sandbox, ground: &Ground, has_sea: bool) {
        let sea_mm = game.land.sea_mm();
        let datum_mm = game.land.datum_mm();
        let cell_mm = ground.cell().x;
        let contour_mm = game.land.contour_mm;
        // Where colours are to be read, shade must not change them much.
        let shading = game.tuning.hill_shading * if has_sea { 1.0 } else { 0.45 };
        let cells = ground.heights.iter().zip(&self.colours).zip(self.sunlight.slopes.iter().zip(&self.sunlight.light));
        self.land.resize(ground.heights.len(), [0; 4]);
        self.contour_strengths.paint([ground.columns, ground.rows], |contour_strengths| {
            for ((texel, [contour_strength, ..]), ((height, colour), (slope, &light))) in
                self.land.iter_mut().zip(contour_strengths).zip(cells)
            {
                let level_mm = height - datum_mm;
                let is_sea = has_sea && *height < sea_mm;
                let tint = if light > 0.0 { vec3(0.62, 0.54, 0.36) } else { vec3(0.66, 0.6, 0.42) };
                let lit = *colour * (1.0 + tint * light * shading * if is_sea { 0.45 } else { 1.0 });
                let (distance, strength) = contour(level_mm, slope.length(), cell_mm, contour_mm);
                *texel = lit.extend(0.5 + distance / (2.0 * CONTOUR_REACH)).to_array().map(DataTexture::byte);
                *contour_strength = DataTexture::byte(strength * if is_sea { 0.55 } else { 1.0 });
            }
        });
    }
}

/// Returns the distance in cells to the nearest contour, and how dark that is. The sign alternates from one contour to
/// the next, so that the distance crosses 0 only on contours.
fn contour(level_mm: f32, slope: f32, cell_mm: f32, every_mm: f32) -> (f32, f32) {
    if every_mm == 0.0 {
        return (CONTOUR_REACH, 0.0);
    }
    let rise_mm = slope.max(0.004) * cell_mm;
    let nearest = (level_mm / every_mm + 0.5_f32.copysign(level_mm)) as i32;
    let width = if nearest % 5 == 0 { BOLD } else { 1.0 } * if nearest % 2 == 0 { 1.0 } else { -1.0 };
    // On level sand a contour would only trace the noise, and on a cliff they would run together.
    let strength = ((slope - 0.012) / 0.04).min(every_mm / rise_mm - 1.8);
    ((level_mm - nearest as f32 * every_mm) / (rise_mm * width), strength)
}

/// Draws a table that has no sand.
fn draw_glass(canvas: &mut Canvas) {
    let size = canvas.size_mm;
    canvas.draw(Primitive::rect(size / 2.0, size, 0.0), GLASS);
    let spacing = size.max_element() / DOTS_ACROSS;
    let dots = (size / spacing).round();
    for index in 0..(dots.x * dots.y) as u32 {
        let place = vec2((index % dots.x as u32) as f32, (index / dots.x as u32) as f32) - (dots - 1.0) / 2.0;
        canvas.draw(Primitive::disc(size / 2.0 + place * spacing, spacing / 28.0), GLASS_DOT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_changes_its_sign_at_each_contour_and_nowhere_else() {
        let sign = |tenths: i32| contour(tenths as f32 / 10.0 + 0.05, 0.5, 2.5, 15.0).0 > 0.0;
        let crossings = Vec::from_iter((-400..400).filter(|&tenths| sign(tenths) != sign(tenths - 1)));
        assert_eq!(crossings, [-300, -150, 0, 150, 300]);
    }
}
