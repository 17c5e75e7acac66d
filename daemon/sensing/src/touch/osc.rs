//! Walks OSC bundles. rosc overflows its stack on deep ones and accepts cut ones, so it is given one message at a time.

use rosc::{OscMessage, OscPacket};
use tabletide_input::MAX_PACKET_BYTES;

const MAX_NESTING: usize = 8;

/// All of a packet's messages in order, or none. Time tags are ignored, because trackers' clocks are often wrong.
pub(super) fn messages(packet: &[u8]) -> Result<Vec<OscMessage>, &'static str> {
    if packet.len() > MAX_PACKET_BYTES {
        return Err("it is larger than 64 KiB");
    }
    let mut found = Vec::new();
    walk(packet, 0, &mut found).map(|()| found)
}

fn walk(element: &[u8], depth: usize, found: &mut Vec<OscMessage>) -> Result<(), &'static str> {
    const CUT_SHORT: &str = "a bundle is cut short";
    let Some(bundle) = element.strip_prefix(b"#bundle\0") else {
        return message(element).map(|message| found.push(message));
    };
    if depth == MAX_NESTING {
        return Err("its bundles are nested more than 8 deep");
    }
    let (_time_tag, mut rest) = bundle.split_first_chunk::<8>().ok_or(CUT_SHORT)?;
    while !rest.is_empty() {
        let (size, after) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let (inner, after) = after.split_at_checked(u32::from_be_bytes(*size) as usize).ok_or(CUT_SHORT)?;
        walk(inner, depth + 1, found)?;
        rest = after;
    }
    Ok(())
}

fn message(bytes: &[u8]) -> Result<OscMessage, &'static str> {
    const NOT_OSC: &str = "it is not OSC";
    if !bytes.starts_with(b"/") {
        return Err(NOT_OSC);
    }
    // Arrays nest too, and TUIO has none.
    let type_tags = bytes.split(|&byte| byte == 0).filter(|text| !text.is_empty()).nth(1).ok_or(NOT_OSC)?;
    if type_tags.contains(&b'[') {
        return Err("it holds an array");
    }
    match rosc::decoder::decode_udp(bytes) {
        Ok((_, OscPacket::Message(message))) => Ok(message),
        _ => Err(NOT_OSC),
    }
}
