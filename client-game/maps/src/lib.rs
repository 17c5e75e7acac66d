//! The files of map makers: colour maps and elevation models.

mod ascii_grid;
mod colours;
mod geotiff;
mod names;
mod picture;
mod survey;

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, bail};

pub use ascii_grid::write_ascii_grid;
pub use colours::{ColourMap, Stop};

/// An elevation model without holes, of 2 to 512 cells a side.
#[derive(Debug, Clone, PartialEq)]
pub struct Elevations {
    /// From west to east, and from north to south.
    pub size: [f32; 2],
    pub columns: usize,
    /// Row by row, from the north.
    pub heights: Vec<f32>,
}

impl Elevations {
    pub const EXTENSIONS: [&str; 4] = ["asc", "png", "tif", "tiff"];

    /// From an ESRI ASCII grid, a grey PNG or a GeoTIFF, whatever the file is called.
    pub fn read(mut file: impl BufRead + Seek) -> Result<Self> {
        match file.fill_buf()? {
            [] => bail!("it is empty"),
            [0x89, b'P', b'N', b'G', ..] => picture::read(file),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::read(file),
            [0xff, 0xd8, ..] => bail!("it is a JPEG, which blurs heights\n  export it as a grey PNG or a GeoTIFF"),
            _ => ascii_grid::read(file),
        }
    }
}

/// Columns are set apart by spaces, so a comma can only be a decimal one.
fn number(word: &str) -> Result<f32> {
    let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
    parsed.ok().with_context(|| format!("{} is not a number", quoted(word)))
}

fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(30).collect::<String>().escape_debug())
}
