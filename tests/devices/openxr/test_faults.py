"""What real runtimes do to an app, played by the fake."""

import threading
import time
from unittest.mock import MagicMock

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.render.plugin import Rendering
from raygrip.xr import ConnectionChanged, FocusChanged, NoHeadsetError, PresenceChanged

from .conftest import steps, until

xr = pytest.importorskip("xr", reason="pyopenxr does not load here")
Result = xr.Result
pytestmark = pytest.mark.gl


def watch(app, *kinds):
    events = []
    for kind in kinds:
        app.observe(lambda on: events.append(on.event), kind)
    return events


@pytest.mark.parametrize(
    ("function", "result", "message"),
    [
        ("xrEnumerateInstanceExtensionProperties", "RUNTIME_UNAVAILABLE", "No OpenXR runtime.*Start SteamVR"),
        ("xrCreateInstance", "RUNTIME_FAILURE", "No OpenXR runtime.*Start SteamVR"),
        ("xrCreateInstance", "EXTENSION_NOT_PRESENT", "EXTENSION_NOT_PRESENT.*choose another runtime"),
        ("xrGetSystem", "FORM_FACTOR_UNSUPPORTED", "FakeVR, is not one for headsets.*XR_RUNTIME_JSON"),
        ("xrCreateSession", "GRAPHICS_DEVICE_INVALID", "same graphics card.*high-performance"),
        ("xrCreateReferenceSpace", "OUT_OF_MEMORY", "OUT_OF_MEMORY. Restart FakeVR"),
        ("xrCreateSwapchain", "RUNTIME_FAILURE", "xrCreateSwapchain.*draws on .*same graphics card"),
    ],
)
def test_a_failed_start_names_the_cure_and_is_not_retried(runtime, start, function, result, message):
    runtime.answers[function] = Result[f"ERROR_{result}"]
    with pytest.raises(NoHeadsetError, match=message):
        start()
    assert runtime.calls.count(function) == 1


def test_a_runtime_whose_failure_the_loader_hides_counts_as_not_running(runtime, start):
    """The real loader then lists only its own extension, and goes on doing so until an instance is tried."""
    working, runtime.extensions = runtime.extensions, {"XR_EXT_debug_utils"}
    runtime.after["xrCreateInstance"] = lambda: setattr(runtime, "extensions", working)
    with pytest.raises(NoHeadsetError, match="No OpenXR runtime is running"):
        start()
    assert start().input.right.aim.valid


def test_a_runtime_without_opengl_points_to_steamvr(runtime, start):
    runtime.extensions.remove("XR_KHR_opengl_enable")
    with pytest.raises(NoHeadsetError, match=r"cannot show OpenGL\. Use SteamVR"):
        start()


def test_too_old_an_opengl_is_named(runtime, start):
    runtime.least_gl = xr.Version(5, 1, 0)
    with pytest.raises(NoHeadsetError, match=r"FakeVR needs OpenGL 5\.1.*Update the graphics driver"):
        start()


def test_an_egl_context_that_the_runtime_cannot_take_is_explained(runtime, start):
    runtime.extensions.remove("XR_MNDX_egl_enable")
    with pytest.raises(NoHeadsetError, match=r"lacks XR_MNDX_egl_enable.*XWayland"):
        start()


def test_a_runtime_without_a_headset_is_named_with_the_way_to_change_it(runtime, start):
    runtime.plugged = False
    with pytest.raises(NoHeadsetError, match=r"FakeVR, has no headset.*XR_RUNTIME_JSON"):
        start(timeout=0)
    assert runtime.windows == []


def test_a_late_headset_is_waited_for_with_one_message(runtime, start, caplog):
    runtime.plugged = False
    runtime.after["xrGetSystem"] = lambda: setattr(runtime, "plugged", runtime.calls.count("xrGetSystem") > 5)
    assert start().input.right.aim.valid
    assert len(caplog.records) == 1
    assert "waiting for a headset" in caplog.text
    assert runtime.calls.count("xrCreateInstance") == 1


def test_ctrl_c_ends_the_wait_for_a_headset(runtime, start, monkeypatch):
    runtime.plugged = False
    monkeypatch.setattr(time, "sleep", MagicMock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        start(timeout=float("inf"))
    assert runtime.calls[-1] == "xrDestroyInstance"


def test_a_bare_runtime_of_version_one_works(runtime, windows, start):
    runtime.extensions, runtime.spaces = {"XR_KHR_opengl_enable"}, runtime.spaces[:2]
    given = steps(start(), 2)[-1]
    assert given.head.position == pytest.approx((0, 1.6, 0))
    assert (given.right.aim.valid, given.present, given.right.joints) == (True, True, None)
    assert runtime.frames[-1].eyes[0].depth is None


def test_an_unworn_headset_idles_cheaply_and_says_so_once(runtime, start, monkeypatch, caplog):
    runtime.worn, naps, sleep = False, [], time.sleep
    monkeypatch.setattr("raygrip.devices.openxr.device.UNWORN_SECONDS", 0.03)
    monkeypatch.setattr(time, "sleep", lambda seconds: (naps.append(seconds), sleep(seconds)))
    inputs = steps(start(focus=False), 12)
    assert naps == [0.01] * 12
    assert not any(given.focused or given.right.aim.valid or given.head.valid for given in inputs)
    assert "xrWaitFrame" not in runtime.calls
    assert caplog.text.count("needs to be worn") == 1


def test_kernels_are_compiled_before_the_session_opens(runtime, start, monkeypatch):
    monkeypatch.setattr("raygrip.app.loop.warm_up", lambda *_: runtime.calls.append("warm up"))
    start()
    assert runtime.calls[0] == "warm up"


@pytest.mark.parametrize("mode", ["headset", "tracking"])
def test_taking_the_headset_off_and_on_again_and_again_leaks_nothing(runtime, start, mode):
    app = start(mode, tracking_hz=1000)
    cube, handles, events = app.spawn(rg.Transform()), set(runtime.objects), watch(app, FocusChanged)
    for _ in range(5):
        runtime.worn = False
        until(app, lambda: runtime.state == xr.SessionState.IDLE)
        runtime.calls.clear()
        steps(app, 2)
        assert set(runtime.calls) == {"xrPollEvent"}
        runtime.worn = True
        until(app, lambda: app.input.focused)
    assert (set(runtime.objects), cube.alive) == (handles, True)
    assert events == [FocusChanged(False), FocusChanged(True)] * 5


@pytest.mark.parametrize("fault", ["should_render", "head_valid"])
def test_frames_that_cannot_be_shown_are_ended_empty(runtime, start, fault):
    app = start()
    setattr(runtime, fault, False)
    runtime.frames.clear()
    inputs = steps(app, 3)
    assert runtime.frames == [None] * 3
    assert inputs[-1].head.valid == runtime.head_valid
    assert app.origin.head[rg.Transform].position == pytest.approx((0, 1.6, 0))
    setattr(runtime, fault, True)
    app.step()
    assert runtime.frames[-1]


def test_presence_is_followed(runtime, start):
    app = start()
    events = watch(app, PresenceChanged)
    for present in (False, True):
        runtime.events.append(xr.EventDataUserPresenceChangedEXT(is_user_present=present))
        assert app.step().input.present is present
    assert events == [PresenceChanged(False), PresenceChanged(True)]


@pytest.mark.parametrize("how", ["event", "error"])
def test_a_pulled_cable_costs_the_session_but_not_the_instance_or_the_scene(runtime, start, caplog, how):
    app = start()
    events, session = watch(app, ConnectionChanged), runtime.session
    runtime.plugged = False
    if how == "event":
        runtime.announce(xr.SessionState.LOSS_PENDING)
    else:
        runtime.answers["xrEndFrame"] = Result.ERROR_SESSION_LOST
    inputs = steps(app, 8)[1:]
    assert runtime.session is None
    assert not any(given.connected or given.right.aim.valid for given in inputs)
    runtime.plugged, runtime.answers = True, {}
    assert until(app, lambda: app.input.focused).right.aim.valid
    assert runtime.session != session
    assert runtime.calls.count("xrCreateInstance") == 1
    assert events == [ConnectionChanged(False), ConnectionChanged(True)]
    assert len(caplog.records) == 1


@pytest.mark.parametrize("result", ["INSTANCE_LOST", "RUNTIME_FAILURE"])
@pytest.mark.parametrize(
    "function", ["xrWaitFrame", "xrLocateSpace", "xrBeginFrame", "xrAcquireSwapchainImage"]
)
def test_a_runtime_that_fails_in_any_call_is_connected_to_afresh(runtime, start, caplog, function, result):
    app = start()
    runtime.answers = {function: Result[f"ERROR_{result}"], "xrCreateInstance": Result.ERROR_RUNTIME_FAILURE}
    until(app, lambda: runtime.calls.count("xrCreateInstance") > 3)
    assert (app.input.connected, runtime.objects) == (False, {})
    runtime.answers = {}
    until(app, lambda: app.input.right.aim.valid)
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("mode", "function", "cure"),
    [
        ("headset", "xrAcquireSwapchainImage", "same graphics card"),
        ("headset", "xrEndFrame", "same graphics card"),
        ("headset", "xrSyncActions", "Restart FakeVR"),
        ("tracking", "xrSyncActions", "Restart FakeVR"),
    ],
)
def test_a_lasting_failure_is_named_and_ends_the_app(runtime, start, caplog, mode, function, cure):
    app, named = start(mode, tracking_hz=1000), f"{function} with XR_ERROR_RUNTIME_FAILURE"
    steps(app, 3)
    runtime.answers[function] = Result.ERROR_RUNTIME_FAILURE
    with pytest.raises(NoHeadsetError, match=f"{named}, again and again.*{cure}"):
        until(app, lambda: False)
    assert runtime.calls.count("xrCreateSession") <= 11
    assert [named in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("function", ["xrCreateSwapchain", "xrEndFrame"])
def test_sessions_that_never_get_far_are_not_made_for_ever(runtime, start, function):
    """One cannot be made again, or each shows one picture and is lost."""
    app = start()
    runtime.announce(xr.SessionState.LOSS_PENDING)
    if function == "xrEndFrame":
        runtime.after[function] = lambda: (
            runtime.frames[-1] and runtime.announce(xr.SessionState.LOSS_PENDING)
        )
    else:
        runtime.answers[function] = Result.ERROR_RUNTIME_FAILURE
    with pytest.raises(NoHeadsetError, match="again and again"):
        until(app, lambda: False)
    assert runtime.calls.count("xrCreateSession") == 10


def test_a_cable_may_be_pulled_any_number_of_times(runtime, start):
    app = start()
    for _ in range(12):
        app.world.resource(Loop).device.connection.opened -= 60
        runtime.announce(xr.SessionState.LOSS_PENDING)
        until(app, lambda: not app.input.connected)
        until(app, lambda: app.input.focused)
    assert runtime.calls.count("xrCreateSession") == 13


@pytest.mark.parametrize(
    ("function", "said"),
    [
        ("xrLocateHandJointsEXT", "without bare hands"),
        ("xrApplyHapticFeedback", "without vibration"),
        ("xrRequestDisplayRefreshRateFB", "keeps its rate"),
        ("xrGetDisplayRefreshRateFB", ""),
        ("xrGetVisibilityMaskKHR", ""),
    ],
)
def test_an_extra_that_fails_costs_no_session(runtime, start, caplog, function, said):
    runtime.answers[function] = Result.ERROR_RUNTIME_FAILURE
    app = start(display_hz=90)
    for _ in range(30):
        app.world.resource(rg.Haptics).vibrate("left")
        assert app.step().input.focused
    assert 0 < runtime.calls.count(function) <= 20
    assert [said in message and function in message for message in caplog.messages] == [True] * bool(said)


def test_images_that_never_come_are_told_of(runtime, start, caplog):
    app, runtime.image_timeouts, runtime.period = start(), 10**6, 10**9
    steps(app, 10)
    assert caplog.text.count("shows no picture") == 1


def test_a_runtime_that_announces_its_end_is_left_alone_until_then(runtime, start):
    app, loss_time, made_at = start(), runtime.now() + 200_000_000, []
    runtime.after["xrCreateInstance"] = lambda: made_at.append(runtime.now())
    runtime.events.append(xr.EventDataInstanceLossPending(loss_time))
    until(app, lambda: made_at and app.input.focused)
    assert made_at[0] >= loss_time


def test_a_runtime_that_comes_back_unusable_is_reported(runtime, start):
    app = start()
    runtime.announce(xr.SessionState.LOSS_PENDING)
    runtime.answers["xrGetSystem"] = Result.ERROR_FORM_FACTOR_UNSUPPORTED
    with pytest.raises(NoHeadsetError, match="not one for headsets"):
        until(app, lambda: False)


def test_quitting_from_the_runtime_ends_the_app_for_good(runtime, start):
    app, runtime.exiting = start(), True
    app.run()
    assert runtime.calls.count("xrCreateSession") == 1
    assert runtime.calls[-3:] == ["xrDestroyActionSet", "xrDestroySession", "xrDestroyInstance"]


@pytest.mark.parametrize(("timeouts", "shown"), [(2, [True] * 3), (12, [False, False, True])])
def test_an_image_that_times_out_is_waited_for_again(runtime, start, timeouts, shown):
    app, runtime.image_timeouts = start(), timeouts
    steps(app, 3)
    assert [bool(frame) for frame in runtime.frames[-3:]] == shown


def test_a_frame_that_came_too_late_is_discarded_and_the_next_is_shown(runtime, start):
    app = start()
    runtime.answers = dict.fromkeys(
        ("xrEndFrame", "xrLocateSpace", "xrLocateViews"), Result.ERROR_TIME_INVALID
    )
    assert not app.step().input.head.valid
    runtime.answers, runtime.frames = {}, []
    assert app.step().input.head.valid
    assert runtime.frames[0]


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
@pytest.mark.parametrize("where", ["update", "paint"])
def test_an_exception_ends_the_frame_closes_in_order_and_propagates(runtime, start, where, error):
    app, fail = start(), MagicMock(side_effect=error)
    if where == "paint":
        app.world.resource(Rendering).paint = fail
    else:
        app.add_systems(rg.Update, lambda: fail())
    runtime.calls.clear()
    with pytest.raises(error):
        app.run()
    calls = runtime.calls
    assert calls.count("xrAcquireSwapchainImage") == calls.count("xrReleaseSwapchainImage")
    assert calls.count("xrWaitFrame") == calls.count("xrEndFrame")
    order = ["xrRequestExitSession", "xrEndSession", "xrDestroySession", "xrDestroyInstance"]
    assert [name for name in calls if name in order] == order


def test_ctrl_c_is_not_swallowed_by_a_loss_that_it_causes(runtime, start):
    """The signal breaks off Monado's message to its service, which then counts the session as lost."""
    app = start()
    app.world.resource(Rendering).paint = MagicMock(side_effect=KeyboardInterrupt)
    runtime.answers = dict.fromkeys(("xrReleaseSwapchainImage", "xrEndFrame"), Result.ERROR_SESSION_LOST)
    with pytest.raises(KeyboardInterrupt):
        app.step()


@pytest.fixture
def hang(runtime, monkeypatch):
    """Makes a function block until the event that this returns is set."""
    for name in ("connection.STALL_SECONDS", "connection.EXIT_SECONDS", "device.EXIT_SECONDS"):
        monkeypatch.setattr(f"raygrip.devices.openxr.{name}", 0.2)
    wake = threading.Event()

    def hang(function):
        runtime.after[function] = wake.wait
        return wake

    yield hang
    wake.set()


def test_frames_go_on_without_input_while_the_runtime_hangs(runtime, start, hang, caplog):
    app = start()
    runtime.right.inputs["squeeze/value"] = 1
    app.step()
    wake = hang("xrWaitFrame")
    first, second = steps(app, 2)
    assert first.right.squeeze.cancelled
    assert not (second.connected or second.right.grip.valid)
    wake.set()
    assert not until(app, lambda: app.input.focused).right.squeeze.held
    assert caplog.text.count("does not answer") == 1


@pytest.mark.parametrize("function", ["xrPollEvent", "xrWaitFrame", "xrDestroyInstance"])
def test_closing_gives_up_on_a_runtime_that_hangs(runtime, start, hang, caplog, function):
    app = start()
    hang(function)
    if function == "xrWaitFrame":  # closing need not wait for another frame
        app.step()
    app.close()
    assert "runtime hangs" in caplog.text
    assert not runtime.windows[0].closed, "ending a context under a live session crashes"
    runtime.after.clear()
    runtime.windows.pop().close()
    runtime.objects.clear()


def test_a_stall_is_clamped_and_a_new_refresh_rate_is_followed(runtime, start):
    app = start()
    runtime.display_time += 60 * 10**9
    assert app.step().delta == 0.25
    runtime.period = 50_000_000
    assert app.step().input.host_time_ns - time.perf_counter_ns() > 30 * 10**9
    assert sorted(app.step().delta for _ in range(5))[2] == pytest.approx(0.05, abs=0.002)


def test_unknown_events_and_states_are_passed_over(runtime, start):
    app, event = start(), xr.EventDataBuffer()
    event._type = 1_999_999_000
    runtime.events += [event, xr.EventDataSessionStateChanged(state=xr.SessionState.LOSS_PENDING)]  # not ours
    assert all(given.focused for given in steps(app, 2))
    assert not runtime.events


def test_the_state_is_found_again_after_events_were_lost(runtime, start):
    app, runtime.drops_events = start(), True
    runtime.worn = False
    until(app, lambda: runtime.state == xr.SessionState.IDLE)
    runtime.worn, runtime.left.profile = True, "valve/index_controller"
    assert until(app, lambda: app.input.focused).left.profile == "valve/index_controller"
    runtime.drops_events = False
