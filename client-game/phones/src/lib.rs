//! Serves the games' pages to phones, and keeps each phone to its seat. It knows nothing of any game's rules.

mod address;
mod connection;
mod keys;
mod pages;
mod sandbox;
mod seats;
mod server;

use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
use serde_json::{Value, json};

pub use address::check_address;
pub use connection::Request;
pub use keys::random_name;
pub use sandbox::SandboxServer;
use seats::Seats;
pub use seats::{Guest, Reservation};
use server::Server;

/// This many moves can wait for the game's next step. Further ones are dropped.
const MAX_WAITING: usize = 64;

/// The server for phones. Its listener closes when this is dropped.
pub struct Phones {
    seats: Seats,
    requests: Receiver<Request>,
    /// The address at which phones find the pages.
    public: String,
    /// The address at which this machine finds them.
    local: SocketAddr,
    _server: Server,
}

impl Phones {
    /// `address` overrides the guess at where phones find this machine. There is a seat for each of `seats`.
    pub fn serve(listen: SocketAddr, address: Option<&str>, seats: Vec<Reservation>) -> Result<Self> {
        let seats = Seats::new(seats)?;
        let (sender, requests) = mpsc::sync_channel(MAX_WAITING);
        let (server, bound) = Server::start(listen, connection::routes(seats.clone(), sender))?;
        let public = address::public(bound, address);
        let local = address::local(bound);
        Ok(Self { _server: server, seats, requests, public, local })
    }

    pub fn local_address(&self) -> SocketAddr {
        self.local
    }

    /// `None` if the seat is free.
    pub fn guest(&self, seat: usize) -> Option<Guest> {
        self.seats.guest(seat)
    }

    /// Each seat's reservation. With these, the next server lets the same phones back in.
    pub fn reservations(&self) -> Vec<Reservation> {
        self.seats.reservations()
    }

    /// Frees the seats that were reserved for somebody who has not come back.
    pub fn cancel_unclaimed(&self) {
        self.seats.cancel_unclaimed();
    }

    /// The link for a free seat's QR code. It works once.
    pub fn link(&self, seat: usize) -> Option<String> {
        Some(format!("http://{}/#c={}", self.public, self.seats.code(seat)?))
    }

    /// Takes a free seat for a browser on this machine, and returns the address of its page.
    pub fn claim_for_panel(&self, seat: usize) -> Option<String> {
        Some(format!("http://{}/#t={}", self.local, self.seats.claim_for_panel(seat)?))
    }

    /// Frees a seat. Its phone is shut out, and the seat gets a new code.
    pub fn free(&self, seat: usize) {
        self.seats.free(seat);
    }

    /// Sets what a seat's phone shows, now or when it reconnects.
    pub fn show(&self, seat: usize, state: Value) {
        self.seats.show(seat, json!({ "state": state }).to_string());
    }

    pub fn refuse(&self, seat: usize, reason: &str) {
        self.seats.notify(seat, json!({ "refused": reason }).to_string());
    }

    pub fn next_request(&self) -> Option<Request> {
        self.requests.try_recv().ok()
    }
}
