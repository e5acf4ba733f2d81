"""The system's default output device, through miniaudio."""

import atexit
import contextlib
import ctypes
import logging
import sys
import threading
from collections.abc import Generator, Iterator
from typing import Any

from .mixer import Mixer
from .samples import RATE_HZ

_log = logging.getLogger("raygrip")

PERIOD_MS, PERIODS = 10, 4
"""The mixer needs the GIL, so it stays a few periods ahead."""
WATCH_SECONDS = 0.1
REOPEN_SECONDS = 1.0
MOST_STOPS = 3
CLOSE_SECONDS = 2.0


class Speaker:
    """Plays a mixer. A thread opens, watches and closes the device, as each of those can outlast a frame."""

    def __init__(self, mixer: Mixer) -> None:
        self.failure: str | None = None
        """Why there is no sound at present. While it is set, the mixer is not called."""
        self._mixer, self._warned = mixer, False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="raygrip sound", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # the device must not call into an interpreter that is ending

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        """An output may come and go with a headset, so a failed one is tried again."""
        while True:
            try:
                with _quiet_alsa():
                    device = open_device()
            except Exception as error:  # also a library that does not load: the app is of use without sound
                self._fail(f"no audio device could be opened ({error.args[0] if error.args else error!r})")
                if isinstance(error, ImportError):
                    return
            else:
                try:
                    with _quiet_alsa(), device:
                        self._play(device)
                except Exception:
                    _log.debug("The audio device failed.", exc_info=True)
                    self._fail("the audio device stopped")
            if self._closing.wait(REOPEN_SECONDS):
                return

    def _play(self, device: Any) -> None:
        """miniaudio follows a new default output by a stop and a start, and its wrapper misses the start."""
        stops = 0
        while stops < MOST_STOPS:
            if device.running:
                stops = 0
            else:
                stops, self.failure, stream = stops + 1, None, self._stream()
                next(stream)
                device.start(stream)
            if self._closing.wait(WATCH_SECONDS):
                return
        raise OSError("It stops as soon as it is started.")

    def _stream(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield self._mixer.render(count).tobytes()

    def _fail(self, cause: str) -> None:
        if not self._warned:
            _log.warning("raygrip: %s, so the app goes on without sound. Check the system's output.", cause)
        self.failure, self._warned = cause, True


def open_device() -> Any:
    import miniaudio

    return miniaudio.PlaybackDevice(
        miniaudio.SampleFormat.FLOAT32,
        nchannels=2,
        sample_rate=RATE_HZ,
        buffersize_msec=PERIOD_MS,
        callback_periods=PERIODS,
        backends=backends(),
        app_name="raygrip",
    )


def backends() -> list[Any]:
    """In the library's order of preference, without the null one, which would hide that nothing is heard."""
    import miniaudio

    real = miniaudio.get_enabled_backends() - {miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM}
    return sorted(real, key=lambda backend: backend.value)


_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)


@contextlib.contextmanager
def _quiet_alsa() -> Iterator[None]:
    """Without a sound card, ALSA prints some thirty lines. This silences the calling thread only."""
    set_handler = None
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):
            set_handler = ctypes.CDLL("libasound.so.2").snd_lib_error_set_local
    if set_handler is None:
        yield
        return
    set_handler(_IGNORE)
    try:
        yield
    finally:
        set_handler(None)
