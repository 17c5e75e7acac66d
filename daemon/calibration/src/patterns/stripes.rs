//! The Gray code that gives each place in the picture its own sequence of black and white.

use glam::Vec2;
use tabletide_protocol::Pattern;

const STRIPES: u32 = 256;
/// The bits in the order in which they are shown. The first has stripes that any camera resolves, wherever it looks.
const BITS: [u32; 8] = [3, 4, 5, 6, 7, 2, 1, 0];
/// A pair for each bit, across and down.
pub(super) const PAIRS: usize = 2 * BITS.len();

/// All the patterns, each followed by its inverse.
pub fn stripes(is_on_table: bool) -> Vec<Pattern> {
    let pattern = |index: usize| {
        let is_white = |stripe: u32| ((stripe ^ stripe >> 1) >> BITS[index / 4] & 1) as usize != index % 2;
        let cells = (0..STRIPES).map(|stripe| if is_white(stripe) { Pattern::WHITE } else { Pattern::BLACK });
        Pattern { columns: if index % 4 < 2 { STRIPES } else { 1 }, cells: cells.collect(), is_on_table }
    };
    (0..2 * PAIRS).map(pattern).collect()
}

/// The place that lit a pixel, from how much brighter it was under each pattern than under the inverse. A pixel on a
/// stripe's edge may read either way, and in a Gray code both ways give a neighbouring place.
pub(super) fn decode(differences: &[i16; PAIRS]) -> Vec2 {
    let share = |axis: usize| {
        let bits = BITS.iter().zip(differences[axis..].iter().step_by(2));
        let code: u32 = bits.map(|(bit, &difference)| u32::from(difference > 0) << bit).sum();
        let stripe = (0..BITS.len()).fold(0, |stripe, shift| stripe ^ code >> shift);
        (stripe as f32 + 0.5) / STRIPES as f32
    };
    Vec2::new(share(0), share(1))
}
