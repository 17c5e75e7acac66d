//! Runs a kernel with the widest vector instructions that this processor has.
//!
//! Kernels are marked `#[inline(always)]`, so that they are compiled once for each instruction set. They use vectors
//! of a fixed width, no fused multiply-add and no estimates, so every version gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, i16x8, i32x8};

/// The number of floats in a vector.
pub(crate) const LANES: usize = 8;

/// Evaluates a call to a kernel in the widest version available. A plain loop is left to the compiler to vectorise.
macro_rules! vectorised {
    ($simd:ident => $call:expr) => {
        fearless_simd::dispatch!($crate::vector::level(), $simd => $call)
    };
    ($call:expr) => {
        fearless_simd::dispatch!($crate::vector::level(), _ => $call)
    };
}
pub(crate) use vectorised;

#[cfg(feature = "forced-simd-level")]
thread_local! {
    /// Lets a test run the kernels on another instruction set, or on none.
    pub static FORCED_SIMD_LEVEL: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

pub(crate) fn level() -> Level {
    #[cfg(feature = "forced-simd-level")]
    if let Some(forced) = FORCED_SIMD_LEVEL.get() {
        return forced;
    }
    Level::new()
}

/// Adding this leaves a number's nearest integer in the low bits, for magnitudes below 2^22.
const ROUNDER: f32 = (3 << 22) as f32;

/// The nearest integer. Unlike `round` and `as`, this takes two instructions on every processor.
#[inline(always)]
pub(crate) fn round_to_int(value: f32) -> i32 {
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

#[inline(always)]
pub(crate) fn round_to_ints<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    (values + ROUNDER).bitcast::<i32x8<S>>() - ROUNDER.to_bits() as i32
}

/// `value.clamp(low, high)` in two instructions. NaN gives `low`.
#[inline(always)]
pub(crate) fn fast_clamp(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// [`fast_clamp`] for each lane. The library's own `clamp` treats NaN differently on each instruction set.
#[inline(always)]
pub(crate) fn clamp_lanes<S: Simd>(values: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    values.simd_gt(low).select(values, f32x8::splat(values.simd, low)).min(high)
}

/// The first eight values.
#[inline(always)]
pub(crate) fn load_as_f32<S: Simd>(simd: S, values: &[i16]) -> f32x8<S> {
    let (low, high) = i16x8::from_slice(simd, &values[..8]).widen();
    low.combine(high).to_float()
}

#[inline(always)]
pub(crate) fn narrow_to_i16<S: Simd>(values: i32x8<S>) -> i16x8<S> {
    let (low, high) = values.split();
    low.saturating_narrow(high)
}

/// The vector 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_indices<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A bit for each of up to 64 values, which is set where the test holds.
#[inline(always)]
pub(crate) fn bits_of<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &value) in flags.iter_mut().zip(values) {
        *flag = u8::from(test(value));
    }
    let pack = |eight: [u8; 8]| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|byte| pack(flags.as_chunks().0[byte])))
}

/// Loads memory into the cache ahead of its use. A new image is in no cache, and waiting for it costs more than the
/// work on it.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(64) {
        prefetch_line(values.as_ptr().cast::<u8>().wrapping_add(offset));
    }
}

/// Prefetches one cache line. The address need not be valid.
#[inline(always)]
#[allow(unsafe_code, reason = "it halves the time that a pass over an image takes")]
pub(crate) fn prefetch_line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it neither reads, writes nor faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
