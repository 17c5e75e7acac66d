//! A scene under a depth camera, or over an infrared one.

use anyhow::Result;
use glam::{Vec2, Vec3};
use tabletide_engine::NamedSensor;
use tabletide_input::Reading;
use tabletide_sensing::{DepthCorners, DepthSettings, ImageCorners, InfraredSettings, Sensor};
use tabletide_simulator::{Capsule, DepthNoise, Glass, GlassSetup, Mark, Sandbox, SandboxSetup};

use super::actors::Object;
use super::scene::{Camera, Scene};
use super::sensor::SimulatedSensor;

/// The depth noise at a metre, for each pixel of noise in the disparity.
const MM_PER_SUBPIXEL: f32 = 50.0;

pub(super) fn depth(scene: &Scene, Camera { image_px, fps, noise_mm }: Camera) -> Result<SimulatedSensor<'_>> {
    let default = DepthNoise::default();
    let depth_noise = DepthNoise { subpixel: noise_mm.map_or(default.subpixel, |mm| mm / MM_PER_SUBPIXEL), ..default };
    let mut sandbox = Sandbox::new(SandboxSetup {
        size_mm: scene.size_mm,
        image_px,
        depth_noise,
        seed: scene.seed,
        ..Default::default()
    })?;
    if let Some(land) = &scene.land {
        sandbox.sand.reshape(|point, _| land.height_at(point.into()));
    }
    let settings = DepthSettings { corners: Some(DepthCorners::new(sandbox.corners_mm())?), ..Default::default() };
    let capture = move |time_s| {
        for steer in scene.steers(time_s) {
            sandbox.hands.hold(steer);
        }
        sandbox.props =
            scene.objects_at(time_s).map(|(_, object)| ball(object, sandbox.sand.height_at(object.position))).collect();
        sandbox.step(fps.recip());
        Reading::Depth(sandbox.capture())
    };
    Ok(SimulatedSensor {
        settings: NamedSensor::new("depth", Sensor::Depth(settings)),
        fps,
        capture: Box::new(capture),
    })
}

pub(super) fn infrared(scene: &Scene, Camera { image_px, fps, .. }: Camera) -> Result<SimulatedSensor<'_>> {
    let mut glass =
        Glass::new(GlassSetup { size_mm: scene.size_mm, image_px, seed: scene.seed, ..Default::default() })?;
    let settings = InfraredSettings { corners: Some(ImageCorners::new(glass.corners_px())?), ..Default::default() };
    let mark = |(_, object): (usize, &Object)| Mark {
        body: ball(object, 0.0),
        ..Mark::disc(object.position, object.radius_mm)
    };
    let capture = move |time_s| {
        for steer in scene.steers(time_s) {
            glass.hands.hold(steer);
        }
        glass.marks = scene.objects_at(time_s).map(mark).collect();
        glass.step(fps.recip());
        Reading::Infrared(glass.capture())
    };
    Ok(SimulatedSensor {
        settings: NamedSensor::new("infrared", Sensor::Infrared(settings)),
        fps,
        capture: Box::new(capture),
    })
}

fn ball(&Object { position, radius_mm, lift_mm, .. }: &Object, ground_mm: f32) -> Capsule {
    let centre: Vec3 = Vec2::from(position).extend(ground_mm + lift_mm + radius_mm);
    Capsule { from: centre, to: centre, radius_mm }
}
