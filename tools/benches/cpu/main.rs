//! The processor time that the daemon and its capture process spend on each frame, beside a bare pipe.

#[cfg(not(target_os = "linux"))]
fn main() {}

#[cfg(target_os = "linux")]
fn main() -> anyhow::Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [role, scene] if role == "camera" => linux::camera(scene),
        _ => linux::measure_all(),
    }
}

#[cfg(target_os = "linux")]
mod linux;
