//! Who has which seat. A code works once, and ties a phone's own token to the seat until the table frees it.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use constant_time_eq::constant_time_eq;
use tokio::sync::{mpsc, watch};
use unicode_segmentation::UnicodeSegmentation;

use crate::keys::new_key;

/// A longer code would need a finer QR code.
const CODE_BYTES: usize = 9;
const TOKEN_BYTES: usize = 18;
const TOKEN_LENGTHS: RangeInclusive<usize> = 24..=64;
/// An emoji counts as one, although it may have ten code points.
const MAX_NAME_CHARS: usize = 14;
const MAX_NAME_CODE_POINTS: usize = 10 * MAX_NAME_CHARS;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Guest {
    pub is_connected: bool,
}

/// The part of a seat that can outlast the server.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reservation {
    /// The name may be empty.
    pub name: String,
    /// The token, if a phone has the seat. A panel does not come back, so it leaves only its name.
    pub token: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Nobody,
    Phone,
    Panel,
}

struct Seat {
    holder: Holder,
    /// The code while the seat is free, and then the token.
    key: String,
    name: String,
    state: watch::Sender<String>,
    /// Sends one-off messages to the latest connection, if there has been one. Dropping it ends that connection.
    notices: Option<mpsc::Sender<String>>,
}

/// A connection's hold on its seat, through which it gets that seat's messages.
pub(crate) struct SeatSession {
    pub seat: usize,
    pub token: String,
    pub state: watch::Receiver<String>,
    pub notices: mpsc::Receiver<String>,
}

#[derive(Clone)]
pub(crate) struct Seats(Arc<Mutex<Vec<Seat>>>);

fn plain_name(typed: &str) -> String {
    // Some of these characters would reverse the direction of the rest of a line.
    let is_invisible =
        |each: char| each.is_control() || matches!(each, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let visible =
        String::from_iter(typed.trim().chars().filter(|&each| !is_invisible(each)).take(MAX_NAME_CODE_POINTS));
    visible.graphemes(true).take(MAX_NAME_CHARS).collect()
}

impl Seat {
    fn new(Reservation { name, token }: Reservation) -> Result<Self> {
        let (holder, key) = match token {
            Some(token) => (Holder::Phone, token),
            None => (Holder::Nobody, new_key::<CODE_BYTES>()?),
        };
        Ok(Self { holder, key, name: plain_name(&name), state: Default::default(), notices: None })
    }

    fn has_code(&self, code: &str) -> bool {
        self.holder == Holder::Nobody && constant_time_eq(self.key.as_bytes(), code.as_bytes())
    }

    fn has_token(&self, token: &str) -> bool {
        self.holder != Holder::Nobody && constant_time_eq(self.key.as_bytes(), token.as_bytes())
    }

    fn free(&mut self) {
        if let Ok(free) = Self::new(Reservation::default()) {
            // The seat gets a new channel, so that no later state can reach the old phone.
            let state = watch::Sender::new(self.state.borrow().clone());
            *self = Self { state, ..free };
        }
    }
}

impl Seats {
    pub fn new(reservations: Vec<Reservation>) -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(reservations.into_iter().map(Seat::new).collect::<Result<_>>()?))))
    }

    pub fn guest(&self, seat: usize) -> Option<Guest> {
        let seats = self.lock();
        let seat = seats.get(seat).filter(|seat| seat.holder != Holder::Nobody)?;
        Some(Guest { is_connected: seat.notices.as_ref().is_some_and(|sender| !sender.is_closed()) })
    }

    pub fn reservations(&self) -> Vec<Reservation> {
        let reservation = |seat: &Seat| Reservation {
            name: seat.name.clone(),
            token: (seat.holder == Holder::Phone).then(|| seat.key.clone()),
        };
        self.lock().iter().map(reservation).collect()
    }

    pub fn code(&self, seat: usize) -> Option<String> {
        self.lock().get(seat).filter(|seat| seat.holder == Holder::Nobody).map(|seat| seat.key.clone())
    }

    /// Takes a free seat for a panel, and returns the panel's token.
    pub fn claim_for_panel(&self, seat: usize) -> Option<String> {
        let mut seats = self.lock();
        let seat = seats.get_mut(seat).filter(|seat| seat.holder == Holder::Nobody)?;
        seat.key = new_key::<TOKEN_BYTES>().ok()?;
        seat.holder = Holder::Panel;
        Some(seat.key.clone())
    }

    /// The phone makes its own token, so it can repeat a hello whose answer was lost. The new connection replaces
    /// that token's previous one, which may be dead without knowing it.
    pub fn connect(&self, code: Option<&str>, token: &str) -> Option<SeatSession> {
        if !TOKEN_LENGTHS.contains(&token.len()) {
            return None;
        }
        let mut seats = self.lock();
        let held = seats.iter().position(|seat| seat.has_token(token));
        let scanned = code.and_then(|code| seats.iter().position(|seat| seat.has_code(code)));
        if let Some(scanned) = scanned {
            if let Some(held) = held {
                seats[scanned].name = std::mem::take(&mut seats[held].name);
                seats[held].free();
            }
            seats[scanned].key = token.into();
            seats[scanned].holder = Holder::Phone;
        }
        let seat = scanned.or(held)?;
        let (sender, notices) = mpsc::channel(8);
        seats[seat].notices = Some(sender);
        Some(SeatSession { seat, token: token.into(), state: seats[seat].state.subscribe(), notices })
    }

    pub fn has_seat(&self, token: &str) -> bool {
        self.lock().iter().any(|seat| seat.has_token(token))
    }

    pub fn rename(&self, token: &str, typed: &str) {
        if let Some(seat) = self.lock().iter_mut().find(|seat| seat.has_token(token)) {
            seat.name = plain_name(typed);
        }
    }

    pub fn free(&self, seat: usize) {
        if let Some(seat) = self.lock().get_mut(seat) {
            seat.free();
        }
    }

    pub fn cancel_unclaimed(&self) {
        for seat in self.lock().iter_mut() {
            match seat.holder {
                Holder::Nobody => seat.name.clear(),
                Holder::Phone if seat.notices.is_none() => seat.free(),
                Holder::Phone | Holder::Panel => {}
            }
        }
    }

    pub fn show(&self, seat: usize, message: String) {
        if let Some(seat) = self.lock().get(seat).filter(|seat| *seat.state.borrow() != message) {
            seat.state.send_replace(message);
        }
    }

    pub fn notify(&self, seat: usize, message: String) {
        if let Some(sender) = self.lock().get(seat).and_then(|seat| seat.notices.as_ref()) {
            let _ = sender.try_send(message);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Seat>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
