//! Attract mode.

use super::*;

#[test]
fn bots_play_on_an_idle_table_until_a_hand_or_a_touch_appears() {
    let arrivals: [fn(&mut Fixture); 2] =
        [|fixture| fixture.hover(vec2(286.0, 595.0), 3.0), |fixture| fixture.tap(vec2(286.0, 595.0))];
    for arrive in arrivals {
        let mut fixture = Fixture::new(Sense::Depth, None);
        fixture.show(Shape { still_s: 100.0, ..Shape::default() });
        fixture.wait(61.0);
        assert!(fixture.shell.screen == Screen::Attract && fixture.shell.has_bots && fixture.shell.game == CANNONS);
        fixture.wait(ATTRACT_S);
        assert_eq!((fixture.shell.game, &fixture.actions[..]), (SANDBOX, &[ShellAction::Start; 2][..]));
        arrive(&mut fixture);
        assert_eq!(fixture.shell.screen, Screen::Launcher);
    }
}

#[test]
fn an_idle_table_keeps_to_the_game_that_was_named() {
    let mut fixture = Fixture::new(Sense::Depth, Some(SANDBOX));
    fixture.wait(300.0);
    assert_eq!((fixture.shell.screen, fixture.shell.game), (Screen::Attract, SANDBOX));
    fixture.tap(vec2(500.0, 375.0));
    assert_eq!((fixture.shell.screen, fixture.shell.game, fixture.shell.has_bots), (Screen::Playing, SANDBOX, false));
    assert_eq!(fixture.actions, [ShellAction::Suspend(SANDBOX), ShellAction::Restore]);
}

#[test]
fn whoever_comes_back_to_an_idle_table_finds_their_match_paused_unless_it_was_over() {
    let paused = Screen::Paused(Seat::Top);
    for (screen, is_over, found) in [
        (paused, false, paused),
        (Screen::Playing, false, Screen::Paused(Seat::Bottom)),
        (paused, true, Screen::Launcher),
    ] {
        let mut fixture = Fixture::new(Sense::Depth, None);
        fixture.tap(fixture.buttons(Choice::Play(2))[0]);
        fixture.shell.show(screen);
        fixture.shell.game_status.is_over = is_over;
        fixture.wait(61.0 + ATTRACT_S);
        assert_eq!((fixture.shell.screen, fixture.shell.game), (Screen::Attract, SANDBOX));
        // With no match to lose, Esc would quit.
        if is_over {
            fixture.tap(vec2(500.0, 375.0))
        } else {
            fixture.escape()
        }
        assert_eq!(fixture.shell.screen, found);
        if !is_over {
            assert_eq!((fixture.shell.game, fixture.shell.has_bots), (2, false));
            assert_eq!(
                fixture.actions,
                [ShellAction::Start, ShellAction::Suspend(2), ShellAction::Start, ShellAction::Restore]
            );
        }
    }
}

#[test]
fn the_simulators_own_hands_do_not_send_the_bots_away_but_a_click_does() {
    let mut fixture = Fixture::new(Sense::Depth, None);
    fixture.shell = new_shell(None, true);
    fixture.sense(Sense::Depth, true);
    fixture.hover(vec2(500.0, 375.0), 1.0);
    fixture.touch(1, Phase::Down, vec2(165.0, 217.0));
    assert!(fixture.shell.screen == Screen::Attract && fixture.passed_on.touches.is_empty());
    fixture.ui.has_clicked = true;
    fixture.wait(FRAME_S);
    assert_eq!(fixture.shell.screen, Screen::Launcher);
}

#[test]
fn a_board_game_waits_longer_and_for_as_long_as_phones_play() {
    let mut fixture = Fixture::new(Sense::Touch, Some(CANNONS));
    fixture.shell.idle_timeout_s = 1.0;
    fixture.shell.game_status.has_long_pauses = true;
    for (has_remote_input, seconds, screen) in
        [(true, 15.0, Screen::Playing), (false, 9.0, Screen::Playing), (false, 2.0, Screen::Attract)]
    {
        fixture.shell.game_status.has_remote_input = has_remote_input;
        fixture.wait(seconds);
        assert_eq!(fixture.shell.screen, screen);
    }
}

#[test]
fn a_supervised_table_goes_idle_only_after_its_teacher_has_left() {
    let mut fixture = Fixture::new(Sense::Depth, Some(SANDBOX));
    for (is_supervised, seconds, screen) in
        [(true, 200.0, Screen::Playing), (false, 59.0, Screen::Playing), (false, 2.0, Screen::Attract)]
    {
        fixture.shell.game_status.is_supervised = is_supervised;
        fixture.wait(seconds);
        assert_eq!(fixture.shell.screen, screen);
    }
}

#[test]
fn a_game_without_bots_is_set_aside_for_others_but_stays_if_the_command_has_named_it() {
    let mut fixture = Fixture::new(Sense::Depth, None);
    fixture.shell.start(INSTALLED, false);
    fixture.wait(61.0);
    assert_eq!((fixture.shell.game, &fixture.actions[..]), (CANNONS, &[ShellAction::Suspend(INSTALLED)][..]));
    for _ in 0..8 {
        fixture.wait(ATTRACT_S + 1.0);
        assert_ne!(fixture.shell.game, INSTALLED);
    }

    let mut fixture = Fixture::new(Sense::Depth, Some(INSTALLED));
    fixture.wait(200.0);
    fixture.shell.end_game();
    fixture.wait(61.0);
    assert_eq!((fixture.shell.screen, &fixture.actions[..]), (Screen::Playing, &[ShellAction::Start][..]));
}
