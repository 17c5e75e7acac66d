//! Reads colour maps and elevation models, in the formats that mapping programs write.

mod ascii_grid;
mod colours;
mod downsampler;
mod elevations;
mod geotiff;
mod names;
mod picture;
mod sarndbox_grid;
mod srtm;
mod stl;
mod words;
mod xyz;

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail};

use ascii_grid::NOT_A_MODEL;
pub use ascii_grid::write_ascii_grid;
pub use colours::{ColourMap, Stop};
pub use elevations::Elevations;
pub use stl::write_stl;

impl Elevations {
    pub const EXTENSIONS: [&str; 7] = ["asc", "png", "tif", "tiff", "hgt", "xyz", "grid"];

    pub fn open(path: &Path) -> Result<Self> {
        let read = || Self::read(path, BufReader::new(File::open(path)?));
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    /// The formats that have no header are told by the file's name, and the others by its contents.
    pub fn read(name: &Path, mut file: impl BufRead + Seek) -> Result<Self> {
        let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match file.fill_buf()? {
            [] => bail!("it is empty"),
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..] if extension != "hgt" => {
                bail!("it is compressed\n  unpack it first")
            }
            _ if extension == "hgt" => srtm::read(name, file),
            _ if extension == "grid" => sarndbox_grid::read(file),
            [0x89, b'P', b'N', b'G', ..] => picture::read(file),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::read(file),
            [0xff, 0xd8, ..] => bail!("it is a JPEG, which blurs heights\n  export it as a grey PNG or a GeoTIFF"),
            [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..] => bail!("it is UTF-16 text\n  save it again as UTF-8"),
            start if start.contains(&0) => bail!(NOT_A_MODEL),
            _ if extension == "xyz" => xyz::read(file),
            _ => ascii_grid::read(file),
        }
    }
}
