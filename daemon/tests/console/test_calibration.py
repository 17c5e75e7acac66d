"""Calibrating in the console."""

import json
import math
import struct
import subprocess

from playwright.sync_api import expect
from program import PROGRAM

NOTHING = '# Hall 3\n[depth]\nsource = "simulator:uncalibrated"\n'


def press(page, name, answer):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#notice")).to_contain_text(answer)


def test_a_sandbox_is_calibrated_from_nothing(serve, page):
    table = serve(NOTHING)
    page.goto(table.url)
    expect(page.locator("#health")).to_have_text("Not calibrated")
    page.locator("#invitation").tap()
    press(page, "Find the table", "Found a sandbox")
    expect(page.locator("#health")).to_have_text("Live")
    assert math.dist(table.saved()["table"]["size_mm"], [1000, 750]) < 10

    page.get_by_role("button", name="Drag its corners").click()
    expect(page.locator("#no-projector")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("Shift+ArrowDown")
    press(page, "Save the corners", "corners are saved")
    assert table.saved()["projector"]["corners"][0] == [0.15, 0.13]

    page.get_by_role("button", name="Use a disc").click()
    expect(page.locator("#round-text")).to_contain_text("Hold the disc")
    page.get_by_role("button", name="Skip this target").click()
    expect(page.locator("#notice")).to_contain_text("The projector is calibrated, with an error of 0.")
    expect(page.locator("#projector-state")).to_have_text("Follows the hills")

    page.get_by_label("Floor").fill("-130")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("floor is saved")
    saved = table.saved()
    assert saved["table"]["floor_mm"] == -130 and list(saved["projector"]) == ["clip_from_table"]
    assert table.file.read_text().startswith(NOTHING)
    assert "the projector is calibrated" in table.run("doctor", "--connect", table.stream)


def test_corners_are_dragged_and_crossed_ones_are_refused(serve, page):
    table = serve(NOTHING)
    table.run("calibrate", "--auto", "--connect", table.stream)
    found = table.file.read_text()
    page.goto(table.url + "#calibrate")

    def drag(corner, right):
        page.locator("#camera-stage").get_by_role("button", name=f"Corner {corner}").hover()
        box = page.locator("#camera-stage").get_by_role("button", name=f"Corner {corner}").bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2, steps=3)
        page.mouse.up()

    drag(1, 450)
    press(page, "Save the corners", "cross each other")
    assert table.file.read_text() == found
    drag(1, -410)
    drag(4, 40)
    press(page, "Save the corners", "The table is")
    assert 860 < table.saved()["table"]["size_mm"][0] < 930
    press(page, "Undo the last change", "as it was")
    assert table.file.read_text() == found


def test_sarndbox_files_are_imported(serve, page, tmp_path):
    table = serve(NOTHING)
    layout, matrix = tmp_path / "BoxLayout.txt", tmp_path / "ProjectorMatrix.dat"
    layout.write_text("(0, 0, 1), -100\n(-40, -30, -100)\n(40, -30, -100)\n(-40, 30, -100)\n(40, 30, -100)\n")
    matrix.write_bytes(struct.pack("<16d", 2.4, 0, -0.3, -33, 0, 3.2, 0, 0, 0, 0, -1, 0, 0, 0, -1, 50))
    page.goto(table.url + "#calibrate")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import from SARndbox").click()
    chooser.value.set_files([layout, matrix])
    expect(page.locator("#notice")).to_contain_text("800 × 600 mm, and its projector")
    assert "clip_from_table" in table.saved()["projector"]


def test_a_frame_leaves_the_projector_when_its_page_is_closed(serve, page):
    table = serve(NOTHING)
    with subprocess.Popen(
        [PROGRAM, "watch", "--connect", table.stream + "?streams=guides", "--seconds=300"], stdout=subprocess.PIPE
    ) as watch:
        signs = (message["guide"]["sign"] for message in map(json.loads, watch.stdout) if "guide" in message)
        page.goto(table.url + "#calibrate")
        page.get_by_role("button", name="Drag its corners").click()
        shown = next(signs)
        page.close()
        after = next(signs)
        watch.terminate()
    assert "corners" in shown and after is None
