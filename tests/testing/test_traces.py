"""Traces, as real runs of pytest leave them."""

import base64
import html
import io
import os
import re
import runpy
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from raygrip.recording import Channels, Recording
from raygrip.testing import Driver
from tests.support import ROOT, python

MARKUP = """</pre><script>document.title='ran'</script><img src=x.png>&amp;"é"""
APP = f"""
import unittest
from pathlib import Path

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.recording import Channels
from raygrip.testing import Driver, ScriptDriver

MARKUP = {MARKUP!r}


def build():
    app = rg.App()
    app.world.insert_resource(rg.Environment(shadows=False))  # which software is slow to draw
    app.world.resource(Channels).add("force", float)
    boom = ui.Button("Boom", on_click=lambda: 1 / 0)
    app.spawn(ui.Panel(ui.Toggle("Power"), ui.Button(MARKUP), boom), rg.Transform((0, 1.3, -1.2)))
    return app


def runs(name):
    with open(name, "a") as file:
        file.write("x")
    return Path(name).stat().st_size
"""
CASES = """
def test_plain():
    with Driver(build()) as user:
        user.click("Power")
        red = rg.Mesh.box(0.5), rg.Material("red", unlit=True)
        user.app.spawn(*red, rg.Transform((0, 1.8, -1)), name="red")
        user.app.world.resource(Channels).add("force", float).put(2.5)
        for _ in range(5):
            user.step()
        user.click("Powr")


@pytest.mark.parametrize("name", [pytest.param(0, id="odd/../" + MARKUP + "long" * 80)])
def test_two(drive, name):
    first, second = drive(build()), drive(build())
    first.click(MARKUP)
    second.click("Power")
    raise ValueError(MARKUP)


def test_callback(drive):
    drive(build()).click("Boom")


def test_flaky(drive):
    drive(build()).click("Power")
    assert runs("flaky") > 1


@pytest.mark.raygrip_trace("live")
def test_live():
    runs("live")
    Path("script.py").write_text("from test_app import build")
    with ScriptDriver("script.py") as user, user.hold_button("primary"):
        user.click(ui.Slider)


@pytest.mark.raygrip_trace("end")
class test_end(unittest.TestCase):
    def test_it(self):
        runs("end")
        with Driver(build()) as user:
            user.click("Nothing")


@pytest.fixture(scope="module")
def shared():
    with Driver(build()) as user:
        yield user


def test_shared(shared):
    runs("shared")
    shared.click("Nothing")


def test_passes(drive):
    runs("passes")
    drive(build()).click("Power")
"""


def run_pytest(folder, cases, *options, **variables):
    (folder / "test_app.py").write_text(APP + cases, encoding="utf-8")
    env = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    return python("-m", "pytest", "-q", "-p", "no:cacheprovider", *options, cwd=folder, env=env).stdout


def page_of(folder, test):
    (path,) = folder.glob(f"raygrip-traces/test_{test}*.html")
    return path


def pictures_in(path):
    found = re.findall(r'base64,([^"]+)', path.read_text("utf-8"))
    return [Image.open(io.BytesIO(base64.b64decode(data))) for data in found]


def check_pages(folder, said):
    assert "7 failed, 1 passed" in said
    assert said.count("file://") == len(list(folder.glob("raygrip-traces/*.html"))) == 7
    assert f"raygrip{os.sep}testing" not in said, "pytest shows none of our frames"
    runs = {name: len((folder / name).read_text()) for name in ("end", "flaky", "live", "shared", "passes")}
    assert runs == {"end": 1, "flaky": 2, "live": 1, "shared": 1, "passes": 1}
    text = html.unescape(page_of(folder, "plain").read_text("utf-8"))
    assert re.findall(r"<span><b>(.*?)</b> (.*?)</span>", text) == [
        *[("start", ""), ("click", "'Power'"), ("step,", "5 times"), ("click", "'Powr'")],
        ("The test fails", ""),
    ]
    assert "<mark>Entity name='red'" in text
    assert 'role="note"' not in text
    reds = [picture.getpixel((480, 160)) for picture in pictures_in(page_of(folder, "plain"))]
    assert [red > 200 > green for red, green, _ in reds] == [False, False, True, True, True]
    assert "differed. It passed." in page_of(folder, "flaky").read_text("utf-8")
    assert "its Driver outlives the test" in page_of(folder, "shared").read_text("utf-8")
    assert len(pictures_in(page_of(folder, "end"))) == 2, "at the click that failed, and at the end"
    assert len(pictures_in(live := page_of(folder, "live"))) == 4
    assert re.findall("<span><b>(.*?)</b>", live.read_text("utf-8"))[:3] == ["start", "hold_button", "click"]


def check_recordings(folder):
    build = runpy.run_path(str(folder / "test_app.py"))["build"]
    with Driver(build(), replay=page_of(folder, "plain").with_suffix(".mcap")) as user:
        user.play()
        assert "Toggle 'Power' value=True" in user.tree()
        assert user.app.world.resource(Channels).add("force", float).latest == 2.5
    with (
        Driver(build(), replay=page_of(folder, "callback").with_suffix(".mcap")) as user,
        pytest.raises(ZeroDivisionError),
    ):
        user.play()
    assert [len(Recording(path)) > 3 for path in folder.glob("raygrip-traces/test_two*.mcap")] == [True] * 2


def check_in_chromium(path, browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert page.title().startswith("test_app.py::test_two[odd/../</pre><script>")
    assert page.locator("header pre").inner_text() == f"ValueError: {MARKUP}"
    assert page.locator("script, img:not([src^='data:'])").count() == 0
    assert page.locator("h2").count() == 2
    page.get_by_text("click 'Power'").click()
    assert 'second.click("Power")' in page.locator("section:visible .source mark").inner_text()
    assert repr(MARKUP) in page.locator("section:visible .tree").inner_text()
    assert page.locator("section:visible img").evaluate("image => image.naturalWidth") == 960
    page.keyboard.press("ArrowUp")
    assert "value=False" in page.locator("section:visible .tree").inner_text()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


@pytest.mark.gl
@pytest.mark.chromium
def test_failures_under_xdist_leave_pages_and_recordings(tmp_path, browser):
    check_pages(tmp_path, run_pytest(tmp_path, CASES, "-n", "1", "--raygrip-trace=rerun"))
    check_recordings(tmp_path)
    check_in_chromium(page_of(tmp_path, "two"), browser)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a variable take OpenGL away")
def test_without_opengl_the_page_says_so_and_a_pass_removes_it(tmp_path):
    case = "def test_it():\n    runs('runs')\n    with Driver(build()) as user:\n        user.click({!r})"
    nothing = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none"), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    assert "1 failed" in run_pytest(tmp_path, case.format("Powder"), "--raygrip-trace=end", **nothing)
    text = html.unescape(page_of(tmp_path, "it").read_text("utf-8"))
    assert text.count("that needs OpenGL") == text.count("Toggle 'Power'") == 2
    assert "--last-failed --raygrip-trace=live" in text
    assert (tmp_path / "runs").read_text() == "x"
    assert "1 passed" in run_pytest(tmp_path, case.format("Power"))
    assert [path.name for path in (tmp_path / "raygrip-traces").iterdir()] == [".gitignore"]


STEERING = """
import socket


def test_alone(drive):
    runs("alone")
    drive(build()).click("Nothing")


def test_clutch():
    runs("clutch")
    with Driver(build()) as user:
        user.app.spawn(rg.Clutch())
        user.click("Nothing")


def test_channel(drive):
    runs("channel")
    user = drive(build())
    user.app.world.resource(Channels).add("force", float).put(1.0)
    user.step()
    user.click("Nothing")


@pytest.fixture
def link():
    with socket.socket() as link:
        yield link


def test_socket(drive, link):
    runs("socket")
    drive(build()).click("Nothing")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a variable take OpenGL away")
def test_by_default_only_a_test_with_no_sign_of_a_robot_runs_again(tmp_path):
    nothing = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none"), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    assert "4 failed" in run_pytest(tmp_path, STEERING, **nothing)
    runs = [(tmp_path / name).read_text() for name in ("alone", "clutch", "channel", "socket")]
    assert runs == ["xx", "x", "x", "x"]
    assert "as it may steer a robot" in page_of(tmp_path, "clutch").read_text("utf-8")


@pytest.mark.desktop
def test_headed_names_each_action_in_a_window(tmp_path):
    case = "def test_it(drive):\n    user = drive(build())\n    user.click('Power')\n    user.wait(1)"
    Path(tmp_path, "test_app.py").write_text(APP + case, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--raygrip-headed"]
    search, seen = ["xdotool", "search", "--onlyvisible", "--name", "test_it: click 'Power'"], False
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(ROOT)}) as run:
        while run.poll() is None and not seen:
            seen = subprocess.run(search, capture_output=True).returncode == 0
            time.sleep(0.1)
    assert (seen, run.returncode) == (True, 0)
