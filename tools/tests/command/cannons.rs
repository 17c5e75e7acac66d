//! Cannons, from raw infrared images to a winner.

use std::time::Instant;

use tabletide_kit_core::Game;
use tabletide_protocol::{Client, Pose, Steer};
use tabletide_rules::cannons::{Cannon, Cannons};

use crate::harness::*;

const SETTINGS: &str = "[tuning.cannons]\nbase_health = 1\nmost_power_ups = 0\nbot_joins_s = 1000\nshot_life_s = 1\n";

#[test]
fn a_finger_in_the_cameras_images_is_blocked_by_a_hand_and_then_wins_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let layout = Cannons::new(0, false, Default::default());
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

    // A stray shot can do what a later one was meant to, so every line is kept.
    let mut log = String::new();
    let mut count = |words: &str| {
        log.extend(game.lines.try_iter().map(|line| line + "\n"));
        log.matches(words).count()
    };
    let mut fire_until = |shots: &[(usize, usize)], guard: Steer, goal: &str| {
        let start = Instant::now();
        for &(cannon, base) in shots.iter().cycle() {
            assert!(start.elapsed() < 2 * TIMEOUT, "{goal}");
            let from = layout.cannons[cannon].position;
            let to = layout.bases[base].position;
            let point =
                Steer { hand: 0, position: from.into(), angle: Some((to - from).to_angle()), pose: Pose::Point };
            let charges = count("Charged");
            steer_until(&mut client, &[point, guard], |_| count("Charged") > charges || count(goal) > 0);
            // Until the daemon has seen it lifted, the finger holds a full cannon, which would never charge again.
            steer_until(&mut client, &[Steer { pose: Pose::Hover, ..point }, guard], |client| {
                client.state().touches().all(|touch| from.distance(touch.position.into()) > Cannon::RADIUS)
            });
            if count(goal) > 0 {
                break;
            }
        }
    };
    // Each of these cannons has a clear line to its base, past blue's cannons and the toys on the glass.
    fire_until(&[(1, 5)], guard, "off: Shape");
    fire_until(&[(1, 5), (0, 4), (1, 3)], Steer { pose: Pose::Away, ..guard }, "Won { side: Red");
    wait_until(|| count("red wins") > 0);
    assert!(log.lines().find(|line| line.contains("red wins")).unwrap().contains("blue 0"));
}
