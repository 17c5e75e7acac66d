//! The values of a game that the settings file can change.

use std::ops::RangeInclusive;

/// One setting of a game.
#[derive(Debug)]
pub struct Knob {
    /// Its key in the settings file.
    pub name: &'static str,
    /// Its value if the file has none.
    pub default: f32,
    /// The values that are allowed.
    pub range: RangeInclusive<f32>,
    /// Whether it must be a whole number.
    pub is_whole: bool,
}

/// A game's settings. [`tuning!`](crate::tuning) implements this.
pub trait Tuning: Copy + Default {
    /// All its settings.
    const KNOBS: &[Knob];

    /// `setting` gives the value for a knob's name, or `None` for its default.
    fn with(setting: impl Fn(&str) -> Option<f32>) -> Self;
}

impl Tuning for () {
    const KNOBS: &[Knob] = &[];

    fn with(_: impl Fn(&str) -> Option<f32>) {}
}

/// Declares a game's `Tuning`: for each knob its name, its type (`f32` or `u32`), its default and its range.
///
/// ```
/// tabletide_kit_core::tuning! {
///     lives: u32 = 3 in 1..=9,
/// }
/// assert_eq!(Tuning::default().lives, 3);
/// ```
#[macro_export]
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:literal in $min:literal..=$max:literal,)+) => {
        #[derive(Debug, Clone, Copy)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: $kind,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                <Self as $crate::Tuning>::with(|_| None)
            }
        }

        impl $crate::Tuning for Tuning {
            const KNOBS: &[$crate::Knob] = &[$($crate::Knob {
                name: stringify!($name),
                default: $default as f32,
                range: $min as f32..=$max as f32,
                is_whole: matches!(stringify!($kind).as_bytes(), b"u32"),
            },)+];

            fn with(setting: impl Fn(&str) -> Option<f32>) -> Self {
                Self { $($name: setting(stringify!($name)).map_or($default, |value| value as $kind),)+ }
            }
        }
    };
}
