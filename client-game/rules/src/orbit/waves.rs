//! A round is five waves. Then the best pilot is crowned and the scores start again, while everybody flies on.

use std::f32::consts::TAU;

use glam::Vec2;
use tabletide_kit_core::{RngExt, STEP_S};

use super::FoeKind::{Drifter, Gunner, Hive, Seeker, Wasp};
use super::{Event, Foe, FoeKind, Orbit, Phase};

/// Each wave's packs, which come one after another, with their sizes for three ships.
const WAVES: [&[(FoeKind, f32)]; 5] = [
    &[(Drifter, 5.0), (Drifter, 5.0)],
    &[(Drifter, 5.0), (Seeker, 4.0), (Seeker, 5.0)],
    &[(Gunner, 2.0), (Seeker, 6.0), (Drifter, 6.0), (Gunner, 2.0)],
    &[(Seeker, 7.0), (Gunner, 3.0), (Seeker, 7.0), (Drifter, 7.0), (Seeker, 8.0)],
    &[(Hive, 1.0), (Drifter, 6.0), (Gunner, 2.0), (Seeker, 8.0), (Seeker, 8.0)],
];
pub const WAVES_IN_ROUND: u32 = WAVES.len() as u32;
const PAUSE_S: f32 = 4.0;
const PACK_EVERY_S: f32 = 3.5;
/// The next wave does not wait longer for stragglers.
const MAX_WAVE_S: f32 = 60.0;
const ROUND_OVER_S: f32 = 8.0;
const SWARM_SIZE: u32 = 44;
/// Swearing is ignored for this long after a swarm, so that one outburst brings only one.
pub const SWARM_COOLDOWN_S: f32 = 5.0;

impl Orbit {
    /// Sends a swarm in the next step, unless one has just come.
    pub fn report_swearing(&mut self) {
        self.is_swarm_due |= self.since_swarm_s > SWARM_COOLDOWN_S;
    }

    pub(super) fn send_waves(&mut self, events: &mut Vec<Event>) {
        self.phase_s += STEP_S;
        self.since_swarm_s += STEP_S;
        if std::mem::take(&mut self.is_swarm_due) {
            self.send_swarm(events);
        }
        let pilots = self.pilots.iter().filter(|pilot| pilot.is_playing()).count();
        let is_beaten = self.foes.iter().all(|foe| foe.kind == Wasp) || self.phase_s > MAX_WAVE_S;
        let next = match self.phase {
            // An empty table goes back to the first wave.
            _ if pilots == 0 => Phase::Before(1),
            Phase::Before(number) if self.phase_s > PAUSE_S => Phase::Wave(number),
            Phase::Wave(WAVES_IN_ROUND) if is_beaten => Phase::RoundOver(self.leader()),
            Phase::Wave(number) if is_beaten => Phase::Before(number + 1),
            Phase::RoundOver(_) if self.phase_s > ROUND_OVER_S => Phase::Before(1),
            _ => return,
        };
        self.phase = next;
        self.phase_s = 0.0;
        match next {
            Phase::Wave(number) => {
                self.send_wave(number, pilots);
                events.push(Event::WaveBegan { number });
            }
            Phase::RoundOver(winner) => {
                self.foes.retain(|foe| foe.kind == Wasp);
                events.push(Event::RoundEnded { winner });
            }
            Phase::Before(1) => {
                self.foes.retain(|foe| foe.kind == Wasp);
                for pilot in &mut self.pilots {
                    pilot.score = 0;
                }
            }
            Phase::Before(_) => {}
        }
    }

    fn send_wave(&mut self, number: u32, pilots: usize) {
        let strength = self.tuning.foes * (0.4 + 0.2 * pilots as f32);
        for (turn, &(kind, usual)) in WAVES[number as usize - 1].iter().enumerate() {
            let count = if kind == Hive { strength.min(1.0) } else { usual * strength }.ceil();
            let gate = self.random.within(0.0..TAU);
            for place in 0..count as u32 {
                let mut foe = self.foe_at_wall(kind, gate + 0.11 * place as f32);
                foe.age_s = -PACK_EVERY_S * turn as f32 - 0.05 * place as f32;
                foe.full_health *= if kind == Hive { 1 + pilots as u32 / 2 } else { 1 };
                foe.health = foe.full_health;
                self.add_foe(foe);
            }
        }
    }

    fn send_swarm(&mut self, events: &mut Vec<Event>) {
        for place in 0..SWARM_SIZE {
            let wasp = self.foe_at_wall(Wasp, TAU * place as f32 / SWARM_SIZE as f32);
            self.add_foe(wasp);
        }
        self.since_swarm_s = 0.0;
        events.push(Event::Scolded);
    }

    fn foe_at_wall(&mut self, kind: FoeKind, angle: f32) -> Foe {
        let outward = Vec2::from_angle(angle);
        let position = self.field.centre + outward / outward.abs().max_element() * (self.field.size / 2.0 - 26.0);
        Foe::new(kind, position, Vec2::from_angle(self.random.within(-0.8..0.8)).rotate(-outward))
    }
}
