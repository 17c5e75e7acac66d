"""Other people's games in the launcher."""

import itertools
import json
import os
import signal
import socket
import sys
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, wait_until
from tracker import bundle, free_address, osc

GREEN = (0, 200, 0)
# The launcher's second tile, and the pause menu's buttons, at the bottom seat.
TILE = "mousemove 622 636 click 1"
PAUSE_SIGN = (500, 615)
LEAVE = ["mousemove 500 393 click 1", "mousemove 500 303 click 1"]


def install(table, name="green"):
    folder = table.games / name
    folder.mkdir()
    command = json.dumps([sys.executable, str(Path(__file__).with_name("stand_in.py"))])
    (folder / "game.toml").write_text(f"name = 'Green'\ncommand = {command}")
    return folder


def install_page(table, script):
    folder = table.games / "page"
    folder.mkdir()
    (folder / "game.toml").write_text("name = 'Page'\npage = 'index.html'")
    (folder / "index.html").write_text(f"<!doctype html><body style='background: #00c800'>{script}")


def settings(table, text="idle_s = 1000"):
    (table.folder / "games.toml").write_text(f"games = ['cannons']\n{text}")
    return "--settings", table.folder / "games.toml"


def await_game(table, folder):
    """Returns its processes, once it is connected and fills the screen."""
    wait_until(lambda: (folder / "started").exists() and table.mask(GREEN).mean() > 0.95)
    return json.loads((folder / "started").read_text())


def state(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def await_end(processes, folder):
    wait_until(lambda: all(state(process) == "Z" for process in processes))
    for name in ("started", "order"):
        (folder / name).unlink(missing_ok=True)


def test_a_game_appears_gets_the_token_and_gives_way_to_the_launcher_however_it_ends(table):
    (table.folder / "token").write_text("a-long-enough-token-for-a-test")
    (table.folder / "table.toml").write_text("server.token_file = 'token'")
    table.environment["TABLETIDE_TOKEN"] = "a-long-enough-token-for-a-test"
    table.serve("serve", "simulator", "--config", table.folder / "table.toml")
    launcher = table.play(*settings(table))
    launcher.line_with("frames/s", "| cannons")
    (table.games / "bad").mkdir()
    (table.games / "bad/game.toml").write_text("name = 'Bad'\n\npgae = 'index.html'")
    launcher.line_with("game.toml:3: unknown key `pgae`")
    folder = install(table)
    launcher.line_with("| cannons, bad, green")
    (table.games / "bad/game.toml").unlink()
    launcher.line_with("| cannons, green")
    for order, warning in [("sys.exit()", None), ("os.abort()", "It has crashed"), ("time.sleep(600)", "It has hung")]:
        table.act(TILE)
        processes = await_game(table, folder)
        (folder / "order").write_text(order)
        assert (warning or "Launcher") in launcher.line_with('warning: "green' if warning else "Launcher")
        await_end(processes, folder)
        wait_until(lambda: table.mask(GREEN).mean() < 0.01)


@pytest.mark.parametrize("manager", [None, "openbox"])
def test_a_player_pauses_it_and_leaves_it_and_it_gets_the_keys(table, manager):
    if manager:
        table.start(manager, "--startup", "echo ready").line_with("ready")
    table.serve("serve", "simulator")
    folder = install(table)
    launcher = table.play("green", "--fullscreen", *settings(table))
    processes = await_game(table, folder)
    x, y = PAUSE_SIGN
    wait_until(lambda: not table.mask(GREEN)[y, x])
    for pause, resume in [("key Escape", "key Escape"), (f"mousemove {x} {y} click 1", "mousemove 500 303 click 1")]:
        table.act(pause)
        launcher.line_with("Paused")
        wait_until(lambda: not table.mask(GREEN).any() and [state(it) for it in processes] == ["T", "T"])
        table.act(resume)
        await_game(table, folder)
    table.act("key q")
    launcher.line_with("Launcher")
    await_end(processes, folder)

    table.act(TILE)
    processes = await_game(table, folder)
    for words, screen in zip(["key Escape", *LEAVE], ["Paused", "Confirming", "Launcher"], strict=True):
        table.act(words)
        launcher.line_with(screen)
        launcher.line_with("frames/s")
    await_end(processes, folder)


def test_a_click_is_a_tap_of_the_simulators_hand(table):
    table.serve("serve", "simulator")
    folder = install(table)
    table.play("green", *settings(table))
    await_game(table, folder)
    wait_until(lambda: table.act("mousemove 700 500 click 1 sleep 2") or "700" in (folder / "taps").read_text())


def test_taps_during_a_pause_never_reach_the_game(table):
    address = free_address()
    (table.folder / "table.toml").write_text(
        f"table.size_mm = [1000, 750]\ntouch.sources = ['udp://127.0.0.1:{address[1]}']"
    )
    table.serve("serve", "--config", table.folder / "table.toml")
    folder = install(table)
    launcher = table.play("green", *settings(table))
    await_game(table, folder)

    def tap(finger, x, y):
        with socket.socket(type=socket.SOCK_DGRAM) as tracker:
            tracker.bind(own_address)
            down = [osc("alive", finger), osc("set", finger, x / 1000, y / 750, 0.0, 0.0, 0.0)]
            for frame, messages in enumerate([down, [osc("alive")]], 2 * finger):
                tracker.sendto(bundle(*messages, osc("fseq", frame)), address)
                time.sleep(0.2)

    own_address = free_address()
    tap(1, 100, 100)
    wait_until(lambda: (folder / "taps").read_text())
    table.act("key Escape")
    launcher.line_with("Paused")
    tap(2, 200, 100)
    tap(3, 500, 303)
    launcher.line_with("Playing")
    fingers = itertools.count(4)
    wait_until(lambda: tap(next(fingers), 900, 100) or "900" in (folder / "taps").read_text())
    assert set((folder / "taps").read_text().split()) == {"100", "900"}


def test_an_exhibit_runs_it_calibrates_over_it_and_starts_it_again_with_the_launcher(table):
    (table.folder / "table.toml").write_text("table.size_mm = [1000, 750]\ndepth.source = 'simulator'")
    table.serve("serve", "--config", table.folder / "table.toml")
    folder = install(table)
    exhibit = table.play("green", "--exhibit", *settings(table, "idle_s = 2"))
    processes = await_game(table, folder)
    calibration = table.start(PROGRAM, "calibrate", "--patterns", "--connect", table.url)
    wait_until(lambda: 0.45 < table.mask((255, 255, 255)).mean() < 0.55 and not table.mask(GREEN).any())
    calibration.line_with("The table is calibrated")
    assert await_game(table, folder) == processes

    launcher = int(Path(f"/proc/{exhibit.process.pid}/task/{exhibit.process.pid}/children").read_text())
    (folder / "order").write_text("os.unlink('order'); time.sleep(600)")
    wait_until(lambda: not (folder / "order").exists())
    os.kill(launcher, signal.SIGKILL)
    await_end(processes, folder)
    assert await_game(table, folder) != processes


def test_a_page_that_hangs_or_closes_itself_gives_way_to_the_launcher(table):
    table.serve("serve", "simulator")
    keys = "onkeydown = ({ key }) => { while (key === 'h'); close(); }"
    # It goes on drawing after its error, which is therefore no crash.
    install_page(table, f"<script>{keys}; (function draw() {{ requestAnimationFrame(draw); }})(); missing();</script>")
    launcher = table.play("page", *settings(table))
    for key, ending in [("h", "It has hung"), ("q", "Launcher")]:
        wait_until(lambda: table.mask(GREEN).mean() > 0.95)
        while not launcher.lines.empty():
            launcher.line_with()
        for _ in range(3):
            launcher.line_with("frames/s")
        assert not table.mask(GREEN)[PAUSE_SIGN[::-1]]
        table.act(f"key {key}")
        launcher.line_with(ending)
        wait_until(lambda: table.mask(GREEN).mean() < 0.01)
        table.act(TILE)


@pytest.mark.parametrize(
    "script, lines",
    [
        ("<script>\nlet x = = 1</script>", ["index.html:2: Uncaught SyntaxError", "It has crashed"]),
        ("<script type=module src=gmae.js></script>", ["gmae.js, or something that it imports", "It has crashed"]),
        ("<script>while (true);</script>", ["It has hung"]),
    ],
)
def test_a_page_that_cannot_start_says_why_and_gives_way_to_the_launcher(table, script, lines):
    table.serve("serve", "simulator")
    install_page(table, script)
    launcher = table.play("page", *settings(table))
    for line in [*lines, "Launcher"]:
        launcher.line_with(line)
