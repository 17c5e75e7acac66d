//! Driving, firing and collecting.

use glam::Vec2;
use tabletide_kit_core::{STEP_S, Stick};

use super::bot::Situation;
use super::{Event, Impact, PowerUp, Shell, Tank, Tanks};
use crate::side::suited_skill;
use crate::{PlayedBy, Side};

const RAPID_RELOAD: f32 = 0.45;
const MAX_POWER_UPS: usize = 2;

impl Tanks {
    pub(super) fn fight(&mut self, events: &mut Vec<Event>) {
        // Both sides decide before either moves.
        let sticks = Side::BOTH.map(|side| self.stick_of(side));
        for (side, stick) in Side::BOTH.into_iter().zip(sticks) {
            let tank = &mut self.tanks[side as usize];
            tank.drive(stick.tilt, &self.terrain, &self.tuning);
            for left_s in [&mut tank.reload_s, &mut tank.speed_boost_s, &mut tank.rapid_fire_s] {
                *left_s = (*left_s - STEP_S).max(0.0);
            }
            if stick.action && tank.reload_s == 0.0 {
                tank.reload_s = self.tuning.reload_s * if tank.rapid_fire_s > 0.0 { RAPID_RELOAD } else { 1.0 };
                tank.full_reload_s = tank.reload_s;
                let shell = *self.shells.push_mut(Shell::fired(side, &tank.stance, &self.tuning));
                events.push(Event::Fired { position: shell.position.truncate(), direction: tank.stance.heading });
                self.fired += 1;
            }
            self.terrain.fell_trees(tank.stance.position, Tank::RADIUS, events);
        }
        let [red, blue] = self.tanks.each_mut().map(|tank| &mut tank.stance.position);
        let push = (*blue - *red).normalize_or(Vec2::X) * (Tank::RADIUS - red.distance(*blue) / 2.0).max(0.0);
        *red -= push;
        *blue += push;
        for position in [red, blue] {
            self.terrain.walls.push_out(position, Tank::RADIUS);
        }
        self.update_power_ups(events);
    }

    /// Shells that are in the air when the battle stops still come down, but are harmless.
    pub(super) fn fly_shells(&mut self, are_live: bool, events: &mut Vec<Event>) {
        let mut shells = std::mem::take(&mut self.shells);
        shells.retain_mut(|shell| {
            let foe = self.tanks[shell.side.other() as usize].stance;
            let Some(impact) = shell.fly(&self.terrain, &foe) else { return true };
            let position = shell.position.truncate();
            if impact != Impact::Gone {
                events.push(Event::Burst {
                    position,
                    is_in_water: impact == Impact::Ground && self.terrain.is_wet(position),
                });
                self.terrain.fell_trees(position, Tank::RADIUS, events);
                if are_live && shell.position.distance(foe.centre()) < Shell::BLAST_RADIUS {
                    let damage = self.tuning.hit_damage;
                    self.hurt(shell.side.other(), if impact == Impact::Tank { damage } else { damage / 2 }, events);
                }
            }
            false
        });
        self.shells = shells;
    }

    pub(super) fn hurt(&mut self, side: Side, damage: u32, events: &mut Vec<Event>) {
        let tank = &mut self.tanks[side as usize];
        if tank.health > 0 {
            tank.health = tank.health.saturating_sub(damage);
            events.push(Event::Hurt { side, position: tank.stance.position, damage });
            if tank.health == 0 {
                events.push(Event::Wrecked { position: tank.stance.position });
            }
        }
    }

    fn stick_of(&mut self, side: Side) -> Stick {
        let own = &self.tanks[side as usize];
        let foe = &self.tanks[side.other() as usize];
        let player = &self.players[side as usize];
        if player.played_by != PlayedBy::Bot {
            return player.controls.stick;
        }
        let faces_person = self.players[side.other() as usize].played_by == PlayedBy::Person;
        let lead = (own.health as f32 - foe.health as f32) / self.tuning.health as f32;
        let skill = suited_skill(self.tuning.bot_skill, if faces_person { lead } else { 0.0 });
        let situation =
            Situation { own, foe, terrain: &self.terrain, power_ups: &self.power_ups, tuning: &self.tuning, skill };
        self.bots[side as usize].play(&situation, &mut self.random)
    }

    fn update_power_ups(&mut self, events: &mut Vec<Event>) {
        self.power_ups.retain_mut(|power_up| {
            power_up.age_s += STEP_S;
            let gap = |tank: &Tank| tank.stance.position.distance(power_up.position);
            let nearest = self.tanks.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b)));
            let Some(tank) = nearest.filter(|tank| gap(tank) < Tank::RADIUS + PowerUp::RADIUS) else {
                return power_up.age_s < PowerUp::LASTS_S;
            };
            power_up.give(tank, &self.tuning);
            events.push(Event::Collected { kind: power_up.kind, position: power_up.position });
            false
        });
        self.power_up_s += STEP_S;
        if self.power_up_s >= self.tuning.power_up_every_s && self.power_ups.len() < MAX_POWER_UPS {
            self.power_up_s = 0.0;
            if let Some(new) = PowerUp::place(&self.terrain, &self.tanks, &self.power_ups, &mut self.random) {
                events.push(Event::Appeared { kind: new.kind, position: new.position });
                self.power_ups.push(new);
            }
        }
    }
}
