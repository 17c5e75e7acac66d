//! Colours by height: the built-in maps, and `.cpt` files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use tabletide_files::read_small_text;
use tabletide_kit::Colour;
use tabletide_maps::{ColourMap, Stop};

/// A map of no known scale is stretched over these heights above the sea, in a box of the usual size.
const REACH_MM: [f32; 2] = [-90.0, 125.0];

/// The built-in maps: millimetres above the sea in a box of the usual size, and their colours.
#[rustfmt::skip]
const BUILT_IN: [(&str, &[(i16, u32)]); 4] = [
    ("atlas", &[
        (-120, 0x0a215c), (-55, 0x1254a3), (-18, 0x219ecc), (0, 0x80ded6), (0, 0xf2e0a8), (5, 0xf2e0a8), (14, 0x8fc461),
        (38, 0x3d944f), (60, 0xb8bf54), (80, 0xe8a84d), (102, 0xb35c3d), (115, 0x8c6e70), (124, 0xf7faff),
    ]),
    // Higher is always lighter, and the hues run from blue to yellow, which red-green blindness leaves apart.
    ("colour-blind", &[
        (-110, 0x061543), (-40, 0x123a8f), (0, 0x2563c9), (0, 0x7d7868), (30, 0xa8935a), (62, 0xd8b447), (95, 0xf7df6e),
        (125, 0xffffff),
    ]),
    ("mars", &[
        (-110, 0x1c0f1e), (-40, 0x47222e), (0, 0x70302a), (25, 0xb04a26), (60, 0xdd8444), (100, 0xf0c08a), (125, 0xfff1e0),
    ]),
    ("glacier", &[
        (-110, 0x031026), (-30, 0x0a4a6e), (0, 0x2fa3b5), (0, 0x56606e), (14, 0x7b8794), (30, 0x9fc8e6), (70, 0xd5ebfa),
        (120, 0xffffff),
    ]),
];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Palette {
    pub name: String,
    /// The levels of the stops are millimetres above the sea.
    stops: Vec<Stop>,
    /// Whether the levels stay the same in a smaller box.
    is_true_to_scale: bool,
}

impl Palette {
    pub fn built_in() -> [Self; 4] {
        BUILT_IN.map(|(name, colours)| Self::of(name, colours))
    }

    pub fn of(name: &str, colours: &[(i16, u32)]) -> Self {
        let stops =
            colours.iter().map(|&(level, rgb)| Stop { level: level.into(), rgb: Colour::hex(rgb).0.truncate().into() });
        Self { name: name.into(), stops: stops.collect(), is_true_to_scale: false }
    }

    /// Finds a built-in map by its name, or reads a file, whose path starts from `folder`.
    pub fn find(name: &Path, folder: &Path) -> Result<Self> {
        if let Some(known) =
            Self::built_in().into_iter().find(|known| name.as_os_str().eq_ignore_ascii_case(&known.name))
        {
            return Ok(known);
        }
        let path = folder.join(name);
        let names = BUILT_IN.map(|(name, _)| name).join(", ");
        ensure!(path.is_file(), "there is no colour map {path:?}\n  name a .cpt file, or one of {names}");
        let map =
            ColourMap::parse(&read_small_text(&path)?).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self::fitted(display_name(&path), map))
    }

    /// Scales a file's levels to millimetres. In a map that has colours on both sides of zero, zero is the sea's level.
    fn fitted(name: String, ColourMap { mut stops, is_in_centimetres }: ColourMap) -> Self {
        let low = stops[0].level;
        let high = stops[stops.len() - 1].level;
        for Stop { level, .. } in &mut stops {
            *level = match (is_in_centimetres, low < 0.0 && high > 0.0) {
                (true, _) => 10.0 * *level,
                (false, true) if *level < 0.0 => *level / low * REACH_MM[0],
                (false, true) => *level / high * REACH_MM[1],
                (false, false) => REACH_MM[0] + (*level - low) / (high - low) * (REACH_MM[1] - REACH_MM[0]),
            };
        }
        Self { name, stops, is_true_to_scale: is_in_centimetres }
    }

    /// `relief` is the height of this box's hills, as a multiple of those in a box of the usual size.
    pub fn colour(&self, level: f32, relief: f32) -> Vec3 {
        let level = if self.is_true_to_scale { level } else { level / relief };
        let next = self.stops.partition_point(|stop| stop.level <= level);
        let [below, above] = [next.saturating_sub(1), next.min(self.stops.len() - 1)].map(|index| self.stops[index]);
        let share = if above.level > below.level { (level - below.level) / (above.level - below.level) } else { 0.0 };
        Vec3::from(below.rgb).lerp(above.rgb.into(), share)
    }
}

/// The name under which a file is shown on the table.
pub(crate) fn display_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace(|each: char| each.is_control() || each == '_', " ")
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn read(text: &str) -> Palette {
        Palette::fitted(String::new(), ColourMap::parse(text).unwrap())
    }

    #[test]
    fn zero_in_a_file_is_the_shore_and_a_sandboxs_file_is_in_centimetres() {
        let globe = read("-8000 black 0 blue\n0 green 3000 white");
        let colours = [-90.0, -0.01, 0.0, 125.0, 999.0].map(|mm| globe.colour(mm, 1.0).round());
        assert_eq!(colours, [Vec3::ZERO, Vec3::Z, Vec3::Y, Vec3::ONE, Vec3::ONE]);
        assert_eq!(read("-10 0 0 0\n10 255 255 255").colour(50.0, 0.5), Vec3::splat(0.75));
    }

    #[test]
    fn the_colour_blind_map_gets_lighter_with_height_for_each_kind_of_cone() {
        let palette = Palette::find(Path::new("Colour-Blind"), Path::new("")).unwrap();
        // How much the long and the middle cones take of linear red, green and blue. Either alone gives lightness.
        for cone in [vec3(0.31, 0.64, 0.05), vec3(0.16, 0.76, 0.09)] {
            let lightness =
                Vec::from_iter((-22..=25).map(|step| palette.colour(5.0 * step as f32, 1.0).powf(2.2).dot(cone)));
            assert!(lightness.is_sorted_by(|low, high| low < high), "{lightness:?}");
        }
    }
}
