//! Listens for the profanity police: a thread carries the microphone's sound and the game's own to the recogniser.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_kit::{Loopback, Microphone, Speaker};
use tabletide_police::{BLOCK_SAMPLES, LagCheck, Recogniser, SAMPLE_RATE, loudness};

use super::options::OrbitOptions;

const RETRY_AFTER: Duration = Duration::from_secs(5);
/// This loudness fills the meter. The full scale is 32,768.
const LOUD: f32 = 4000.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum MicrophoneState {
    #[default]
    Off,
    /// The level is from 0 to 1.
    On {
        level: f32,
    },
    Broken,
}

struct ListenerState {
    microphone_state: MicrophoneState,
    has_caught: bool,
}

/// The microphone is closed, and the recogniser ended, when this is dropped.
pub(super) struct ProfanityListener(Arc<Mutex<ListenerState>>);

fn lock(shared: &Mutex<ListenerState>) -> MutexGuard<'_, ListenerState> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ProfanityListener {
    pub fn start(options: OrbitOptions, speaker: &mut Speaker) -> Self {
        // The screen must say that the microphone is on before it is opened, never after.
        let shared = Arc::new(Mutex::new(ListenerState {
            microphone_state: MicrophoneState::On { level: 0.0 },
            has_caught: false,
        }));
        let weak = Arc::downgrade(&shared);
        let mut loopback = speaker.loopback(SAMPLE_RATE);
        std::thread::spawn(move || keep_listening(&options, &mut loopback, &weak));
        Self(shared)
    }

    pub fn microphone_state(&self) -> MicrophoneState {
        lock(&self.0).microphone_state
    }

    /// Whether a banned word has been heard since the last call.
    pub fn has_caught(&self) -> bool {
        std::mem::take(&mut lock(&self.0).has_caught)
    }
}

fn keep_listening(options: &OrbitOptions, loopback: &mut Loopback, shared: &Weak<Mutex<ListenerState>>) {
    let mut last_reason = String::new();
    while let Err(error) = listen(options, loopback, shared) {
        let reason = format!("{error:#}");
        if std::mem::replace(&mut last_reason, reason) != last_reason {
            tabletide_kit::log!("warning: the profanity police cannot listen, because {last_reason}");
        }
        if let Some(shared) = shared.upgrade() {
            lock(&shared).microphone_state = MicrophoneState::Broken;
        }
        std::thread::sleep(RETRY_AFTER);
    }
}

/// Listens until the `ProfanityListener` is dropped.
fn listen(options: &OrbitOptions, loopback: &mut Loopback, shared: &Weak<Mutex<ListenerState>>) -> Result<()> {
    if shared.strong_count() == 0 {
        return Ok(());
    }
    let mut recogniser = Recogniser::start(&options.recogniser, &options.banned_words)?;
    let microphone = Microphone::open(&options.microphone, SAMPLE_RATE)?;
    let mut block = [0; BLOCK_SAMPLES];
    let half_block = Duration::from_secs(BLOCK_SAMPLES as u64) / SAMPLE_RATE / 2;
    let mut lag = LagCheck::default();
    while let Some(shared) = shared.upgrade() {
        let began = Instant::now();
        if lag.has_fallen_behind(began) {
            tabletide_kit::log!("warning: the profanity police miss words, because the computer is too busy");
        }
        let microphone_state = MicrophoneState::On { level: (loudness(&block) / LOUD).min(1.0) };
        let has_caught = recogniser.detections().count() > 0;
        {
            let mut shared = lock(&shared);
            *shared = ListenerState { microphone_state, has_caught: shared.has_caught || has_caught };
        }
        microphone.listen(&mut block)?;
        recogniser.hear(&block, &loopback.take())?;
        // ALSA's null device never waits.
        std::thread::sleep(half_block.saturating_sub(began.elapsed()));
    }
    Ok(())
}
