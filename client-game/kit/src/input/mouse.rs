//! The mouse acts as a finger. On the simulator it also steers a hand, which the game sees only through the camera.

use glam::{Vec2, vec2};
use macroquad::input::{KeyCode, MouseButton, is_mouse_button_down, is_mouse_button_pressed, mouse_position};
use macroquad::time::get_time;
use tabletide_protocol::{Phase, Pose, Request, Sense, Steer, Touch};

use super::keyboard::is_held;
use crate::canvas::Canvas;
use crate::connection::Connection;

/// A hand that has not been moved for this long leaves.
const IDLE_S: f64 = 8.0;
/// A hand that is held still is steered this often, to keep it there.
const RESEND_S: f64 = 0.5;
/// A click is shorter than the simulator's hand takes to touch the table.
const MIN_POINT_S: f64 = 1.0;
/// The id of the mouse's touch. The daemon's ids stay below 2^53, so none can be the same.
pub const MOUSE_TOUCH: u64 = u64::MAX;

/// What the mouse is on the simulator. On a real table it is always a finger.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MouseMode {
    /// No hand.
    Pointer,
    /// A flat hand that digs, piles, points, and can be raised.
    Sculpt,
    /// A finger, and a flat hand that digs and piles.
    Dig,
    /// A finger, and a hand in the air that the right button lays down.
    Block,
    /// A flat hand, for playing along with bots.
    FlatHand,
    /// A hand that points with the left button, digs with the right, and piles with the middle one. It is no finger itself.
    Hand,
}

#[derive(Default)]
pub(crate) struct Mouse {
    /// The position in table space, while the mouse is over the table and has been used lately.
    pub position: Option<Vec2>,
    /// Whether the mouse has moved in this frame.
    pub has_moved: bool,
    /// Whether the left button has gone down in this frame.
    pub has_clicked: bool,
    pixel: Option<Vec2>,
    used_at_s: Option<f64>,
    /// The last request, and when it was sent.
    steered: Option<(Steer, f64)>,
    is_touching: bool,
    clicked_at_s: Option<f64>,
}

/// How far the mouse's wheel has turned in this frame, from -1 to 1.
pub fn mouse_wheel() -> f32 {
    macroquad::input::mouse_wheel().1.clamp(-1.0, 1.0)
}

fn is_pressed(button: MouseButton) -> bool {
    is_mouse_button_down(button) || is_mouse_button_pressed(button)
}

impl Mouse {
    /// Steers the simulator's hand, and returns the finger's event, if there is one.
    pub fn update(&mut self, canvas: &Canvas, connection: &mut Connection, mode: MouseMode) -> Option<Touch> {
        let pixel = Vec2::from(mouse_position());
        self.has_moved = self.pixel.replace(pixel).is_some_and(|before| before != pixel);
        self.has_clicked = is_mouse_button_pressed(MouseButton::Left);
        let position = canvas.table_point(connection.table(), pixel);
        let sense = connection.simulated();
        let is_left = is_pressed(MouseButton::Left);
        let is_right = is_pressed(MouseButton::Right);
        let is_middle = is_pressed(MouseButton::Middle);
        let is_pointing = mode == MouseMode::Sculpt && (is_held(KeyCode::Space) || is_middle);
        self.clicked_at_s = self.has_clicked.then(get_time).or(self.clicked_at_s).filter(|_| mode == MouseMode::Hand);
        let is_raised = mode == MouseMode::Sculpt && is_held(KeyCode::R);
        if self.has_moved || is_left || is_right || is_middle || is_pointing || is_raised {
            self.used_at_s = Some(get_time());
        }
        let is_awake = self.used_at_s.is_some_and(|at| get_time() - at < IDLE_S);
        self.position = (is_awake && position.clamp(Vec2::ZERO, canvas.size_mm) == position).then_some(position);

        let is_away = self.position.is_none() || mode == MouseMode::Pointer;
        let can_dig = matches!(mode, MouseMode::Sculpt | MouseMode::Dig) && sense == Some(Sense::Depth);
        let pose = if is_away {
            Pose::Away
        } else if mode == MouseMode::Hand {
            let has_just_clicked = self.clicked_at_s.is_some_and(|at| get_time() - at < MIN_POINT_S);
            let poses = [(is_left || has_just_clicked, Pose::Point), (is_right, Pose::Dig), (is_middle, Pose::Pile)];
            poses.into_iter().find(|(is_held, _)| *is_held).map_or(Pose::Away, |(_, pose)| pose)
        } else if is_raised || (mode == MouseMode::Block && !is_right) {
            Pose::Hover
        } else if is_pointing {
            Pose::Point
        } else if can_dig && is_left {
            Pose::Dig
        } else if can_dig && is_right {
            Pose::Pile
        } else if mode == MouseMode::Sculpt && is_left {
            Pose::Point
        } else {
            Pose::Rest
        };
        if sense.is_some()
            && let Some(steer) = self.steer(position, canvas.size_mm, pose)
        {
            connection.client.send(&Request::Steer(steer));
        }
        let is_finger = sense.is_none() || !matches!(mode, MouseMode::Sculpt | MouseMode::Hand);
        self.touch(position, is_finger && is_left && (self.is_touching || self.position.is_some()))
    }

    fn touch(&mut self, position: Vec2, is_down: bool) -> Option<Touch> {
        let phase = match (std::mem::replace(&mut self.is_touching, is_down), is_down) {
            (false, false) => return None,
            (false, true) => Phase::Down,
            (true, true) => Phase::Move,
            (true, false) => Phase::Up,
        };
        Some(Touch { phase, ..Touch::finger(MOUSE_TOUCH, position.into()) })
    }

    /// Returns a request if one is due. The arm comes from a player at the bottom of the screen, a little to the right.
    fn steer(&mut self, position: Vec2, size_mm: Vec2, pose: Pose) -> Option<Steer> {
        let angle = (position - size_mm * vec2(0.58, 1.9)).to_angle();
        let steer = Steer { hand: 0, position: position.into(), angle: Some(angle), pose };
        if pose == Pose::Away {
            return self.steered.take().map(|_| steer);
        }
        let is_due = self.steered.is_none_or(|(last, at_s)| last != steer || get_time() - at_s > RESEND_S);
        is_due.then(|| self.steered.insert((steer, get_time())).0)
    }
}
