"""Watching, steering and recording in the console, and who may."""

import http.server
import json
import re
import socket
import threading
import urllib.request

from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families
from tracker import bundle, free_address, osc

SANDBOX = '[table]\nsize_mm = [1000, 750]\n[depth]\nsource = "simulator"\n'
MARKUP = '<img src=x onerror="hacked()">'


def test_a_token_opens_it_and_the_keys_alone_dig_and_record(serve, page, tmp_path):
    (tmp_path / "token").write_text("c2VjcmV0/+==")
    table, urls = serve(SANDBOX + '[server]\ntoken_file = "token"'), []
    for event in ("request", "websocket"):
        page.on(event, lambda request: urls.append(request.url))
    page.goto(table.url)
    for token, then in [("wröng", "#login-error"), ("c2VjcmV0/+==", "#table")]:
        expect(page.get_by_label("Token")).to_be_focused()
        page.keyboard.type(token + "\n")
        expect(page.locator(then)).to_be_visible()
    expect(page.locator("#sensors")).to_contain_text(re.compile(r"Noise[3-5]\.\d mm"))
    expect(page.locator("#sensors canvas")).to_have_attribute("width", "848")

    while not page.locator("#table").evaluate("table => table === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.down("Space")
    page.wait_for_timeout(3000)
    page.keyboard.up("Space")
    for _ in range(15):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#table-facts")).to_contain_text("x 800, y 375")
    # The sand under a hand is not seen, so this one must have time to get away.
    page.wait_for_timeout(2500)
    page.locator("#table").hover()
    expect(page.locator("#table-facts")).to_contain_text(re.compile(r"height -\d\d"))

    page.get_by_role("button", name="Record").press("Enter")
    expect(page.locator("#recording-facts")).to_contain_text(re.compile(r"[1-9]\.\d MB"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(tmp_path / "saved.mcap")
    assert "848 × 480" in table.run("info", tmp_path / "saved.mcap")
    assert any(url.startswith("ws:") for url in urls) and not any("c2VjcmV0" in url for url in urls)


def test_names_from_outside_stay_text(serve, page):
    _, port = free_address()
    table = serve(SANDBOX + f"[touch]\nsources = [{{ url = 'udp://127.0.0.1:{port}', name = {json.dumps(MARKUP)} }}]")
    host = table.url.split("/")[2]
    with socket.create_connection(tuple(host.split(":"))) as client, socket.socket(type=socket.SOCK_DGRAM) as tracker:
        upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a"
        client.sendall(
            f"GET /v1/stream?streams= HTTP/1.1\r\nHost: {host}\r\nUser-Agent: {MARKUP}\r\n{upgrade}\r\n\r\n".encode()
        )
        tracker.sendto(bundle(osc("source", "tracker" + MARKUP), osc("alive")), ("127.0.0.1", port))
        page.goto(table.url)
        expect(page.locator("#clients")).to_contain_text(MARKUP)
        expect(page.locator("#sensors h2").last).to_have_text(MARKUP)
        expect(page.locator("#sensors dd").last).to_have_text("tracker" + MARKUP)
    assert page.locator("main img").count() == 0
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(table.url + "metrics") as answer:
        families = {family.name: family for family in text_string_to_metric_families(answer.read().decode())}
    assert [sample.labels["sensor"] for sample in families["tabletide_sensor_up"].samples] == ["depth", MARKUP]


def test_a_page_on_another_origin_neither_sees_nor_changes_anything(serve, page):
    table = serve(SANDBOX)
    other = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
    threading.Thread(target=other.serve_forever, daemon=True).start()
    attempts = """async (url) => {
      const loads = (target, event) => new Promise((end) => {
        target.addEventListener(event, () => end(true));
        target.addEventListener("error", () => end(false));
      });
      const post = { method: "POST", body: '{"change": [{"mirror": {}}]}' };
      const json = { ...post, headers: { "Content-Type": "application/json" } };
      return [
        await loads(Object.assign(new Image(), { src: url + "console/picture/0" }), "load"),
        await loads(new WebSocket(url.replace("http", "ws") + "v1/stream"), "open"),
        await loads(new WebSocket(url.replace("http", "ws") + "recording"), "open"),
        await fetch(url + "console/calibrate", { ...post, mode: "no-cors" }).then((it) => it.ok, () => false),
        await fetch(url + "console/calibrate", json).then((it) => it.ok, () => false),
      ];
    }"""
    page.goto(f"http://127.0.0.1:{other.server_port}/")
    assert page.evaluate(attempts, table.url) == [False] * 5
    assert table.file.read_text() == SANDBOX
    page.goto(table.url)
    assert page.evaluate(attempts, table.url) == [True, True, True, False, True]
    other.shutdown()


def test_it_says_when_the_daemon_has_gone_and_fits_a_narrow_screen(serve, page):
    table = serve(SANDBOX)
    page.set_viewport_size({"width": 390, "height": 800})
    for part in ["live", "calibrate"]:
        page.goto(f"{table.url}#{part}")
        expect(page.locator(f"#{part}")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    table.process.terminate()
    expect(page.locator("#health")).to_have_text("The daemon does not answer")
