"""The Python client, its examples and the tutorial, against a real daemon."""

import json
import os
import runpy
import signal
import sys
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import jsonschema
import numpy as np
import pytest
from conftest import CLIENTS, GLASS, ROOT, TOKEN, run
from program import PROGRAM

GOLDEN = {path.stem: json.loads(path.read_text()) for path in (ROOT / "protocol/tests/golden").glob("*.json")}
POINT = {"steer": {"hand": 0, "position": [500, 400], "angle": None, "pose": "point"}}


def until(client, condition):
    events = []
    deadline = time.monotonic() + 90
    while not condition(events):
        assert time.monotonic() < deadline
        client.send(POINT)
        events += client.wait(0.1)
    return events


def test_the_golden_messages_fit_the_schemas_and_the_types_and_add_up(tabletide):
    for name, message in GOLDEN.items():
        kind = "request" if name in ("steer", "project", "count", "screenshot", "log") else "message"
        schema = json.loads((ROOT / f"protocol/{kind}.schema.json").read_text())
        jsonschema.validate(message, schema)
        assert not jsonschema.Draft202012Validator(schema).is_valid({key: {} for key in message})
    state = tabletide.State()
    for name in ("hello", "status", "heights", "kinds", "shapes", "touches", "contours", "refused", "guide-disc"):
        state.apply(*next(iter(GOLDEN[name].items())))
    typed = [(tabletide.Table, state.table), (tabletide.Source, state.sources[0]), (tabletide.Shape, state.shapes[0])]
    for kind, value in [*typed, (tabletide.Touch, state.touches[0]), (tabletide.Polygon, state.contours[0])]:
        assert kind.__required_keys__ == value.keys()
    assert [(touch["id"], touch["phase"]) for touch in state.touches] == [(9, "move")]
    assert [state.kind_of(shape_id) for shape_id in (3, 4, 5)] == ["arm", "object", None]
    sand = state.heights
    assert (sand.mm.shape, list(sand.mm[0, 31:35])) == ((300, 400), [0, -12.5, 30, 0])
    assert (sand.height_at((82.5, -50)), sand.slope_at((81.25, 1.25))) == (8.75, (6, 2.5))
    state.apply("table", GOLDEN["table"]["table"])
    assert state.heights is None


def test_the_helpers_give_what_those_of_the_other_clients_give(tabletide):
    cases = json.loads((ROOT / "protocol/tests/helpers.json").read_text())
    for point, distance in cases["frame"]["distances"]:
        assert tabletide.distance_to(cases["frame"], point) == pytest.approx(distance)
    gestures = tabletide.Gestures()
    for phase, finger, position, kind in cases["touches"]:
        touch = {"phase": phase, "id": finger, "position": position, "kind": "finger", "held": False}
        assert [it.kind for it in gestures.read([("touches", {"events": [touch]})])] == ([kind] if kind else [])
    predictor = tabletide.Predictor()
    for elapsed_s, number, x, speed, spin, corner, touch_x, still_s in cases["predictions"]:
        outline = [[x, 0], [x + 100, 0], [x + 100, 100], [x, 100]]
        moving = {"id": number, "velocity": [speed, 0]}
        shape = {**moving, "outline": outline, "holes": [], "contacts": [outline], "hand": None, "spin": spin}
        state = tabletide.State()
        state.apply("shapes", {"sensor": "it", "shapes": [{**shape, "still_s": still_s}]})
        state.apply("touches", {"sensor": "it", "events": [{**moving, "phase": "move", "position": [x, 0]}]})
        predictor.update(state, elapsed_s)
        assert predictor.shapes[0]["outline"][0] == predictor.shapes[0]["contacts"][0][0] == pytest.approx(corner)
        assert predictor.touches[0]["position"] == pytest.approx([touch_x, 0])
    for case in cases["pixels"]:
        projector = tabletide.Projector({"size_mm": [1000, 750], **case}, cases["window"])
        assert projector.pixel_of(case["point"], case["point"][2]) == pytest.approx(case["pixel"], abs=1e-6)
    state = tabletide.State()
    for name in ("hello", "heights"):
        state.apply(name, GOLDEN[name][name])
    vertices, uvs, triangles = tabletide.sand_mesh(state.table, state.heights)
    assert (
        np.allclose(vertices[:, 2], [state.heights.height_at(it) for it in vertices], atol=1e-3)
        and vertices[:, 2].any()
    )
    (ax, ay), (bx, by) = ((uvs[triangles[:, corner]] - uvs[triangles[:, 0]]).T for corner in (1, 2))
    assert (ax * by - ay * bx).sum() == pytest.approx(2, rel=1e-4)


def test_touchdesigners_callbacks_hand_over_the_heights_with_their_rows_upward(tabletide, daemon, monkeypatch):
    monkeypatch.setenv("TABLETIDE_URL", daemon("serve", "simulator")[1])
    callbacks = runpy.run_path(str(CLIENTS / "python/examples/touchdesigner.py"))
    textures = []
    with callbacks["client"] as client:
        until(client, lambda _: client.state.heights)
        callbacks["onCook"](SimpleNamespace(copyNumpyArray=textures.append))
        (texture,) = textures
        assert texture.dtype == np.float32 and texture.flags.c_contiguous and (texture[..., 3] == 1).all()
        assert np.array_equal(texture[::-1, :, 0], client.state.heights.mm) and np.ptp(texture[..., 0]) > 100


def test_it_holds_the_heights_that_export_writes(tabletide, daemon, tmp_path):
    recording = ROOT / "recordings/digging.mcap"
    run(PROGRAM, "export", recording, "--out", tmp_path / "out", "--frame", "last")
    with tabletide.Client(daemon("replay", recording, "--lockstep")[1]) as client:
        until(
            client,
            lambda events: any(event.kind == "lost" for event in events)
            or any(it["state"] == "ended" for it in client.state.sources),
        )
        assert np.allclose(client.state.heights.mm, np.load(next(tmp_path.glob("out/heights/*.npy"))), atol=1e-4)


def test_the_end_of_a_replay_and_a_daemon_that_stops_are_no_failures(tabletide, daemon):
    def reasons(events):
        return [body["reason"] for kind, body in events if kind == "lost"]

    replay, url = daemon("replay", GLASS, "--lockstep")
    with tabletide.Client(url) as client:
        events = until(client, reasons)
        assert client.state.has_ended and replay.wait() == 0
        process, _ = daemon("serve", "simulator:glass", listen=urlsplit(url).netloc)
        events += until(client, lambda _: not client.state.has_ended)
        assert reasons(events) == ["the recording has ended"]
        process.terminate()
        assert reasons(until(client, reasons))[0] == "the daemon closed the stream: it is stopping"


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_it_cancels_its_touches_keeps_the_sand_and_comes_back(tabletide, daemon, end):
    process, url = daemon("serve", "simulator")
    with tabletide.Client(f"ws://{urlsplit(url).netloc}") as client:
        until(client, lambda _: any(abs(touch["position"][0] - 500) < 20 for touch in client.state.touches))
        process.send_signal(end)
        events = until(client, lambda _: not client.is_connected)
        assert any(body["events"][0]["phase"] == "cancel" for kind, body in events if kind == "touches")
        assert client.state.heights and not (client.state.touches or client.state.shapes or client.state.sources)
        process.kill()
        process.wait()
        daemon("serve", "simulator", listen=urlsplit(url).netloc)
        until(client, lambda _: client.is_connected and client.state.shapes)


def test_a_token_lets_it_in_and_its_lack_and_a_bad_url_say_why(tabletide, daemon, locked, monkeypatch):
    monkeypatch.setenv("TABLETIDE_TOKEN", TOKEN)
    url = daemon("serve", "simulator", "--config", locked)[1]
    with tabletide.Client(url) as client, tabletide.Client(url, token="wrong") as stranger:
        assert client.wait(90)[0].kind == "hello" and "token" in stranger.wait(90)[0].body["reason"]
    with pytest.raises(ValueError, match="not a stream's URL"):
        tabletide.Client("localhost:7878")


# Runs a program until it has drawn enough different frames, and then prints the value of an expression in it.
WATCH = """
import os, sys, pygame, matplotlib.pyplot as plt
shown = sys.argv.pop()
sys.argv.pop(0)
scope, pictures = {}, set()
def note(picture):
    pictures.add(hash(picture))
    if len(pictures) > 12:
        print(eval(shown, scope), flush=True)
        os._exit(0)
pygame.display.flip = lambda: note(pygame.image.tobytes(pygame.display.get_surface(), "RGB"))
plt.pause = lambda _: [note(image.get_array().tobytes()) for image in plt.gca().images]
exec(open(sys.argv[0]).read(), scope)
"""


def watch(site, path, url, shown):
    environment = {**os.environ, "PYTHONPATH": str(site), "SDL_VIDEODRIVER": "dummy", "MPLBACKEND": "agg"}
    return run(sys.executable, "-c", WATCH, path, url, shown, env=environment).splitlines()[-1]


@pytest.mark.parametrize("name", ["contour_map", "hands"])
def test_the_examples_draw_a_table_that_changes(site, daemon, name):
    url = daemon("replay", ROOT / "recordings/digging.mcap", "--loop")[1]
    assert watch(site, CLIENTS / f"python/examples/{name}.py", url, "client.is_connected") == "True"
