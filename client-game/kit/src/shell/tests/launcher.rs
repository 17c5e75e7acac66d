//! Choosing a game.

use super::*;

#[test]
fn every_side_of_any_table_has_a_tile_for_each_game() {
    for size_mm in [vec2(1000.0, 750.0), vec2(400.0, 900.0), vec2(600.0, 600.0)] {
        for (game, side) in
            (0..GAMES.len()).flat_map(|game| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| (game, side)))
        {
            let mut fixture = Fixture::new(Sense::Touch, None);
            fixture.table.apply(&Message::Table(Table::of_size(size_mm.into())));
            fixture.wait(0.1);
            while fixture.buttons(Choice::Play(game)).is_empty() {
                let &(more, _) = fixture.shell.menu.buttons.last().unwrap();
                fixture.tap(fixture.buttons(more)[0]);
            }
            let edge = size_mm * (1.0 + side) / 2.0;
            let tile = fixture
                .buttons(Choice::Play(game))
                .into_iter()
                .find(|tile| (edge - *tile).dot(side) < 0.25 * size_mm.min_element());
            fixture.tap(tile.unwrap());
            assert_eq!(
                (fixture.shell.screen, fixture.shell.game, &fixture.actions[..]),
                (Screen::Playing, game, &[ShellAction::Start][..])
            );
        }
    }
}

#[test]
fn a_touch_that_is_cancelled_or_slides_off_chooses_nothing() {
    let mut fixture = Fixture::new(Sense::Touch, None);
    let tile = fixture.buttons(Choice::Play(CANNONS))[0];
    for (phase, end) in [(Phase::Cancel, tile), (Phase::Up, vec2(500.0, 375.0))] {
        fixture.touch(1, Phase::Down, tile);
        fixture.touch(1, phase, end);
    }
    assert_eq!(fixture.shell.screen, Screen::Launcher);
}

#[test]
fn the_launcher_knows_what_a_table_lacks() {
    for (senses, lacks) in
        [(Sense::Depth, [false, false]), (Sense::Infrared, [false, true]), (Sense::Touch, [true, true])]
    {
        let fixture = Fixture::new(senses, None);
        assert_eq!(
            [CANNONS, SANDBOX].map(|game| GAMES[game].requirement.unmet_message(&fixture.table).is_some()),
            lacks
        );
    }
}

#[test]
fn the_operator_picks_the_games_and_the_top_volume() {
    let mut fixture = Fixture::new(Sense::Depth, None);
    let mut settings = default_settings();
    settings.top_volume = 0.5;
    fixture.shell = Shell::new(GAMES.into(), vec![2, SANDBOX], None, true, &settings);
    let played = [(); 3].map(|()| {
        let game = fixture.shell.game;
        fixture.wait(ATTRACT_S + 1.0);
        game
    });
    assert_eq!(played, [2, SANDBOX, 2]);
    fixture.shell.show(Screen::Launcher);
    assert!(
        fixture
            .shell
            .menu
            .buttons
            .iter()
            .map(|(choice, _)| *choice)
            .eq([2, SANDBOX].repeat(4).into_iter().map(Choice::Play))
    );
    fixture.shell.change_volume(99.0);
    assert_eq!(fixture.shell.loudness(), 0.5);
}

#[test]
fn games_come_and_go_while_the_launcher_is_up_and_even_none_is_no_fault() {
    let mut fixture = Fixture::new(Sense::Touch, None);
    fixture.tap(fixture.buttons(Choice::More(4))[0]);
    for (offered, tiles) in [(vec![0, 1, 2, 3, 4], 0), (vec![0, 1, 2, 3, 5], 4), (vec![5], 4), (vec![], 0)] {
        fixture.shell.set_games(GAMES.into(), offered);
        assert_eq!(fixture.buttons(Choice::Play(INSTALLED)).len(), tiles);
    }
    fixture.press(Stick { tilt: Vec2::X, action: true, ..Stick::default() });
    fixture.wait(100.0);
    assert_eq!((fixture.shell.screen, &fixture.actions[..]), (Screen::Launcher, &[][..]));
}
