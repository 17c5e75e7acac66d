//! The per-camera part of depth sensing: turns one depth image into an observation in table space.

use super::view::View;
use glam::{Vec2, Vec3};
use tabletide_input::{DepthImage, Image};
use tabletide_protocol::{MAX_GRID_SIDE, ShapeKind, Table};

use super::body::{KNUCKLES_MM, WRIST_MM};
use super::fingertips::{Fingers, find_fingers};
use super::footprint::FootprintTracer;
use super::hand::{find_hand, is_handle};
use super::height_grid::HeightGrid;
use super::observation::{DepthObservation, ObservedThing};
use super::resting::RestingObjects;
use super::roi::{self, Roi};
use super::sand_model::SandModel;
use super::segment::Segment;
use super::segmenter::Segmenter;
use super::stationary::StationaryArms;
use super::table_pose::{self, TablePose};
use super::{first_frame, snapshot};
use crate::error::SensingError;
use crate::memory::SandMemory;
use crate::settings::{DepthCorners, DepthSettings, TableSettings};

pub(super) struct DepthCamera {
    pub table: TableSettings,
    pub settings: DepthSettings,
    /// Whether other cameras see the parts of the table that this one does not.
    is_one_of_several: bool,
    /// `None` until the first image has shown the camera's mode.
    stages: Option<Stages>,
    /// Sand that was learned earlier, which is kept until the first image arrives.
    memory: Option<SandMemory>,
}

/// Everything that depends on the camera's mode: its resolution, lens and unit.
struct Stages {
    corners: DepthCorners,
    roi: Roi,
    sand: SandModel,
    segmenter: Segmenter,
    resting: RestingObjects,
    stationary: StationaryArms,
    grid: HeightGrid,
    footprints: FootprintTracer,
}

impl DepthCamera {
    pub fn new(
        table: TableSettings,
        settings: DepthSettings,
        memory: Option<SandMemory>,
        is_one_of_several: bool,
    ) -> Self {
        Self { table, settings, is_one_of_several, stages: None, memory }
    }

    /// The sand as it has been learned, for another camera to start from.
    pub fn memory(&self) -> Option<SandMemory> {
        let Some(Stages { corners, roi, sand, resting, .. }) = &self.stages else { return self.memory.clone() };
        let corners = self.settings.corners.is_none().then_some(*corners);
        sand.is_learned().then(|| SandMemory {
            depth: snapshot::save(roi, sand, resting),
            drift: sand.drift(),
            corners,
        })
    }

    pub fn has_seen_sand(&self) -> bool {
        self.stages.as_ref().is_some_and(|stages| stages.sand.is_learned())
    }

    /// `None` until it has had an image.
    pub fn view(&self) -> Option<View<'_>> {
        let Stages { roi, sand, segmenter, grid, .. } = self.stages.as_ref()?;
        Some(View { roi, sand, segmenter, grid })
    }

    pub fn observe(&mut self, time_us: u64, depth: &DepthImage) -> Result<DepthObservation, SensingError> {
        let image = &depth.image;
        let mut measured = None;
        let stages = match &mut self.stages {
            Some(stages) if stages.roi.is_made_for(depth) => stages,
            outdated => {
                let (mut stages, table) = Stages::new(&self.table, &self.settings, depth, self.memory.take())?;
                if self.is_one_of_several {
                    stages.grid.skip_what_is_out_of_view(&stages.roi);
                }
                measured = Some(table);
                outdated.insert(stages)
            }
        };
        let Stages { roi, sand, segmenter, resting, stationary, grid, .. } = stages;
        if !sand.is_learned()
            && let Err(error) = first_frame::learn_from_first_frame(roi, image, sand, segmenter)
        {
            self.stages = None;
            return Err(error);
        }

        resting.check(time_us, roi, image, sand);
        sand.accumulate(roi, image);
        let segments = segmenter.segment(time_us, roi, image, sand, stationary);
        sand.update(roi, image, segmenter.held_blocks());
        let changed = grid.refresh(roi, sand);

        let mut things: Vec<_> = resting.shapes().cloned().map(ObservedThing::object).collect();
        things.extend(stationary.things().cloned());
        for mut segment in segments {
            // The border of one of several cameras may cut an arm anywhere, even at its hand.
            if self.is_one_of_several {
                segment.entries = segment.outer_entries(&stages.roi).collect();
            }
            if let Some(mut thing) = stages.measure(time_us, image, &segment, self.settings.fingertips) {
                if self.is_one_of_several && thing.kind == ShapeKind::Arm {
                    thing.entry = segment.outermost_entry(&stages.roi);
                }
                stages.stationary.keep(time_us, segment, &thing);
                things.push(thing);
            }
        }
        stages.note_low_hands(&things);
        Ok(DepthObservation { measured, changed, things })
    }
}

impl Stages {
    /// Also returns the table as this camera measures it. A memory is used only if it is of the same mode.
    fn new(
        table: &TableSettings,
        settings: &DepthSettings,
        depth: &DepthImage,
        memory: Option<SandMemory>,
    ) -> Result<(Self, Table), SensingError> {
        let memory = memory.filter(|memory| roi::mode(&memory.depth) == roi::mode(depth));
        let known_corners = settings.corners.or(memory.as_ref().and_then(|memory| memory.corners));
        let corners = known_corners.or_else(|| table_pose::whole_view(depth)).ok_or(SensingError::NoPlane)?;
        let pose = TablePose::new(corners, table.size_mm);
        let pixel_mm = pose.distance_mm() / depth.lens.fx;
        let one_cell_a_pixel =
            pose.span_mm.to_array().map(|mm| ((mm / pixel_mm).round() as u32).clamp(2, MAX_GRID_SIDE));
        let cells = table.grid.unwrap_or(one_cell_a_pixel);
        let detail_mm = (pose.span_mm.x / cells[0] as f32).max(settings.smoothing_mm);
        let roi = Roi::new(pose, depth, detail_mm, table.height_range_mm)?;
        let measured = Table { size_mm: pose.size_mm.to_array(), grid: Some(cells), ..table.table(true) };
        let mut sand = SandModel::new(&roi);
        if let Some(memory) = memory {
            snapshot::restore(&roi, &memory, &depth.image, &mut sand);
        }
        let grid = HeightGrid::new(&roi, cells.map(|side| side as usize));
        let segmenter = Segmenter::new(&roi);
        let resting = RestingObjects::default();
        let footprints = FootprintTracer::new(&roi, &grid);
        Ok((
            Self { corners, roi, sand, segmenter, resting, stationary: StationaryArms::default(), grid, footprints },
            measured,
        ))
    }

    fn note_low_hands(&mut self, things: &[ObservedThing]) {
        let low = things.iter().filter(|thing| !thing.shape.contacts.is_empty()).filter_map(|thing| thing.shape.hand);
        self.segmenter.low_hands = low.map(|hand| self.grid.sand_at(hand.position.into())).collect();
    }

    /// A segment's outline, and an arm's hand and fingertips.
    fn measure(
        &mut self,
        time_us: u64,
        image: &Image<u16>,
        segment: &Segment,
        wants_fingertips: bool,
    ) -> Option<ObservedThing> {
        let Self { roi, sand, segmenter, resting, grid, footprints, .. } = self;
        let mut shape = footprints.trace(&segment.points, grid)?;
        if segment.kind == ShapeKind::Object {
            return resting.follow(time_us, roi, image, sand, segment, &shape).then(|| ObservedThing::object(shape));
        }
        let end = find_hand(roi, segment, footprints, &segmenter.blind_blocks);
        let is_handle = is_handle(roi, segment, footprints);
        // The boom that holds a mirror or a projector reaches in from outside too.
        if (end.is_none() || is_handle) && resting.is_fixture(roi, segment, false) {
            return None;
        }
        shape.hand = end.map(|end| end.hand);
        // A touch is measured against the held sand. That is wrong where a hand digs, and a guess under the first arm.
        let is_dug =
            |point: Vec3| roi.area_near_mm2(point, KNUCKLES_MM.end, &segmenter.sunken_blocks) > WRIST_MM.powi(2);
        let is_digging = shape.hand.is_some_and(|hand| is_dug(grid.sand_at(hand.position.into())));
        let is_guessed =
            |point: Vec3| roi.blocks.around(roi.block_at(point), 1).positions().all(|it| sand.is_inpainted(it));
        let is_unsure = |tip: Vec2| is_digging || is_dug(grid.sand_at(tip)) || is_guessed(grid.sand_at(tip));
        let noise_mm = sand.noise().pixel * roi.unit_mm;
        let mut fingers = end
            .filter(|_| wants_fingertips && !shape.contacts.is_empty())
            .map_or_else(Fingers::default, |end| find_fingers(roi, image, grid, segment, &end, noise_mm, is_unsure));
        fingers.is_over_guess =
            end.is_some_and(|end| sand.is_inpainted(roi.block_at(grid.sand_at(end.hand.position.into()))));
        Some(ObservedThing { shape, kind: ShapeKind::Arm, is_handle, entry: None, fingers })
    }
}
