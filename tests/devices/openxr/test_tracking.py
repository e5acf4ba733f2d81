"""Headless sessions, which never lose the focus, and input that freezes."""

from types import SimpleNamespace

import pytest

import raygrip as rg

from .conftest import steps, until
from .test_faults import Result

pytestmark = pytest.mark.gl


@pytest.fixture
def clock(runtime, monkeypatch):
    """Each sample takes 20 ms on the clock by which input is found frozen."""
    runtime.extensions.add("XR_MND_headless")
    clock = SimpleNamespace(perf_counter=lambda: runtime.calls.count("xrSyncActions") / 50)
    monkeypatch.setattr("raygrip.devices.openxr.stillness.time", clock)
    monkeypatch.setattr("raygrip.interaction.clutch.LONGEST_FRAME", 60)  # or a busy machine would let go


@pytest.mark.parametrize("mode", ["tracking", "headset"])
def test_input_that_freezes_lets_go_until_it_moves_again(runtime, clock, start, caplog, mode):
    runtime.jitters = True
    app = start(mode, tracking_hz=1000)
    clutch = app.spawn(rg.Clutch("right"))[rg.Clutch]
    runtime.right.inputs = {"squeeze/value": 1, "thumbstick": (0, 1)}
    assert all(given.right.stick == (0, 1) and clutch.engaged for given in steps(app, 40))

    runtime.jitters = False
    inputs = steps(app, 14)
    assert [given.connected for given in inputs] == [True] * 12 + [False] * 2
    lost = inputs[12]
    assert (lost.focused, lost.head.tracked, lost.right.grip.tracked) == (False, False, False)
    assert (lost.right.stick, lost.right.squeeze.cancelled, lost.right.stick_up.cancelled) == (
        (0, 0),
        True,
        True,
    )
    assert not clutch.engaged

    runtime.jitters = True
    back = app.step().input
    assert (back.connected, back.right.grip.tracked, back.right.squeeze.held) == (True, True, False)
    assert caplog.text.count("has frozen") == 1


def test_one_frozen_hand_lets_go_alone_and_wakes_at_a_press(runtime, clock, start):
    app = start("tracking", tracking_hz=1000)
    runtime.left.inputs = {"thumbstick": (1, 0), "squeeze/value": 1}
    for moving in ([runtime.left, runtime.right], [runtime.right]):
        for _ in range(15):
            for hand in moving:
                hand.position += (1e-4, 0, 0)
            given = app.step().input
    assert (given.connected, given.right.grip.tracked) == (True, True)
    left = given.left
    assert (left.grip.valid, left.grip.tracked, left.stick, left.squeeze.held) == (True, False, (0, 0), False)
    runtime.left.inputs["x/click"] = 1
    assert app.step().input.left.primary.pressed


@pytest.mark.parametrize(
    ("name", "moved", "lost"),
    [
        ("Meta Quest 3 on WiVRn", False, True),
        ("Fake headset", False, False),
        ("Monado: Qwerty HMD", True, False),
    ],
)
def test_only_what_is_known_to_be_a_sensor_may_not_stand_still(runtime, clock, start, name, moved, lost):
    runtime.name, runtime.jitters = name, moved
    app = start("tracking", tracking_hz=1000)
    steps(app, 12)
    runtime.jitters = False
    assert steps(app, 20)[-1].connected != lost


def test_a_headless_session_runs_empty_frames_and_survives_their_refusal(runtime, clock, start, caplog):
    runtime.jitters = runtime.paces_headless = True
    app = start("tracking", tracking_hz=1000)
    until(app, lambda: len(runtime.frames) > 2)
    assert (set(runtime.frames), runtime.windows) == ({None}, [])
    runtime.answers["xrWaitFrame"] = Result.ERROR_FUNCTION_UNSUPPORTED
    assert until(app, lambda: caplog.messages).right.grip.tracked
    assert "without notice of recentring" in caplog.text


def test_a_headless_session_can_be_declined(runtime, clock, start):
    start("tracking", tracking_without_opengl=False)
    assert (runtime.headless, runtime.windows[0].visible) == (False, False)
