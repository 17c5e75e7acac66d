//! Tracks what each touch controls. That is decided where the touch comes down, and stays the same wherever it goes.

use glam::Vec2;
use tabletide_kit_core::{Board, STEP_S};
use tabletide_protocol::{Phase, State, Touch, TouchKind};

use super::ship::{ShipControls, Trigger};
use super::{Body, Control, Event, Tuning, ZONES, Zone};

/// A touch that has moved or turned less than this is only trembling.
const DEAD_BAND: f32 = 3.0;
const DEAD_BAND_RAD: f32 = 0.08;
/// The distance from its origin at which a touch has full tilt.
const FULL_TILT: f32 = 26.0;
/// Below this tilt, a finger on the gun or a token is not pointing anywhere.
const MIN_AIM: f32 = 0.55;
/// How long the button to leave must be held.
const LEAVE_HOLD_S: f32 = 0.8;
/// A finger that has been still for this long is dropped, because the sensor has missed its lift.
const LOST_LIFT_TIMEOUT_S: f32 = 120.0;
const FINGER_RADIUS: f32 = 13.0;
const TOKEN_RADIUS: f32 = 32.0;
/// A tracker sends nothing for a touch that has stopped, so its velocity is zeroed after this long.
const COAST_S: f32 = 0.07;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TouchRole {
    /// A finger on one of a pilot's controls.
    Control(usize, Control),
    /// A token in a pilot's zone.
    Joystick(usize),
    /// A finger in the menu's zone.
    Menu(Option<Control>),
    /// A touch on the field, which knocks things about.
    Striker,
}

#[derive(Debug, Clone, Copy)]
pub struct TrackedTouch {
    pub role: TouchRole,
    pub body: Body,
    /// The place at which it has no tilt.
    pub origin: Vec2,
    pub is_token: bool,
    /// Whether it has been still for so long that it does nothing.
    pub is_stuck: bool,
    id: u64,
    /// Whether another finger has steered while it was down. Until then, a finger on the gun steers too.
    has_partner: bool,
    /// How far a token has been turned since it was put down.
    twist_rad: f32,
    /// The token's angle when it was put down.
    first_rad: f32,
    /// Its place and twist when it last moved by more than a tremble.
    rest: (Vec2, f32),
    still_s: f32,
    held_s: f32,
    silent_s: f32,
    /// A lifted touch is kept until the end of the step, so that even the quickest tap counts.
    is_lifted: bool,
}

impl TrackedTouch {
    pub fn pilot(&self) -> Option<usize> {
        if let TouchRole::Control(pilot, _) | TouchRole::Joystick(pilot) = self.role { Some(pilot) } else { None }
    }

    /// Its length is at most 1.
    pub fn tilt(&self) -> Vec2 {
        ((self.body.position - self.origin) / FULL_TILT).clamp_length_max(1.0)
    }

    /// How far a hold on the button to leave has come, from 0 to 1.
    pub fn leaving(&self) -> f32 {
        (self.held_s / LEAVE_HOLD_S).min(1.0)
    }

    fn follow(&mut self, touch: &Touch, board: &Board) {
        let position = board.point(touch.position);
        // The mouse has no speed, nor have some trackers.
        let measured = (position - self.body.position) / self.silent_s.clamp(STEP_S, COAST_S);
        let reported =
            Some(board.vector(touch.velocity)).filter(|reported| *reported != Vec2::ZERO && reported.is_finite());
        self.body = Body { position, velocity: reported.unwrap_or(measured), ..self.body };
        self.twist_rad = touch.angle.filter(|_| self.is_token).map_or(0.0, |angle| angle - self.first_rad);
        let turned = Vec2::from_angle(self.twist_rad).distance(Vec2::from_angle(self.rest.1));
        if position.distance(self.rest.0) > DEAD_BAND || turned > DEAD_BAND_RAD {
            self.rest = (position, self.twist_rad);
            self.still_s = 0.0;
        }
        // A finger that slides off a small button meant to fly.
        if let TouchRole::Control(pilot, Control::Leave | Control::Sun) = self.role
            && self.tilt().length() > MIN_AIM
        {
            self.role = TouchRole::Control(pilot, Control::Stick);
        }
        self.silent_s = 0.0;
        self.is_lifted = touch.phase == Phase::Up;
    }
}

#[derive(Default)]
pub struct TrackedTouches(Vec<TrackedTouch>);

impl TrackedTouches {
    /// The oldest touch comes first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &TrackedTouch> {
        self.0.iter()
    }

    /// The newest touch that works a control, so that a stuck one is never in the way.
    pub fn on(&self, role: TouchRole) -> Option<&TrackedTouch> {
        self.iter().rfind(|tracked| tracked.role == role && !tracked.is_stuck)
    }

    /// The touches that knock things about. A token does so however long it has lain there.
    pub fn strikers(&self) -> impl Iterator<Item = &TrackedTouch> {
        self.iter().filter(|tracked| tracked.role == TouchRole::Striker && (tracked.is_token || !tracked.is_stuck))
    }

    pub(super) fn is_tapped(&self, role: TouchRole) -> bool {
        self.on(role).is_some_and(|tracked| tracked.held_s == 0.0)
    }

    pub(super) fn is_active(&self, pilot: usize) -> bool {
        self.iter().any(|tracked| tracked.pilot() == Some(pilot) && tracked.still_s == 0.0)
    }

    /// Drops a pilot's touches, so that whoever has left must touch again to come back.
    pub(super) fn release(&mut self, pilot: usize) {
        self.0.retain(|tracked| tracked.pilot() != Some(pilot));
    }

    pub(super) fn controls(&self, pilot: usize, zone: &Zone) -> ShipControls {
        let on = |control: Control| self.on(TouchRole::Control(pilot, control));
        let stick = on(Control::Stick);
        let gun = on(Control::Gun);
        let token = self.on(TouchRole::Joystick(pilot));
        let pointing = |tracked: &TrackedTouch| Some(tracked.tilt()).filter(|tilt| tilt.length() > MIN_AIM);
        let lone = gun.filter(|gun| !gun.has_partner).and_then(pointing);
        let twisted = token.map(|token| Vec2::from_angle(token.twist_rad).rotate(-zone.board_from_zone.matrix2.y_axis));
        // A finger rests on the gun for minutes. While the other steers, the ship would be firing anyway.
        let rests_on_gun =
            stick.is_some() && self.iter().any(|tracked| tracked.role == TouchRole::Control(pilot, Control::Gun));
        let trigger = if lone.is_some() {
            Trigger::Slow
        } else if gun.or(token).is_some() || rests_on_gun {
            Trigger::Fast
        } else if stick.is_some() {
            Trigger::Slow
        } else {
            Trigger::Off
        };
        ShipControls {
            tilt: stick.map(TrackedTouch::tilt).or(lone).or(token.and_then(pointing)).unwrap_or_default(),
            aim: gun.and_then(pointing).or(twisted).map(Vec2::normalize),
            trigger,
            calls_sun: self.is_tapped(TouchRole::Control(pilot, Control::Sun)),
        }
    }

    /// `is_playing` says whether a person has that pilot's zone.
    pub(super) fn read(
        &mut self,
        updates: &[Touch],
        table: &State,
        board: &Board,
        tuning: &Tuning,
        is_playing: impl Fn(usize) -> bool,
        events: &mut Vec<Event>,
    ) {
        self.0.retain(|tracked| !tracked.is_lifted && (tracked.is_token || tracked.still_s < LOST_LIFT_TIMEOUT_S));
        for tracked in &mut self.0 {
            tracked.still_s += STEP_S;
            tracked.held_s += STEP_S;
            tracked.silent_s += STEP_S;
            tracked.body.velocity *= f32::from(tracked.silent_s < COAST_S);
        }
        for touch in updates.iter().filter(|touch| Vec2::from(touch.position).is_finite()) {
            match (touch.phase, self.0.iter().position(|tracked| tracked.id == touch.id && !tracked.is_lifted)) {
                (Phase::Down, known) if !touch.held => {
                    if let Some(index) = known {
                        self.0.remove(index);
                    }
                    let Some(tracked) = track_new_touch(touch, board, &is_playing) else { continue };
                    if tracked.role != TouchRole::Striker {
                        events.push(Event::Pressed { pilot: tracked.pilot(), position: tracked.body.position });
                    }
                    self.0.push(tracked);
                }
                (Phase::Cancel, Some(index)) => _ = self.0.remove(index),
                (Phase::Move | Phase::Up, Some(index)) => self.0[index].follow(touch, board),
                _ => {}
            }
        }
        // Tokens may have been lying there since before the game began.
        for token in table.touches().filter(|touch| touch.kind == TouchKind::Object) {
            if self.iter().all(|tracked| tracked.id != token.id)
                && let Some(tracked) = track_new_touch(token, board, &is_playing)
            {
                self.0.push(TrackedTouch { still_s: f32::INFINITY, ..tracked });
            }
        }
        for index in 0..self.0.len() {
            let is_steered =
                self.0[index].pilot().and_then(|pilot| self.on(TouchRole::Control(pilot, Control::Stick))).is_some();
            let tracked = &mut self.0[index];
            tracked.has_partner = tracked.has_partner || is_steered;
            tracked.is_stuck = tracked.still_s > tuning.stuck_s;
        }
    }
}

/// Decides the role of a new touch. It is `None` for a touch on the field whose outline is already an obstacle.
fn track_new_touch(touch: &Touch, board: &Board, is_playing: impl Fn(usize) -> bool) -> Option<TrackedTouch> {
    let position = board.point(touch.position);
    let is_token = touch.kind == TouchKind::Object;
    let zone = (0..ZONES).find_map(|pilot| Some((pilot, Zone::of(pilot, board).find(position)?)));
    let (role, origin) = match (zone, Zone::menu(board).find(position)) {
        (Some((pilot, _)), _) if is_token => (TouchRole::Joystick(pilot), position),
        // The touch that joins cannot know where the buttons will be, so it steers from where it is.
        (Some((pilot, _)), _) if !is_playing(pilot) => (TouchRole::Control(pilot, Control::Stick), position),
        (Some((pilot, at)), _) => {
            let nearer = if at.x < 0.0 { Control::Stick } else { Control::Gun };
            let control = [Control::Leave, Control::Sun].into_iter().find(|small| small.is_at(at)).unwrap_or(nearer);
            let is_on_arrows = control == Control::Stick && control.is_at(at);
            let control_centre = Zone::of(pilot, board).board_from_zone.transform_point2(control.place());
            (TouchRole::Control(pilot, control), if is_on_arrows { control_centre } else { position })
        }
        (None, Some(at)) if !is_token => (TouchRole::Menu(Control::Bots.is_at(at).then_some(Control::Bots)), position),
        _ if touch.shape.is_some() && !is_token => return None,
        _ => (TouchRole::Striker, position),
    };
    Some(TrackedTouch {
        role,
        body: Body { position, velocity: Vec2::ZERO, radius: if is_token { TOKEN_RADIUS } else { FINGER_RADIUS } },
        origin,
        is_token,
        is_stuck: false,
        id: touch.id,
        has_partner: false,
        twist_rad: 0.0,
        first_rad: touch.angle.unwrap_or(0.0),
        rest: (position, 0.0),
        still_s: 0.0,
        held_s: 0.0,
        silent_s: 0.0,
        is_lifted: false,
    })
}
