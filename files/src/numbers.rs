//! Checks on typed numbers.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};

pub fn number(value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    ensure!(value.is_finite(), "{value} is not a finite number");
    ensure!(range.contains(&value), "{value} is outside the range from {} to {}", range.start(), range.end());
    Ok(value)
}

pub fn numbers<const N: usize>(values: &[f32], range: RangeInclusive<f32>) -> Result<[f32; N]> {
    let checked: Vec<f32> = values.iter().map(|&value| number(value, range.clone())).collect::<Result<_>>()?;
    checked.try_into().map_err(|_| anyhow!("expected {N} numbers, but found {}", values.len()))
}

pub fn counts(pair: &[f32], range: RangeInclusive<u32>) -> Result<[u32; 2]> {
    let pair: [f32; 2] = numbers(pair, *range.start() as f32..=*range.end() as f32)?;
    ensure!(pair.iter().all(|count| count.fract() == 0.0), "both numbers must be whole");
    Ok(pair.map(|count| count as u32))
}
