//! A message, encoded at most once for each format however many clients get it.

use std::sync::{Arc, OnceLock};

use axum::extract::ws::Message as Frame;
use tabletide_protocol::{Format, Message};

pub(crate) struct Packet {
    pub message: Message,
    binary: OnceLock<Vec<Frame>>,
    text: OnceLock<Vec<Frame>>,
}

impl Packet {
    pub fn new(message: Message) -> Arc<Self> {
        Arc::new(Self { message, binary: OnceLock::new(), text: OnceLock::new() })
    }

    pub fn frames(&self, format: Format) -> &[Frame] {
        let frames = if format == Format::Json { &self.text } else { &self.binary };
        frames
            .get_or_init(|| self.message.encode_in_parts(format).into_iter().map(|part| frame(part, format)).collect())
    }

    /// `None` for a message that does not belong to a frame.
    pub fn time_us(&self) -> Option<u64> {
        match &self.message {
            Message::Heights(heights) => Some(heights.time_us),
            Message::Shapes(shapes) => Some(shapes.time_us),
            Message::Kinds(kinds) => Some(kinds.time_us),
            Message::Touches(touches) => Some(touches.time_us),
            _ => None,
        }
    }
}

pub(crate) fn frame(encoded: Vec<u8>, format: Format) -> Frame {
    if format == Format::Json {
        Frame::Text(encoded.try_into().expect("JSON is UTF-8"))
    } else {
        Frame::binary(encoded)
    }
}
