//! Recordings in the formats of the cameras' own libraries.

use std::fs;
use std::path::{Path, PathBuf};

use tabletide_input::{DepthImage, Reading};
use tabletide_protocol::Sense;

/// The scripts in daemon/tests/peers had the real libraries record these.
pub const ONI: &str = "daemon/tests/samples/openni-2.2.oni";
pub const ORBBEC_BAG: &str = "daemon/tests/samples/orbbec-2.9.bag";

pub fn recorded_depth(path: &Path) -> Vec<DepthImage> {
    let camera = tabletide_recording::open_camera(path, Sense::Depth, "depth").unwrap();
    let depth = |reading| if let Reading::Depth(depth) = reading { depth } else { panic!("it is not depth") };
    camera.inputs().map(|input| depth(input.unwrap().reading)).collect()
}

/// Writes a folder as `fakenect-record` does, and returns its depth files. `raw` gives a pixel's disparity, and the colour
/// picture's brightness is half of a pixel's x.
pub fn write_fakenect_folder(folder: &Path, frames: usize, raw: impl Fn(usize, usize) -> u16) -> Vec<PathBuf> {
    fs::create_dir(folder).unwrap();
    let pixels = || (0..480).flat_map(|y| (0..640).map(move |x| [x, y]));
    let depth = Vec::from_iter(pixels().flat_map(|[x, y]| raw(x, y).to_le_bytes()));
    let colour = Vec::from_iter(pixels().flat_map(|[x, _]| [(x / 2) as u8; 3]));
    let mut index = String::new();
    let mut files = Vec::new();
    for (kind, suffix, header, bytes) in
        [("r", "ppm", "P6 640 480 255\n", colour), ("d", "pgm", "P5 640 480 65535\n", depth)]
    {
        files.clear();
        for frame in 0..if kind == "d" { frames } else { 1 } {
            let name = format!("{kind}-{:.6}-{frame}.{suffix}", 1000.0 + frame as f64 / 30.0);
            match files.first() {
                Some(first) if frames > 10 => fs::hard_link(first, folder.join(&name)).unwrap(),
                _ => fs::write(folder.join(&name), [header.as_bytes(), &bytes].concat()).unwrap(),
            }
            files.push(folder.join(&name));
            index += &format!("{name}\n");
        }
    }
    fs::write(folder.join("INDEX.txt"), index).unwrap();
    files
}
