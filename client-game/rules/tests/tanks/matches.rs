//! Shaping the world, starting, bots, and whole matches.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::{Game, practise};
use tabletide_rules::tanks::{Phase, Tanks, Tuning};
use tabletide_rules::{END_GUARD_S, PlayedBy, Side};

use super::rig::*;
use crate::game_rig::{bell, dunes};

fn shaping() -> Rig {
    let mut rig = Rig::on_sand(Tanks::new(1, false, Tuning::default()), dunes);
    rig.run(2.0);
    rig
}

fn trees(rig: &Rig) -> Vec<Vec2> {
    rig.game.terrain.trees.iter().filter(|tree| tree.growth > 0.0).map(|tree| tree.position).collect()
}

fn assert_bots_finish(name: &str, seeds: u64, table: impl Fn(Tanks) -> Rig) {
    for seed in 0..seeds {
        let mut rig = table(Tanks::new(seed, true, Tuning::default()));
        let has_ended = (0..900).any(|_| {
            rig.run(1.0);
            rig.game.is_over()
        });
        println!("{name}: {}", rig.game.status_line());
        assert!(has_ended, "{name} {seed}");
    }
}

#[test]
fn the_world_follows_the_sand_until_both_have_pressed_start() {
    let mut rig = shaping();
    let middle = vec2(500.0, 375.0);
    for (side, height_mm, shown_mm) in [(Side::Red, 20.0, 20.0), (Side::Blue, 60.0, 20.0)] {
        rig.input.sticks[side as usize].menu = true;
        rig.step();
        rig.shape(|_| height_mm);
        rig.run(0.2);
        assert!((rig.game.terrain.ground.height_at(middle) - shown_mm).abs() < 0.01);
    }
    assert!(rig.game.phase == Phase::Drop && rig.red().altitude > 100.0);
    rig.until(Phase::Battle);
    assert_eq!(rig.red().altitude, 0.0);
}

#[test]
fn trees_stay_put_in_noise_and_drown_only_where_a_lake_is_dug() {
    let mut rig = shaping();
    let random = std::cell::RefCell::new(Rng::with_seed(1));
    let shake = |rig: &mut Rig| {
        rig.shape(|place| dunes(place) + random.borrow_mut().f32() - 0.5);
        rig.run(0.1);
    };
    for _ in 0..30 {
        shake(&mut rig);
    }
    let before = trees(&rig);
    for _ in 0..30 {
        shake(&mut rig);
    }
    assert!(before.len() > 60 && before.iter().all(|tree| trees(&rig).contains(tree)));

    let lake = before[before.len() / 2];
    rig.shape(|place| dunes(place) - 120.0 * bell(place, lake, 40.0));
    rig.run(2.0);
    let lost = Vec::from_iter(before.into_iter().filter(|tree| !trees(&rig).contains(tree)));
    assert!(
        rig.game.terrain.is_wet(lake) && lost.contains(&lake) && lost.iter().all(|tree| tree.distance(lake) < 110.0),
        "{lost:?}"
    );
}

#[test]
fn a_lone_player_gets_a_bot_which_gives_way_to_a_person() {
    let mut rig = shaping();
    rig.run(30.0);
    rig.press(Side::Blue);
    rig.run(7.0);
    assert_eq!(rig.game.phase, Phase::Shaping);
    rig.until(Phase::Battle);
    assert_eq!(rig.game.players[0].played_by, PlayedBy::Bot);
    rig.press(Side::Red);
    assert_eq!(rig.game.players[0].played_by, PlayedBy::Person);
}

#[test]
fn start_begins_the_next_match_but_not_at_once() {
    let mut rig = Rig::battle(quiet(), dunes);
    rig.game.tanks[0].health = 0;
    rig.until(Phase::Over(Some(Side::Blue)));
    for phase in [Phase::Over(Some(Side::Blue)), Phase::Shaping] {
        rig.press(Side::Red);
        rig.run(END_GUARD_S + 0.1);
        assert_eq!(rig.game.phase, phase);
    }
    assert_eq!(rig.healths(), [100; 2]);
}

#[test]
fn a_match_depends_on_its_seed_alone() {
    let [first, again, other] = [5, 5, 6].map(|seed| practise::<Tanks>(seed, Tuning::default()).status_line());
    assert!(first == again && first != other);
}

#[test]
fn bots_finish_matches_on_glass_on_dunes_and_across_a_wall() {
    assert_bots_finish("glass", 3, Rig::on_glass);
    assert_bots_finish("dunes", 3, |game| Rig::on_sand(game, dunes));
    assert_bots_finish("wall", 3, |game| Rig::on_sand(game, |place| 250.0 * f32::from((place.x - 500.0).abs() < 40.0)));
}

#[test]
#[ignore = "needs scans of 150 x 200 float32 millimetres, as .npy files in the folder that TABLETIDE_REAL_SAND names"]
fn bots_finish_matches_on_real_sand() {
    let paths =
        std::fs::read_dir(std::env::var("TABLETIDE_REAL_SAND").unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let scans = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|extension| extension == "npy")));
    assert!(!scans.is_empty());
    for path in scans {
        let bytes = std::fs::read(&path).unwrap();
        let cells = bytes[bytes.len() - 4 * 150 * 200..].as_chunks().0;
        let sand = |place: Vec2| f32::from_le_bytes(cells[(place.y / 5.0) as usize * 200 + (place.x / 5.0) as usize]);
        assert_bots_finish(&path.file_name().unwrap().to_string_lossy(), 10, |game| Rig::on_sand(game, sand));
    }
}
