//! `tabletide devices` lists the cameras and touch screens that are attached.

#[cfg(target_os = "linux")]
mod linux;

use std::io::Write;

use anyhow::Result;

use crate::sources::capture::listing;

/// List the cameras and touch screens that are attached, with their modes and what to write in the config
#[derive(Debug, clap::Args)]
pub struct DevicesArgs {}

impl DevicesArgs {
    pub fn run(self) -> Result<()> {
        let mut output = std::io::stdout();
        let kinds = listing::list().into_iter().map(|(name, lines)| (format!("{name} cameras"), lines));
        #[cfg(target_os = "linux")]
        let kinds = kinds.chain(linux::list());
        #[cfg(not(target_os = "linux"))]
        let kinds = kinds.chain([("Webcams".into(), crate::sources::webcam::list())]);
        for (heading, lines) in kinds {
            writeln!(output, "{heading}{}", if lines.is_empty() { ": none" } else { "" })?;
            for line in lines {
                writeln!(output, "  {line}")?;
            }
        }
        Ok(())
    }
}
