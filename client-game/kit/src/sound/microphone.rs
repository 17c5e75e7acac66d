//! Listens through a recording device.

use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};

use super::device::{Device, LOST_AFTER, Stream};

/// A recording device.
pub struct Microphone {
    /// It is dropped first, which frees a device that waits for room in it.
    samples: Receiver<i16>,
    _device: Device,
}

impl Microphone {
    /// Opens a device by its name, such as "default", for one channel at so many samples a second.
    pub fn open(name: &str, rate: u32) -> Result<Self> {
        // It holds half a second, because a recogniser that is loading does not read for a while.
        let (sender, samples) = mpsc::sync_channel(rate as usize / 2);
        let take = move |_: &mut [i16], block: &[i16]| _ = block.iter().try_for_each(|&sample| sender.send(sample));
        Ok(Self { samples, _device: Device::open(name, Stream::Capture, 1, rate, Box::new(take))? })
    }

    /// Waits until it has filled `samples`.
    pub fn listen(&self, samples: &mut [i16]) -> Result<()> {
        for sample in samples {
            *sample = self.samples.recv_timeout(LOST_AFTER).ok().context("the microphone has gone")?;
        }
        Ok(())
    }
}
