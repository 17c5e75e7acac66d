//! Tanks, on sand that the daemon measures from raw images.

use std::time::{Duration, Instant};

use glam::Vec2;
use tabletide_kit_core::{Game, Input};
use tabletide_protocol::{Client, Message, Pose, Request, Steer};
use tabletide_rules::Side;
use tabletide_rules::tanks::{Event, MineState, Phase, Tanks, Tuning};

use crate::harness::*;

const DIGS_US: u64 = 1_500_000;

struct Match {
    game: Tanks,
    client: Client,
    events: Vec<Event>,
    time_us: u64,
}

impl Match {
    /// The game takes four steps for each turn, however long that is, so a busy machine cannot run its timers out.
    #[track_caller]
    fn until(&mut self, hands: &[Steer], pressers: &[Side], has_happened: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !has_happened(self) {
            assert!(start.elapsed() < TIMEOUT, "{} {:?}", self.game.status_line(), self.game.mines);
            for &hand in hands.iter() {
                self.client.send(&Request::Steer(hand));
            }
            for event in self.client.wait(Duration::from_millis(if hands.is_empty() { 0 } else { 30 })) {
                if let tabletide_protocol::Event::Message(Message::Shapes(shapes)) = event {
                    self.time_us = shapes.time_us;
                }
            }
            for step in 0..4 {
                let mut input = Input::default();
                for &side in pressers {
                    input.sticks[side as usize].action = step == 0;
                }
                self.game.step(self.client.state(), &input, &mut self.events);
            }
        }
    }
}

#[test]
fn the_simulators_arm_digs_up_one_players_mines_and_the_others_go_off() {
    let (_daemon, url) = Running::daemon("simulator");
    let tuning = Tuning { mines: 2, mine_damage: 50, sweep_every_s: 1.0, sweep_s: 600.0, ..Tuning::default() };
    let mut play = Match {
        game: Tanks::new(1, false, tuning),
        client: Client::connect(&url).unwrap(),
        events: Vec::new(),
        time_us: 0,
    };
    let away = Steer { hand: 0, position: [0.0; 2], angle: Some(0.0), pose: Pose::Away };
    play.until(&[away], &[], |play| play.client.state().heights().is_some());
    assert_eq!(play.client.state().table().unwrap().floor_mm, Some(-140.0));
    play.until(&[away], &Side::BOTH, |play| play.game.phase == Phase::Drop);
    play.until(&[away], &[], |play| play.game.phase == Phase::Sweep);

    for index in 0..2 {
        let mine = play.game.mines[index];
        let at = |offset: f32, pose| Steer { position: (mine.position + offset * Vec2::X).into(), pose, ..away };
        let has_hand = |play: &Match| {
            let hands = play.client.state().shapes().filter_map(|shape| shape.hand);
            hands.map(|hand| play.game.nearness(hand.position.into())).any(|nearness| nearness > 0.8)
        };
        play.until(&[at(0.0, Pose::Rest)], &Side::BOTH, has_hand);
        assert_eq!((mine.side, play.game.mines[index].state), (Side::Red, MineState::Buried));
        // The sand under the hand is held, so the hole is judged by how long it has been dug, on the daemon's clock.
        let dug_at_us = play.time_us + DIGS_US;
        play.until(&[at(-30.0, Pose::Dig)], &Side::BOTH, |play| play.time_us > dug_at_us);
        assert_eq!(play.game.mines[index].state, MineState::Buried);
        play.until(&[away], &Side::BOTH, |play| play.game.mines[index].state == MineState::Disarmed);
    }
    assert!(play.game.live_mines(Side::Blue).all(|mine| mine.state == MineState::Buried));

    play.game.phase_s = tuning.sweep_s;
    play.until(&[], &[], |play| play.game.is_over());
    assert_eq!((play.game.phase, play.game.tanks[0].health), (Phase::Over(Some(Side::Red)), 100));
    assert_eq!(
        play.events.iter().filter(|event| matches!(event, Event::Detonated { side: Side::Blue, .. })).count(),
        2
    );
}
