//! A TUIO 1.1 tracker's frames.

use rosc::{OscBundle, OscMessage, OscPacket, OscType};

/// Each finger has its id, and its place from 0 to 1.
pub fn frame(number: i32, fingers: &[(i32, [f32; 2])]) -> Vec<u8> {
    let message = |word: &str, values: Vec<OscType>| {
        OscPacket::Message(OscMessage { addr: "/tuio/2Dcur".into(), args: [vec![word.into()], values].concat() })
    };
    let set = |&(id, [x, y]): &(i32, [f32; 2])| {
        message("set", [id.into()].into_iter().chain([x, y, 0.0, 0.0, 0.0].map(OscType::Float)).collect())
    };
    let alive = message("alive", fingers.iter().map(|&(id, _)| id.into()).collect());
    let content = [alive].into_iter().chain(fingers.iter().map(set)).chain([message("fseq", vec![number.into()])]);
    let bundle = OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content: content.collect() });
    rosc::encoder::encode(&bundle).expect("numbers and text always encode")
}
