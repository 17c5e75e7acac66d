//! Reads an SRTM tile: a square of big-endian metres from the north, one degree across, with nothing else in the file.

use std::io::{BufRead, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::Elevations;
use crate::downsampler::{Downsampler, correct_for_latitude};

pub(crate) fn read(name: &Path, mut file: impl BufRead + Seek) -> Result<Elevations> {
    let bytes = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let side = (bytes / 2).isqrt();
    ensure!(
        2 * side * side == bytes,
        "it has {bytes} bytes, which is no square of heights\n  unpack it, or download it again"
    );
    let side = side as usize;
    let mut downsampler = Downsampler::new([side; 2], Some(i16::MIN.into()))?;
    let mut line = vec![[0; 2]; side];
    for row in 0..side {
        file.read_exact(line.as_flattened_mut())?;
        for (column, &height) in line.iter().enumerate() {
            downsampler.add([column, row], i16::from_be_bytes(height).into());
        }
    }
    downsampler.finish(correct_for_latitude([1.0 / side as f32; 2], latitude(name).unwrap_or(0.0)))
}

/// The tile's middle. A name such as N46E007 gives its south-west corner.
fn latitude(name: &Path) -> Option<f32> {
    let name = name.file_stem()?.to_str()?.to_lowercase();
    name.as_bytes().windows(4).find_map(|part| match *part {
        [side @ (b'n' | b's'), tens @ b'0'..=b'8', ones @ b'0'..=b'9', b'e' | b'w'] => {
            Some(f32::from(10 * (tens - b'0') + ones - b'0') * if side == b'n' { 1.0 } else { -1.0 } + 0.5)
        }
        _ => None,
    })
}
