//! Nothing is destroyed by accident.

use super::*;

/// A sandbox in which the first tool destroys something.
fn paused_sandbox() -> Fixture {
    let mut fixture = Fixture::new(Sense::Depth, Some(SANDBOX));
    fixture.shell.game_status.tool_questions[0] = Some("Sure?");
    fixture.escape();
    fixture
}

#[test]
fn no_number_of_taps_or_clicks_or_holds_in_one_place_destroys_anything() {
    let presses: [fn(&mut Fixture, Vec2); 3] = [Fixture::tap, Fixture::click, |fixture, place| {
        fixture.hover(Vec2::ZERO, 0.1);
        fixture.hover(place, 2.5);
    }];
    for choice in [Choice::Restart, Choice::Leave, Choice::Tool(0)] {
        for (press, gap_s) in presses.into_iter().flat_map(|press| [(press, 0.1), (press, 1.0)]) {
            let mut fixture = paused_sandbox();
            let place = fixture.buttons(choice)[0] - 30.0 * Vec2::Y;
            for _ in 0..5 {
                press(&mut fixture, place);
                fixture.wait(gap_s);
                assert!(fixture.actions.is_empty() && fixture.shell.screen != Screen::Launcher, "{choice:?}");
            }
        }
    }
}

#[test]
fn a_question_takes_a_yes_and_goes_back_to_where_it_was_asked() {
    let mut fixture = paused_sandbox();
    let action = Stick { action: true, ..Stick::default() };
    let refusals: [&dyn Fn(&mut Fixture); 3] =
        [&Fixture::escape, &|fixture| fixture.press(action), &|fixture| fixture.tap(fixture.buttons(Choice::No)[0])];
    for refuse in refusals {
        fixture.wait(1.0);
        fixture.tap(fixture.buttons(Choice::Tool(0))[0]);
        assert_eq!(fixture.shell.screen, Screen::Confirming(Seat::Bottom));
        refuse(&mut fixture);
        assert_eq!((fixture.shell.screen, fixture.actions.len()), (Screen::Paused(Seat::Bottom), 0));
    }
    fixture.escape();
    fixture.shell.game_status.offers_tool = true;
    fixture.wait(0.1);
    fixture.hover(fixture.shell.offers[1].centre(), 2.1);
    assert_eq!((fixture.shell.screen, fixture.actions.len()), (Screen::Confirming(Seat::Top), 0));
    fixture.press(Stick { tilt: Vec2::NEG_Y, ..Stick::default() });
    fixture.press(action);
    assert_eq!((fixture.shell.screen, &fixture.actions[..]), (Screen::Playing, &[ShellAction::UseTool(0)][..]));
}

#[test]
fn the_second_half_of_a_double_tap_does_not_reach_what_the_first_brought_up() {
    let mut fixture = paused_sandbox();
    let place = fixture.buttons(Choice::Resume)[0];
    fixture.tap(place);
    for (gap_s, passed_on) in [(0.1, 0), (0.5, 1), (0.1, 1)] {
        fixture.wait(gap_s);
        fixture.touch(2, Phase::Down, place);
        assert_eq!(fixture.passed_on.touches.len(), passed_on);
        fixture.touch(2, Phase::Up, place);
    }
}
