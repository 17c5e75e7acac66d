//! Folder recordings: `depth/*.png` and/or `infrared/*.png`, with `camera.toml`. For several cameras, there is one such
//! folder for each, by the camera's name.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabletide_files::{Given, TomlFile, number, numbers};
use tabletide_input::png::{self, PngReader};
use tabletide_input::{CENTRE_PX, DISTORTION, DepthImage, FOCAL_PX, Lens, Reading, UNIT_MM};
use tabletide_protocol::Sense;
use tabletide_sensing::MAX_CAMERAS;
use toml::Spanned;

use crate::frames::{CameraFrames, FrameReader, StampedFrame, StampedFrames};

const CAMERA_FILE: &str = "camera.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraKeys {
    fps: Spanned<f32>,
    fx: Given<f32>,
    fy: Given<f32>,
    cx: Given<f32>,
    cy: Given<f32>,
    depth_unit_mm: Given<f32>,
    distortion: Given<Vec<f32>>,
}

struct PngFolder {
    files: Vec<PathBuf>,
    /// The lens and the depth unit in millimetres, if the frames are depth images.
    depth: Option<(Lens, f32)>,
    /// The first frame's size, and whether it has 16 bits.
    form: ([usize; 2], bool),
}

/// The name of a kind's folder, which is also the default name of a camera.
pub(super) fn name_of(sense: Sense) -> &'static str {
    if sense == Sense::Depth { "depth" } else { "infrared" }
}

pub(super) fn cameras(path: &Path) -> Result<Vec<(Sense, String)>> {
    let has_frames = |folder: &Path, sense: Sense| folder.join(name_of(sense)).is_dir();
    let entries = std::fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))?;
    let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.retain(|name| !path.join(CAMERA_FILE).exists() && path.join(name).join(CAMERA_FILE).exists());
    names.sort_by(|a, b| natord::compare(a, b));
    let mut cameras = Vec::new();
    for sense in [Sense::Depth, Sense::Infrared] {
        let of_kind: Vec<&String> = names.iter().filter(|name| has_frames(&path.join(name), sense)).collect();
        ensure!(of_kind.len() <= MAX_CAMERAS, "{} has more than {MAX_CAMERAS} cameras of one kind", path.display());
        for name in of_kind {
            ensure!(
                cameras.iter().all(|(_, other)| other != name),
                "{} has both depth and infrared\n  give each kind a folder of its own",
                path.join(name).display()
            );
            cameras.push((sense, name.clone()));
        }
        if names.is_empty() && has_frames(path, sense) {
            cameras.push((sense, name_of(sense).into()));
        }
    }
    let what = "a folder recording has camera.toml, and depth/*.png or infrared/*.png";
    ensure!(!cameras.is_empty(), "{} is not a recording\n  {what}", path.display());
    Ok(cameras)
}

/// Checks every frame's header and ending, so that most faults show before any work is done.
pub(super) fn open(path: &Path, sense: Sense, name: &str) -> Result<CameraFrames> {
    let is_one_of_several = !path.join(CAMERA_FILE).exists() && path.join(name).join(CAMERA_FILE).exists();
    let folder = if is_one_of_several { path.join(name) } else { path.into() };
    let frames = folder.join(name_of(sense));
    let files = png_files(&frames).with_context(|| format!("cannot list {}", frames.display()))?;
    let first = files.first().with_context(|| format!("{} holds no PNG files", frames.display()))?;
    let form = open_png(first)
        .map(|first| (first.size(), first.is_sixteen_bit()))
        .with_context(|| first.display().to_string())?;
    let (fps, depth) = camera(&folder.join(CAMERA_FILE), sense)?;
    let pictures = PngFolder { files, depth, form };
    for path in &pictures.files {
        let check = || {
            let picture = pictures.picture(path)?;
            if png::ends_properly(path)? { Ok(()) } else { picture.infrared().map(drop) }
        };
        check().with_context(|| path.display().to_string())?;
    }
    Ok(CameraFrames { fps, count: Some(pictures.files.len()), reader: Box::new(pictures) })
}

impl FrameReader for PngFolder {
    fn frames(&self) -> StampedFrames<'_> {
        Box::new(self.files.iter().map(|path| {
            let reading = self.picture(path).and_then(|picture| match self.depth {
                Some((lens, unit_mm)) => Ok(Reading::Depth(DepthImage { image: picture.depth()?, lens, unit_mm })),
                None => picture.infrared().map(Reading::Infrared),
            });
            Ok(StampedFrame { stamp_s: None, reading: reading.with_context(|| path.display().to_string())? })
        }))
    }
}

impl PngFolder {
    fn picture(&self, path: &Path) -> Result<PngReader<'static>> {
        let picture = open_png(path)?;
        if self.depth.is_some() {
            picture.check_is_depth()?;
        }
        let ([width, height], is_sixteen_bit) = self.form;
        let [its_width, its_height] = picture.size();
        ensure!(
            picture.size() == [width, height],
            "its size is {its_width} × {its_height}, but the first frame's is {width} × {height}\n  all frames must have the same size"
        );
        ensure!(
            picture.is_sixteen_bit() == is_sixteen_bit,
            "8-bit and 16-bit frames are mixed\n  save all frames in the same way"
        );
        Ok(picture)
    }
}

fn open_png(path: &Path) -> Result<PngReader<'static>> {
    PngReader::new(BufReader::new(File::open(path)?))
}

/// The files are in natural order, so 10 follows 9. Hidden files, such as those that macOS adds to a copy, are left
/// out.
fn png_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut names =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
    names.retain(|name| {
        !name.as_encoded_bytes().starts_with(b".")
            && Path::new(name).extension().is_some_and(|each| each.eq_ignore_ascii_case("png"))
    });
    names.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

fn camera(path: &Path, sense: Sense) -> Result<(f64, Option<(Lens, f32)>)> {
    let file = TomlFile::read(path)?;
    let keys: CameraKeys = file.parse()?;
    let fps = file.check("fps", &keys.fps, |&fps| number(fps, 0.01..=1000.0))?.into();
    if sense != Sense::Depth {
        return Ok((fps, None));
    }
    let needed = |key: &str, value: &Given<f32>, range| {
        let missing = || {
            format!(
                "{}: the key `{key}` is missing\n  depth frames need fx, fy, cx, cy and depth_unit_mm",
                path.display()
            )
        };
        file.number_if_given(key, value, range)?.with_context(missing)
    };
    let lens = Lens {
        fx: needed("fx", &keys.fx, FOCAL_PX)?,
        fy: needed("fy", &keys.fy, FOCAL_PX)?,
        cx: needed("cx", &keys.cx, CENTRE_PX)?,
        cy: needed("cy", &keys.cy, CENTRE_PX)?,
        distortion: file
            .check_if_given("distortion", &keys.distortion, |five| numbers(five, DISTORTION))?
            .unwrap_or_default(),
    };
    Ok((fps, Some((lens, needed("depth_unit_mm", &keys.depth_unit_mm, UNIT_MM)?))))
}
