//! TUIO over UDP.

use std::io::ErrorKind;
use std::net::UdpSocket;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tabletide_input::{Input, Reading};

use super::Source;
use crate::config::{Config, SensorConfig, address};
use crate::feed::Feed;

const SCHEME: &str = "udp://";
/// How soon a quiet source notices that the daemon is stopping.
const PATIENCE: Duration = Duration::from_millis(100);
/// Room for a burst, because a dropped packet can be a lost lift. The system may grant less.
const RECEIVE_BUFFER_BYTES: usize = 2 << 20;

pub(super) fn claims(source: &str) -> bool {
    source.starts_with(SCHEME)
}

pub(super) fn open(source: &str, _: &mut SensorConfig, _: &mut Config) -> Result<Source> {
    let address = address(source[SCHEME.len()..].trim_end_matches('/'))?;
    let socket = UdpSocket::bind(address).map_err(|error| {
        anyhow!("cannot listen on {source}: {error}\n  stop what is using it, or choose another in touch.sources")
    })?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER_BYTES)?;
    Ok(Source::new(move |feed| receive(&socket, &feed)))
}

fn receive(socket: &UdpSocket, feed: &Feed) {
    let (mut buffer, mut resume_us) = (vec![0; 64 << 10], 0);
    while feed.sleep_until(resume_us) {
        match socket.recv_from(&mut buffer) {
            Ok((length, sender)) => {
                feed.deliver(Input {
                    time_us: feed.now_us(),
                    reading: Reading::Tuio { sender, packet: buffer[..length].to_vec() },
                });
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Err(error) => {
                feed.lose(&format!("cannot receive: {error}"));
                resume_us = feed.now_us() + PATIENCE.as_micros() as u64;
            }
        }
    }
}
