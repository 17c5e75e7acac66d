//! From a frame's or a packet's arrival to a Rust client holding the result, beside a bare relay in the same run.

#[path = "../tests/rigs/tracker.rs"]
mod tracker;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tabletide_config::Config;
use tabletide_daemon::{Daemon, Source};
use tabletide_input::{Input, Reading};
use tabletide_protocol::{Client, Event, Message};
use tabletide_simulator::{Glass, GlassSetup, Sandbox, SandboxSetup};

const CLIENTS: [usize; 2] = [1, 64];
const INPUTS: usize = 600;
/// Clients connect and the sand settles during these.
const WARM_UP: usize = 90;
const PERIOD: Duration = Duration::from_micros(33_333);
const TABLE: &str = "[server]\nlisten = '127.0.0.1:0'\n[table]\nsize_mm = [1000, 750]\n";

/// When each input was handed over.
type Arrivals = Arc<Mutex<Vec<Instant>>>;

/// For each input, the delay of each client.
type Delays = Vec<Vec<Duration>>;

/// With words as arguments, it measures only those inputs.
fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let is_wanted = |input: &str| words.is_empty() || words.iter().any(|word| word == input);
    println!("Latency in ms       first client served    last client served   p99 beside a bare relay");
    println!("input     clients     median      p99       median      p99        first     last");
    let mut bare_ms = Vec::new();
    for clients in CLIENTS {
        bare_ms.push(report("bare", clients, &bare_relay(clients)?, None));
    }
    for (input, scene) in [("depth", sandbox as fn() -> _), ("infrared", glass)] {
        if is_wanted(input) {
            let (config, frames) = scene()?;
            for (clients, &bare_ms) in CLIENTS.into_iter().zip(&bare_ms) {
                report(input, clients, &images(&config, frames.clone(), clients)?, Some(bare_ms));
            }
        }
    }
    for (clients, &bare_ms) in CLIENTS.into_iter().zip(&bare_ms).filter(|_| is_wanted("touch")) {
        report("touch", clients, &touches(clients)?, Some(bare_ms));
    }
    Ok(())
}

/// Returns the 99th percentiles of the first and of the last client.
fn report(input: &str, clients: usize, delays: &Delays, bare_ms: Option<[f64; 2]>) -> [f64; 2] {
    let percentiles_ms = |mut delays: Vec<&Duration>| {
        delays.sort();
        [50, 99].map(|percent| delays[delays.len() * percent / 100].as_secs_f64() * 1e3)
    };
    let [first, first_p99] = percentiles_ms(delays.iter().filter_map(|each| each.iter().min()).collect());
    let [last, last_p99] = percentiles_ms(delays.iter().filter_map(|each| each.iter().max()).collect());
    let [bare_first, bare_last] = bare_ms.unwrap_or([first_p99, last_p99]);
    println!(
        "{input:9} {clients:7} {first:10.2} {first_p99:8.2} {last:12.2} {last_p99:8.2} {:12.1} {:8.1}",
        first_p99 / bare_first,
        last_p99 / bare_last
    );
    [first_p99, last_p99]
}

/// The rest of a config, and frames in which hands play all the time.
fn sandbox() -> Result<(String, Vec<Reading>)> {
    let mut sandbox = Sandbox::new(SandboxSetup::default())?;
    sandbox.hands.play_when_idle(1);
    let config = format!("grid = [400, 300]\n[depth]\ncorners_mm = {:?}", sandbox.corners_mm());
    let frame = |_| {
        sandbox.step(PERIOD.as_secs_f32());
        Reading::Depth(sandbox.capture())
    };
    Ok((config, (0..INPUTS).map(frame).collect()))
}

fn glass() -> Result<(String, Vec<Reading>)> {
    let mut glass = Glass::new(GlassSetup { image_px: [1024, 768], ..GlassSetup::default() })?;
    glass.hands.play_when_idle(1);
    let config = format!("[infrared]\ncorners_px = {:?}", glass.corners_px());
    let frame = |_| {
        glass.step(PERIOD.as_secs_f32());
        Reading::Infrared(glass.capture())
    };
    Ok((config, (0..INPUTS).map(frame).collect()))
}

fn config(rest: &str) -> Result<Config> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, format!("{TABLE}{rest}"))?;
    tabletide_daemon::load_config(Some(file.path()))
}

fn pace(arrivals: &Arrivals) {
    thread::sleep(PERIOD);
    arrivals.lock().expect("no thread panics").push(Instant::now());
}

fn images(rest: &str, frames: Vec<Reading>, clients: usize) -> Result<Delays> {
    let arrivals = Arrivals::default();
    let mut frames = Some(frames);
    let daemon = Daemon::start_with(config(rest)?, None, |_, _| {
        let arrivals = arrivals.clone();
        let frames = frames.take().unwrap_or_default();
        Ok(Source::new(move |feed| {
            for (frame, reading) in (0..).zip(&frames) {
                // A copy, so that the image is as fresh in the cache as one that a driver has just written.
                thread::sleep(PERIOD);
                let reading = reading.clone();
                arrivals.lock().expect("no thread panics").push(Instant::now());
                feed.deliver(Input { time_us: frame * PERIOD.as_micros() as u64, reading });
            }
        }))
    })?;
    // A frame's shapes follow its heights.
    listen(&daemon, clients, &arrivals, |message| match message {
        Message::Shapes(shapes) => Some((shapes.time_us / PERIOD.as_micros() as u64) as usize),
        _ => None,
    })
}

fn touches(clients: usize) -> Result<Delays> {
    let address = UdpSocket::bind("127.0.0.1:0")?.local_addr()?;
    let arrivals = Arrivals::default();
    let daemon = Daemon::start(config(&format!("[touch]\nsources = ['udp://{address}']"))?)?;
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let sent = arrivals.clone();
    thread::spawn(move || -> Result<()> {
        for frame in 0..INPUTS as i32 {
            let fingers = (0..10).map(|id| (id, [frame as f32 / INPUTS as f32, id as f32 / 10.0]));
            let packet = tracker::frame(frame + 1, &Vec::from_iter(fingers));
            pace(&sent);
            socket.send_to(&packet, address)?;
        }
        Ok(())
    });
    listen(&daemon, clients, &arrivals, |message| match message {
        Message::Touches(touches) => Some(touches.frame as usize),
        _ => None,
    })
}

/// Every client's delay for every input. Of several clients, one stalls: it connects, and then reads nothing.
fn listen(
    daemon: &Daemon,
    clients: usize,
    arrivals: &Arrivals,
    input_of: fn(&Message) -> Option<usize>,
) -> Result<Delays> {
    let _stalled = (clients > 1).then(|| Client::connect(&daemon.url())).transpose()?;
    let follow = move |mut client: Client| {
        let mut held: Vec<(usize, Instant)> = Vec::new();
        while held.last().is_none_or(|&(input, _)| input + 1 < INPUTS) {
            let events = client.wait(Duration::from_secs(1));
            let now = Instant::now();
            let input = |event| if let Event::Message(message) = event { input_of(&message) } else { None };
            held.extend(events.into_iter().filter_map(input).map(|input| (input, now)));
        }
        held
    };
    let readers = (0..(clients - 1).max(1)).map(|_| Client::connect(&daemon.url())).collect::<Result<Vec<_>, _>>()?;
    Ok(delays(readers.into_iter().map(|client| thread::spawn(move || follow(client))).collect(), arrivals))
}

/// What this machine can do: a thread passes 500 bytes from UDP to as many TCP sockets, and a thread reads each.
fn bare_relay(clients: usize) -> Result<Delays> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let arrivals = Arrivals::default();
    let mut writers = Vec::new();
    let mut readers = Vec::new();
    for _ in 0..(clients - 1).max(1) {
        let mut reader = TcpStream::connect(listener.local_addr()?)?;
        let held = move |input| reader.read_exact(&mut [0; 500]).ok().map(|()| (input, Instant::now()));
        readers.push(thread::spawn(move || (0..INPUTS).filter_map(held).collect()));
        let (writer, _) = listener.accept()?;
        writer.set_nodelay(true)?;
        writers.push(writer);
    }
    let relay = UdpSocket::bind("127.0.0.1:0")?;
    let address = relay.local_addr()?;
    thread::spawn(move || -> Result<()> {
        let mut packet = [0; 500];
        for _ in 0..INPUTS {
            relay.recv(&mut packet)?;
            for writer in &mut writers {
                writer.write_all(&packet)?;
            }
        }
        Ok(())
    });
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    for _ in 0..INPUTS {
        pace(&arrivals);
        socket.send_to(&[0; 500], address)?;
    }
    Ok(delays(readers, &arrivals))
}

fn delays(readers: Vec<thread::JoinHandle<Vec<(usize, Instant)>>>, arrivals: &Arrivals) -> Delays {
    let held: Vec<_> = readers.into_iter().flat_map(|reader| reader.join().expect("no thread panics")).collect();
    let arrivals = arrivals.lock().expect("no thread panics");
    let mut delays = vec![Vec::new(); INPUTS];
    for (input, at) in held {
        delays[input].push(at - arrivals[input]);
    }
    delays.split_off(WARM_UP)
}
