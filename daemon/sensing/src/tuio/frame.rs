//! Groups the messages of a TUIO 1.1 packet into frames.

use glam::Vec2;
use rosc::{OscMessage, OscType};
use tabletide_protocol::TouchKind;

/// A longer name is cut, so that a sender cannot fill memory with it.
const MAX_SOURCE_CHARS: usize = 128;

/// What one packet says about one profile.
#[derive(Debug)]
pub(super) struct Frame {
    pub kind: TouchKind,
    pub alive: Option<Vec<i64>>,
    pub sets: Vec<Set>,
    pub number: Option<i64>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Set {
    pub session: i64,
    /// From 0 to 1.
    pub position: Vec2,
    pub angle: Option<f32>,
    pub symbol: Option<u32>,
}

/// The name that the sender gives itself, if it does, and the frames, with blobs last.
pub(super) fn frames(messages: &[OscMessage]) -> (Option<String>, Vec<Frame>) {
    let (mut source, mut frames) = (None, Vec::<Frame>::new());
    for message in messages {
        let (Some((kind, axes)), [OscType::String(command), values @ ..]) = (profile(&message.addr), &message.args[..])
        else {
            continue;
        };
        // A second `alive` begins a new frame even where the first had no `fseq`.
        let continues = |frame: &Frame| frame.number.is_none() && (command != "alive" || frame.alive.is_none());
        let open = frames.iter().rposition(|frame| frame.kind == kind).filter(|&index| continues(&frames[index]));
        let index = open.unwrap_or_else(|| {
            frames.push(Frame { kind, alive: None, sets: Vec::new(), number: None });
            frames.len() - 1
        });
        match (command.as_str(), values) {
            ("source", [OscType::String(name), ..]) => source = Some(name.chars().take(MAX_SOURCE_CHARS).collect()),
            ("alive", sessions) => frames[index].alive = Some(sessions.iter().filter_map(whole).collect()),
            ("set", values) => frames[index].sets.extend(set(kind, axes, values)),
            ("fseq", [number, ..]) => frames[index].number = Some(whole(number).unwrap_or(-1)),
            _ => {}
        }
    }
    // A blob that repeats a cursor or an object is known for what it is only after that one.
    frames.sort_by_key(|frame| frame.kind == TouchKind::Blob);
    (source, frames)
}

/// The kind of a profile, and how many numbers its positions have.
fn profile(address: &str) -> Option<(TouchKind, usize)> {
    match address.strip_prefix("/tuio/")?.split_once('D')? {
        (space @ ("2" | "25" | "3"), kind) => {
            let kinds = [("cur", TouchKind::Finger), ("obj", TouchKind::Object), ("blb", TouchKind::Blob)];
            kinds.into_iter().find(|&(name, _)| name == kind).map(|(_, kind)| (kind, if space == "2" { 2 } else { 3 }))
        }
        _ => None,
    }
}

fn set(kind: TouchKind, axes: usize, values: &[OscType]) -> Option<Set> {
    let (session, values) = values.split_first()?;
    let (symbol, values) = values.split_at_checked(usize::from(kind == TouchKind::Object))?;
    let number = |index: usize| values.get(index).and_then(real);
    Some(Set {
        session: whole(session)?,
        position: Vec2::new(number(0)?, number(1)?).clamp(Vec2::ZERO, Vec2::ONE),
        angle: number(axes).filter(|_| kind != TouchKind::Finger),
        symbol: symbol.first().and_then(whole).and_then(|symbol| symbol.try_into().ok()),
    })
}

fn whole(value: &OscType) -> Option<i64> {
    match *value {
        OscType::Int(value) => Some(value.into()),
        OscType::Long(value) => Some(value),
        _ => real(value).map(|value| value as i64),
    }
}

fn real(value: &OscType) -> Option<f32> {
    let value = match *value {
        OscType::Float(value) => value,
        OscType::Double(value) => value as f32,
        OscType::Int(value) => value as f32,
        OscType::Long(value) => value as f32,
        _ => return None,
    };
    value.is_finite().then_some(value)
}
