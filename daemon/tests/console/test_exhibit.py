"""The count of visits, and the glitch report."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

# What these test is the same in every browser.
pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="session")

SECRET = "hunter2-hunter2"
CONFIG = f"""
# The Wi-Fi's password is {SECRET}
table.size_mm = [1000, 750]
depth.source = "simulator"
infrared.source = "exec:sh -c 'echo cannot log in with {SECRET} >&2; exit 1'"
recording.keep_last_mb = 50
"""

COUNT = """([address, count]) => {
  const socket = new WebSocket(`${address}?format=json`);
  socket.onopen = () => socket.send(JSON.stringify({ count }));
}"""


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path()


def test_visits_show_in_the_console_the_csv_and_the_metrics_and_outlast_a_restart(serve, page):
    table = serve(CONFIG)
    page.goto(table.url)
    page.evaluate(COUNT, [table.stream, {"game": "tanks", "visits": 3, "chosen": 2, "played_s": 300}])
    expect(page.locator("#days td")).to_have_text(["Today", "3", "5", "tanks 2"])
    heading, row = download(page, "Download all days as CSV").read_text().splitlines()
    assert (heading, row[10:]) == ("date,visits,minutes,tanks chosen,tanks minutes", ",3,5,2,5")
    table.stop()
    table.start()
    assert 'tabletide_play_seconds_total{game="tanks"} 300' in table.open("metrics").read().decode()


def test_a_glitch_report_has_every_part_and_no_secret(serve, page, tmp_path):
    table = serve(CONFIG)
    page.goto(table.url)
    expect(page.get_by_text("cannot log in").first).to_be_visible()
    with table.window():
        report = zipfile.ZipFile(download(page, "Make a glitch report"))
    parts = {"about.txt", "config.toml", "game-log.txt", "log.txt", "picture.jpg", "recording.mcap", "status.json"}
    assert set(report.namelist()) == parts, report.read("about.txt")
    assert report.read("picture.jpg").startswith(b"\xff\xd8") and b"log in with [hidden]" in report.read("log.txt")
    assert b"there is no sound" in report.read("game-log.txt")
    assert json.loads(report.read("status.json"))
    report.extractall(tmp_path / "report")
    table.run("export", tmp_path / "report/recording.mcap", "--out", tmp_path / "report/export")
    files = [path for path in (tmp_path / "report").rglob("*") if path.is_file()]
    assert not [path for path in files if SECRET.encode() in path.read_bytes()]
