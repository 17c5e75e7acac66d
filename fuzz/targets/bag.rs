//! A RealSense's or an Orbbec's `.bag`, with or without its index.

#![no_main]

use tabletide_config::Config;
use tabletide_recording::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::Builder::new().suffix(".bag").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(recording) = Recording::open(file.path(), Config::default()) else { return };
    recording.duration_us();
    let (_, entries) = recording.read_toward(0).unwrap();
    for _entry in entries {}
});
