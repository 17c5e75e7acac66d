//! Reads and writes ESRI's ASCII grid format.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};
use tabletide_protocol::HeightMap;

use crate::Elevations;
use crate::downsampler::{Downsampler, correct_for_latitude};
use crate::words::number;

/// Any file that is in no other format is tried as a grid, so this is the error for an unknown format.
pub(crate) const NOT_A_MODEL: &str = "it is not an ESRI ASCII grid, a PNG or a GeoTIFF, nor named .hgt, .xyz or .grid\n  export it as one of those, with QGIS or gdal_translate";
const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
/// The format does not name its unit. A cell smaller than this is taken to be in degrees, because no land is surveyed
/// so finely in metres.
const MAX_DEGREES: f32 = 0.05;

#[derive(Default)]
struct Header(BTreeMap<&'static str, f32>);

impl Header {
    fn get(&self, keys: &[&str]) -> Result<f32> {
        keys.iter().find_map(|key| self.0.get(key).copied()).with_context(|| format!("its header has no `{}`", keys[0]))
    }

    fn counts(&self) -> Result<[usize; 2]> {
        ensure!(!self.0.is_empty(), NOT_A_MODEL);
        Ok([self.get(&["ncols"])? as usize, self.get(&["nrows"])? as usize])
    }

    fn cell(&self, rows: usize) -> Result<[f32; 2]> {
        let cell = [self.get(&["cellsize", "dx"])?, self.get(&["cellsize", "dy"])?];
        let latitude = self.get(&["yllcorner", "yllcenter"]).unwrap_or(0.0) + cell[1] * rows as f32 / 2.0;
        Ok(if cell[1] < MAX_DEGREES && latitude.abs() < 90.0 { correct_for_latitude(cell, latitude) } else { cell })
    }
}

pub(crate) fn read(file: impl BufRead) -> Result<Elevations> {
    // A grid is ASCII, so any other byte is reported as a missing header or a bad number.
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let mut lines = file.split(b'\n').map(|line| line.map(text)).zip(1..);
    let mut header = Header::default();
    let first_row = loop {
        let Some((line, line_number)) = lines.next() else { break None };
        let line = line?;
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        let Some(word) = words.next() else { continue };
        let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)) else {
            break Some((Ok(line), line_number));
        };
        header.0.insert(key, number(words.next().unwrap_or_default()).with_context(|| format!("line {line_number}"))?);
    };
    let [columns, rows] = header.counts()?;
    let mut downsampler = Downsampler::new([columns, rows], header.get(&["nodata_value"]).ok())?;
    let cell = header.cell(rows)?;
    let mut count = 0;
    for (line, line_number) in first_row.into_iter().chain(lines) {
        for word in line?.split_whitespace() {
            let height = number(word).with_context(|| format!("line {line_number}"))?;
            ensure!(
                count < columns * rows,
                "line {line_number}: it has more heights than the {columns} x {rows} of its header"
            );
            downsampler.add([count % columns, count / columns], height);
            count += 1;
        }
    }
    ensure!(count == columns * rows, "it ends after {count} heights, and its header promises {columns} x {rows}");
    downsampler.finish(cell)
}

/// ESRI's cells are square, so a grid whose cells are not is resampled to their shorter side. The table's top is north.
pub fn write_ascii_grid(map: &HeightMap, out: &mut dyn Write) -> std::io::Result<()> {
    /// Without a limit, a grid of one long row would be resampled into a huge one.
    const MAX_CELLS_PER_SIDE: f32 = 4096.0;
    let [width, height] = map.size_mm();
    let cell_mm =
        (width / map.columns() as f32).min(height / map.rows() as f32).max(width.max(height) / MAX_CELLS_PER_SIDE);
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
