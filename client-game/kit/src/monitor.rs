//! The monitors of an X11 display, as `xrandr` lists them.

use std::process::Command;

use anyhow::{Context, Result, ensure};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Monitor {
    name: String,
    pub position: [u32; 2],
    pub size: [i32; 2],
}

/// Finds a monitor by its name, or without a name the primary one.
pub(crate) fn find(name: Option<&str>) -> Result<Monitor> {
    let listing = Command::new("xrandr").arg("--listmonitors").output();
    let listing = listing.context("cannot run xrandr, which lists the monitors\n  install x11-xserver-utils")?;
    let all: Vec<Monitor> = String::from_utf8_lossy(&listing.stdout).lines().filter_map(parse).collect();
    ensure!(!all.is_empty(), "xrandr finds no monitor\n  check that DISPLAY names a display with one");
    let names = Vec::from_iter(all.iter().map(|monitor| monitor.name.clone())).join(", ");
    let mut chosen =
        all.into_iter().filter(|monitor| name.is_none_or(|name| monitor.name.eq_ignore_ascii_case(name.trim())));
    chosen.next().with_context(|| {
        format!("there is no monitor {:?}\n  switch it on, or choose one of {names}", name.unwrap_or_default())
    })
}

/// A line is like ` 0: +*HDMI-1 1920/509x1080/286+1280+0  HDMI-1`, with millimetres after each slash.
fn parse(line: &str) -> Option<Monitor> {
    let [_, name, geometry, ..] = Vec::from_iter(line.split_whitespace())[..] else { return None };
    let numbers: Vec<u32> = geometry.split(['/', 'x', '+']).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [width, _, height, _, x, y] = numbers[..] else { return None };
    Some(Monitor {
        name: name.trim_start_matches(['+', '*']).into(),
        position: [x, y],
        size: [width as i32, height as i32],
    })
}
