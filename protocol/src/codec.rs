//! Encodes and decodes messages and requests, as bincode or as JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Heights, Message, Request, Tile};

/// Stops a damaged length from reserving a huge buffer. bincode counts the size of the decoded value.
const DECODED_LIMIT_BYTES: usize = 1 << 20;

/// The index of [`Message::Heights`] among the variants, with which its bincode begins.
const HEIGHTS_VARIANT: u32 = 3;

/// How messages are written on the socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Format {
    /// Binary WebSocket frames, in bincode: little-endian, with integers of fixed width.
    #[default]
    Bincode,
    /// Text WebSocket frames, in JSON.
    Json,
}

/// The error for bytes that are not a message of this protocol.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(pub(crate) String);

fn bincode_config() -> impl bincode::config::Config {
    bincode::config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<DECODED_LIMIT_BYTES>()
}

impl Format {
    pub(crate) fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let infallible = "plain data always encodes";
        match self {
            Self::Bincode => bincode::serde::encode_to_vec(value, bincode_config()).expect(infallible),
            Self::Json => serde_json::to_vec(value).expect(infallible),
        }
    }

    fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, DecodeError> {
        match self {
            Self::Bincode => match bincode::serde::decode_from_slice(bytes, bincode_config()) {
                Ok((value, used)) if used == bytes.len() => Ok(value),
                Ok((_, used)) => Err(format!("{} bytes follow the message", bytes.len() - used)),
                Err(bincode::error::DecodeError::UnexpectedEnd { .. }) => Err("the message is cut short".into()),
                Err(error) => Err(error.to_string()),
            },
            Self::Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
        }
        .map_err(DecodeError)
    }
}

impl Message {
    /// Encodes the message in one piece, however large it is. See also [`encode_in_parts`](Self::encode_in_parts).
    pub fn encode(&self, format: Format) -> Vec<u8> {
        format.encode(self)
    }

    /// Decodes one WebSocket frame from the daemon. If the result [`has_more`](Self::has_more), it is only a part of a
    /// message.
    pub fn decode(bytes: &[u8], format: Format) -> Result<Self, DecodeError> {
        let heights = (format == Format::Bincode).then(|| decode_heights(bytes)).flatten();
        heights.map_or_else(|| format.decode(bytes), |heights| Ok(Self::Heights(heights)))
    }
}

/// Nearly all of a stream is the cells of tiles, which serde would decode one at a time. `None` for any other message,
/// and for one that is damaged.
fn decode_heights(mut bytes: &[u8]) -> Option<Heights> {
    let (HEIGHTS_VARIANT, frame, time_us, more, count) = take::<(u32, u64, u64, bool, u64)>(&mut bytes)? else {
        return None;
    };
    let mut tiles = Vec::new();
    for _ in 0..count {
        let (column, row, columns, rows, length): (_, _, _, _, usize) = take(&mut bytes)?;
        let cells = bytes.split_off(..length.checked_mul(size_of::<i16>())?)?;
        let cells = cells.as_chunks().0.iter().map(|&cell| i16::from_le_bytes(cell)).collect();
        tiles.push(Tile { column, row, columns, rows, cells });
    }
    bytes.is_empty().then_some(Heights { frame, time_us, more, tiles })
}

fn take<T: bincode::Decode<()>>(bytes: &mut &[u8]) -> Option<T> {
    let (value, used) = bincode::decode_from_slice(bytes, bincode_config()).ok()?;
    *bytes = &bytes[used..];
    Some(value)
}

impl Request {
    /// Encodes the request as one WebSocket frame.
    pub fn encode(&self, format: Format) -> Vec<u8> {
        format.encode(self)
    }

    /// Decodes one WebSocket frame from a client.
    pub fn decode(bytes: &[u8], format: Format) -> Result<Self, DecodeError> {
        format.decode(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_are_decoded_as_serde_decodes_them_whichever_byte_is_damaged_or_last() {
        let tile = |column| Tile { column, row: 2, columns: 3, rows: 1, cells: vec![-300, 0, 7] };
        let heights = Heights { frame: 5, time_us: 9, more: true, tiles: vec![tile(0), tile(32)] };
        let whole = Message::Heights(heights.clone()).encode(Format::Bincode);
        assert_eq!(decode_heights(&whole), Some(heights));
        for at in 0..whole.len() {
            let with = |byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
            for bytes in [whole[..at].to_vec(), with(0), with(1), with(0xff)] {
                assert_eq!(Message::decode(&bytes, Format::Bincode), Format::Bincode.decode(&bytes));
            }
        }
    }
}
