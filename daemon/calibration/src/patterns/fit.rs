//! Fits a calibration to every second patch of a scan, and confirms it on the others. A projector is then fitted to all.

use std::fmt;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use tabletide_input::DepthImage;
use tabletide_sensing::{DepthCorners, median};

use super::scan::Scan;
use crate::corners::{best_order, table_from_camera};
use crate::glass::{GlassCalibration, fit_glass, guessed_lens};
use crate::point_cloud::samples;
use crate::projection::{Projection, Sighting, lattice, spread_mm};

/// The rim counts, because it shows how the picture shifts with height. The room's floor is too far to be exact.
const BEYOND_TABLE_MM: f32 = 100.0;
const MAX_HEIGHT_MM: f32 = 320.0;
const MIN_PATCHES: usize = 80;
const TRIALS: usize = 300;
const PATCHES_PER_TRIAL: usize = 8;
/// Each round of the refinement leaves out the patches that are farther off than this.
const GATES_MM: [f32; 5] = [12.0, 8.0, 5.0, 4.0, 4.0];
/// A fit is confirmed if this share of the unused patches is within this distance.
const CONFIRMING_SHARE: f32 = 0.6;
const CONFIRMING_MM: f32 = 5.0;
/// With less relief than this, the depth's own errors would decide how the picture shifts with height.
const MIN_SPREAD_MM: f32 = 8.0;
/// The most that the noise may move the picture, over the whole table and above it.
const MAX_STANDARD_ERROR_MM: f32 = 1.25;
/// One half of the patches may be far off by chance, so the standard error is estimated from many.
const HALF_SAMPLES: usize = 64;
/// A heap is at least this high, over this share of the table.
const HEAP_MM: f32 = 40.0;
const HEAP_SHARE: f32 = 0.015;
/// The fit on glass rejects its outliers one by one, which takes long for many.
const GLASS_PATCHES: usize = 48;

/// A point in table space, and the place that lit it.
type Pair = (Vec3, Vec2);

#[derive(Debug, Clone, Copy)]
pub struct Confirmed<T> {
    pub model: T,
    /// The root mean square error on the patches that the first fit did not use, but for the misread ones.
    pub error_mm: f32,
}

/// The error for sand that cannot show where the projector is.
#[derive(Debug)]
pub struct TooFlat;

impl fmt::Display for TooFlat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the sand is too flat to show where the projector is\n  heap up a hill, and try again")
    }
}

impl std::error::Error for TooFlat {}

/// The corners in the order in which the projector's picture has its top left, top right, bottom right and bottom left.
pub fn upright(sightings: &[Sighting], corners: &DepthCorners) -> Result<DepthCorners> {
    let size_mm = corners.size_mm();
    let places =
        consensus(&on_table(sightings, corners, size_mm)?, size_mm)?.places_of_corners(size_mm).map(Vec2::from);
    let wanted = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let misfit =
        |order: &[usize; 4]| order.iter().zip(wanted).map(|(&corner, to)| places[corner].distance_squared(to)).sum();
    Ok(DepthCorners::new(best_order([0, 1, 2, 3], misfit).map(|corner| corners.given_mm()[corner]))?)
}

pub fn fit_projector(
    sightings: &[Sighting],
    corners: &DepthCorners,
    size_mm: [f32; 2],
) -> Result<Confirmed<Projection>> {
    let pairs = on_table(sightings, corners, size_mm)?;
    let [used, unused] = halves(&pairs);
    let first = consensus(&used, size_mm)?;
    let Confirmed { error_mm, .. } = confirm(first, unused.iter().map(|pair| first.miss_mm(pair)))?;

    let agreeing = within(&pairs, &first, CONFIRMING_MM);
    ensure!(spread_mm(&agreeing).is_some_and(|mm| mm >= MIN_SPREAD_MM), TooFlat);
    let model = Projection::solve(&agreeing, size_mm).context(TooFlat)?;
    ensure!(standard_error_mm(&model, agreeing, size_mm).is_some_and(|mm| mm < MAX_STANDARD_ERROR_MM), TooFlat);
    Ok(Confirmed { model: model.checked(size_mm)?, error_mm })
}

/// Fits to random halves of the pairs scatter about the whole fit as much as that does about the truth.
fn standard_error_mm(model: &Projection, mut pairs: Vec<Pair>, size_mm: [f32; 2]) -> Option<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut misses_mm = Vec::new();
    for _ in 0..HALF_SAMPLES {
        random.shuffle(&mut pairs);
        let half = Projection::solve(&pairs[..pairs.len() / 2], size_mm)?;
        misses_mm.extend(lattice(size_mm).map(|point| model.miss_mm(&(point, half.place_of(point)))));
    }
    Some(root_mean_square(misses_mm.into_iter()))
}

/// How far off a projection is, on the sand that a scan has seen.
pub fn median_miss_mm(
    sightings: &[Sighting],
    model: &Projection,
    corners: &DepthCorners,
    size_mm: [f32; 2],
) -> Option<f32> {
    median(&mut Vec::from_iter(on_table(sightings, corners, size_mm).ok()?.iter().map(|pair| model.miss_mm(pair))))
}

/// Fits an infrared camera to a scan of patterns that were drawn on the table.
pub fn fit_glass_to(scan: &Scan, size_mm: [f32; 2]) -> Result<Confirmed<GlassCalibration>> {
    let patches = scan.patches(|x, y| Some(Vec3::new(x as f32, y as f32, 0.0)))?;
    let pairs = Vec::from_iter(patches.iter().map(|&(pixel, place)| (place * Vec2::from(size_mm), pixel.truncate())));
    check_count(pairs.len())?;
    let [used, unused] = halves(&pairs);
    let used = Vec::from_iter(used.iter().copied().step_by(used.len().div_ceil(GLASS_PATCHES)));
    let model = fit_glass(&used, size_mm, guessed_lens(scan.pictures[0].size())).ok().context(UNCONFIRMED)?.model;
    let share_at = model.share_at();
    confirm(model, unused.into_iter().map(|(target, seen)| target.distance(share_at(seen) * Vec2::from(size_mm))))
}

/// Whether something stands high enough in the box to be worth another scan.
pub fn has_heap(depth: &DepthImage, corners: &DepthCorners) -> bool {
    let size_mm = Vec2::from(corners.size_mm());
    let points = samples(depth, 8).map(|(_, point)| table_from_camera(corners, size_mm.into(), point));
    let inside = Vec::from_iter(points.filter(|point| (point.truncate() / size_mm - 0.5).abs().max_element() < 0.45));
    inside.iter().filter(|point| (HEAP_MM..MAX_HEIGHT_MM).contains(&point.z)).count() as f32
        > HEAP_SHARE * inside.len() as f32
}

const UNCONFIRMED: &str = "the patterns were misread, so no calibration could be confirmed\n  \
    keep arms out of the picture, dim the room, and turn the projector's keystone correction off";

fn on_table(sightings: &[Sighting], corners: &DepthCorners, size_mm: [f32; 2]) -> Result<Vec<Pair>> {
    let half_mm = Vec2::from(size_mm) / 2.0;
    let reach_mm = (half_mm + BEYOND_TABLE_MM).extend(MAX_HEIGHT_MM);
    let pairs = sightings.iter().map(|each| (table_from_camera(corners, size_mm, each.point), each.place));
    let pairs = Vec::from_iter(pairs.filter(|(point, _)| (*point - half_mm.extend(0.0)).abs().cmplt(reach_mm).all()));
    check_count(pairs.len()).map(|()| pairs)
}

fn check_count(patches: usize) -> Result<()> {
    ensure!(
        patches >= MIN_PATCHES,
        "the patterns show on too little of the table\n  aim the projector at it, dim the room, and keep arms out of the picture"
    );
    Ok(())
}

fn halves<T: Copy>(all: &[T]) -> [Vec<T>; 2] {
    [0, 1].map(|first| all.iter().copied().skip(first).step_by(2).collect())
}

/// The projection that most pairs agree with, by random sample consensus.
fn consensus(pairs: &[Pair], size_mm: [f32; 2]) -> Result<Projection> {
    let mut random = fastrand::Rng::with_seed(1);
    let trials = (0..TRIALS)
        .filter_map(|_| Projection::solve(&random.choose_multiple(pairs.iter().copied(), PATCHES_PER_TRIAL), size_mm));
    let cost =
        |model: &Projection| pairs.iter().map(|pair| model.miss_mm(pair).min(CONFIRMING_MM).powi(2)).sum::<f32>();
    let best = trials.map(|model| (cost(&model), model)).min_by(|a, b| a.0.total_cmp(&b.0));
    let refine = |model: Projection, gate_mm: f32| {
        let agreeing = within(pairs, &model, gate_mm);
        (agreeing.len() >= PATCHES_PER_TRIAL).then(|| Projection::solve(&agreeing, size_mm))?
    };
    best.and_then(|(_, model)| GATES_MM.into_iter().try_fold(model, refine)).context(UNCONFIRMED)
}

fn within(pairs: &[Pair], model: &Projection, gate_mm: f32) -> Vec<Pair> {
    pairs.iter().copied().filter(|pair| model.miss_mm(pair) < gate_mm).collect()
}

fn confirm<T>(model: T, misses_mm: impl ExactSizeIterator<Item = f32>) -> Result<Confirmed<T>> {
    let needed = CONFIRMING_SHARE * misses_mm.len() as f32;
    let near = Vec::from_iter(misses_mm.filter(|&mm| mm < CONFIRMING_MM));
    ensure!(near.len() as f32 >= needed, UNCONFIRMED);
    Ok(Confirmed { model, error_mm: root_mean_square(near.into_iter()) })
}

fn root_mean_square(values: impl Iterator<Item = f32>) -> f32 {
    let squares = Vec::from_iter(values.map(|value| value * value));
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}
