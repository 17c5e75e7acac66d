//! Lets people work the cannons, with fingers or with sticks.

use glam::Vec2;
use tabletide_kit_core::{Board, Input, PLAYERS, STEP_S, Stick, is_new_press};
use tabletide_protocol::{Phase, State, Touch, TouchKind};

use super::collision::CollisionWorld;
use super::{Cannon, Holder, Side};

/// A touch this close to a cannon's centre takes it.
const REACH: f32 = Cannon::RADIUS + 22.0;
/// A finger that has moved less than this is trembling, not dragging.
const MIN_DRAG: f32 = 10.0;
/// This many fingers of one shape, this close together, are a hand that lies flat to block.
const FLAT_FINGERS: usize = 3;
const HAND_SPAN_MM: f32 = 130.0;
const STICK_TURN_RAD_S: f32 = 1.5;

#[derive(Default)]
pub(super) struct Controls {
    /// For each cannon, where its finger came down. It is `None` once the finger has been dragged away.
    drag_origins: [Option<Vec2>; 4],
    sticks: [Stick; PLAYERS],
    /// For each player who has used a stick, the index of their cannon.
    stick_cannons: [Option<usize>; PLAYERS],
}

impl Controls {
    pub fn stick_cannons(&self) -> &[Option<usize>; PLAYERS] {
        &self.stick_cannons
    }

    /// Whether a touch or a press has just begun.
    pub fn is_tapping(&self, input: &Input) -> bool {
        input.touches.iter().any(is_new_press)
            || input.sticks.iter().zip(self.sticks).any(|(stick, earlier)| stick.pressed_since(earlier).action)
    }

    /// Notes which buttons are held, without working any cannon.
    pub fn note_buttons(&mut self, input: &Input) {
        self.sticks = input.sticks;
    }

    /// Applies the input to the cannons, and returns for each side whether a person is playing it.
    pub fn apply(
        &mut self,
        cannons: &mut [Cannon; 4],
        table: &State,
        input: &Input,
        board: &Board,
        world: &CollisionWorld,
    ) -> [bool; 2] {
        let mut has_person = [false; 2];
        for touch in input.touches.iter().filter(|touch| !(is_new_press(touch) && is_of_flat_hand(touch, table))) {
            if let Some(side) = self.touch(cannons, touch, board, world) {
                has_person[side as usize] = true;
            }
        }
        for cannon in cannons.iter_mut() {
            // The other fingers of a flat hand may have landed a moment after the one that took the cannon.
            let holds_cannon = |touch: &Touch| cannon.holder == Some(Holder::Finger(touch.id));
            if table.touches().any(|touch| holds_cannon(touch) && is_of_flat_hand(touch, table)) {
                cannon.cancel();
            }
            has_person[cannon.side as usize] |= matches!(cannon.holder, Some(Holder::Finger(_)));
        }
        for (player, &stick) in input.sticks.iter().enumerate() {
            has_person[player % 2] |= !stick.is_idle();
            if !stick.is_idle() || self.stick_cannons[player].is_some() {
                self.steer(cannons, player, Stick { tilt: board.direction(stick.tilt), ..stick });
            }
        }
        self.note_buttons(input);
        has_person
    }

    fn touch(
        &mut self,
        cannons: &mut [Cannon; 4],
        touch: &Touch,
        board: &Board,
        world: &CollisionWorld,
    ) -> Option<Side> {
        let position = board.point(touch.position);
        let holder = Holder::Finger(touch.id);
        if is_new_press(touch) {
            let index = cannons.iter().position(|cannon| cannon.position.distance(position) <= REACH)?;
            if cannons[index].grab(holder) {
                self.drag_origins[index] = Some(position);
            }
        }
        let (cannon, drag_origin) =
            cannons.iter_mut().zip(&mut self.drag_origins).find(|(cannon, _)| cannon.holder == Some(holder))?;
        drag_origin.take_if(|drag_origin| drag_origin.distance(position) >= MIN_DRAG);
        // A blob's angle is that of its longer axis, which points both ways.
        let pointed = touch.angle.filter(|_| touch.kind == TouchKind::Finger);
        let dragged =
            drag_origin.is_none().then(|| position - cannon.position).filter(|drag| drag.length() >= MIN_DRAG);
        // A drag away from the other side pulls back, as on a catapult.
        let dragged = dragged.map(|drag| if drag.dot(cannon.side.forward()) < 0.0 { -drag } else { drag });
        let aim = pointed.map(|angle| board.vector(Vec2::from_angle(angle))).or(dragged);
        cannon.aim = aim.and_then(Vec2::try_normalize).unwrap_or(cannon.aim);
        match touch.phase {
            Phase::Up => cannon.release(touch.shape.or_else(|| world.shape_near(position))),
            Phase::Cancel => cannon.cancel(),
            Phase::Down | Phase::Move => {}
        }
        Some(cannon.side)
    }

    /// Odd players are red and even ones blue. The first two start at the top of the screen, the next two below.
    fn steer(&mut self, cannons: &mut [Cannon; 4], player: usize, stick: Stick) {
        let cannon_index = self.stick_cannons[player].get_or_insert([0, 3, 1, 2][player % 4]);
        let holder = Holder::Stick(player);
        let pressed = stick.pressed_since(self.sticks[player]);
        if pressed.second && cannons[*cannon_index].holder != Some(holder) {
            *cannon_index ^= 1;
        }
        let cannon = &mut cannons[*cannon_index];
        if pressed.action {
            cannon.grab(holder);
        }
        if stick.tilt != Vec2::ZERO && cannon.holder.is_none_or(|current| current == holder) {
            cannon.turn(stick.tilt, stick.tilt.length() * STICK_TURN_RAD_S * STEP_S);
        }
        if !stick.action && cannon.holder == Some(holder) {
            cannon.release(None);
        }
    }
}

fn is_of_flat_hand(touch: &Touch, table: &State) -> bool {
    let is_beside = |other: &&Touch| {
        other.shape == touch.shape && Vec2::from(other.position).distance(touch.position.into()) < HAND_SPAN_MM
    };
    touch.shape.is_some() && table.touches().filter(is_beside).count() >= FLAT_FINGERS
}
