"""Tries each thing that a headset needs. Run as a module, it prints its findings for `raygrip doctor`."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from .device import DeviceError
from .gl.libraries import load_gl

MARK = "raygrip finding: "
"""Starts each line of ours, as drivers and runtimes print too."""

_PACKAGES = ("raygrip", "pyopenxr", "PyOpenGL", "glfw", "numpy", "numba")
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render", "gdi generic")


@dataclass(frozen=True)
class Finding:
    topic: str
    status: Literal["ok", "warning", "problem"]
    summary: str
    cure: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of_error(topic: str, error: DeviceError, **details: Any) -> Finding:
        """Such errors give their cause in one sentence, and then the cure."""
        cause, _, cure = str(error).partition(". ")
        return Finding(topic, "problem", cause.rstrip(".") + ".", cure or "Restart the runtime.", details)


def examine() -> Iterator[Finding]:
    for topic, probe in (("python", _python), ("opengl", _opengl), ("runtime", _openxr)):
        try:
            yield from probe()
        except DeviceError as error:
            yield Finding.of_error(topic, error)
        except Exception as error:
            cure = "Report this, with the output of `raygrip doctor --json`."
            yield Finding(topic, "problem", f"The check failed with {error!r}.", cure)


def active_manifest() -> str | None:
    """The file by which the loader chooses a runtime."""
    if chosen := os.environ.get("XR_RUNTIME_JSON"):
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


def _python() -> Iterator[Finding]:
    packages: dict[str, str | None] = dict.fromkeys(_PACKAGES)
    for name in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            packages[name] = metadata.version(name)
    summary = f"{platform.python_implementation()} {platform.python_version()} on {platform.platform()}"
    desktop = {name: os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")}
    yield Finding("python", "ok", summary, details={"packages": packages, "desktop": desktop})


def _opengl() -> Iterator[Finding]:
    from .gl.offscreen import open_offscreen

    with contextlib.closing(open_offscreen()):
        gl = load_gl()
        version, renderer = (
            gl.glGetString(name).decode(errors="replace") for name in (gl.GL_VERSION, gl.GL_RENDERER)
        )
    if any(name in renderer.lower() for name in _SOFTWARE_RENDERERS):
        cure = (
            "This draws without a graphics card, which is too slow for a headset. Install the card's driver."
        )
        yield Finding("opengl", "warning", f"{version} on {renderer}", cure)
    else:
        yield Finding("opengl", "ok", f"{version} on {renderer}")


def _openxr() -> Iterator[Finding]:
    from .openxr import load_openxr

    load_openxr()
    from .openxr.survey import survey

    yield from survey()


if __name__ == "__main__":
    for finding in examine():
        print(f"\n{MARK}{json.dumps(asdict(finding))}", flush=True)
