//! The `tabletide` command, as real processes.

mod async_client;
mod bad_input;
mod calibrate;
mod camera_files;
mod cannons;
#[cfg(target_os = "linux")]
mod capture;
mod check;
mod doctor;
mod export;
mod harness;
#[cfg(target_os = "linux")]
mod kernel;
mod live;
mod new;
mod orbit;
mod patterns;
mod projector;
#[cfg(target_os = "linux")]
mod record;
mod recordings;
mod replay;
mod sandbox;
#[cfg(target_os = "linux")]
mod service;
#[cfg(target_os = "linux")]
mod several_cameras;
mod tanks;
#[path = "../rigs/tracker.rs"]
mod tracker;
mod trade_routes;
#[cfg(target_os = "linux")]
mod vendors;
mod window;
#[cfg(windows)]
mod windows;
