//! `tabletide new`, and the scenes that its games are tested on. tools/tests/games builds those games and plays them.

use tabletide_protocol::{Client, HeightMap, Projector};

use crate::harness::*;

#[test]
fn a_bad_name_a_taken_folder_or_a_missing_source_is_refused_and_leaves_nothing() {
    let dir = TestFolder::new();
    dir.write("taken", "");
    for (words, reason) in [
        ("@2fast --language web", "begins with a letter"),
        ("@a$b --language web", "begins with a letter"),
        ("@tanks --language web", "built-in"),
        ("@taken --language web", "exists already"),
        ("@fine --language rust --source @taken", "--source"),
    ] {
        assert!(fail(&mut dir.command(&format!("new {words}"))).contains(reason), "{words}");
    }
    assert_eq!(std::fs::read_dir(dir.0.path()).unwrap().count(), 1);
}

fn replayed(dir: &TestFolder, scene: &str) -> (HeightMap, Projector) {
    dir.write("scene.toml", format!("seconds = 0.2\ndepth = {{ image_px = [424, 240], noise_mm = 0 }}\n{scene}"));
    dir.run("simulate @scene.toml --out @scene.mcap --force");
    let (_replay, url) = Running::listening(&mut dir.command("replay @scene.mcap --loop"));
    let mut client = Client::connect(&url).unwrap();
    wait_until(|| !client.wait(TIMEOUT).is_empty() && client.state().heights().is_some());
    (client.state().heights().unwrap().clone(), Projector::new(client.state().table().unwrap(), [1000.0; 2]))
}

#[test]
fn a_scene_has_the_hills_the_elevations_and_the_projector_that_it_names() {
    let dir = TestFolder::new();
    let hills = "hill = [{ position_mm = [300, 300], height_mm = 100 }, { position_mm = [700, 400], height_mm = -60 }]";
    let (sand, projector) = replayed(&dir, &format!("{hills}\nprojector.position_mm = [100, 0, 1500]"));
    for (point, height_mm) in
        [([300.0, 300.0], 100.0), ([400.0, 300.0], 50.0), ([700.0, 400.0], -60.0), ([300.0, 600.0], 0.0)]
    {
        assert!((sand.height_at(point) - height_mm).abs() < 6.0, "{point:?}: {}", sand.height_at(point));
    }
    // Both lie on the ray from the projector to the table's middle.
    for (point, height_mm) in [([500.0, 375.0], 0.0), ([460.0, 337.5], 150.0)] {
        assert_eq!(projector.pixel_of(point, height_mm).map(f32::round), [500.0; 2]);
    }

    dir.write("slope.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n900 900\n100 100");
    let (sand, _) = replayed(&dir, "sand = { elevations = 'slope.asc', relief_mm = 100 }");
    let [north, south] = [150.0, 600.0].map(|y| sand.height_at([500.0, y]));
    assert!((north - 50.0).abs() < 6.0 && (south + 50.0).abs() < 6.0, "{north} {south}");

    for (scene, words) in [
        ("[depth]\n[sand]\nelevations = 'none.asc'", ":4: elevations: cannot use"),
        ("[depth]\n[projector]\nposition_mm = [0, 0, 100]", ":4: position_mm: from there"),
        ("[touch]\n[sand]", "no camera sees the sand"),
    ] {
        dir.write("scene.toml", format!("seconds = 1\n{scene}"));
        assert!(fail(&mut dir.command("simulate @scene.toml --out @bad.mcap")).contains(words), "{scene}");
    }
}
