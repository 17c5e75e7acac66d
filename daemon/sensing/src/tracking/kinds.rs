//! Keeps a shape's kind from flickering.

use tabletide_protocol::{KindOfShape, Shape, ShapeKind};

use super::motion::seconds_between;

/// A shape changes its kind once it has looked like the other for this long. A ball takes less to cross the table's
/// edge, where it looks like an arm.
const CHANGE_S: f32 = 0.15;

#[derive(Debug, Default)]
pub(crate) struct KindTracker {
    /// Each shape's kind, and when it last looked like that kind.
    known: Vec<(KindOfShape, u64)>,
}

impl KindTracker {
    /// The kinds to report, in the order of the ids. `seen` has what each of the tracked shapes looks like now.
    pub fn steady(&mut self, time_us: u64, shapes: &[Shape], seen: Vec<ShapeKind>) -> Vec<KindOfShape> {
        let steadied = |(&Shape { id, .. }, kind): (&Shape, ShapeKind)| {
            let old = self.known.binary_search_by_key(&id, |(old, _)| old.id).ok().map(|index| self.known[index]);
            old.filter(|&(old, seen_us)| old.kind != kind && seconds_between(seen_us, time_us) < CHANGE_S)
                .unwrap_or((KindOfShape { id, kind }, time_us))
        };
        let mut known: Vec<_> = shapes.iter().zip(seen).map(steadied).collect();
        known.sort_unstable_by_key(|(shape, _)| shape.id);
        self.known = known;
        self.known.iter().map(|&(shape, _)| shape).collect()
    }
}
