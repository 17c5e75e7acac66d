//! Every instruction set that this processor has must give the messages that plain code gives, bit for bit.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabletide_engine::Pipeline;
use tabletide_input::{Input, Reading};
use tabletide_protocol::{Format, Message, Pose, Steer};
use tabletide_sensing::*;
use tabletide_simulator::{Glass, GlassSetup, Mark, Sandbox, SandboxSetup};

const FRAMES: u64 = 24;

fn vector_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower =
        [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([best]).collect()
}

fn assert_all_agree(sensor: Sensor, grid: [u32; 2], readings: impl Iterator<Item = Reading>) {
    let inputs: Vec<_> =
        (0..).zip(readings).map(|(frame, reading)| Input { time_us: frame * 100_000, reading }).collect();
    let messages = |level: Level| -> Vec<Message> {
        FORCED_SIMD_LEVEL.set(Some(level));
        let table = TableSettings { size_mm: Some([1000.0, 750.0]), grid: Some(grid), ..TableSettings::default() };
        let mut pipeline = Pipeline::new(0, "it", &table, &sensor);
        inputs.iter().flat_map(|input| pipeline.process(input).unwrap()).collect()
    };
    let bits = |messages: &[Message]| messages.iter().map(|each| each.encode(Format::Bincode)).collect::<Vec<_>>();
    let plain = messages(Level::fallback());
    assert!(plain.iter().any(|message| matches!(message, Message::Shapes(all) if !all.shapes.is_empty())));
    for level in vector_levels() {
        assert!(bits(&messages(level)) == bits(&plain), "{level:?}");
        println!("agrees: {level:?}");
    }
    // .ci/arm compares these between processors.
    println!("digest: {:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(bits(&plain)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default()
    })]

    #[test]
    fn every_instruction_set_agrees_on_sand(seed: u64, width in 400_usize..1400, grid in [50_u32..420, 50_u32..320], bend in -0.1_f32..0.1) {
        let image_px = [width, width * 9 / 16];
        let distortion = [bend, 0.0, 0.0, 0.0, 0.0];
        let mut sandbox = Sandbox::new(SandboxSetup { seed, image_px, distortion, ..Default::default() }).unwrap();
        let corners = Some(DepthCorners::new(sandbox.corners_mm()).unwrap());
        sandbox.hands.hold(Steer { hand: 0, position: [600.0, 450.0], angle: None, pose: Pose::Dig });
        sandbox.hands.hold(Steer { hand: 1, position: [300.0, 300.0], angle: None, pose: Pose::Point });
        assert_all_agree(Sensor::Depth(DepthSettings { corners, ..Default::default() }), grid, (0..FRAMES).map(|_| {
            sandbox.step(0.1);
            Reading::Depth(sandbox.capture())
        }));
    }

    #[test]
    fn every_instruction_set_agrees_on_glass(seed: u64, width in 300_usize..800, is_front_lit: bool) {
        let image_px = [width, width * 3 / 4];
        let mut glass = Glass::new(GlassSetup { seed, image_px, is_front_lit, ..Default::default() }).unwrap();
        let objects = if is_front_lit { Objects::Dark } else { Objects::Bright };
        let corners = Some(ImageCorners::new(glass.corners_px()).unwrap());
        let sensor = Sensor::Infrared(InfraredSettings { corners, objects, ..Default::default() });
        assert_all_agree(sensor, [1, 1], (0..FRAMES).map(|frame| {
            let image = glass.capture();
            glass.hands.hold(Steer { hand: 0, position: [600.0, 450.0], angle: None, pose: Pose::Rest });
            glass.marks = vec![Mark { hollow_mm: 30.0, ..Mark::disc([200.0, 500.0], 60.0) }];
            glass.daylight = if frame > FRAMES / 2 { 20.0 } else { 0.0 };
            glass.step(0.1);
            Reading::Infrared(image)
        }));
    }
}
