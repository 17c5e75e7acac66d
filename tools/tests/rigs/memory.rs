//! What a process holds, on Linux.

use anyhow::{Context, Result};

pub fn memory_kb(process: u32) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(resident.trim_end_matches("kB").trim().parse()?)
}
