//! The games with secrets.

use fastrand::Rng;
use tabletide_protocol::{Message, Shape, Shapes};
use tabletide_rules::blitz::Blitz;
use tabletide_rules::hearts::{self, Hearts};
use tabletide_rules::temple_raid::TempleRaid;

use super::*;
use crate::tabletop::controller::Change;

pub(super) const BLIND: Vec2 = vec2(266.0, 328.0);

pub(super) fn fixture<M: BoardGame>() -> Fixture<M> {
    Fixture::in_folder(tempfile::tempdir().unwrap().into())
}

/// A match of Hearts with one person, at the bottom, in which the others have passed their cards.
pub(super) fn hearts() -> Fixture<Hearts> {
    start_hearts(fixture())
}

pub(super) fn start_hearts(mut fixture: Fixture<Hearts>) -> Fixture<Hearts> {
    for place in [vec2(285.0, 310.0), vec2(0.0, 86.0)] {
        fixture.tap(place);
    }
    while fixture.moves() < 4 {
        fixture.step(Vec::new());
        assert!(fixture.moves() > 0, "{}", fixture.notices());
        std::thread::yield_now();
    }
    fixture
}

pub(super) fn shows_cards(fixture: &Fixture<Hearts>) -> bool {
    ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"].into_iter().any(|rank| fixture.shows(rank))
}

/// Lays a shape on the table, and returns whether the cards show after a second.
pub(super) fn lay_shape(fixture: &mut Fixture<Hearts>, place: Vec2, still_s: f32) -> bool {
    let outline = tabletide_kit::CORNERS.map(|corner| (vec2(500.0, 375.0) + place + 40.0 * corner).into()).into();
    let shapes = vec![Shape { id: 1, outline, still_s, ..Shape::default() }];
    let sensor = "infrared".into();
    fixture.table.apply(&Message::Shapes(Shapes { frame: 0, time_us: 0, more: false, sensor, shapes }));
    fixture.wait(1.0);
    shows_cards(fixture)
}

fn draws_a_whole_game<M: BoardGame>(side: Vec2) {
    let mut fixture = fixture::<M>();
    let mut random = Rng::with_seed(1);
    let mut next = Some((0, M::exhibition()));
    fixture.host.controller = crate::tabletop::controller::MatchController::new(1, false);
    fixture.tap(vec2(0.0, 316.0));
    while let Some((seat, play)) = next.take() {
        fixture.host.controller.make(fixture.host.controller.game.revision(), seat, Change::Play(play)).unwrap();
        let model = fixture.host.controller.game.model().clone();
        let mut moves = Vec::new();
        fixture.host.scene.sound(rhai::serde::to_dynamic(model.public_view()).unwrap());
        fixture.host.scene.is_stale = true;
        fixture.host.redraw();
        assert_eq!((fixture.notices(), fixture.host.scene.picture.panels.len()), (String::new(), 1));
        next = model.movers().next().and_then(|seat| {
            model.list_moves(seat, &mut moves);
            Some((seat, random.choice(moves)?))
        });
    }
    let model = fixture.host.controller.game.model();
    let seated = (0..M::SEATS).filter_map(|seat| model.player(seat)).count();
    assert!(fixture.shows(&format!("Place 1 of {}", seated)));
    fixture.press("Rules");
    let place = fixture.places_of("New game").find(|place| place.normalize().dot(side) > 0.85).unwrap();
    for _ in 0..5 {
        fixture.tap_later(place);
    }
    assert!(fixture.host.controller.game.is_over());
    fixture.press("Yes");
    assert_eq!((fixture.moves(), fixture.notices()), (0, String::new()));
}

#[test]
fn the_scripts_draw_every_state_of_a_whole_game_and_ask_before_a_new_one_on_any_side() {
    draws_a_whole_game::<Hearts>(Vec2::Y);
    draws_a_whole_game::<TempleRaid>(Vec2::NEG_Y);
    draws_a_whole_game::<Blitz>(Vec2::X);
    draws_a_whole_game::<TradeRoutes>(Vec2::NEG_X);
}

#[test]
fn the_length_of_a_game_can_be_chosen_from_any_side() {
    let mut fixture = fixture::<Hearts>();
    for side in [vec2(-228.0, 0.0), vec2(0.0, -198.0), vec2(228.0, 0.0)] {
        let shows_100 = fixture.shows("100 points  ›");
        fixture.tap_later(side);
        assert_eq!([fixture.shows("50 points  ›"), fixture.shows("100 points  ›")], [shows_100, !shows_100]);
    }
}

#[test]
fn a_lobby_without_a_person_offers_only_to_watch() {
    let mut fixture = fixture::<Hearts>();
    assert!(fixture.shows("Watch the computers") && !fixture.shows("Start with 4"));
    fixture.press("Computer  ›");
    assert!(fixture.shows("Start with 4") && !fixture.shows("Watch the computers"));
}

#[test]
fn one_finger_holds_a_blind_and_passes_by_sliding_to_each_card() {
    let mut fixture = hearts();
    let hand = Vec::from_iter(fixture.host.controller.game.model().seat_view(0).hand.iter());
    for index in [0, 6, 12] {
        let card = vec2(127.0 + 35.0 * (index % 7) as f32, 180.0 + 48.0 * (index / 7) as f32);
        fixture.tap(card);
        assert!(!shows_cards(&fixture));
        fixture.touch(1, Phase::Down, BLIND);
        fixture.wait(3.0);
        fixture.touch(1, Phase::Move, card);
        assert!(shows_cards(&fixture));
        fixture.touch(1, Phase::Up, card);
        fixture.wait(0.6);
    }
    assert_eq!(fixture.host.controller.game.moves()[4], (0, hearts::Move::Pass([hand[0], hand[6], hand[12]])));
}

#[test]
fn a_hand_opens_a_blind_and_a_cup_does_not_and_nothing_does_once_a_phone_has_the_seat() {
    let mut fixture = hearts();
    assert_eq!(
        [(BLIND, 0.0), (BLIND, 60.0), (Vec2::ZERO, 0.0)].map(|(place, still_s)| lay_shape(
            &mut fixture,
            place,
            still_s
        )),
        [true, false, false]
    );
    fixture.phones().claim_for_panel(0).unwrap();
    assert!(!lay_shape(&mut fixture, BLIND, 0.0));
}

#[test]
fn the_port_is_open_only_while_a_game_wants_phones() {
    assert!(fixture::<TradeRoutes>().host.phone_seats.is_none());
    let mut fixture = fixture::<Blitz>();
    let address = fixture.phones().local_address();
    assert!(std::net::TcpListener::bind(address).is_err());
    fixture.host.close();
    assert!(std::net::TcpListener::bind(address).is_ok());
}
