//! TUIO 1.1 packets to touches.

mod frame;
mod osc;
mod sender;

use std::net::SocketAddr;

use glam::{DMat3, Vec2};
use tabletide_protocol::{Phase, Touch};

use crate::lane::{Findings, Ids, SensingError};
use crate::quad::corners_from_square;
use crate::settings::ImageCorners;
use frame::Set;
use sender::{Outlet, Sender};

const MAX_SENDERS: usize = 64;

pub(crate) struct TuioLane {
    surface: Surface,
    /// Two trackers may use the same session ids. The one heard most recently is last.
    senders: Vec<(SocketAddr, Option<String>, Sender)>,
    down: usize,
}

/// Where the tracker's unit square lies on the table.
struct Surface {
    square_from_tracker: DMat3,
    size_mm: Vec2,
}

impl TuioLane {
    pub fn new(size_mm: [f32; 2], corners: Option<ImageCorners>) -> Self {
        let square_from_tracker = corners.map_or(DMat3::IDENTITY, |corners| corners_from_square(corners.0).inverse());
        Self { surface: Surface { square_from_tracker, size_mm: size_mm.into() }, senders: Vec::new(), down: 0 }
    }

    pub fn process(
        &mut self,
        time_us: u64,
        from: SocketAddr,
        packet: &[u8],
        ids: &mut Ids,
    ) -> Result<Findings, SensingError> {
        let (source, frames) = frame::frames(&osc::messages(packet).map_err(SensingError::BadPacket)?);
        if frames.is_empty() {
            return Err(SensingError::BadPacket("it holds nothing of TUIO 1.1"));
        }
        let (source, mut sender) = self.take_sender(from, source)?;
        let mut outlet = Outlet { time_us, surface: &self.surface, ids, down: &mut self.down, events: Vec::new() };
        for frame in frames {
            sender.take(frame, &mut outlet);
        }
        self.senders.push((from, source, sender));
        Ok(Findings { touches: outlet.events, ..Findings::default() })
    }

    pub fn lose(&mut self) -> Findings {
        let down = self.senders.iter().flat_map(|(.., sender)| sender.touches());
        let touches = down.map(|touch| Touch { phase: Phase::Cancel, ..touch }).collect();
        (self.senders, self.down) = (Vec::new(), 0);
        Findings { touches, ..Findings::default() }
    }

    /// Takes a sender out of the list, or makes room for a new one. Not every packet of a tracker names its source.
    fn take_sender(
        &mut self,
        from: SocketAddr,
        source: Option<String>,
    ) -> Result<(Option<String>, Sender), SensingError> {
        let is_same = |name: &Option<String>| source.is_none() || name.is_none() || *name == source;
        if let Some(index) = self.senders.iter().rposition(|(address, name, _)| *address == from && is_same(name)) {
            let (_, name, sender) = self.senders.remove(index);
            return Ok((source.or(name), sender));
        }
        if self.senders.len() == MAX_SENDERS {
            let idle = self.senders.iter().position(|(.., sender)| sender.is_idle());
            self.senders.remove(idle.ok_or(SensingError::BadPacket("64 other senders have touches down"))?);
        }
        Ok((source, Sender::default()))
    }
}

impl Surface {
    /// The position and the angle in table space.
    fn place(&self, set: &Set) -> (Vec2, Option<f32>) {
        let square = |at: Vec2| {
            let point = self.square_from_tracker * at.as_dvec2().extend(1.0);
            Some((point.truncate() / point.z).as_vec2()).filter(|point| point.is_finite()).unwrap_or_default()
        };
        let here = square(set.position);
        let angle = set.angle.map(|angle| (square(set.position + Vec2::from_angle(angle) * 0.01) - here).to_angle());
        (here.clamp(Vec2::ZERO, Vec2::ONE) * self.size_mm, angle)
    }
}
