//! Plays a whole recording through the engine, one step for each entry.

use anyhow::Result;
use tabletide_engine::Settings;
use tabletide_protocol::Message;
use tabletide_recording::Recording;

use crate::progress::entries;

/// The messages that one entry caused, in the streams that a client gets by default.
pub struct Step {
    pub time_us: u64,
    /// If the entry ended a frame: its sensor's first source, and its number among that sensor's frames.
    pub frame: Option<(usize, u64)>,
    pub messages: Vec<Message>,
}

/// The first step is the table and the status. Each of the others is worked out when it is asked for.
pub fn steps<'a>(recording: &'a Recording, activity: &'static str) -> Result<impl Iterator<Item = Result<Step>> + 'a> {
    let (keyframe, entries) = entries(recording, activity)?;
    let mut playback = recording.playback(&keyframe);
    let mut frames = vec![0; keyframe.settings.sensors.len()];
    let first = Step { time_us: 0, frame: None, messages: playback.take_messages() };
    Ok([Ok(first)].into_iter().chain(entries.map(move |entry| {
        let entry = entry?;
        playback.play(&entry)?;
        let mut messages = playback.take_messages();
        let source = entry.frame_sensor().filter(|&source| ends_frame(&keyframe.settings, source, &messages));
        let frame = source.map(|source| keyframe.settings.fused_with(source).start).map(|first| (first, frames[first]));
        if let Some((sensor, _)) = frame {
            frames[sensor] += 1;
        }
        messages.retain(|message| !matches!(message, Message::Kinds(_)));
        Ok(Step { time_us: entry.time_us(), frame, messages })
    })))
}

/// Whether a source's input, which caused these messages, ended a frame. The images of several cameras make one frame.
pub fn ends_frame(settings: &Settings, source: usize, messages: &[Message]) -> bool {
    settings.fused_with(source).len() == 1 || messages.iter().any(|message| matches!(message, Message::Shapes(_)))
}
