//! The bytes on the socket. The files in `golden/` have been released, so a failure here means that old clients break.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabletide_protocol::*;

const FORMATS: [(Format, &str); 2] = [(Format::Bincode, "bin"), (Format::Json, "json")];

fn table() -> Table {
    Table {
        size_mm: [1000.0, 750.0],
        grid: Some([400, 300]),
        height_range_mm: Some([-250.0, 250.0]),
        floor_mm: Some(-150.0),
        clip_from_table: Some([
            [0.5, 0.0, 0.0, -1.0],
            [0.0, -0.25, 0.0, 1.0],
            [0.0, 0.0, 1.0, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]),
    }
}

fn shape() -> Shape {
    Shape {
        id: 3,
        outline: vec![[10.5, 20.0], [90.0, 20.0], [90.0, 80.0]],
        holes: vec![vec![[60.0, 30.0], [80.0, 50.0], [80.0, 30.0]]],
        velocity: [1.5, -2.0],
        spin: 0.25,
        contacts: vec![vec![[20.0, 21.0], [40.0, 21.0], [40.0, 30.0]]],
        hand: Some(Hand { position: [50.0, 40.0], height_mm: 35.0 }),
        still_s: 1.5,
    }
}

fn messages() -> Vec<(&'static str, Message)> {
    let frame = 7;
    let time_us = 233_333;
    let more = false;
    let source = |name: &str, senses, state| Source {
        name: name.into(),
        senses,
        steerable: senses == Sense::Depth,
        calibrated: true,
        state,
        text: "as it says".into(),
    };
    let sources = vec![
        source("depth", Sense::Depth, SourceState::Live),
        source("infrared", Sense::Infrared, SourceState::Lost),
        source("touch", Sense::Touch, SourceState::Waiting),
        source("touch2", Sense::Touch, SourceState::Ended),
    ];
    let finger = Touch::finger(9, [250.0, 300.0]);
    let events = vec![
        Touch { held: true, ..finger },
        Touch { phase: Phase::Move, angle: Some(1.5), velocity: [3.0, 4.0], shape: Some(3), ..finger },
        Touch { phase: Phase::Up, id: 10, kind: TouchKind::Object, symbol: Some(12), ..finger },
        Touch { phase: Phase::Cancel, id: 11, kind: TouchKind::Blob, ..finger },
    ];
    let streams = ["heights", "shapes", "touches"].map(String::from).to_vec();
    let hello =
        Hello { protocol: 1, version: "0.1.0".into(), started_unix_us: 1_700_000_000_000_000, streams, table: table() };
    let tiles = vec![Tile { column: 32, row: 0, columns: 2, rows: 1, cells: vec![-125, 300] }];
    let polygons = vec![Polygon { outline: shape().outline, holes: shape().holes }];
    let kinds = vec![KindOfShape { id: 3, kind: ShapeKind::Arm }, KindOfShape { id: 4, kind: ShapeKind::Object }];
    let guide = |sign| Message::Guide(Guide { sign: Some(sign), text: "Hold".into(), progress: 0.5 });
    vec![
        ("hello", Message::Hello(hello)),
        ("table", Message::Table(Table::of_size([1000.0, 750.0]))),
        ("status", Message::Status(Status { sources })),
        ("heights", Message::Heights(Heights { frame, time_us, more, tiles })),
        ("shapes", Message::Shapes(Shapes { frame, time_us, more, sensor: "depth".into(), shapes: vec![shape()] })),
        ("kinds", Message::Kinds(Kinds { frame, time_us, sensor: "depth".into(), kinds })),
        ("touches", Message::Touches(Touches { frame, time_us, more, sensor: "touch".into(), events })),
        ("refused", Message::Refused(Refused { reason: "no source can be steered".into() })),
        ("contours", Message::Contours(Contours { frame, time_us, more, level_mm: 20.0, polygons })),
        ("pattern", Message::Pattern(Pattern { columns: 3, cells: vec![0, 1, 2, 2, 1, 0], is_on_table: false })),
        ("screenshot_wanted", Message::ScreenshotWanted(ScreenshotWanted { within_s: 2.0 })),
        ("guide-corners", guide(Sign::Corners([[0.0, 0.25], [1.0, 0.25], [1.0, 0.75], [0.0, 0.75]]))),
        ("guide-disc", guide(Sign::Disc([0.25, 0.75]))),
        ("guide-touch", guide(Sign::Touch([250.0, 300.0]))),
    ]
}

fn golden(name: &str, extension: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name).with_extension(extension))
        .unwrap()
}

#[test]
fn every_message_has_its_golden_bytes() {
    for (name, message) in messages() {
        for (format, extension) in FORMATS {
            assert_eq!(message.encode(format), golden(name, extension), "{name}.{extension}");
            assert_eq!(Message::decode(&golden(name, extension), format).unwrap(), message);
        }
    }
}

#[test]
fn each_request_has_its_golden_bytes() {
    let steer = Request::Steer(Steer { hand: 1, position: [250.0, 300.0], angle: Some(1.5), pose: Pose::Pile });
    let count = Request::Count(Usage { game: Some("tanks".into()), visits: 1, chosen: 2, played_s: 10.0 });
    let project = Request::Project(vec![137, 80]);
    let screenshot = Request::Screenshot(vec![255, 216]);
    let log = Request::Log("ok\n".into());
    for (name, request) in
        [("steer", steer), ("project", project), ("count", count), ("screenshot", screenshot), ("log", log)]
    {
        for (format, extension) in FORMATS {
            assert_eq!(request.encode(format), golden(name, extension));
            assert_eq!(Request::decode(&golden(name, extension), format).unwrap(), request);
        }
    }
}

#[test]
fn trailing_bytes_and_huge_lengths_are_refused() {
    let mut bytes = golden("refused", "bin");
    bytes.push(0);
    assert_eq!(Message::decode(&bytes, Format::Bincode).unwrap_err().to_string(), "1 bytes follow the message");
    bytes[4..12].copy_from_slice(&(1_u64 << 40).to_le_bytes());
    assert!(Message::decode(&bytes, Format::Bincode).is_err());
}

fn large_message(kind: u8, count: usize) -> Message {
    let frame = 1;
    let time_us = 2;
    let more = false;
    let sensor = "depth".to_string();
    let outline = vec![[-0.000_012_345_678, -0.000_012_345_678]; 1024];
    match kind {
        0 => {
            let tile = Tile { column: 0, row: 0, columns: 32, rows: 32, cells: vec![i16::MIN; 1024] };
            Message::Heights(Heights { frame, time_us, more, tiles: vec![tile; count] })
        }
        1 => {
            Message::Shapes(Shapes { frame, time_us, more, sensor, shapes: vec![Shape { outline, ..shape() }; count] })
        }
        2 => {
            let events = (0..count as u64 * 50).map(|id| Touch::finger(id, [1.0, 2.0])).collect();
            Message::Touches(Touches { frame, time_us, more, sensor, events })
        }
        _ => {
            let polygons = vec![Polygon { outline, holes: vec![] }; count];
            Message::Contours(Contours { frame, time_us, more, level_mm: 0.0, polygons })
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn parts_fit_the_socket_and_join_into_the_whole(kind in 0..4_u8, count in 0..70_usize, json: bool) {
        let message = large_message(kind, count);
        let (format, _) = FORMATS[usize::from(json)];
        let frames = message.encode_in_parts(format);
        prop_assert!(frames.iter().all(|frame| frame.len() <= MAX_MESSAGE_BYTES));
        let parts: Vec<_> = frames.iter().map(|frame| Message::decode(frame, format).unwrap()).collect();
        prop_assert!(parts.iter().enumerate().all(|(index, part)| part.has_more() == (index + 1 < parts.len())));
        prop_assert_eq!(parts.into_iter().reduce(|first, next| first.join(next).unwrap()).unwrap(), message);
    }

    #[test]
    fn a_damaged_message_never_breaks_the_state(damage in prop::collection::vec((any::<usize>(), any::<u8>()), 200)) {
        let mut state = State::default();
        for (&(at, byte), (_, message)) in damage.iter().zip(messages().iter().cycle()) {
            let mut bytes = message.encode(Format::Bincode);
            let at = at % bytes.len();
            bytes[at] = byte;
            if let Ok(message) = Message::decode(&bytes, Format::Bincode) {
                state.apply(&message);
            }
            prop_assert!(state.heights().is_none_or(|map| map.cells().len() == map.columns() * map.rows()));
        }
    }
}
