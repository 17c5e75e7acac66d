//! The mine sweep.

use glam::{Vec2, vec2};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Event, MineState, Phase, Tuning};

use super::rig::*;
use crate::game_rig::{bell, dunes, hand};

fn early_sweeps() -> Tuning {
    Tuning { sweep_every_s: 1.0, sweep_s: 10.0, ..quiet() }
}

/// A sweep on level sand, and the place of red's first mine.
fn sweeping() -> (Rig, Vec2) {
    let mut rig = Rig::battle(early_sweeps(), |_| 0.0);
    rig.until(Phase::Sweep);
    let place = rig.game.mines[0].position;
    (rig, place)
}

fn dig(rig: &mut Rig, hole: Vec2, depth_mm: f32) -> MineState {
    rig.shape(|place| -depth_mm * f32::from(place.distance(hole) < 50.0));
    rig.run(0.5);
    rig.game.mines[0].state
}

#[test]
fn a_warning_stops_the_battle() {
    let mut rig = Rig::battle(early_sweeps(), |_| 0.0);
    rig.until(Phase::Warning);
    let start = rig.red().stance.position;
    rig.input.sticks[0].tilt = Vec2::X;
    rig.input.sticks[0].action = true;
    rig.run(2.0);
    assert!(rig.red().stance.position == start && rig.game.shells.is_empty());
}

#[test]
fn each_half_gets_as_many_mines_and_only_where_the_sand_is_deep_enough() {
    let sand = |place: Vec2| dunes(place) + 0.06 * place.x - 135.0;
    let mut places = Vec::new();
    let mut rig = Rig::battle(Tuning { mines: 8, mine_damage: 0, ..early_sweeps() }, sand);
    for _ in 0..5 {
        rig.until(Phase::Sweep);
        let [red, blue] = Side::BOTH.map(|side| rig.game.live_mines(side).count());
        assert!(red == blue && red > 0);
        for mine in &rig.game.mines {
            assert!(Side::of_half(&rig.game.board, mine.position) == mine.side && !places.contains(&mine.position));
            assert!(mine.top_mm > -150.0 && (sand(mine.position) - mine.top_mm - 30.0).abs() < 1.0);
            places.push(mine.position);
        }
        rig.until(Phase::Battle);
    }
}

#[test]
fn with_too_little_sand_in_either_half_the_sweep_is_skipped() {
    let sands: [fn(Vec2) -> f32; 3] = [|_| -120.0, |place| -140.0 * f32::from(place.x < 500.0), |_| 0.0];
    for (floor_mm, sand) in [Some(-150.0), Some(-150.0), None].into_iter().zip(sands) {
        let mut rig = Rig::battle(early_sweeps(), sand);
        rig.set_floor(floor_mm);
        rig.shape(sand);
        rig.run(1.5);
        assert!(rig.events.contains(&Event::SweepSkipped) && !rig.events.contains(&Event::Began(Phase::Warning)));
    }
}

#[test]
fn a_mine_shows_once_the_sand_is_down_to_it_and_only_then_can_its_own_player_disarm_it() {
    let (mut rig, mine) = sweeping();
    assert_eq!(dig(&mut rig, mine, 28.0), MineState::Buried);
    rig.press(Side::Red);
    assert_eq!(dig(&mut rig, mine + vec2(0.0, 70.0), 90.0), MineState::Buried);
    assert_eq!(dig(&mut rig, mine, 32.0), MineState::Showing);
    for (side, state) in [(Side::Blue, MineState::Showing), (Side::Red, MineState::Disarmed)] {
        rig.press(side);
        assert_eq!(rig.game.mines[0].state, state);
    }
}

#[test]
fn a_hand_in_the_hole_neither_uncovers_nor_hides_a_mine() {
    let (mut rig, mine) = sweeping();
    rig.show(vec![hand(mine, 10.0)]);
    assert_eq!(dig(&mut rig, mine, 60.0), MineState::Buried);
    rig.show(Vec::new());
    assert_eq!(dig(&mut rig, mine, 60.0), MineState::Showing);
    rig.show(vec![hand(mine, 10.0)]);
    assert_eq!(dig(&mut rig, mine, 0.0), MineState::Showing);
}

#[test]
fn the_hint_grows_toward_a_mine() {
    let mut rig = Rig::battle(Tuning { mines: 1, ..early_sweeps() }, |_| 0.0);
    rig.until(Phase::Sweep);
    let hints = [400.0, 200.0, 60.0, 0.0].map(|away| rig.game.nearness(rig.game.mines[0].position + away * Vec2::Y));
    assert!(hints.is_sorted_by(|a, b| a < b) && hints[0] == 0.0 && hints[3] == 1.0, "{hints:?}");
}

#[test]
fn mines_that_are_left_hurt_their_own_side_and_the_tanks_settle_on_the_new_ground() {
    let (mut rig, mine) = sweeping();
    dig(&mut rig, mine, 40.0);
    rig.press(Side::Red);
    let under_blue = rig.game.tanks[1].stance.position;
    rig.shape(|place| 80.0 * bell(place, under_blue, 150.0));
    rig.until(Phase::Battle);
    let blue = &rig.game.tanks[1];
    assert!(rig.healths() == [50, 25] && blue.altitude == 0.0 && (blue.stance.height - 79.0).abs() < 2.0);
}

#[test]
fn if_mines_wreck_both_tanks_at_once_the_better_sweeper_wins() {
    for (depth_mm, winner) in [(40.0, Some(Side::Red)), (0.0, None)] {
        let mut rig = Rig::battle(Tuning { mine_damage: 50, ..early_sweeps() }, |_| 0.0);
        rig.until(Phase::Sweep);
        let mine = rig.game.mines[0].position;
        dig(&mut rig, mine, depth_mm);
        rig.press(Side::Red);
        rig.run(12.0);
        assert_eq!((rig.game.phase, rig.healths()), (Phase::Over(winner), [0, 0]));
    }
}

#[test]
fn a_bot_takes_its_time_and_is_never_more_than_one_mine_ahead_of_a_person() {
    let tuning = Tuning { bot_skill: 1.0, walks_away_s: 0.5, sweep_every_s: 1.0, ..quiet() };
    let mut rig = Rig::battle(tuning, |_| 0.0);
    rig.until(Phase::Sweep);
    rig.press(Side::Red);
    let left = |rig: &Rig| Side::BOTH.map(|side| rig.game.live_mines(side).count());
    rig.run(7.5);
    assert_eq!(left(&rig), [3, 3]);
    rig.run(18.0);
    assert_eq!(left(&rig), [3, 2]);
    let mine = rig.game.mines[0].position;
    dig(&mut rig, mine, 40.0);
    rig.press(Side::Red);
    rig.run(12.0);
    assert_eq!(left(&rig)[0], 2);
    assert!(rig.events.iter().filter(|event| matches!(event, Event::Uncovered { side: Side::Blue, .. })).count() == 2);
}
