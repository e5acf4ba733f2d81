"""What each eye and the desktop see."""

import threading

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.render.opengl import uploads
from raygrip.render.plugin import Rendering
from raygrip.scene.limits import DESKTOP, LEFT_EYE, Limits
from raygrip.testing import Driver
from tests.render.conftest import AHEAD
from tests.support import mask_of

pytestmark = pytest.mark.gl
RED = rg.Material("red", unlit=True)
EYES = "left", "right", "desktop"


def look(user, eye):
    return user.screenshot(size=(96, 64), eye=eye)


def seen_by(user, rgb=(255, 0, 0)):
    return [eye for eye in EYES if mask_of(look(user, eye), rgb).any()]


def plain(rgb, side=2):
    return np.full((side, side, 3), rgb, np.uint8)


def depth_cloud():
    cloud = rg.DepthCloud((4, 4, 0.5, 0.5), (2, 2))
    cloud.update(np.ones((2, 2)), plain((255, 0, 0)))
    return cloud


@pytest.mark.parametrize(
    "make",
    [
        lambda: (rg.Mesh.box(0.5), RED),
        lambda: (rg.Mesh.box(0.5), rg.Material((1, 0, 0, 0.999), unlit=True)),
        lambda: (rg.Lines([(-1, 0, 0), (1, 0, 0)], width=0.2), RED),
        lambda: (rg.PointCloud([(0, 0, 0)], size=0.3), RED),
        lambda: ui.Panel(width=500, height=500, background="red"),
        depth_cloud,
    ],
)
def test_a_thing_shows_to_the_viewers_that_it_and_all_above_it_name(user, make):
    above = user.app.spawn()
    thing = user.app.spawn(make(), rg.Transform(AHEAD), parent=above)
    for viewers, eyes in (("left", ["left"]), ("desktop", ["desktop"]), ("headset", ["left", "right"])):
        above.insert(rg.VisibleTo(viewers))
        assert seen_by(user) == eyes
    thing.insert(rg.VisibleTo("right", "desktop"))
    assert seen_by(user) == ["right"]
    above.remove(rg.VisibleTo)
    assert seen_by(user) == ["right", "desktop"]
    assert mask_of(look(user, None), (255, 0, 0)).any()


def test_a_shadow_shows_only_with_what_casts_it(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0)))
    bare = {eye: look(user, eye) for eye in EYES}
    box = user.app.spawn(rg.Mesh.box(1), rg.Transform((0, 8, -4)))  # above the view
    for viewer, eyes in (("left", ["left"]), ("right", ["right"]), ("headset", ["left", "right"])):
        box.insert(rg.VisibleTo(viewer))
        assert [eye for eye in EYES if (look(user, eye) != bare[eye]).any()] == eyes


def test_the_shadow_of_a_cut_out_follows_its_colours_and_is_one_for_both_eyes(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0)))
    bare, roof = look(user, "right"), rg.Mesh.plane(1, facing=(0, 1, 0))
    entity = user.app.spawn(roof, rg.Material(alpha_cutoff=0.5), rg.Transform((0, 8, -4)))
    for alpha in (0.9, 0.1, 0.8):
        roof.recolor([0, 1, 2, 3], (1, 1, 1, alpha))
        assert (look(user, "right") != bare).any() == (alpha > 0.5)
    pair = rg.StereoTexture(np.ones((1, 1, 4)), np.zeros((1, 1, 4)))
    entity.insert(rg.Material(texture=pair, alpha_cutoff=0.5))
    assert (look(user, "right") != bare).any()


@pytest.mark.parametrize("make", [lambda: rg.Mesh.box(0.5), lambda: ui.Panel(width=500, height=500)])
def test_pointers_hit_what_either_eye_sees(user, make):
    thing = user.app.spawn(make(), rg.Transform(AHEAD))

    def is_hit(viewer):
        thing.insert(rg.VisibleTo(viewer))
        return any(hit.entity is thing for hit in user.app.raycast((0, 1.6, 0), (0, 0, -1)))

    assert [is_hit(each) for each in ("left", "desktop", "right", "headset")] == [True, False, True, True]
    user.app.world.resource(Limits).pick_as(LEFT_EYE | DESKTOP)  # as the simulator's single view does
    assert [is_hit(each) for each in EYES] == [True, False, True]


@pytest.mark.parametrize(
    "show",
    [
        lambda pair: (rg.Mesh.plane(1), rg.Material(texture=pair, unlit=True)),
        lambda pair: ui.Panel(ui.Image(pair, width=600)),
    ],
)
def test_each_eye_sees_its_picture_of_a_pair(user, show):
    pair = rg.StereoTexture(plain((255, 0, 0)), plain((0, 255, 0)))
    entity = user.app.spawn(show(pair), rg.Transform(AHEAD))
    assert (seen_by(user), seen_by(user, (0, 255, 0))) == (["left", "desktop"], ["right"])
    pair.update(plain((0, 0, 255), 4), plain((255, 0, 0), 4))
    assert seen_by(user) == ["right"]
    entity.despawn()
    assert seen_by(user) == []
    assert user.app.world.resource(Rendering).renderer.uploads.textures.nbytes == 0


def test_no_frame_mixes_two_pairs_whatever_thread_updates_and_however_little_is_sent_ahead(monkeypatch):
    from OpenGL import GL

    monkeypatch.setattr(uploads, "BYTES_AHEAD", 10_000)
    monkeypatch.setattr(uploads, "REST_FRAMES", 0)
    app, pair, greys, stop = rg.App(), rg.StereoTexture(plain(0, 64), plain(255, 64)), [], threading.Event()
    app.world.insert_resource(rg.Environment(shadows=False))
    screen = app.spawn(rg.Mesh.plane(1), rg.Material(texture=pair, unlit=True), rg.Transform(AHEAD))
    paint = app.world.resource(Rendering).paint

    def paint_and_read(views):
        paint(views)
        for view in views if screen.visible else ():
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
            greys.append(GL.glReadPixels(128, 128, 1, 1, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)[0])

    def feed(grey=0):
        while not stop.wait(0.0005):
            grey = (grey + 37) % 256
            pair.update(plain(grey, 64), plain(255 - grey, 64))

    app.world.resource(Rendering).paint = paint_and_read
    with Driver(app, drawing="opengl") as user:
        (thread := threading.Thread(target=feed)).start()
        try:
            for frame in range(24):
                screen.visible = frame % 3 == 0
                user.step()
        finally:
            stop.set()
            thread.join()
    left, right = np.array(greys, int).reshape(-1, 2).T
    assert len(set(left)) > 2 and np.abs(left + right - 255).max() <= 2


def test_a_widget_that_is_given_viewers_is_warned_of_and_a_panel_is_not(user, caplog):
    answer, hint = ui.Label("answer").attach(rg.VisibleTo("desktop")), ui.Label("hint")
    user.app.spawn(ui.Panel(answer, hint), rg.VisibleTo("left", "desktop"))
    hint.attach(rg.VisibleTo("left"))
    first, second = caplog.messages
    assert "only whole panels" in first and "'answer'" in first and "'hint'" in second


def test_mistakes_are_named(user):
    with pytest.raises(ValueError, match="Did you mean 'left'"):
        rg.VisibleTo("Left")
    with pytest.raises(ValueError, match="eye must be one of"):
        user.screenshot(eye="headset")
    with pytest.raises(ValueError, match="one size"):
        rg.StereoTexture(plain(0, 2), plain(0, 3))
