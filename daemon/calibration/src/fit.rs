//! Least squares, and dropping the points that a person got wrong.

use anyhow::{Context, Result, ensure};
use glam::{Mat2, Vec2};
use nalgebra::{DMatrix, DVector};

const MOST_DROPPED: usize = 2;
/// A point is bad if it is off by both this much and this many times the error of the others.
const BAD_MM: f32 = 5.0;
const BAD_ERRORS: f32 = 5.0;
const MOST_ERROR_MM: f32 = 12.0;

#[derive(Debug, Clone)]
pub struct Fit<T> {
    pub model: T,
    /// On the table: the root mean square over the points that were kept.
    pub error_mm: f32,
    pub worst_mm: f32,
    /// By their indices.
    pub dropped: Vec<usize>,
}

/// The unknowns for which each row's terms come nearest to its value.
pub(crate) fn least_squares<const N: usize>(rows: &[([f64; N], f64)]) -> Option<[f64; N]> {
    rows.iter().all(|(terms, value)| value.is_finite() && terms.iter().all(|term| term.is_finite())).then_some(())?;
    let terms = DMatrix::from_fn(rows.len(), N, |row, column| rows[row].0[column]);
    let values = DVector::from_fn(rows.len(), |row, _| rows[row].1);
    terms.try_svd(true, true, f64::EPSILON, 1000)?.solve(&values, 1e-9).ok()?.as_slice().try_into().ok()
}

/// How far a point on the table would have to move to be mapped to `seen`.
pub(crate) fn miss_mm(map: impl Fn(Vec2) -> Vec2, point: Vec2, seen: Vec2) -> f32 {
    let [right, down] = Vec2::AXES.map(|axis| map(point + axis) - map(point));
    let miss_mm = (Mat2::from_cols(right, down).inverse() * (seen - map(point))).length();
    if miss_mm.is_finite() { miss_mm } else { f32::MAX }
}

pub(crate) fn without_bad_points<P: Copy, T>(
    points: &[P],
    fit: impl Fn(&[P]) -> Option<T>,
    miss_mm: impl Fn(&T, &P) -> f32,
) -> Result<Fit<T>> {
    let without = |dropped: Vec<usize>| {
        let kept: Vec<P> =
            (0..points.len()).filter(|index| !dropped.contains(index)).map(|index| points[index]).collect();
        let model = fit(&kept)?;
        let misses: Vec<f32> = kept.iter().map(|point| miss_mm(&model, point)).collect();
        let error_mm = (misses.iter().map(|miss| miss * miss).sum::<f32>() / misses.len() as f32).sqrt();
        Some(Fit { model, error_mm, worst_mm: misses.into_iter().fold(0.0, f32::max), dropped })
    };
    // Bad points hide each other, so the worst are all left out first, and then each is judged.
    let judged = || {
        let mut strict = without(Vec::new())?;
        for _ in 0..MOST_DROPPED {
            let candidates = (0..points.len()).filter(|index| !strict.dropped.contains(index));
            let fits = candidates.filter_map(|index| without([&strict.dropped[..], &[index]].concat()));
            strict = fits.min_by(|a, b| a.error_mm.total_cmp(&b.error_mm))?;
        }
        let limit_mm = BAD_MM.max(BAD_ERRORS * strict.error_mm);
        strict.dropped.retain(|&index| miss_mm(&strict.model, &points[index]) > limit_mm);
        strict.dropped.sort_unstable();
        without(strict.dropped)
    };
    let fit = judged().context("the points fit nothing\n  start again, and keep to the targets")?;
    ensure!(
        fit.error_mm <= MOST_ERROR_MM,
        "the points disagree by {:.0} mm\n  start again, and keep still on the middle of each target",
        fit.error_mm.min(9999.0)
    );
    Ok(fit)
}
