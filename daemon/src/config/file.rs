//! The config file's keys, and the checks on their values.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use tabletide_input::{Lens, MAX_IMAGE_SIDE};
use tabletide_protocol::MAX_GRID_SIDE;
use tabletide_sensing::{DepthCorners, DepthSettings, ImageCorners, InfraredSettings, Objects, Sensor, TableSettings};
use toml::Spanned;

use super::{Config, SensorConfig, ServerConfig};
use tabletide_toml_file::{TomlFile, number, numbers};

/// With these limits, `status` always fits in one message.
const MAX_TOUCH_SOURCES: usize = 16;
const MAX_NAME_CHARS: usize = 40;
const ANY: std::ops::RangeInclusive<f32> = -100_000.0..=100_000.0;
/// Heights travel as tenths of a millimetre in an `i16`.
const HEIGHT_MM: std::ops::RangeInclusive<f32> = -3000.0..=3000.0;

type Given<T> = Option<Spanned<T>>;
type Points = Vec<Vec<f32>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    table: Option<TableKeys>,
    depth: Option<DepthKeys>,
    infrared: Option<InfraredKeys>,
    touch: Option<TouchKeys>,
    server: Option<ServerKeys>,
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
#[serde(deny_unknown_fields, expecting = "one [depth] section")]
struct DepthKeys {
    name: Given<String>,
    source: Option<String>,
    corners_mm: Given<Points>,
    smoothing_mm: Given<f32>,
    fingertips: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one [infrared] section")]
struct InfraredKeys {
    name: Given<String>,
    source: Option<String>,
    corners_px: Given<Points>,
    image_px: Given<Vec<f32>>,
    objects: Given<String>,
    lens: Given<LensKeys>,
    mask_mm: Given<Vec<Points>>,
    fingertips: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ fx, fy, cx, cy, distortion }")]
struct LensKeys {
    fx: f32,
    fy: f32,
    cx: f32,
    cy: f32,
    distortion: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [touch] section")]
struct TouchKeys {
    sources: Spanned<Vec<TouchEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrackerKeys {
    url: String,
    name: Given<String>,
    corners: Given<Points>,
}

/// A URL, or a table with one. serde's `untagged` would lose both the line and the reason of an error.
struct TouchEntry(TrackerKeys);

impl<'de> Deserialize<'de> for TouchEntry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> serde::de::Visitor<'de> for Either {
            type Value = TrackerKeys;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a URL, or { url, name, corners }")
            }

            fn visit_str<E>(self, url: &str) -> Result<TrackerKeys, E> {
                Ok(TrackerKeys { url: url.into(), name: None, corners: None })
            }

            fn visit_map<M: serde::de::MapAccess<'de>>(self, map: M) -> Result<TrackerKeys, M::Error> {
                TrackerKeys::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [server] section")]
struct ServerKeys {
    listen: Given<String>,
    token_file: Option<String>,
    origins: Given<Vec<String>>,
    #[serde(default)]
    hosts: Vec<String>,
}

pub(super) fn load(path: &Path) -> Result<Config> {
    let (file, folder) = (TomlFile::read(path)?, path.parent().unwrap_or(Path::new("")));
    let keys: Keys = file.parse()?;
    let mut sensors = Vec::new();
    let mut add = |given_name: &Given<String>, default_name: String, source: Option<String>, sensor: Sensor| {
        let name = file.check_if_given("name", given_name, |text| name(text))?.unwrap_or(default_name);
        if sensors.iter().any(|other: &SensorConfig| other.name == name) {
            bail!("{}: two sensors are named {name:?}\n  give one of them another `name`", path.display());
        }
        sensors.push(SensorConfig { name, source, relative_to: folder.into(), sensor });
        Ok(())
    };
    if let Some(keys) = keys.depth {
        add(&keys.name, "depth".into(), keys.source.clone(), Sensor::Depth(depth(&file, &keys)?))?;
    }
    if let Some(keys) = keys.infrared {
        add(&keys.name, "infrared".into(), keys.source.clone(), Sensor::Infrared(infrared(&file, &keys)?))?;
    }
    if let Some(TouchKeys { sources }) = keys.touch {
        if sources.get_ref().len() > MAX_TOUCH_SOURCES {
            return Err(file.error(&sources.span(), format!("touch.sources: the limit is {MAX_TOUCH_SOURCES} sources")));
        }
        for (number, TouchEntry(keys)) in (1..).zip(sources.into_inner()) {
            let corners = file.check_if_given("touch.sources.corners", &keys.corners, |points| {
                Ok(ImageCorners::new(corners(points)?)?)
            })?;
            let default_name = if number == 1 { "touch".into() } else { format!("touch{number}") };
            add(&keys.name, default_name, Some(keys.url), Sensor::Touch(corners))?;
        }
    }
    if keys.table.is_none() && sensors.iter().any(|each| each.sensor.is_calibrated()) {
        bail!(
            "{}: the key `table.size_mm` is missing\n  add a [table] section with size_mm = [width, height]",
            path.display()
        );
    }
    Ok(Config {
        table: keys.table.map(|keys| table(&file, &keys)).transpose()?.unwrap_or_default(),
        server: keys.server.map(|keys| server(&file, keys, folder)).transpose()?.unwrap_or_default(),
        sensors,
    })
}

fn table(file: &TomlFile, keys: &TableKeys) -> Result<TableSettings> {
    let floor_mm = file.check_if_given("table.floor_mm", &keys.floor_mm, |&mm| number(mm, HEIGHT_MM))?;
    let range = file.check_if_given("table.height_range_mm", &keys.height_range_mm, |pair| {
        let [lowest, highest] = numbers(pair, HEIGHT_MM)?;
        ensure!(lowest < highest, "the lowest height must come first");
        Ok([lowest, highest])
    })?;
    Ok(TableSettings {
        size_mm: Some(file.check("table.size_mm", &keys.size_mm, |pair| numbers(pair, 10.0..=20_000.0))?),
        grid: file.check_if_given("table.grid", &keys.grid, |pair| counts(pair, MAX_GRID_SIDE))?,
        height_range_mm: range.unwrap_or(TableSettings::default().height_range_mm),
        floor_mm,
    })
}

fn depth(file: &TomlFile, keys: &DepthKeys) -> Result<DepthSettings> {
    let default = DepthSettings::default();
    let smoothing_mm = file.check_if_given("depth.smoothing_mm", &keys.smoothing_mm, |&mm| number(mm, 0.0..=30.0))?;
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
    let lens = file.check_if_given("infrared.lens", &keys.lens, |lens| {
        let ([fx, fy], [cx, cy]) = (numbers(&[lens.fx, lens.fy], super::FOCAL_PX)?, numbers(&[lens.cx, lens.cy], ANY)?);
        Ok(Lens { fx, fy, cx, cy, distortion: numbers(&lens.distortion, super::DISTORTION)? })
    })?;
    Ok(InfraredSettings {
        corners: file.check_if_given("infrared.corners_px", &keys.corners_px, |points| {
            Ok(ImageCorners::new(corners(points)?)?)
        })?,
        image_px: file
            .check_if_given("infrared.image_px", &keys.image_px, |pair| counts(pair, MAX_IMAGE_SIDE as u32))?,
        objects: objects.unwrap_or(default.objects),
        lens,
        mask_mm: mask_mm.unwrap_or_default(),
        fingertips: keys.fingertips.unwrap_or(default.fingertips),
    })
}

fn server(file: &TomlFile, keys: ServerKeys, folder: &Path) -> Result<ServerConfig> {
    let origin = |text: &String| {
        let origin = text.trim_end_matches('/');
        let is_whole = origin == "null" || origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
        ensure!(is_whole, "{text:?} is not a whole origin, such as \"http://localhost:5173\"");
        Ok(origin.to_lowercase())
    };
    Ok(ServerConfig {
        listen: file
            .check_if_given("server.listen", &keys.listen, |text| address(text))?
            .unwrap_or(ServerConfig::default().listen),
        token_file: keys.token_file.map(|path| folder.join(path)),
        origins: file
            .check_if_given("server.origins", &keys.origins, |all| all.iter().map(origin).collect())?
            .unwrap_or_default(),
        hosts: keys.hosts,
    })
}

/// An address and a port. Of those that a name such as `localhost` has, IPv4 is preferred, as trackers do.
pub(crate) fn address(text: &str) -> Result<SocketAddr> {
    let found = text.trim().to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| anyhow!("{text:?} is not an address with a port, such as \"127.0.0.1:7878\""))
}

fn name(text: &str) -> Result<String> {
    let is_plain = (1..=MAX_NAME_CHARS).contains(&text.chars().count()) && !text.contains(char::is_control);
    ensure!(is_plain, "a name has from 1 to {MAX_NAME_CHARS} characters, on one line");
    Ok(text.into())
}

fn counts(pair: &[f32], most: u32) -> Result<[u32; 2]> {
    let pair: [f32; 2] = numbers(pair, 1.0..=most as f32)?;
    ensure!(pair.iter().all(|count| count.fract() == 0.0), "both numbers must be whole");
    Ok(pair.map(|count| count as u32))
}

fn corners<const N: usize>(points: &Points) -> Result<[[f32; N]; 4]> {
    let checked: Vec<[f32; N]> = points.iter().map(|point| numbers(point, ANY)).collect::<Result<_>>()?;
    checked.try_into().map_err(|_| anyhow!("expected 4 corners, but found {}", points.len()))
}
