//! A TIFF with one band of heights, and perhaps the tags that place it on the earth.

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use crate::Elevations;
use crate::picture::IS_COLOURED;
use crate::survey::{Survey, on_the_ground};

/// GeoTIFF's key for the kind of coordinates, and its value for degrees.
const IN_DEGREES: [u16; 4] = [1024, 0, 1, 2];

pub(crate) fn read(file: impl Read + Seek) -> Result<Elevations> {
    let mut decoder = Decoder::new(file)?;
    ensure!(matches!(decoder.colortype()?, ColorType::Gray(8..)), IS_COLOURED);
    let pair = |(x, y): (u32, u32)| [x as usize, y as usize];
    let ([columns, rows], [chunk_columns, chunk_rows]) =
        (pair(decoder.dimensions()?), pair(decoder.chunk_dimensions()));
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    let (mut survey, across) = (Survey::new([columns, rows], no_data)?, columns.div_ceil(chunk_columns));
    for chunk in 0..across * rows.div_ceil(chunk_rows) {
        let samples = decoder.read_chunk(chunk as u32).context("its heights cannot be unpacked")?;
        let [left, top] = [chunk % across * chunk_columns, chunk / across * chunk_rows];
        let [width, height] = [chunk_columns.min(columns - left), chunk_rows.min(rows - top)];
        let places = (top..top + height).flat_map(|row| (left..left + width).map(move |column| [column, row]));
        macro_rules! add {
            ($($kind:ident)+) => {
                match samples {
                    $(DecodingResult::$kind(samples) => places.zip(samples).for_each(|(place, sample)| survey.add(place, sample as f32)),)+
                    DecodingResult::F32(samples) => places.zip(samples).for_each(|(place, sample)| survey.add(place, sample)),
                    _ => bail!("its samples are of a rare type\n  export it as Float32"),
                }
            };
        }
        add!(U8 I8 U16 I16 U32 I32 F64);
    }
    survey.finish(cell(&mut decoder, rows).unwrap_or([1.0 / columns as f32; 2]))
}

fn cell(decoder: &mut Decoder<impl Read + Seek>, rows: usize) -> Option<[f32; 2]> {
    let cell = decoder.get_tag_f64_vec(Tag::ModelPixelScaleTag).ok()?.first_chunk()?.map(|side| side.abs() as f32);
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    if !keys.as_chunks().0.contains(&IN_DEGREES) {
        return Some(cell);
    }
    let north = *decoder.get_tag_f64_vec(Tag::ModelTiepointTag).ok()?.get(4)? as f32;
    Some(on_the_ground(cell, north - cell[1] * rows as f32 / 2.0))
}
