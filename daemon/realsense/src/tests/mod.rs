//! Tests capturing on librealsense's software device. A serial number is locked machine-wide, so each test has its own.

mod software;
mod unusable;

use std::time::Duration;

use realsense_rust::kind::Rs2Option;
use tabletide_input::{InfraredImage, Lens};

use super::*;
use software::SoftwareCamera;

/// The first records that a capture gives while `camera` streams in `mode`.
fn records(context: &Context, camera: &SoftwareCamera, mode: &str, flags: &str) -> Vec<Record> {
    let args = Args::parse_from(format!("_ {flags}").split(' '));
    let (done, is_done) = std::sync::mpsc::channel::<()>();
    let mut records = Vec::new();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_wanted = |_: &u8| {
                is_done.recv_timeout(Duration::from_millis(30)) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            };
            for number in (1..250).cycle().take_while(is_wanted) {
                camera.show(mode, number);
            }
        });
        let outcome = capture(context, Vec::new, &args, &mut |record| {
            records.push(record);
            ensure!(records.len() < 20, "enough");
            Ok(())
        });
        drop(done);
        assert!(outcome.as_ref().err().is_none_or(|error| error.to_string() == "enough"), "{outcome:?}");
    });
    records
}

fn option(context: &Context, option: Rs2Option) -> f32 {
    context.query_devices(Default::default())[0].sensors()[0].get_option(option).unwrap()
}

#[test]
fn both_streams_come_unpadded_with_the_cameras_own_lens_and_unit_and_no_frame_twice() {
    let context = Context::new().unwrap();
    let camera = SoftwareCamera::plug_in(&context, c"111", c"3.2", &["32x16@30", "16x8@30"]);
    let mut depth = Vec::new();
    let mut infrared = Vec::new();
    for record in records(&context, &camera, "16x8@30", "--depth --infrared --mode=16x8@30 --preset=high_density") {
        match record {
            Record::Depth(frame) => {
                assert_eq!(
                    (frame.lens, frame.unit_mm),
                    (Lens { fx: 20.0, fy: 21.0, cx: 7.5, cy: 3.5, distortion: [0.25; 5] }, 0.1)
                );
                assert_eq!(frame.image.pixels(), [frame.image.pixels()[0]; 16 * 8]);
                depth.push(frame.image.pixels()[0] as u8);
            }
            Record::Infrared(InfraredImage::Eight(image)) => {
                assert_eq!(image.pixels(), [image.pixels()[0]; 16 * 8]);
                infrared.push(image.pixels()[0]);
            }
            other => assert!([Record::Note(String::new()), Record::Serial("111".into())].contains(&other), "{other:?}"),
        }
    }
    assert!(
        [&depth, &infrared].iter().all(|numbers| numbers.len() > 2 && numbers.windows(2).all(|two| two[0] != two[1])),
        "{depth:?} {infrared:?}"
    );
    assert_eq!([Rs2Option::VisualPreset, Rs2Option::EmitterEnabled].map(|each| option(&context, each)), [4.0, 1.0]);
}

#[test]
fn on_usb_2_the_nearest_mode_is_used_with_a_warning_and_infrared_alone_has_no_dots() {
    let context = Context::new().unwrap();
    let camera = SoftwareCamera::plug_in(&context, c"112", c"2.1", &["848x480@6", "640x360@30", "480x270@60"]);
    let records = records(&context, &camera, "640x360@30", "--infrared");
    let warning = "on USB 2 it has no mode 848x480@30, so 640x360@30 is used; use a USB 3 port and cable";
    assert_eq!(records[0], Record::Note(warning.into()));
    assert!(records.iter().any(|record| matches!(record, Record::Infrared(image) if image.size() == [640, 360])));
    assert_eq!(option(&context, Rs2Option::EmitterEnabled), 0.0);
    assert!(list(&context, Vec::new).unwrap().contains("serial = \"112\"\n  depth: 848x480@6 640x360@30 480x270@60\n"));
}

#[test]
fn a_camera_is_chosen_by_its_serial_number_or_waited_for() {
    let context = Context::new().unwrap();
    let _other = SoftwareCamera::plug_in(&context, c"113", c"3.2", &["32x16@30"]);
    let camera = SoftwareCamera::plug_in(&context, c"222", c"3.2", &["16x8@30"]);
    let absent = records(&context, &camera, "", "--depth --serial=333");
    assert!(matches!(&absent[..], [Record::Wait(text)] if text.contains("333 is not plugged in, but 113, 222 is")));
    assert!(
        matches!(&records(&context, &camera, "", "--depth --reset")[..], [Record::Wait(text)] if text.contains("being reset"))
    );
    let records = records(&context, &camera, "16x8@30", "--depth --serial=222");
    assert!(matches!(&records[2], Record::Depth(frame) if frame.image.size() == [16, 8]));
}

#[test]
fn a_camera_that_another_capture_process_streams_is_left_to_it_and_is_listed_as_busy() {
    let context = Context::new().unwrap();
    let _taken = SoftwareCamera::plug_in(&context, c"301", c"3.2", &["32x16@30"]);
    let camera = SoftwareCamera::plug_in(&context, c"302", c"3.2", &["16x8@30"]);
    let _camera_lock = crate::lock::lock_camera("301").unwrap();
    let busy = "another program, such as a running daemon, is using the RealSense 301";
    assert_eq!(records(&context, &camera, "", "--depth --serial=301 --reset"), [Record::Wait(busy.into())]);
    assert!(list(&context, Vec::new).is_ok_and(|text| text.contains(busy) && text.contains("serial = \"301\"")));
    assert_eq!(records(&context, &camera, "16x8@30", "--depth")[1], Record::Serial("302".into()));
}

#[test]
fn a_unit_that_the_camera_does_not_tell_is_never_assumed() {
    let context = Context::new().unwrap();
    let _camera = SoftwareCamera::with_unit(&context, c"401", c"3.2", &["16x8@30"], 0.0);
    let outcome = capture(&context, Vec::new, &Args::parse_from(["_", "--depth"]), &mut |record| panic!("{record:?}"));
    assert!(outcome.unwrap_err().to_string().contains("unit of depth"));
}

#[test]
fn a_gain_is_set_only_with_an_exposure_or_without_depth() {
    // Each option begins at 2.
    for (flags, expected) in [
        ("--depth --gain=4", [1.0, 2.0]),
        ("--depth --gain=4 --exposure=3", [0.0, 4.0]),
        ("--infrared --gain=4", [0.0, 4.0]),
    ] {
        let context = Context::new().unwrap();
        let camera = SoftwareCamera::plug_in(&context, c"501", c"3.2", &["16x8@30"]);
        let records = records(&context, &camera, "16x8@30", flags);
        assert_eq!([Rs2Option::EnableAutoExposure, Rs2Option::Gain].map(|each| option(&context, each)), expected);
        assert_eq!(matches!(&records[0], Record::Note(note) if note.contains("needs `exposure`")), expected[0] == 1.0);
    }
}

#[test]
fn the_visible_picture_follows_its_depth_and_is_aligned_with_it() {
    let context = Context::new().unwrap();
    let camera = SoftwareCamera::plug_in(&context, c"909", c"3.2", &["16x8@30"]);
    let records = records(&context, &camera, "16x8@30", "--depth --visible");
    let mut pairs = records.windows(2).filter_map(|pair| match pair {
        [Record::Depth(_), Record::Visible(picture)] => Some(picture),
        _ => None,
    });
    let picture = pairs.next_back().unwrap();
    assert_eq!([1, 6].map(|y| picture.row(y)[8] > 0), [true, false]);
}
