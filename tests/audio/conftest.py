import numpy as np
import pytest

import raygrip as rg
from raygrip.audio import Audio, Sound
from raygrip.testing import Driver

STEADY = Sound(np.full(48_000, 0.5), name="steady")


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        yield user


@pytest.fixture
def audio(user):
    return user.app.world.resource(Audio)


def hear(user, count=64):
    """What a device would be given after the next frame."""
    user.step()
    return user.app.world.resource(Audio)._mixer.render(count)


def level(user):
    """Left and right, once a change has faded in."""
    return hear(user, 600)[-1]


def spectrum(channel):
    """The frequencies, and the amplitude at each."""
    return np.fft.rfftfreq(len(channel), 1 / 48_000), np.abs(np.fft.rfft(channel)) * 2 / len(channel)


def pitch(channel):
    frequencies, amplitudes = spectrum(channel)
    return frequencies[amplitudes.argmax()]
