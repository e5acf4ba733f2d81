"""Mouse and keys in a page, pages that watch, and sound, all in Chromium."""

import io
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.audio import Sound, speaker
from raygrip.interaction import Held
from raygrip.testing.targets import aim_of, find
from raygrip.web.server import seat
from raygrip.xr.window import half_extents
from tests.scripts.test_notebooks import cell  # noqa: F401

from .wearer import server_of

pytestmark = pytest.mark.chromium

SIZE = 320, 180


@pytest.fixture
def sit(visit):
    def sit(app):
        user = visit(app, headset=False, draws=False, size=SIZE)
        user.press("#use-mouse")
        user.until(lambda: app.input.focused and user.page.is_visible("#keys"))
        return user

    return sit


def place_of(app, target):
    """In the page, while the head has not moved."""
    x, y, z = aim_of(find(app.world, target)) - app.input.head.position
    right, up = half_extents(SIZE[0] / SIZE[1])
    return (1 + x / -z / right) * SIZE[0] / 2, (1 - y / -z / up) * SIZE[1] / 2


def shows(user, color):
    pixels = np.asarray(Image.open(io.BytesIO(user.page.screenshot())).convert("RGB"), int)
    return (abs(pixels - color).max(axis=2) < 80).sum() > 20  # a hovered thing is lighter


def test_the_mouse_clicks_and_grabs_and_the_keys_walk_and_type(web_app, sit):
    app, clicks, field = web_app(), [], ui.TextInput(name="note")
    button = ui.Button("Go", on_click=lambda: clicks.append(1))
    app.spawn(ui.Panel(button, field, width=400), rg.Transform((-0.3, 1.6, -1)))
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0.4, 1.6, -1)), rg.Grabbable(), name="cube")
    user = sit(app)
    mouse, keyboard = user.page.mouse, user.page.keyboard
    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    mouse.click(*place_of(app, "Go"), click_count=2)  # and the rest, all between two frames
    mouse.click(*place_of(app, "note"))
    keyboard.type("wäß")
    methods = user.page.context.new_cdp_session(user.page)
    methods.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})
    methods.send("Input.insertText", {"text": "日本"})
    keyboard.type("x")
    keyboard.press("Backspace")
    user.until(lambda: field.value == "wäß日本")
    assert clicks == [1, 1] and app.input.head.position == (0, 1.6, 0)

    keyboard.press("Control+a"), keyboard.press("Control+x")
    user.until(lambda: user.page.evaluate("navigator.clipboard.readText()") == "wäß日本")
    keyboard.press("Control+v"), keyboard.press("Control+v")
    user.until(lambda: field.value == "wäß日本" * 2)
    keyboard.press("Escape")

    mouse.move(*place_of(app, "cube")), mouse.down(button="right")
    user.until(lambda: Held in cube)
    mouse.wheel(0, -300)
    user.until(lambda: cube[rg.Transform].position.z < -1.05)
    keyboard.down("w")
    user.until(lambda: app.input.head.position.z < -0.05)
    user.page.evaluate("document.activeElement.blur()")
    user.until(lambda: app.input.mouse.right.cancelled)
    stopped = app.input.head.position
    user.wait(0.1)
    assert Held not in cube and app.input.head.position == stopped
    mouse.up(button="right")

    mouse.down(button="middle"), mouse.move(300, 90), mouse.up(button="middle")
    user.until(lambda: app.input.head.rotation.forward.x > 0.2)
    keyboard.press("2"), keyboard.press("g")
    user.until(lambda: app.input.right.squeeze.held)
    user.page.close()
    user.until(lambda: app.input.right.squeeze.cancelled)
    user.until(lambda: not app.input.focused)  # a closing page may report its blur first


def test_the_address_chooses_what_a_page_does_even_when_it_is_open(web_app, visit):
    app = web_app()
    user = visit(app, headset=False, draws=False, address=f"{server_of(app).addresses[0]}/#mouse")
    user.until(lambda: app.input.connected)
    user.page.evaluate("location.hash = 'watch'")
    user.until(lambda: user.page.inner_text("#status") == "You are watching. Nobody is in control.")


def test_a_watcher_follows_the_head_and_sees_what_is_for_the_desktop(web_app, visit, monkeypatch):
    monkeypatch.setattr(seat, "IDLE_SECONDS", 600)  # a busy machine is no headset that was put down
    app, red, green = web_app(), (255, 0, 0), (0, 255, 0)
    app.world.insert_resource(rg.Environment(shadows=False))  # which are slow in software
    app.spawn(ui.Panel(width=300, height=200, background="#ff0000"), ui.OnDesktop("bottom-left"))
    app.spawn(rg.Mesh.box(0.3), rg.Material("#00ff00", unlit=True), rg.Transform((0, 1.6, 1)))
    wearer, watcher = visit(app).enter(), visit(app, headset=False, size=SIZE)
    watcher.press("#use-mouse")
    watcher.until(lambda: watcher.page.inner_text("#status").startswith("You are watching."))
    watcher.until(lambda: shows(watcher, red))
    assert not shows(watcher, green)

    wearer.page.evaluate("headset.quaternion.set(0, 1, 0, 0)")
    watcher.until(lambda: shows(watcher, green) and shows(watcher, red))
    wearer.until(lambda: shows(wearer, green))
    assert not shows(wearer, red)


NOTEBOOK = """
import raygrip as rg
app = rg.App(mode="web", headset=rg.HeadsetOptions(web_port=0))
cube = app.spawn(rg.Mesh.box(0.3), rg.Material("#ff0000", unlit=True), rg.Transform((0, 1.6, -1)))
from raygrip.web import inbox; inbox.STALE_SECONDS = inbox.CLICK_SECONDS = 60  # for a busy machine
cube.observe(lambda _: cube.insert(rg.Material("#00ff00", unlit=True)), rg.Click)
app.run()
"""


def test_a_notebook_shows_the_simulator_in_a_frame_which_no_other_site_can(cell, visit, tmp_path):  # noqa: F811
    frame = re.search("<iframe.*</iframe>", cell(NOTEBOOK))[0]
    (tmp_path / "index.html").write_text(frame + re.sub(r"frame=[\w-]+", "frame=guess", frame))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        user = visit(None, headset=False, size=(400, 460), address=f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
    shown, guessed = user.page.main_frame.child_frames
    user.until(lambda: shows(user, (255, 0, 0)))
    assert guessed.query_selector("#canvas") is None
    shown.click("#take")
    shown.wait_for_selector("#keys")
    shown.click("#canvas")
    user.until(lambda: shows(user, (0, 255, 0)))


EARS = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to, ...rest) {
  if (to instanceof AudioDestinationNode) {
    if (!window.ears) {
      window.splitter = new ChannelSplitterNode(to.context, {numberOfOutputs: 2});
      window.ears = [0, 1].map((side) => connect.call(splitter, new AnalyserNode(to.context), side));
    }
    connect.call(this, splitter);
  }
  return connect.call(this, to, ...rest);
};
window.peaks = () => (window.ears ?? []).map((ear) => {
  const samples = new Float32Array(ear.fftSize);
  ear.getFloatTimeDomainData(samples);
  return Math.max(...samples);
});
0
"""


def test_sound_is_heard_in_the_headset_on_its_own_side_and_after_a_cut(web_app, visit, relay, monkeypatch):
    monkeypatch.setattr(speaker.Speaker, "__init__", None)  # the computer's own stays shut
    app = web_app()
    link = relay(server_of(app).port)
    user = visit(app, draws=False, address=f"http://localhost:{link.port}")
    user.page.evaluate(EARS)
    user.enter()

    def hears(left, right):
        user.until(lambda: user.page.evaluate("peaks()") == pytest.approx([left, right], abs=0.01))

    wave = Sound(0.5 * np.sin(np.arange(480) * 2 * np.pi / 48))
    near, far = 0.5 * np.cos(np.pi / 20), 0.5 * np.sin(np.pi / 20)
    hum = app.audio.play(wave, at=app.input.head.position + rg.Vec3(1, 0, 0), loop=True)
    hears(far, near)
    user.page.evaluate("headset.quaternion.set(0, 1, 0, 0)")
    hears(near, far)
    link.cut()
    user.until(lambda: not app.input.focused)
    hum.volume = 0.5
    hears(near / 2, far / 2)
    hum.stop()
    hears(0, 0)
