import pytest
from playwright.sync_api import expect
from rig import PATIENCE_S, Table

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path)
    yield table
    table.close()


@pytest.fixture
def phone(browser):
    """Opens a link on a new phone, which keeps all that it is sent in `heard`. A script's error fails the test."""
    contexts, faults = [], []

    def open_link(link, is_sideways=False):
        width, height = (740, 340) if is_sideways else (360, 660)
        contexts.append(
            browser.new_context(viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)
        )
        page = contexts[-1].new_page()
        page.heard = []
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: page.heard.append(text)))
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults
