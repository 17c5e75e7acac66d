//! Speaks with eSpeak NG. The sound goes through the game's own mixer, at its volume.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use hound::WavReader;
use tabletide_kit::Speaker;
use tabletide_words::Language;

struct Speech {
    samples: Vec<i16>,
    sample_rate: u32,
}

#[derive(Default)]
pub(super) struct Voice {
    synthesis: Option<JoinHandle<Result<Speech>>>,
    /// After a failure it stays silent, so that the warning comes once.
    pub has_failed: bool,
}

impl Voice {
    pub fn say(&mut self, words: String) {
        if !self.has_failed {
            self.synthesis = Some(thread::spawn(move || synthesise(&words, &Language::current().code)));
        }
    }

    /// Plays what has become ready.
    pub fn advance(&mut self, speaker: &mut Speaker) {
        match self.synthesis.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()) {
            Some(Ok(speech)) => speaker.play_samples(&speech.samples, speech.sample_rate),
            Some(Err(error)) => {
                tabletide_kit::log!(
                    "warning: there are no spoken prompts: {error:#}\n  install espeak-ng, or set `voice = false`"
                );
                self.has_failed = true;
            }
            None => {}
        }
    }
}

fn synthesise(words: &str, language: &str) -> Result<Speech> {
    let mut command = Command::new("espeak-ng");
    command.args(["--stdout", "-b", "1", "-s", "150", "-v", language]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().context("cannot start espeak-ng")?;
    // If it has already ended, its status says more than a broken pipe.
    let _ = child.stdin.take().map(|mut input| writeln!(input, "{words}"));
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "espeak-ng has no voice {language:?}");
    let wav = WavReader::new(&output.stdout[..])?;
    let sample_rate = wav.spec().sample_rate;
    // The header of a stream claims more samples than there are.
    Ok(Speech { sample_rate, samples: wav.into_samples().map_while(Result::ok).collect() })
}

#[test]
#[ignore = "needs espeak-ng"]
fn each_language_is_spoken_and_a_longer_name_takes_longer() {
    for language in ["en", "de", "fr", "es"] {
        let [short, long] = ["Al", "Alexandrina Maria"].map(|name| synthesise(name, language).unwrap());
        assert!(long.samples.len() > short.samples.len() + long.sample_rate as usize / 2);
        assert!(short.samples.iter().any(|&sample| sample > 5000));
    }
    assert_eq!(synthesise("Al", "zz").err().unwrap().to_string(), "espeak-ng has no voice \"zz\"");
}
