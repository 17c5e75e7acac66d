//! The config file's keys, and the checks on their values.

use std::path::Path;

use crate::sections::Sections;
use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use tabletide_engine::Settings;
use tabletide_files::{Given, TomlFile, counts, numbers};
use tabletide_input::{FOCAL_PX, MAX_IMAGE_SIDE, one_line, png};
use tabletide_protocol::{MAX_GRID_SIDE, Sense};
use tabletide_sensing::{DepthCorners, DepthSettings, ImageCorners, InfraredSettings, Objects, Sensor, TableSettings};
use toml::Spanned;

use crate::camera::{CameraConfig, PIXEL_FORMATS};
use crate::config::{Config, MAX_KEPT_MB, References, SensorConfig};
use crate::projector::ProjectorKeys;
use crate::server::{ServerKeys, server};
use crate::touch::{OutKeys, TouchKeys};
use crate::values::{ANY, LensKeys, Points, SIZE_MM, corners};

/// With this limit, `status` always fits in one message.
const MAX_NAME_CHARS: usize = 40;
/// Heights travel as tenths of a millimetre in an `i16`.
const HEIGHT_MM: std::ops::RangeInclusive<f32> = -3000.0..=3000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    table: Option<TableKeys>,
    projector: Option<ProjectorKeys>,
    #[serde(default)]
    depth: Sections<DepthKeys>,
    #[serde(default)]
    infrared: Sections<InfraredKeys>,
    touch: Option<TouchKeys>,
    tuio_out: Option<OutKeys>,
    server: Option<ServerKeys>,
    recording: Option<RecordingKeys>,
    simulator: Option<SimulatorKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [simulator] section")]
struct SimulatorKeys {
    size_mm: Given<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [recording] section")]
struct RecordingKeys {
    keep_last_mb: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [table] section")]
struct TableKeys {
    size_mm: Spanned<Vec<f32>>,
    grid: Given<Vec<f32>>,
    height_range_mm: Given<Vec<f32>>,
    floor_mm: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [depth] section")]
struct DepthKeys {
    name: Given<String>,
    source: Option<String>,
    mode: Given<String>,
    serial: Given<String>,
    preset: Given<String>,
    emitter: Option<bool>,
    corners_mm: Given<Points>,
    walls_mm: Given<Points>,
    smoothing_mm: Given<f32>,
    fingertips: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [infrared] section")]
struct InfraredKeys {
    name: Given<String>,
    source: Option<String>,
    mode: Given<String>,
    serial: Given<String>,
    preset: Given<String>,
    emitter: Option<bool>,
    format: Given<String>,
    exposure: Option<i32>,
    gain: Option<i32>,
    corners_px: Given<Points>,
    image_px: Given<Vec<f32>>,
    objects: Given<String>,
    lens: Given<LensKeys>,
    background: Option<String>,
    sees_projector: Option<bool>,
    mask_mm: Given<Vec<Points>>,
    fingertips: Option<bool>,
}

/// `path` is where the file is, since its relative paths start there.
pub fn parse(file: &TomlFile, path: &Path) -> Result<Config> {
    let mut config = parse_overlay(file, path, &Settings::default())?;
    config.fix_size_if_shared();
    Ok(config)
}

/// Parses a config that is to be laid over `base`. If it has no [table] section, its other keys are checked against the
/// table of `base`.
pub fn parse_overlay(file: &TomlFile, path: &Path, base: &Settings) -> Result<Config> {
    let keys: Keys = file.parse()?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let references = references(file, &keys, folder)?;
    let has_table = keys.table.is_some();
    let mut config = Config { references, path: Some(path.into()), ..config(file, keys, folder, base)? };
    if !has_table {
        config.references.calibrated_size_mm = config.table.clip_from_table.and(config.table.size_mm);
        config.table = TableSettings { clip_from_table: config.table.clip_from_table, ..TableSettings::default() };
    }
    Ok(config)
}

fn references(file: &TomlFile, keys: &Keys, folder: &Path) -> Result<References> {
    // The walls are in the space of the first camera that has corners.
    let walls = keys.depth.0.iter().find(|keys| keys.corners_mm.is_some()).or(keys.depth.0.first());
    let walls = walls.and_then(|keys| keys.walls_mm.clone());
    // A table works without its background, so a missing image must not stop the daemon.
    let read = |name: &String| {
        let warn = |error| tracing::warn!("{}; the first frame stands in for it", one_line(&format!("{error:#}")));
        png::read_infrared(&folder.join(name)).map_err(warn).ok()
    };
    Ok(References {
        walls: file.check_if_given("depth.walls_mm", &walls, |points| Ok(DepthCorners::new(corners(points)?)?))?,
        backgrounds: keys
            .infrared
            .0
            .iter()
            .map(|keys| keys.background.as_ref().and_then(read).map(Into::into))
            .collect(),
        sees_projector: keys.infrared.0.iter().map(|keys| keys.sees_projector == Some(true)).min().unwrap_or(false),
        is_pinned: keys.projector.as_ref().is_some_and(|keys| keys.self_calibration == Some(false)),
        calibrated_size_mm: keys.projector.as_ref().map(|keys| keys.calibrated_size_mm(file)).transpose()?.flatten(),
    })
}

/// Reads the settings that a recording holds. They are not trusted, so no address or file that they name is looked up.
pub fn parse_settings(text: String) -> Result<Settings> {
    let file = &TomlFile::of_text("its settings".into(), text);
    let keys = Keys { tuio_out: None, server: None, recording: None, ..file.parse()? };
    let settings = config(file, keys, Path::new(""), &Settings::default())?.settings();
    ensure!(!settings.sensors.is_empty(), "its settings name no sensor");
    Ok(settings)
}

fn config(file: &TomlFile, keys: Keys, folder: &Path, base: &Settings) -> Result<Config> {
    let mut table = keys.table.map(|keys| table(file, &keys)).transpose()?.unwrap_or(base.table);
    let mut sensors = Vec::new();
    let mut add = |given_name: &Given<String>, default_name: &str, source: &Option<String>, sensor, camera| {
        let name = file.check_if_given("name", given_name, |text| name(text))?.unwrap_or(default_name.into());
        if sensors.iter().any(|other: &SensorConfig| other.name == name) {
            bail!("{}: two sensors are named {name:?}\n  give one of them another `name`", file.name());
        }
        sensors.push(SensorConfig {
            source: source.clone(),
            camera,
            relative_to: folder.into(),
            ..SensorConfig::new(&name, sensor)
        });
        Ok(())
    };
    let mut depth_corners = None;
    for (number, keys) in (1..).zip(keys.depth.0) {
        let camera = CameraConfig::read(file, &keys.mode, &keys.serial, &keys.preset, keys.emitter)?;
        let settings = depth(file, &keys)?;
        depth_corners = depth_corners.or(settings.corners);
        add(&keys.name, &numbered("depth", number), &keys.source, Sensor::Depth(settings), camera)?;
    }
    for (number, keys) in (1..).zip(keys.infrared.0) {
        let camera = CameraConfig {
            format: keys.format.as_ref().map(|typed| file.one_of("format", typed, PIXEL_FORMATS)).transpose()?,
            exposure: keys.exposure,
            gain: keys.gain,
            ..CameraConfig::read(file, &keys.mode, &keys.serial, &keys.preset, keys.emitter)?
        };
        add(&keys.name, &numbered("infrared", number), &keys.source, Sensor::Infrared(infrared(file, &keys)?), camera)?;
    }
    let trackers = keys.touch.map(|keys| keys.trackers(file, table.size_mm)).transpose()?.unwrap_or_default();
    for (number, (keys, settings)) in (1..).zip(&trackers) {
        add(
            &keys.name,
            &numbered("touch", number),
            &Some(keys.url.clone()),
            Sensor::Touch(*settings),
            CameraConfig::default(),
        )?;
    }
    check_fused_names(file, &sensors)?;
    if table.size_mm.is_none() && sensors.iter().any(|each| each.sensor.is_calibrated()) {
        bail!(
            "{}: the key `table.size_mm` is missing\n  add a [table] section with size_mm = [width, height]",
            file.name()
        );
    }
    let depth_corners = depth_corners.or(base.depth_corners());
    table.clip_from_table =
        keys.projector.map(|keys| keys.matrix(file, table.size_mm, depth_corners)).transpose()?.flatten();
    let simulated_size_mm = keys.simulator.and_then(|keys| keys.size_mm);
    let urls: Vec<&str> = trackers.iter().map(|(keys, _)| keys.url.as_str()).collect();
    let keep_last_mb = keys.recording.and_then(|keys| keys.keep_last_mb);
    Ok(Config {
        table,
        keep_last_mb: file
            .number_if_given("recording.keep_last_mb", &keep_last_mb, 0.0..=MAX_KEPT_MB)?
            .unwrap_or_default(),
        tuio_out: keys.tuio_out.map(|keys| keys.targets(file, &urls)).transpose()?.unwrap_or_default(),
        server: keys.server.map(|keys| server(file, keys, folder)).transpose()?.unwrap_or_default(),
        simulated_size_mm: file
            .check_if_given("simulator.size_mm", &simulated_size_mm, |pair| numbers(pair, SIZE_MM))?,
        sensors,
        ..Config::default()
    })
}

fn table(file: &TomlFile, keys: &TableKeys) -> Result<TableSettings> {
    let floor_mm = file.number_if_given("table.floor_mm", &keys.floor_mm, HEIGHT_MM)?;
    let range = file.check_if_given("table.height_range_mm", &keys.height_range_mm, |pair| {
        let [lowest, highest] = numbers(pair, HEIGHT_MM)?;
        ensure!(lowest < highest, "the lowest height must come first");
        Ok([lowest, highest])
    })?;
    Ok(TableSettings {
        size_mm: Some(file.check("table.size_mm", &keys.size_mm, |pair| numbers(pair, SIZE_MM))?),
        grid: file.check_if_given("table.grid", &keys.grid, |pair| counts(pair, 1..=MAX_GRID_SIDE))?,
        height_range_mm: range.unwrap_or(TableSettings::default().height_range_mm),
        floor_mm,
        clip_from_table: None,
    })
}

fn depth(file: &TomlFile, keys: &DepthKeys) -> Result<DepthSettings> {
    let default = DepthSettings::default();
    let smoothing_mm = file.number_if_given("depth.smoothing_mm", &keys.smoothing_mm, 0.0..=30.0)?;
    Ok(DepthSettings {
        corners: file
            .check_if_given("depth.corners_mm", &keys.corners_mm, |points| Ok(DepthCorners::new(corners(points)?)?))?,
        smoothing_mm: smoothing_mm.unwrap_or(default.smoothing_mm),
        fingertips: keys.fingertips.unwrap_or(default.fingertips),
    })
}

fn infrared(file: &TomlFile, keys: &InfraredKeys) -> Result<InfraredSettings> {
    let default = InfraredSettings::default();
    let objects =
        file.check_if_given("infrared.objects", &keys.objects, |word| match word.to_lowercase().as_str() {
            "bright" => Ok(Objects::Bright),
            "dark" => Ok(Objects::Dark),
            _ => bail!("{word:?} is neither \"bright\" nor \"dark\""),
        })?;
    let polygon = |points: &Points| {
        ensure!((3..=64).contains(&points.len()), "a polygon needs from 3 to 64 points, not {}", points.len());
        points.iter().map(|point| numbers(point, ANY)).collect()
    };
    let mask_mm = file.check_if_given("infrared.mask_mm", &keys.mask_mm, |polygons| {
        ensure!(polygons.len() <= 64, "the limit is 64 polygons");
        polygons.iter().map(polygon).collect()
    })?;
    let lens = file.check_if_given("infrared.lens", &keys.lens, |keys| keys.lens(FOCAL_PX))?;
    Ok(InfraredSettings {
        corners: file.check_if_given("infrared.corners_px", &keys.corners_px, |points| {
            Ok(ImageCorners::new(corners(points)?)?)
        })?,
        image_px: file
            .check_if_given("infrared.image_px", &keys.image_px, |pair| counts(pair, 1..=MAX_IMAGE_SIDE as u32))?,
        objects: objects.unwrap_or(default.objects),
        lens,
        mask_mm: mask_mm.unwrap_or_default(),
        fingertips: keys.fingertips.unwrap_or(default.fingertips),
    })
}

fn name(text: &str) -> Result<String> {
    let is_plain = (1..=MAX_NAME_CHARS).contains(&text.chars().count()) && !text.contains(char::is_control);
    ensure!(is_plain, "a name has from 1 to {MAX_NAME_CHARS} characters, on one line");
    Ok(text.into())
}

/// The default name of a kind's first source is the kind's own. The second has a 2 after that.
fn numbered(kind: &str, number: usize) -> String {
    if number == 1 { kind.into() } else { format!("{kind}{number}") }
}

/// Several cameras send their shapes under the name of their kind, which no other sensor may then have.
fn check_fused_names(file: &TomlFile, sensors: &[SensorConfig]) -> Result<()> {
    for (sense, name) in [(Sense::Depth, "depth"), (Sense::Infrared, "infrared")] {
        let (own, others): (Vec<_>, Vec<_>) = sensors.iter().partition(|each| each.sensor.sense() == sense);
        ensure!(
            own.len() < 2 || others.iter().all(|other| other.name != name),
            "{}: the {name} cameras together are named {name:?}, and so is another sensor\n  give that another `name`",
            file.name()
        );
    }
    Ok(())
}
