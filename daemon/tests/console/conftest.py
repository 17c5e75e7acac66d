"""A real daemon, and Chromium on its console."""

import subprocess
import tomllib

import pytest
from playwright.sync_api import expect
from program import PROGRAM

# Only a failing test waits this long.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


class Table:
    def __init__(self, folder, config):
        self.file = folder / "table.toml"
        self.file.write_text(config)
        command = [PROGRAM, "serve", "--config", self.file, "--listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.stream = self.process.stdout.readline().strip()
        self.url = self.stream.replace("ws:", "http:").removesuffix("v1/stream")

    def saved(self):
        return tomllib.loads(self.file.read_text())

    def run(self, *words):
        return subprocess.run([PROGRAM, *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def serve(tmp_path):
    tables = []
    yield lambda config: tables.append(Table(tmp_path, config)) or tables[-1]
    for table in tables:
        table.process.terminate()
        table.process.communicate()


@pytest.fixture
def page(browser):
    """A tablet. It fails the test if a script does, or if anything is asked of another machine."""
    context = browser.new_context(viewport={"width": 1180, "height": 820}, has_touch=True)
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error))
    for event in ("request", "websocket"):
        page.on(event, lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    context.close()
    assert not faults
