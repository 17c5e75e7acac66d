//! Opening the pause menu, and working it.

use super::*;

#[test]
fn a_hand_under_a_depth_camera_works_every_menu_without_a_touch() {
    let mut fixture = Fixture::new(Sense::Depth, None);
    fixture.hover(fixture.buttons(Choice::Play(CANNONS))[0], 0.5);
    fixture.hover(fixture.buttons(Choice::Play(SANDBOX))[0], 1.3);
    assert_eq!((fixture.shell.screen, fixture.shell.game), (Screen::Playing, SANDBOX));
    let [first, second] = fixture.pause_gesture(1);
    fixture.hover(vec2(500.0, 375.0), 0.1);
    fixture.hover(first, 1.1);
    fixture.hover(second, 0.8);
    assert_eq!(fixture.shell.screen, Screen::Paused(Seat::Top));
    fixture.hover(fixture.buttons(Choice::Quieter)[0], 1.4);
    assert_eq!(fixture.shell.loudness(), 0.5);
    fixture.hover(fixture.buttons(Choice::Leave)[0], 1.3);
    fixture.hover(fixture.buttons(Choice::Yes)[0], 1.3);
    assert_eq!(fixture.shell.screen, Screen::Launcher);
}

#[test]
fn a_fast_finger_holds_a_sign_only_once_its_moves_have_ceased() {
    let mut fixture = Fixture::new(Sense::Infrared, Some(CANNONS));
    let [first, second] = fixture.pause_gesture(0);
    fixture.touch(1, Phase::Down, first);
    fixture.wait(1.1);
    for _ in 0..30 {
        fixture.send(Touch { phase: Phase::Move, velocity: [400.0, 0.0], ..Touch::finger(1, second.into()) });
    }
    assert_eq!(fixture.shell.screen, Screen::Playing);
    fixture.wait(0.9);
    assert_eq!(fixture.shell.screen, Screen::Paused(Seat::Bottom));
}

#[test]
fn a_finger_that_holds_a_sign_and_slides_pauses() {
    let mut fixture = Fixture::new(Sense::Infrared, Some(CANNONS));
    let [first, second] = fixture.pause_gesture(0);
    fixture.touch(1, Phase::Down, first);
    fixture.wait(1.1);
    fixture.touch(1, Phase::Move, second);
    fixture.wait(0.7);
    assert_eq!(fixture.shell.screen, Screen::Paused(Seat::Bottom));
    fixture.touch(1, Phase::Up, second);
    fixture.tap(fixture.buttons(Choice::Restart)[0]);
    let yes = fixture.buttons(Choice::Yes)[0];
    fixture.tap(yes);
    assert_eq!(fixture.shell.screen, Screen::Confirming(Seat::Bottom));
    fixture.touch(1, Phase::Down, yes);
    fixture.wait(1.3);
    assert_eq!((fixture.shell.screen, &fixture.actions[..]), (Screen::Playing, &[ShellAction::Restart][..]));
}

#[test]
fn a_stray_hand_cannot_pause() {
    let strays: [fn(&mut Fixture, Vec2, Vec2); 7] = [
        |fixture, first, second| {
            for position in [first, second].map(Vec2::into) {
                fixture.show(Shape {
                    hand: Some(Hand { position, height_mm: 20.0 }),
                    velocity: [120.0, 0.0],
                    ..Shape::default()
                });
                fixture.wait(2.0);
            }
        },
        |fixture, first, _| fixture.hover(first, 20.0),
        |fixture, first, second| {
            for place in [first, second].into_iter().cycle().take(40) {
                fixture.tap(place);
            }
        },
        |fixture, first, second| {
            for step in 0..=60 {
                fixture.hover(first.lerp(second, step as f32 / 40.0), FRAME_S);
            }
        },
        |fixture, first, second| {
            fixture.hover(first, 6.0);
            fixture.hover(second, 6.0);
        },
        |fixture, first, second| {
            fixture.touch(1, Phase::Down, first);
            fixture.wait(1.5);
            fixture.touch(2, Phase::Down, second);
            fixture.wait(6.0);
        },
        |fixture, first, second| {
            for (phase, place) in [(Phase::Down, first), (Phase::Move, second)] {
                for finger in 0..4 {
                    fixture.touch(finger, phase, place - Vec2::Y * 25.0 * finger as f32);
                }
                fixture.wait(1.5);
            }
        },
    ];
    for (index, stray) in strays.into_iter().enumerate() {
        let mut fixture = Fixture::new(Sense::Depth, Some(CANNONS));
        let [first, second] = fixture.pause_gesture(0);
        stray(&mut fixture, first, second);
        assert_eq!(fixture.shell.screen, Screen::Playing, "{index}");
    }
}

#[test]
fn a_hand_that_was_already_where_a_button_appears_does_not_press_it() {
    let mut fixture = Fixture::new(Sense::Depth, Some(CANNONS));
    fixture.hover(vec2(500.0, 393.0), 0.5);
    fixture.escape();
    fixture.wait(5.0);
    assert!(
        fixture.buttons(Choice::Leave) == [vec2(500.0, 393.0)] && fixture.shell.screen == Screen::Paused(Seat::Bottom)
    );
}

#[test]
fn a_pad_works_the_menus_and_its_press_does_not_reach_the_game() {
    let mut fixture = Fixture::new(Sense::Depth, None);
    let idle = Stick::default();
    fixture.press(Stick { tilt: Vec2::X, ..idle });
    fixture.input.sticks[2].action = true;
    fixture.wait(0.5);
    assert!(
        fixture.shell.game == SANDBOX
            && fixture.shell.screen == Screen::Playing
            && fixture.passed_on.sticks[2].is_idle()
    );
    fixture.press(idle);
    fixture.input.sticks[2].action = true;
    fixture.wait(FRAME_S);
    assert!(fixture.passed_on.sticks[2].action);

    fixture.press(Stick { menu: true, ..idle });
    for (tilt, choice) in [
        (Vec2::Y, Choice::Leave),
        (Vec2::X, Choice::FullScreen),
        (Vec2::Y, Choice::Louder),
        (Vec2::Y, Choice::Tool(4)),
        (Vec2::Y, Choice::Tool(4)),
        (Vec2::NEG_Y, Choice::Louder),
    ] {
        fixture.press(Stick { tilt, ..idle });
        assert_eq!(fixture.shell.menu.focused(), Some(choice));
    }
    for _ in 0..5 {
        fixture.press(Stick { action: true, ..idle });
    }
    assert_eq!(fixture.shell.loudness(), 1.0);
}

#[test]
fn a_start_button_goes_to_a_game_that_awaits_it() {
    let mut fixture = Fixture::new(Sense::Depth, Some(CANNONS));
    fixture.shell.game_status.awaits_start = true;
    fixture.input.sticks[2].menu = true;
    fixture.wait(FRAME_S);
    assert!(fixture.shell.screen == Screen::Playing && fixture.passed_on.sticks[2].menu);
}

#[test]
fn a_tool_is_used_from_the_pause_menu_or_by_holding_it_while_it_is_offered() {
    let mut fixture = Fixture::new(Sense::Depth, Some(SANDBOX));
    let offer = fixture.shell.offers[1].centre();
    fixture.hover(offer, 3.0);
    fixture.shell.game_status.offers_tool = true;
    fixture.hover(offer, 3.0);
    fixture.hover(vec2(500.0, 375.0), 0.1);
    fixture.tap(offer);
    fixture.wait(0.1);
    assert_eq!(fixture.actions, []);
    fixture.hover(offer, 2.1);
    fixture.escape();
    fixture.tap(fixture.buttons(Choice::Tool(3))[0]);
    assert_eq!(fixture.actions, [ShellAction::UseTool(0), ShellAction::UseTool(3)]);
}

#[test]
fn escape_pauses_and_resumes_and_quits_only_from_the_launcher() {
    let mut fixture = Fixture::new(Sense::Depth, Some(CANNONS));
    for screen in [Screen::Paused(Seat::Bottom), Screen::Playing, Screen::Paused(Seat::Bottom)] {
        fixture.escape();
        assert_eq!(fixture.shell.screen, screen);
    }
    for choice in [Choice::FullScreen, Choice::Leave, Choice::Yes] {
        fixture.click(fixture.buttons(choice)[0]);
    }
    fixture.escape();
    assert_eq!(fixture.actions, [ShellAction::ToggleFullScreen, ShellAction::Quit]);
}

#[test]
fn escape_leads_from_a_calibrations_guide_to_the_pause_menu_or_quits_the_launcher() {
    let guide = Guide { sign: Some(Sign::Disc([0.5; 2])), text: String::new(), progress: 0.0 };
    let mut fixture = Fixture::new(Sense::Depth, Some(CANNONS));
    fixture.table.apply(&Message::Guide(guide));
    assert!(fixture.shell.shows_guide(&fixture.table) && fixture.shell.escape_guide().is_none());
    fixture.wait(0.1);
    assert!(!fixture.shell.shows_guide(&fixture.table) && fixture.shell.screen == Screen::Paused(Seat::Bottom));
    fixture.escape();
    assert!(fixture.shell.shows_guide(&fixture.table));
    assert_eq!(Fixture::new(Sense::Depth, None).shell.escape_guide(), Some(ShellAction::Quit));
}
