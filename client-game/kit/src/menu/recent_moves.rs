//! Tells which touches still move. One that has stopped sends no more events, and so keeps its last velocity.

use tabletide_protocol::{Phase, Touch};

const STOPPED_AFTER_S: f32 = 0.15;

/// Each touch that has moved lately, by its id, with the seconds since then.
#[derive(Default)]
pub(crate) struct RecentMoves(Vec<(u64, f32)>);

impl RecentMoves {
    pub fn update(&mut self, events: &[Touch], elapsed_s: f32) {
        self.0.retain_mut(|(id, age_s)| {
            *age_s += elapsed_s;
            *age_s < STOPPED_AFTER_S && events.iter().all(|event| event.id != *id)
        });
        self.0.extend(events.iter().filter(|event| event.phase == Phase::Move).map(|event| (event.id, 0.0)));
    }

    pub fn contains(&self, id: u64) -> bool {
        self.0.iter().any(|&(moved, _)| moved == id)
    }
}
