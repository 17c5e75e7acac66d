//! Turns a webcam's automatic controls off, because adapting to a hand would change the look of the whole table.

use cameras::{ControlRange, Controls, Device, apply_controls};
use tabletide_config::CameraConfig;

/// Also sets the config's exposure and gain. Returns a note for each thing that could not be done.
pub(super) fn disable_automatic_controls(device: &Device, camera: &CameraConfig) -> Vec<String> {
    let none = Controls::default;
    // Many cameras have none of these, and one that is missing fails the whole call.
    for controls in [
        Controls { auto_white_balance: Some(false), ..none() },
        Controls { auto_focus: Some(false), ..none() },
        Controls { backlight_compensation: Some(0.0), ..none() },
    ] {
        let _ = apply_controls(device, &controls);
    }
    let steps = [
        ("turn off automatic exposure", Controls { auto_exposure: Some(false), ..none() }),
        ("set its exposure", Controls { exposure: camera.exposure.map(|value| value as f32), ..none() }),
        ("set its gain", Controls { gain: camera.gain.map(|value| value as f32), ..none() }),
    ];
    let note = |(step, controls): &(&str, Controls)| {
        apply_controls(device, controls).err().map(|error| format!("it will not {step}: {error}"))
    };
    steps.iter().filter(|(_, controls)| *controls != none()).filter_map(note).collect()
}

/// Describes each manual control, as in `exposure = -6, from -11 to -2`. macOS has none for a webcam.
pub(super) fn ranges(device: &Device) -> Vec<String> {
    if cfg!(target_os = "macos") {
        return Vec::new();
    }
    let (Ok(has), Ok(now)) = (cameras::control_capabilities(device), cameras::read_controls(device)) else {
        return Vec::new();
    };
    let describe = |(key, now, range): (&str, Option<f32>, Option<ControlRange>)| {
        now.zip(range).map(|(now, range)| format!("{key} = {now}, from {} to {}", range.min, range.max))
    };
    [("exposure", now.exposure, has.exposure), ("gain", now.gain, has.gain)].into_iter().filter_map(describe).collect()
}
