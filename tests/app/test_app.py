import asyncio
import importlib
import itertools

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import WorldError
from tests.support import python, sample


def test_an_app_opens_nothing_and_loads_nothing_heavy_until_it_runs():
    program = (
        "import runpy, sys; runpy.run_path('samples/hello.py')['build']();"
        "print([name for name in ('xr', 'OpenGL', 'glfw', 'numba') if name in sys.modules])"
    )
    assert python("-c", program).stdout.strip() == "[]"


@pytest.mark.parametrize(
    "area",
    [
        "",
        ".ecs",
        ".scene",
        ".xr",
        ".picking",
        ".ui",
        ".interaction",
        ".testing",
        ".audio",
        ".physics",
        ".recording",
    ],
)
def test_every_public_name_exists(area):
    module = importlib.import_module(f"raygrip{area}")
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_the_headless_clock_is_90_hz():
    with rg.App(mode="headless") as app:
        frames = list(itertools.islice(app.frames(), 90))
    assert [frame.index for frame in frames] == list(range(90))
    assert frames[-1].input.time == 1.0
    assert app.world.resource(rg.Time).elapsed == pytest.approx(1.0)


@pytest.mark.parametrize("start", [lambda app: app.run(), lambda app: asyncio.run(app.run_async())])
@pytest.mark.parametrize("end", ["quit", "close"])
def test_an_app_ends_from_inside_a_frame_and_can_run_again(start, end):
    app, frames = rg.App(mode="headless"), []

    def count(time: rg.Res[rg.Time]):
        frames.append(time.delta)
        if len(frames) % 3 == 0:
            getattr(app, end)()

    app.add_systems(rg.Update, count)
    start(app)
    start(app)
    assert frames == pytest.approx([1 / 90] * 6)


def test_the_environment_overrides_auto_only(monkeypatch):
    monkeypatch.setenv("RAYGRIP_MODE", "headless")
    with sample("hello")["build"]() as app:
        assert app.step().input.head.position == (0, 1.6, 0)
    monkeypatch.setenv("RAYGRIP_MODE", "simulater")
    with rg.App(mode="headless") as app:
        assert app.step().index == 0
    with pytest.raises(ValueError, match=r"RAYGRIP_MODE.*Did you mean 'simulator'"):
        rg.App().step()


def test_a_frame_inside_a_frame_is_refused():
    with rg.App(mode="headless") as app:
        app.add_systems(rg.Update, lambda: app.step())
        with pytest.raises(WorldError, match="inside a frame"):
            app.step()


def test_raycast_sees_changes_at_once_and_never_the_controllers():
    with rg.App(mode="headless") as app:
        app.step()
        assert list(app.raycast((0.22, 2, 0), (0, -1, 0))) == []
        box = app.spawn(rg.Mesh.box(1), rg.Transform((0, 0, -5)))
        panel = app.spawn(ui.Panel(width=500, height=500), rg.Transform((0, 0, -2)))
        box[rg.Transform].position = (0, 0, -1)
        hits = [(hit.entity, hit.distance) for hit in app.raycast((0, 0, 0), (0, 0, -1))]
        assert hits == [(box, 0.5), (panel, 2)]
