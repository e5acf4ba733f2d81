"""Ctrl-C takes effect where it leaves the world whole."""

import ctypes
import itertools
import signal
import sys
import threading
import time

import pytest

import raygrip as rg
from raygrip import ui
from raygrip._base import interrupts
from raygrip.interaction import Held
from raygrip.testing import Driver
from tests.support import names, record


@pytest.fixture(autouse=True)
def default_handler(monkeypatch):
    """A background job ignores the signal, and a slow machine must not count as a hang."""
    monkeypatch.setattr(interrupts, "PATIENCE_SECONDS", 60)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def interrupted_at(call, function, swallow=True):
    """Run the function with Ctrl-C at its n-th call inside. Returns whether it had that many."""
    calls = itertools.count(1)

    def profile(frame, event, _):
        if (
            event == "call"
            and frame.f_globals.get("__name__", "").startswith("raygrip")
            and next(calls) == call
        ):
            ctrl_c()

    sys.setprofile(profile)
    try:
        function()
    except KeyboardInterrupt:
        if not swallow:
            raise
        return True
    finally:
        sys.setprofile(None)
    assert not swallow or next(calls) <= call, "Ctrl-C was swallowed"
    return False


def test_at_any_moment_of_a_frame_it_lets_the_frame_end():
    app, ends = rg.App(), []
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)), rg.Grabbable())
    grabs = record(cube, rg.Grab, rg.Drop)

    def churn():
        app.spawn(ui.Panel(ui.Label("brief")), rg.Transform((1, 1.5, -1))).despawn()
        user.right.squeeze = 1 - user.right.squeeze
        ends.append(False)

    with Driver(app) as user:
        user.right.point_at(cube)
        user.step(3)
        app.add_systems(rg.Update, churn)
        app.add_systems(rg.ecs.Last, lambda: ends.__setitem__(-1, True))
        entities = len(app.world.entities)
        # One that comes after the frame's safe point would be raised a moment later, in the test's own code.
        stopped = [
            interrupted_at(call, lambda: (app.step(), interrupts.deliver())) for call in range(1, 2520, 9)
        ]
        assert (any(stopped), all(stopped), len(ends), all(ends)) == (True, False, len(stopped), True)
        assert len(app.world.entities) == entities
    assert (names(grabs), Held in cube) == (["Grab", "Drop"] * (len(stopped) // 2), False)


def test_in_a_call_between_frames_it_waits_for_the_next():
    with rg.App(mode="headless") as app:
        app.step()
        made = []

        def spawn_and_step():
            made.append(app.spawn(rg.Mesh.box(1), rg.Transform((0, 0, -5))))
            app.step()

        assert interrupted_at(5, spawn_and_step)
        assert [hit.entity for hit in app.raycast((0, 0, 0), (0, 0, -1))] == made != []


def test_after_a_call_between_frames_the_program_does_not_run_on():
    with rg.App(mode="headless") as app:
        app.step()
        with pytest.raises(KeyboardInterrupt):
            interrupted_at(5, app.spawn, swallow=False)
            time.sleep(30)


def test_it_is_not_lost_in_a_loop_that_is_broken_off():
    with rg.App(mode="headless") as app, pytest.raises(KeyboardInterrupt):
        for _ in app.frames():
            interrupted_at(5, app.spawn, swallow=False)
            break
        time.sleep(30)


def test_a_programs_own_signal_handler_may_close_the_app_in_the_middle_of_a_poll():
    calls = []

    class Interrupted(rg.xr.Device):
        live = False

        def poll(self, feel):
            ctrl_c()
            calls.append("poll ends")
            return rg.Input()

        def close(self):
            calls.append("close")

    app = rg.App(device=Interrupted())
    signal.signal(signal.SIGINT, lambda *_: app.close())
    app.run()
    assert calls == ["poll ends", "close"]


def test_the_handler_goes_even_if_another_thread_closed_the_app():
    app = rg.App(mode="headless")
    app.step()
    closer = threading.Thread(target=app.close)
    closer.start()
    closer.join()
    with pytest.raises(KeyboardInterrupt):
        ctrl_c()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_in_the_programs_own_code_between_frames_it_comes_at_once():
    with rg.App(mode="headless") as app:
        for _ in app.frames():
            with pytest.raises(KeyboardInterrupt):
                ctrl_c()
            app.quit()


@pytest.mark.parametrize("how", ["a second one", "waiting"])
def test_a_hung_app_is_ended(monkeypatch, how):
    app, reached = rg.App(mode="headless"), []

    def hang():
        ctrl_c()
        reached.append("the first")
        ctrl_c() if how == "a second one" else time.sleep(30)
        reached.append("the end")

    if how == "waiting":
        monkeypatch.setattr(interrupts, "PATIENCE_SECONDS", 0.2)
    app.add_systems(rg.Update, hang)
    with pytest.raises(KeyboardInterrupt):
        app.run()
    assert reached == ["the first"]


def test_it_lets_closing_finish():
    app, stopped = rg.App(mode="headless"), []

    async def steer():
        try:
            await app.wait(100)
        finally:
            ctrl_c()
            stopped.append("robot")

    app.start(steer())
    app.step()
    with pytest.raises(KeyboardInterrupt):
        app.close()
    assert stopped == ["robot"]


def test_the_handler_is_as_it_was_found_after_the_last_app():
    users = [Driver(rg.App()) for _ in range(2)]
    users[0].close()
    assert signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    users[1].close()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_programs_own_handler_is_left_alone():
    heard = []
    signal.signal(signal.SIGINT, lambda *_: heard.append("stop"))
    with rg.App(mode="headless") as app:
        app.add_systems(rg.Update, lambda: (ctrl_c(), heard.append("after")))
        app.step()
    assert heard == ["stop", "after"]


def test_a_native_librarys_handler_is_left_in_place():
    """ROS 2 puts one before Python's, which Python does not know of."""
    heard = []
    native = ctypes.CFUNCTYPE(None, ctypes.c_int)(heard.append)
    ctypes.PYFUNCTYPE(None, ctypes.c_int, type(native))(("PyOS_setsig", ctypes.pythonapi))(
        signal.SIGINT, native
    )
    with rg.App(mode="headless") as app:
        app.step()
    ctrl_c()
    assert heard == [signal.SIGINT]
