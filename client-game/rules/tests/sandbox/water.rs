//! The water solver, against exact solutions and what it must conserve.

use fastrand::Rng;
use glam::{Vec2, vec2};
use tabletide_kit_core::RngExt;
use tabletide_rules::Ground;
use tabletide_rules::sandbox::{PHYSICS, Physics, Water};

use crate::game_rig::{SIZE, bell, dunes};

fn filled(ground: &Ground, depth_mm: impl Fn(Vec2, f32) -> f32) -> Water {
    let mut water = Water::default();
    water.lay_on(ground);
    for (cell, &bed_mm) in ground.heights.iter().enumerate() {
        let place = (vec2((cell % ground.columns) as f32, (cell / ground.columns) as f32) + 0.5) * ground.cell();
        water.pour(cell, depth_mm(place, bed_mm).max(0.0));
    }
    water
}

fn run(water: &mut Water, physics: &Physics, seconds: f32) {
    for _ in 0..(seconds / physics.step_s).round() as u32 {
        water.step(physics);
    }
}

/// The depth in Stoker's dam break, where `speed` is the distance from the dam over the time. With a dry bed it is
/// Ritter's solution.
fn exact_depth(behind: f32, ahead: f32, speed: f32) -> f32 {
    let gravity = PHYSICS.gravity_mm_s2;
    let wave = |depth: f32| (gravity * depth).sqrt();
    let mut low = ahead;
    let mut high = behind;
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        let behind_bore = (middle - ahead) * (gravity / 2.0 * (middle + ahead) / (middle * ahead)).sqrt();
        if 2.0 * (wave(behind) - wave(middle)) > behind_bore {
            low = middle;
        } else {
            high = middle;
        }
    }
    let bore_speed = 2.0 * (wave(behind) - wave(high)) * high / (high - ahead);
    let fan = (2.0 * wave(behind) - speed).max(0.0).powi(2) / (9.0 * gravity);
    if speed > bore_speed { ahead } else { fan.clamp(high, behind) }
}

#[test]
fn a_dam_breaks_as_stoker_and_ritter_say_along_either_axis() {
    const BEHIND_MM: f32 = 10.0;
    const SECONDS: f32 = 3.0;
    for (ahead_mm, axis) in [(0.0, Vec2::X), (0.0, Vec2::NEG_Y), (1.0, Vec2::NEG_X), (1.0, Vec2::Y), (5.0, Vec2::X)] {
        // As many cells as the game has along a table.
        let ground = Ground::of(25.0 + 975.0 * axis.abs(), 280.0 * 7.0, |_| 0.0);
        let mut water =
            filled(&ground, |place, _| if (place - ground.size / 2.0).dot(axis) < 0.0 { BEHIND_MM } else { ahead_mm });
        run(&mut water, &Physics { roughness: 0.0, drag_per_s: 0.0, ..PHYSICS }, SECONDS);
        let errors = (-140..140).map(|cell| {
            let from_dam_mm = ground.cell().x * (cell as f32 + 0.5);
            water.at(ground.index(ground.size / 2.0 + axis * from_dam_mm)).0
                - exact_depth(BEHIND_MM, ahead_mm, from_dam_mm / SECONDS)
        });
        let share = errors.map(f32::abs).sum::<f32>() / 280.0 / BEHIND_MM;
        println!("{ahead_mm} mm ahead: off by {:.2}% of the dam's depth", 100.0 * share);
        assert!(share < 0.01, "{ahead_mm} {axis} {share}");
    }
}

#[test]
fn a_lake_with_islands_stays_at_rest() {
    let ground = Ground::of(SIZE, 30_000.0, dunes);
    let mut water = filled(&ground, |_, bed_mm| 12.0 - bed_mm);
    run(&mut water, &PHYSICS, 10.0);
    for (cell, bed_mm) in ground.heights.iter().enumerate() {
        let (depth_mm, velocity) = water.at(cell);
        assert!(
            (depth_mm - (12.0 - bed_mm).max(0.0)).abs() < 1e-3 && velocity.length() < 0.01,
            "{cell} {depth_mm} {velocity}"
        );
    }
}

#[test]
fn water_keeps_its_volume_while_the_sand_jumps_under_it_and_then_settles() {
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let size = [vec2(400.0, 300.0), vec2(90.0, 120.0)][seed as usize % 2];
        let mut water =
            filled(&Ground::of(size, 4800.0, |_| 0.0), |place, _| 150.0 * bell(place, size / 3.0, size.x / 4.0));
        let litres = water.litres();
        for _ in 0..30 {
            let centre = vec2(random.f32(), random.f32()) * size;
            let height_mm = random.within(-300.0..300.0);
            water.lay_on(&Ground::of(size, 4800.0, |place| {
                dunes(3.0 * place) + height_mm * f32::from(place.distance(centre) < size.x / 6.0)
            }));
            run(&mut water, &PHYSICS, 0.1);
            assert!(water.depths().flatten().all(|mm| (0.0..2000.0).contains(mm)), "{seed}");
        }
        water.lay_on(&Ground::of(size, 4800.0, |_| 0.0));
        run(&mut water, &PHYSICS, 50.0);
        let level_mm = (litres * 1e6) as f32 / size.element_product();
        assert!((water.litres() / litres - 1.0).abs() < 1e-4, "{seed} {}", water.litres() / litres);
        assert!(water.depths().flatten().all(|mm| (mm - level_mm).abs() < 0.5), "{seed}");
    }
}

#[test]
fn a_dam_of_sand_holds_a_lake_until_it_is_breached() {
    let size = vec2(400.0, 200.0);
    let valley = |gap_mm: f32| {
        Ground::of(size, 12_800.0, |Vec2 { x, y }| {
            if (x - 150.0).abs() < 15.0 && (y - 100.0).abs() >= gap_mm { 60.0 } else { -0.2 * x }
        })
    };
    let mut water = filled(&valley(0.0), |place, bed_mm| if place.x < 135.0 { -bed_mm } else { 0.0 });
    let mut share_below_after = |gap_mm: f32| {
        water.lay_on(&valley(gap_mm));
        run(&mut water, &PHYSICS, 25.0);
        water.depths().flat_map(|row| &row[70..]).sum::<f32>() / water.depths().flatten().sum::<f32>()
    };
    assert_eq!(share_below_after(0.0), 0.0);
    assert!(share_below_after(20.0) > 0.9);
}
