//! Who has which seat. A code buys a token once, and the token is the seat until the table frees it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use constant_time_eq::constant_time_eq;
use tokio::sync::{mpsc, watch};

/// A longer code would need a finer QR code.
const CODE_BYTES: usize = 9;
const TOKEN_BYTES: usize = 18;
const LONGEST_NAME: usize = 14;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Guest {
    /// It may be empty.
    pub name: String,
    pub is_connected: bool,
}

struct Seat {
    /// The code while the seat is free, and then the token.
    key: String,
    name: Option<String>,
    state: watch::Sender<String>,
    /// To the phone that is connected. Dropping it ends that connection.
    remarks: Option<mpsc::Sender<String>>,
}

/// What a connection hears of its seat.
pub(crate) struct Tenancy {
    pub seat: usize,
    pub token: String,
    pub state: watch::Receiver<String>,
    pub remarks: mpsc::Receiver<String>,
}

#[derive(Clone)]
pub(crate) struct Seats(Arc<Mutex<Vec<Seat>>>);

fn new_key<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system has no random numbers: {error}"))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

impl Seat {
    fn is_opened_by(&self, key: &str, is_token: bool) -> bool {
        self.name.is_some() == is_token && constant_time_eq(self.key.as_bytes(), key.as_bytes())
    }
}

impl Seats {
    pub fn new(count: usize) -> Result<Self> {
        let seat = |_| Ok(Seat { key: new_key::<CODE_BYTES>()?, name: None, state: Default::default(), remarks: None });
        Ok(Self(Arc::new(Mutex::new((0..count).map(seat).collect::<Result<_>>()?))))
    }

    pub fn guest(&self, seat: usize) -> Option<Guest> {
        let seats = self.lock();
        let Seat { name, remarks, .. } = seats.get(seat)?;
        Some(Guest { name: name.clone()?, is_connected: remarks.as_ref().is_some_and(|line| !line.is_closed()) })
    }

    pub fn code(&self, seat: usize) -> Option<String> {
        self.lock().get(seat).filter(|seat| seat.name.is_none()).map(|seat| seat.key.clone())
    }

    /// Gives the token.
    pub fn admit(&self, code: &str) -> Option<String> {
        let mut seats = self.lock();
        let seat = seats.iter_mut().find(|seat| seat.is_opened_by(code, false))?;
        (seat.key, seat.name) = (new_key::<TOKEN_BYTES>().ok()?, Some(String::new()));
        Some(seat.key.clone())
    }

    /// It takes the place of that token's last connection, which may be dead without knowing it.
    pub fn connect(&self, token: &str) -> Option<Tenancy> {
        let (mut seats, (sender, remarks)) = (self.lock(), mpsc::channel(8));
        let (index, seat) = seats.iter_mut().enumerate().find(|(_, seat)| seat.is_opened_by(token, true))?;
        seat.remarks = Some(sender);
        Some(Tenancy { seat: index, token: token.into(), state: seat.state.subscribe(), remarks })
    }

    pub fn holds(&self, tenancy: &Tenancy) -> bool {
        self.lock()[tenancy.seat].is_opened_by(&tenancy.token, true)
    }

    pub fn rename(&self, seat: usize, typed: &str) {
        // Some would turn the rest of a line round.
        let is_unseen =
            |each: char| each.is_control() || matches!(each, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let name = typed.trim().chars().filter(|&each| !is_unseen(each)).take(LONGEST_NAME).collect();
        self.lock()[seat].name.as_mut().map(|old| std::mem::replace(old, name));
    }

    pub fn free(&self, seat: usize) {
        if let (Some(seat), Ok(code)) = (self.lock().get_mut(seat), new_key::<CODE_BYTES>()) {
            // A new channel, so that nothing later can reach the old phone.
            let state = watch::Sender::new(seat.state.borrow().clone());
            *seat = Seat { key: code, name: None, state, remarks: None };
        }
    }

    pub fn show(&self, seat: usize, message: String) {
        if let Some(seat) = self.lock().get(seat).filter(|seat| *seat.state.borrow() != message) {
            seat.state.send_replace(message);
        }
    }

    pub fn tell(&self, seat: usize, message: String) {
        self.lock().get(seat).and_then(|seat| seat.remarks.as_ref()?.try_send(message).ok());
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Seat>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
