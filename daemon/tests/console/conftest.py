"""A real daemon, and a browser on its console."""

import contextlib
import json
import os
import subprocess
import tomllib
import urllib.request

import pytest
from playwright.sync_api import expect
from program import PROGRAM

# Only a failing test waits this long.
TIMEOUT_MS = 120_000
expect.set_options(timeout=TIMEOUT_MS)
# Safari 15, which old iPads run, lacks these. The console must do without them.
AS_SAFARI_15 = "delete AbortSignal.timeout; delete globalThis.reportError; delete Array.prototype.with;"
REPORT_ERRORS = """
  addEventListener("error", ({ message }) => console.log(`Uncaught: ${message}`));
  addEventListener("unhandledrejection", ({ reason }) => console.log(`Uncaught: ${reason}`));
"""


class Table:
    def __init__(self, folder, config):
        self.file = folder / "table.toml"
        self.file.write_text(config)
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        """Starts the daemon. A restart uses the same address, so that an open page finds it again."""
        command = [PROGRAM, "serve", "--config", self.file, "--listen", self.address]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.stream = self.process.stdout.readline().strip()
        self.address = self.stream.split("/")[2]
        self.url = f"http://{self.address}/"

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def open(self, route, payload=None):
        body = None if payload is None else json.dumps(payload).encode()
        request = urllib.request.Request(self.url + route, body, {"Content-Type": "application/json"})
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)

    @contextlib.contextmanager
    def watch(self, stream):
        """Yields an iterator over a stream's messages. It ends if a test waits too long."""
        command = [PROGRAM, "watch", f"--connect={self.stream}?streams={stream}", f"--seconds={TIMEOUT_MS // 1000}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as watch:
            try:
                yield map(json.loads, watch.stdout)
            finally:
                watch.kill()

    @contextlib.contextmanager
    def window(self):
        """Shows the launcher on a virtual screen. The simulator's camera sees what that draws."""
        with contextlib.ExitStack() as processes:

            def start(command, **options):
                process = processes.enter_context(
                    subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
                )
                processes.callback(process.terminate)
                return process

            display = start(["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24"]).stdout.readline().strip()
            environment = os.environ | {"DISPLAY": f":{display}", "XDG_DATA_HOME": str(self.file.parent)}
            # With no ALSA config, it has a warning to log on any machine.
            environment["ALSA_CONFIG_PATH"] = os.devnull
            launcher = start([PROGRAM, "play", "--events", "--connect", self.stream], env=environment)
            next(line for line in launcher.stdout if "frames/s" in line)
            yield

    def saved(self):
        return tomllib.loads(self.file.read_text())

    def run(self, *words):
        return subprocess.run([PROGRAM, *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def serve(tmp_path):
    tables = []

    def start(config):
        tables.append(Table(tmp_path, config))
        return tables[-1]

    yield start
    for table in tables:
        table.stop()


@pytest.fixture
def page(browser):
    """A page of a tablet's size. The test fails if a script throws, or if the page contacts another machine."""
    context = browser.new_context(viewport={"width": 1180, "height": 820}, has_touch=True)
    context.add_init_script(AS_SAFARI_15 + REPORT_ERRORS)
    page = context.new_page()
    errors = []
    page.set_default_timeout(TIMEOUT_MS)
    # Playwright's `pageerror` will not do, because Firefox also sends it for a connection that fails.
    page.on("console", lambda message: message.text.startswith("Uncaught:") and errors.append(message.text))
    for event in ("request", "websocket"):
        page.on(event, lambda request: "//127.0.0.1:" in request.url or errors.append(request.url))
    yield page
    context.close()
    assert not errors
