"""Loads glfw and OpenGL, and says what to install where that fails."""

import contextlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

from raygrip.xr.device import DeviceError, NoDisplayError, NoGraphicsError

INSTALL_GL = (
    "Install it: on Debian or Ubuntu, `sudo apt install libgl1 libegl1 libgl1-mesa-dri`; "
    "on Fedora, `sudo dnf install mesa-libGL mesa-libEGL mesa-dri-drivers`."
    if sys.platform == "linux"
    else "Install the driver of your graphics card. Remote desktops often have none."
)
GLFW_LOCK = threading.RLock()
"""glfw's state is the whole process's, and apps may run on several threads."""

_VARIANT = "PYGLFW_LIBRARY_VARIANT"


def no_graphics(cause: object) -> NoGraphicsError:
    return NoGraphicsError(f"OpenGL 3.3 is not available ({str(cause).strip().rstrip('.')}). {INSTALL_GL}")


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def check_not_hidden(module: str, package: str) -> None:
    """A script beside the user's own, or that one itself, is imported in place of a package of its name."""
    spec = None if module in sys.modules else importlib.util.find_spec(module)
    if spec is not None and spec.origin is not None and spec.submodule_search_locations is None:
        raise DeviceError(
            f"{spec.origin} hides {package}, which is imported as {module!r}. Rename that file."
        )


def load_glfw() -> Any:
    check_not_hidden("glfw", "the library for windows")
    if chooses := sys.platform == "linux" and has_display() and _VARIANT not in os.environ:
        # A headset needs GLX, which XWayland has too. glfw reads this once, when it is imported.
        os.environ[_VARIANT] = "x11" if os.environ.get("DISPLAY") else "wayland"
    try:
        import glfw
    except (ImportError, OSError) as error:
        raise NoDisplayError(
            f"No window can be opened, as glfw does not load ({error}). Reinstall it."
        ) from None
    finally:
        if chooses:
            os.environ.pop(_VARIANT, None)
    return glfw


@contextlib.contextmanager
def glfw_errors(glfw: Any) -> Iterator[list[str]]:
    """Collect glfw's errors, which it would print as warnings."""
    errors: list[str] = []
    with GLFW_LOCK:
        previous = glfw.set_error_callback(lambda _, text: errors.append(text.decode(errors="replace")))
        try:
            yield errors
        finally:
            glfw.set_error_callback(previous)


def load_gl() -> Any:
    try:
        from OpenGL import GL
    except Exception as error:  # PyOpenGL raises whatever a missing library happens to lead to
        raise no_graphics(error) from None
    return GL
