//! The real recogniser, on speech that benchmarks/police/samples.py made.

use std::path::Path;

use tabletide_police::{BLOCK_SAMPLES, DEFAULT_WORDS, Recogniser};

const RUDE: &[u8] = include_bytes!("rude.raw");
const POLITE: &[u8] = include_bytes!("polite.raw");

fn samples(sound: &[u8]) -> Vec<i16> {
    sound.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
}

fn hear(banned: &str, sound: &[u8]) -> Recogniser {
    hear_while_playing(banned, &samples(sound), &[])
}

fn hear_while_playing(banned: &str, heard: &[i16], played: &[i16]) -> Recogniser {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/whisper");
    let mut recogniser = Recogniser::start(&folder, &Vec::from_iter(banned.lines().map(String::from))).unwrap();
    // The speaker's samples come in uneven lots, as from a device.
    let mut lots = played.chunks(2 * BLOCK_SAMPLES).flat_map(|pair| <[_; 2]>::from(pair.split_at(pair.len() / 3)));
    for block in heard.as_chunks::<BLOCK_SAMPLES>().0 {
        recogniser.hear(block, lots.next().unwrap_or_default()).unwrap();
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

#[test]
#[ignore = "needs the recogniser in target/whisper"]
fn whisper_catches_a_word_that_the_games_own_sound_drowns() {
    let speech = samples(&[&[0; 96_000], RUDE].concat());
    // Other talk hides a word better than any noise does.
    let played = samples(&POLITE[32_000..POLITE.len() - 32_000].repeat(4));
    // The loudspeaker's clock is fast by 1 in 10,000, and a wall reflects its sound.
    let echo = |at: usize, delay: usize| *played.get((at + at / 10_000).wrapping_sub(delay)).unwrap_or(&0);
    let mix = |(at, sample): (usize, &i16)| (sample / 4).saturating_add(echo(at, 2400) + echo(at, 2900) / 3);
    let heard = Vec::from_iter(speech.iter().enumerate().map(mix));
    let detections = |played: &[i16]| hear_while_playing(DEFAULT_WORDS, &heard, played).finish().len();
    assert_eq!([detections(&played), detections(&[])], [1, 0]);
}
