//! The two calibrations that use targets: how each finds the disc or the finger, and what it fits to the result.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use tabletide_calibration::{Projection, Sighting, find_disc, fit_glass, guessed_lens, point_for_other_camera};
use tabletide_input::{DepthImage, Lens, Reading};
use tabletide_protocol::{Message, Phase, Sense};
use tabletide_sensing::{DepthCorners, ImageCorners, InfraredSettings, Memory, Sensor, TouchSettings};

use super::editor::{ConfigEditor, NO_IMAGE};
use super::placement::corners_of;
use super::targets::TargetRound;
use crate::hub::Hub;
use crate::images;
use crate::runtime::SensorWorker;
use tabletide_config::Config;

pub(super) enum Procedure {
    /// The main camera comes first.
    Projector { cameras: Vec<DiscCamera> },
    /// During the round the sensor's whole view is mapped to the region, so that a wrong calibration hides no target.
    Glass { name: String, region_mm: [Vec2; 2], image_px: Option<[usize; 2]> },
}

pub(super) struct DiscCamera {
    index: usize,
    corners: DepthCorners,
    /// The disc is found by comparing with this image of the sand without it.
    empty_sand: DepthImage,
}

impl DiscCamera {
    fn new(index: usize, corners: DepthCorners, worker: &SensorWorker) -> Result<Self> {
        let Some(Memory::Sand(sand)) = worker.memory() else {
            bail!("the camera has not seen the sand yet\n  try again in a moment")
        };
        // The learned sand has no hands in it, but it ends at the walls, and a high disc shows beyond those. A fresh
        // image fills the rest.
        let mut empty_sand = sand.depth;
        let seen = images::median_depth(&worker.next_images(3)).context(NO_IMAGE)?;
        let unknown =
            empty_sand.image.pixels_mut().iter_mut().zip(seen.image.pixels()).filter(|(learned, _)| **learned == 0);
        for (learned, seen) in unknown {
            *learned = *seen;
        }
        Ok(Self { index, corners, empty_sand })
    }

    /// Waits for a frame, and gives the disc in the space of the camera `main`.
    fn find_disc(&self, workers: &[Arc<SensorWorker>], main: &Self) -> Option<Vec3> {
        let Reading::Depth(depth) = workers[self.index].next_image()? else { return None };
        let disc =
            (depth.image.size() == self.empty_sand.image.size()).then(|| find_disc(&depth, &self.empty_sand))??;
        Some(if self.index == main.index { disc } else { point_for_other_camera(disc, [&self.corners, &main.corners]) })
    }
}

impl Procedure {
    pub fn projector(config: &Config, workers: &[Arc<SensorWorker>]) -> Result<(Self, TargetRound)> {
        let camera = |index: usize| Some(DiscCamera::new(index, corners_of(config, index)?, &workers[index]));
        let cameras = config.indices_of(Sense::Depth).filter_map(camera).collect::<Result<Vec<_>>>()?;
        ensure!(!cameras.is_empty(), "the table has no corners yet\n  find the table first");
        let table = config.initial_table();
        Ok((
            Self::Projector { cameras },
            TargetRound::with_disc(table.clip_from_table.map(Projection), table.size_mm.into()),
        ))
    }

    /// Also returns the config to sense with during the round.
    pub fn glass(config: &Config, sensor: usize, worker: &SensorWorker) -> Result<(Self, TargetRound, Config)> {
        let mut raw = config.clone();
        let size_mm = config.initial_table().size_mm;
        let mut region_mm = [[0.0; 2], size_mm];
        let mut image_px = None;
        raw.table.size_mm = Some(size_mm);
        let cameras = config.settings().fused_with(sensor);
        // A camera without corners is left out, so only the one that is calibrated reports touches.
        for other in &mut raw.sensors[cameras.clone()] {
            if let Sensor::Infrared(settings) = &mut other.sensor {
                settings.corners = None;
            }
        }
        match &mut raw.sensors[sensor].sensor {
            Sensor::Infrared(settings) => {
                let Reading::Infrared(image) = worker.next_image().context(NO_IMAGE)? else { bail!(NO_IMAGE) };
                let [right, bottom] = image.size().map(|side| side as f32 - 0.5);
                let corners = ImageCorners::new([[-0.5, -0.5], [right, -0.5], [right, bottom], [-0.5, bottom]])
                    .ok()
                    .filter(|_| cameras.len() > 1);
                *settings = InfraredSettings { objects: settings.objects, corners, ..Default::default() };
                image_px = Some(image.size());
            }
            Sensor::Touch(settings) => {
                *settings =
                    TouchSettings { region_mm: settings.region_mm, timeouts: settings.timeouts, ..Default::default() };
                region_mm = settings.region_mm.unwrap_or(region_mm);
            }
            Sensor::Depth(_) => bail!("a depth camera needs no targets\n  find the table instead"),
        }
        let name = config.settings().stream_name(sensor).to_owned();
        let region_mm = region_mm.map(Vec2::from);
        let targets = TargetRound::with_finger(strip(region_mm, sensor - cameras.start, cameras.len()));
        Ok((Self::Glass { name, region_mm, image_px }, targets, raw))
    }

    /// The step's name on the Undo button.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Projector { .. } => "the disc's targets",
            Self::Glass { .. } => "the touch targets",
        }
    }

    /// Returns the disc in camera space, after waiting for a frame, or else the touches. Touches come innermost first,
    /// since a finger near the edge of the glass can make a ghost touch on that edge.
    pub fn observe(&self, workers: &[Arc<SensorWorker>], hub: &Hub) -> Vec<Vec3> {
        match self {
            Self::Projector { cameras } => {
                Vec::from_iter(cameras.iter().find_map(|each| each.find_disc(workers, &cameras[0])))
            }
            Self::Glass { name, region_mm: [from_mm, to_mm], .. } => {
                let own = |message| match message {
                    Message::Touches(touches) if touches.sensor == *name => Some(touches.events),
                    _ => None,
                };
                let touches = hub.with_state(|state| state.touches_as(Phase::Down).find_map(own)).unwrap_or_default();
                let mut points: Vec<Vec3> =
                    touches.iter().map(|touch| Vec2::from(touch.position).extend(0.0)).collect();
                let inside_mm =
                    |point: &Vec3| (point.truncate() - *from_mm).min(*to_mm - point.truncate()).min_element();
                points.sort_by(|a, b| inside_mm(b).total_cmp(&inside_mm(a)));
                points
            }
        }
    }

    /// Fits the calibration and writes it into the draft. Returns a summary.
    pub fn conclude(&self, round: &TargetRound, sensor: usize, editor: &mut ConfigEditor) -> Result<String> {
        editor.write_missing_table()?;
        let &Self::Glass { region_mm: [from_mm, to_mm], image_px, .. } = self else {
            return conclude_projector(round, editor);
        };
        let size_mm = to_mm - from_mm;
        let view = image_px.map_or(Vec2::ONE, |size| size.map(|side| side as f32).into());
        let half_pixel = if editor.config.sensors[sensor].sensor.sense() == Sense::Touch { 0.0 } else { 0.5 };
        let raw = |seen: Vec3| (seen.truncate() - from_mm) / size_mm * view - half_pixel;
        let touches: Vec<_> = round.pairs().map(|(target, seen)| (target - from_mm, raw(seen))).collect();
        // A tracker's unit square is taken to have the table's shape.
        let of_tracker = Lens { fx: 1.0, fy: size_mm.x / size_mm.y, cx: 0.5, cy: 0.5, distortion: [0.0; 5] };
        let pinhole = image_px.map_or(of_tracker, guessed_lens);
        let fit = fit_glass(&touches, size_mm.into(), pinhole)?;
        editor.set_glass(sensor, fit.model, image_px)?;
        let lens = if fit.model.lens.is_some() { " Its lens was fitted too." } else { "" };
        let advice = if image_px.is_some() { editor.forget_background(sensor)? } else { "" };
        Ok(round.report(&format!("“{}”", editor.config.sensors[sensor].name), &fit) + lens + advice)
    }
}

/// One of so many equal parts of a region, along its longer side. Several cameras stand in a row, in the config's order.
fn strip([from_mm, to_mm]: [Vec2; 2], number: usize, count: usize) -> [Vec2; 2] {
    let size_mm = to_mm - from_mm;
    let step = size_mm * if size_mm.x >= size_mm.y { Vec2::X } else { Vec2::Y } / count as f32;
    [from_mm + step * number as f32, to_mm - step * (count - 1 - number) as f32]
}

fn conclude_projector(round: &TargetRound, editor: &mut ConfigEditor) -> Result<String> {
    let sightings: Vec<_> = round.pairs().map(|(place, point)| Sighting { point, place }).collect();
    let corners = editor.config.depth_corners().context("the table has no corners")?;
    let size_mm = editor.config.initial_table().size_mm;
    let (fit, corrected) = Projection::fit(&sightings, &corners, size_mm)?;
    editor.set_projector(fit.model, &corrected, size_mm)?;
    let remark = if corrected == corners { "" } else { " The camera saw the table mirrored, and that is mended too." };
    Ok(round.report("The projector", &fit) + remark)
}
