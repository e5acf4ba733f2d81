"""Panels in the compositor's layers look as they do when they are drawn as usual."""

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.scene.material import Overlay
from tests.support import mask_of

from .conftest import steps, until
from .test_faults import xr
from .test_pictures import read

pytestmark = pytest.mark.gl
BLENDED = 2
AHEAD = 0, 1.6, -1


def linear(pixels):
    values = pixels / 255
    values[..., :3] = np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)[..., :3]
    return values


def sampled(layer, index):
    """What one eye sees of a quad or a cylinder, as the specification has it: the front, or the inside."""
    from .fake.frames import EYE_SIZE, EYES

    (position, rotation, fov), back = EYES[index], layer.rotation.inverse()
    (left, right, up, down), (width, height) = np.tan(fov), EYE_SIZE
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    rays = np.stack([left + x * (right - left), up - y * (up - down), -np.ones_like(x)], -1)
    rays = rays @ np.array([back * (rotation * axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])
    eye = np.array(back * (position - layer.position))
    with np.errstate(all="ignore"):
        a, b = (rays[..., ::2] ** 2).sum(-1), rays[..., ::2] @ eye[::2]
        round_way = (np.sqrt(b * b - a * (eye[::2] @ eye[::2] - layer.radius**2)) - b) / a
        way = round_way if layer.radius else -eye[2] / rays[..., 2] * (eye[2] > 0)
        x, y, z = np.moveaxis(eye + rays * way[..., None], -1, 0)
        u = 0.5 + (np.arctan2(x, -z) * layer.radius if layer.radius else x) / layer.size[0]
        v = 0.5 - y / layer.size[1]
    on = (way > 0) & (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
    image, seen = linear(read(layer.image)), np.zeros((height, width, 4))
    seen[on] = image[(v[on] * len(image)).astype(int), (u[on] * image.shape[1]).astype(int)]
    seen[on, 3] = seen[on, 3] if layer.flags & BLENDED else 1
    return seen


def composed(frame, index):
    top = linear(read(frame.eyes[index].color))
    top[..., 3] = top[..., 3] if frame.flags & BLENDED else 1
    picture = np.zeros_like(top)
    for layer in (*(sampled(layer, index) for layer in frame.under), top):
        picture = layer + picture * (1 - layer[..., 3:])
    return picture


def card(app, place=AHEAD, yaw_deg=0, *more, parent=None, colors=("red", "lime", "blue"), **options):
    """No mirror and no turn leaves it as it is."""
    first, second, third = (ui.Box(background=color, flex_grow=1) for color in colors)
    rows = ui.Row(first, second, flex_grow=1, align_items="stretch", gap=0), third
    options = {"width": 300, "height": 200, "background": "white", "layer": True, "gap": 0, **options}
    panel = ui.Panel(*rows, *more, pixel_size=0.004, **options)
    app.spawn(panel, rg.Transform(place, rg.Quat.from_euler(yaw_deg=yaw_deg)), parent=parent)
    return panel


def assert_as_usual(runtime, app, layers):
    """With so many layers, both eyes see the same as with none, away from the edges of things."""
    steps(app, 2)
    frame, panels = runtime.frames[-1], [panel for panel in app.world.query(ui.Panel) if panel.layer]
    assert len(frame.under) == layers
    with_layers = [composed(frame, index) for index in range(2)]
    for layer in frame.under:
        assert (read(frame.eyes[0].color)[..., 3] < 250)[sampled(layer, 0)[..., 3] > 0].sum() > 30 or veiled(
            app
        )
    for panel in panels:
        panel.layer = False
    steps(app, 2)
    assert runtime.frames[-1].under == []
    for index, picture in enumerate(with_layers):
        usual = composed(runtime.frames[-1], index)
        around = np.lib.stride_tricks.sliding_window_view(usual, (3, 3), axis=(0, 1))
        plain = np.ptp(around, axis=(3, 4)).max(axis=-1) < 0.05
        assert np.abs(picture - usual)[1:-1, 1:-1][plain].max() < 0.06
    for panel in panels:
        panel.layer = True


def veiled(app):
    return any(entity.name == "veil" for entity in app.world.entities)


@pytest.mark.parametrize("curve_radius", [None, 0.7])
def test_what_is_before_a_layer_covers_it_and_what_is_behind_does_not(runtime, start, curve_radius):
    app = start(paints=True)
    popup = ui.Box(position="absolute", left=200, top=150, width=150, height=120, background="orange")
    card(app, AHEAD, 15, popup, curve_radius=curve_radius)
    for color, place in (
        ("purple", (0.1, 1.7, -0.6)),
        ((0, 0, 0, 0.5), (-0.2, 1.5, -0.6)),
        ("teal", (0, 1.4, -2)),
    ):
        app.spawn(rg.Mesh.sphere(0.1), rg.Material(color, unlit=True), rg.Transform(place))
    assert_as_usual(runtime, app, 1)
    steps(app, 1)
    assert runtime.frames[-1].under[0].radius == pytest.approx(curve_radius or 0)
    veil = rg.Mesh.sphere(0.3), rg.Material((0, 0, 0, 0.6), unlit=True, double_sided=True), Overlay()
    app.spawn(*veil, rg.Transform((0, 1.6, 0)), name="veil")
    assert_as_usual(runtime, app, 1)


def test_a_layer_is_right_wherever_the_user_and_the_panel_are(runtime, start):
    app = start(paints=True)
    origin = app.origin.entity
    panel = card(app, parent=origin)
    origin[rg.Transform].position, origin[rg.Transform].rotation = (
        (5, 1, 9),
        rg.Quat.from_euler(yaw_deg=30, pitch_deg=20, roll_deg=10),
    )
    for panel.curve_radius in (None, 0.8):
        for size, scale in [(10, 1), (0.1, (-1, 1, 1)), ((-1, 1, 1), (1, 0.7, 1)), ((2, 2, -2), (1, -1, 1))]:
            origin[rg.Transform].scale, panel.entity[rg.Transform].scale = size, scale
            assert_as_usual(runtime, app, 1)


def test_layers_that_overlap_keep_their_order(runtime, start):
    app = start(paints=True)
    near = card(app, (0.3, 1.5, -0.9), colors=("yellow", "cyan", "black"))
    far = card(app, (-0.3, 1.8, -1.2), curve_radius=2)
    assert_as_usual(runtime, app, 2)
    far.on_top = True
    assert_as_usual(runtime, app, 2)
    far.on_top, near.entity[rg.Transform].position = False, (0, 1.6, -1.15)
    near.entity[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=35)
    assert_as_usual(runtime, app, 1)  # no order is right for two that cut each other


def test_the_room_shows_around_a_layer_and_not_through_it(runtime, start):
    runtime.blend_modes = [xr.EnvironmentBlendMode.ALPHA_BLEND]
    app = start(paints=True, passthrough=True)
    card(app, border_radius=90, overflow="hidden", padding=0)
    assert_as_usual(runtime, app, 1)


def test_what_no_layer_can_show_is_drawn_as_usual(runtime, start):
    app = start(paints=True)
    for options, change in [
        ({"background": (1, 1, 1, 0.5)}, {}),
        ({"opacity": 0.9}, {}),
        ({}, {"rotation": rg.Quat.from_euler(yaw_deg=180)}),
        ({"curve_radius": 0.4}, {"rotation": rg.Quat.from_euler(yaw_deg=80)}),
        ({"curve_radius": 1}, {"scale": (1.5, 1, 1)}),
        ({}, {"position": (0, 1.6, -0.1)}),
    ]:
        entity = card(app, **options).entity
        for name, value in change.items():
            setattr(entity[rg.Transform], name, value)
        assert_as_usual(runtime, app, 0)
        entity.despawn()


@pytest.mark.parametrize("lack", ["cylinders", "room"])
def test_a_runtime_gets_the_nearest_layers_that_it_can_take(runtime, start, lack):
    runtime.extensions -= {"XR_KHR_composition_layer_cylinder"} if lack == "cylinders" else set()
    runtime.most_layers = 2 if lack == "room" else 16
    app = start(paints=True)
    card(app, (-0.6, 1.6, -1.5), curve_radius=2), card(app, (0.6, 1.6, -1))
    assert_as_usual(runtime, app, 1)
    steps(app, 1)
    assert runtime.frames[-1].under[0].position == pytest.approx((0.6, 1.6, -1))


@pytest.mark.parametrize("fault", ["no swapchain", "refused layer"])
def test_a_runtime_that_refuses_layers_is_not_asked_again(runtime, start, caplog, fault):
    app = start(paints=True)
    runtime.refuses_underlays = fault == "refused layer"
    runtime.answers = {"xrCreateSwapchain": xr.Result.ERROR_LIMIT_REACHED} if fault == "no swapchain" else {}
    runtime.calls.clear()
    card(app)
    assert_as_usual(runtime, app, 0)
    assert runtime.calls.count("xrCreateSwapchain") == caplog.text.count("drawn as usual from now on") == 1
    assert runtime.frames[-1].eyes[0].depth


def test_a_layer_is_drawn_only_when_its_picture_changes(runtime, start):
    app, label, image = start(paints=True), ui.Label("1", width=99), ui.Image(np.zeros((9, 9), np.uint8))
    panel = card(app, AHEAD, 0, label, image)

    def drawn():
        runtime.calls.clear()
        steps(app, 3)
        assert all(frame.under for frame in runtime.frames[-3:])
        return runtime.calls.count("xrAcquireSwapchainImage") - 3 * 4, runtime.calls.count(
            "xrCreateSwapchain"
        )

    assert [drawn(), drawn()] == [(1, 1), (0, 0)]
    panel.entity[rg.Transform].position = 0.2, 1.5, -1.1
    assert drawn() == (0, 0)
    for label.text in ("22", "33", "44"):
        assert drawn() == (1, 0)
    image.update(np.ones((9, 9), np.uint8))
    assert drawn() == (1, 0)
    panel.restyle(width=320)
    assert drawn() == (1, 0)
    panel.entity[rg.Transform].position = 0, 1.6, -0.5
    assert drawn() == (1, 1)
    held = len(runtime.objects)
    panel.entity.despawn()
    steps(app, 1)
    assert (len(runtime.objects), set(runtime.gl_states)) == (held - 1, {(False, 0)})


def test_a_layer_is_back_after_the_headset_was_lost(runtime, start):
    app = start(paints=True)
    card(app)
    steps(app, 2)
    runtime.announce(xr.SessionState.LOSS_PENDING)
    until(app, lambda: not app.input.connected)
    until(app, lambda: app.input.focused)
    assert_as_usual(runtime, app, 1)


@pytest.mark.parametrize("curve_radius", [None, 0.8])
def test_the_mirror_and_screenshots_have_no_holes(runtime, start, monkeypatch, curve_radius):
    from OpenGL import GL

    def copy(view, _):
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
        mirrored.append(
            np.frombuffer(GL.glReadPixels(0, 0, *view.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE), "u1")
        )

    monkeypatch.setattr("raygrip.devices.gl.target.copy_to_window", copy)
    monkeypatch.setattr("raygrip.devices.openxr.mirror.Mirror.is_due", True)
    mirrored = []
    app = start(paints=True)
    panel = card(app, curve_radius=curve_radius, colors=("red", "lime", (0, 0, 1, 0.5)))
    app.spawn(rg.Mesh.sphere(0.1), rg.Material((0, 0, 0, 0.5), unlit=True), rg.Transform((0, 1.6, -0.6)))
    shots = []
    for panel.layer in (False, True):
        steps(app, 1)
        shots.append(app.screenshot(size=(64, 48)))
    assert runtime.frames[-1].under
    assert np.abs(linear(mirrored[-1].reshape(-1, 4)) - linear(mirrored[-2].reshape(-1, 4))).max() < 0.05
    assert np.array_equal(*shots)
    assert mask_of(shots[1], (255, 0, 0)).any()
