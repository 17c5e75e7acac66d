//! Reading colour maps.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabletide_maps::ColourMap;

fn ends(text: &str) -> [(f32, [u8; 3]); 2] {
    let stops = ColourMap::parse(text).unwrap().stops;
    [stops[0], stops[stops.len() - 1]].map(|stop| (stop.level, stop.rgb.map(|part| (255.0 * part).round() as u8)))
}

#[test]
fn every_way_to_write_a_colour_gives_the_same_map() {
    for text in [
        "-1.5 0 0 255 2 255 255 0",
        "# Sea\r\n\r\n-1.5\t0/0/255\t2\t255/255/0\tL\t; shore\r\nB 0 0 0\r\nF white\r\nN 128",
        "-1,5 #0000FF 2 #ffff00 # a remark",
        "-1.5 Blue 2 yellow@20",
        "-1.5 240-1-1 2 60-1-1",
        "# COLOR_MODEL = +HSV\n-1.5 240 1 1 2 60 1 1",
        "#facade of a remark\n-1.5 0 0 255\n2 255 255 0",
    ] {
        assert_eq!(ends(text), [(-1.5, [0, 0, 255]), (2.0, [255, 255, 0])], "{text}");
    }
}

#[test]
fn names_have_the_colours_that_x11_gives_them() {
    for (name, rgb) in
        [("green", [0, 255, 0]), ("SaddleBrown", [139, 69, 19]), ("gray80", [204; 3]), ("ivory2", [238, 238, 224])]
    {
        assert_eq!(ends(&format!("0 {name} 1 white"))[0].1, rgb, "{name}");
    }
}

#[test]
fn four_numbers_on_a_line_are_a_band_of_grey_where_the_bands_join() {
    for text in ["0 0 1 255", "0 0 0.5 90\n0.5 90 1 255"] {
        assert_eq!(ends(text), [(0.0, [0; 3]), (1.0, [255; 3])], "{text}");
    }
}

#[test]
fn a_hue_is_blended_round_the_wheel() {
    let stops = ColourMap::parse("0 0-1-1 2 240-1-1").unwrap().stops;
    assert!(stops.iter().any(|stop| stop.level == 1.0 && stop.rgb.map(f32::round) == [0.0, 1.0, 0.0]));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, words) in [
        ("0 red 1 blue\n1 red 2 mauve", "line 2: `mauve` is not a colour"),
        ("0 0 0 0\n1 0 300 0", "line 2: `0 300 0` is not a colour"),
        ("5 0 0 0\n1 9 9 9", "line 2: 1 is below"),
        ("0 red 1 blue\nnan red 2 red", "line 2: NaN cannot be a level"),
        ("0 red 1 blue\n1 red 2", "line 2: expected"),
        ("0 red 1 gray101", "`gray101` is not a colour"),
        ("0 red\n1 blue", "categories"),
        ("# nothing", "two levels"),
    ] {
        let message = format!("{:#}", ColourMap::parse(text).unwrap_err());
        assert!(message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_an_error_or_rising_stops(text in "((-?[0-9]{1,2}|red|1/2/3|9-1-0|#00ff00|inf)[ \n]){0,12}") {
        if let Ok(ColourMap { stops, .. }) = ColourMap::parse(&text) {
            prop_assert!(stops.is_sorted_by_key(|stop| stop.level) && stops.iter().flat_map(|stop| stop.rgb).all(|part| (0.0..=1.0).contains(&part)));
        }
    }
}

#[test]
fn magic_sands_heights_are_millimetres_and_a_bad_key_is_named() {
    let key = |height: &str, red: &str| {
        format!(
            "<key>\r\n<height> {height} </height><color-r>{red}</color-r><color-g>2</color-g><color-b>3</color-b></key>"
        )
    };
    let text = format!("<keys>{}{}</keys>", key("-220.000000000", "1"), key("25", "255"));
    assert_eq!(ends(&text), [(-22.0, [1, 2, 3]), (2.5, [255, 2, 3])]);
    assert!(ColourMap::parse(&text).unwrap().is_in_centimetres);
    for (bad, words) in [(text.replace(">255<", "><"), "key 2: it has no <color-r>"), (text[..90].into(), "")] {
        assert!(format!("{:#}", ColourMap::parse(&bad).unwrap_err()).contains(words));
    }
}
