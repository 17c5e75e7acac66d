//! Works out where each of several depth cameras is, from the sand that they share.

use anyhow::{Context, Result, anyhow, ensure};
use glam::Affine3A;
use tabletide_calibration::{DetectedSandbox, find_sandbox_across, moved, register};
use tabletide_config::Config;
use tabletide_input::DepthImage;
use tabletide_protocol::Sense;
use tabletide_sensing::{DepthCorners, Sensor};

/// The corners of the depth camera with an index.
pub(super) fn corners_of(config: &Config, camera: usize) -> Option<DepthCorners> {
    if let Sensor::Depth(settings) = &config.sensors[camera].sensor { settings.corners } else { None }
}

/// The depth camera in whose space the projector is calibrated: the first that has corners.
pub(super) fn main_camera(config: &Config) -> usize {
    config.indices_of(Sense::Depth).find(|&camera| corners_of(config, camera).is_some()).unwrap_or(0)
}

/// A camera's corners, by way of the first other camera that has corners and overlaps it. Also returns that one's index.
pub(super) fn place(
    config: &Config,
    camera: usize,
    image: &dyn Fn(usize) -> Result<DepthImage>,
) -> Result<(DepthCorners, usize)> {
    let own = image(camera)?;
    let mut outcome = Err(anyhow!("no other camera has corners yet\n  find the table, which places all the cameras"));
    for other in config.indices_of(Sense::Depth).filter(|&other| other != camera) {
        if let Some(corners) = corners_of(config, other).filter(|_| outcome.is_err()) {
            outcome = image(other).and_then(|known| Ok((moved(&corners, &register(&own, &known)?)?, other)));
        }
    }
    outcome
}

/// The sandbox that all the cameras see together, in the main camera's space, and the transform from each camera's space
/// to that.
pub(super) fn find_across(
    config: &Config,
    image: &dyn Fn(usize) -> Result<DepthImage>,
) -> Result<(DetectedSandbox, Vec<Affine3A>)> {
    let images = config.indices_of(Sense::Depth).map(image).collect::<Result<Vec<_>>>()?;
    let main = main_camera(config);
    let mut poses = vec![None; images.len()];
    poses[main] = Some(Affine3A::IDENTITY);
    let mut known = vec![main];
    let mut failures = Vec::from_iter(images.iter().map(|_| None));
    while let Some(from) = known.pop() {
        for camera in 0..images.len() {
            match poses[camera].is_none().then(|| register(&images[from], &images[camera])) {
                Some(Ok(pose)) => {
                    poses[camera] = poses[from].map(|known: Affine3A| known * pose);
                    known.push(camera);
                }
                Some(Err(error)) => failures[camera] = Some(error),
                None => {}
            }
        }
    }
    let placed = |(camera, failure): (usize, Option<anyhow::Error>)| {
        poses[camera].with_context(|| {
            format!(
                "“{}” cannot be placed: {}",
                config.sensors[camera].name,
                failure.map(|it| it.to_string()).unwrap_or_default()
            )
        })
    };
    let poses = failures.into_iter().enumerate().map(placed).collect::<Result<Vec<_>>>()?;
    let others: Vec<_> = images
        .iter()
        .zip(poses.iter().copied())
        .enumerate()
        .filter(|&(camera, _)| camera != main)
        .map(|(_, it)| it)
        .collect();
    Ok((find_sandbox_across(&images[main], &others)?, poses))
}

/// The camera that a request to place one means.
pub(super) fn camera_to_place(config: &Config, name: Option<&str>) -> Result<usize> {
    let mut cameras = config.indices_of(Sense::Depth);
    ensure!(
        cameras.len() > 1,
        "this table has no second depth camera\n  give each camera a [[depth]] section in the config"
    );
    match name {
        Some(name) => {
            let names = Vec::from_iter(cameras.clone().map(|camera| format!("“{}”", config.sensors[camera].name)));
            let camera = cameras.find(|&camera| config.sensors[camera].name == name);
            camera.with_context(|| format!("this table has no such depth camera\n  name one of {}", names.join(", ")))
        }
        None => cameras
            .find(|&camera| corners_of(config, camera).is_none())
            .context("all the cameras have corners\n  name the one to place again, with --sensor"),
    }
}
