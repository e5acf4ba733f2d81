import contextlib
import re
import shutil

import pytest

import raygrip as rg
from raygrip.web import inbox, sound
from raygrip.web.server import visitor
from raygrip.web.server.clock import PageClock
from raygrip.web.server.files import PageFiles
from tests.conftest import go_without
from tools import javascript
from tools.browser import chromium

from .client import CLOCK_AHEAD, Client, Relay
from .wearer import Wearer

NO_DRAW_CALLS = """
for (const name of ["drawArrays", "drawArraysInstanced", "drawElements", "drawElementsInstanced"])
  WebGL2RenderingContext.prototype[name] = () => {};
"""
"""The painter still runs, but software WebGL does not take most of the test's time."""


@pytest.fixture(autouse=True)
def own_certificate(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")


@pytest.fixture
def patient(monkeypatch):
    """A busy machine stalls all the time, which is for other tests to look at."""
    monkeypatch.setattr(inbox, "STALE_SECONDS", 60)
    monkeypatch.setattr(inbox, "CLICK_SECONDS", 60)
    monkeypatch.setattr(visitor, "HUNG_SECONDS", 600)
    monkeypatch.setattr(sound, "MOST_BEHIND", 3000)

    def get(files, target, get=PageFiles.get):
        found = get(files, target)
        if target != "/link.js":
            return found
        text, count = re.subn(r"((QUIET|DEAD)_TICKS = \d+)", r"\1 * 60", found[1])
        assert count == 2
        return found[0], text

    monkeypatch.setattr(PageFiles, "get", get)


@pytest.fixture
def exact_clock(monkeypatch):
    """The server knows a `Client`'s clock. Its estimate is only as good as the machine is quiet."""
    monkeypatch.setattr(PageClock, "to_host", lambda _, page_ms, now: page_ms / 1000 - CLOCK_AHEAD)


@pytest.fixture
def web_app():
    """Makes apps in the mode "web", each on a free port. It takes the options of a headset."""
    with contextlib.ExitStack() as apps:
        yield lambda title="raygrip", **options: apps.enter_context(
            rg.App(title, "web", headset=rg.HeadsetOptions(**{"web_port": 0, **options}))
        )


@pytest.fixture
def client():
    with contextlib.ExitStack() as clients:
        yield lambda *given, **named: clients.enter_context(contextlib.closing(Client(*given, **named)))


@pytest.fixture
def relay():
    with contextlib.ExitStack() as relays:
        yield lambda *given, **named: relays.enter_context(contextlib.closing(Relay(*given, **named)))


@pytest.fixture(scope="module")
def webgl_browser():
    """One for a whole file. It cannot last longer, as Playwright leaves an asyncio loop running."""
    with chromium("--disable-gpu", "--enable-unsafe-swiftshader") as browser:
        yield browser


@pytest.fixture
def visit(webgl_browser, patient):
    """`visit(app)` opens the app's page in an emulated Quest 3, and gives its `Wearer`."""
    if not shutil.which("npm"):
        go_without("the WebXR emulator needs npm")
    emulator, wearers = javascript.emulator(), []

    def visit(app, *, headset=True, draws=True, size=(192, 96), address=None):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        if headset:
            page.add_init_script(emulator)
        if not draws:
            page.add_init_script(NO_DRAW_CALLS)
        wearers.append(Wearer(app, page, address))
        return wearers[-1]

    with contextlib.closing(webgl_browser.new_context(ignore_https_errors=True)) as context:
        yield visit
    assert [error for wearer in wearers for error in wearer.errors] == []
