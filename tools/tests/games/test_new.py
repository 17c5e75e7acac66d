"""The games that `tabletide new` makes, and the tutorial's: each builds, passes its test, and draws in register."""

import json
import shutil
import sys

import numpy as np
import pytest
from conftest import HEIGHT, PROGRAM, ROOT, WIDTH, wait_until

GOLD_MM = np.array([700, 375])
# The gold lies on the side of a hill, under a projector that hangs well off to the left.
HILL_MM, HILL_RADIUS_MM, HILL_HEIGHT_MM = [760, 420], 300, 160
SCENE = f"""seconds = 1
depth.noise_mm = 1
projector.position_mm = [-100, 200, 1300]
[[hill]]
position_mm = {HILL_MM}
radius_mm = {HILL_RADIUS_MM}
height_mm = {HILL_HEIGHT_MM}"""


def lit_points(matrix, pixels):
    """Where the light of some pixels falls on the scene's true hill."""
    clip = np.column_stack([(2 * (pixels + 0.5) / [WIDTH, HEIGHT] - 1) * [1, -1]])
    rows = matrix[None, :2] - clip[:, :, None] * matrix[3]
    heights = np.zeros(len(pixels))
    for _ in range(30):
        points = np.linalg.solve(rows[..., :2], -(rows[..., 2] * heights[:, None] + rows[..., 3])[..., None])[..., 0]
        share = np.minimum(np.linalg.norm(points - HILL_MM, axis=1) / HILL_RADIUS_MM, 1)
        heights = HILL_HEIGHT_MM * (1 + np.cos(np.pi * share)) / 2
    return points


def assert_gold_is_in_register(table, name):
    (table.folder / "hill.toml").write_text(SCENE)
    table.run(PROGRAM, "simulate", table.folder / "hill.toml", "--out", table.folder / "hill.mcap")
    table.serve("replay", table.folder / "hill.mcap", "--loop")
    hello = json.loads(table.start(PROGRAM, "watch", "--connect", table.url).line_with("hello"))["hello"]
    launcher = table.play(name)

    def is_in_register():
        pixels = np.argwhere(table.mask((255, 215, 0)))[:, ::-1]
        points = (
            lit_points(np.array(hello["table"]["clip_from_table"]), pixels) if len(pixels) > 500 else np.zeros((1, 2))
        )
        print(name, (points.min(axis=0) + points.max(axis=0)) / 2 - GOLD_MM, np.ptp(points, axis=0))
        ends = np.array([points.min(axis=0), points.max(axis=0)])
        return np.linalg.norm(ends.mean(axis=0) - GOLD_MM) < 2 and np.allclose(ends[1] - ends[0], 48, atol=4)

    wait_until(is_in_register)
    return launcher


@pytest.mark.parametrize("language", ["python", "web", "csharp", "rust"])
def test_a_new_game_passes_its_test_and_is_within_2_mm_on_a_hill(table, language):
    folder = table.games / "sand-race"
    table.environment.pop("PYTHONPATH")
    steps = table.run(PROGRAM, "new", folder, "--language", language, "--source", ROOT.as_uri())
    if language == "rust":
        assert len((folder / "src/main.rs").read_text().splitlines()) < 150
        # This only makes the build quicker, and keeps it to the versions that the project has.
        (table.games / ".cargo").mkdir()
        (table.games / ".cargo/config.toml").write_text(
            'profile.dev.debug = false\nprofile.dev.package."*".opt-level = 0'
        )
        (ROOT / "target/outside").mkdir(exist_ok=True)
        (folder / "target").symlink_to(ROOT / "target/outside")
        shutil.copy(ROOT / "Cargo.lock", folder)
    build, test, play = (line.strip() for line in steps.splitlines() if line.startswith("    "))
    table.run("sh", "-c", f"{build} && {test}", cwd=folder)
    assert play == "tabletide play sand-race --games .."
    launcher = assert_gold_is_in_register(table, "sand-race")
    if language == "rust":
        # It has the kit's own pause menu, and leaving that ends it.
        table.act("key Escape")
        wait_until(lambda: not table.mask((255, 215, 0)).any())
        for key in ["s", "space", "w", "space"]:
            table.act(f"sleep 0.7 keydown {key} sleep 0.7 keyup {key}")
        launcher.line_with("Launcher")


def test_the_tutorials_game_is_within_2_mm_on_a_hill(table):
    tutorial = (ROOT / "docs/tutorial.md").read_text()
    code, manifest = (tutorial.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "toml"))
    folder = table.games / "marble"
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / ".venv/bin/python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (folder / ".venv/bin/python").chmod(0o755)
    (folder / "marble.py").write_text(code)
    (folder / "game.toml").write_text(manifest)
    assert_gold_is_in_register(table, "marble")
    marble = wait_until(lambda: np.argwhere(table.mask((220, 20, 60))).tolist())
    assert np.mean(marble, axis=0)[1] < WIDTH / 2
