//! The helpers for game makers, on the cases that the clients in other languages are given too.

use serde::de::DeserializeOwned;
use serde_json::Value;
use tabletide_protocol::*;

fn case<T: DeserializeOwned>(pointer: &str) -> T {
    let all: Value = serde_json::from_str(include_str!("helpers.json")).unwrap();
    serde_json::from_value(all.pointer(pointer).unwrap().clone()).unwrap()
}

#[test]
fn the_distance_to_a_shape_is_negative_inside_it_but_not_in_its_hole() {
    let shape = Shape { outline: case("/frame/outline"), holes: case("/frame/holes"), ..Shape::default() };
    for (point, distance) in case::<Vec<(Point, f32)>>("/frame/distances") {
        assert_eq!(shape.distance_to(point), distance);
    }
    assert_eq!(Shape::default().distance_to([0.0; 2]), f32::INFINITY);
}

#[test]
fn a_finger_that_has_slid_is_a_drag_to_its_end_and_a_lost_one_is_no_tap() {
    let mut gestures = Gestures::default();
    for (phase, id, position, wanted) in case::<Vec<(Phase, u64, Point, Option<String>)>>("/touches") {
        let gesture = gestures.update(&Touch { phase, ..Touch::finger(id, position) });
        let drag = Gesture::Drag { id, phase, start: [300.0; 2], position };
        assert_eq!(gesture, wanted.map(|kind| if kind == "tap" { Gesture::Tap([100.0; 2]) } else { drag }));
    }
    let held = Touch { held: true, ..Touch::finger(9, [0.0; 2]) };
    assert_eq!([held, Touch { phase: Phase::Up, held: false, ..held }].map(|it| gestures.update(&it)), [None; 2]);
}

#[test]
fn a_point_has_its_pixel_with_and_without_a_calibration() {
    for index in 0..2 {
        let clip_from_table = case(&format!("/pixels/{index}/clip_from_table"));
        let projector = Projector::new(&Table { clip_from_table, ..Table::of_size([1000.0, 750.0]) }, case("/window"));
        let [x, y, height] = case(&format!("/pixels/{index}/point"));
        assert_eq!(
            projector.pixel_of([x, y], height).map(f32::round),
            case::<Point>(&format!("/pixels/{index}/pixel"))
        );
    }
}

#[test]
fn the_mesh_covers_the_table_and_lies_on_the_sand() {
    let mut state = State::default();
    for golden in [include_str!("golden/hello.json"), include_str!("golden/heights.json")] {
        state.apply(&Message::decode(golden.as_bytes(), Format::Json).unwrap());
    }
    let mut mesh = SandMesh::default();
    mesh.update(&state);
    mesh.update(&state);
    let area = |triangle: &[u32; 3]| ring::area(&triangle.map(|it| mesh.uvs[it as usize]));
    assert!((mesh.triangles.iter().map(area).sum::<f32>() - 1.0).abs() < 1e-3);
    assert!(mesh.vertices.iter().all(|&[x, y, height]| height == state.heights().unwrap().height_at([x, y])));
    assert!(mesh.vertices.iter().any(|vertex| vertex[2] > 1.0) && mesh.vertices.last() == Some(&[1000.0, 750.0, 0.0]));
}

#[test]
fn what_moves_is_predicted_and_what_rests_or_has_fallen_silent_is_not() {
    let mut predictor = Predictor::default();
    for (elapsed_s, id, x, speed, spin, corner, touch_x, still_s) in
        case::<Vec<(f32, u64, f32, f32, f32, Point, f32, f32)>>("/predictions")
    {
        let outline = vec![[x, 0.0], [x + 100.0, 0.0], [x + 100.0, 100.0], [x, 100.0]];
        let velocity = [speed, 0.0];
        let shapes =
            vec![Shape { id, contacts: vec![outline.clone()], outline, velocity, spin, still_s, ..Shape::default() }];
        let events = vec![Touch { velocity, ..Touch::finger(id, [x, 0.0]) }];
        let mut state = State::default();
        state.apply(&Message::Shapes(Shapes { frame: 0, time_us: 0, more: false, sensor: "it".into(), shapes }));
        state.apply(&Message::Touches(Touches { frame: 0, time_us: 0, more: false, sensor: "it".into(), events }));
        predictor.update(&state, elapsed_s);
        let [shape] = predictor.shapes() else { panic!("{predictor:?}") };
        let found = [shape.outline[0], shape.contacts[0][0], predictor.touches()[0].position];
        assert_eq!(found.map(|point| point.map(|mm| (mm * 10.0).round() / 10.0)), [corner, corner, [touch_x, 0.0]]);
    }
    predictor.update(&State::default(), 0.02);
    assert!(predictor.shapes().is_empty() && predictor.touches().is_empty());
}
