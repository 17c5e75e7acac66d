"""The JavaScript client, in Node and in a browser."""

import functools
import http.server
import os
import threading

from conftest import CLIENTS, GLASS, ROOT, TOKEN, run
from program import PROGRAM


def test_the_tarball_works_in_node(node_project, locked):
    environment = {**os.environ, "TABLETIDE": str(PROGRAM), "GOLDEN": str(ROOT / "protocol/tests/golden")}
    environment |= {"LOCKED": str(locked), "TABLETIDE_TOKEN": TOKEN, "RECORDING": str(GLASS)}
    assert "pass 7" in run("node", "--test", "client.test.js", cwd=node_project, env=environment)
    assert (node_project / "node_modules/tabletide/types/tabletide.d.ts").exists()


def test_the_canvas_example_draws_the_sand(daemon, browser, tmp_path):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=CLIENTS / "js")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        (tmp_path / "web.toml").write_text(f'[server]\norigins = ["{origin}"]\n')
        _, url = daemon("serve", "simulator", "--config", tmp_path / "web.toml")
        page = browser.new_page()
        page.goto(f"{origin}/example/?url={url}")
        colours = (
            "new Set(document.querySelector('canvas').getContext('2d').getImageData(0, 300, 1000, 1).data).size > 20"
        )
        assert page.wait_for_function(colours, timeout=90_000)
        page.close()
        server.shutdown()
