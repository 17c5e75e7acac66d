//! Watersheds and their rivers.

use glam::{Vec2, vec2};
use tabletide_rules::Ground;
use tabletide_rules::sandbox::Drainage;

use crate::game_rig::{SIZE, bell, dunes};

const NO_SEA_MM: f32 = -500.0;

fn drain(drainage: &mut Drainage, height_mm: impl Fn(Vec2) -> f32) -> Ground {
    let ground = Ground::of(SIZE, 30_000.0, height_mm);
    drainage.update(&ground, NO_SEA_MM);
    ground
}

#[test]
fn a_ridge_parts_two_watersheds_which_keep_their_numbers_in_noise_and_when_it_moves() {
    let mut drainage = Drainage::default();
    let random = std::cell::RefCell::new(fastrand::Rng::with_seed(1));
    let numbers = [400.0, 400.0, 600.0].map(|ridge_x| {
        let ground = drain(&mut drainage, |place| {
            -0.2 * (place.x - ridge_x).abs() + 0.05 * (place.y - 375.0).abs() + random.borrow_mut().f32()
        });
        let basin = |x: f32, y: f32| drainage.basins[ground.index(vec2(x, y))];
        for y in [50.0, 375.0, 700.0] {
            assert_eq!([basin(ridge_x - 25.0, y), basin(ridge_x + 25.0, y)], [basin(10.0, 375.0), basin(990.0, 375.0)]);
        }
        assert_eq!(drainage.outlets.len(), 2);
        [basin(10.0, 375.0), basin(990.0, 375.0)]
    });
    assert!(numbers[0][0] != numbers[0][1] && numbers == [numbers[0]; 3]);
}

#[test]
fn a_hollow_is_a_watershed_only_if_it_is_deep() {
    for (depth_mm, watersheds) in [(8.0, 1), (40.0, 2)] {
        let mut drainage = Drainage::default();
        drain(&mut drainage, |place| 0.05 * place.x - depth_mm * bell(place, vec2(600.0, 375.0), 60.0));
        assert_eq!(drainage.outlets.len(), watersheds);
    }
}

#[test]
fn all_rain_reaches_the_outlet_of_its_watershed_on_dunes_and_on_level_sand() {
    for height_mm in [dunes, |_| 0.0] {
        let mut drainage = Drainage::default();
        let cells = drain(&mut drainage, height_mm).heights.len();
        for &outlet in &drainage.outlets {
            let own = drainage.basins.iter().filter(|&&basin| basin == drainage.basins[outlet as usize]);
            assert_eq!(own.count(), drainage.areas[outlet as usize] as usize);
        }
        assert_eq!(
            drainage.outlets.iter().map(|&outlet| drainage.areas[outlet as usize] as usize).sum::<usize>(),
            cells
        );
    }
}
