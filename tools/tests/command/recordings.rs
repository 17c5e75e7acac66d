//! `simulate`, `info`, `cut` and `convert`.

use std::fs;

use tabletide_protocol::{Message, ring};

use crate::harness::*;

#[test]
fn a_converted_recording_needs_no_config_and_gives_the_same_output() {
    let desk = Desk::new();
    for input in [
        "tools/tests/samples/sandbox --config tools/tests/samples/sandbox/table.toml",
        "daemon/tests/samples/realsense-2.56.bag",
        "daemon/tests/samples/realsense-2.59.db3",
    ] {
        desk.run(&format!("convert {input} --out @new.mcap --force"));
        let output = |words| {
            (
                desk.exported(words),
                Vec::from_iter(
                    fs::read_dir(desk.path("exported/heights"))
                        .unwrap()
                        .map(|file| fs::read(file.unwrap().path()).unwrap()),
                ),
            )
        };
        assert!(output(input) == output("@new.mcap"), "{input}");
    }
    assert!(fail(&mut desk.command("convert tools/tests/samples/glass --out @new.mcap")).contains("--force"));
    assert_eq!(desk.info("@new.mcap")["streams"][0]["gaps"], 1);
}

#[test]
fn a_cut_starts_with_what_was_learned_so_what_lay_there_still_shows() {
    let desk = Desk::new();
    for (name, start_s, place) in [("resting-arm", 3, [330.0, 250.0]), ("two-hands", 2, [560.0, 90.0])] {
        desk.run(&format!(
            "cut recordings/{name}.mcap --start {start_s} --end {} --out @part.mcap --force",
            start_s + 1
        ));
        let shows = |message: &Message| matches!(message, Message::Shapes(seen) if seen.frame < 3 && seen.shapes.iter().any(|it| ring::contains(&it.outline, place)));
        assert!(desk.exported("@part.mcap").iter().any(shows), "{name}");
        assert!((0.8..1.0).contains(&desk.info("@part.mcap")["duration_s"].as_f64().unwrap()));
    }
    assert!(fail(&mut desk.command("cut @part.mcap --start 9 --out @none.mcap")).contains("has no frames"));
    assert!(!desk.path("none.mcap").exists());
}

#[test]
fn info_gives_rates_pauses_and_noise_and_depth_shrinks_to_a_third() {
    let desk = Desk::new();
    desk.write("scene.toml", "seconds = 0.3\n[depth]\nnoise_mm = 4");
    desk.run("simulate @scene.toml --out @sand.mcap");
    let depth = &desk.info("@sand.mcap")["streams"][0];
    assert_eq!((&depth["frames"], &depth["fps"], &depth["gaps"]), (&9.into(), &30.0.into(), &0.into()));
    assert!((3.5..5.0).contains(&depth["noise_mm"].as_f64().unwrap()), "{depth}");
    assert!(fs::metadata(desk.path("sand.mcap")).unwrap().len() < 9 * 848 * 480 * 2 / 3);

    desk.write("scene.toml", "seconds = 0.3\n[infrared]");
    desk.run("simulate @scene.toml --out @glass.mcap");
    let glass = &desk.info("@glass.mcap")["streams"][0];
    assert!((1.8..2.2).contains(&glass["noise_levels"].as_f64().unwrap()), "{glass}");
    assert!(desk.run("info recordings/tracker-restart.mcap").contains("0.550 s at the longest, from 1.45 s"));
}

#[test]
fn a_bad_scene_is_refused_by_its_line() {
    let desk = Desk::new();
    for (scene, why) in [
        ("seconds = 1", "no sensor watches"),
        ("seconds = 1e9\n[depth]", "scene.toml:1: seconds: "),
        ("seconds = 1\n[depth]\nfsp = 3", "the nearest known key is `fps`"),
        ("seconds = 1\n[touch]\n[[hand]]\nmoves = [{ at_s = 0, pose = 'dog' }]", "the nearest known pose is `dig`"),
        (
            "seconds = 1\n[touch]\n[[hand]]\nmoves = [{ at_s = 0, pose = 'dig' }]",
            "scene.toml:4: moves: the first move needs",
        ),
        ("seconds = 1\n[touch]\n[[object]]\nposition_mm = [5, 900]", "900 is outside the range from 0 to 750"),
    ] {
        desk.write("scene.toml", scene);
        let message = fail(&mut desk.command("simulate @scene.toml --out @new.mcap"));
        assert!(message.contains(why) && !desk.path("new.mcap").exists(), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_tool_needs_more_memory_for_a_recording_ten_times_as_long() {
    let peaks_kb = [11, 110].map(|seconds| {
        let desk = Desk::new();
        let hand = "[[hand]]\nmoves = [{ at_s = 0.2, pose = 'dig', position_mm = [200, 300] }, { at_s = 110, position_mm = [800, 300] }]";
        desk.write("scene.toml", format!("seconds = {seconds}\n[depth]\nimage_px = [320, 180]\nfps = 5\n[touch]\n{hand}"));
        [
            "simulate @scene.toml --out @all.mcap",
            "info @all.mcap",
            "cut @all.mcap --start 1 --out @part.mcap",
            "convert @all.mcap --out @copy.mcap",
            "check --update @all.mcap",
            "check @all.mcap",
            "export @all.mcap --out @out --frame last",
            "replay @all.mcap --speed 1000 --listen 127.0.0.1:0",
        ]
        .map(|words| {
            let (mut tool, mut peak_kb) = (Running::start(desk.command(words).stdin(std::process::Stdio::null())), 0_u32);
            while tool.child.try_wait().unwrap().is_none() {
                let status = fs::read_to_string(format!("/proc/{}/status", tool.child.id())).unwrap_or_default();
                let heap_kb = status.split_once("RssAnon:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
                peak_kb = peak_kb.max(heap_kb.unwrap_or(0));
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
            assert!(tool.child.wait().unwrap().success(), "{words}");
            (words, peak_kb)
        })
    });
    // The long file alone is 15 MB larger.
    for ((words, short_kb), (_, long_kb)) in peaks_kb[0].into_iter().zip(peaks_kb[1]) {
        assert!(long_kb > 0 && long_kb < short_kb + 5000, "{words}: {short_kb} kB, then {long_kb} kB");
    }
}
