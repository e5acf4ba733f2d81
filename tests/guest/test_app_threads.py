"""An app's own methods, called from a thread that does not run it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import raygrip as rg
from raygrip.ecs import WorldError


def elsewhere(function):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function).exception()


@pytest.mark.parametrize("method", ["step", "run", "screenshot"])
@pytest.mark.parametrize("moment", ["in a frame", "between frames"])
def test_another_thread_is_refused_while_frames_run(moment, method):
    with rg.App(mode="headless") as app:
        errors = []
        if moment == "in a frame":
            app.add_systems(rg.Update, lambda: errors.append(elsewhere(getattr(app, method))))
        for frame in app.frames():
            if moment == "between frames":
                errors.append(elsewhere(getattr(app, method)))
            if frame.index == 1:
                app.quit()
    assert [isinstance(error, WorldError) and "call_soon" in str(error) for error in errors] == [True] * 2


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
    assert app.device is None
