// Temple Raid: the chambers are on the table, and the choices on phones or behind blinds.

const GAME = #{
    title: tr("Temple Raid"), blurb: tr("One more chamber, or out with the gems?"), has_secrets: true,
    players: [(), Player::Person, Player::Computer], fewest: 3, values: [5, 3], unit: tr("raids"),
};

fn set_up(players, raids, game) { Move::SetUp.of(#{ players: players, raids: raids }) }

fn draw(game, table) {
    let is_lobby = game.phase == Phase::Lobby;
    let raids = if is_lobby { option(table) } else { game.raids };
    [if is_lobby { lobby(8, game, table) } else { board(game, table) }, rules(instructions(raids), table)]
}

fn sound(game) {
    if game.phase == Phase::Over { return "fanfare"; }
    if game.phase == Phase::Ended { return if game.cracks >= game.collapse { "loss" } else { "turn" }; }
    let raiders = game.raiders.filter(|raider| raider != ());
    if raiders.some(|raider| raider.choice == Choice::Leave) { return "gain"; }
    if raiders.some(|raider| raider.has_chosen) { return "tick"; }
    if kind(game.path[-1]) == Chamber::Hazard { "bump" } else { "coins" }
}

fn instructions(raids) {
    element("h1", tr("Temple Raid, in {} raids", raids))
        + element("p", tr("Whoever has banked the most gems after the last raid wins. Until then, your bank is secret."))
        + element("h2", tr("Each chamber"))
        + element("li", tr("*Treasure* is shared by all inside. What is left over stays on the floor."))
        + element("li", tr("A *hazard* cracks the temple. At seven cracks it falls, and all inside lose what they carry."))
        + element("li", tr("A *casket* holds 4 to 12 gems, for whoever leaves alone."))
        + element("h2", tr("Then choose, in secret"))
        + element("p", tr("*Go on,* or *leave.* Those who leave share the floor, bank it all, and wait for the next raid."))
}

fn board(game, table) {
    let homes = seats(8, table.size);
    let names = names(table);
    let has_fallen = game.cracks >= game.collapse;
    let here = chamber_place(game.path.len - 1);
    let figures = [rect(TILE + 14, TILE + 14, 16).fill(if has_fallen { EMBER } else { 0xffd05a }).blur(16).at(here).piece("torch")];
    for (found, index) in game.path {
        figures.push(chamber(found).at(chamber_place(index)).piece(`chamber ${game.raid} ${index}`));
    }
    figures.push(if game.phase != Phase::Over { both_ways(group(gauges(game)).at(0, 188)) });
    for (raider, seat) in game.raiders {
        if raider == () { continue; }
        let home = homes[seat];
        figures.push(seated(raider_area(raider, seat, names[seat], game.phase, has_fallen, table), home));
        let place = if raider.is_inside { here + polar(52, 45 * seat + 67.5) } else { home.place + turn(xy(-110, -66), home.facing) };
        figures.push(pawn(seat, names[seat]).at(place).piece(`pawn ${seat}`));
    }
    if game.phase == Phase::Ended {
        let words = if has_fallen { tr("The temple falls!") } else { tr("All are out") };
        let plate = [rect(340, 124, 16).fill(if has_fallen { 0x8f2a1a } else { 0x166b52 }).outline(2, GOLD), both_ways(text(words, 32).bold().fit(316).at(0, 27))];
        figures.push(group(plate).at(0, if here.y == 0 { 98 } else { 0 }).piece("ending"));
    } else if game.phase == Phase::Over {
        figures.push(results(game.raiders.map(|raider| raider?.banked), -1, game.winners, score_in_gems, names, table));
    }
    figures + [waiting_card(names, table), seat_panels(homes, table)]
}

fn score_in_gems(count) { `${count} ${if count == 1 { tr("gem") } else { tr("gems") }}` }

fn gauges(game) {
    let cracks = [];
    for index in 0..game.collapse {
        let slot = rect(28, 40, 6).fill(if index < game.cracks { 0xb8321c } else { 0x17100a }).outline(1.2, 0x8a6a3a);
        cracks.push(group([slot, crack().fill(if index < game.cracks { 0xffd05a } else { 0x33261a })]).at(32 * index - 96, 0));
    }
    [
        cracks,
        caption(tr("Raid {} of {}", game.raid, game.raids), 18).fit(170).fill(PAPER).at(-204, 0),
        gem(GEM).at(142, 0),
        text(game.spare_gems, 20).bold().left().at(158, 0),
        if game.spare_caskets > 0 { [casket().scale(0.7).at(212, 0), text(game.spare_caskets, 20).bold().left().at(232, 0)] },
        text(tr("on the floor"), 12).left().fill(VELLUM).at(132, 20),
    ]
}

fn raider_area(raider, seat, name, phase, has_fallen, table) {
    let is_person = is_present(raider.player, seat, table);
    let is_due = phase == Phase::Choosing && raider.is_inside && !raider.has_chosen;
    let status = if raider.choice != () {
        if raider.choice == Choice::GoOn { tr("Goes on") } else { tr("Leaves!") }
    } else if !raider.is_inside {
        tr("At the camp")
    } else if has_fallen {
        tr("Lost it all")
    } else if phase == Phase::Choosing {
        if is_due { tr("Choosing…") } else { tr("Has chosen") }
    } else {
        ""
    };
    let view = table.blinds[seat];
    let body = [
        tally(if has_fallen { 0 } else { raider.carried }, tr("carried")).at(-96, 14),
        if view != () { tally(view.own.banked, tr("banked")).at(-44, 14) } else { tally(raider.banked ?? "?", tr("banked")).at(-44, 14) },
        if is_person && !has_phone(seat, table) {
            blind_pad(seat, if is_due { tr("to choose") } else { tr("to see your bank") }, view != ()).at(34, 14)
        } else if raider.caskets > 0 {
            [casket().at(26, 12), text(raider.caskets, 17).bold().fill(INK).at(60, 12)]
        },
    ];
    // The two buttons change sides, so that a finger under a shielding hand gives little away.
    let choices = if view != () && is_due {
        let side = [1, -1][(view.own.banked + view.own.from_caskets + view.table.path.len * (seat + 1)) % 2];
        [
            button(tr("Go on"), 84, 40, 0xd9640f, play(seat, Move::Choose.of(Choice::GoOn))).at(34 - 45 * side, -80),
            button(tr("Leave"), 84, 40, 0x1f8a66, play(seat, Move::Choose.of(Choice::Leave))).at(34 + 45 * side, -80),
        ]
    };
    [area(seat, name, status, is_person, is_due, body, table), choices]
}
