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
