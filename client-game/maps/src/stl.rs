//! Writes a landscape as a closed solid for a 3D printer, in binary STL.

use std::io::{Result, Write};

use crate::Elevations;

/// The model's longer side, which any printer has room for.
const LENGTH_MM: f32 = 120.0;
const BASE_MM: f32 = 3.0;
/// This is about as fine as a nozzle prints.
const MAX_POINTS_PER_SIDE: usize = 200;

type Point = [f32; 3];

/// The heights must be in the unit of the size. North is toward y.
pub fn write_stl(model: &Elevations, out: &mut impl Write) -> Result<()> {
    let triangles = solid(model);
    write!(out, "{:80}", "A landscape from a Tabletide sandbox, in millimetres")?;
    out.write_all(&(triangles.len() as u32).to_le_bytes())?;
    for corners in triangles {
        for number in [normal(corners)].iter().chain(&corners).flatten() {
            out.write_all(&number.to_le_bytes())?;
        }
        out.write_all(&[0; 2])?;
    }
    Ok(())
}

/// Each triangle runs anticlockwise, seen from outside.
fn solid(model: &Elevations) -> Vec<[Point; 3]> {
    let source = [model.columns, model.heights.len() / model.columns];
    let step = source[0].max(source[1]).div_ceil(MAX_POINTS_PER_SIDE);
    let [last_x, last_y] = source.map(|count| (count / step).max(2) - 1);
    let scale = LENGTH_MM / model.size[0].max(model.size[1]);
    let lowest = model.heights.iter().copied().fold(f32::INFINITY, f32::min);
    let top = |[x, y]: [usize; 2]| -> Point {
        let height = model.heights[(last_y - y) * (source[1] - 1) / last_y * source[0] + x * (source[0] - 1) / last_x];
        let [across, along] = [x as f32 / last_x as f32, y as f32 / last_y as f32];
        [across * model.size[0] * scale, along * model.size[1] * scale, BASE_MM + (height - lowest) * scale]
    };
    let foot = |at| -> Point { [top(at)[0], top(at)[1], 0.0] };
    let halves = |[a, b, c, d]: [Point; 4]| [[a, b, c], [a, c, d]];

    let cells = (0..last_y).flat_map(|y| (0..last_x).map(move |x| [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]));
    let mut triangles = Vec::from_iter(cells.flat_map(|corners| halves(corners.map(top))));
    let south_and_east = (0..last_x).map(|x| [x, 0]).chain((0..last_y).map(|y| [last_x, y]));
    let rim = south_and_east.clone().chain(south_and_east.map(|[x, y]| [last_x - x, last_y - y]));
    let middle = [model.size[0] * scale / 2.0, model.size[1] * scale / 2.0, 0.0];
    for (from, to) in rim.clone().zip(rim.cycle().skip(1)) {
        triangles.extend(halves([foot(from), foot(to), top(to), top(from)]));
        triangles.push([middle, foot(to), foot(from)]);
    }
    triangles
}

fn normal([a, b, c]: [Point; 3]) -> Point {
    let [u, v] = [b, c].map(|corner| [0, 1, 2].map(|axis| corner[axis] - a[axis]));
    let cross = [[1, 2], [2, 0], [0, 1]].map(|[first, second]| u[first] * v[second] - u[second] * v[first]);
    let length = cross.iter().map(|part| part * part).sum::<f32>().sqrt();
    cross.map(|part| part / length)
}
