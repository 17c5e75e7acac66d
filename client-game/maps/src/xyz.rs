//! Reads a list of points, each with its x to the east, its y to the north and its height. They may lie on a grid or be
//! scattered, in any order. The file is read twice, so that the points need no memory.

use std::collections::BTreeSet;
use std::io::{BufRead, Seek};

use anyhow::{Context, Result, ensure};

use crate::Elevations;
use crate::downsampler::{Downsampler, MAX_OUTPUT_SIDE, correct_for_latitude};
use crate::words::quoted;

/// No land is surveyed so finely in metres, so points that are closer together are in degrees.
const MAX_DEGREES: f64 = 0.05;

#[derive(Clone)]
struct Axis {
    least: f64,
    most: f64,
    /// The values that occur, as long as there are few enough for each to get a cell.
    values: BTreeSet<u64>,
}

pub(crate) fn read(mut file: impl BufRead + Seek) -> Result<Elevations> {
    let mut axes = [(); 2].map(|()| Axis { least: f64::INFINITY, most: f64::NEG_INFINITY, values: BTreeSet::new() });
    let mut count = 0_usize;
    for_each_point(&mut file, |point| {
        count += 1;
        for (axis, value) in axes.iter_mut().zip(point) {
            axis.least = axis.least.min(value);
            axis.most = axis.most.max(value);
            axis.values.extend((axis.values.len() <= MAX_OUTPUT_SIDE).then_some(value.to_bits()));
        }
    })?;
    let spans = axes.each_ref().map(|axis| axis.most - axis.least);
    ensure!(spans.iter().all(|&span| span > 0.0), "its points cover no area\n  each line needs x, y and a height");
    // A grid may lack the points that have no data. Scattered points get about a cell each.
    let spacing = (spans[0] * spans[1] / count as f64).sqrt();
    let is_grid = axes[0].values.len() * axes[1].values.len() <= 8 * count;
    let cells = [0, 1].map(|axis| if is_grid { axes[axis].values.len() } else { (spans[axis] / spacing) as usize });
    let cells = cells.map(|count| count.clamp(2, MAX_OUTPUT_SIDE));
    let cell = [0, 1].map(|axis| spans[axis] / (cells[axis] - 1) as f64);

    let mut downsampler = Downsampler::new(cells, None)?;
    file.rewind()?;
    for_each_point(&mut file, |[x, y, height]| {
        let place = [(x - axes[0].least) / cell[0], (axes[1].most - y) / cell[1]];
        downsampler.add([0, 1].map(|axis| (place[axis].round() as usize).min(cells[axis] - 1)), height as f32);
    })?;
    let latitude = axes[1].least.midpoint(axes[1].most);
    let cell = cell.map(|side| side as f32);
    downsampler.finish(if spacing < MAX_DEGREES && latitude.abs() < 90.0 {
        correct_for_latitude(cell, latitude as f32)
    } else {
        cell
    })
}

/// Skips comments, and a heading before the first point. Further columns, such as colours, are ignored.
fn for_each_point(mut file: impl BufRead, mut visit: impl FnMut([f64; 3])) -> Result<()> {
    let mut has_begun = false;
    let mut columns = [0, 1, 2];
    for (line, number) in std::iter::from_fn(|| next_line(&mut file).transpose()).zip(1..) {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        let is_heading =
            !has_begun && line.trim_start_matches('"').starts_with(|first: char| first.is_alphabetic() || first == '/');
        if is_heading {
            columns = named_columns(line).unwrap_or(columns);
        } else if !(line.starts_with('#') || line.trim_matches([',', ';']).is_empty()) {
            has_begun = true;
            visit(point(line, columns).with_context(|| format!("line {number}"))?);
        }
    }
    Ok(())
}

/// Excel on a Mac ends its lines with a bare CR.
fn next_line(file: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while let buffer @ [_, ..] = file.fill_buf()? {
        let length = buffer.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(buffer.len());
        let ending = buffer.get(length).copied();
        line.extend_from_slice(&buffer[..length]);
        file.consume(length + usize::from(ending.is_some()));
        if ending == Some(b'\r') && file.fill_buf()?.starts_with(b"\n") {
            file.consume(1);
        }
        if ending.is_some() {
            return Ok(Some(line));
        }
    }
    Ok((!line.is_empty()).then_some(line))
}

/// The columns of x, y and the height, if a heading names all three.
fn named_columns(heading: &str) -> Option<[usize; 3]> {
    let heading = heading.to_lowercase();
    let separator = [';', '\t', ','].into_iter().find(|&each| heading.contains(each)).unwrap_or(' ');
    let names = heading.split(separator).map(|name| name.trim_matches([' ', '"', '/'])).filter(|name| !name.is_empty());
    let find = |starts: &[&str]| names.clone().position(|name| starts.iter().any(|start| name.starts_with(start)));
    Some([find(&["x", "lon", "east"])?, find(&["y", "lat", "north"])?, find(&["z", "height", "elev", "alt"])?])
}

/// Where the columns are set apart by something else, a comma is a decimal one.
fn point(line: &str, columns: [usize; 3]) -> Result<[f64; 3]> {
    let is_separator = |each: char| each.is_whitespace() || each == ';';
    let has_other_separator = line.split(is_separator).filter(|word| !word.is_empty()).count() >= 3;
    let words = line.split(|each| is_separator(each) || (each == ',' && !has_other_separator));
    let words = words.map(|word| word.trim_matches([',', '"'])).filter(|word| !word.is_empty());
    let mut point = [0.0; 3];
    for (index, value) in point.iter_mut().enumerate() {
        let word = words.clone().nth(columns[index]).context("it needs x, y and a height")?;
        let number = word.parse::<f64>().or_else(|_| word.replacen(',', ".", 1).parse()).ok();
        *value = number
            .filter(|it| it.abs() < 1e12 || index == 2)
            .with_context(|| format!("{} is not a number", quoted(word)))?;
    }
    Ok(point)
}
