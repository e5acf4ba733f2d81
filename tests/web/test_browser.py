"""The page in Chromium, with Meta's emulator of a Quest 3."""

import io
import sys
from collections import Counter

import pytest
from PIL import Image

import raygrip as rg
from raygrip.demo.scene import Demo
from raygrip.testing import Driver
from raygrip.web.server import listener, seat, visitor
from raygrip.xr import Recentered
from tests.support import history, names, record, serving

from .wearer import server_of, until

pytestmark = pytest.mark.chromium


@pytest.mark.parametrize("bare", [False, True], ids=["controller", "bare hand"])
def test_a_hand_clicks_grabs_types_and_teleports_and_that_replays(web_app, visit, tmp_path, bare):
    app = web_app()
    app.world.insert_resource(feel := rg.Feel(long_press=600))  # or a slow click would open a menu
    demo, live = Demo(app), history(app)
    app.record(tmp_path / "session.mcap")
    user = visit(app, draws=False).enter()
    if bare:
        user.bare_hands()
    assert user.hand.profile == ("ext/hand_interaction_ext" if bare else "meta/touch_controller_plus")

    cube = next(thing for thing in demo.homes if thing.name == "cube")
    user.point_at("cube")
    user.hold("squeeze", True)
    user.move(user.hand.aim.position + rg.Vec3(0, 0.05, 0))
    user.wait(0.2)
    assert demo.status.text == "Holding the cube."
    assert cube[rg.Transform].position.y > demo.homes[cube].position.y + 0.04
    user.hold("squeeze", False)

    user.click("Stack")
    assert demo.status.text == "Stacked."

    for target in ("name", "h", "i", "Enter"):
        user.click(target)
    assert demo.greeting.text == "Hello, hi."

    if bare:
        user.click((2, 0, 0))
    else:
        user.point_at((1.5, 0, 0))
        user.push_stick(1)
        user.push_stick(0)
    user.until(lambda: app.origin.entity[rg.Transform].position.x > 0.5)
    user.wait(0.3)  # for the fade
    app.close()

    again = rg.App()
    again.world.insert_resource(feel)
    demo, replayed = Demo(again), history(again)
    with Driver(again, replay=tmp_path / "session.mcap") as driver:
        while driver.replaying:
            driver.step()
    assert demo.greeting.text == "Hello, hi."
    (events, *state), (live_events, *live_state) = replayed(), live()
    assert events == live_events
    # A live app makes its keyboard ahead, and so has its entities in another order.
    assert [*map(Counter, state)] == [*map(Counter, live_state)]


def test_haptics_focus_and_recentring_reach_the_app(web_app, visit):
    app = web_app(passthrough=True, display_hz=70)
    clutch = rg.Clutch("right")
    app.spawn(rg.Transform(), clutch)
    events = record(app, rg.ClutchReleased)
    app.observe(lambda on: events.append(on.event), Recentered)
    user = visit(app, draws=False).enter()
    assert user.page.evaluate("headset.activeSession.environmentBlendMode") == "alpha-blend"
    user.until(lambda: app.input.display_hz == 72)

    app.world.resource(rg.Haptics).vibrate("left", 0.75, 0.5)
    pulse = """(() => {
      const [actuator] = headset.controllers.left.inputSource.gamepad.hapticActuators;
      return actuator[IWER.P_GAMEPAD].lastPulse;
    })()"""
    felt = user.until(lambda: user.page.evaluate(pulse))
    assert (felt["value"], felt["duration"]) == (0.75, 500)

    for state in ("visible-blurred", "hidden"):
        user.hold("squeeze", True)
        assert clutch.engaged
        user.page.evaluate(f"headset.updateVisibilityState('{state}')")
        user.until(lambda: not app.input.focused)
        assert user.hand.squeeze.cancelled and not user.hand.grip.valid and events.pop().reason == "focus"
        user.page.evaluate("headset.updateVisibilityState('visible')")
        user.until(lambda: user.hand.squeeze.value == 1)
        assert not clutch.engaged
        user.page.evaluate("headset.controllers.right.updateButtonValue('squeeze', 0)")
        user.until(lambda: user.hand.squeeze.value == 0)

    user.page.evaluate("headset.position.x = 1; headset.recenter()")
    user.until(lambda: events)
    assert names(events) == ["Recentered"] and app.input.head.position.x == 0


ANOTHER_BROWSER = """() => {
  const patch = (kind, name, get) => Object.defineProperty(kind.prototype, name, {get, configurable: true});
  patch(XRSession, "environmentBlendMode", () => undefined);
  navigator.xr.isSessionSupported = async (mode) => mode === "immersive-vr";
  patch(XRJointPose, "emulatedPosition", () => window.guesses);
  const {gamepad} = headset.controllers.left.inputSource;
  Object.defineProperty(gamepad, "hapticActuators", {value: undefined});
  Object.defineProperty(gamepad, "vibrationActuator", {value: {playEffect: (...how) => (window.felt = how)}});
  const {requestReferenceSpace} = XRSession.prototype;
  XRSession.prototype.requestReferenceSpace = async function (kind) {
    if (kind === "bounded-floor") throw new DOMException("", "NotSupportedError");
    return requestReferenceSpace.call(this, kind);
  };
  WebGL2RenderingContext.prototype.clearColor = (...color) => (window.alpha = color[3]);
}"""


def test_a_browser_may_lack_what_is_optional(web_app, visit, caplog):
    app = web_app(space="stage", passthrough=True)
    user = visit(app, draws=False)
    user.page.evaluate(ANOTHER_BROWSER)
    user.enter()
    assert user.page.evaluate("window.alpha") == 1  # so it draws the sky
    user.until(lambda: "no stage" in caplog.text and "no passthrough" in caplog.text)

    app.world.resource(rg.Haptics).vibrate("left", 0.75, 60)
    felt = user.until(lambda: user.page.evaluate("window.felt"))
    assert felt == ["dual-rumble", {"duration": 5000, "strongMagnitude": 0.75, "weakMagnitude": 0.75}]

    user.page.evaluate("headset.primaryInputMode = 'hand'")
    user.until(lambda: user.hand.joints is not None)
    user.page.evaluate("window.guesses = true")
    user.until(lambda: not user.hand.grip.valid)
    assert app.input.focused and user.hand.joints is None


def test_a_page_that_cannot_draw_leaves_vr_and_says_why_and_can_enter_again(web_app, visit, caplog):
    app = web_app()
    user = visit(app, draws=False)
    user.page.evaluate("""() => {
      const gl = document.querySelector("#canvas").getContext("webgl2");
      gl.linkProgram = () => {};
      window.mend = () => delete gl.linkProgram;
    }""")
    user.press("#enter")
    user.reads("The scene cannot be drawn. The browser refused")
    user.until(lambda: "a page reports: The scene cannot be drawn" in caplog.text)
    user.until(lambda: user.page.is_visible("#enter") and not app.input.connected)

    user.page.evaluate("mend(); for (const _ of 'ab') document.querySelector('#enter').click()")
    user.until(lambda: app.input.focused)
    assert not user.page.is_visible("#problem")


def test_the_scene_comes_back_after_a_cut_a_lost_context_a_reload_and_a_hang(
    web_app, visit, relay, monkeypatch
):
    app = web_app()
    app.world.insert_resource(rg.Environment(shadows=False))  # which are slow in software
    box = app.spawn(rg.Mesh.box(0.5), rg.Transform((0, 1.6, -1)))
    link = relay(server_of(app).port, delay=0.1)
    user = visit(app, address=f"http://localhost:{link.port}").enter()

    def left_eye():
        return Image.open(io.BytesIO(user.page.screenshot())).convert("RGB").getpixel((48, 48))

    def shows(color):
        box.insert(rg.Material(f"#{bytes(color).hex()}", unlit=True))
        user.until(lambda: app.step().input.focused and left_eye() == color)

    shows((255, 0, 0))
    link.cut()
    user.until(lambda: not app.input.focused)
    shows((0, 255, 0))
    user.page.evaluate("""() => {
      window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
      const read = WebGL2RenderingContext.prototype.getParameter; // whose null would break the emulator
      WebGL2RenderingContext.prototype.getParameter = function (name) {
        return this.isContextLost() ? [] : read.call(this, name);
      };
      loser.loseContext();
      return new Promise((done) => addEventListener("webglcontextlost", () => setTimeout(done), true));
    }""")
    user.until(lambda: not app.input.focused)
    user.page.evaluate("loser.restoreContext()")
    shows((0, 0, 255))
    user.page.reload()
    user.until(lambda: not app.input.connected)
    user.enter()
    shows((0, 0, 255))
    with monkeypatch.context() as hanging:
        hanging.setattr(visitor, "HUNG_SECONDS", 0.1)
        until(None, lambda: left_eye() != (0, 0, 255))  # while the app makes no frames
    shows((0, 0, 255))


def test_a_second_headset_takes_over_only_from_an_idle_one(web_app, visit, monkeypatch):
    monkeypatch.setattr(seat, "IDLE_SECONDS", 60)
    app = web_app(web_input_only=True)
    first, second = visit(app).enter(), visit(app)
    second.page.evaluate("headset.position.x = 5")
    second.press("#enter")
    second.reads("Another page is in control.")
    assert app.input.head.position.x == 0

    first.page.evaluate("headset.updateVisibilityState('hidden')")
    first.until(lambda: not app.input.focused)
    monkeypatch.setattr(seat, "IDLE_SECONDS", 0)
    second.enter()
    assert app.input.head.position.x == 5
    first.reads("Another page took over")


def test_a_page_pairs_once_and_stays_in_vr_across_apps(web_app, visit, monkeypatch):
    monkeypatch.setattr(listener, "is_loopback", lambda host: False)  # as if it listened on a network
    app = web_app("<b>First</b>")
    user, server = visit(app, draws=False), server_of(app)
    assert user.page.url.startswith("https://")
    wrong = f"{(int(server.access.code) + 1) % 10**6:06}"
    for code, answer in ((wrong, "Tries left: 9"), (" ".join(server.access.code), "<b>First</b>")):
        user.page.fill("#code", code)
        user.press("#pairing button")
        user.reads(answer)
    user.enter()

    app.close()
    user.app = None
    user.reads("The app does not answer")
    user.app = second = web_app("Second", web_port=server.port)
    user.until(lambda: second.input.focused)
    user.reads("Second")


def test_the_page_says_why_it_cannot_enter_vr(web_app, visit):
    user = visit(web_app(), headset=False)
    user.reads("This browser finds no headset.")
    assert not user.page.is_visible("#enter")

    user = visit(user.app)
    user.page.evaluate(
        "void (navigator.xr.requestSession = () => Promise.reject(new DOMException('', 'SecurityError')))"
    )
    user.press("#enter")
    user.reads("Allow it in this site's permissions")


WATCHED = """
import pathlib
import raygrip as rg

app = rg.App()
for frame in app.frames():
    if frame.input.right.grip.tracked:
        pathlib.Path("{}").touch()
"""


def test_watch_keeps_the_pages_session(visit, tmp_path):
    (script := tmp_path / "app.py").write_text(WATCHED.format("first"))
    with serving(sys.executable, "-m", "raygrip", "run", script, "--watch", cwd=tmp_path) as address:
        user = visit(None, draws=False, address=address)
        user.press("#enter")
        user.until((tmp_path / "first").exists)
        user.page.evaluate("void (window.before = headset.activeSession)")
        script.write_text(WATCHED.format("second"))
        user.until((tmp_path / "second").exists)
        assert user.page.evaluate("before === headset.activeSession")
