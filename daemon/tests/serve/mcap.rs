//! Our own file format: what it keeps, and what becomes of a file that is cut or damaged.

use std::fs;
use std::path::Path;

use tabletide_config::Config;
use tabletide_engine::{Entry, OnBadInput, Playback};
use tabletide_input::{Contact, DepthImage, Image, InfraredImage, Input, Lens, Reading};
use tabletide_protocol::SourceState;
use tabletide_recording::{Destination, Recording, RecordingWriter};

use crate::harness::*;

const LENS: Lens = Lens { fx: 20.25, fy: 20.5, cx: 7.75, cy: 5.125, distortion: [0.125, -0.0625, 0.0, 0.0, 0.0] };
const SETTINGS: &str = "[table]\nsize_mm = [400, 300]\n[depth]\n[infrared]\n[touch]\nsources = ['', '']";

/// What samples/recording-1.mcap holds: one entry of every kind, and a second keyframe.
fn content() -> Vec<Entry> {
    fn image<T: Copy + Default>(pixel: impl Fn(u16) -> T) -> Image<T> {
        let mut image = Image::new([16, 12]).unwrap();
        for (index, out) in (0..).zip(image.pixels_mut()) {
            *out = pixel(index);
        }
        image
    }
    let depth = |step| Reading::Depth(DepthImage::new(image(|index| 4094 + (index * step) % 5), LENS, 0.25).unwrap());
    let sender = "[fd00::1]:7".parse().unwrap();
    let input = |ms: u64, sensor, reading| Entry::Input { sensor, input: Input { time_us: ms * 1000, reading } };
    vec![
        Entry::Live { sensor: 3, time_us: 0 },
        input(1, 0, depth(1)),
        input(2, 1, Reading::Infrared(InfraredImage::Eight(image(|index| (index * 7) as u8)))),
        input(700, 2, Reading::Tuio { sender, packet: cursors(1, &[(4, [0.25, 0.5])]) }),
        input(
            699,
            3,
            Reading::Contacts(vec![Contact { id: 2, position: [0.1, 0.7], angle: Some(0.3), is_palm: false }]),
        ),
        Entry::LeftOut { time_us: 800_000, count: 3 },
        input(10_500, 0, depth(2)),
        input(10_600, 2, Reading::Tick),
        input(11_200, 1, Reading::Infrared(InfraredImage::Sixteen(image(|index| index * 331)))),
        input(11_300, 2, Reading::Hangup { sender }),
        input(21_000, 0, Reading::Lost),
    ]
}

fn write(path: &Path) {
    let config = load_in(tempfile::tempdir().unwrap().path(), SETTINGS).unwrap();
    let keyframe = config.initial_keyframe(SourceState::Waiting);
    let playback = Playback::new(&keyframe, OnBadInput::CarryOn);
    let destination = Destination { path: path.into(), may_replace: true };
    let mut writer = RecordingWriter::new(destination, keyframe, playback, 1_800_000_000_000_000).unwrap();
    for entry in &content() {
        writer.write(entry).unwrap();
    }
    writer.finish().unwrap();
}

fn describe(entries: impl Iterator<Item = Entry>) -> Vec<String> {
    entries.filter(|entry| !matches!(entry, Entry::Keyframe(_))).map(|entry| format!("{entry:?}")).collect()
}

/// A recording's entries, and whether it is damaged.
fn read(path: &Path) -> Result<(Vec<String>, bool), String> {
    let recording = Recording::open(path, Config::default()).map_err(|error| format!("{error:#}"))?;
    let entries = describe(recording.read_toward(0).unwrap().1.map(Result::unwrap));
    Ok((entries, recording.damage().is_some()))
}

/// Makes the chunks' checksums right again.
fn fix_checksums(file: &mut [u8], layout: &[u8]) {
    let mut offset = 8;
    let number = |at: usize| u64::from_le_bytes(layout[at..at + 8].try_into().unwrap()) as usize;
    while offset + 9 < layout.len() {
        let end = offset + 9 + number(offset + 1);
        if layout[offset] == mcap::records::op::CHUNK {
            let crc = crc32fast::hash(&file[offset + 49..end]);
            file[offset + 33..offset + 37].copy_from_slice(&crc.to_le_bytes());
        }
        offset = end;
    }
}

/// The sample, with some text replaced by other text that is as long.
fn edited_sample(old: &str, new: &str) -> tempfile::NamedTempFile {
    let whole = fs::read(sample("recording-1.mcap")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut bytes = whole.clone();
    let at = memchr::memmem::find(&whole, old.as_bytes()).unwrap();
    bytes[at..at + old.len()].copy_from_slice(format!("{new:0$}", old.len()).as_bytes());
    fix_checksums(&mut bytes, &whole);
    fs::write(&file, bytes).unwrap();
    file
}

#[test]
fn every_kind_of_entry_comes_back_whole_from_a_new_file_and_from_format_1() {
    let new = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    write(&new);
    for path in [&*new, &sample("recording-1.mcap")] {
        assert_eq!(read(path), Ok((describe(content().into_iter()), false)));
        let recording = Recording::open(path, Config::default()).unwrap();
        let (keyframe, rest) = recording.read_toward(20_900_000).unwrap();
        assert_eq!((keyframe.time_us, recording.started_unix_us()), (10_500_000, 1_800_000_000_000_000));
        assert_eq!(describe(rest.map(Result::unwrap)), describe(content().into_iter().skip(6)));
        assert!(format!("{keyframe:?}").contains("Sand(") && format!("{keyframe:?}").contains("Touches("));
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_its_good_part_with_a_flaw_or_an_error() {
    let whole = fs::read(sample("recording-1.mcap")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spoilt.mcap");
    let truth = describe(content().into_iter());
    let mut parts = 0;
    for at in 0..whole.len() {
        fs::write(&path, &whole[..at]).unwrap();
        match read(&path) {
            Ok((entries, has_flaw)) => {
                assert!(truth.starts_with(&entries) && (has_flaw || entries == truth), "{at}");
                parts += usize::from(!entries.is_empty() && entries != truth);
            }
            Err(message) => assert!(message.contains("spoilt.mcap") && message.lines().count() == 2, "{message}"),
        }
    }
    assert!(parts > whole.len() / 4);
}

#[test]
fn damage_at_any_byte_costs_one_chunk_and_is_a_flaw() {
    let whole = fs::read(sample("recording-1.mcap")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spoilt.mcap");
    let truth = describe(content().into_iter());
    let label_end = memchr::memmem::find(&whole, b"format\x01\0\0\x001").unwrap() + 11;
    let mut losses = std::collections::BTreeSet::new();
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << (at % 8);
        fs::write(&path, damaged).unwrap();
        let (mut entries, has_flaw) = match read(&path) {
            Ok(read) => read,
            Err(message) => {
                assert!(at < label_end && message.contains("spoilt.mcap") && message.lines().count() == 2, "{message}");
                continue;
            }
        };
        assert!(has_flaw || entries == truth, "{at}");
        entries.retain(|entry| truth.contains(entry) || !entry.starts_with("LeftOut"));
        // Without its first chunk it begins at its second keyframe, from which its times then count.
        if entries.iter().any(|entry| !truth.contains(entry)) {
            assert!(entries.len() == 5 && entries[4].contains("time_us: 10500000, reading: Lost"), "{at}");
            losses.insert(Vec::from_iter(0..6));
        } else {
            losses.insert(Vec::from_iter((0..truth.len()).filter(|&index| !entries.contains(&truth[index]))));
        }
    }
    let chunks = [vec![], vec![0, 1, 2, 3, 4, 5], vec![3, 4, 5], vec![6, 7], vec![8, 9], vec![10]];
    let from_an_image_of_the_first = [vec![1, 2], vec![2]];
    assert_eq!(losses, chunks.into_iter().chain(from_an_image_of_the_first).collect());
}

#[test]
fn nonsense_under_a_right_checksum_never_panics_the_reader_or_the_engine() {
    let whole = fs::read(sample("recording-1.mcap")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut taken = 0;
    for _ in 0..1500 {
        let mut bytes = whole.clone();
        let at = random.usize(8..whole.len());
        bytes[at] = if whole[at].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        fix_checksums(&mut bytes, &whole);
        fs::write(&file, bytes).unwrap();
        let Ok(recording) = Recording::open(file.path(), Config::default()) else { continue };
        let (keyframe, entries) = recording.read_toward(random.u64(..2) * 20_900_000).unwrap();
        let mut engine = recording.playback(&keyframe);
        taken += entries.map(|entry| engine.play(&entry.unwrap()).unwrap()).count();
    }
    assert!(taken > 1500);
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    let message = read(edited_sample("format\x01\0\0\x001", "format\x01\0\0\x007").path()).unwrap_err();
    assert!(message.contains("has the recording format 7, and this Tabletide reads up to format 1"), "{message}");
}

#[test]
fn a_source_that_a_file_names_is_dropped() {
    let file = edited_sample("smoothing_mm = 4.0", "source = 'exec:id'");
    let recording = Recording::open(file.path(), Config::default()).unwrap();
    assert!(recording.settings.sensors.len() == 4 && !format!("{:?}", recording.settings).contains("exec"));
}

#[test]
#[ignore = "needs Python's mcap"]
fn pythons_mcap_reads_the_same_pixels_and_lens() {
    let file = tempfile::NamedTempFile::new().unwrap();
    write(file.path());
    let output = python("mcap_reader.py").arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<(String, Vec<f64>)>();

    fn pixels<T: Copy + Default + Into<f64>>(topic: &str, image: &Image<T>) -> (String, Vec<f64>) {
        (topic.into(), image.pixels().iter().map(|&pixel| pixel.into()).collect())
    }
    let lens = vec![16.0, 12.0, 20.25, 0.0, 7.75, 0.0, 20.5, 5.125, 0.0, 0.0, 1.0, 0.125, -0.0625, 0.0, 0.0, 0.0];
    let ours = content().into_iter().flat_map(|entry| match entry {
        Entry::Input { input: Input { reading, .. }, .. } => match reading {
            Reading::Depth(depth) => {
                vec![("/depth/calibration".into(), lens.clone()), pixels("/depth/image", &depth.image)]
            }
            Reading::Infrared(InfraredImage::Eight(image)) => vec![pixels("/infrared/image", &image)],
            Reading::Infrared(InfraredImage::Sixteen(image)) => vec![pixels("/infrared/image", &image)],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    });
    assert_eq!(theirs.map(Result::unwrap).collect::<Vec<_>>(), ours.collect::<Vec<_>>());
}
