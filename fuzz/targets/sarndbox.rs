//! SARndbox's matrix, and then its layout.

#![no_main]

use tabletide_calibration::sarndbox;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (matrix, layout) = bytes.split_at(bytes.len().min(128));
    if let Ok(corners) = sarndbox::layout(&String::from_utf8_lossy(layout))
        && let Ok((projection, corners)) = sarndbox::projector(matrix, &corners)
    {
        assert!(projection.checked(corners.size_mm()).is_ok());
    }
});
