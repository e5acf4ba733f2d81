"""raygrip beside other users of OpenGL and glfw, in one process."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import raygrip as rg
from raygrip.devices.gl.current import current
from raygrip.devices.gl.offscreen import open_offscreen
from raygrip.testing import Driver
from raygrip.xr import HeadsetOptions
from tests.support import mask_of

PURPLE = 128, 0, 128
RED_BALL = """<mujoco><worldbody>
  <light pos="0 0 3"/><geom type="sphere" size="0.3" rgba="1 0 0 1"/><camera name="above" pos="0 0 1"/>
</worldbody></mujoco>"""
MODES = [
    pytest.param("simulator", marks=pytest.mark.desktop),
    pytest.param("headless", marks=pytest.mark.desktop),
    pytest.param("headset", marks=pytest.mark.monado),
]


def purple_app(mode):
    app = rg.App(mode=mode, headset=HeadsetOptions(render_scale=0.1))
    app.world.insert_resource(rg.Environment(shadows=False))
    app.spawn(rg.Mesh.box(0.5), rg.Material("purple", unlit=True), rg.Transform((0, 1.6, -0.5)))
    return app


def draws(app):
    app.step()
    return mask_of(app.screenshot(size=(16, 16)), PURPLE)[8, 8]


class Camera:
    """The real `mujoco.Renderer`."""

    def __init__(self, mujoco):
        model = mujoco.MjModel.from_xml_string(RED_BALL)
        self.data, self.renderer = mujoco.MjData(model), mujoco.Renderer(model, 32, 32)
        mujoco.mj_forward(model, self.data)

    def draws(self):
        self.renderer.update_scene(self.data, "above")
        red, green, _ = self.renderer.render()[16, 16]
        return red > 150 > green


@pytest.mark.parametrize("library", ["egl", "glfw"])
@pytest.mark.parametrize("mode", MODES)
def test_mujoco_renders_before_during_and_after_an_app(monkeypatch, mode, library):
    assert "mujoco" not in sys.modules, "it chooses its library once in a process"
    monkeypatch.setenv("MUJOCO_GL", library)
    mujoco = pytest.importorskip("mujoco")
    early, app, seen = Camera(mujoco), purple_app(mode), []
    assert early.draws()
    theirs = current()
    with app:
        assert all(draws(app) for _ in range(5))
        assert current() == theirs
        late = Camera(mujoco)
        app.add_systems(rg.Update, lambda: seen.append(late.draws()))
        if (library == "egl") == (mode == "headless"):  # in a hook ours is current, which bars the other kind
            app.spawn(rg.DrawHook(lambda eye: seen.append(late.draws())))
        assert draws(app) and early.draws()
        early.renderer.close()
        assert draws(app)
    assert len(seen) >= 2 and all(seen) and late.draws()
    late.renderer.close()


@pytest.mark.parametrize("library", ["egl", "glfw"])
@pytest.mark.parametrize("mode", MODES[::2])
def test_mujoco_may_be_imported_once_the_app_is_open(monkeypatch, mode, library):
    monkeypatch.setenv("MUJOCO_GL", library)
    with purple_app(mode) as app:
        assert draws(app)
        assert current() is None
        camera = Camera(pytest.importorskip("mujoco"))
        assert camera.draws() and draws(app)
    assert camera.draws()
    camera.renderer.close()


@pytest.mark.gl
def test_a_driver_leaves_the_context_as_it_found_it():
    other = open_offscreen()
    theirs = current()
    with Driver(purple_app("auto"), drawing="opengl") as user:
        assert (draws(user.app), current()) == (True, theirs)
    assert current() == theirs
    other.close()


@pytest.mark.parametrize(
    "system",
    [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("desktop", "wayland", "wine")],
)
def test_glfw_is_left_as_it_was_found_whichever_app_closes_first(system):
    environment = dict(os.environ)
    first, second = purple_app("simulator"), purple_app("simulator")
    assert draws(first) and draws(second)
    import glfw

    theirs = glfw.create_window(64, 64, "theirs", None, None)
    assert glfw.get_window_attrib(theirs, glfw.OPENGL_PROFILE) != glfw.OPENGL_CORE_PROFILE
    glfw.make_context_current(theirs)
    found = current()
    for closing, staying in ((first, second), (second, first)):
        closing.close()
        assert draws(staying)
    first.close()
    assert (current(), glfw.get_window_size(glfw.get_current_context())) == (
        found,
        glfw.get_window_size(theirs),
    )
    assert glfw.get_window_size(theirs)[1] == 64
    assert os.environ.get("PYGLFW_LIBRARY_VARIANT") == environment.get("PYGLFW_LIBRARY_VARIANT")


@pytest.mark.parametrize("mode", MODES[::2])
def test_an_app_outlives_another_librarys_end_of_glfw(mode):
    with purple_app(mode) as app:
        assert draws(app)
        import glfw

        glfw.terminate()
        with pytest.raises(rg.DeviceError, match=r"glfw\.terminate"):
            app.step()
        app.close()
        assert draws(app)


@pytest.mark.desktop
def test_apps_with_windows_run_on_two_threads():
    def open_and_close():
        for _ in range(3):
            with purple_app("simulator") as app:
                yield draws(app)

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(list, [open_and_close(), open_and_close()])) == [[True] * 3] * 2
