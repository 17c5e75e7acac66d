//! Models for a 3D printer.

use std::collections::HashSet;

use tabletide_maps::{Elevations, write_stl};

#[test]
fn a_model_is_a_closed_solid_of_the_right_volume_with_north_at_the_back() {
    for [columns, rows] in [[2, 2], [7, 5], [401, 300]] {
        let heights = (0..columns * rows).map(|index| 100.0 - 100.0 * (index / columns) as f32 / (rows - 1) as f32);
        let mut file = Vec::new();
        write_stl(&Elevations { size: [1000.0, 750.0], columns, heights: heights.collect() }, &mut file).unwrap();
        let (records, []) = file[84..].as_chunks::<50>() else { panic!("the last triangle is cut short") };
        assert!(file[80..84] == (records.len() as u32).to_le_bytes() && !file.starts_with(b"solid"));
        let mut edges = HashSet::new();
        let mut volume = 0.0;
        for record in records {
            let corners = [12, 24, 36].map(|at| &record[at..at + 12]);
            assert!((0..3).all(|index| edges.insert([corners[index], corners[(index + 1) % 3]])));
            let [a, b, c] =
                corners.map(|bytes| [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(bytes.as_chunks().0[axis]))));
            assert!(a[2] == 0.0 || (a[2] - 3.0 - a[1] * 12.0 / 90.0).abs() < 0.1);
            volume += (a[2] + b[2] + c[2]) / 6.0 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
        }
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
        assert!((volume / (120.0 * 90.0 * 9.0) - 1.0).abs() < 0.01, "{volume}");
    }
}
