//! The stream's messages as a client takes them in, and a client's requests, in both formats.

#![no_main]

use tabletide_protocol::{Format, Message, Request, State};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut state = State::default();
    for frame in bytes.split(|&byte| byte == b'\n').chain([bytes]) {
        for format in [Format::Bincode, Format::Json] {
            let _ = Request::decode(frame, format);
            let Ok(message) = Message::decode(frame, format) else { continue };
            let encoded = message.encode(Format::Bincode);
            assert_eq!(Message::decode(&encoded, Format::Bincode).unwrap().encode(Format::Bincode), encoded);
            let _ = message.clone().join(message.clone());
            state.apply(&message);
            let _ = state.heights().map(|map| map.height_at([1.0, 1.0]));
        }
    }
});
