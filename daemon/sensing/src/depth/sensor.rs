//! The depth cameras of one table, which together give one height map and one set of shapes.

use glam::Vec2;
use tabletide_input::DepthImage;
use tabletide_protocol::{Table, Tile, Touch, ring};

use super::camera::DepthCamera;
use super::height_fusion::HeightFusion;
use super::height_offsets::Misfit;
use super::observation::{DepthObservation, ObservedThing};
use super::smoothing::Smoothing;
use super::thing_fusion::{self, Sighting};
use super::tracker::DepthTracker;
use super::view::View;
use crate::error::SensingError;
use crate::limits::MAX_REGIONS;
use crate::memory::SandMemory;
use crate::output::SensorOutput;
use crate::raster::Area;
use crate::settings::{DepthSettings, TableSettings};
use crate::tracking::{IdGenerator, is_recent};

pub struct DepthSensor {
    cameras: Vec<DepthCamera>,
    /// For each camera that is not lost: the time of its latest image, and the things in that.
    latest: Vec<Option<(u64, Vec<ObservedThing>)>>,
    /// `None` until an image has shown the grid.
    smoothing: Option<Smoothing>,
    /// One camera needs none.
    fusion: Option<HeightFusion>,
    tracker: DepthTracker,
    /// What the next report has to take in.
    table: Option<Table>,
    changed: Vec<Area>,
    cancelled: Vec<Touch>,
}

impl DepthSensor {
    /// Each camera starts from what it has learned earlier, if that is given. Several must all have corners.
    pub fn new(table: TableSettings, cameras: Vec<(DepthSettings, Option<SandMemory>)>) -> Self {
        let count = cameras.len();
        Self {
            cameras: cameras
                .into_iter()
                .map(|(settings, memory)| DepthCamera::new(table, settings, memory, count > 1))
                .collect(),
            latest: vec![None; count],
            smoothing: None,
            fusion: None,
            tracker: DepthTracker::default(),
            table: None,
            changed: Vec::new(),
            cancelled: Vec::new(),
        }
    }

    pub fn memory(&self, camera: usize) -> Option<SandMemory> {
        self.cameras[camera].memory()
    }

    pub fn has_seen_sand(&self, camera: usize) -> bool {
        self.cameras[camera].has_seen_sand()
    }

    pub fn misfit(&self, camera: usize) -> Option<Misfit> {
        self.fusion.as_ref()?.offsets[camera].misfit
    }

    /// Takes in one camera's image, for the next [`Self::report`].
    pub fn observe(&mut self, camera: usize, time_us: u64, image: &DepthImage) -> Result<(), SensingError> {
        let DepthObservation { measured, changed, things } = self.cameras[camera].observe(time_us, image)?;
        if let Some(table) = measured.filter(|_| self.fusion.is_none()) {
            self.start_height_map(table);
        }
        self.changed.extend(changed);
        self.latest[camera] = Some((time_us, things));
        Ok(())
    }

    /// Forgets what one camera showed, and cancels the touches that no other can see.
    pub fn lose(&mut self, camera: usize) {
        self.latest[camera] = None;
        let live =
            self.cameras.iter().zip(&self.latest).filter_map(|(camera, latest)| latest.as_ref().and(camera.view()));
        self.cancelled
            .extend(self.tracker.cancel_where(|position| !live.clone().any(|view| view.margin(position, 0.0) > 0.0)));
    }

    /// Forgets all shapes and cancels all touches, because the table can no longer be seen.
    pub fn cancel(&mut self) -> SensorOutput {
        self.latest.fill(None);
        let mut output = self.tracker.cancel();
        output.touches.append(&mut self.cancelled);
        output
    }

    /// Fuses and tracks what the cameras have observed.
    pub fn report(&mut self, time_us: u64, ids: &mut IdGenerator) -> SensorOutput {
        let (tiles, mut things) = if self.fusion.is_some() { self.fuse(time_us) } else { self.take_from_only_camera() };
        self.changed.clear();
        things.sort_by(|a, b| ring::area(&b.shape.outline).total_cmp(&ring::area(&a.shape.outline)));
        things.truncate(MAX_REGIONS);
        let mut output = SensorOutput { table: self.table.take(), tiles, ..self.tracker.track(time_us, things, ids) };
        output.touches.append(&mut self.cancelled);
        output
    }

    /// The first image decides the grid for all of several cameras.
    fn start_height_map(&mut self, table: Table) {
        let Some(grid) = table.grid else { return };
        let size = grid.map(|side| side as usize);
        let cell_mm = Vec2::from(table.size_mm) / Vec2::from(grid.map(|side| side as f32));
        let smoothing = Smoothing::new(size, self.cameras[0].settings.smoothing_mm / cell_mm);
        if self.smoothing.replace(smoothing).is_some() || table != self.cameras[0].table.table(true) {
            self.table = Some(table.clone());
        }
        if self.cameras.len() > 1 {
            self.fusion = Some(HeightFusion::new(size, self.cameras.len()));
            for camera in &mut self.cameras {
                camera.table = TableSettings { size_mm: Some(table.size_mm), grid: Some(grid), ..camera.table };
            }
        }
    }

    fn take_from_only_camera(&mut self) -> (Vec<Tile>, Vec<ObservedThing>) {
        let tiles = match (&mut self.smoothing, self.cameras[0].view()) {
            (Some(smoothing), Some(view)) if !self.changed.is_empty() => {
                smoothing.apply(&view.grid.heights, &self.changed)
            }
            _ => Vec::new(),
        };
        (tiles, self.latest[0].take().map(|(_, things)| things).unwrap_or_default())
    }

    fn fuse(&mut self, now_us: u64) -> (Vec<Tile>, Vec<ObservedThing>) {
        let (Some(fusion), Some(smoothing)) = (&mut self.fusion, &mut self.smoothing) else {
            return Default::default();
        };
        for latest in &mut self.latest {
            latest.take_if(|(seen_us, _)| !is_recent(*seen_us, now_us));
        }
        let views: Vec<Option<View>> = self.cameras.iter().map(DepthCamera::view).collect();
        fusion.invalidate(&self.changed);
        let changed = fusion.refresh(&views, &Vec::from_iter(self.latest.iter().map(Option::is_some)));
        let mut sightings = Vec::new();
        let mut live = Vec::new();
        for (camera, (view, latest)) in views.into_iter().zip(&self.latest).enumerate() {
            if let Some((view, &(time_us, ref things))) = view.zip(latest.as_ref()) {
                live.push(view);
                sightings.extend(things.iter().map(|thing| Sighting { camera, time_us, view, thing }));
            }
        }
        (smoothing.apply(&fusion.heights, &changed), thing_fusion::fuse(&sightings, &live))
    }
}
