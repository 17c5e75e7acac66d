//! The river, the volcano, the snow and the sea, and what a teacher can set.

use glam::{Vec2, vec2};
use tabletide_kit_core::Game;
use tabletide_protocol::{Phase, Touch};
use tabletide_rules::sandbox::{LavaCell, Lesson, RiverSetup, Sandbox, Section, SnowSetup, VolcanoSetup};

use super::sandbox;
use crate::game_rig::{GameRig, SIZE, bell, dunes, hand};

type Rig = GameRig<Sandbox>;

fn teaching(lesson: Lesson, height_mm: impl Fn(Vec2) -> f32) -> Rig {
    let mut rig = Rig::on_sand(sandbox(), height_mm);
    rig.game.set_lesson(Some(lesson));
    rig.run(0.5);
    rig
}

fn mountain(place: Vec2) -> f32 {
    130.0 * bell(place, SIZE / 2.0, 170.0)
}

fn cell(rig: &Rig, place: Vec2) -> usize {
    rig.game.land.ground.as_ref().unwrap().index(place)
}

#[test]
fn a_flood_reaches_the_village_unless_a_dam_holds_it() {
    let river = RiverSetup {
        spring_and_village: Some([vec2(0.3, 0.5), vec2(0.7, 0.5)]),
        litres_per_s: 0.0,
        flood_litres: 1.0,
        flood_every_s: 1.0,
    };
    for (dam_mm, is_safe) in [(0.0, false), (60.0, true)] {
        let valley =
            |Vec2 { x, y }| -0.03 * x + 0.2 * (y - 375.0).abs() + dam_mm * (-((x - 520.0) / 30.0).powi(2)).exp();
        let mut rig = teaching(Lesson { river: Some(river), ..Lesson::default() }, valley);
        rig.game.land.pinned_sea_mm = Some(-100.0);
        rig.run(9.0);
        assert_eq!(rig.game.nature.river.as_ref().unwrap().dry_houses() == 6, is_safe);
        assert!(rig.game.land.litres > 0.3);
    }
}

#[test]
fn no_house_counts_as_flooded_before_the_first_flood() {
    let places = Some([vec2(0.5, 0.5); 2]);
    let river = RiverSetup { spring_and_village: places, litres_per_s: 0.1, flood_litres: 0.0, flood_every_s: 6.0 };
    let mut rig = teaching(Lesson { river: Some(river), ..Lesson::default() }, |at| 0.1 * at.distance(SIZE / 2.0));
    rig.game.land.pinned_sea_mm = Some(-100.0);
    let mut dry_after = |seconds: f32| {
        rig.run(seconds);
        rig.game.nature.river.as_ref().unwrap().dry_houses()
    };
    assert_eq!([dry_after(3.5), dry_after(3.0)], [6, 0]);
}

#[test]
fn lava_runs_down_from_the_summit_and_cools_into_rock() {
    let volcano = VolcanoSetup { erupts_every_s: 60.0, cools_s: 5.0 };
    let mut rig = teaching(Lesson { volcano: Some(volcano), ..Lesson::default() }, mountain);
    let reach = |rig: &Rig, has: fn(&LavaCell) -> bool| {
        let cells = rig.game.nature.volcano.as_ref().unwrap().cells.iter().enumerate().filter(|(_, cell)| has(cell));
        let ground = rig.game.land.ground.as_ref().unwrap();
        cells.map(|(index, _)| ground.centre(index).distance(SIZE / 2.0)).fold(0.0, f32::max)
    };
    rig.run(8.0);
    assert!(reach(&rig, |cell| cell.heat > 0.3) > 60.0);
    rig.run(7.0);
    assert!(reach(&rig, |cell| cell.heat > 0.0) == 0.0 && reach(&rig, |cell| cell.rock_mm > 0.5) > 60.0);
}

#[test]
fn snow_comes_down_the_mountain_in_winter_and_only_the_top_keeps_it_in_summer() {
    let snow = SnowSetup { winter_line_mm: 30.0, summer_line_mm: 110.0, year_s: 16.0 };
    let mut rig = teaching(Lesson { snow: Some(snow), ..Lesson::default() }, mountain);
    let seen = |rig: &Rig| {
        let snow = rig.game.nature.snow.as_ref().unwrap();
        (snow.season(), [0.0, 160.0, 450.0].map(|x| snow.cover[cell(rig, SIZE / 2.0 + x * Vec2::X)] > 0.5))
    };
    rig.run(4.0);
    assert!(seen(&rig) == (0, [true, true, false]) && rig.game.land.litres < 0.01);
    rig.run(4.0);
    assert!(rig.game.land.litres > 0.02);
    rig.run(4.0);
    assert_eq!(seen(&rig), (2, [true, false, false]));
}

#[test]
fn a_hand_over_a_button_moves_the_sea_unless_the_tools_are_locked() {
    let mut rig = teaching(Lesson { has_sea_buttons: true, ..Lesson::default() }, dunes);
    let usual_mm = rig.game.land.sea_mm();
    let [lower, raise] = [0, 1].map(|index| rig.game.sea_buttons.buttons[index].centre);
    for (button, is_locked, rise_mm) in [(raise, false, 9.0), (raise, true, 9.0), (lower, false, 0.0)] {
        rig.game.is_locked = is_locked;
        rig.show(vec![hand(button, 60.0)]);
        rig.run(1.0);
        assert!((rig.game.land.sea_mm() - usual_mm - rise_mm).abs() < 0.5);
    }
}

#[test]
fn a_lesson_has_no_bots_and_marbles_fall_only_when_asked_for() {
    let mut rig = Rig::on_sand(Sandbox::new(1, true, Default::default()), dunes);
    rig.game.set_lesson(Some(Lesson::default()));
    rig.run(6.0);
    rig.send(Touch::finger(1, [500.0, 300.0]));
    assert!(rig.game.marbles().count() == 0 && rig.game.land.clouds().is_empty());
    rig.game.has_marbles = true;
    rig.send(Touch::finger(2, [500.0, 300.0]));
    assert!(rig.game.marbles().count() > 0);
}

#[test]
fn rain_everywhere_wets_the_land_and_a_freeze_holds_both_the_water_and_the_sand() {
    let mut rig = teaching(Lesson::default(), dunes);
    rig.game.land.is_raining_everywhere = true;
    rig.run(2.0);
    let seen = |rig: &Rig| (rig.game.land.litres, rig.game.land.ground.as_ref().unwrap().fingerprint);
    let before = seen(&rig);
    rig.game.is_frozen = true;
    rig.shape(mountain);
    rig.run(1.0);
    assert!(before.0 > 0.1 && seen(&rig) == before);
    rig.game.is_frozen = false;
    rig.run(0.2);
    assert_ne!(seen(&rig).1, before.1);
}

#[test]
fn a_long_drag_draws_the_section_and_a_short_one_leaves_it() {
    let mut rig = teaching(Lesson::default(), mountain);
    rig.game.section = Some(Section::default());
    for (id, from, to) in [(1, [500.0, 375.0], [500.0, 0.0]), (2, [100.0, 100.0], [130.0, 100.0])] {
        rig.send(Touch::finger(id, from));
        rig.send(Touch { phase: Phase::Up, ..Touch::finger(id, to) });
    }
    let [top, foot] = [0.0, 1.0].map(|share| rig.game.section.unwrap().sample(&rig.game.land, share)[0]);
    assert!((top - foot - 129.0).abs() < 2.0, "{top} {foot}");
}

#[test]
fn a_raised_sea_takes_up_the_lakes_that_it_covers_also_in_free_play() {
    let mut rig = Rig::on_sand(sandbox(), |place| -mountain(place));
    rig.run(0.1);
    let pit = cell(&rig, SIZE / 2.0);
    rig.game.land.water.pour(pit, 2000.0);
    rig.run(1.0);
    assert!(rig.game.land.litres > 0.005);
    rig.game.land.set_sea_rise(30.0);
    rig.run(2.0);
    assert!(rig.game.land.litres < 0.0005);
}
