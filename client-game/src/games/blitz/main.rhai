// Blitz: the puzzles are on the phones, and the race is on the table.

const GAME = #{
    title: tr("Blitz"), blurb: tr("A few seconds for each puzzle"), has_secrets: false,
    players: [(), Player::Computer], fewest: 2, values: [8, 16], unit: tr("rounds"),
};
const VOLT = 0xffd84a;
const TRACK = 400;

fn set_up(players, rounds, game) { Move::SetUp.of(#{ players: players, rounds: rounds, minis: game.minis }) }

fn scenery(game, size) {
    let rays = [];
    for ray in 0..18 { rays.push(polygon([xy(0, 0), polar(1400, 20 * ray), polar(1400, 20 * ray + 9)])); }
    let sparks = [];
    for spark in 0..70 {
        let place = size * xy(chance(spark) - 0.5, chance(spark + 300) - 0.5);
        sparks.push(star(4, 7, 2).scale(0.4 + chance(spark + 9)).fill([VOLT, 0xff6fb1, 0x4fe3e0][spark % 3]).opacity(0.55).at(place));
    }
    [rect(size.x, size.y).fill(0x160f36), disc(260).fill(0x45289a).blur(420), group(rays).fill(WHITE).opacity(0.035), sparks]
}

fn draw(game, table) {
    let is_lobby = game.phase == Phase::Lobby;
    let rounds = if is_lobby { option(table) } else { game.rounds };
    [if is_lobby { lobby(8, game, table) } else { board(game, table) }, rules(instructions(rounds), table)]
}

fn sound(game) {
    if game.phase == Phase::Over { return "fanfare"; }
    if game.phase == Phase::Judged { return "gain"; }
    if game.phase == Phase::Ready { "turn" } else { "tick" }
}

fn instructions(rounds) {
    element("h1", tr("Blitz, in {} rounds", rounds))
        + element("p", tr("Each round is a puzzle on your phone, the same for all. You have six seconds, and one answer."))
        + element("h2", tr("Points"))
        + element("li", tr("A right answer scores *2.*"))
        + element("li", tr("The quickest three get *3, 2* and *1* more."))
        + element("li", tr("Wrong, too soon or too late scores nothing."))
        + element("p", tr("The most points after {} rounds win. A slow connection costs you no time.", rounds))
        + element("h2", tr("No phone?"))
        + element("p", tr("Tap *Play on the table* at your seat."))
}

fn board(game, table) {
    let homes = seats(8, table.size);
    let names = names(table);
    let figures = [];
    let count = game.racers.filter(|racer| racer != ()).len;
    let lanes = [rect(640, 31 * count + 22, 18).fill(0x0c0822).opacity(0.75)];
    let y = -15.5 * (count - 1);
    for (racer, seat) in game.racers {
        if racer == () { continue; }
        let reach = TRACK * racer.points / (5.0 * game.rounds) - 150;
        let colour = lighter(COLOURS[seat], 0.15);
        lanes += [
            text(names[seat], 17).bold().right().fit(124).at(-178, y),
            line(points([-150, y, TRACK - 150, y]), 16).fill(WHITE).opacity(0.07),
            line(points([-150, y, reach, y]), 16).fill(colour),
            group([disc(14).fill(colour).outline(2, WHITE), text(racer.points, 14).bold()]).at(reach, y).piece(`runner ${seat}`),
            if racer.gain > 0 { text(`+${racer.gain}`, 19).bold().fill(VOLT).at(288, y).piece(`gain ${seat}`) },
        ];
        y += 31;
        figures.push(seated(racer_area(racer, seat, names[seat], game.phase, table), homes[seat]));
    }
    if game.phase == Phase::Over {
        figures.push(results(game.racers.map(|racer| racer?.points), -1, game.winners, score_in_points, names, table));
    } else {
        let heading = [
            caption(tr("Round {} of {}", game.round, game.rounds), 13).fill(0xb9a8ff).at(0, -34),
            text(tr(game.title), 38).bold().fit(196).fill(VOLT),
            text(tr(game.hint), 17).fit(420).at(0, 34),
        ];
        figures += [lanes, group(both_ways(group(heading).at(0, 188))).piece(`round ${game.round}`)];
    }
    figures + [waiting_card(names, table), seat_panels(homes, table)]
}

fn racer_area(racer, seat, name, phase, table) {
    let is_person = is_present(racer.player, seat, table);
    if is_person && !has_phone(seat, table) {
        return reception(seat, name, [text(tr("Scan to play"), 15).bold().fit(92).fill(INK).at(-19, 0), stand_in_button(seat, table).at(49, 0)], table);
    }
    let is_due = phase == Phase::Asking && !racer.has_answered;
    let words = if phase == Phase::Over {
        ""
    } else if racer.verdict == () {
        if phase == Phase::Ready { tr("Get ready") } else if is_due { tr("Go!") } else { tr("Answered") }
    } else if racer.verdict == Verdict::Right {
        `${racer.ms / 1000}.${racer.ms / 100 % 10}${racer.ms / 10 % 10} s`
    } else {
        #{ Wrong: tr("Wrong"), Early: tr("Too soon"), Late: tr("Too late") }[racer.verdict]
    };
    let colour = if racer.verdict == () { FAINT } else if racer.gain > 0 { 0x15805a } else { ALARM };
    let body = [tally(racer.points, tr("points")).at(-92, 14), text(words, 24).bold().fit(130).fill(colour).at(10, 13)];
    area(seat, name, if is_person { "" } else { tr("Computer") }, is_person, is_due, body, table)
}
