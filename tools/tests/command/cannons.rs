//! Cannons, from raw infrared images to a winner.

use std::time::{Duration, Instant};

use tabletide_protocol::{Client, Pose, Steer};
use tabletide_rules::Game;
use tabletide_rules::cannons::Cannons;

use crate::harness::*;

const SETTINGS: &str = "[tuning.cannons]\nbase_health = 1\nmost_power_ups = 0\nbot_joins_s = 1000\nshot_life_s = 1\n";

#[test]
fn a_finger_in_the_cameras_images_is_blocked_by_a_hand_and_then_wins_the_match() {
    let (folder, layout) = (tempfile::tempdir().unwrap(), Cannons::new(0, false, Default::default()));
    let settings = folder.path().join("games.toml");
    std::fs::write(&settings, SETTINGS).unwrap();
    let (_daemon, url) = Running::daemon("simulator:glass");
    let mut client = Client::connect(&url).unwrap();
    let guard = Steer { hand: 1, position: [640.0, 470.0], angle: Some(-1.6), pose: Pose::Rest };
    steer_until(&mut client, &[guard], |client| client.state().touches().count() == 5);
    let game = Running::start(
        tabletide(&format!("play cannons --headless --events --connect {url} --settings")).arg(&settings),
    );
    steer_until(&mut client, &[guard], |_| game.lines.try_iter().any(|line| line.contains("no winner yet")));

    let mut fire_until = |cannon: usize, base: usize, guard: Steer, words: &str| {
        let (from, to) = (layout.cannons[cannon].position, layout.bases[base].position);
        let point = Steer { hand: 0, position: from.into(), angle: Some((to - from).to_angle()), pose: Pose::Point };
        let start = Instant::now();
        loop {
            assert!(start.elapsed() < PATIENCE, "{words}");
            steer_until(&mut client, &[point, guard], |_| {
                game.lines.try_iter().any(|line| line.starts_with("Charged"))
            });
            let (mut has_happened, lifted) = (false, Instant::now());
            steer_until(&mut client, &[Steer { pose: Pose::Hover, ..point }, guard], |_| {
                has_happened = game.lines.try_iter().any(|line| line.contains(words));
                has_happened || lifted.elapsed() > Duration::from_secs(3)
            });
            if has_happened {
                break;
            }
        }
    };
    // Each of these cannons has a clear line to its base, past blue's cannons and the toys on the glass.
    let away = Steer { pose: Pose::Away, ..guard };
    fire_until(1, 5, guard, "off: Shape");
    fire_until(1, 5, away, "Destroyed { side: Blue");
    fire_until(0, 4, away, "Destroyed { side: Blue");
    fire_until(1, 3, away, "Won { side: Red");
    assert!(game.line_with("red wins").contains("blue 0"));
}
