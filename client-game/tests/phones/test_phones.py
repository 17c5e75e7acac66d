"""Phones that scan their codes off the table's screen, and play."""

import re
import subprocess

from phones import (
    FIRST_OF_EIGHT,
    FOUR_SEATS,
    SECOND_OF_EIGHT,
    START,
    THIRD_OF_EIGHT,
    await_heartbeats,
    join,
    last_state,
    states,
)
from playwright.sync_api import expect
from virtual_table import eventually


def test_four_phones_finish_a_hand_of_hearts_and_one_comes_back_twice(table, phone):
    table.play("hearts", pace_s=0.15)
    codes = [table.code_near(seat) for seat in FOUR_SEATS]
    assert [angle for _, _, angle in codes] == [0, 90, 180, 270]
    pages = [join(table, phone, seat, is_sideways=index == 3) for index, seat in enumerate(FOUR_SEATS)]
    expect(phone(codes[0][0]).get_by_role("heading")).to_have_text("That code no longer works")
    pages[1].get_by_label("Your name").fill("<i>Zoë</i>")
    table.tap(START)
    expect(pages[0].locator(".banner p")).to_have_text("To <i>Zoë</i>")

    first_hands = []
    for page in pages:
        for index in range(3):
            page.locator(".card").nth(index).tap()
        first_hands.append(last_state(page)["view"]["hand"])
        page.locator(".action").tap()
    for card in range(52):
        if card == 9:
            pages[2].reload()
        if card == 30:
            # The phone sleeps, and wakes with no code in its address.
            address = pages[2].url
            pages[2].goto("about:blank")
            pages[2].goto(address)
        page = pages[await_turn(pages[0], card)]
        await_turn(page, card)
        page.locator(".card:enabled").last.tap()
        page.locator(".action").tap()
    table.await_output("hand 2")

    assert sorted(card for hand in first_hands for card in hand) == list(range(52))
    for seat, page in enumerate(pages):
        expect(page.locator(".banner h1")).to_have_text("Pass three right")
        assert {state["seat"] for state in states(page)} == {seat}
        assert sum(last_state(page)["view"]["table"]["totals"]) in (26, 78)


def await_turn(page, played):
    """Waits until `played` cards have been played, and returns the seat whose turn it is."""

    def table_if_ready():
        table = (last_state(page) or {}).get("view", {}).get("table", {})
        return table.get("phase") == "Playing" and sum(table["held"]) == 52 - played and table

    return eventually(table_if_ready)["mover"]


def test_the_table_frees_a_seat_and_shows_a_new_code_and_the_wifi(table, phone):
    table.play("hearts", "phones.wifi_name = 'Sand; box'\nphones.wifi_password = 'dunes'")
    assert table.code_near((-160, 0))[0] == r"WIFI:T:WPA;S:Sand\; box;P:dunes;;"
    old = table.code_near(FOUR_SEATS[0])[0]
    page = join(table, phone, FOUR_SEATS[0])
    table.await_output("a phone")
    for heading in ("Paused", "You have a seat"):
        subprocess.run("xdotool mousemove 9 9 key Escape".split(), env={"DISPLAY": table.display}, check=True)
        expect(page.get_by_role("heading")).to_have_text(heading)
    table.tap((285, 346))
    table.tap((158, 344))
    expect(page.get_by_role("heading")).to_have_text("Your seat was freed")
    new = table.code_near(FOUR_SEATS[0])[0]
    page.goto(new)
    expect(page.get_by_role("heading")).to_have_text("You have a seat")
    assert new != old


def test_temple_raid_is_played_to_the_end(table, phone):
    table.play("temple-raid")
    seats = [FIRST_OF_EIGHT, SECOND_OF_EIGHT, THIRD_OF_EIGHT]
    pages = [join(table, phone, seat, is_sideways=seat == THIRD_OF_EIGHT) for seat in seats]
    table.await_output('a phone named "", a phone named "", a phone')
    table.tap((58, 26))
    table.tap(START)

    def choose(page, max_steps):
        asked = last_state(page)["revision"]
        page.locator(".leave" if len(last_state(page)["view"]["table"]["path"]) > max_steps else ".go-on").tap()
        eventually(lambda: last_state(page)["revision"] > asked)

    def is_over():
        for page, max_steps in zip(pages, (1, 3, 5), strict=True):
            if page.locator(".go-on:enabled").count():
                choose(page, max_steps)
        return all(page.locator(".ranking").count() for page in pages)

    eventually(is_over)
    final = last_state(pages[0])["view"]["table"]
    assert final["raids"] == 3
    for seat, page in enumerate(pages):
        *earlier, last = (state["view"] for state in states(page))
        assert last["own"]["banked"] == final["raiders"][seat]["banked"]
        assert not any(
            raider and raider["banked"] is not None
            for view in earlier
            for raider in view["table"]["raiders"]
            if view["table"]["phase"] != "Over"
        )
        assert ("You win" in page.inner_text("main")) == (seat in final["winners"])
    assert max(raider["banked"] for raider in final["raiders"] if raider) > 0


def solve(page):
    """Answers a round of Blitz correctly, from what is on the screen."""
    stage = page.locator(".stage")
    mini = stage.get_attribute("data-mini")
    keys = stage.locator("button")
    expect(keys.first).to_be_visible()
    labels = keys.all_inner_texts()
    numbers = [int(number) for number in re.findall(r"\d+", "".join(stage.locator("h1").all_inner_texts()))]
    if mini == "reaction":
        return page.locator(".green").tap()
    if mini == "memory":
        expect(stage.locator("h1")).to_have_text("Repeat")
        return [keys.nth(pad).dispatch_event("pointerdown") for pad in page.evaluate("window.lit.splice(0)")]
    answer = {
        "count": lambda: stage.locator(".dot").count(),
        "odd": lambda: min(labels, key=labels.count),
        "sum": lambda: sum(numbers),
        "series": lambda: 3 * (numbers[3] - numbers[2]) + numbers[1],
        "greatest": lambda: max(labels),
        "ink": lambda: labels[int(stage.locator("h1").get_attribute("class")[-1])],
    }[mini]()
    return keys.nth(labels.index(str(answer))).tap()


WATCH_PADS = """window.lit = [];
new MutationObserver((changes) => changes.forEach(({ target, oldValue }) => {
  if (target.matches(".pad") && oldValue.endsWith("lit")) window.lit.push(target.textContent - 1);
})).observe(document.body, { subtree: true, attributeFilter: ["class"], attributeOldValue: true })"""


def test_blitz_is_played_to_the_end_and_the_table_keeps_the_time(table, phone):
    table.play("blitz", pace_s=0.1)
    solver = join(table, phone, FIRST_OF_EIGHT)
    guesser = join(table, phone, SECOND_OF_EIGHT, is_sideways=True)
    solver.evaluate(WATCH_PADS)
    table.await_output('a phone named "", a phone')
    table.tap(START)
    for round_ in range(1, 9):
        for page in (guesser, solver):
            expect(page.locator("#standing")).to_contain_text(f"{round_} of 8")
            expect(page.locator(".stage button").first).to_be_visible()
        # The guesser also lies about how long it took.
        guess = {"revision": last_state(guesser)["revision"], "play": {"Answer": {"choice": 9999, "ms": 77777}}}
        guesser.evaluate("async (play) => (await import('./connection.js')).send({ play })", guess)
        solve(solver)
    expect(solver.get_by_role("heading")).to_have_text("You win!")
    expect(guesser.locator(".ranking b").last).to_have_text("0")
    answers = [(seat, move["Answer"]) for seat, move in table.moves() if "Answer" in move]
    assert any(answer["choice"] == 9999 for _, answer in answers)
    assert all(answer["ms"] != 77777 for _, answer in answers)
    # On a busy machine a right answer may come late, but none is wrong.
    verdicts = {
        state["view"]["table"]["racers"][0]["verdict"] for state in states(solver) if state["view"]["table"]["round"]
    }
    assert "Right" in verdicts and "Wrong" not in verdicts


def test_a_phone_takes_back_its_pass_and_then_its_seat_from_the_computer(table, phone):
    table.play("hearts")
    page, _ = (join(table, phone, seat) for seat in FOUR_SEATS[:2])
    table.tap(START)
    for index in range(3):
        page.locator(".card").nth(index).tap()
    page.locator(".action").tap()
    expect(page.get_by_role("heading")).to_have_text("Passed")
    await_heartbeats(page, 3)
    page.get_by_role("button", name="Take it back").tap()
    expect(page.get_by_role("heading")).to_have_text("Pass three left")

    table.tap((333, 277))
    table.tap((158, 344))
    expect(page.get_by_role("heading")).to_have_text("The computer is playing for you")
    eventually(lambda: [seat for seat, _ in table.moves()[1:]].count(0) == 1)
    await_heartbeats(page, 3)
    page.get_by_role("button", name="I am back").tap()
    expect(page.get_by_role("heading")).to_have_text("Passed")
