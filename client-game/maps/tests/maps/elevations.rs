//! Reading elevation models.

use std::io::Cursor;

use tabletide_maps::Elevations;

const GRID: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n1.5 2 3\n4 5 6\n";
/// GDAL made each of these from hill.asc.
const SAMPLES: [(&str, &[u8]); 5] = [
    ("strips of 16-bit integers, LZW", include_bytes!("../samples/hill-lzw.tif")),
    ("tiles of floats, deflate, BigTIFF", include_bytes!("../samples/hill-tiled.tif")),
    ("big-endian doubles", include_bytes!("../samples/hill-doubles.tif")),
    ("rows from the south", include_bytes!("../samples/hill-south-up.tif")),
    ("16-bit PNG", include_bytes!("../samples/hill.png")),
];
const HILL: &[u8] = include_bytes!("../samples/hill.asc");

fn read(bytes: impl AsRef<[u8]>) -> anyhow::Result<Elevations> {
    Elevations::read("model".as_ref(), Cursor::new(bytes))
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let wanted = Elevations { size: [90.0, 60.0], columns: 3, heights: vec![1.5, 2.0, 3.0, 4.0, 5.0, 6.0] };
    for text in [
        GRID.into(),
        format!("\u{feff}{}\r\n", GRID.replace('\n', " \r\n").to_uppercase()),
        GRID.replace("1.5", "1,5").replace(' ', "\t").replace("corner", "center"),
        GRID.replace("3\n4 5", "3 4\n\n5").replace("NODATA_value -9999\n", "").replace("cellsize 30", "dx 30\ndy 3e1"),
    ] {
        assert_eq!(read(&text).unwrap(), wanted, "{text}");
    }
}

#[test]
fn gdals_files_give_the_heights_and_the_shape_of_the_grid_that_they_were_made_from() {
    let hill = read(HILL).unwrap();
    // Its 40 x 20 cells are in degrees, at 60 degrees north.
    assert!((hill.size[0] / hill.size[1] - 1.0).abs() < 0.01 && hill.heights.iter().all(|&metres| metres >= 100.0));
    for (name, bytes) in SAMPLES {
        let Elevations { size, columns, heights } = read(bytes).unwrap();
        assert_eq!((columns, &heights), (40, &hill.heights), "{name}");
        assert!((size[0] / size[1] - if name.contains("PNG") { 2.0 } else { 1.0 }).abs() < 0.01, "{name}");
    }
}

#[test]
fn a_hole_gets_the_nearest_height() {
    for hole in ["-9999", "nan", "-3.4e38"] {
        assert_eq!(
            read(GRID.replace("1.5 2 3\n4 5", &format!("{hole} {hole} 3\n{hole} 5"))).unwrap().heights[1..],
            [3.0, 3.0, 5.0, 5.0, 6.0]
        );
    }
}

#[test]
fn holes_need_not_be_declared_or_even_stored() {
    assert_eq!(
        read(GRID.replace("NODATA_value -9999\n", "").replace("1.5 2 3\n4", "-9999 2 3\n2")).unwrap().heights[0],
        2.0
    );
    assert_eq!(read(include_bytes!("../samples/sparse.tif")).unwrap().heights, [7.0; 32 * 16]);
}

#[test]
fn a_large_model_is_averaged_into_fewer_cells() {
    let model = read(format!("ncols 1024\nnrows 2\ncellsize 1\n{}", "10 20 ".repeat(1024))).unwrap();
    assert_eq!(model, Elevations { size: [1024.0, 2.0], columns: 512, heights: vec![15.0; 1024] });
}

#[test]
fn a_mistake_is_named() {
    let mut photo = Vec::new();
    let mut encoder = png::Encoder::new(&mut photo, 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[1, 2, 3].repeat(4)).unwrap();
    let changed = |from: &str, to: &str| GRID.replace(from, to).into_bytes();
    for (bytes, words) in [
        (Vec::new(), "it is empty"),
        (b"Dear visitor".into(), "not an ESRI ASCII grid"),
        (b"\xff\xfen\0c\0".into(), "UTF-8"),
        (photo, "in colours"),
        (b"\xff\xd8\xff".into(), "a JPEG"),
        (changed("cellsize 30\n", ""), "no `cellsize`"),
        (changed("cellsize 30", "cellsize 0"), "its cells cannot be"),
        (changed("ncols 3", "ncols 4000000000"), "2 to 16384"),
        (changed("4 5", "4 five"), "line 8: `five` is not a number"),
        (changed(" 6", ""), "ends after 5 heights"),
        (changed(" 6", " 6 7"), "more heights"),
        (changed("1.5 2 3\n4 5 6", &"-9999 ".repeat(6)), "no data"),
    ] {
        let message = format!("{:#}", read(bytes).unwrap_err());
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn only_text_is_told_to_be_saved_again() {
    assert!(read(b"PK\x03\x04\x14\0\x08\xa1").unwrap_err().to_string().ends_with("unpack it first"));
    for bytes in [&b"%PDF-1.7\xe2\xe3"[..], b"\xff\xfe\x91\x07\0"] {
        let message = format!("{:#}", read(bytes).unwrap_err());
        assert!(message.contains("not an ESRI ASCII grid") && !message.contains("UTF-8"), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_or_damaged_at_any_byte_gives_an_error_or_a_whole_model() {
    for whole in SAMPLES.map(|(_, bytes)| bytes).into_iter().chain([GRID.as_bytes()]) {
        for at in 0..whole.len() {
            let mut damaged = whole.to_vec();
            damaged[at] ^= 0x15;
            for Elevations { columns, heights, .. } in [read(damaged), read(&whole[..at])].into_iter().flatten() {
                assert!(heights.len() % columns == 0 && heights.iter().all(|height| height.is_finite()));
            }
        }
    }
}
