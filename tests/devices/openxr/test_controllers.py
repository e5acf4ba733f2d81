"""Controllers and hands, through the fake runtime."""

import json
import re
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.devices.openxr.bindings import PROFILES
from raygrip.interaction import Held, Pointers
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.render.plugin import Rendering
from raygrip.xr import ProfileChanged, Recentered
from raygrip.xr.input import BUTTONS, SIDES
from tests.support import names, record, sample

from .conftest import WGL_HANDLES, steps, until
from .test_faults import watch, xr

pytestmark = pytest.mark.gl

REGISTRY = Path(__file__).with_name("registry.json")
"""The paths that Khronos' OpenXR registry lets an app bind, by profile and type, but for touch sensors."""

# Written apart from the bindings: what each control of a left and a right controller must drive.
ANALOG = {"trigger/value": "trigger", "squeeze/value": "squeeze"}
STICK = {"thumbstick": "stick", "thumbstick/click": "stick_click"}
XYAB = {"x/click": "primary -", "y/click": "secondary -", "a/click": "- primary", "b/click": "- secondary"}
WAND = {"trigger/value": "trigger", "squeeze/click": "squeeze", "menu/click": "menu"}
TOUCH = ANALOG | STICK | XYAB | {"menu/click": "menu -"}
CONTROLS = {
    "khr/simple_controller": {"select/click": "trigger", "menu/click": "squeeze+menu"},
    "oculus/touch_controller": TOUCH,
    "facebook/touch_controller_pro": TOUCH,
    "meta/touch_controller_plus": TOUCH,
    "valve/index_controller": {
        "trigger/value": "trigger",
        "squeeze/value": "-",
        "squeeze/force": "squeeze",
        **STICK,
        "a/click": "primary",
        "b/click": "secondary",
        "trackpad": "trackpad",
        "trackpad/force": "trackpad_click",
    },
    "htc/vive_controller": WAND
    | {"trackpad": "stick+trackpad", "trackpad/click": "stick_click+trackpad_click"},
    "microsoft/motion_controller": WAND
    | STICK
    | {"trackpad": "trackpad", "trackpad/click": "trackpad_click"},
    "hp/mixed_reality_controller": TOUCH | {"menu/click": "menu"},
    "htc/vive_cosmos_controller": WAND | STICK | XYAB | {"menu/click": "menu -"},
    "htc/vive_focus3_controller": TOUCH,
    "bytedance/pico_neo3_controller": TOUCH | {"menu/click": "menu"},
    "bytedance/pico4_controller": TOUCH,
    "khr/generic_controller": ANALOG | STICK | {"primary/click": "primary", "secondary/click": "secondary"},
    "ext/hand_interaction_ext": {
        "aim_activate_ext/value": "trigger",
        "pinch_ext/value": "trigger",
        "grasp_ext/value": "squeeze",
    },
}


def active(hand):
    buttons = [name for name in BUTTONS if getattr(hand, name).pressed]
    return (
        "+".join(buttons + [name for name in ("stick", "trackpad") if getattr(hand, name) == (0.5, -1)])
        or "-"
    )


@pytest.mark.parametrize("profile", CONTROLS)
def test_each_control_of_each_controller_arrives(runtime, start, profile):
    from .fake.inputs import GRIP_OFFSET, GRIP_TURN

    runtime.left.profile = runtime.right.profile = profile
    app = start()
    for side in SIDES:
        hand, fake = app.input.hand(side), getattr(runtime, side)
        assert hand.profile == profile
        assert (*hand.aim.position, *hand.aim.rotation) == pytest.approx((*fake.position, *fake.rotation))
        grip = (*fake.position + GRIP_OFFSET, *fake.rotation * GRIP_TURN)
        assert (*hand.grip.position, *hand.grip.rotation) == pytest.approx(grip)
    for control, effects in CONTROLS[profile].items():
        runtime.left.inputs = runtime.right.inputs = {control: 1 if "/" in control else (0.5, -1)}
        given = app.step().input
        assert [active(given.left), active(given.right)] == (effects.split() * 2)[:2], control
        runtime.left.inputs.clear()
        app.step()


def test_every_suggested_binding_is_in_the_registry(runtime, start):
    start(eye_gaze=True)
    profiles = json.loads(REGISTRY.read_text("utf-8"))
    assert set(runtime.bindings) == {*CONTROLS, "ext/eye_gaze_interaction"}
    for name, bindings in runtime.bindings.items():
        extension = PROFILES[name].extension if name in PROFILES else "XR_EXT_eye_gaze_interaction"
        assert (extension or "XR_VERSION_1_0") in profiles[name]["requires"]
        for action, path in bindings:
            user, part = re.fullmatch(r"/user/(?:hand/)?(\w+)/(?:in|out)put/(.*)", path).groups()
            kind = action.kind.partition("_")[0].lower()
            kinds = [kind, "boolean"] if kind == "float" else [kind]
            legal = " ".join(profiles[name].get(each, "") for each in kinds).split()
            assert part in legal or f"{user}:{part}" in legal, (name, path)


@pytest.mark.parametrize(("control", "button"), [("squeeze", "squeeze"), ("trackpad", "trackpad_click")])
def test_a_force_sensor_presses_without_strain_and_holds_lightly(runtime, start, control, button):
    runtime.right.profile = "valve/index_controller"
    app, held = start(), []
    for force in (0.3, 0.42, 0.15, 0.05, 1):
        runtime.right.inputs = {f"{control}/force": force}
        held.append(getattr(app.step().input.right, button).held)
    assert held == [False, True, True, False, True]
    assert getattr(app.input.right, button).value == 1


def test_a_refused_profile_or_an_absent_extension_costs_no_other(runtime, start):
    runtime.refused_profiles = {"khr/simple_controller", "valve/index_controller"}
    runtime.extensions.remove("XR_META_touch_controller_plus")
    assert start().input.right.aim.valid
    assert set(CONTROLS) - set(runtime.bindings) == {*runtime.refused_profiles, "meta/touch_controller_plus"}


@pytest.fixture
def holding(runtime, start):
    """An app whose right hand has grabbed a cube, and the events of that cube since."""
    app = start()
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform(runtime.right.position), rg.Grabbable())
    steps(app, 2)
    runtime.right.inputs["squeeze/value"] = 1
    until(app, lambda: Held in cube)
    return app, cube, record(cube, rg.Grab, rg.Drop, rg.Click)


def swing(app, hand):
    for _ in range(8):
        hand.position += (0.02, 0, 0)
        app.step()


@pytest.mark.parametrize("cause", ["dashboard", "close", "hands"])
def test_a_grab_that_is_cut_short_is_cancelled_and_not_thrown(runtime, holding, cause):
    app, cube, events = holding
    swing(app, runtime.right)
    if cause == "close":
        app.close()
    else:
        runtime.dashboard = cause == "dashboard"
        if cause == "hands":
            runtime.right.profile, runtime.right.inputs = "ext/hand_interaction_ext", {"grasp_ext/value": 1}
        app.step()
    squeeze = app.input.right.squeeze
    assert (squeeze.held, squeeze.cancelled, app.input.right.grip.valid) == (False, True, cause == "hands")
    if cause == "hands":
        steps(app, 30)
    assert names(events) == ["Drop"]
    assert (events[0].cancelled, events[0].velocity, Held in cube) == (True, (0, 0, 0), False)


def test_a_trigger_that_is_held_as_focus_returns_is_no_press(runtime, start):
    app, runtime.dashboard = start(), True
    app.step()
    runtime.right.inputs["trigger/value"], runtime.dashboard = 1, False
    assert [(given.focused, given.right.trigger.held) for given in steps(app, 2)] == [(True, False)] * 2
    for runtime.right.inputs["trigger/value"] in (0, 1):
        given = app.step().input
    assert given.right.trigger.pressed


def test_hands_take_over_from_controllers_one_side_at_a_time(runtime, start):
    app = start()
    events = watch(app, ProfileChanged)
    runtime.left.profile, runtime.right.profile = "", "ext/hand_interaction_ext"
    steps(app, 2)
    runtime.right.inputs["pinch_ext/value"] = 1
    given = app.step().input
    assert (given.right.trigger.pressed, given.left.aim.valid) == (True, False)
    assert events == [ProfileChanged("left", ""), ProfileChanged("right", "ext/hand_interaction_ext")]


@pytest.mark.parametrize("flags", [0, 3], ids=["lost", "estimated"])
def test_velocity_is_withheld_until_tracking_has_been_back_for_a_frame(runtime, start, flags):
    app, hand = start(), runtime.right
    hand.velocity, hand.spin = (1, 2, 3), (0, 4, 0)
    grip = app.step().input.right.grip
    assert (grip.velocity, grip.angular_velocity) == ((1, 2, 3), (0, 4, 0))
    hand.flags = flags
    grip = app.step().input.right.grip
    assert (grip.valid, grip.tracked, grip.velocity) == (bool(flags), False, None)
    hand.flags = 15
    assert [given.right.grip.velocity for given in steps(app, 2)] == [None, (1, 2, 3)]
    hand.velocity = None
    assert app.step().input.right.grip.velocity is None


def recentre(runtime, when, space=xr.ReferenceSpaceType.LOCAL_FLOOR):
    runtime.events.append(
        xr.EventDataReferenceSpaceChangePending(reference_space_type=space, change_time=when)
    )


def test_a_recentre_applies_from_its_own_time_and_only_to_our_space(runtime, start):
    app = start()
    events, runtime.period = watch(app, Recentered), 10**10
    app.step()
    recentre(runtime, runtime.display_time, xr.ReferenceSpaceType.STAGE)
    recentre(runtime, runtime.display_time + 25 * 10**9)
    inputs = steps(app, 4)
    assert [given.recentered for given in inputs] == [False, False, True, False]
    assert [given.right.grip.velocity is None for given in inputs] == [False, False, True, False]
    assert events == [Recentered()]


@pytest.mark.parametrize("during", ["xrWaitFrame", "xrSyncActions", "xrLocateSpace", "xrLocateHandJointsEXT"])
@pytest.mark.parametrize("mode", ["headset", "tracking"])
def test_a_recentre_in_any_call_is_told_with_its_jump_and_moves_no_clutch(runtime, start, mode, during):
    if (mode, during) == ("tracking", "xrWaitFrame"):  # where Virtual Desktop notices it
        runtime.extensions.add("XR_MND_headless")
    app = start(mode, tracking_hz=200)
    target = app.spawn(rg.Transform(), rg.Clutch("right"))
    runtime.right.inputs["squeeze/value"] = 1
    until(app, lambda: target[rg.Clutch].engaged)
    before = app.input.right.grip.position

    def jump():
        del runtime.after[during]
        space = xr.ReferenceSpaceType.LOCAL_FLOOR
        event = xr.EventDataReferenceSpaceChangePending(reference_space_type=space, change_time=runtime.now())
        runtime.right.position += (0.02, 0, 0)
        runtime.events.append(event)  # with no call between, so that no other thread sees only one

    runtime.after[during] = jump
    given = until(app, lambda: app.input.recentered or app.input.right.grip.position != before)
    assert (given.recentered, given.right.grip.velocity) == (True, None)
    assert not any(later.recentered for later in steps(app, 3))
    assert target[rg.Transform].position == (0, 0, 0)


def test_a_clutch_says_once_why_it_ignores_a_headset_on_the_desk(runtime, start, caplog):
    app = start()
    clutch = app.spawn(rg.Clutch("right"))[rg.Clutch]
    runtime.events.append(xr.EventDataUserPresenceChangedEXT(is_user_present=False))
    for runtime.right.inputs["squeeze/value"] in (0, 1, 0, 1):
        app.step()
    assert not clutch.engaged
    assert caplog.text.count("headset is not worn") == 1


@pytest.mark.parametrize("jump", ["recentre", "tracking returns"])
def test_a_jump_in_mid_grab_adds_nothing_to_a_throw(runtime, holding, jump):
    app, _, events = holding
    steps(app, 10)
    if jump == "recentre":
        recentre(runtime, 1)
    else:
        runtime.right.flags = 0
        steps(app, 2)
        runtime.right.flags = 15
    runtime.right.position += (1, 0, 0)
    steps(app, 2)
    runtime.right.inputs.clear()
    app.step()
    assert names(events) == ["Drop"]
    assert events[0].velocity.length < 0.01


def test_only_a_bare_hand_with_valid_joints_has_any(runtime, start):
    from .fake.inputs import BARE, ON_CONTROLLER

    runtime.left.joint_source, runtime.right.joint_source = ON_CONTROLLER, BARE
    app = start()
    joints = app.input.right.joints
    assert (app.input.left.joints, joints.shape) == (None, (26, 8))
    assert joints[10] == pytest.approx([0.2, 1.1, -0.25, *runtime.right.rotation, 0.01])
    with pytest.raises(ValueError, match="WRITEABLE"):
        joints.flags.writeable = True
    kept = joints.copy()
    runtime.right.position += (1, 0, 0)
    app.step()
    assert np.array_equal(joints, kept)
    runtime.right.joint_flags = 1
    assert app.step().input.right.joints is None


@pytest.mark.parametrize("says_so", [True, False])
def test_a_bare_hand_that_is_passed_off_as_a_controller_is_a_bare_hand(runtime, start, says_so):
    from .fake.inputs import BARE

    if not says_so:  # then the joints may be made up from the controller
        runtime.extensions.remove("XR_EXT_hand_tracking_data_source")
    app, runtime.right.joint_source = start(), BARE
    steps(app, 2)
    source = app.world.resource(Pointers).right[HandPointer]
    assert source.kind == ("bare" if says_so else "controller")
    assert app.input.right.profile == ("ext/hand_interaction_ext" if says_so else "oculus/touch_controller")
    runtime.right.joint_source = None
    assert (steps(app, 2)[-1].right.profile, source.kind) == ("oculus/touch_controller", "controller")


def test_what_the_system_does_not_support_is_not_asked_for(runtime, start, caplog):
    runtime.senses = False
    assert not start(eye_gaze=True).input.gaze.valid
    assert "xrCreateHandTrackerEXT" not in runtime.calls
    assert caplog.text.count("FakeVR offers no eye gaze") == 1


def test_gaze_has_the_time_of_its_own_sample(runtime, start):
    from .fake.inputs import GAZE_AGE

    given = start(eye_gaze=True).input
    assert given.host_time_ns - given.gaze_host_time_ns == GAZE_AGE


@pytest.mark.parametrize("asked", [False, True])
def test_gaze_is_read_only_on_request(runtime, start, asked):
    gaze = start(eye_gaze=asked).input.gaze
    assert (gaze.valid, gaze.rotation.y > 0, "XR_EXT_eye_gaze_interaction" in runtime.enabled) == (asked,) * 3


def test_pulses_reach_their_hand_in_nanoseconds(runtime, start):
    app = start()
    app.world.resource(rg.Haptics).vibrate("left", 0.5, 0.02)
    app.world.resource(rg.Haptics).vibrate("right", 1, 0)
    app.step()
    assert runtime.pulses == [(runtime.left, 0.5, 20_000_000), (runtime.right, 1, -1)]


@pytest.mark.parametrize("space", ["LOCAL_FLOOR", "STAGE", "LOCAL"])
def test_the_floor_is_at_zero_in_the_best_space_there_is(runtime, start, space):
    if space != "LOCAL_FLOOR":
        runtime.extensions.remove("XR_EXT_local_floor")
    if space == "LOCAL":
        runtime.spaces.remove(xr.ReferenceSpaceType.STAGE)
    assert start().input.head.position == pytest.approx((0, 1.6, 0))
    assert runtime.base.kind == xr.ReferenceSpaceType[space]


@pytest.mark.parametrize("system", ["linux", "windows"])
def test_the_display_time_is_given_on_the_hosts_clock(runtime, start, request, system):
    from .fake.core import CLOCK_AHEAD

    if system == "windows":
        request.getfixturevalue("windows")
    app = start()
    runtime.display_time += 10**11  # far from now, so that now cannot pass for it
    given = app.step().input
    assert given.host_time_ns == pytest.approx(runtime.display_time - CLOCK_AHEAD, abs=10**9)
    assert runtime.located_at == runtime.display_time


def test_windows_hands_over_both_wgl_handles_whole(runtime, windows, start):
    steps(start(), 2)
    assert runtime.binding == {xr.StructureType.GRAPHICS_BINDING_OPENGL_WIN32_KHR: WGL_HANDLES}
    assert runtime.frames[-1]


@pytest.mark.parametrize("clock", [True, False])
@pytest.mark.parametrize("headless", [True, False])
def test_tracking_draws_nothing_and_always_has_a_valid_time(runtime, start, headless, clock):
    runtime.extensions |= {"XR_MND_headless"} if headless else set()
    runtime.extensions -= set() if clock else {"XR_KHR_convert_timespec_time"}
    assert start("tracking", tracking_hz=1000).input.right.grip.valid
    assert "xrCreateSwapchain" not in runtime.calls
    if headless and clock:
        assert runtime.windows == []
    else:
        assert (runtime.windows[0].visible, set(runtime.frames)) == (False, {None})


def test_tracking_keeps_its_own_rate_however_slow_the_display(runtime, start, monkeypatch):
    app, display, naps = start("tracking", tracking_hz=250), threading.Event(), []
    runtime.after["xrWaitFrame"] = display.wait
    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", naps.append)
        patch.setattr(time, "perf_counter", lambda: 1e9 + sum(naps))
        inputs = steps(app, 6)
    display.set()
    app.world.resource(Loop).device._sample_at = 0
    assert all(given.right.grip.valid for given in inputs)
    assert naps[1:] == pytest.approx([0.004] * 5, abs=1e-6)


def test_the_sample_shows_what_a_controller_does(runtime):
    runtime.left.profile = "htc/vive_controller"
    with sample("inputs")["build"]() as app:
        app.world.resource(Rendering).paint = lambda views: None
        until(app, lambda: app.input.focused)
        runtime.left.inputs = {"trackpad": (0.5, -1), "trigger/value": 1}
        steps(app, 12)
        texts = [label.text for label in app.world.query(ui.Label)]
    assert {"htc/vive_controller", "+0.50 -1.00", "connected, present, focused"} <= set(texts)
    assert {hand for hand, *_ in runtime.pulses} == {runtime.left}
