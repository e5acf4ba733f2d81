"""How the OpenXR loader chooses a runtime."""

import contextlib
import ctypes
import os
import platform
import sys
from pathlib import Path

VARIABLE = "XR_RUNTIME_JSON"
AS_A_USER = "Start the program from a terminal that does not run as administrator."


def ignores_variables() -> bool:
    """On Windows, the loader takes no runtime or layer from the environment of an administrator."""
    if sys.platform == "win32":
        return bool(ctypes.WinDLL("shell32").IsUserAnAdmin())
    return False


def switching_runtimes() -> str:
    """How to do that, as the end of a sentence."""
    advice = "choose another runtime in its own settings"
    return advice if ignores_variables() else f"{advice}, or with {VARIABLE}"


def active_manifest() -> str | None:
    """The file by which the loader chooses a runtime."""
    if (chosen := os.environ.get(VARIABLE)) and not ignores_variables():
        return chosen
    if sys.platform == "win32":
        import winreg

        with (
            contextlib.suppress(OSError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Khronos\OpenXR\1") as key,
        ):
            return str(winreg.QueryValueEx(key, "ActiveRuntime")[0])
        return None
    home = os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser()
    folders = [home, *(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    names = f"active_runtime.{platform.machine()}.json", "active_runtime.json"
    files = (Path(folder, "openxr/1", name) for folder in folders for name in names)
    return next((str(file.resolve()) for file in files if file.exists()), None)
