//! A colour map, or an elevation model.

#![no_main]

use std::io::Cursor;

use tabletide_maps::{ColourMap, Elevations};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(ColourMap { stops, .. }) = ColourMap::parse(&String::from_utf8_lossy(bytes)) {
        assert!(stops.is_sorted_by_key(|stop| stop.level));
    }
    for name in ["model", "N46E007.hgt", "model.xyz", "model.grid"] {
        if let Ok(Elevations { columns, heights, size }) = Elevations::read(name.as_ref(), Cursor::new(bytes)) {
            assert!(columns > 1 && heights.len() > columns && heights.iter().all(|height| height.is_finite()));
            assert!(size.iter().all(|side| side.is_finite() && *side > 0.0));
        }
    }
});
