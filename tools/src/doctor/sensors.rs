//! What a daemon's figures say about its sensors and its calibration.

use tabletide_daemon::{Overview, SensorView};
use tabletide_protocol::{Sense, SourceState};
use tabletide_sensing::Misfit;

use super::finding::Finding::{self, Fault, Pass, Warning};

/// A poor stereo camera at a metre has 7.5 mm.
const MAX_NOISE_MM: f32 = 9.0;
const MAX_NOISE_LEVELS: f32 = 8.0;
const MAX_LOST_SHARE: f32 = 0.1;
const MAX_GLARE_SHARE: f32 = 0.03;
const MIN_BRIGHTNESS: f32 = 8.0;
const MIN_RATE_HZ: f32 = 20.0;
const MAX_BELOW_FLOOR_SHARE: f32 = 0.05;
const MAX_DROPPED_SHARE: f64 = 0.2;

pub(super) fn examine(overview: &Overview) -> Vec<Finding> {
    let mut findings: Vec<Finding> = overview.sensors.iter().flat_map(sensor).collect();
    if overview.is_stuck {
        findings.push(Fault("the daemon has stopped working\n  restart it".into()));
    }
    if let Some(share) = overview.below_floor_share.filter(|&share| share > MAX_BELOW_FLOOR_SHARE) {
        findings.push(Fault(format!(
            "{:.0}% of the sand is lower than table.floor_mm\n  \
             set it to the height of the box's floor, which is negative if that is below the corners",
            100.0 * share
        )));
    }
    let has_sand = overview.sensors.iter().any(|each| each.status.senses == Sense::Depth);
    if let Some(calibration) = overview.calibration.as_ref().filter(|_| has_sand) {
        let disc = "run `tabletide calibrate --projector`";
        findings.push(match calibration.projector {
            Some(_) if calibration.knows_heights => Pass("the projector is calibrated".into()),
            Some(_) => {
                Warning(format!("the projector has only its corners, so the picture slides off hills\n  {disc}"))
            }
            None => Warning(format!("the projector is not calibrated\n  drag its corners in the console, or {disc}")),
        });
    }
    findings
}

fn sensor(view @ SensorView { status, metrics, .. }: &SensorView) -> Vec<Finding> {
    let name = &status.name;
    let is_depth = status.senses == Sense::Depth;
    let listed = "`tabletide devices` lists what is attached";
    match (status.state, status.senses, status.text.rsplit_once("; ")) {
        (SourceState::Live | SourceState::Ended, ..) => {}
        (SourceState::Waiting, Sense::Touch, None) => {
            return vec![Warning(format!("{name}: {}\n  touch the table; {listed}", status.text))];
        }
        (.., Some((problem, advice))) => return vec![Fault(format!("{name}: {problem}\n  {advice}"))],
        (.., None) => {
            return vec![Fault(format!("{name}: {}\n  check its `source` in the config; {listed}", status.text))];
        }
    }
    let figures = [
        metrics.image_px.map(|[width, height]| format!(", {width} × {height}")),
        metrics.image_px.and(metrics.rate_hz).map(|hz| format!(", {hz:.0} frames a second")),
        metrics.noise.map(|noise| format!(", noise of {noise:.1} {}", if is_depth { "mm" } else { "grey levels" })),
    ];
    let mut findings = vec![Pass(format!("{name} is live{}", String::from_iter(figures.into_iter().flatten())))];
    let calibrate = format!("run `tabletide calibrate {}`", if is_depth { "--auto" } else { "--touch" });
    if !status.calibrated {
        findings.push(Fault(format!("{name} is not calibrated\n  open the console, or {calibrate}")));
    }
    if metrics.has_lost_box {
        findings.push(Fault(format!(
            "{name} does not see the box\n  take the cover off, or aim the camera at the box again"
        )));
    }
    if let Some(mm) = metrics.moved_mm {
        findings.push(Fault(format!("{name} has moved by about {mm:.0} mm\n  tighten its mount, and {calibrate}")));
    }
    for misfit in
        [Misfit::NoOverlap, Misfit::OtherSand].map(|it| it.to_string()).iter().filter(|it| status.text.contains(*it))
    {
        findings.push(Fault(format!("{name}: {}", misfit.replace("; ", "\n  "))));
    }
    findings.extend(image_problems(view).map(|(problem, advice)| Warning(format!("{name} {problem}\n  {advice}"))));
    findings
}

/// What is wrong with a live sensor's picture, and what to do.
fn image_problems(view: &SensorView) -> impl Iterator<Item = (&'static str, &'static str)> {
    let SensorView { status, metrics, processed, skipped, rejected } = view;
    let is_depth = status.senses == Sense::Depth;
    let is_glass = status.senses == Sense::Infrared;
    let noise = metrics.noise.unwrap_or(0.0);
    let lost = metrics.lost_share.unwrap_or(0.0);
    let is_slow = (is_depth || is_glass) && metrics.rate_hz.is_some_and(|hz| hz < MIN_RATE_HZ);
    let is_dark = metrics.brightness.is_some_and(|level| level < MIN_BRIGHTNESS);
    let is_common = |count: u64| count as f64 > MAX_DROPPED_SHARE * *processed as f64;
    let all = [
        (is_slow && status.steerable, "is slow", "close other programs, as the simulator needs most of a core"),
        (is_slow && !status.steerable, "is slow", "use a USB 3 port and cable, or a smaller `mode`"),
        (is_depth && noise > MAX_NOISE_MM, "is noisy", "mount it nearer to the sand, and keep daylight off that"),
        (is_glass && noise > MAX_NOISE_LEVELS, "is noisy", "add infrared light, and lower its `gain`"),
        (is_depth && lost > MAX_LOST_SHARE, "loses many readings", "shade the sand, clean the lens, or hang it higher"),
        (is_glass && lost > MAX_GLARE_SHARE, "is dazzled", "shade the table, turn the lamps, or lower its `exposure`"),
        (is_dark, "is dark", "check the infrared lamps and the lens cap"),
        (is_common(*skipped), "gives more than this computer keeps up with", "choose a smaller `mode` or `grid`"),
        (is_common(*rejected), "gives many inputs that cannot be used", "the daemon's log says why"),
    ];
    all.into_iter().filter(|(holds, ..)| *holds).map(|(_, problem, advice)| (problem, advice))
}
