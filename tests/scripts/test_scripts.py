import asyncio
import types

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Add, PostUpdate, ScheduleError, WorldError
from raygrip.testing import Driver
from raygrip.xr import PresenceChanged
from tests.support import python


def frames_until_done(user, script):
    first = user.app.world.resource(rg.Time).frame
    user.wait_until(lambda: script.done)
    return user.app.world.resource(rg.Time).frame - first


def box(app, x=0.0):
    return app.spawn(rg.Mesh.box(0.2), rg.Transform((x, 1.5, -1)))


@pytest.mark.parametrize("rate_hz", [72, 90, 144])
def test_delays_take_an_exact_number_of_frames_and_do_not_drift(drive, rate_hz):
    app = (user := drive(rg.App(), rate_hz=rate_hz)).app

    async def script():
        for _ in range(3):
            await app.wait(0.5)
        await app.wait()
        return "end"

    running = app.start(script())
    with pytest.raises(RuntimeError, match="still runs"):
        running.result()
    assert frames_until_done(user, running) == 1 + 1.5 * rate_hz + 1
    assert running.result() == "end"


def test_scripts_run_in_order_between_update_and_layout_and_a_bare_yield_is_a_frame(user, app):
    log = []

    @types.coroutine
    def bare():
        yield

    async def script(name):
        for _ in range(2):
            log.append(name)
            await bare()

    app.add_systems(PostUpdate, lambda: log.append("post"))
    app.add_systems(rg.Update, lambda: log.append("update"))
    app.start(script("a"))
    app.start(script("b"))
    user.step(2)
    assert log == ["update", "a", "b", "post"] * 2


def test_pausing_time_holds_delays_tweens_and_timeouts_but_not_conditions(user, app):
    clock, cube, flag = app.world.resource(rg.Time), box(app), []
    clock.paused = True
    held = [app.start(app.wait(0.1)), app.start(app.tween(cube, 0.1, scale=2))]
    condition = app.start(app.wait_until(lambda: flag, timeout=0.1))
    user.step(30)
    flag.append(1)
    user.step()
    assert (condition.result(), [script.done for script in held]) == ([1], [False, False])
    clock.paused, clock.speed = False, 3
    assert frames_until_done(user, held[0]) == 3
    assert cube[rg.Transform].scale == (2, 2, 2)


def test_an_event_is_awaited_on_one_entity_or_widget_and_leaves_no_observer(user, app):
    wanted, other, button = box(app, -0.4), box(app, 0.4), ui.Button("Go")
    app.spawn(ui.Panel(button), rg.Transform((0, 1.5, -1)))
    on_box, on_button = app.start(app.wait_for(rg.Click, wanted)), app.start(app.wait_for(rg.Click, button))
    either = app.start(app.wait_for((rg.Click, PresenceChanged), wanted))
    anywhere = app.start(app.wait_for(rg.Click, where=lambda click: click.entity is not other))
    added = app.start(app.wait_for(Add[rg.Grabbable]))
    user.click(other)
    assert not any(script.done for script in (on_box, on_button, either, anywhere, added))
    user.present = False
    other.insert(rg.Grabbable())
    user.click(wanted)
    user.click("Go")
    assert on_box.result().entity is anywhere.result().entity is wanted
    assert (either.result(), on_button.done, added.done) == (PresenceChanged(False), True, True)
    assert not wanted.is_observed(rg.Click)


def test_waiting_on_an_entity_that_is_despawned_is_an_error(user, app):
    app.start(app.wait_for(rg.Click, cube := box(app)))
    user.step()
    cube.despawn()
    with pytest.raises(WorldError, match="despawned"):
        user.step()


@pytest.mark.parametrize(
    ("wait", "named"),
    [
        (lambda app: app.wait_until(lambda: False, timeout=0.1), "test_scripts.py"),
        (lambda app: app.wait_for(rg.Click, timeout=0.1), "Click"),
        (lambda app: app.start(ui.Dialog("Sure?"), timeout=0.1), "Dialog"),
        (lambda app: app.start(asyncio.Event().wait(), timeout=0.1), "Event.wait"),
    ],
)
def test_a_timeout_comes_on_its_frame_and_names_what_did_not(user, app, wait, named):
    async def script():
        with pytest.raises(TimeoutError, match=named):
            await wait(app)

    assert frames_until_done(user, app.start(script())) == 10
    assert user.texts() == []


def test_an_error_goes_to_who_awaits_it_or_else_out_of_the_frame_and_others_go_on(user, app):
    async def fail():
        await app.wait()
        raise ValueError("no good")

    async def catch():
        with pytest.raises(ValueError, match="no good"):
            await app.start(fail())

    assert frames_until_done(user, app.start(catch())) == 2
    failing, other = app.start(fail()), app.start(app.wait())
    with pytest.raises(ValueError, match="no good") as raised:
        user.step(2)
    assert "the script fail" in raised.value.__notes__[0]
    assert failing.done and other.done
    user.step()


@pytest.mark.parametrize("end", ["cancel", "close", "close in a frame"])
def test_cancelling_reaches_what_is_awaited_and_lets_it_clean_up(user, app, end):
    log = []

    async def inner():
        try:
            await ui.Dialog("Sure?")
        finally:
            log.append("inner")

    async def outer():
        try:
            await app.start(inner())
        finally:
            log.append("outer")

    script = app.start(outer())
    user.step()
    assert "Sure?" in user.texts()
    if end == "close":
        app.close()
    else:
        script.cancel() if end == "cancel" else app.call_soon(app.close)
        user.step()
    assert (sorted(log), user.texts()) == (["inner", "outer"], [])
    with pytest.raises(asyncio.CancelledError):
        script.result()


def test_closing_cancels_a_callback_which_does_not_go_on_in_the_next_run(user, app):
    log = []

    async def work():
        log.append("start")
        await app.wait(0.1)
        log.append("end")

    app.spawn(ui.Panel(ui.Button("Work", work)), rg.Transform((0, 1.5, -1)))
    user.click("Work")
    app.close()
    with Driver(app) as again:
        again.wait(0.2)
        assert log == ["start"]
        again.click("Work")
        again.wait(0.2)
    assert log == ["start", "start", "end"]


def test_a_script_that_will_not_be_cancelled_cannot_keep_the_app_open(user, app):
    async def stubborn():
        for _ in range(100):
            try:
                await app.wait(1)
            except asyncio.CancelledError:
                continue

    app.start(stubborn())
    user.step()
    with pytest.raises(RuntimeError, match="stubborn ignores being cancelled"):
        app.close()
    Driver(app).close()


def test_a_dialog_gives_its_answer_or_none(user, app):
    async def ask():
        gone = ui.Dialog("Third")
        answers = [await ui.Dialog("First", buttons=["No", "Yes"]), await ui.Dialog("Second")]
        app.call_soon(app.spawn(gone).despawn)
        return [*answers, await gone]

    script = app.start(ask())
    user.step()
    user.click("No")
    user.press_key("escape")
    user.step(2)
    assert script.result() == ["No", None, None]


def test_a_tween_passes_through_the_middle_and_ends_exactly(user, app):
    cube, state = box(app), types.SimpleNamespace(gain=0, joints=np.zeros(2))
    turn = rg.Quat.from_euler(yaw_deg=90)
    app.start(app.tween(cube, 1, position=(1, 1.5, -1), rotation=turn, scale=3, color="black"))
    app.start(app.tween(state, 1, ease="in", gain=4, joints=[4, 8]))
    user.step(46)
    place = cube[rg.Transform]
    assert (place.position.x, place.scale.y, cube[rg.Material].color.red) == pytest.approx((0.5, 2, 0.5))
    assert place.rotation.forward.azimuth_deg == pytest.approx(-45)
    assert (state.gain, *state.joints) == pytest.approx((1, 1, 2))
    user.step(45)
    assert (place.position, place.scale, state.gain) == ((1, 1.5, -1), (3, 3, 3), 4)


def test_a_later_tween_takes_over_and_a_despawn_ends_one(user, app):
    cube = box(app)
    first = app.start(app.tween(cube, 1, position=(9, 9, 9), scale=2))
    user.step(5)
    app.start(app.tween(cube, 0.1, position=(0, 0, 0)))
    user.step(20)
    assert cube[rg.Transform].position == (0, 0, 0)
    assert 1 < cube[rg.Transform].scale.x < 2
    cube.despawn()
    user.step()
    assert first.result() is None


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda app: app.start(asyncio.sleep), TypeError, r"Call it: start\(sleep\(\)\)"),
        (lambda app: app.wait(-1), ValueError, "at least 0"),
        (lambda app: app.wait_until(True), TypeError, "without calling it"),
        (lambda app: app.wait_until(bool, timeout="1"), TypeError, "timeout must be a number"),
        (lambda app: app.wait_for("click"), ScheduleError, "not an event type"),
        (lambda app: app.wait_for(()), ValueError, "no event"),
        (lambda app: app.wait_for(rg.Click, 3), TypeError, "awaited on"),
        (lambda app: app.wait_for(PresenceChanged, box(app)), TypeError, "never reaches an entity"),
        (lambda app: app.tween(box(app), 1), TypeError, "something to change"),
        (lambda app: app.tween(box(app), 1, postion=0), ValueError, "Did you mean 'position'"),
        (lambda app: app.tween(box(app), 1, position=(1, 2)), TypeError, "three numbers"),
        (lambda app: app.tween(box(app), 1, ease="smoth", scale=1), ValueError, "Did you mean 'smooth'"),
        (lambda app: app.tween(ui.Label(), 1, text="a"), TypeError, "but text is"),
        (lambda app: app.tween(ui.ProgressBar(0), 1, valu=1), AttributeError, "Did you mean 'value'"),
        (lambda app: app.call_soon(None), TypeError, "without calling it"),
    ],
)
def test_a_mistake_is_named_at_the_call(app, mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(app)


def test_an_app_without_scripts_never_imports_asyncio():
    program = "import sys, raygrip; raygrip.App(mode='headless').step(); print('asyncio' in sys.modules)"
    assert python("-c", program).stdout == "False\n"
