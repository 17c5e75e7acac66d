//! A height map as other programs' grids.

use std::io::{Result, Write};

use tabletide_protocol::HeightMap;

/// NumPy's format 1.0, as float32 millimetres. The header is padded so that the data starts at byte 128.
pub fn npy(map: &HeightMap, out: &mut dyn Write) -> Result<()> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", map.rows(), map.columns());
    let mut bytes = [b"\x93NUMPY\x01\x00", &118_u16.to_le_bytes()[..], format!("{header:117}\n").as_bytes()].concat();
    bytes.extend(map.cells().iter().flat_map(|&tenths| (f32::from(tenths) / 10.0).to_le_bytes()));
    out.write_all(&bytes)
}

pub fn png(map: &HeightMap, out: &mut dyn Write) -> Result<()> {
    let samples = map.cells().iter().flat_map(|&tenths| 32768_u16.wrapping_add_signed(tenths).to_be_bytes());
    let mut encoder = png::Encoder::new(out, map.columns() as u32, map.rows() as u32);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples.collect::<Vec<_>>())?;
    Ok(writer.finish()?)
}

/// ESRI's cells are square, so a grid whose cells are not is resampled to their shorter side. The table's top is north.
pub fn asc(map: &HeightMap, out: &mut dyn Write) -> Result<()> {
    /// Or a grid of one long row would become a huge one.
    const MOST_CELLS_A_SIDE: f32 = 4096.0;
    let [width, height] = map.size_mm();
    let cell_mm =
        (width / map.columns() as f32).min(height / map.rows() as f32).max(width.max(height) / MOST_CELLS_A_SIDE);
    let [columns, rows] = [width, height].map(|side| ((side / cell_mm).round() as usize).max(1));
    writeln!(out, "ncols {columns}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize {cell_mm}\nNODATA_value -9999")?;
    for row in 0..rows {
        for column in 0..columns {
            let height_mm = map.height_at([column, row].map(|index| (index as f32 + 0.5) * cell_mm));
            write!(out, "{height_mm:.1}{}", if column + 1 < columns { ' ' } else { '\n' })?;
        }
    }
    Ok(())
}
