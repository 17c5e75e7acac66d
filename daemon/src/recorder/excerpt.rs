//! Cuts what the ring buffer holds down to a few seconds, and to a size that can be sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use tabletide_recording::{Content, EncodedEntry};

const EXCERPT_US: u64 = 10_000_000;

pub(crate) struct Excerpt {
    pub file: Vec<u8>,
    pub description: String,
}

/// The last seconds, from a keyframe on. If they are too large, only every nth image of each camera stays, and n is
/// returned too. It is `None` if not even a keyframe and an image fit.
pub(super) fn select(items: &[Arc<EncodedEntry>], max_bytes: usize) -> Option<(Vec<Arc<EncodedEntry>>, usize)> {
    let end_us = items.last()?.time_us;
    let is_start = |item: &Arc<EncodedEntry>| is_keyframe(item) && item.time_us + EXCERPT_US <= end_us;
    let recent = &items[items.iter().rposition(is_start).unwrap_or(0)..];
    let fits =
        |(kept, _): &(Vec<Arc<EncodedEntry>>, _)| kept.iter().map(|item| item.bytes()).sum::<usize>() <= max_bytes;
    (1..=recent.len()).map(|every| (thin_out(recent, every), every)).find(fits)
}

fn is_keyframe(item: &EncodedEntry) -> bool {
    matches!(item.content, Content::Keyframe { .. })
}

/// Keyframes serve only for seeking, and are large. So all but the first go too, unless the settings have changed.
fn thin_out(items: &[Arc<EncodedEntry>], every: usize) -> Vec<Arc<EncodedEntry>> {
    let mut images = BTreeMap::<_, usize>::new();
    let mut last_settings = None;
    let mut kept = Vec::new();
    let mut left_out = 0;
    for item in items {
        match &item.content {
            Content::Keyframe { settings, restarts_sensor: false, .. } if last_settings == Some(settings) => continue,
            Content::Keyframe { settings, .. } => last_settings = Some(settings),
            Content::Image { sensor, .. } => {
                let count = images.entry(*sensor).and_modify(|count| *count += 1).or_default();
                if !count.is_multiple_of(every) {
                    left_out += 1;
                    continue;
                }
            }
            _ => {}
        }
        if left_out > 0 {
            let content = Content::LeftOut(std::mem::take(&mut left_out));
            kept.push(Arc::new(EncodedEntry { time_us: item.time_us, content }));
        }
        kept.push(item.clone());
    }
    kept
}

#[test]
fn ten_seconds_stay_whole_if_they_fit_and_are_otherwise_thinned_evenly_for_each_camera() {
    let at = |time_us, content| Arc::new(EncodedEntry { time_us, content });
    let mut items = Vec::new();
    for time_us in (0..30_000_000).step_by(100_000) {
        let keyframe = Content::Keyframe { settings: String::new(), json: vec![0; 50_000], restarts_sensor: false };
        items.extend((time_us % 1_000_000 == 0).then(|| at(time_us, keyframe)));
        items.extend(
            [0, 1].map(|sensor| at(time_us, Content::Image { sensor, png: vec![0; 10_000], intrinsics: None })),
        );
    }
    for (max_bytes, every, images) in [(3_000_000, 1, 110), (1_200_000, 2, 55), (300_000, 10, 11)] {
        let (kept, thinned) = select(&items, max_bytes).unwrap();
        let of = |wanted| {
            kept.iter().filter(|it| matches!(it.content, Content::Image { sensor, .. } if sensor == wanted)).count()
        };
        assert_eq!((thinned, of(0), of(1), is_keyframe(&kept[0])), (every, images, images, true));
    }
    assert!(select(&items, 60_000).is_none());
}
