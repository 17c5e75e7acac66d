//! Robust statistics, which a minority of outliers cannot move, and a way to choose samples.

use glam::{DMat4, DVec4};

/// The standard deviation of normal noise is this many times the median of its magnitude.
pub(crate) const DEVIATIONS_PER_MEDIAN: f32 = 1.4826;

/// The median, or `None` if there are no values. It reorders them.
pub fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

/// The value that a share of the values are below, or `None` if there are no values.
pub(crate) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let index = (values.len() as f32 * share) as usize;
    (index < values.len()).then(|| *values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// The `index`th of a sequence of positions in `0..length`. The golden ratio spreads any number of them evenly, and
/// keeps them from lining up in an image's rows or columns.
pub(crate) fn golden_ratio_position(index: usize, length: usize) -> usize {
    ((index as f64 * 0.618_033_988_75).fract() * length as f64) as usize
}

/// Least squares with outliers rejected in rounds. Returns the weights for which `terms · weights ≈ value` holds for
/// most samples, and the median residual. The first term of each sample must be 1.
pub fn robust_fit(samples: &[([f32; 4], f32)]) -> Option<([f32; 4], f32)> {
    const ROUNDS: usize = 6;
    const MEDIANS_TO_OUTLIER: f32 = 3.0;
    let terms_of = |terms: &[f32; 4]| DVec4::from_array(terms.map(f64::from));
    let residual =
        |weights: DVec4, (terms, value): &([f32; 4], f32)| (terms_of(terms).dot(weights) as f32 - value).abs();
    let mut scratch: Vec<f32> = samples.iter().map(|&(_, value)| value).collect();
    let mut weights = DVec4::X * f64::from(median(&mut scratch)?);
    let mut median_residual = |weights: DVec4| {
        scratch.clear();
        scratch.extend(samples.iter().map(|sample| residual(weights, sample)));
        median(&mut scratch)
    };
    for _ in 0..ROUNDS {
        let limit = MEDIANS_TO_OUTLIER * median_residual(weights)?;
        // The small diagonal keeps a term that never varies from making the system singular.
        let mut normal = DMat4::from_diagonal(DVec4::new(1e-9, 1e-4, 1e-4, 1e-4));
        let mut target = DVec4::ZERO;
        for (terms, value) in samples.iter().filter(|sample| residual(weights, sample) <= limit) {
            let terms = terms_of(terms);
            normal += DMat4::from_cols(terms * terms.x, terms * terms.y, terms * terms.z, terms * terms.w);
            target += terms * f64::from(*value);
        }
        weights = normal.inverse() * target;
    }
    let typical = median_residual(weights)?;
    weights.is_finite().then(|| (weights.as_vec4().to_array(), typical))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_ignores_a_quarter_of_wild_samples() {
        let sample = |index: usize| {
            let [x, y] = [index % 20, index / 20].map(|part| part as f32 / 20.0);
            ([1.0, x, y, 0.0], 3.0 + 2.0 * x - y + if index.is_multiple_of(4) { 50.0 } else { 0.0 })
        };
        let (weights, _) = robust_fit(&(0..400).map(sample).collect::<Vec<_>>()).unwrap();
        assert!(weights.iter().zip([3.0, 2.0, -1.0, 0.0]).all(|(found, right)| (found - right).abs() < 1e-3));
    }
}
