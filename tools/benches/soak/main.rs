//! An hour of simulated frames through the capture pipe, with 100 restarts: what the daemon holds, and how soon it heals.
//!
//! `cargo bench --bench soak` takes that hour. `-- FPS` sends the same number of frames faster.

#[cfg(not(target_os = "linux"))]
fn main() {}

#[cfg(target_os = "linux")]
fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let fps = arguments.first().map_or(Ok(30.0), |word| word.parse())?;
    if arguments.len() > 1 { linux::camera(fps) } else { linux::watch(fps) }
}

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
#[path = "../../tests/rigs/memory.rs"]
mod memory;
