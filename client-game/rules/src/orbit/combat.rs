//! What hits what, and who gets the points.

use glam::Vec2;
use tabletide_kit_core::STEP_S;

use super::targets::{Target, Targets};
use super::{Body, Event, FoeKind, Orbit, PILOTS, Phase, Shot, Victim};

const SHIP_POINTS: u32 = 150;

impl Orbit {
    pub(super) fn fight(&mut self, events: &mut Vec<Event>) {
        let mut targets = std::mem::take(&mut self.targets);
        let ships = self.ships().map(|(pilot, ship)| (Target::Ship(pilot), ship.body));
        let rocks = self.rocks.iter().enumerate().filter(|(_, rock)| rock.has_arrived());
        let foes = self.foes.iter().enumerate().filter(|(_, foe)| foe.has_arrived());
        let rocks = rocks.map(|(index, rock)| (Target::Rock(index), rock.body));
        let foes = foes.map(|(index, foe)| (Target::Foe(index), foe.body));
        targets.fill(self.board.size.x, ships.chain(rocks).chain(foes));

        let mut shots = std::mem::take(&mut self.shots);
        shots.retain_mut(|shot| self.fly_shot(shot, &targets, events));
        for pilot in 0..PILOTS {
            self.ram(pilot, &targets, events);
        }
        self.shots = shots;
        self.targets = targets;
        self.burn(events);
        self.rocks.retain(|rock| !rock.is_hit);
        self.foes.retain(|foe| foe.health > 0);
    }

    /// Moves a shot, and returns whether it is still in flight.
    fn fly_shot(&mut self, shot: &mut Shot, targets: &Targets, events: &mut Vec<Event>) -> bool {
        let Shot { body, pilot, left_s } = shot;
        *left_s -= STEP_S;
        body.fly(self.suns.gravity(body.position));
        if let Some(contact) = self.obstacles.contact(body, &self.touches) {
            body.rebound(contact, 1.0);
        }
        let can_hit = |target: Target| match target {
            Target::Ship(other) => *pilot != Some(other),
            Target::Rock(_) | Target::Foe(_) => pilot.is_some(),
        };
        let hit = targets.touching(*body).find(|&(target, _)| can_hit(target) && self.exists(target));
        let direction = match (hit, self.field.wall(body)) {
            (Some((target, _)), _) if self.hurt(target, *pilot, events) => return false,
            (Some((_, other)), _) => (body.position - other.position).normalize_or_zero(),
            (None, Some(wall)) => wall.normal,
            (None, None) => return *left_s > 0.0 && self.suns.burning(body).is_none(),
        };
        events.push(Event::Glanced { pilot: *pilot, position: body.position, direction });
        false
    }

    /// Ships bounce off each other. A ship that meets a rock or a foe hurts it, and is hurt by it.
    fn ram(&mut self, pilot: usize, targets: &Targets, events: &mut Vec<Event>) {
        let Some(body) = self.pilots[pilot].ship.map(|ship| ship.body) else { return };
        let is_other = |target: Target| target != Target::Ship(pilot) && self.exists(target);
        let Some((target, other)) = targets.touching(body).find(|&(target, _)| is_other(target)) else { return };
        if !matches!(target, Target::Ship(_)) {
            self.hurt(target, None, events);
            self.hurt(Target::Ship(pilot), None, events);
        }
        self.bounce_off(pilot, &other);
    }

    fn bounce_off(&mut self, pilot: usize, solid: &Body) {
        if let Some(ship) = &mut self.pilots[pilot].ship
            && let Some(contact) = ship.body.contact(solid)
        {
            ship.body.rebound(contact, 0.4);
            ship.body.position = self.field.clamp(ship.body.position, ship.body.radius);
        }
    }

    /// Destroys what touches a sun. A second sun's maker gets the points. A shielded ship bounces off, and a hive is
    /// too big to burn.
    fn burn(&mut self, events: &mut Vec<Event>) {
        let ships = (0..PILOTS).map(Target::Ship);
        let rocks = (0..self.rocks.len()).map(Target::Rock);
        let foes = (0..self.foes.len()).map(Target::Foe);
        for target in ships.chain(rocks).chain(foes) {
            let Some(&sun) = self.body_of(target).and_then(|body| self.suns.burning(&body)) else { continue };
            match target {
                Target::Ship(pilot) if self.is_shielded(pilot) => self.bounce_off(pilot, &sun.body),
                Target::Foe(index) if self.foes[index].kind == FoeKind::Hive => {}
                _ => self.destroy(target, sun.maker, true, events),
            }
        }
    }

    /// `None` if the target has yet to arrive, or has just been destroyed.
    fn body_of(&self, target: Target) -> Option<Body> {
        match target {
            Target::Ship(pilot) => self.pilots[pilot].ship.map(|ship| ship.body),
            Target::Rock(index) => {
                Some(&self.rocks[index]).filter(|rock| rock.has_arrived() && !rock.is_hit).map(|rock| rock.body)
            }
            Target::Foe(index) => {
                Some(&self.foes[index]).filter(|foe| foe.has_arrived() && foe.health > 0).map(|foe| foe.body)
            }
        }
    }

    fn exists(&self, target: Target) -> bool {
        self.body_of(target).is_some()
    }

    fn is_shielded(&self, pilot: usize) -> bool {
        self.pilots[pilot].ship.is_some_and(|ship| ship.shield_s > 0.0)
    }

    /// Returns whether the target was destroyed.
    fn hurt(&mut self, target: Target, by: Option<usize>, events: &mut Vec<Event>) -> bool {
        match target {
            Target::Ship(pilot) if self.is_shielded(pilot) => {}
            Target::Foe(index) if self.foes[index].health > 1 => {
                let foe = &mut self.foes[index];
                foe.health -= 1;
                foe.hurt_s = 0.0;
            }
            _ => self.destroy(target, by, false, events),
        }
        !self.exists(target)
    }

    fn destroy(&mut self, target: Target, by: Option<usize>, is_burnt: bool, events: &mut Vec<Event>) {
        let Some(body) = self.body_of(target) else { return };
        let (victim, points) = match target {
            Target::Ship(pilot) => {
                self.pilots[pilot].lose_ship();
                (Victim::Ship(pilot), if by == Some(pilot) { 0 } else { SHIP_POINTS })
            }
            Target::Rock(index) => {
                self.rocks[index].is_hit = true;
                let pieces = self.rocks[index].pieces(&mut self.random).filter(|_| !is_burnt);
                self.rocks.extend(pieces.into_iter().flatten());
                (Victim::Rock, self.rocks[index].points())
            }
            Target::Foe(index) => {
                self.foes[index].health = 0;
                (Victim::Foe(self.foes[index].kind), self.foes[index].kind.points())
            }
        };
        self.destroyed += 1;
        events.push(Event::Destroyed { victim, body, is_burnt });
        if let Some(pilot) = by {
            self.award(pilot, points, body.position, events);
        }
    }

    /// Nobody scores while the winner of a round is shown.
    fn award(&mut self, pilot: usize, points: u32, position: Vec2, events: &mut Vec<Event>) {
        if points > 0 && self.pilots[pilot].is_playing() && !matches!(self.phase, Phase::RoundOver(_)) {
            self.pilots[pilot].score += points;
            events.push(Event::Scored { pilot, points, position });
        }
    }
}
