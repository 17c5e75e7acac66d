//! Conversations of well-formed OSC in both versions of TUIO, with any arguments in any order.

#![no_main]

use arbitrary::Arbitrary;
use rosc::{OscBundle, OscMessage, OscPacket, OscType};
use tabletide_input::Reading;
use tabletide_sensing::{ImageCorners, TouchSettings};

const PROFILES: [&str; 6] = ["2Dcur", "2Dobj", "2Dblb", "25Dcur", "25Dblb", "3Dobj"];
const COMMANDS: [&str; 4] = ["source", "alive", "set", "fseq"];
const COMPONENTS: [&str; 12] = ["frm", "alv", "ptr", "tok", "bnd", "sym", "chg", "ocg", "icg", "p3d", "t3d", "b3d"];

#[derive(Debug, Arbitrary)]
enum Step {
    Packet { port: bool, messages: Vec<(Address, Vec<Value>)> },
    Hangup { port: bool },
    Wait { tenths: u8 },
}

#[derive(Debug, Arbitrary)]
enum Address {
    One { profile: u8, command: u8 },
    Two { component: u8 },
}

#[derive(Debug, Arbitrary)]
enum Value {
    Session(u8),
    /// Mostly on the table.
    Share(u8),
    Float(f32),
    Double(f64),
    Long(i64),
    Name(bool),
}

fn message((address, values): (Address, Vec<Value>)) -> OscPacket {
    let pick = |names: &[&'static str], index: u8| names[usize::from(index) % names.len()];
    let (addr, command) = match address {
        Address::One { profile, command } => {
            (format!("/tuio/{}", pick(&PROFILES, profile)), Some(pick(&COMMANDS, command).into()))
        }
        Address::Two { component } => (format!("/tuio2/{}", pick(&COMPONENTS, component)), None),
    };
    let values = values.into_iter().map(|value| match value {
        Value::Session(id) => OscType::Int((id % 4).into()),
        Value::Share(share) => OscType::Float(f32::from(share) / 200.0 - 0.1),
        Value::Float(number) => OscType::Float(number),
        Value::Double(number) => OscType::Double(number),
        Value::Long(number) => OscType::Long(number),
        Value::Name(name) => OscType::String(name.to_string()),
    });
    OscPacket::Message(OscMessage { addr, args: command.into_iter().chain(values).collect() })
}

libfuzzer_sys::fuzz_target!(|case: (Option<[[i8; 2]; 4]>, u8, Vec<Step>)| {
    let (corners, quarter_turns, steps) = case;
    let corners =
        corners.and_then(|all| ImageCorners::new(all.map(|corner| corner.map(|part| f32::from(part) / 100.0))).ok());
    let sender = |port: bool| ([127, 0, 0, 1], port.into()).into();
    let reading = |step| match step {
        Step::Packet { port, messages } => {
            let bundle = OscBundle { timetag: (0, 1).into(), content: messages.into_iter().map(message).collect() };
            (
                1000,
                Reading::Tuio {
                    sender: sender(port),
                    packet: rosc::encoder::encode(&OscPacket::Bundle(bundle)).unwrap(),
                },
            )
        }
        Step::Hangup { port } => (0, Reading::Hangup { sender: sender(port) }),
        Step::Wait { tenths } => (u64::from(tenths) * 100_000, Reading::Tick),
    };
    tabletide_fuzz::listen(
        TouchSettings { corners, quarter_turns, ..Default::default() },
        steps.into_iter().map(reading),
    );
});
