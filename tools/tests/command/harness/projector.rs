//! Stand-ins for a game's window, and for a room in which a camera films it.

use std::sync::Arc;
#[cfg(unix)]
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[cfg(unix)]
use tabletide_input::pipe::{Record, Writer};
use tabletide_input::{Image, InfraredImage, png};
use tabletide_protocol::{Client, Pattern, Pose, Request, Steer};
#[cfg(unix)]
use tabletide_simulator::Sandbox;

use super::{TIMEOUT, TestDaemon};

/// A client that draws the patterns. It stops when this is dropped.
pub struct PatternWindow(Arc<AtomicBool>);

impl PatternWindow {
    /// Gives its pictures to the daemon's simulator, and keeps the simulator's hands away.
    pub fn for_simulator(served: &TestDaemon, more_query: &str) -> Self {
        Self::start(served, more_query, |client, picture| {
            client.send(&Request::Project(png::encode_infrared(&InfraredImage::Eight(picture))));
            client.send(&Request::Steer(Steer { hand: 3, position: [0.0; 2], angle: None, pose: Pose::Away }));
        })
    }

    /// Shines on a sandbox that the test can change. Its camera writes to the pipe that [`filmed_daemon`] reads.
    #[cfg(unix)]
    pub fn over(sandbox: &Arc<Mutex<Sandbox>>, served: &TestDaemon) -> Self {
        let sandbox = sandbox.clone();
        let mut pipe = Writer::new(std::fs::File::create(served.folder.path().join("camera")).unwrap()).unwrap();
        Self::start(served, "", move |_, picture| {
            let mut sandbox = sandbox.lock().unwrap();
            let projector = sandbox.projector();
            sandbox.step(0.05);
            for record in [Record::Depth(sandbox.capture()), Record::Visible(sandbox.film(&projector, &picture))] {
                // The daemon may have ended first.
                let _ = pipe.write(&record);
            }
        })
    }

    fn start(
        served: &TestDaemon,
        more_query: &str,
        mut show: impl FnMut(&mut Client, Image<u8>) + Send + 'static,
    ) -> Self {
        let mut client = Client::connect(&format!("{}?streams=patterns{more_query}", served.url)).unwrap();
        client.wait(TIMEOUT);
        let is_open = Arc::new(AtomicBool::new(true));
        let window = Self(is_open.clone());
        std::thread::spawn(move || {
            while is_open.load(Ordering::Relaxed) {
                client.wait(Duration::from_millis(50));
                let picture = picture_of(&client.state().pattern().cloned().unwrap_or_default());
                show(&mut client, picture);
            }
        });
        window
    }
}

impl Drop for PatternWindow {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

/// A daemon whose depth camera is a named pipe. `keys` are more keys for that camera.
#[cfg(unix)]
pub fn filmed_daemon(keys: &str) -> TestDaemon {
    TestDaemon::start(&format!("[depth]\nsource = 'exec:cat camera'\n{keys}"), |_, folder| {
        super::succeed(std::process::Command::new("mkfifo").arg(folder.join("camera")));
    })
}

/// The picture has the shape of the simulator's table, and the game in it is an even grey.
fn picture_of(pattern: &Pattern) -> Image<u8> {
    let [width, height] = if pattern.is_on_table { [512, 384] } else { pattern.size().map(|side| side.max(1)) };
    let mut picture = Image::new([width, height]).unwrap();
    for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
        let place = [((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32];
        *pixel = [125, 0, 255][usize::from(pattern.at(place).unwrap_or(Pattern::CLEAR))];
    }
    picture
}
