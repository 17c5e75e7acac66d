// What lies on or beside the map: the lobby, the prizes of a road, the results, and the players' aids.

const STEPS = [
    [tr("Place traders"), tr("A free post costs 1 coin. A rival’s costs more, and you pay them.")],
    [tr("Claim a full road"), tr("Score its posts, and take an office, a lesson or the cargo.")],
    [tr("Trade"), tr("Spend an action to fill your purse.")],
];

fn chosen_players(table) { table.memory.get("players") ?? [Player::Person, (), (), Player::Computer, ()] }

fn instructions(game, table) {
    let seated = if game.round == 0 { chosen_players(table) } else { game.merchants };
    let count = seated.filter(|each| each != ()).len;
    let start = if count > 2 { tr("Each of you starts a point ahead of the one before.") } else { tr("You start level.") };
    element("h1", tr("Trade Routes for {}", count))
        + element("p", tr("Everybody has 8 coins. {} The most points after {} rounds win.", start, game.rounds))
        + element("h2", tr("With each action"))
        + element("li", tr("*Place* a trader for 1 coin, or displace a rival’s for the price it shows."))
        + element("li", tr("*Trade,* for coins."))
        + element("li", tr("*Claim* a road that is all yours. Score 1 a post and 3 for a fair, and take a prize."))
        + element("h2", tr("Prizes"))
        + element("li", tr("An *office* at either end. It earns a coin whenever one of its roads is claimed."))
        + element("li", tr("A *lesson:* Horses add actions, Ledgers coins, and Guards win quarrels."))
        + element("li", tr("The *cargo:* 2 coins a post."))
}

fn lobby(table) {
    let players = chosen_players(table);
    let figures = [];
    for (home, seat) in seats(table.size) {
        let choices = [];
        for (player, index) in [Player::Person, Player::Computer, ()] {
            let changed = players;
            changed[seat] = player;
            let colour = if players[seat] != player { PAPER } else if player == () { FAINT } else { COLOURS[seat] };
            choices.push(button(tr(player ?? "Empty"), 110, 56, colour, remember("players", changed)).at(118 * index - 118, 13));
        }
        figures.push(seated([mat(seat, tr("Who sits here?"), ()), choices], home));
    }
    let steps = [];
    for (step, index) in STEPS {
        let sign = [trader(0), office(1).scale(1.25), coin("+", 14)][index];
        let words = [text(step[0], 17).bold().left().fill(INK).at(0, -10), text(step[1], 13.5).left().fit(424).fill(FAINT).at(0, 10)];
        steps.push(group([sign.at(-30, 0), words]).at(-186, 52 * index - 46));
    }
    let count = players.filter(|player| player != ()).len;
    let words = if count < 2 { tr("Seat two or more") } else { tr("Start with {}", count) };
    let start = play(0, Move::SetUp.of(players));
    figures + [
        group([
            framed(520, 356),
            other_sides(words, xy(520, 356), if count > 1 { NAVY }, start),
            caption(tr("Trade Routes"), 42).fit(470).fill(NAVY).at(0, -128),
            text(tr("Twelve rounds to become the island’s first merchant"), 15).fit(480).fill(FAINT).at(0, -92),
            steps,
            button(words, 210, 46, if count > 1 { NAVY }, start).at(0, 128),
        ]).piece("lobby"),
    ]
}

fn prizes(game, index, home) {
    let road = game.roads[index];
    let width = 128 * road.claims.len + 32;
    let renown = road.traders.len + road.fair;
    let figures = [
        framed(width, 232),
        text(`${road.ends[0]} – ${road.ends[1]}`, 20).bold().fill(NAVY).at(0, -90),
        text(tr("{} points, and one of these", renown), 14).fill(FAINT).at(0, -68),
        button(tr("Not now"), 110, 30, PAPER, select(())).at(0, 86),
    ];
    for (offer, column) in road.claims {
        let prize = data(offer.action).prize;
        let face = if kind(prize) == Prize::Office {
            [office(game.mover), tr("Office"), tr("in {}", data(prize))]
        } else if kind(prize) == Prize::Lesson {
            let ability = game.cities[City::ALL.index_of(data(prize))].teaches;
            [ability_badge(ability), tr(ability), tr("one level up")]
        } else {
            [crate_of_cargo(), tr("Cargo"), tr("take {} coins", road.cargo)]
        };
        let plate = rect(120, 114, 10).on_tap(play(game.mover, offer.action));
        figures.push(group([
            if offer.is_legal { plate.fill(WHITE, PAPER).outline(2.5, COLOURS[game.mover]) } else { plate.outline(1.5, FAINT) },
            face[0].scale(1.6).at(0, -20),
            if (offer.price ?? 0) > 0 { coin(offer.price, 12).at(40, -37) },
            text(face[1], 17).bold().fit(112).fill(INK).at(0, 20),
            text(if offer.price == () { tr("none left") } else { face[2] }, 13).fit(112).fill(FAINT).at(0, 40),
        ]).opacity(if offer.is_legal { 1 } else { 0.45 }).at(128 * column + 80 - width / 2, 5));
    }
    let place = home.place - polar(212, home.facing + 90);
    let place = xy(place.x * if home.facing == 0 { 0.45 } else { 1.0 }, place.y);
    group(figures).turn(home.facing).at(place).piece("prizes")
}

fn results(merchants, winners, table) {
    let ranked = [];
    for (merchant, seat) in merchants {
        if merchant != () { ranked.push(#{ seat: seat, points: merchant.points, coins: merchant.coins, score: merchant.score }); }
    }
    ranked.sort(|a, b| if a.points != b.points { b.points - a.points } else { b.coins - a.coins });
    let height = 196 + 38 * ranked.len;
    let top = -height / 2;
    let heading = if winners.len == 1 { tr("{} wins", NAMES[winners[0]]) } else { tr("A shared win") };
    let figures = [
        framed(600, height),
        caption(heading, 34).fill(if winners.len == 1 { COLOURS[winners[0]] } else { NAVY }).at(0, top + 46),
        if table.selected == () { button(tr("See the map"), 132, 40, PAPER, remember("map", true)).at(-72, -top - 44) },
    ];
    for (name, column) in SCORES { figures.push(text(tr(name), 13).fit(58).fill(FAINT).at(62 * column - 122, top + 90)); }
    let homes = seats(table.size);
    for (each, row) in ranked {
        let place = 1 + ranked.index_of(|other| other.points == each.points && other.coins == each.coins);
        figures.push(placing(place, ranked.len, score_in_points(each.points), homes[each.seat]));
        let cells = [
            if each.seat in winners { rect(560, 36, 10).fill(GOLD).opacity(0.45) },
            trader(each.seat).at(-256, 0),
            text(NAMES[each.seat], 18).bold().left().fill(INK).at(-234, 0),
            seal(each.points, 16).at(252, 0),
        ];
        for (name, column) in SCORES { cells.push(text(each.score[name], 17).fill(INK).at(62 * column - 122, 0)); }
        figures.push(group(cells).at(0, top + 124 + 38 * row));
    }
    group([figures, results_tabs(heading, xy(600, height), table), new_game_button(0, table).at(72, -top - 44)]).piece("results")
}

fn aid_place(side, size) { xy(side * (size.x / 4 + 94), 61 - size.y / 2) }

fn legend(size) {
    let rows = [
        [trader(0).scale(0.6), tr("1 a post you claim")], [house().scale(0.75).fill(COLOURS[1]), tr("2 an office")],
        [shape([-7, 8, -7, -7, 8, -7, 4, -2.5, 8, 2, -5, 2, -5, 8]).fill(COLOURS[2]), tr("2 a city you hold")],
        [group([rect(14, 2), disc(3.5).at(-6, 0), disc(3.5).at(6, 0)]).fill(NAVY), tr("2 a further linked city")],
        [ability_badge(Ability::Horses).scale(0.7), tr("2, 5, 9 an ability")], [coin("", 7.5), tr("1 for five coins")],
    ];
    let lines = rows.map(|row, index| {
        group([row[0], text(row[1], 12).left().fit(106).fill(INK).at(14, 0)]).at(142 * (index / 3) - 122, 21 * (index % 3) - 9)
    });
    [
        group([sheet(286, 104), caption(tr("Points"), 13).fill(NAVY).at(0, -34), lines]).at(aid_place(1, size)),
        group([sheet(286, 104), caption(tr("Trade Routes"), 25).fit(260).fill(NAVY).at(0, -24)]).at(aid_place(-1, size)),
    ]
}

fn calendar(round, rounds, is_over, size) {
    let words = if is_over { tr("The end") } else if round < rounds { tr("Round {} of {}", round, rounds) } else { tr("Last round") };
    let figures = [text(words, 13).fill(FAINT).at(0, 4)];
    let first = -11 * (rounds - 1);
    for each in 0..rounds {
        figures.push(disc(7).fill(if each < round { BRASS } else { PAPER }).outline(1, BRASS).at(first + 22 * each, 30));
    }
    figures.push(seal(round, 12).at(first + 22 * (round - 1), 30).piece("round"));
    group(figures).at(aid_place(-1, size))
}
