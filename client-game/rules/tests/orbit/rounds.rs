//! Waves, the swarm, and whole rounds.

use fastrand::Rng;
use glam::vec2;
use tabletide_kit_core::{Game, RngExt, practise};
use tabletide_protocol::Phase::{Cancel, Down, Move, Up};
use tabletide_rules::orbit::{Control, Event, Orbit, Phase, Tuning};

use super::rig::*;
use crate::game_rig::{GameRig, SIZE};

#[test]
fn bots_play_five_waves_to_a_winner_and_fly_on_into_the_next_round() {
    for seed in 0..4 {
        let mut rig = GameRig::on_glass(Orbit::new(seed, true, Tuning::default()));
        for _ in 0..340 {
            rig.run(1.0);
            if rig.game.is_over() {
                break;
            }
        }
        let waves = rig.events.iter().filter(|event| matches!(event, Event::WaveBegan { .. })).count();
        let Phase::RoundOver(Some(winner)) = rig.game.phase else { panic!("{}", rig.game.status_line()) };
        assert!(waves == 5 && rig.game.leader() == Some(winner) && rig.game.pilots[winner].score > 2000);
        rig.run(8.1);
        assert!(
            !rig.game.is_over()
                && rig.game.pilots.iter().all(|pilot| pilot.score < 1000)
                && rig.game.ships().count() > 0
        );
    }
}

#[test]
fn a_round_depends_on_its_seed_alone() {
    let [first, again, other] = [3, 3, 4].map(|seed| practise::<Orbit>(seed, Tuning::default()).status_line());
    assert!(first == again && first != other && first.contains("wins"), "{first}");
}

#[test]
fn no_wave_comes_to_an_empty_table() {
    let mut rig = rig(Tuning::default());
    rig.run(30.0);
    assert!(rig.game.foes.is_empty() && rig.game.rocks.len() == 4);
    rig.tap(rig.place(0, Control::Stick));
    rig.run(5.0);
    assert!(!rig.game.foes.is_empty());
    rig.run(12.0);
    assert!(rig.game.foes.is_empty());
}

#[test]
fn an_outburst_brings_one_swarm_which_hunts_and_leaves() {
    let mut rig = rig(still());
    rig.join_at(0, vec2(250.0, 250.0));
    for _ in 0..4 {
        rig.game.report_swearing();
        rig.run(0.2);
    }
    assert_eq!((rig.game.wasps(), rig.events.iter().filter(|&&event| event == Event::Scolded).count()), (44, 1));
    rig.run(14.0);
    assert!(rig.game.wasps() == 0 && !rig.victims().is_empty());
}

#[test]
fn whatever_fingers_do_everything_stays_on_the_field_and_the_table_empties_afterwards() {
    for seed in 0..6 {
        let mut rig = rig(Tuning { foes: 3.0, gravity: seed as f32 / 2.0, ..Tuning::default() });
        let mut random = Rng::with_seed(seed);
        for _ in 0..4000 {
            let phase = [Down, Move, Move, Move, Up, Cancel][random.usize(..6)];
            let place = match random.u8(..50) {
                0 => vec2(f32::NAN, 1e30),
                1 => vec2(-1e30, 1e30),
                _ => vec2(random.within(-0.05..1.05), random.within(-0.05..1.05)) * SIZE,
            };
            if random.u8(..10) == 0 {
                rig.token(phase, place, random.within(-9.0..9.0))
            } else {
                rig.finger(random.u64(..12), phase, place)
            }
            let game = &rig.game;
            let bodies = game.ships().map(|(_, ship)| ship.body).chain(game.rocks.iter().map(|rock| rock.body));
            for body in bodies.chain(game.foes.iter().map(|foe| foe.body)) {
                assert!((body.position - SIZE / 2.0).abs().cmple(game.field.size / 2.0 + 5.0).all(), "{seed} {body:?}");
            }
        }
        rig.run(15.1);
        assert!(rig.people().is_empty());
    }
}
