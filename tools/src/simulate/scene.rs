//! The scene file's keys, and the checks on their values.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile, counts, number, numbers};
use tabletide_input::MAX_IMAGE_SIDE;
use tabletide_protocol::{MAX_GRID_SIDE, Pose, Steer};
use tabletide_sensing::TableSettings;
use tabletide_simulator::{GlassSetup, HANDS, Projector, SandboxSetup};
use toml::Spanned;

use super::actors::{Hand, Move, Object};
use super::land::{HillKeys, Land, SandKeys};
use super::position::on_table;

const MAX_SECONDS: f32 = 3600.0;
const TIME_S: RangeInclusive<f32> = 0.0..=MAX_SECONDS;
const MAX_OBJECTS: usize = 64;
const MAX_RESTARTS: usize = 1000;
const POSES: [(&str, Pose); 6] = [
    ("away", Pose::Away),
    ("hover", Pose::Hover),
    ("rest", Pose::Rest),
    ("point", Pose::Point),
    ("dig", Pose::Dig),
    ("pile", Pose::Pile),
];

pub struct Scene {
    pub seconds: f32,
    pub seed: u64,
    pub size_mm: [f32; 2],
    pub table: TableSettings,
    pub depth: Option<Camera>,
    pub infrared: Option<Camera>,
    pub touch: Option<Tracker>,
    pub land: Option<Land>,
    hands: Vec<Hand>,
    objects: Vec<Object>,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub image_px: [usize; 2],
    pub fps: f32,
    pub noise_mm: Option<f32>,
}

pub struct Tracker {
    pub fps: f32,
    /// In order.
    pub restarts_s: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    seconds: Spanned<f32>,
    seed: Option<u64>,
    #[serde(default)]
    table: TableKeys,
    depth: Option<CameraKeys>,
    infrared: Option<CameraKeys>,
    touch: Option<TrackerKeys>,
    projector: Option<ProjectorKeys>,
    sand: Option<SandKeys>,
    #[serde(default)]
    hill: Vec<HillKeys>,
    #[serde(default)]
    hand: Vec<HandKeys>,
    #[serde(default)]
    object: Vec<ObjectKeys>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [table] section")]
struct TableKeys {
    size_mm: Given<Vec<f32>>,
    grid: Given<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one section for a camera")]
struct CameraKeys {
    image_px: Given<Vec<f32>>,
    fps: Given<f32>,
    noise_mm: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one [touch] section")]
struct TrackerKeys {
    fps: Given<f32>,
    restarts_s: Given<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one [projector] section")]
struct ProjectorKeys {
    position_mm: Given<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[hand]] section")]
struct HandKeys {
    moves: Vec<MoveKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ at_s, pose, position_mm, angle_deg }")]
struct MoveKeys {
    at_s: Spanned<f32>,
    pose: Given<String>,
    position_mm: Given<Vec<f32>>,
    angle_deg: Given<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[object]] section")]
struct ObjectKeys {
    position_mm: Spanned<Vec<f32>>,
    radius_mm: Given<f32>,
    lift_mm: Given<f32>,
    #[serde(default)]
    symbol: u16,
    from_s: Given<f32>,
    until_s: Given<f32>,
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self> {
        let file = &TomlFile::read(path)?;
        let keys: Keys = file.parse()?;
        let name = file.name();
        let sandbox = SandboxSetup::default();
        let has_sensor = keys.depth.is_some() || keys.infrared.is_some() || keys.touch.is_some();
        ensure!(has_sensor, "{name}: no sensor watches the scene\n  add a line with [depth], [infrared] or [touch]");
        ensure!(keys.hand.len() <= HANDS, "{name}: there are more than {HANDS} hands, which is the limit");
        ensure!(
            keys.object.len() <= MAX_OBJECTS,
            "{name}: there are more than {MAX_OBJECTS} objects, which is the limit"
        );
        if let Some(noise) = keys.infrared.as_ref().and_then(|keys| keys.noise_mm.as_ref()) {
            return Err(file.error(&noise.span(), "only a depth camera has `noise_mm`\n  remove it"));
        }
        let size_mm =
            file.check_if_given("table.size_mm", &keys.table.size_mm, |pair| numbers(pair, 300.0..=4000.0))?;
        let grid = file.check_if_given("table.grid", &keys.table.grid, |pair| counts(pair, 1..=MAX_GRID_SIDE))?;
        let size_mm = size_mm.unwrap_or(sandbox.size_mm);
        let land = Land::read(file, path.parent().unwrap_or(path), keys.sand, &keys.hill, size_mm.into())?;
        ensure!(land.is_none() || keys.depth.is_some(), "{name}: no camera sees the sand\n  add a line with [depth]");
        let clip_from_table = keys.projector.map(|keys| keys.matrix(file, size_mm.into())).transpose()?;
        Ok(Self {
            land,
            seconds: file.check("seconds", &keys.seconds, |&seconds| number(seconds, 0.01..=MAX_SECONDS))?,
            seed: keys.seed.unwrap_or(sandbox.seed),
            size_mm,
            table: TableSettings { size_mm: Some(size_mm), grid, clip_from_table, ..TableSettings::default() },
            depth: keys.depth.map(|keys| keys.camera(file, sandbox.image_px)).transpose()?,
            infrared: keys.infrared.map(|keys| keys.camera(file, GlassSetup::default().image_px)).transpose()?,
            touch: keys.touch.map(|keys| keys.tracker(file)).transpose()?,
            hands: (0..).zip(keys.hand).map(|(index, keys)| keys.hand(file, index, size_mm)).collect::<Result<_>>()?,
            objects: keys.object.iter().map(|keys| keys.object(file, size_mm)).collect::<Result<_>>()?,
        })
    }

    pub fn steers(&self, time_s: f32) -> impl Iterator<Item = Steer> {
        self.hands.iter().filter_map(move |hand| hand.at(time_s))
    }

    /// Each with its index.
    pub fn objects_at(&self, time_s: f32) -> impl Iterator<Item = (usize, &Object)> {
        self.objects.iter().enumerate().filter(move |(_, object)| object.during_s.contains(&time_s))
    }
}

impl CameraKeys {
    fn camera(&self, file: &TomlFile, default_px: [usize; 2]) -> Result<Camera> {
        let image_px =
            file.check_if_given("image_px", &self.image_px, |pair| counts(pair, 32..=MAX_IMAGE_SIDE as u32))?;
        Ok(Camera {
            image_px: image_px.map_or(default_px, |pair| pair.map(|side| side as usize)),
            fps: fps(file, &self.fps)?,
            noise_mm: file.number_if_given("noise_mm", &self.noise_mm, 0.0..=20.0)?,
        })
    }
}

impl TrackerKeys {
    fn tracker(&self, file: &TomlFile) -> Result<Tracker> {
        let restarts_s = file.check_if_given("restarts_s", &self.restarts_s, |times_s| {
            ensure!(times_s.len() <= MAX_RESTARTS, "the limit is {MAX_RESTARTS} restarts");
            ensure!(times_s.is_sorted(), "the times must be in order");
            times_s.iter().map(|&at_s| number(at_s, TIME_S)).collect()
        })?;
        Ok(Tracker { fps: fps(file, &self.fps)?, restarts_s: restarts_s.unwrap_or_default() })
    }
}

impl ProjectorKeys {
    fn matrix(&self, file: &TomlFile, size_mm: Vec2) -> Result<[[f32; 4]; 4]> {
        let eye = file.check_if_given("position_mm", &self.position_mm, |given| {
            let eye = Vec3::from(numbers(given, -20_000.0..=20_000.0)?);
            let lowest_mm = (size_mm.max_element() / 2.0).max(eye.truncate().distance(size_mm / 2.0)).max(500.0);
            ensure!(
                eye.z >= lowest_mm,
                "from there it would only graze the sand\n  hang it {lowest_mm:.0} mm high, or more"
            );
            Ok(eye)
        })?;
        Ok(Projector::at(eye.unwrap_or(Projector::usual_place(size_mm)), size_mm).clip_from_table())
    }
}

impl HandKeys {
    /// What a move leaves out stays as it was.
    fn hand(&self, file: &TomlFile, hand: u8, size_mm: [f32; 2]) -> Result<Hand> {
        ensure!(!self.moves.is_empty(), "{}: hand {} has no moves\n  give it one, or remove it", file.name(), hand + 1);
        let mut moves: Vec<Move> = Vec::new();
        for MoveKeys { at_s, pose, position_mm, angle_deg } in &self.moves {
            let last = moves.last();
            let pose = pose
                .as_ref()
                .map(|typed| file.one_of("pose", typed, POSES))
                .transpose()?
                .or(last.map(|it| it.steer.pose));
            let position = file.check_if_given("position_mm", position_mm, |pair| on_table(pair, size_mm))?;
            let angle = file.number_if_given("angle_deg", angle_deg, -360.0..=360.0)?.map(f32::to_radians);
            let position = position.or(last.map(|it| it.steer.position));
            let angle = angle.or(last.and_then(|it| it.steer.angle));
            let next = file.check("moves", at_s, |&at_s| {
                ensure!(last.is_none_or(|last| last.at_s < at_s), "each move must come later than the one before");
                let (pose, position) =
                    pose.zip(position).context("the first move needs a `pose` and a `position_mm`")?;
                Ok(Move { at_s: number(at_s, TIME_S)?, steer: Steer { hand, position, angle, pose } })
            })?;
            moves.push(next);
        }
        Ok(Hand(moves))
    }
}

impl ObjectKeys {
    fn object(&self, file: &TomlFile, size_mm: [f32; 2]) -> Result<Object> {
        let from_s = file.number_if_given("from_s", &self.from_s, TIME_S)?.unwrap_or(0.0);
        Ok(Object {
            position: file.check("position_mm", &self.position_mm, |pair| on_table(pair, size_mm))?,
            radius_mm: file.number_if_given("radius_mm", &self.radius_mm, 5.0..=150.0)?.unwrap_or(40.0),
            lift_mm: file.number_if_given("lift_mm", &self.lift_mm, 0.0..=400.0)?.unwrap_or(0.0),
            symbol: self.symbol,
            during_s: from_s
                ..file.number_if_given("until_s", &self.until_s, from_s..=MAX_SECONDS)?.unwrap_or(MAX_SECONDS),
        })
    }
}

fn fps(file: &TomlFile, given: &Given<f32>) -> Result<f32> {
    Ok(file.number_if_given("fps", given, 1.0..=240.0)?.unwrap_or(30.0))
}
