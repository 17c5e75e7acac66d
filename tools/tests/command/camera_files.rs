//! What other cameras' libraries have recorded: `.oni` files, Orbbec's bags and fakenect's folders.

use std::fs;

use tabletide_protocol::{Client, Message, Sense};

use crate::harness::*;

/// The depth of each file's first frame at the pixel (10, 20), in millimetres, and its lens's `fx`.
#[test]
fn each_gives_its_own_lens_and_unit_and_is_not_mirrored() {
    let dir = TestFolder::new();
    write_fakenect_folder(&dir.path("kinect"), 3, |x, _| 700 + x as u16);
    for (path, depth_mm, fx) in [
        (root().join(ONI), 1009.1, 58.58),
        (root().join(ORBBEC_BAG), 1020.0, 60.0),
        (dir.path("kinect"), 911.0, 575.82),
    ] {
        let first = &recorded_depth(&path)[0];
        let found_mm = f32::from(first.image.row(20)[10]) * first.unit_mm;
        assert!((found_mm - depth_mm).abs() < 0.01 && (first.lens.fx - fx).abs() < 0.01, "{found_mm} {:?}", first.lens);
    }
}

#[test]
fn each_opens_in_info_export_convert_and_replay() {
    let dir = TestFolder::new();
    write_fakenect_folder(&dir.path("kinect"), 4, |x, _| 700 + x as u16 / 64);
    for input in [ONI, ORBBEC_BAG, "@kinect"] {
        let frames = dir.info(input)["streams"][0]["frames"].as_u64().unwrap() as usize;
        let is_frame = |message: &&Message| matches!(message, Message::Shapes(_));
        let exported = dir.exported(input);
        assert!(frames >= 4 && exported.iter().filter(is_frame).count() == frames, "{input}");
        dir.run(&format!("convert {input} --out @new.mcap --force"));
        assert!(dir.exported("@new.mcap") == exported, "{input}");

        let (_daemon, url) = Running::listening(&mut dir.command(&format!("replay {input} --loop")));
        let mut client = Client::connect(&url).unwrap();
        wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().heights().is_some());
    }
}

#[test]
fn one_that_is_cut_short_gives_its_whole_frames_or_says_why_it_cannot() {
    let dir = TestFolder::new();
    let oni = fs::read(root().join(ONI)).unwrap();
    dir.write("half.oni", &oni[..oni.len() / 4]);
    assert!((1..6).contains(&recorded_depth(&dir.path("half.oni")).len()));
    dir.write("head.oni", &oni[..200]);
    let bag = fs::read(root().join(ORBBEC_BAG)).unwrap();
    dir.write("half.bag", &bag[..bag.len() / 2]);
    for file in ["head.oni", "half.bag"] {
        let message = fail(&mut dir.command(&format!("info @{file}")));
        assert!(message.contains("before its first"), "{message}");
    }

    write_fakenect_folder(&dir.path("blind"), 3, |_, _| 2047);
    assert!(fail(&mut dir.command("calibrate @blind --auto --out @table.toml")).contains("no depth readings"));

    let files = write_fakenect_folder(&dir.path("kinect"), 3, |_, _| 700);
    fs::write(&files[2], "P5").unwrap();
    assert_eq!(recorded_depth(&dir.path("kinect")).len(), 2);
    fs::remove_file(&files[0]).unwrap();
    assert!(fail(&mut dir.command("info @kinect")).contains("is missing"));
}

#[test]
fn random_damage_to_one_gives_frames_or_an_error_and_never_a_panic() {
    let dir = TestFolder::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (sample, name) in [(ONI, "damaged.oni"), (ORBBEC_BAG, "damaged.bag")] {
        let whole = fs::read(root().join(sample)).unwrap();
        let mut refusals = 0;
        for _ in 0..1000 {
            let mut bytes = whole.clone();
            for _ in 0..8 {
                let reach = [2000, bytes.len()][random.usize(..2)];
                bytes[random.usize(..reach)] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            dir.write(name, bytes);
            let camera = tabletide_recording::open_camera(&dir.path(name), Sense::Depth, "depth");
            refusals += usize::from(camera.and_then(|camera| camera.inputs().collect::<Result<Vec<_>, _>>()).is_err());
        }
        assert!((1..1000).contains(&refusals), "{name}: {refusals}");
    }
}
