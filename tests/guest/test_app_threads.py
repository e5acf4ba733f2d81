"""An app's own methods, called from a thread that does not run it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import raygrip as rg
from raygrip.app import threads
from raygrip.app.loop import Loop
from raygrip.ecs import WorldError
from tests.support import python


def elsewhere(function):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function).exception()


@pytest.mark.parametrize("method", ["step", "run", "screenshot"])
def test_another_thread_is_refused_during_a_frame(method):
    with rg.App(mode="headless") as app:
        errors = []
        app.add_systems(rg.Update, lambda: errors.append(elsewhere(getattr(app, method))))
        assert app.step().index == 0
    assert [isinstance(error, WorldError) and "call_soon" in str(error) for error in errors] == [True]


@pytest.mark.parametrize("method", ["step", "run", "screenshot"])
def test_another_thread_is_refused_while_a_loop_goes_on(method, monkeypatch):
    monkeypatch.setattr(threads, "QUIET_SECONDS", 1.0)
    with rg.App(mode="headless") as app, ThreadPoolExecutor(1) as pool:
        other = None
        for _ in app.frames():
            other = other or pool.submit(getattr(app, method))
            time.sleep(0.01)
            if other.done():
                break
    assert "call_soon" in str(other.exception())


def test_a_loop_may_be_handed_to_another_thread_or_left_to_it():
    with rg.App(mode="headless") as app:
        frames = app.frames()
        next(frames)
        assert elsewhere(lambda: next(frames)) is None
        assert next(frames).index == 2
        assert elsewhere(app.step) is None


def test_another_thread_closes_it_on_the_thread_that_runs_it():
    app, running, closed_on = rg.App(mode="headless"), threading.Event(), []

    async def steer():
        try:
            running.set()
            await app.wait(1e9)
        finally:
            closed_on.append(threading.current_thread())

    app.start(steer())
    runner = threading.Thread(target=lambda: [None for _ in app.frames()], daemon=True)
    runner.start()
    assert running.wait(60)
    app.close()
    runner.join(60)
    assert (closed_on, runner.is_alive()) == ([runner], False)


@pytest.mark.gl
def test_an_app_may_pass_from_one_thread_to_the_next():
    with rg.App(mode="headless") as app:
        app.step()
        assert elsewhere(lambda: (app.step(), app.screenshot(size=(8, 8)))) is None
        assert app.screenshot(size=(8, 8)).any()
        assert app.step().index == 2


@pytest.mark.gl
def test_a_draw_hook_may_close_the_app():
    app = rg.App(mode="headless")
    app.spawn(rg.DrawHook(lambda eye: app.close()))
    assert app.screenshot(size=(8, 8))[..., :3].any()
    assert app.world.resource(Loop).device is None


def test_a_thread_that_steps_by_hand_is_the_one_to_close_and_is_never_refused():
    app, closed_on, stepping = rg.App(mode="headless"), [], threading.Event()
    app.add_systems(rg.Close, lambda: closed_on.append(threading.current_thread()))

    def step_until_closed():
        while not closed_on:
            app.step()
            stepping.set()
            time.sleep(0.001)
        return threading.current_thread()

    with ThreadPoolExecutor(1) as pool:
        runner = pool.submit(step_until_closed)
        assert stepping.wait(60)
        app.close()
        assert closed_on == [runner.result(60)]


def test_at_exit_a_loop_that_is_stuck_on_a_daemon_thread_is_closed():
    program = """if True:
        import threading, raygrip as rg, raygrip.app.threads
        raygrip.app.threads.CLOSE_SECONDS = 0.1
        app, stuck = rg.App(mode="headless"), threading.Event()
        app.add_systems(rg.Close, lambda: print("robot stopped"))
        def loop():
            for _ in app.frames():
                stuck.set()
                threading.Event().wait()
        threading.Thread(target=loop, daemon=True).start()
        stuck.wait()
    """
    done = python("-c", program)
    assert (done.stdout.strip(), done.stderr) == ("robot stopped", "")
