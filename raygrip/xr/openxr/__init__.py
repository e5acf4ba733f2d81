"""A headset, through OpenXR. Nothing else imports pyopenxr."""

import contextlib

from ..device import Device, NoDisplayError, NoHeadsetError
from ..gl.libraries import check_not_hidden, has_display, load_glfw
from ..options import HeadsetOptions


def load_openxr() -> None:
    check_not_hidden("xr", "pyopenxr")
    if has_display():
        with contextlib.suppress(NoDisplayError):  # which is reported where a window is needed
            load_glfw()  # before pyopenxr can import it with the wrong window system
    try:
        import xr  # noqa: F401
    except Exception as error:  # it loads native libraries, and refuses macOS
        raise NoHeadsetError(
            f"pyopenxr cannot be loaded here ({error!r}). Headsets need Windows, or Linux with glibc 2.34."
        ) from None


def open_headset(title: str, options: HeadsetOptions, *, draws: bool = True) -> Device:
    load_openxr()
    from .device import Headset

    return Headset(title, options, draws=draws)
