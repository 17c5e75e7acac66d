//! Runs a kernel with the widest vector instructions that this processor has.
//!
//! Kernels are plain loops, marked `#[inline(always)]` so that they are compiled once for each instruction set. They
//! use no fused multiply-add, and no float sum whose order depends on the width, so every version gives the same bits.

/// Evaluates a call to an `#[inline(always)]` kernel in the widest version available.
macro_rules! vectorised {
    ($call:expr) => {
        $crate::vector::run(
            #[inline(always)]
            || $call,
        )
    };
}
pub(crate) use vectorised;

#[cfg(test)]
thread_local! {
    /// Lets a test compare the vector version with the one that every processor has.
    pub(crate) static PLAIN_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

pub(crate) fn run<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(test)]
    if PLAIN_ONLY.get() {
        return kernel();
    }
    widest(kernel)
}

// Every 64-bit Arm processor has NEON, so the default version is already the vector one there.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"), dispatcher = "direct")]
fn widest<R, K: FnOnce() -> R>(kernel: K) -> R {
    kernel()
}

/// The nearest whole number, for magnitudes below 2^22. Unlike `round` and `as`, it vectorises everywhere.
#[inline(always)]
pub(crate) fn nearest_whole(value: f32) -> i32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}

/// `value.clamp(low, high)` in two instructions. NaN gives `low`.
#[inline(always)]
pub(crate) fn confine(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// Eight flags, each 0 or 1, as the bits of a byte.
#[inline(always)]
pub(crate) fn pack(flags: [u8; 8]) -> u8 {
    (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
