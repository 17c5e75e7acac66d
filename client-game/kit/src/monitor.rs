//! The monitors that a window can fill.

use anyhow::{Context, Result};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Monitor {
    name: String,
    pub position: [i32; 2],
    pub size: [i32; 2],
}

/// Finds a monitor by its name, or without a name the primary one.
pub(crate) fn find(name: Option<&str>) -> Result<Monitor> {
    let all = list()?;
    let names = Vec::from_iter(all.iter().map(|monitor| monitor.name.clone())).join(", ");
    let mut chosen =
        all.into_iter().filter(|monitor| name.is_none_or(|name| monitor.name.eq_ignore_ascii_case(name.trim())));
    chosen.next().with_context(|| {
        format!("there is no monitor {:?}\n  switch it on, or choose one of {names}", name.unwrap_or_default())
    })
}

/// The primary monitor comes first.
#[cfg(not(target_os = "linux"))]
fn list() -> Result<Vec<Monitor>> {
    let mut displays = display_info::DisplayInfo::all().context("the monitors cannot be listed")?;
    displays.sort_by_key(|display| !display.is_primary);
    let monitor = |display: display_info::DisplayInfo| Monitor {
        name: if cfg!(windows) { display.name.trim_start_matches(r"\\.\").into() } else { display.friendly_name },
        position: [display.x, display.y],
        size: [display.width as i32, display.height as i32],
    };
    Ok(displays.into_iter().map(monitor).collect())
}

/// The primary monitor comes first.
#[cfg(target_os = "linux")]
fn list() -> Result<Vec<Monitor>> {
    let listing = std::process::Command::new("xrandr").arg("--listmonitors").output();
    let listing = listing.context("cannot run xrandr, which lists the monitors\n  install x11-xserver-utils")?;
    let all: Vec<Monitor> = String::from_utf8_lossy(&listing.stdout).lines().filter_map(parse).collect();
    anyhow::ensure!(!all.is_empty(), "xrandr finds no monitor\n  check that DISPLAY names a display with one");
    Ok(all)
}

/// A line is like ` 0: +*HDMI-1 1920/509x1080/286+1280+0  HDMI-1`, with millimetres after each slash.
#[cfg(target_os = "linux")]
fn parse(line: &str) -> Option<Monitor> {
    let [_, name, geometry, ..] = Vec::from_iter(line.split_whitespace())[..] else { return None };
    let numbers: Vec<i32> = geometry.split(['/', 'x', '+']).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [width, _, height, _, x, y] = numbers[..] else { return None };
    Some(Monitor { name: name.trim_start_matches(['+', '*']).into(), position: [x, y], size: [width, height] })
}
