//! Rain, draining and the sea's level.

use glam::{Vec2, vec2};
use tabletide_kit_core::Game;
use tabletide_protocol::Shape;
use tabletide_rules::sandbox::{Sandbox, Tuning};

use super::sandbox;
use crate::game_rig::{GameRig, SIZE, dunes, hand};

const HOLLOW: Vec2 = vec2(700.0, 400.0);
const HILLSIDE: Vec2 = vec2(420.0, 300.0);

fn bowl(tuning: Tuning) -> GameRig<Sandbox> {
    GameRig::on_sand(Sandbox::new(1, false, tuning), |place| 0.3 * place.distance(HOLLOW).min(450.0) - 100.0)
}

fn rain(rig: &mut GameRig<Sandbox>, seconds: f32) {
    rig.show(vec![hand(HILLSIDE, 160.0)]);
    rig.run(seconds);
    rig.show(Vec::new());
}

#[test]
fn only_a_hand_that_is_raised_and_lingers_makes_rain() {
    let raised = hand(HILLSIDE, 160.0);
    for (shape, seconds, rains) in [
        (raised.clone(), 1.0, true),
        (raised.clone(), 0.5, false),
        (hand(HILLSIDE, 40.0), 2.0, false),
        (Shape { velocity: [300.0, 0.0], ..raised.clone() }, 2.0, false),
        (Shape { still_s: 600.0, ..raised }, 2.0, false),
    ] {
        let mut rig = bowl(Tuning::default());
        rig.show(vec![shape]);
        rig.run(seconds);
        assert_eq!(rig.game.land.water.is_wet(), rains, "{seconds}");
    }
}

#[test]
fn rain_runs_downhill_and_fills_a_level_lake() {
    let mut rig = bowl(Tuning { soak_mm_s: 0.0, ..Tuning::default() });
    rain(&mut rig, 3.0);
    rig.run(14.0);
    let land = &rig.game.land;
    let ground = land.ground.as_ref().unwrap();
    let depth_mm = |place| land.water.at(land.ground.as_ref().unwrap().index(place)).0;
    let levels = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_ONE]
        .map(|way| HOLLOW + 50.0 * way)
        .map(|place| ground.height_at(place) + depth_mm(place));
    assert!(
        depth_mm(HOLLOW) > 25.0 && depth_mm(HILLSIDE) < 0.05 && levels.iter().all(|mm| (mm - levels[0]).abs() < 3.0),
        "{levels:?}"
    );
}

#[test]
fn water_soaks_away_at_the_set_rate_and_the_drain_takes_all_of_it() {
    let mut rig = GameRig::on_sand(Sandbox::new(1, false, Tuning { soak_mm_s: 2.0, ..Tuning::default() }), |_| 0.0);
    rig.step();
    for cell in 0..rig.game.land.ground.as_ref().unwrap().heights.len() {
        rig.game.land.water.pour(cell, 20.0);
    }
    rig.run(2.0);
    assert!((rig.game.land.litres / (SIZE.element_product() / 1e6) - 16.0).abs() < 0.1);
    rig.game.land.is_draining = true;
    rain(&mut rig, 0.5);
    assert!(!rig.game.land.water.is_wet() && !rig.game.land.is_draining && rig.game.land.litres == 0.0);
}

#[test]
fn hands_that_never_leave_cannot_flood_the_box() {
    let mut rig = bowl(Tuning { rain_mm_s: 200.0, ..Tuning::default() });
    rig.show((0..6).map(|id| Shape { id, ..hand(vec2(150.0 * id as f32 + 100.0, 300.0), 200.0) }).collect());
    rig.run(6.0);
    assert!((15.0..20.0).contains(&rig.game.land.litres), "{}", rig.game.land.litres);
}

#[test]
fn the_sea_follows_the_sands_mean_unless_it_is_pinned() {
    let mut rig = GameRig::on_sand(sandbox(), dunes);
    rig.run(0.1);
    let first_mm = rig.game.land.sea_mm();
    rig.shape(|place| dunes(place) + 40.0);
    rig.run(0.1);
    assert!((rig.game.land.sea_mm() - first_mm - 40.0).abs() < 0.1);
    rig.game.land.pinned_sea_mm = Some(first_mm);
    rig.shape(|place| dunes(place) - 40.0);
    rig.run(0.1);
    assert_eq!(rig.game.land.sea_mm(), first_mm);
}
