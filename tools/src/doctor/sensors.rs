//! What a daemon's figures say about its sensors and its calibration.

use tabletide_daemon::{Overview, SensorView};
use tabletide_protocol::{Sense, SourceState};

use super::Finding::{self, Doubt, Fault, Fine};

/// A poor stereo camera at a metre has 7.5 mm.
const MOST_NOISE_MM: f32 = 9.0;
const MOST_NOISE_LEVELS: f32 = 8.0;
const MOST_LOST_SHARE: f32 = 0.1;
const MOST_GLARE_SHARE: f32 = 0.03;
const LEAST_BRIGHTNESS: f32 = 8.0;
const LEAST_RATE_HZ: f32 = 20.0;
const MOST_SPOILT_SHARE: f64 = 0.2;

pub(super) fn examine(overview: &Overview) -> Vec<Finding> {
    let mut findings: Vec<Finding> = overview.sensors.iter().flat_map(sensor).collect();
    findings.extend(
        overview.is_stuck.then(|| {
            Fault("the daemon has stopped working\n  restart it, and send its log to Tabletide's makers".into())
        }),
    );
    let has_sand = overview.sensors.iter().any(|each| each.status.senses == Sense::Depth);
    if let Some(calibration) = overview.calibration.as_ref().filter(|_| has_sand) {
        findings.push(match calibration.projector {
            Some(_) if calibration.knows_heights => Fine("the projector is calibrated".into()),
            Some(_) => Doubt("the projector has only its corners, so the picture slides off hills\n  run `tabletide calibrate --projector`".into()),
            None => Doubt("the projector is not calibrated\n  drag its corners in the console, or run `tabletide calibrate --projector`".into()),
        });
    }
    findings
}

fn sensor(SensorView { status, gauges, processed, skipped, rejected }: &SensorView) -> Vec<Finding> {
    let (name, is_depth) = (&status.name, status.senses == Sense::Depth);
    match (status.state, status.senses) {
        (SourceState::Waiting, Sense::Touch) => {
            return vec![Doubt(format!(
                "{name}: {}\n  touch the table; `tabletide devices` lists the touch screens",
                status.text
            ))];
        }
        (SourceState::Waiting | SourceState::Lost, _) => {
            let (trouble, advice) = status
                .text
                .split_once("; ")
                .unwrap_or((&status.text, "check its cable; `tabletide devices` lists what is attached"));
            return vec![Fault(format!("{name}: {trouble}\n  {advice}"))];
        }
        _ => {}
    }
    let (unit, most_noise) = if is_depth { ("mm", MOST_NOISE_MM) } else { ("grey levels", MOST_NOISE_LEVELS) };
    let rate_hz = gauges.rate_hz.filter(|_| status.senses != Sense::Touch);
    let figures = [
        gauges.image_px.map(|[width, height]| format!(", {width} × {height}")),
        rate_hz.map(|hz| format!(", {hz:.0} frames a second")),
        gauges.noise.map(|noise| format!(", noise of {noise:.1} {unit}")),
    ];
    let lost = gauges
        .lost_share
        .filter(|&share| share > if is_depth { MOST_LOST_SHARE } else { MOST_GLARE_SHARE })
        .map(|share| 100.0 * share);
    let is_common = |count: u64| count as f64 > MOST_SPOILT_SHARE * *processed as f64;
    let how = if is_depth { "--auto" } else { "--touch" };
    let faults = [
        (!status.calibrated)
            .then(|| format!("is not calibrated\n  open the console, or run `tabletide calibrate {how}`")),
        gauges.moved_mm.map(|mm| {
            format!("has moved by about {mm:.0} mm\n  tighten its mount, and run `tabletide calibrate {how}`")
        }),
    ];
    let doubts = [
        rate_hz.filter(|&hz| hz < LEAST_RATE_HZ).map(|_| "is slow\n  use a USB 3 port and cable, or a smaller `mode`".into()),
        gauges.noise.filter(|&noise| noise > most_noise).map(|_| {
            format!("is noisy\n  {}", if is_depth { "mount it nearer to the sand, and keep daylight off it" } else { "add infrared light, and lower its `gain`" })
        }),
        lost.filter(|_| is_depth).map(|percent| format!("has no reading on {percent:.0}% of the table\n  keep daylight off the sand, clean the lens, and check that it is not too near")),
        lost.filter(|_| !is_depth).map(|percent| format!("is blinded on {percent:.0}% of the table\n  shade the table, turn the lamps aside, or lower its `exposure`")),
        gauges.brightness.filter(|&level| level < LEAST_BRIGHTNESS).map(|_| "is dark\n  check the infrared lamps and the lens cap".into()),
        is_common(*skipped).then(|| "gives more frames than this computer keeps up with\n  choose a smaller `mode` or `grid`".into()),
        is_common(*rejected).then(|| format!("gave {rejected} inputs that could not be used\n  the daemon's log says why")),
    ];
    let (live, named) =
        (Fine(format!("{name} is live{}", String::from_iter(figures.into_iter().flatten()))), |words: String| {
            format!("{name} {words}")
        });
    [live]
        .into_iter()
        .chain(faults.into_iter().flatten().map(named).map(Fault))
        .chain(doubts.into_iter().flatten().map(named).map(Doubt))
        .collect()
}
