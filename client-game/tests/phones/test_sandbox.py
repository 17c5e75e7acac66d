"""The teacher's remote, the second screen, and a landscape that is taken home."""

import io

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect
from virtual_table import Table, eventually


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path, "depth.source = 'simulator'")
    yield table
    table.close()


def scan(table, key):
    table.press(key)
    return eventually(table.codes)[0][0]


def test_the_remote_gives_a_lesson_in_the_tables_language_and_the_second_screen_follows(table, phone):
    table.play("sandbox", "language = 'de'\nsandbox.remote_password = 'geography'")
    link = scan(table, "t")
    remote = phone(link.split("#")[0])
    for password, answer in ("geometry", "Dieser Schlüssel passt nicht."), ("geography", ""):
        remote.locator("#password").fill(password)
        remote.get_by_role("button", name="Öffnen").click()
        expect(remote.locator("#problem")).to_have_text(answer)
    remote.get_by_role("button", name="Vulkan").click()
    table.await_output('in the lesson "Volcano"')
    eventually(lambda: not table.codes())

    remote.goto("about:blank")
    remote.goto(link)
    for name in "Schnitt", "Einfrieren":
        remote.get_by_role("button", name=name).click()
        expect(remote.get_by_role("button", name=name)).to_have_attribute("aria-pressed", "true")
    remote.get_by_role("link", name="Zweiter Bildschirm").click()
    expect(remote.get_by_role("heading")).to_have_text("Vulkan")
    expect(remote.locator("#section")).to_be_visible()


def test_a_broken_lesson_leaves_the_last_one_running_and_its_error_goes_with_the_next(table, phone):
    (table.folder / "lessons").mkdir()
    (table.folder / "lessons/typo.toml").write_text("colors = 'mars'")
    table.play("sandbox", "sandbox.lessons = 'lessons'\nsandbox.lesson = 'snow'")
    table.press("n")
    remote = phone(scan(table, "t"))
    expect(remote.locator("[aria-pressed=true]", has_text="Snow")).to_be_visible()
    remote.get_by_role("button", name="typo").click()
    expect(remote.locator("#prompt")).to_contain_text("typo.toml:1")
    remote.get_by_role("button", name="Volcano").click()
    expect(remote.locator("[aria-pressed=true]", has_text="Volcano")).to_be_visible()
    assert "typo" not in remote.locator("#prompt").inner_text()


def test_a_saved_landscape_is_fetched_by_its_code_and_does_not_join_the_list_to_copy(table, phone):
    table.play("sandbox")
    page = phone(scan(table, "k"))
    files = []
    for name in "Save the picture", "Save the model for a 3D printer":
        with page.expect_download() as started:
            page.get_by_role("link", name=name).click()
        files.append(started.value.path().read_bytes())
    picture = Image.open(io.BytesIO(files[0]))
    assert picture.size == (1000, 750) and min(ImageStat.Stat(picture).stddev) > 10
    assert len(files[1]) == 84 + 50 * int.from_bytes(files[1][80:84], "little") > 1e6
    assert [path.parent.name for path in table.folder.rglob("*.asc")] == ["visitors"]
