//! Bases, winning, bots, and whole matches.

use glam::vec2;
use tabletide_kit_core::{Game, practise};
use tabletide_protocol::{Phase, Touch};
use tabletide_rules::END_GUARD_S;
use tabletide_rules::cannons::{Cannons, Event, PlayedBy, Side, Surface, Tuning};

use super::rig::*;

#[test]
fn the_rear_base_is_twice_as_wide_with_twice_the_health() {
    let game = Rig::new().game;
    for [left, right, rear] in game.bases.as_chunks().0 {
        assert_eq!((left.width, left.health), (right.width, right.health));
        assert_eq!((rear.width, rear.health), (2.0 * left.width, 2 * left.health));
        assert!((rear.position - left.position).dot(rear.side.forward()) < 0.0);
    }
}

#[test]
fn a_base_is_critical_at_two_points_then_burns_vanishes_and_lets_shots_by() {
    let mut rig = Rig::tuned(Tuning { base_health: 4, ..quiet() });
    for is_critical in [false, true, true, false] {
        rig.strike(3);
        assert_eq!(rig.game.bases[3].is_critical(), is_critical);
    }
    assert!(rig.game.bases[3].presence > 0.0 && rig.game.bases[3].presence < 1.0);
    rig.run(2.0);
    assert_eq!(rig.game.bases[3].presence, 0.0);
    rig.events.clear();
    rig.strike(3);
    assert_eq!(rig.bounces(), [Surface::Wall]);
}

#[test]
fn a_full_shot_takes_three_points() {
    let mut rig = Rig::new();
    let angle = (rig.game.bases[5].position - rig.game.cannons[0].position).to_angle();
    rig.hold(rig.finger(0, Some(angle)), 1.3);
    rig.run(0.7);
    assert_eq!(rig.game.bases[5].health, 37);
}

#[test]
fn the_first_side_to_lose_all_three_loses_and_a_later_touch_starts_again() {
    let mut rig = Rig::tuned(Tuning { base_health: 1, ..quiet() });
    for base in [0, 1, 2, 3, 4, 5] {
        rig.strike(base);
    }
    assert_eq!(rig.game.winner, None);
    rig.strike(2);
    rig.strike(5);
    assert!(rig.game.winner == Some(Side::Blue) && rig.game.health(Side::Blue) == 1);
    assert_eq!(rig.events.iter().filter(|event| **event == Event::Won { side: Side::Blue }).count(), 1);

    rig.hold(rig.finger(0, None), 0.0);
    rig.run(END_GUARD_S);
    assert!(rig.game.is_over());
    rig.touch(Touch::finger(5, [500.0, 100.0]), Phase::Down);
    assert!(!rig.game.is_over() && rig.game.health(Side::Red) == 4);
}

#[test]
fn a_bot_joins_a_lone_player_and_gives_way_to_a_person() {
    let mut rig = Rig::tuned(Tuning { bot_joins_s: 4.0, ..quiet() });
    let played_by = |rig: &Rig| rig.game.teams.map(|team| team.played_by);
    rig.run(10.0);
    assert_eq!(played_by(&rig), [PlayedBy::Nobody; 2]);
    rig.hold(rig.finger(0, None), 0.0);
    rig.run(20.0);
    assert!(played_by(&rig) == [PlayedBy::Person, PlayedBy::Bot] && rig.game.health(Side::Red) < 80);
    rig.hold(rig.finger(2, None), 0.0);
    rig.run(1.0);
    rig.events.clear();
    rig.run(10.0);
    assert!(!rig.events.iter().any(|event| matches!(event, Event::Fired { .. })));
}

#[test]
fn a_bot_stands_in_for_a_player_who_walks_away() {
    let mut rig = Rig::tuned(Tuning { base_health: 1000, ..Tuning::default() });
    rig.hold(rig.finger(2, None), 0.0);
    for _ in 0..6 {
        rig.hold(rig.finger(0, None), 5.0);
    }
    assert_eq!(rig.game.teams.map(|team| team.played_by), [PlayedBy::Person, PlayedBy::Bot]);
}

#[test]
fn bots_finish_their_matches_and_either_side_can_win() {
    let games: Vec<Cannons> = (0..8).map(|seed| practise(seed, Tuning::default())).collect();
    assert!(games.iter().all(|game| game.is_over() && game.played_s > 15.0));
    assert!(Side::BOTH.iter().all(|&side| games.iter().any(|game| game.winner == Some(side))));
}

/// Plays a match with bots, a person and a waving hand, and returns its state hash.
fn busy_match(seed: u64, angle: f32, mut step: impl FnMut(&mut Rig)) -> u64 {
    let mut rig = Rig::of(Cannons::new(seed, true, Tuning { base_health: 100, ..Tuning::default() }), [1000.0, 750.0]);
    for frame in 0..900 {
        let centre = vec2(500.0, 375.0 + 200.0 * libm::sinf(frame as f32 / 20.0));
        rig.show(vec![flat_shape(7, hand(centre, 1.0))]);
        let phase = [Phase::Down, Phase::Up].get(frame % 20 / 6).filter(|_| frame % 20 % 6 == 0);
        rig.input.touches.extend(phase.map(|&phase| Touch { phase, ..rig.finger(0, Some(angle)) }));
        for _ in 0..4 {
            step(&mut rig);
        }
    }
    rig.game.state_hash()
}

#[test]
fn the_same_seed_and_input_give_the_same_state_hash() {
    let [first, again, other_seed, other_input] =
        [(3, 0.2), (3, 0.2), (4, 0.2), (3, 0.2001)].map(|(seed, angle)| busy_match(seed, angle, Rig::step));
    assert!(first == again && first != other_seed && first != other_input);
}

#[test]
fn once_its_buffers_have_grown_a_step_allocates_nothing() {
    let mut steps = 0;
    let mut allocations = 0;
    busy_match(3, 0.2, |rig| {
        if steps == 0 {
            rig.shape_sand(|x, y| 90.0 - 0.5 * (x - 400.0).hypot(y - 600.0).min(180.0));
        }
        rig.events.reserve(1000);
        let counted = allocation_counter::measure(|| rig.step()).count_total;
        steps += 1;
        allocations += if steps > 600 { counted } else { 0 };
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_sides_own_shot_hurts_its_base_only_after_a_hand_has_turned_it_back() {
    for (hands, health) in [(0, 40), (1, 39)] {
        let mut rig = Rig::new();
        rig.show(vec![flat_shape(7, rectangle(vec2(300.0, 375.0), vec2(40.0, 100.0), 0.0)); hands]);
        rig.run(0.2);
        rig.launch(vec2(230.0, 375.0), vec2(if hands == 0 { -600.0 } else { 600.0 }, 0.0));
        rig.run(0.8);
        assert!(rig.bounces().contains(&Surface::Base(2)));
        assert_eq!(rig.game.bases[2].health, health);
    }
}

#[test]
fn a_bot_keeps_the_match_close_for_a_slow_player_and_for_a_quick_one() {
    for every_s in [1.4, 6.0] {
        let margins = (0..6).map(|seed| {
            let mut rig = Rig::of(Cannons::new(seed, false, Tuning::default()), [1000.0, 750.0]);
            let mut random = fastrand::Rng::with_seed(seed);
            while let Some(base) = rig.game.bases[3..].iter().find(|base| base.stands() && !rig.game.is_over()) {
                let angle = (base.position - rig.game.cannons[0].position).to_angle() + 0.2 * (random.f32() - 0.5);
                rig.hold(rig.finger(0, Some(angle)), 1.3);
                rig.run(every_s - 1.3);
            }
            rig.game.health(Side::Red).abs_diff(rig.game.health(Side::Blue))
        });
        let margins = Vec::from_iter(margins);
        assert!(margins.iter().sum::<u32>() < 6 * 20, "{every_s}: {margins:?}");
    }
}
