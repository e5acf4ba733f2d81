"""The real library, on backends that need no hardware."""

import ctypes.util
import os
import sys
import time

import miniaudio
import numpy as np
import pytest

import raygrip as rg
from raygrip.audio import Audio, AudioPlugin, Sound, speaker
from tests.support import python

from .conftest import STEADY, pitch

needs_alsa = pytest.mark.skipif(
    sys.platform != "linux" or not ctypes.util.find_library("asound"), reason="ALSA is missing"
)

THROUGH_ALSA = """
import time, miniaudio, raygrip as rg
from raygrip.audio import Audio, AudioPlugin, Sound, speaker
speaker.backends = lambda: [miniaudio.Backend.ALSA]
world = rg.World()
world.add_plugin(AudioPlugin(world.spawn(rg.Transform())))
for _ in range(2):
    playback = world.resource(Audio).play(Sound.tone(880, 0.2), at=(1, 0, 0))
    while playback.playing:
        world.step(0.01)
        time.sleep(0.001)
"""


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setattr(speaker, "backends", lambda: [miniaudio.Backend.NULL])
    world = rg.World()
    world.add_plugin(AudioPlugin(world.spawn(rg.Transform())))
    yield world
    world.run_schedule(rg.Close)


@pytest.fixture
def devices(monkeypatch):
    opened, open_device = [], speaker.open_device
    monkeypatch.setattr(speaker, "open_device", lambda: opened.append(open_device()) or opened[-1])
    return opened


def step_until(world, done, seconds=0.0):
    """With steps of no length, only a device can end a sound."""
    for _ in range(10_000):
        world.step(seconds)
        if done():
            return True
        time.sleep(0.002)
    return False


def test_the_device_opens_for_the_first_sound_closes_and_opens_again(world, devices, caplog):
    audio = world.resource(Audio)
    for count in (1, 2):
        world.step(0)
        assert audio._speaker is None
        playback = audio.play(Sound.tone(seconds=0.05))
        assert step_until(world, lambda playback=playback: not playback.playing)
        assert len(devices) == count and devices[-1].running
        world.run_schedule(rg.Close)
        assert not devices[-1].running
    assert caplog.messages == []


def test_sound_goes_on_when_the_default_output_changes(world, devices, caplog):
    """miniaudio follows that by a stop and a start."""
    audio = world.resource(Audio)
    audio.play(STEADY, loop=True)
    assert step_until(world, lambda: devices and devices[0].running)
    miniaudio.lib.ma_device_stop(devices[0]._device)
    miniaudio.lib.ma_device_start(devices[0]._device)
    playback = audio.play(Sound.tone(seconds=0.05))
    assert step_until(world, lambda: not playback.playing)
    assert (len(devices), caplog.messages) == (1, [])


@pytest.mark.parametrize("gone", ["from the start", "later"])
def test_without_a_device_sounds_still_end_and_the_next_device_is_used(
    world, devices, monkeypatch, caplog, gone
):
    def refuse(*_):
        raise miniaudio.MiniaudioError("no such device")

    audio = world.resource(Audio)
    monkeypatch.setattr(speaker, "REOPEN_SECONDS", 0.01)
    if gone == "later":
        audio.play(STEADY, loop=True)
        assert step_until(world, lambda: devices and devices[0].running)
    with monkeypatch.context() as unplugged:
        unplugged.setattr(speaker, "open_device", refuse)
        for device in devices:
            device.start = refuse
            device.stop()
        playback = audio.play(STEADY)
        assert step_until(world, lambda: not playback.playing, seconds=0.1)
    playback = audio.play(Sound.tone(seconds=0.05))
    assert step_until(world, lambda: not playback.playing)
    assert len(caplog.messages) == 1 and "without sound" in caplog.text


def test_a_library_that_does_not_load_warns_once(world, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "miniaudio", None)
    for _ in range(3):
        playback = world.resource(Audio).play(STEADY)
        assert step_until(world, lambda playback=playback: not playback.playing, seconds=0.25)
    assert len(caplog.messages) == 1 and "no audio device" in caplog.text


def test_the_null_backend_is_never_chosen():
    assert speaker.backends() and miniaudio.Backend.NULL not in speaker.backends()


def run_through_alsa(folder, configuration):
    (folder / "alsa.conf").write_text(configuration)
    return python("-c", THROUGH_ALSA, env={**os.environ, "ALSA_CONFIG_PATH": str(folder / "alsa.conf")})


@needs_alsa
def test_no_sound_card_prints_one_line(tmp_path):
    done = run_through_alsa(tmp_path, "")
    assert done.returncode == 0
    assert len(done.stderr.splitlines()) == 1 and "no audio device" in done.stderr


@needs_alsa
def test_alsa_is_given_the_panned_tone(tmp_path):
    # This device has no clock, and would fill the disk with silence. So `head` keeps the start only.
    raw = tmp_path / "out.raw"
    keep = f"|head -c 76800 > '{raw}'; cat > /dev/null"
    done = run_through_alsa(tmp_path, f'pcm.default {{ type file; slave.pcm {{ type null }} file "{keep}" }}')
    assert (done.returncode, done.stderr) == (0, "")
    left, right = np.fromfile(raw, np.float32).reshape(-1, 2).T
    assert pitch(right) == 880
    assert (left.max(), right.max()) == pytest.approx((0.078, 0.494), abs=0.002)


def test_the_driver_never_loads_the_library():
    program = (
        "import sys, raygrip as rg; from raygrip.audio import Audio, Sound;"
        "from raygrip.testing import Driver;"
        "user = Driver(rg.App()); user.app.world.resource(Audio).play(Sound.tone()); user.wait(0.2);"
        "user.close(); print(len(user.sounds), 'miniaudio' in sys.modules)"
    )
    done = python("-c", program)
    assert (done.stdout.strip(), done.stderr) == ("1 False", "")
