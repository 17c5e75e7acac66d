//! The server, through real sockets.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tabletide_phones::{Phones, Reservation};
use tungstenite::{Message, WebSocket};

struct Phone(WebSocket<TcpStream>);

fn serve() -> Phones {
    Phones::serve("127.0.0.1:0".parse().unwrap(), None, vec![Reservation::default(); 3]).unwrap()
}

fn code(phones: &Phones, seat: usize) -> String {
    phones.link(seat).unwrap().split_once("/#c=").unwrap().1.into()
}

fn token(phone: usize) -> String {
    format!("{phone:032}")
}

fn gone(reason: &str) -> Option<Value> {
    Some(json!({ "gone": reason }))
}

fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = poll() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it did not happen within a minute");
}

impl Phone {
    fn new(phones: &Phones, hello: &Value) -> Self {
        let address = phones.local_address();
        let mut phone = Self(
            tungstenite::client(format!("ws://{address}/socket"), TcpStream::connect(address).unwrap()).unwrap().0,
        );
        phone.send(json!({ "hello": hello }));
        phone
    }

    fn seated(phones: &Phones, seat: usize) -> (Self, Value) {
        let phone = Self::welcomed(phones, &json!({ "code": code(phones, seat), "token": token(seat) }), seat);
        (phone, json!({ "token": token(seat) }))
    }

    #[track_caller]
    fn welcomed(phones: &Phones, hello: &Value, seat: usize) -> Self {
        let mut phone = Self::new(phones, hello);
        assert_eq!(phone.receive(), Some(json!({ "welcome": { "seat": seat } })));
        phone
    }

    fn send(&mut self, message: Value) {
        let _ = self.0.send(Message::text(message.to_string()));
    }

    fn receive(&mut self) -> Option<Value> {
        let mut messages = std::iter::from_fn(|| self.0.read().ok());
        messages.find(|message| message.is_text() && message.len() > 2).map(|text| text.to_string().parse().unwrap())
    }
}

#[test]
fn a_code_works_once_and_its_token_until_the_seat_is_freed() {
    let phones = serve();
    let used = code(&phones, 1);
    for hello in [json!({ "token": used }), json!({ "code": used, "token": "short" }), json!({ "code": used })] {
        assert_eq!(Phone::new(&phones, &hello).receive(), gone("unknown"));
    }
    let stranger = token(9);
    let (mut first, token) = Phone::seated(&phones, 1);
    for code in [json!(used), token["token"].clone(), json!(null)] {
        assert_eq!(Phone::new(&phones, &json!({ "code": code, "token": stranger })).receive(), gone("unknown"));
    }
    assert_eq!((phones.link(1), phones.claim_for_panel(1)), (None, None));

    let mut second = Phone::new(&phones, &token);
    assert_eq!((second.receive().unwrap()["welcome"]["seat"].as_u64(), first.receive()), (Some(1), gone("replaced")));
    phones.free(1);
    phones.show(1, json!("for the next player"));
    assert_eq!((second.receive(), second.receive()), (gone("freed"), None));
    assert_eq!(Phone::new(&phones, &token).receive(), gone("unknown"));
    assert_ne!(code(&phones, 1), used);
    assert_eq!(Phone::seated(&phones, 1).0.receive(), Some(json!({ "state": "for the next player" })));
}

#[test]
fn a_hello_whose_welcome_was_lost_can_be_said_again() {
    let phones = serve();
    let hello = json!({ "code": code(&phones, 2), "token": token(0) });
    let deaf = Phone::new(&phones, &hello);
    eventually(|| phones.guest(2));
    drop(deaf);
    Phone::welcomed(&phones, &hello, 2);
}

#[test]
fn a_phone_that_scans_another_seat_leaves_the_first_and_keeps_its_name() {
    let phones = serve();
    let (mut first, _) = Phone::seated(&phones, 0);
    first.send(json!({ "name": "Ada" }));
    eventually(|| (phones.reservations()[0].name == "Ada").then_some(()));
    Phone::welcomed(&phones, &json!({ "code": code(&phones, 2), "token": token(0) }), 2);
    assert_eq!((first.receive(), phones.guest(0)), (gone("replaced"), None));
    assert_eq!(Vec::from_iter(phones.reservations().into_iter().map(|it| it.name)), ["", "", "Ada"]);
}

#[test]
fn the_next_server_keeps_the_phones_seats_until_the_unclaimed_are_cancelled() {
    let earlier = serve();
    let [(_, back), (_, away)] = [0, 1].map(|seat| Phone::seated(&earlier, seat));
    earlier.claim_for_panel(2).unwrap();
    let phones = Phones::serve("127.0.0.1:0".parse().unwrap(), None, earlier.reservations()).unwrap();
    let taken = || [0, 1, 2].map(|seat| phones.guest(seat).is_some());
    assert_eq!(taken(), [true, true, false]);
    Phone::welcomed(&phones, &back, 0);
    phones.cancel_unclaimed();
    assert_eq!((taken(), Phone::new(&phones, &away).receive()), ([true, false, false], gone("unknown")));
}

#[test]
fn a_phone_hears_only_its_own_seat_and_moves_only_for_it() {
    let phones = serve();
    let [(mut first, _), (mut second, _)] = [0, 2].map(|seat| Phone::seated(&phones, seat));
    phones.refuse(0, "private");
    for seat in 0..3 {
        phones.show(seat, json!(seat));
    }
    assert_eq!(
        (first.receive(), second.receive()),
        (Some(json!({ "refused": "private" })), Some(json!({ "state": 2 })))
    );
    second.send(json!({ "play": { "revision": 4, "play": "Next", "seat": 0 } }));
    let request = eventually(|| phones.next_request());
    assert_eq!((request.seat, request.revision, request.play), (2, 4, json!("Next")));
}

#[test]
fn a_name_is_cut_to_plain_text_and_outlasts_the_connection() {
    let phones = serve();
    let (mut phone, _) = Phone::seated(&phones, 0);
    phone.send(json!({ "name": " <b>Zoë\n\u{1b}[2J\u{202e} and many more" }));
    eventually(|| phones.guest(0).filter(|guest| guest.is_connected && !phones.reservations()[0].name.is_empty()));
    drop(phone);
    eventually(|| phones.guest(0).filter(|guest| !guest.is_connected));
    assert_eq!(phones.reservations()[0].name, "<b>Zoë[2J and ");
}

#[test]
fn too_much_ends_the_connection_and_keeps_the_seat() {
    let phones = serve();
    let (mut phone, token) = Phone::seated(&phones, 0);
    phone.send(json!({ "name": "👍🏽".repeat(15) }));
    eventually(|| (phones.reservations()[0].name == "👍🏽".repeat(14)).then_some(()));
    phone.send(json!({ "name": "x".repeat(2000) }));
    assert_eq!(phone.receive(), None);
    let mut phone = Phone::new(&phones, &token);
    assert!(phone.receive().is_some());
    for _ in 0..500 {
        phone.send(json!({ "play": { "revision": 0, "play": 0 } }));
    }
    while phone.receive().is_some() {}
    assert!(std::iter::from_fn(|| phones.next_request()).count() < 64 && phones.guest(0).is_some());
}

#[test]
fn a_slow_phone_is_credited_with_its_delay() {
    let phones = serve();
    let delay = Duration::from_millis(200);
    let (mut phone, _) = Phone::seated(&phones, 0);
    for _ in 0..2 {
        while !phone.0.read().unwrap().is_ping() {}
        std::thread::sleep(delay);
        phone.0.flush().unwrap();
    }
    phone.send(json!({ "play": { "revision": 0, "play": 0 } }));
    let request = eventually(|| phones.next_request());
    assert!(Instant::now() - request.made_at >= delay);
}

#[test]
fn the_port_is_taken_only_while_it_serves() {
    let phones = serve();
    let address = phones.local_address();
    assert!(
        Phones::serve(address, None, Vec::new())
            .is_err_and(|error| error.to_string().contains("cannot listen for phones"))
    );
    let (mut phone, _) = Phone::seated(&phones, 0);
    drop(phones);
    while phone.receive().is_some() {}
    assert!(Phones::serve(address, None, Vec::new()).is_ok());
}
