//! The argument of `tabletide serve INPUT`, which replaces the sources of the config's cameras.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tabletide_config::{CameraConfig, Config, SensorConfig};
use tabletide_protocol::Sense;
use tabletide_recording::stored_settings;

use super::kinds::is_path;
use super::simulator::LONG_TABLE_MM;

/// Makes the cameras read a recording or the simulator.
pub(crate) fn use_input(config: &mut Config, input: &str) -> Result<()> {
    let one = |sense: Sense, name: &str| vec![(sense, name.to_owned())];
    let cameras = match input {
        "simulator" | "simulator:uncalibrated" | "simulator:long" if config.indices_of(Sense::Depth).len() > 1 => {
            own_cameras(config, Sense::Depth)
        }
        "simulator" | "simulator:glass" if config.indices_of(Sense::Infrared).len() > 1 => {
            own_cameras(config, Sense::Infrared)
        }
        "simulator" if config.index_of(Sense::Infrared).is_some() => {
            [one(Sense::Depth, "depth"), one(Sense::Infrared, "infrared")].concat()
        }
        "simulator" | "simulator:uncalibrated" => one(Sense::Depth, "depth"),
        "simulator:long" => [one(Sense::Depth, "left"), one(Sense::Depth, "right")].concat(),
        "simulator:glass" => one(Sense::Infrared, "infrared"),
        device if !is_path(device) => bail!(
            "{device:?} is not a recording, and only the config file can name a camera or a command\n  \
             make it the `source` of [depth] or [infrared], and give the file with --config"
        ),
        path => use_recorded_cameras(config, Path::new(path))?,
    };
    if input == "simulator:long" {
        config.table.size_mm.get_or_insert(LONG_TABLE_MM);
    }
    config.use_cameras(&cameras, input)?;
    for camera in config.sensors.iter_mut().filter(|each| each.sensor.sense() != Sense::Touch) {
        camera.source = Some(input.into());
        camera.relative_to = PathBuf::new();
        camera.camera = CameraConfig::default();
    }
    Ok(())
}

/// Gives a config without sensors the one depth camera that is attached.
pub(crate) fn use_only_camera(config: &mut Config) -> Result<()> {
    let camera = SensorConfig::new("depth", tabletide_sensing::Sensor::Depth(Default::default()));
    config.sensors.push(SensorConfig { source: Some(super::capture::listing::only_source(None)?), ..camera });
    Ok(())
}

fn own_cameras(config: &Config, sense: Sense) -> Vec<(Sense, String)> {
    config.sensors[config.indices_of(sense)].iter().map(|each| (sense, each.name.clone())).collect()
}

/// Returns the cameras that a recording has. If the recording holds settings for them, the config gets those.
fn use_recorded_cameras(config: &mut Config, path: &Path) -> Result<Vec<(Sense, String)>> {
    let Some(stored) = stored_settings(path)? else { return tabletide_recording::cameras(path) };
    let settings = config.overlay(&stored);
    let mut cameras = Vec::new();
    for each in settings.sensors.into_iter().filter(|each| each.sensor.sense() != Sense::Touch) {
        cameras.push(SensorConfig { source_has_corners: true, ..SensorConfig::new(&each.name, each.sensor) });
    }
    ensure!(!cameras.is_empty(), "{} has no camera\n  `tabletide replay` serves its touches", path.display());
    let names = cameras.iter().map(|each| (each.sensor.sense(), each.name.clone())).collect();
    config.table = settings.table;
    config.sensors.retain(|each| each.sensor.sense() == Sense::Touch);
    config.sensors.splice(..0, cameras);
    Ok(names)
}
