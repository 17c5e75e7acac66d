// Trade Routes: what the table asks of the script.

fn scenery(game, size) {
    let spread = stretch(size);
    [sea(size), island(spread), highways(game.roads, spread), towns(game.cities, spread), legend(size)]
}

fn draw(game, table) {
    [
        calendar(max(game.round, 1), game.rounds, !game.winners.is_empty, table.size),
        if game.round == 0 { lobby(table) } else { board(game, table) },
        rules(instructions(game, table), table),
    ]
}

fn board(game, table) {
    let spread = stretch(table.size);
    let homes = seats(table.size);
    let figures = [offices(game.cities, spread, homes)];
    let is_open = game.mover != () && is_present(game.merchants[game.mover].player, game.mover, table);
    for (road, index) in game.roads {
        figures.push(traffic(road, index, if is_open { game.mover }, spread, homes));
    }
    if table.selected != () {
        figures.push(rect(table.size.x, table.size.y).on_tap(select(())));
    }
    for (merchant, seat) in game.merchants {
        if merchant == () { continue; }
        let turn = if seat == game.mover { game.actions };
        figures.push(seated(area(merchant, seat, turn, table), homes[seat]));
    }
    if table.selected != () && game.winners.is_empty {
        figures.push(prizes(game, table.selected, homes[game.mover]));
    }
    if !game.winners.is_empty {
        let back = button(tr("Results"), 110, 36, NAVY, remember("map", ())).at(0, table.size.y / 2 - 140);
        figures.push(if table.memory.get("map") == true { back } else { results(game.merchants, game.winners, table) });
    }
    figures
}

fn sound(game) {
    if !game.winners.is_empty { return "fanfare"; }
    let action = kind(game.last_action);
    if action == Move::Place { return "piece"; }
    if action == Move::Trade { return "coins"; }
    if action == Move::Claim { "gain" } else { "turn" }
}
