//! Reads SARndbox's grid: its columns and rows, the x and y of its first and its last height, and the heights. All are
//! little-endian, and of 32 bits.

use std::io::{BufRead, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};

use crate::Elevations;
use crate::downsampler::Downsampler;

const HEADER_BYTES: u64 = 24;

pub(crate) fn read(mut file: impl BufRead + Seek) -> Result<Elevations> {
    let bytes = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let mut header = [[0; 4]; 6];
    file.read_exact(header.as_flattened_mut()).context("it ends within its header")?;
    let [columns, rows, corners @ ..] = header;
    let counts @ [columns, rows] = [columns, rows].map(|count| u32::from_le_bytes(count) as usize);
    let [first_x, first_y, last_x, last_y] = corners.map(f32::from_le_bytes);
    ensure!(
        u128::from(bytes - HEADER_BYTES) == 4 * columns as u128 * rows as u128,
        "its {bytes} bytes do not fit the {columns} x {rows} heights of its header, so it is no whole SARndbox grid"
    );
    let mut downsampler = Downsampler::new(counts, None)?;
    let mut line = vec![[0; 4]; columns];
    for row in 0..rows {
        file.read_exact(line.as_flattened_mut())?;
        let y = if first_y < last_y { rows - 1 - row } else { row };
        for (column, &height) in line.iter().enumerate() {
            downsampler
                .add([if first_x < last_x { column } else { columns - 1 - column }, y], f32::from_le_bytes(height));
        }
    }
    downsampler.finish([(last_x - first_x).abs() / (columns - 1) as f32, (last_y - first_y).abs() / (rows - 1) as f32])
}
