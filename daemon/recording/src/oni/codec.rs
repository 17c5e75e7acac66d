//! OpenNI's lossless compression of depth, "16Z": each pixel is coded as its difference from the one before.

use anyhow::{Context, Result, ensure};

const CUT_SHORT: &str = "a frame is cut short";

/// The codec "16zT" begins with a table of the depths that occur, and codes their indices.
pub(super) fn decode_with_table(bytes: &[u8], pixels: usize) -> Result<Vec<u16>> {
    let (&count, rest) = bytes.split_first_chunk().context(CUT_SHORT)?;
    let (table, rest) = rest.split_at_checked(2 * usize::from(u16::from_le_bytes(count))).context(CUT_SHORT)?;
    let depth = |index: u16| table.as_chunks().0.get(usize::from(index)).copied().map(u16::from_le_bytes);
    decode(rest, pixels)?.into_iter().map(depth).collect::<Option<_>>().context("a frame is damaged")
}

pub(super) fn decode(bytes: &[u8], pixels: usize) -> Result<Vec<u16>> {
    let (&first, rest) = bytes.split_first_chunk().context(CUT_SHORT)?;
    let mut bytes = rest.iter().copied();
    let mut last = u16::from_le_bytes(first);
    let mut values = vec![last];
    while values.len() < pixels {
        let byte = bytes.next().context(CUT_SHORT)?;
        if (0xe0..0xff).contains(&byte) {
            values.resize(values.len() + 2 * usize::from(byte - 0xe0), last);
            continue;
        }
        // Any other byte is two codes of four bits. 0xff is only the second of them.
        for code in [byte >> 4, byte & 0xf].into_iter().skip(usize::from(byte == 0xff)) {
            last = match code {
                0xd => continue,
                0xf => match bytes.next().context(CUT_SHORT)? {
                    difference @ 0x80.. => last.wrapping_add(192).wrapping_sub(difference.into()),
                    high => u16::from_be_bytes([high, bytes.next().context(CUT_SHORT)?]),
                },
                difference => last.wrapping_add(6).wrapping_sub(difference.into()),
            };
            values.push(last);
        }
    }
    ensure!(values.len() == pixels, "a frame has more pixels than its mode");
    Ok(values)
}
