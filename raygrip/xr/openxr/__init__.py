"""A headset, through OpenXR. Nothing else imports pyopenxr."""

from ..device import Device, NoHeadsetError
from ..gl.libraries import has_display, load_glfw


def open_headset(title: str) -> Device:
    if has_display():
        load_glfw()  # before pyopenxr can import it with the wrong window system
    try:
        import xr  # noqa: F401
    except Exception as error:  # it loads native libraries, and refuses macOS
        raise NoHeadsetError(
            f"pyopenxr cannot be loaded here ({error!r}). Headsets need Windows, or Linux with glibc 2.34."
        ) from None
    from .device import Headset

    return Headset(title)
