//! `export` and `bench`, on the recordings that the project keeps.

use std::fs;

use crate::harness::*;

fn export(name: &str) -> tempfile::TempDir {
    let out = tempfile::tempdir().unwrap();
    succeed(
        tabletide(&format!("export recordings/{name} --config recordings/{name}/table.toml --out")).arg(out.path()),
    );
    out
}

#[test]
fn each_recording_gives_its_expected_output() {
    for (name, last_heights) in [("sandbox", Some("heights/000015.npy")), ("glass", None)] {
        let (out, expected) = (export(name), root().join("recordings").join(name).join("expected"));
        let messages = fs::read_to_string(out.path().join("messages.jsonl")).unwrap();
        let (hello, rest) = messages.split_once('\n').unwrap();
        assert!(hello.starts_with(r#"{"hello":{"protocol":1,"#) && rest.contains(r#""phase":"down""#), "{name}");
        assert!(rest.lines().eq(fs::read_to_string(expected.join("messages.jsonl")).unwrap().lines()), "{name}");
        let heights = last_heights.map(|file| fs::read(out.path().join(file)).unwrap());
        assert!(heights == fs::read(expected.join("last-heights.npy")).ok(), "{name}");
    }
}

#[test]
fn heights_are_numpy_arrays_of_rows_by_columns_from_frame_0() {
    let bytes = fs::read(export("sandbox").path().join("heights/000000.npy")).unwrap();
    let header = String::from_utf8_lossy(&bytes[10..128]);
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && header.contains("'<f4'") && header.contains("(75, 100)"));
    let heights: Vec<f32> = bytes[128..].as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
    assert!(heights.len() == 7500 && heights.iter().all(|mm| mm.abs() < 200.0) && heights.iter().any(|&mm| mm > 30.0));
}

#[test]
fn a_second_export_replaces_the_first_but_nobody_elses_files() {
    let out = export("sandbox");
    fs::write(out.path().join("heights/000099.npy"), "stale").unwrap();
    succeed(tabletide("export recordings/sandbox --out").arg(out.path()));
    assert_eq!(fs::read_dir(out.path().join("heights")).unwrap().count(), 16);
    fs::write(out.path().join("heights/notes.txt"), "mine").unwrap();
    assert!(
        fail(tabletide("export recordings/sandbox --config recordings/sandbox/table.toml --out").arg(out.path()))
            .contains("no export wrote")
    );
    assert!(out.path().join("heights/notes.txt").exists());
}

#[test]
fn bench_times_every_frame() {
    let report =
        succeed(&mut tabletide("bench recordings/glass --config recordings/glass/table.toml --threads 1 --json"));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["frames"], 12);
    assert!(report["median_ms"].as_f64().unwrap() <= report["p99_ms"].as_f64().unwrap());
}
