//! Writes the engine's settings as a config file.

use tabletide_engine::{NamedSensor, Settings};
use tabletide_input::Lens;
use tabletide_sensing::{DepthSettings, InfraredSettings, Objects, Sensor, TableSettings, Timeouts, TouchSettings};

/// Reading the text back gives the same bits. Defaults are spelt out, because a later version may have other defaults.
pub fn settings_toml(settings: &Settings) -> String {
    let mut sections = Vec::from_iter(table(&settings.table));
    let mut trackers = Vec::new();
    for (index, NamedSensor { name, sensor }) in settings.sensors.iter().enumerate() {
        let name = Some(format!("name = {}", toml::Value::from(name.as_str())));
        let heading = |kind: &str| if settings.fused_with(index).len() > 1 { format!("[{kind}]") } else { kind.into() };
        match sensor {
            Sensor::Depth(settings) => {
                sections.push(section(&heading("depth"), [name].into_iter().chain(depth(settings))))
            }
            Sensor::Infrared(settings) => {
                sections.push(section(&heading("infrared"), [name].into_iter().chain(infrared(settings))));
            }
            Sensor::Touch(settings) => trackers.push((name, settings)),
        }
    }
    sections.extend(touch(&trackers));
    if let Some(rows) = settings.table.clip_from_table {
        sections.push(section("projector", [key("clip_from_table", Some(rows))]));
    }
    sections.join("\n")
}

/// `None` for a key that is left out.
type Line = Option<String>;

/// Rust prints numbers, booleans and lists of them just as TOML reads them.
fn key(name: &str, value: Option<impl std::fmt::Debug>) -> Line {
    value.map(|value| format!("{name} = {value:?}"))
}

fn section(name: &str, lines: impl IntoIterator<Item = Line>) -> String {
    lines.into_iter().flatten().fold(format!("[{name}]\n"), |text, line| text + &line + "\n")
}

fn table(
    &TableSettings { size_mm, grid, height_range_mm, floor_mm, clip_from_table: _ }: &TableSettings,
) -> Option<String> {
    let size = key("size_mm", Some(size_mm?));
    let range = key("height_range_mm", Some(height_range_mm));
    Some(section("table", [size, key("grid", grid), range, key("floor_mm", floor_mm)]))
}

fn depth(&DepthSettings { corners, smoothing_mm, fingertips }: &DepthSettings) -> [Line; 3] {
    [
        key("corners_mm", corners.map(|corners| corners.given_mm())),
        key("smoothing_mm", Some(smoothing_mm)),
        key("fingertips", Some(fingertips)),
    ]
}

fn infrared(
    InfraredSettings { corners, image_px, objects, lens, mask_mm, fingertips }: &InfraredSettings,
) -> [Line; 6] {
    [
        key("corners_px", corners.map(|corners| corners.given())),
        key("image_px", *image_px),
        key("objects", Some(if *objects == Objects::Bright { "bright" } else { "dark" })),
        lens.map(lens_line),
        key("mask_mm", Some(mask_mm)),
        key("fingertips", Some(fingertips)),
    ]
}

fn lens_line(Lens { fx, fy, cx, cy, distortion }: Lens) -> String {
    format!("lens = {{ fx = {fx:?}, fy = {fy:?}, cx = {cx:?}, cy = {cy:?}, distortion = {distortion:?} }}")
}

fn touch(trackers: &[(Line, &TouchSettings)]) -> Option<String> {
    let Timeouts { finger_s, blob_s, object_s } = trackers.first()?.1.timeouts;
    let timeouts = format!("timeout_s = {{ finger = {finger_s:?}, blob = {blob_s:?}, object = {object_s:?} }}");
    let entry = |(name, settings): &(Line, &TouchSettings)| {
        let TouchSettings { corners, lens, flips_x, flips_y, quarter_turns, region_mm, timeouts: _ } = **settings;
        let keys = [
            key("url", Some("")),
            name.clone(),
            key("corners", corners.map(|corners| corners.given())),
            lens.map(lens_line),
            key("flip", Some(["", "x", "y", "xy"][usize::from(flips_x) + 2 * usize::from(flips_y)])),
            key("rotation", Some(90 * u32::from(quarter_turns))),
            key("region_mm", region_mm),
        ];
        format!("  {{ {} }},\n", keys.into_iter().flatten().collect::<Vec<_>>().join(", "))
    };
    let sources = format!("sources = [\n{}]", trackers.iter().map(entry).collect::<String>());
    Some(section("touch", [Some(timeouts), Some(sources)]))
}
