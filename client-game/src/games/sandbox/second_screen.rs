//! Encodes the sand for the second screen. phones/pages/sandbox/screen.js reads it.

use serde_json::json;
use tabletide_kit::tr;
use tabletide_rules::sandbox::Sandbox;

const SECTION_SAMPLES: u16 = 200;

/// `texels` are the map's colours. It is empty without sand.
pub(super) fn scene(game: &Sandbox, texels: &[[u8; 4]]) -> Vec<u8> {
    let land = &game.land;
    let Some(ground) = land.ground.as_ref().filter(|ground| ground.heights.len() == texels.len()) else {
        return Vec::new();
    };
    let datum_mm = land.datum_mm();
    let [lowest, highest] =
        [f32::min, f32::max].map(|pick| ground.heights.iter().copied().fold(ground.mean, pick) - datum_mm);
    let section = game.section.map(|section| {
        let samples =
            (0..SECTION_SAMPLES).map(|index| section.sample(land, f32::from(index) / f32::from(SECTION_SAMPLES - 1)));
        json!({ "ends": section.ends.map(|end| end.to_array()), "samples": Vec::from_iter(samples) })
    });
    let header = json!({
        "title": game.lesson().map_or("", |lesson| tr(&lesson.title)),
        "prompt": game.lesson().map_or("", |lesson| tr(&lesson.prompt)),
        "size_mm": ground.size.to_array(),
        "columns": ground.columns,
        "rows": ground.rows,
        "lowest_mm": lowest,
        "highest_mm": highest,
        "sea_mm": land.sea_rise_mm,
        "contour_mm": land.contour_mm,
        "metres_per_mm": game.tuning.metres_per_mm,
        "section": section,
    })
    .to_string();
    let mut bytes = [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat();
    for (height, depth) in ground.heights.iter().zip(land.water.depths().flatten()) {
        bytes.extend(((10.0 * (height + depth - datum_mm).max(land.sea_rise_mm)) as i16).to_le_bytes());
    }
    bytes.extend(texels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]));
    bytes
}
