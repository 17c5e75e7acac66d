//! The formats that are known by their file's name: SRTM, XYZ and SARndbox's grid.

use std::io::Cursor;

use tabletide_maps::Elevations;

const XYZ: &str = "0 30 1.5\n30 30 2\n60 30 3\n0 0 4\n30 0 5\n60 0 6\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Elevations, String> {
    Elevations::read(name.as_ref(), Cursor::new(bytes)).map_err(|error| format!("{error:#}"))
}

fn srtm() -> Vec<u8> {
    [1, 2, 300, 4, 5, 6, -7, 8, 9_i16].map(i16::to_be_bytes).concat()
}

fn grid() -> Vec<u8> {
    let floats = [0.0, 0.0, 60.0, 30.0, 4.0, 5.0, 6.0, 1.5, 2.0, 3.0_f32].map(f32::to_le_bytes);
    [&[3, 2].map(u32::to_le_bytes)[..], &floats].concat().concat()
}

#[test]
fn an_srtm_tile_is_as_narrow_as_its_latitude_makes_it() {
    for (name, shape) in [("N59E010.HGT", 0.507), ("s01w078.SRTMGL1.hgt", 1.0), ("tile.hgt", 1.0)] {
        let tile = read(name, srtm()).unwrap();
        assert_eq!(tile.heights, [1.0, 2.0, 300.0, 4.0, 5.0, 6.0, -7.0, 8.0, 9.0]);
        assert!((tile.size[0] / tile.size[1] - shape).abs() < 0.01, "{name}");
    }
}

#[test]
fn points_in_any_order_and_any_notation_give_the_same_model_as_sarndboxs_grid() {
    let wanted = Elevations { size: [90.0, 60.0], columns: 3, heights: vec![1.5, 2.0, 3.0, 4.0, 5.0, 6.0] };
    assert_eq!(read("it.grid", grid()), Ok(wanted.clone()));
    for text in [
        XYZ.into(),
        Vec::from_iter(XYZ.lines().rev()).join("\r\n"),
        XYZ.replace('\n', "\r"),
        format!("\u{feff}X,Y,Z\n{}", XYZ.replace(' ', ",")),
        "id,Elevation (m),lat,lon\n7,1.5,30,0\n7,2,30,30\n7,3,30,60\n7,4,0,0\n7,5,0,30\n7,6,0,60".into(),
        format!("# Höhen\n{}", XYZ.replace(' ', ";").replace('.', ",")),
        XYZ.replace(' ', ", ").replace('\n', ", 255, 0, 0\n"),
    ] {
        assert_eq!(read("it.xyz", &text), Ok(wanted.clone()), "{text}");
    }
}

#[test]
fn a_damaged_file_says_why_and_no_damage_makes_a_reader_panic() {
    for (name, bytes, reason) in [
        ("it.hgt", &srtm()[..17], "no square of heights"),
        ("it.grid", &grid()[..40], "no whole SARndbox grid"),
        ("it.xyz", b"0 0 1\n1 one 2", "line 2: "),
        ("it.xyz", b"0 0 1\r\n\r1 one 2", "line 3: "),
        ("it.xyz", b"0 0 1\n1 0 2", "cover no area"),
    ] {
        assert!(read(name, bytes).unwrap_err().contains(reason), "{reason}");
    }
    let mut random = fastrand::Rng::with_seed(1);
    for (name, whole) in [("it.hgt", srtm()), ("it.grid", grid()), ("it.xyz", XYZ.into())] {
        for _ in 0..5000 {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                bytes[random.usize(..whole.len())] = [random.u8(..), b"e-.9n\n"[random.usize(..6)]][random.usize(..2)];
            }
            bytes.truncate(random.usize(..4 * whole.len()));
            if let Ok(model) = read(name, &bytes) {
                assert!(model.heights.iter().chain(&model.size).all(|number| number.is_finite()), "{bytes:?}");
            }
        }
    }
}
