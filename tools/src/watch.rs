//! `tabletide watch` prints a daemon's stream.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tabletide_protocol::{Client, Event, Format, Message, State, default_url};

const REPORT_EVERY: Duration = Duration::from_secs(1);

/// Print a daemon's stream as lines of JSON, or its rates. It ends when a replay does
#[derive(Debug, clap::Args)]
pub struct WatchArgs {
    /// The daemon's stream. Its query chooses what is sent, as in ws://127.0.0.1:7878?streams=touches.
    /// A token is taken from TABLETIDE_TOKEN
    #[arg(long, value_name = "URL", value_parser = tabletide_kit::stream_url, default_value_t = default_url())]
    connect: String,
    /// Print one line of rates each second, instead of the messages
    #[arg(long)]
    rates: bool,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = tabletide_kit::seconds)]
    seconds: Option<Duration>,
}

impl WatchArgs {
    pub fn run(self) -> Result<()> {
        let mut client = Client::connect(&self.connect)?;
        let mut out = std::io::stdout().lock();
        let start = Instant::now();
        let mut rates = Rates::default();
        let mut has_connected = false;
        let mut reported = start;
        while let Some(left) = self.seconds.map_or(Some(REPORT_EVERY), |seconds| seconds.checked_sub(start.elapsed())) {
            for event in client.wait(left.min(REPORT_EVERY.saturating_sub(reported.elapsed()))) {
                match event {
                    Event::Message(message) => {
                        has_connected = true;
                        if self.rates {
                            rates.count(&message);
                        } else {
                            out.write_all(&message.encode(Format::Json)).and_then(|()| writeln!(out))?;
                        }
                    }
                    Event::Lost(_) if client.state().has_ended() => return Ok(()),
                    Event::Lost(reason) if has_connected => eprintln!("warning: {reason}; trying again"),
                    Event::Lost(reason) if reason.contains("token") => bail!(reason),
                    Event::Lost(reason) => {
                        bail!("{reason}\n  check that `tabletide serve` is running, and the URL after --connect")
                    }
                    _ => {}
                }
            }
            if reported.elapsed() >= REPORT_EVERY {
                if self.rates && client.is_connected() {
                    writeln!(out, "{}", rates.line(reported.elapsed(), client.state()))?;
                }
                rates = Rates::default();
                reported = Instant::now();
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Rates {
    frames: usize,
    tiles: usize,
    touch_events: usize,
    bytes: usize,
}

impl Rates {
    fn count(&mut self, message: &Message) {
        self.bytes += message.encode(Format::Bincode).len();
        match message {
            Message::Shapes(_) => self.frames += 1,
            Message::Heights(heights) => self.tiles += heights.tiles.len(),
            Message::Touches(touches) => self.touch_events += touches.events.len(),
            _ => {}
        }
    }

    fn line(&self, elapsed: Duration, state: &State) -> String {
        let [frames, tiles, events, bytes] =
            [self.frames, self.tiles, self.touch_events, self.bytes].map(|count| count as f64 / elapsed.as_secs_f64());
        let shapes = state.shapes().count();
        let touches = state.touches().count();
        let kilobytes = bytes / 1000.0;
        format!(
            "{frames:5.1} frames/s {tiles:5.0} tiles/s {events:4.0} touch events/s {kilobytes:6.0} kB/s   shapes: {shapes}  touches: {touches}"
        )
    }
}
