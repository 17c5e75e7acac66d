//! The mouse. It is a hand if the daemon's source is the simulator, and otherwise a finger.

use macroquad::prelude::*;
use tabletide_protocol::{Phase, Point, Pose, Request, Sense, State, Steer, Touch};
use tabletide_rules::Game;

use crate::canvas::Frame;
use crate::session::Session;

/// A hand that has not been moved for this long leaves, and the simulator plays by itself again.
const IDLE_S: f64 = 8.0;
/// A hand that is held still is steered this often, to keep it there.
const REMIND_S: f64 = 0.5;
/// The daemon's ids stay below 2^53.
const TOUCH_ID: u64 = u64::MAX;

/// What to press, and what it does.
pub(crate) type Control = (&'static str, &'static str);

#[derive(Default)]
pub(crate) struct Mouse {
    pixel: Option<Vec2>,
    used_at_s: Option<f64>,
    /// The last request, and when it was sent.
    steered: Option<(Steer, f64)>,
    is_touching: bool,
}

/// What kind of simulated table can be steered, if any.
fn simulated(table: &State) -> Option<Sense> {
    table.sources().iter().find(|source| source.steerable).map(|source| source.senses)
}

impl Mouse {
    pub fn controls(table: &State) -> &'static [Control] {
        match simulated(table) {
            Some(Sense::Depth) => &[
                ("Mouse", "move a hand"),
                ("Left button", "dig"),
                ("Right button", "pile"),
                ("Hold Space", "drop marbles"),
                ("H", "hide"),
            ],
            Some(_) => &[("Mouse", "move a hand"), ("Left button", "touch, to drop marbles"), ("H", "hide")],
            None => &[("Touch or click", "drop marbles"), ("F11", "full screen"), ("Esc", "quit"), ("H", "hide")],
        }
    }

    pub fn act<G: Game>(&mut self, frame: &Frame, session: &mut Session<G>) {
        let pixel = Vec2::from(mouse_position());
        let has_moved = self.pixel.replace(pixel).is_some_and(|before| before != pixel);
        let (position, sense) = (frame.table_from_screen(pixel), simulated(session.table()));
        let is_pressed = |button| is_mouse_button_down(button) || is_mouse_button_pressed(button);
        let is_clicking = frame.screen.contains(pixel) && is_pressed(MouseButton::Left);
        session.touches.extend(self.touch(position, is_clicking && sense.is_none()));

        let pressed_pose = match sense {
            _ if is_key_down(KeyCode::Space) || is_pressed(MouseButton::Middle) => Some(Pose::Point),
            Some(Sense::Depth) if is_clicking => Some(Pose::Dig),
            Some(Sense::Depth) if is_pressed(MouseButton::Right) => Some(Pose::Pile),
            _ => is_clicking.then_some(Pose::Point),
        };
        if has_moved || pressed_pose.is_some() {
            self.used_at_s = Some(get_time());
        }
        let is_in_use = frame.screen.contains(pixel) && self.used_at_s.is_some_and(|at| get_time() - at < IDLE_S);
        let pose = if is_in_use { pressed_pose.unwrap_or(Pose::Rest) } else { Pose::Away };
        if sense.is_some()
            && let Some(steer) = self.steer(position, frame.size_mm, pose)
        {
            session.client.send(&Request::Steer(steer));
        }
    }

    fn touch(&mut self, position: Point, is_down: bool) -> Option<Touch> {
        let phase = match (std::mem::replace(&mut self.is_touching, is_down), is_down) {
            (false, false) => return None,
            (false, true) => Phase::Down,
            (true, true) => Phase::Move,
            (true, false) => Phase::Up,
        };
        Some(Touch { phase, ..Touch::finger(TOUCH_ID, position) })
    }

    /// The player stands at the bottom of the screen, a little to the right.
    fn steer(&mut self, position: Point, size_mm: Vec2, pose: Pose) -> Option<Steer> {
        let angle = (Vec2::from(position) - size_mm * vec2(0.58, 1.9)).to_angle();
        let steer = Steer { hand: 0, position, angle: Some(angle), pose };
        if pose == Pose::Away {
            return self.steered.take().map(|_| steer);
        }
        let is_due = self.steered.is_none_or(|(last, at_s)| last != steer || get_time() - at_s > REMIND_S);
        is_due.then(|| self.steered.insert((steer, get_time())).0)
    }
}
