"""Calibrating in the console."""

import json
import math
import re
import signal
import struct
import urllib.error

import pytest
from playwright.sync_api import expect

UNCALIBRATED = '# Hall 3\n[depth]\nsource = "simulator:uncalibrated"\n'
SANDBOX = '[depth]\nsource = "simulator"\n'
GLASS = '[infrared]\nsource = "simulator:glass"\n'


def press(page, name, answer):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#notice")).to_contain_text(answer)


def type_in(page, label, text):
    """`fill` adds to what a number's field holds in Firefox."""
    page.get_by_label(label).press("Control+a")
    page.keyboard.type(text)


def corner(page, number):
    return page.locator("#camera-stage").get_by_role("button", name=f"Corner {number}")


def drag(page, number, right):
    corner(page, number).hover()
    box = corner(page, number).bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def test_a_sandbox_is_calibrated_from_nothing(serve, page):
    table = serve(UNCALIBRATED)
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

    type_in(page, "Floor", "-130")
    page.get_by_role("button", name="Use a disc").click()
    expect(page.locator("#round-text")).to_contain_text("Hold the disc")
    page.get_by_role("button", name="Skip this target").click()
    expect(page.locator("#outcome")).to_contain_text("The projector is calibrated, with an error of 0.")
    expect(page.locator("#projector-state")).to_have_text("Follows the hills")

    page.get_by_label("Floor").press("Enter")
    expect(page.locator("#notice")).to_contain_text("floor is saved")
    saved = table.saved()
    assert saved["table"]["floor_mm"] == -130 and "clip_from_table" in saved["projector"]
    assert "corners" not in saved["projector"]
    assert table.file.read_text().startswith(UNCALIBRATED)
    assert "the projector is calibrated" in table.run("doctor", "--connect", table.stream)


def test_one_button_calibrates_with_patterns(serve, page):
    table = serve(UNCALIBRATED)
    page.goto(table.url + "#calibrate")
    press(page, "Calibrate with patterns", "draws the patterns")
    with table.window():
        page.get_by_role("button", name="Calibrate with patterns").click()
        expect(page.locator("#round-text")).to_contain_text("calibrating itself")
        expect(page.locator("#skip")).to_be_hidden()
        expect(page.locator("#outcome")).to_contain_text("The table is calibrated, with an error of 0.")
    expect(page.locator("#projector-state")).to_have_text("Follows the hills")


def test_a_further_camera_is_placed_with_no_typing(serve, page):
    table = serve('[[depth]]\nsource = "simulator:uncalibrated"\n' * 2)
    page.goto(table.url)
    page.locator("#invitation").tap()
    press(page, "Find the table", "Found a sandbox")
    found = table.saved()["depth"][1]["corners_mm"]

    first, second = table.file.read_text().rsplit("[[depth]]", 1)
    table.file.write_text(first + "[[depth]]" + re.sub(r"(?s)corners_mm = .*?\]\s*,?\s*\]", "", second, count=1))
    table.process.send_signal(signal.SIGHUP)
    expect(page.locator("#banner-text")).to_contain_text("“depth2” has no place on the table yet")
    page.locator("#camera-choice").get_by_role("button", name="depth2").click()
    press(page, "Place this camera", "“depth2” is placed")
    assert max(map(math.dist, table.saved()["depth"][1]["corners_mm"], found)) < 10
    expect(page.locator("#health")).to_have_text("Live")


def test_corners_are_dragged_and_crossed_ones_are_refused(serve, page):
    table = serve(UNCALIBRATED)
    table.run("calibrate", "--auto", "--connect", table.stream)
    found = table.file.read_text()
    page.goto(table.url + "#calibrate")
    drag(page, 1, 450)
    press(page, "Save the corners", "cross each other")
    assert table.file.read_text() == found
    drag(page, 1, -410)
    drag(page, 4, 40)
    press(page, "Save the corners", "The table is")
    dragged = table.saved()
    assert 860 < dragged["table"]["size_mm"][0] < 930

    page.get_by_role("button", name="Undo the table's corners").dblclick(delay=100)
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()
    with pytest.raises(urllib.error.HTTPError):
        table.open("console/calibrate", "undo")
    assert table.file.read_text() == found
    press(page, "Redo the table's corners", "Redid the table's corners")
    assert table.saved() == dragged


def test_a_step_from_elsewhere_spoils_neither_typing_nor_a_round_and_a_stale_drag_does_not_reverse_it(serve, page):
    table = serve(SANDBOX)
    page.goto(table.url + "#calibrate")
    type_in(page, "Highest", "222")
    drag(page, 1, 30)
    table.run("calibrate", "--rotate", "--floor=-99", "--connect", table.stream)
    rotated = table.file.read_text()
    expect(page.get_by_label("Floor")).to_have_value("-99")
    expect(page.get_by_label("Highest")).to_have_value("222")
    press(page, "Save the corners", "changed elsewhere")

    page.get_by_role("button", name="Drag its corners").click()
    table.open("console/calibrate", "disc_targets")
    table.open("console/calibrate", "skip_target")
    # The page closes its frame, and that must not end the round.
    expect(page.locator("#projector-stage")).to_be_hidden()
    expect(page.get_by_role("button", name="Rotate")).to_be_disabled()
    table.open("console/calibrate", "disc_targets")
    for command in ["undo", {"change": [{"floor": 5}]}, {"change": [{"floor": -5}]}]:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            table.open("console/calibrate", command)
        assert b"targets are being shown" in refusal.value.read()
    with table.watch("guides") as messages:
        assert not next(message["guide"] for message in messages if "guide" in message)["text"].startswith("1 of")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#outcome")).to_contain_text("The targets were cancelled")
    page.reload()
    expect(page.locator("#outcome")).to_contain_text("The targets were cancelled")
    assert table.file.read_text() == rotated


def test_a_glass_table_is_given_another_size_and_calibrated_and_is_right_after_a_restart(serve, page):
    table = serve(GLASS)
    page.goto(table.url + "#calibrate")
    with table.open("console/picture/0") as picture:
        true_corners = json.loads(picture.headers["table-corners"])
    type_in(page, "Width", "1200")
    type_in(page, "Height, mm", "800")
    press(page, "Save the size", "size is saved")
    with table.watch("shapes") as messages:
        assert any(len(message.get("shapes", {}).get("shapes", [])) >= 2 for message in messages)
    press(page, "Capture the background", re.compile(r"not empty.* cm at the top"))
    expect(page.get_by_role("button", name="Capture it anyway")).to_be_visible()

    page.get_by_role("button", name="Touch the targets").click()
    expect(page.locator("#outcome")).to_contain_text(re.compile(r"is calibrated, with an error of [01]\.\d mm"))
    assert max(map(math.dist, table.saved()["infrared"]["corners_px"], true_corners)) < 4
    with table.watch("shapes") as messages:
        assert any(message.get("shapes", {}).get("shapes") == [] for message in messages)
    press(page, "Capture the background", "The empty glass is saved")

    table.stop()
    table.start()
    # Only if the corners and the background still fit is the simulator's ring seen where it lies.
    with table.watch("shapes") as messages:
        shapes = (shape for message in messages for shape in message.get("shapes", {}).get("shapes", []))
        xs, ys = zip(*next(shape["outline"] for shape in shapes if shape["holes"]), strict=True)
    assert math.dist([(min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2], [0.38 * 1200, 0.11 * 800]) < 8
    page.reload()
    expect(page.locator("#table-state")).to_have_text("1200 × 800 mm")
    expect(page.get_by_role("button", name="Undo the background")).to_be_enabled()


def test_the_first_camera_is_shown_when_the_chosen_one_has_gone(serve, page):
    table = serve(SANDBOX + GLASS)
    page.goto(table.url + "#calibrate")
    page.locator("#camera-choice").get_by_role("button", name="infrared").click()
    expect(page.locator("#find")).to_be_hidden()
    table.stop()
    table.file.write_text(SANDBOX)
    table.start()
    expect(page.locator("#find")).to_be_visible()
    expect(page.locator("#camera")).to_have_attribute("width", "848")
    expect(page.locator("#camera-choice button")).to_have_count(0)


def test_sarndbox_files_are_imported(serve, page, tmp_path):
    table = serve(UNCALIBRATED)
    layout = tmp_path / "BoxLayout.txt"
    matrix = tmp_path / "ProjectorMatrix.dat"
    layout.write_text("(0, 0, 1), -100\n(-40, -30, -100)\n(40, -30, -100)\n(-40, 30, -100)\n(40, 30, -100)\n")
    matrix.write_bytes(struct.pack("<16d", 2.4, 0, -0.3, -33, 0, 3.2, 0, 0, 0, 0, -1, 0, 0, 0, -1, 50))
    page.goto(table.url + "#calibrate")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import from SARndbox").click()
    chooser.value.set_files([layout, matrix])
    expect(page.locator("#notice")).to_contain_text("800 × 600 mm, and its projector")
    assert "clip_from_table" in table.saved()["projector"]


def test_a_frame_leaves_the_projector_when_its_page_is_closed(serve, page):
    table = serve(UNCALIBRATED)
    with table.watch("guides") as messages:
        signs = (message["guide"]["sign"] for message in messages if "guide" in message)
        page.goto(table.url + "#calibrate")
        page.get_by_role("button", name="Drag its corners").click()
        shown = next(signs)
        page.close()
        after = next(signs)
    assert "corners" in shown and after is None
