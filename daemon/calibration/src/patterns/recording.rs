//! All that one calibration by patterns has seen, and its file. The file holds records of the capture pipe.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, bail};
use tabletide_input::Reading;
use tabletide_input::pipe::{PipeError, Reader, Record, Writer};

use super::scan::Scan;

const NOT_A_RECORDING: &str = "it is not a recording of patterns\n  make one with `calibrate --patterns --record`";

/// Each scan and each sample comes with its camera's index.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ScanRecording {
    /// The table and its sensors, as in a config file.
    pub settings: String,
    pub scans: Vec<(usize, Scan)>,
    /// Some frames without patterns.
    pub samples: Vec<(usize, Vec<Reading>)>,
}

impl ScanRecording {
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut pipe = Writer::new(output)?;
        for line in self.settings.lines() {
            pipe.write(&Record::Note(line.into()))?;
        }
        for (camera, scan) in &self.scans {
            pipe.write(&Record::Serial(format!("scan{camera}")))?;
            for (index, picture) in scan.pictures.iter().enumerate() {
                if let Some(depth) = scan.depths.get(index) {
                    pipe.write(&Record::Depth(depth.clone()))?;
                }
                pipe.write(&Record::Visible(picture.clone()))?;
            }
        }
        for (camera, frames) in &self.samples {
            pipe.write(&Record::Serial(format!("sample{camera}")))?;
            for frame in frames.iter().cloned() {
                match frame {
                    Reading::Depth(depth) => pipe.write(&Record::Depth(depth))?,
                    Reading::Infrared(image) => pipe.write(&Record::Infrared(image))?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let mut pipe = Reader::new(input);
        let mut recording = Self::default();
        while !pipe.is_at_end()? {
            match pipe.read() {
                Ok(record) => recording.add(record).context(NOT_A_RECORDING)?,
                Err(PipeError::Io(error)) if error.kind() == io::ErrorKind::UnexpectedEof => bail!("it is cut short"),
                Err(_) => bail!(NOT_A_RECORDING),
            }
        }
        Some(recording).filter(|recording| !recording.scans.is_empty()).context(NOT_A_RECORDING)
    }

    /// An image belongs to the last sample, or before the first sample to the last scan.
    fn add(&mut self, record: Record) -> Option<()> {
        match (record, self.samples.last_mut()) {
            (Record::Note(line), _) => self.settings += &(line + "\n"),
            (Record::Serial(part), _) => match part.strip_prefix("scan") {
                Some(camera) => self.scans.push((camera.parse().ok()?, Scan::default())),
                None => self.samples.push((part.strip_prefix("sample")?.parse().ok()?, Vec::new())),
            },
            (Record::Depth(depth), Some((_, frames))) => frames.push(Reading::Depth(depth)),
            (Record::Infrared(image), Some((_, frames))) => frames.push(Reading::Infrared(image)),
            (Record::Depth(depth), None) => self.scans.last_mut()?.1.depths.push(depth),
            (Record::Visible(picture), None) => self.scans.last_mut()?.1.pictures.push(picture),
            _ => {}
        }
        Some(())
    }
}

#[test]
fn a_recording_that_ends_with_small_records_is_read_whole() {
    let scans = vec![(0, Scan::default())];
    let recording = ScanRecording { settings: "[table]\n".into(), scans, samples: vec![(1, Vec::new())] };
    let mut file = Vec::new();
    recording.write(&mut file).unwrap();
    assert_eq!(ScanRecording::read(&file[..]).unwrap(), recording);
}
