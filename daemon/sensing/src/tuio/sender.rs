//! What one tracker has said so far.

use std::collections::BTreeMap;

use glam::Vec2;
use tabletide_protocol::{Phase, Touch, TouchKind};

use super::Surface;
use super::frame::{Frame, Set};
use crate::fingers::MAX_TOUCHES;
use crate::lane::Ids;
use crate::tracking::{eased_speed, seconds_between};

/// A frame number this little below the last belongs to a packet that was overtaken.
const LATE_WITHIN_FRAMES: i64 = 100;
/// No packet is overtaken by this long: a lower number after such a pause is a restart.
const RESTART_AFTER_S: f32 = 0.5;

/// Where a frame's events go, and what limits them.
pub(super) struct Outlet<'a> {
    pub time_us: u64,
    pub surface: &'a Surface,
    pub ids: &'a mut Ids,
    /// How many touches are down in the whole lane.
    pub down: &'a mut usize,
    pub events: Vec<Touch>,
}

#[derive(Debug, Default)]
pub(super) struct Sender {
    fingers: Profile,
    objects: Profile,
    blobs: Profile,
}

#[derive(Debug, Default)]
struct Profile {
    /// The last frame number, and when it came.
    sequence: Option<(i64, u64)>,
    /// Sorted.
    alive: Vec<i64>,
    sessions: BTreeMap<i64, Session>,
}

#[derive(Debug, Clone, Copy)]
enum Session {
    /// Its `set` came before the `alive` that lists it.
    Early(Set),
    Down {
        touch: Touch,
        at_us: u64,
    },
    /// A blob that only repeats a finger or an object.
    Echo,
}

impl Sender {
    pub fn take(&mut self, frame: Frame, outlet: &mut Outlet) {
        let Self { fingers, objects, blobs } = self;
        match frame.kind {
            TouchKind::Finger => fingers.take(frame, |_| false, outlet),
            TouchKind::Object => objects.take(frame, |_| false, outlet),
            TouchKind::Blob => blobs.take(frame, |session| fingers.lists(session) || objects.lists(session), outlet),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.touches().next().is_none()
    }

    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        let sessions = [&self.fingers, &self.objects, &self.blobs].into_iter().flat_map(|each| each.sessions.values());
        sessions.filter_map(|session| if let Session::Down { touch, .. } = session { Some(*touch) } else { None })
    }
}

impl Profile {
    fn lists(&self, session: i64) -> bool {
        self.alive.binary_search(&session).is_ok()
    }

    fn take(&mut self, frame: Frame, is_echo: impl Fn(i64) -> bool, outlet: &mut Outlet) {
        if let Some(number) = frame.number.filter(|&number| number > 0) {
            if let Some((last, at_us)) = self.sequence.filter(|&(last, _)| number < last) {
                if last - number <= LATE_WITHIN_FRAMES && seconds_between(at_us, outlet.time_us) < RESTART_AFTER_S {
                    return;
                }
                self.keep_only(Vec::new(), Phase::Cancel, outlet);
            }
            self.sequence = Some((number, outlet.time_us));
        }
        let mut early = Vec::new();
        if let Some(alive) = frame.alive {
            // A touch's last position can come in the frame that ends it.
            for set in frame.sets.iter().filter(|set| !alive.contains(&set.session)) {
                self.move_to(set, outlet);
            }
            self.keep_only(alive, Phase::Up, outlet);
            early.extend(
                self.sessions
                    .values()
                    .filter_map(|each| if let Session::Early(set) = each { Some(*set) } else { None }),
            );
        }
        for set in early.iter().chain(&frame.sets) {
            let known = self.sessions.get(&set.session);
            let session = match known {
                Some(Session::Down { .. }) => {
                    self.move_to(set, outlet);
                    continue;
                }
                Some(Session::Echo) => continue,
                None if self.sessions.len() >= MAX_TOUCHES => continue,
                _ if !self.lists(set.session) => Session::Early(*set),
                _ if is_echo(set.session) => Session::Echo,
                _ if *outlet.down >= MAX_TOUCHES => continue,
                _ => outlet.press(frame.kind, set),
            };
            self.sessions.insert(set.session, session);
        }
    }

    fn move_to(&mut self, set: &Set, outlet: &mut Outlet) {
        let Some(Session::Down { touch, at_us }) = self.sessions.get_mut(&set.session) else { return };
        let (position, angle) = outlet.surface.place(set);
        if (position.to_array(), angle) != (touch.position, touch.angle) {
            let seconds = seconds_between(std::mem::replace(at_us, outlet.time_us), outlet.time_us);
            let velocity = eased_speed(touch.velocity.into(), position - Vec2::from(touch.position), seconds);
            *touch =
                Touch { phase: Phase::Move, position: position.into(), angle, velocity: velocity.into(), ..*touch };
            outlet.events.push(*touch);
        }
    }

    fn keep_only(&mut self, mut alive: Vec<i64>, ending: Phase, outlet: &mut Outlet) {
        alive.sort_unstable();
        for (_, session) in self.sessions.extract_if(.., |session, _| alive.binary_search(session).is_err()) {
            if let Session::Down { touch, at_us } = session {
                let velocity = eased_speed(touch.velocity.into(), Vec2::ZERO, seconds_between(at_us, outlet.time_us));
                outlet.events.push(Touch { phase: ending, velocity: velocity.into(), ..touch });
                *outlet.down -= 1;
            }
        }
        self.alive = alive;
    }
}

impl Outlet<'_> {
    fn press(&mut self, kind: TouchKind, set: &Set) -> Session {
        let (position, angle) = self.surface.place(set);
        let touch = Touch { kind, angle, symbol: set.symbol, ..Touch::finger(self.ids.take(), position.into()) };
        *self.down += 1;
        self.events.push(touch);
        Session::Down { touch, at_us: self.time_us }
    }
}
