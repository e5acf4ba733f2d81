"""The display's rate and missed frames, through the fake runtime."""

import time

import pytest

from raygrip.xr import HeadsetOptions

from .conftest import steps

pytestmark = pytest.mark.gl


@pytest.fixture
def on_time(runtime):
    """Display times run far ahead of the clock, so that a slow machine misses none."""
    runtime.display_time = runtime.now() + 10**12


@pytest.mark.parametrize(
    ("wanted", "rate", "said"), [(None, 90, ""), (120, 120, ""), (75, 72, "72, 90, 120 Hz")]
)
def test_the_nearest_rate_is_asked_for_and_told(runtime, start, caplog, wanted, rate, said):
    assert steps(start(display_hz=wanted), 2)[-1].display_hz == rate
    assert [said in message for message in caplog.messages] == [True] * bool(said)


def test_without_the_extension_the_rate_is_that_of_the_frames(runtime, start, caplog):
    runtime.extensions.remove("XR_FB_display_refresh_rate")
    app = start(display_hz=120)
    assert app.input.display_hz == 90
    runtime.period = 12_500_000
    assert app.step().input.display_hz == 80
    assert caplog.text.count("lets no app choose") == 1


def test_late_frames_are_counted_once(runtime, on_time, start):
    app = start()
    assert [given.missed_frames for given in steps(app, 2)] == [0, 0]
    runtime.display_time += 3 * runtime.period
    assert [given.missed_frames for given in steps(app, 2)] == [3, 0]
    runtime.image_timeouts = 10
    assert [given.missed_frames for given in steps(app, 4)] == [0, 1, 1, 0]


def test_an_app_that_is_held_to_half_the_rate_misses_every_other_frame(runtime, on_time, start):
    app = start()
    runtime.period *= 2
    assert [(given.display_hz, given.missed_frames) for given in steps(app, 2)] == [(90, 1)] * 2


@pytest.mark.parametrize("pause", ["worn", "should_render"])
def test_frames_that_nobody_wanted_are_not_missed(runtime, on_time, start, pause):
    app = start()
    setattr(runtime, pause, False)
    inputs = steps(app, 6)
    runtime.display_time += 10**10
    setattr(runtime, pause, True)
    inputs += steps(app, 8)
    assert inputs[-1].focused
    assert sum(given.missed_frames for given in inputs) == 0


def test_tracking_counts_the_samples_that_it_missed(runtime, start, monkeypatch):
    app, now = start("tracking", tracking_hz=100), [1e9]
    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", lambda seconds: now.append(now[-1] + seconds))
        patch.setattr(time, "perf_counter", lambda: now[-1])
        app.step()
        now.append(now[-1] + 0.045)
        assert [given.missed_frames for given in steps(app, 2)] == [3, 0]


@pytest.mark.parametrize(
    "options", [{"display_hz": 0}, {"display_hz": "90"}, {"depth": 0}, {"tracking_without_opengl": 1}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        HeadsetOptions(**options)


def test_options_that_were_pickled_with_fewer_fields_load():
    options = HeadsetOptions.__new__(HeadsetOptions)
    options.__setstate__([0.5, True, False, False, 250.0, 5.0])
    assert options == HeadsetOptions(
        render_scale=0.5, passthrough=True, mirror=False, tracking_hz=250, timeout=5
    )
