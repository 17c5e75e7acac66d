//! The real recogniser, on speech that benchmarks/police/samples.py made.

use std::path::Path;

use tabletide_police::{BLOCK_SAMPLES, DEFAULT_WORDS, Recogniser};

const RUDE: &[u8] = include_bytes!("rude.raw");
const POLITE: &[u8] = include_bytes!("polite.raw");

fn hear(banned: &str, sound: &[u8]) -> Recogniser {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/whisper");
    let mut recogniser = Recogniser::start(&folder, &Vec::from_iter(banned.lines().map(String::from))).unwrap();
    let samples = Vec::from_iter(sound.as_chunks().0.iter().copied().map(i16::from_le_bytes));
    for block in samples.as_chunks::<BLOCK_SAMPLES>().0 {
        recogniser.hear(block).unwrap();
    }
    recogniser
}

#[test]
#[ignore = "needs the recogniser in target/whisper"]
fn whisper_catches_only_what_is_on_the_list() {
    let detections = |banned: &str, sound: &[u8]| hear(banned, sound).finish().len();
    assert_eq!([detections(DEFAULT_WORDS, RUDE), detections(DEFAULT_WORDS, POLITE)], [1, 0]);
    assert_eq!([detections("Pancakes", RUDE), detections(" Pan-CAKES", POLITE)], [0, 1]);
}

#[test]
#[ignore = "needs the recogniser in target/whisper"]
fn whisper_catches_a_word_soon_while_the_talk_goes_on_without_a_pause() {
    // Each sample has a second of quiet at both ends.
    let [rude, polite] = [RUDE, POLITE].map(|sound| &sound[32_000..sound.len() - 32_000]);
    let [at_s] = hear(DEFAULT_WORDS, &[polite, rude, polite].concat()).finish()[..] else { panic!("not caught once") };
    let start_s = polite.len() as f32 / 32_000.0;
    assert!((start_s..start_s + 3.0).contains(&at_s), "{at_s}");
}

#[test]
#[ignore = "needs the recogniser in target/whisper"]
fn whisper_leaves_harmless_words_harmless_however_often_they_are_said() {
    assert_eq!(hear(DEFAULT_WORDS, &[POLITE, &[0; 32_000]].concat().repeat(8)).finish(), [0.0; 0]);
}
