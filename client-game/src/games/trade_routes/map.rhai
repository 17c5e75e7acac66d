// The cities and the roads, and the pieces on them.

// The cities' positions, in the order of City::ALL.
const SITES = points([
    -304, -186, -102, -188, 106, -186, 306, -188, -306, 0, -104, 2, 104, -2, 306, 0,
    -306, 188, -106, 186, 102, 188, 304, 186,
]);
const PLOT_PITCH = 25;

fn site(city, spread) { SITES[City::ALL.index_of(city)] * spread }

// A road sways a little. `share` is from 0 to 1.
fn along(from, to, index, share) {
    let sway = turn(to - from, 90) * (0.035 * sin(PI() * share) * [1, -1][index % 2]);
    mix(from, to, share) + sway
}

fn posts(road, index, spread) {
    let from = site(road.ends[0], spread);
    let to = site(road.ends[1], spread);
    let count = road.traders.len;
    let length = (to - from).length;
    let pitch = min(46, (length - 92) / count) / length;
    let places = [];
    for post in 0..count { places.push(along(from, to, index, 0.5 + (post - (count - 1) / 2.0) * pitch)); }
    places
}

fn highways(roads, spread) {
    let verges = [];
    let surfaces = [];
    for (road, index) in roads {
        let path = [];
        for step in 0..=10 { path.push(along(site(road.ends[0], spread), site(road.ends[1], spread), index, step / 10.0)); }
        verges.push(line(path, 10.5));
        surfaces.push(line(path, 8).fill(0xf1e2b6));
        for place in posts(road, index, spread) {
            surfaces.push(disc(12).fill(0xe2cf9c, PAPER).outline(1.4, 0x8f7444).at(place));
        }
    }
    [group(verges).fill(0x9a8450), surfaces]
}

fn building(x, width, height, roof, seed) {
    let wall = [0xfff6e0, 0xf0dfba, 0xe4d6c0][seed % 3];
    let tiles = [0xb5482f, 0x46617a, 0xc9683a, 0x96402f][seed % 4];
    let eaves = width / 2.0 + 1.5;
    let windows = [];
    for y in range(6, to_int(height) - 2, 8) { windows.push(rect(2.6, 4, 1).at(0, y - height)); }
    group([
        rect(width, height).fill(wall, darker(wall, 0.14)).outline(0.8, 0x6a543a).at(0, -height / 2.0),
        shape([-eaves, 0, 0, -roof, eaves, 0]).fill(tiles).at(0, -height),
        shape([0, 0, 0, -roof, eaves, 0]).fill(darker(tiles, 0.22)).at(0, -height),
        group(windows).fill(0x54402c),
    ]).at(x, 0)
}

fn skyline(seed) {
    let tower = 30 * chance(seed + 7) - 15;
    let buildings = [building(tower, 10, 26, 13, seed + 1), building(-tower * 0.9 + 3, 13, 20, 9, seed + 2)];
    for (x, index) in [-25, 25, -10, 9] {
        buildings.push(building(x, 14 + 3 * chance(seed + index), 10 + 5 * chance(seed * 3 + index), 8, seed + index));
    }
    group(buildings)
}

fn plot(city, index) { xy((index - (city.offices.len - 1) / 2.0) * PLOT_PITCH, 24) }

fn towns(cities, spread) {
    cities.map(|city, seed| {
        let plots = [];
        for index in 0..city.offices.len {
            let lot = [house().fill(0xe0cd9e).outline(0.8, 0xa38b5a), text(city.prices[index], 11).bold().fill(0x7d6434).at(0, 2)];
            plots.push(group(lot).at(plot(city, index)));
        }
        group([
            shadow(82, 44, 8).opacity(0.7).at(1, 15),
            skyline(seed).at(0, -5),
            rect(82, 44, 7).fill(PAPER, VELLUM).outline(1.2, 0x8f7444).at(0, 16),
            rect(88, 16, 3).fill(0x4d3622, 0x362414).at(0, 1),
            caption(city.name, 10).spaced(0.03).fit(80).fill(PAPER).at(0, 1),
            plots,
            if city.teaches != () { ability_badge(city.teaches).scale(1.15).at(40 * sign(SITES[seed].x), -22) },
        ]).at(site(city.name, spread))
    })
}

fn offices(cities, spread, homes) {
    let figures = [];
    for city in cities {
        let centre = site(city.name, spread);
        for (owner, index) in city.offices {
            if owner == () { continue; }
            let piece = office(owner).at(centre + plot(city, index)).piece(`office ${city.name} ${index}`);
            figures.push(piece.enters(homes[owner].place).leaves(homes[owner].place));
        }
        if city.holder != () {
            let flag = [line(points([0, 0, 0, -28]), 1.6).fill(INK), shape([1, -28, 19, -28, 14, -22, 19, -16, 1, -16])];
            let pole = centre + xy(if centre.x < 0 { 36 } else { -40 }, -7);
            figures.push(group(flag).fill(COLOURS[city.holder]).at(pole).piece(`flag ${city.name} ${city.holder}`));
        }
    }
    figures
}

// All that is on one road. `mover` is () unless a person is to move.
fn traffic(road, index, mover, spread, homes) {
    let places = posts(road, index, spread);
    let middle = mix(places[0], places[-1], 0.5);
    let aside = polar(31, (places[-1] - places[0]).angle - 90);
    let is_finished = mover != () && road.claims.some(|offer| offer.is_legal);
    let figures = [];
    if road.fair > 0 {
        let fair = group([tent(), seal(`+${road.fair}`, 10).at(17, 7)]);
        figures.push(fair.at(middle + aside + xy(-2, 2)).piece(`fair ${index}`));
    }
    if is_finished {
        let span = places[-1] - places[0];
        figures.push(rect(span.length + 42, 42, 21).fill(0xffe27a).blur(12).on_tap(select(index)).turn(span.angle).at(middle));
    }
    for (owner, post) in road.traders {
        let offer = road.placings[post];
        let place = places[post];
        if mover != () {
            let action = if is_finished { select(index) } else { play(mover, offer.action) };
            let ring = disc(16).on_tap(action).at(place);
            figures.push(ring);
            if offer.is_legal && owner == () {
                figures.push(disc(12).fill(lighter(COLOURS[mover], 0.86)).outline(2, lighter(COLOURS[mover], 0.2)).at(place));
            }
        }
        if owner == () { continue; }
        let home = homes[owner].place;
        figures.push(trader(owner).at(place).piece(`trader ${index} ${post} ${owner}`).enters(home).leaves(home));
        if mover != () && offer.is_legal {
            figures.push(coin(offer.price, 7.5).at(place + xy(10, 10)));
        }
    }
    if is_finished {
        let facing = homes[mover].facing;
        let reach = if abs(turn(aside, facing).x) > 20 { 1.6 } else { 1.15 };
        figures.push(button(tr("Claim"), 62, 28, GOLD, select(index)).turn(facing).at(middle - aside * reach).piece(`claim ${index}`));
    }
    figures
}
