"""A headset, through OpenXR. Nothing else imports pyopenxr."""

import contextlib
import importlib
import sys
import types
from collections.abc import Iterator

from raygrip.xr.device import Device, NoDisplayError, NoHeadsetError
from raygrip.xr.options import HeadsetOptions

from ..gl.libraries import check_not_hidden, has_display, load_glfw

_PYTHON_LAYERS = "xr.api_layer.raw_functions"
_REINSTALL = "`python -m pip install --force-reinstall --no-deps pyopenxr`"
_CURES = {
    "win32": f"It needs Python for x64. If this is one, a file is missing or damaged: run {_REINSTALL}.",
    "linux": f"It needs glibc 2.34 or later. If this system has that, run {_REINSTALL}.",
}


def load_openxr() -> None:
    check_not_hidden("xr", "pyopenxr")
    if has_display():
        with contextlib.suppress(NoDisplayError):  # which is reported where a window is needed
            load_glfw()  # before pyopenxr can import it with the wrong window system
    try:
        with _python_layers_deferred():
            import xr  # noqa: F401
    except Exception as error:  # it loads native libraries, and refuses macOS
        cause = f"{type(error).__name__}: {error}".partition(". ")[0].rstrip(".")
        cure = _CURES.get(sys.platform, "Headsets need Windows or Linux.")
        raise NoHeadsetError(f"pyopenxr cannot be loaded here ({cause}). {cure}") from None


@contextlib.contextmanager
def _python_layers_deferred() -> Iterator[None]:
    """Has pyopenxr load its library for API layers in Python when one is made, and not on import.

    On Windows that library needs the debug runtime that only Visual Studio installs. raygrip never uses it.
    """

    def insert_layer(*arguments: object) -> None:
        importlib.import_module(_PYTHON_LAYERS).insertXrApiLayer(*arguments)

    stand_in = types.ModuleType(_PYTHON_LAYERS)
    vars(stand_in)["insertXrApiLayer"] = insert_layer
    sys.modules.setdefault(_PYTHON_LAYERS, stand_in)
    try:
        yield
    finally:
        if sys.modules.get(_PYTHON_LAYERS) is stand_in:
            del sys.modules[_PYTHON_LAYERS]


def open_headset(title: str, options: HeadsetOptions, *, draws: bool = True) -> Device:
    load_openxr()
    from .device import Headset

    return Headset(title, options, draws=draws)
