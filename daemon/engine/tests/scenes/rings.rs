//! Whatever the images show, there is no panic, and every ring is simple, finite, and wound the right way.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabletide_engine::Pipeline;
use tabletide_input::{DepthImage, Image, InfraredImage, Input, Lens, Reading};
use tabletide_protocol::{HeightMap, Message, Table, Tile, ring};
use tabletide_sensing::*;

use crate::polygons::assert_polygon;
use crate::rig::table;

/// An image of values from 0 to 1: smooth blotches about `grain` pixels wide, mixed with a share `specks` of white
/// noise.
fn blotches([width, height]: [usize; 2], grain: f32, specks: f32, random: &mut Rng) -> Vec<f32> {
    let knots: Vec<f32> = (0..(width + 2) * (height + 2)).map(|_| random.f32()).collect();
    let value = |index: usize| {
        let [x, y] = [index % width, index / width].map(|part| part as f32 / grain);
        let along = |row: usize| {
            let pair = &knots[row * (width + 2) + x as usize..];
            pair[0] + (pair[1] - pair[0]) * x.fract()
        };
        let smooth = along(y as usize) + (along(y as usize + 1) - along(y as usize)) * y.fract();
        smooth * (1.0 - specks) + random.f32() * specks
    };
    (0..width * height).map(value).collect()
}

fn image<T: Copy + Default>(size: [usize; 2], pixels: impl Iterator<Item = T>) -> Image<T> {
    let mut image = Image::new(size).unwrap();
    for (out, pixel) in image.pixels_mut().iter_mut().zip(pixels) {
        *out = pixel;
    }
    image
}

/// Checks every shape that the readings give, and returns how many there were.
fn check(sensor: Sensor, readings: impl Iterator<Item = Reading>) -> usize {
    let mut pipeline = Pipeline::new(0, "it", &table(), &sensor);
    let mut count = 0;
    for (frame, reading) in (0..).zip(readings) {
        for message in pipeline.process(&Input { time_us: frame * 100_000, reading }).unwrap_or_default() {
            let Message::Shapes(all) = message else { continue };
            assert!(all.shapes.len() <= 256);
            count += all.shapes.len();
            for shape in all.shapes {
                assert_polygon(&shape.outline, &shape.holes);
                assert!(shape.velocity.iter().chain([&shape.spin]).all(|number| number.is_finite()));
                for rings in shape.contacts.chunk_by(|_, next| ring::area(next) < 0.0) {
                    assert_polygon(&rings[0], &rings[1..]);
                }
            }
        }
    }
    count
}

/// An empty table, and then blotches on the left of it.
fn scenes(size: [usize; 2], grain: f32, specks: f32, seed: u64) -> impl Iterator<Item = Vec<f32>> {
    let mut random = Rng::with_seed(seed);
    (0..6).map(move |frame| {
        let values = blotches(size, grain, specks, &mut random).into_iter().enumerate();
        values.map(|(index, value)| if frame > 1 && index % size[0] * 5 < size[0] * 2 { value } else { 0.0 }).collect()
    })
}

fn on_glass(size: [usize; 2], grain: f32, specks: f32, seed: u64) -> usize {
    let level = |value: &f32| (40.0 + 1500.0 * (value - 0.5).clamp(0.0, 0.1)) as u8;
    let reading = |values: Vec<f32>| Reading::Infrared(InfraredImage::Eight(image(size, values.iter().map(level))));
    check(Sensor::Infrared(InfraredSettings::default()), scenes(size, grain, specks, seed).map(reading))
}

fn on_sand(size: [usize; 2], grain: f32, specks: f32, seed: u64) -> usize {
    let [width, height] = size.map(|side| side as f32);
    let lens = Lens { fx: width, fy: width, cx: width / 2.0, cy: height / 2.0, distortion: [0.0; 5] };
    let depth =
        |&value: &f32| if value > 0.5 { (1320.0 - 700.0 * value) as u16 - 100 * u16::from(value > 0.6) } else { 1000 };
    let reading = |values: Vec<f32>| DepthImage { image: image(size, values.iter().map(depth)), lens, unit_mm: 1.0 };
    check(Sensor::Depth(DepthSettings::default()), scenes(size, grain, specks, seed).map(reading).map(Reading::Depth))
}

#[test]
fn blotches_do_make_shapes() {
    let counts = [on_glass, on_sand].map(|count| count([320, 240], 12.0, 0.1, 1));
    assert!(counts[0] > 30 && counts[1] > 5, "{counts:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shapes_are_simple_polygons(size in [100_usize..420, 60_usize..300], grain in 1.0_f32..30.0, specks in 0.0_f32..0.7, seed: u64) {
        on_glass(size, grain, specks, seed);
        on_sand(size, grain, specks, seed);
    }

    #[test]
    fn tiny_images_give_simple_polygons(size in [1_usize..20, 1_usize..20], grain in 1.0_f32..5.0, seed: u64) {
        on_glass(size, grain, 0.2, seed);
        on_sand(size, grain, 0.2, seed);
    }

    #[test]
    fn contours_are_simple_polygons(grid in [1_u32..200, 1_u32..150], grain in 1.0_f32..20.0, specks in 0.0_f32..1.0, seed: u64) {
        let values = blotches(grid.map(|side| side as usize), grain, specks, &mut Rng::with_seed(seed));
        let cells = values.iter().map(|value| (value * 100.0) as i16).collect();
        let mut map = HeightMap::new(&Table { grid: Some(grid), ..Table::of_size([1000.0, 750.0]) }).unwrap();
        map.apply(&Tile { column: 0, row: 0, columns: grid[0], rows: grid[1], cells });
        for polygon in contours(&map, 4.5) {
            assert_polygon(&polygon.outline, &polygon.holes);
        }
    }
}
