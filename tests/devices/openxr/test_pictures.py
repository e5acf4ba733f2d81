"""What reaches the runtime's swapchains and the mirror, through the fake runtime."""

import ctypes
from types import SimpleNamespace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.gl.current import current, kept_context
from raygrip.devices.gl.offscreen import EglContext
from raygrip.render.plugin import Rendering
from tests.support import extent_of, mask_of, pixel_of

from .conftest import steps
from .test_faults import xr

pytestmark = pytest.mark.gl
Blend = xr.EnvironmentBlendMode
BALL = (0.1, 1.7, -1)


def read(images, depth=False):
    """The last released image, top row first: bytes as they are stored, or floats."""
    from OpenGL import GL

    from raygrip.devices.gl.target import take_errors

    width, height = images.size
    stored = images.format == GL.GL_SRGB8_ALPHA8
    pixels = np.zeros((height, width, 1 if depth else 4), np.uint8 if stored else np.float32)
    with kept_context():
        images.context.bind()
        take_errors()
        GL.glActiveTexture(GL.GL_TEXTURE15)
        GL.glBindTexture(GL.GL_TEXTURE_2D, images.released)
        layout = GL.GL_DEPTH_COMPONENT if depth else GL.GL_RGBA
        GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, layout, GL.GL_UNSIGNED_BYTE if stored else GL.GL_FLOAT, pixels)
    return pixels[::-1]


def with_ball(app):
    app.spawn(rg.Mesh.sphere(0.15), rg.Material("purple", unlit=True), rg.Transform(BALL))
    steps(app, 2)
    return app


def test_canted_eyes_get_colour_and_depth_where_the_ball_is(runtime, start):
    from .fake.frames import EYE_SIZE, EYES

    with_ball(start(paints=True))
    for eye, (position, rotation, fov) in zip(runtime.frames[-1].eyes, EYES, strict=True):
        x, y = pixel_of(BALL, EYE_SIZE, np.tan(fov), position, rotation)
        left, top, right, bottom = extent_of(mask_of(read(eye.color), (128, 0, 128)))
        assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((x, y), abs=1)
        depths = read(eye.depth, depth=True)[..., 0]
        metres = eye.near * eye.far / (eye.far - depths[int(y), int(x)] * (eye.far - eye.near))
        centre = rotation.inverse() * (rg.Vec3(*BALL) - position)
        assert metres == pytest.approx(-centre.z * (1 - 0.15 / centre.length), abs=0.01)
        assert depths[0, 0] == 1


def test_the_runtime_gets_the_depth_of_what_is_opaque_on_panels(runtime, start):
    from .fake.frames import EYE_SIZE, EYES

    app, places = start(paints=True), [(-0.3, 1.9, -1), (0.3, 1.9, -1.2), (-0.3, 1.3, -1), (0.3, 1.3, -1.2)]
    images = [ui.Image(np.full((2, 2, 4), alpha, np.uint8), width=400) for alpha in (255, 99)]
    panels = [ui.Panel(image, background="transparent") for image in images]
    panels += [ui.Panel(width=400, height=400, background=(1, 0, 0, alpha)) for alpha in (0.5, 1)]
    for panel, place in zip(panels, places, strict=True):
        app.spawn(panel, rg.Transform(place))
    steps(app, 2)
    eye, (position, rotation, fov) = runtime.frames[-1].eyes[0], EYES[0]
    for place, opaque in zip(places, (True, False, False, True), strict=True):
        x, y = pixel_of(place, EYE_SIZE, np.tan(fov), position, rotation)
        depth = read(eye.depth, depth=True)[int(y), int(x), 0]
        metres = eye.near * eye.far / (eye.far - depth * (eye.far - eye.near))
        expected = -(rotation.inverse() * (rg.Vec3(*place) - position)).z if opaque else eye.far
        assert metres == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("srgb", [True, False])
def test_mid_grey_is_encoded_once(runtime, start, srgb):
    runtime.formats = runtime.formats if srgb else runtime.formats[:1]
    app = start(paints=True)
    app.spawn(ui.Panel(width=2000, height=2000, background="#bcbcbc"), rg.Transform((0, 1.6, -1)))
    steps(app, 2)
    stored = read(runtime.frames[-1].eyes[0].color)[40, 48, :3]
    assert stored == (pytest.approx([188] * 3, abs=1) if srgb else pytest.approx([0.5] * 3, abs=0.01))
    assert app.screenshot(size=(32, 32))[16, 16, :3] == pytest.approx([188] * 3, abs=1)


@pytest.mark.parametrize(("asked", "offered"), [(True, True), (True, False), (False, True)])
def test_passthrough_clears_the_backdrop_where_it_is_asked_for_and_offered(
    runtime, start, caplog, asked, offered
):
    runtime.blend_modes = [Blend.ALPHA_BLEND] * offered + [Blend.OPAQUE]
    with_ball(start(paints=True, passthrough=asked))
    layer, on = runtime.frames[-1], asked and offered
    picture = read(layer.eyes[0].color)
    assert (layer.blend_mode, layer.flags) == ((Blend.ALPHA_BLEND, 2) if on else (Blend.OPAQUE, 0))
    assert picture[0, 0].tolist() == [0] * 4 if on else picture[0, 0, 3] == 255
    assert picture[mask_of(picture, (128, 0, 128), 1)][:, 3].min() > 245  # llvmpipe rounds down
    assert ("no passthrough" in caplog.text) == (asked and not offered)


@pytest.mark.parametrize(("scale", "size"), [(0.5, (48, 40)), (1.25, (120, 100)), (4, (144, 120))])
def test_the_render_scale_stays_within_what_the_runtime_allows(runtime, start, scale, size):
    start(render_scale=scale)
    assert [(eye.color.size, eye.depth.size) for eye in runtime.frames[-1].eyes] == [(size, size)] * 2


@pytest.mark.parametrize("harm", ["another context", "an error"])
def test_drawing_survives_what_a_runtime_does_to_opengl(runtime, start, harm):
    other = EglContext()
    bad_call = ctypes.CFUNCTYPE(None, ctypes.c_uint)(
        ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("eglGetProcAddress", ctypes.CDLL("libEGL.so.1")))(
            b"glEnable"
        )
    )
    calls = ["xrCreateSession", "xrCreateSwapchain", "xrBeginSession", "xrBeginFrame", "xrEndFrame"]
    calls += ["xrAcquireSwapchainImage", "xrWaitSwapchainImage", "xrReleaseSwapchainImage"]
    runtime.after = dict.fromkeys(
        calls, other.make_current if harm == "another context" else lambda: bad_call(0)
    )
    with_ball(start(paints=True))
    assert mask_of(read(runtime.frames[-1].eyes[1].color), (128, 0, 128)).sum() > 50
    assert current() == other._binding
    other.close()


def test_the_runtime_always_finds_the_same_opengl_state(runtime, start, clock):
    app = start(paints=True)
    run_at_120_hz(app, clock, 12)
    app.screenshot(size=(8, 8))
    runtime.should_render = False
    app.step()
    assert 0 < len(runtime.mirrored) < 12
    assert set(runtime.gl_states) == {(False, 0)}


def test_an_opengl_error_of_ours_is_told_once_and_kept_from_the_runtime(runtime, start, caplog):
    from raygrip.render.opengl.fast_gl import bare

    app, runtime.minds_gl_errors = start(), True
    app.world.resource(Rendering).paint = lambda views: bare.glEnable(0)
    steps(app, 3)
    assert all(runtime.frames[-3:])
    assert caplog.text.count("OpenGL error 0x0500") == 1


def test_a_frame_asks_for_opengl_errors_twice(runtime, start, monkeypatch):
    from OpenGL import GL

    app, asked = start(paints=True), []
    steps(app, 4)
    monkeypatch.setattr(GL, "glGetError", lambda: asked.append(1) or 0)
    app.step()
    assert len(asked) == 2


@pytest.mark.parametrize("fault", ["another layout", "refused layer", "turned off"])
def test_without_depth_that_works_the_colours_are_still_shown(runtime, start, caplog, fault):
    from OpenGL import GL

    if fault == "another layout":
        runtime.stores_as = {GL.GL_DEPTH_COMPONENT32F: GL.GL_DEPTH_COMPONENT16}
    runtime.refuses_depth = fault == "refused layer"
    with_ball(start(paints=True, depth=fault != "turned off"))
    eye = runtime.frames[-1].eyes[0]
    assert eye.depth is None
    assert mask_of(read(eye.color), (128, 0, 128)).sum() > 50
    assert caplog.text.count("without submitting depth") == (fault != "turned off")
    assert runtime.calls.count("xrCreateSession") == 1


def test_images_that_cannot_be_drawn_to_stop_the_app_with_advice(runtime, start):
    from OpenGL import GL

    runtime.stores_as = {GL.GL_SRGB8_ALPHA8: GL.GL_DEPTH_COMPONENT16}
    with pytest.raises(rg.DeviceError, match=r"images of FakeVR cannot be drawn to.*same graphics card"):
        start()


@pytest.mark.parametrize("on_top", [False, True])
def test_what_the_lenses_hide_is_not_drawn_and_is_far_away(runtime, start, on_top):
    from .fake.frames import EYE_SIZE, EYES

    triangle = [(-2, 0.1), (0.2, 0.1), (0.2, 2)]
    runtime.masks = [triangle, []]
    app = start(paints=True)
    wall = ui.Panel(width=9000, height=9000, background="purple", on_top=on_top)
    app.spawn(wall, rg.Transform((0, 1.6, -1)))
    x, y = map(int, pixel_of((0, 0.5, -1), EYE_SIZE, np.tan(EYES[0][2]), (0, 0, 0)))
    for hidden_eye in (0, 1):
        steps(app, 2)
        eyes = runtime.frames[-1].eyes
        drawn = [mask_of(read(eye.color), (128, 0, 128)) for eye in eyes]
        assert drawn[1 - hidden_eye].all()
        assert drawn[hidden_eye][EYE_SIZE[1] // 2 :].all()
        assert (drawn[hidden_eye][y, x - 10], drawn[hidden_eye][y, -5]) == (False, True)
        assert read(eyes[hidden_eye].depth, depth=True)[y, x - 10] == 1
        runtime.masks.reverse()
        runtime.events.append(xr.EventDataVisibilityMaskChangedKHR())
    assert mask_of(app.screenshot(size=(32, 32)), (128, 0, 128)).all()


@pytest.fixture
def clock(monkeypatch):
    """The mirror's, which only the test advances."""
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr("raygrip.devices.openxr.mirror.time", clock)
    return clock


def run_at_120_hz(app, clock, frames):
    for _ in range(frames):
        clock.now += 1 / 120
        app.step()


def test_the_mirror_never_waits_for_the_monitor_and_comes_after_the_headset(runtime, start, clock):
    app, last_calls = start(), []
    window = runtime.windows[0]
    window.swap.side_effect = lambda: last_calls.append(runtime.calls[-1])
    run_at_120_hz(app, clock, 60)
    assert not window.vsync
    assert set(last_calls) == {"xrEndFrame"}
    assert 10 <= len(last_calls) <= 15


@pytest.mark.parametrize("state", ["minimised", "throttled", "off"])
def test_a_mirror_that_is_out_of_sight_costs_the_headset_no_frames(runtime, start, clock, state):
    app = start(mirror=state != "off")
    window = runtime.windows[0]
    window.size = (0, 0) if state == "minimised" else window.size
    window.swap.reset_mock()
    window.swap.side_effect = lambda: setattr(clock, "now", clock.now + 1)
    runtime.frames, runtime.mirrored = [], []
    run_at_120_hz(app, clock, 60)
    assert [bool(frame) for frame in runtime.frames] == [True] * 60
    assert window.swap.call_count == len(runtime.mirrored) == (state == "throttled")
