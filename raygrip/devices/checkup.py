"""Tries each thing that a headset needs, for `raygrip doctor`."""

from __future__ import annotations

import contextlib
import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib import metadata
from typing import Any, Literal

from raygrip.xr.device import DeviceError, NoDisplayError

from .display import Paint
from .gl.cards import card_name, choosing_the_card, is_integrated, is_software
from .gl.current import kept_context
from .gl.libraries import has_display, load_gl

_PACKAGES = ("raygrip", "pyopenxr", "PyOpenGL", "glfw", "numpy", "numba")


@dataclass(frozen=True)
class CheckResult:
    topic: str
    status: Literal["ok", "warning", "problem"]
    summary: str
    cure: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of_error(topic: str, error: DeviceError, **details: Any) -> CheckResult:
        """Such errors give their cause in one sentence, and then the cure."""
        cause, _, cure = str(error).partition(". ")
        return CheckResult(topic, "problem", cause.rstrip(".") + ".", cure or "Restart the runtime.", details)


def examine(paint: Paint = lambda views: None) -> Iterator[CheckResult]:
    """`paint` draws what is shown in the headset."""
    judged: set[str | None] = set()
    for topic, probe in (("python", _python()), ("opengl", _opengl()), ("runtime", _openxr(paint))):
        try:
            for finding in probe:
                card = finding.details.get("card")
                cure = _cure_for_card(card) if card and card not in judged else ""
                judged.add(card)
                yield replace(finding, status="warning", cure=cure) if cure else finding
        except DeviceError as error:
            yield CheckResult.of_error(topic, error)
        except Exception as error:
            cure = "Report this, with the output of `raygrip doctor --json`."
            yield CheckResult(topic, "problem", f"The check failed with {error!r}.", cure)


def _cure_for_card(card: str) -> str:
    if is_software(card):
        return (
            "This draws without a graphics card, which is too slow for a headset. Install the card's driver."
        )
    if is_integrated(card):
        return f"This is the processor's own graphics. If there is a second card, {choosing_the_card()}."
    return ""


def _python() -> Iterator[CheckResult]:
    packages: dict[str, str | None] = dict.fromkeys(_PACKAGES)
    for name in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            packages[name] = metadata.version(name)
    summary = f"{platform.python_implementation()} {platform.python_version()} on {platform.platform()}"
    desktop = {name: os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")}
    yield CheckResult("python", "ok", summary, details={"packages": packages, "desktop": desktop})


def _opengl() -> Iterator[CheckResult]:
    """With a display it is a window's, as a context without one may be on another card."""
    from .gl.offscreen import hidden_window, open_offscreen

    with kept_context():
        try:
            context = hidden_window() if has_display() else open_offscreen()
        except NoDisplayError:
            context = open_offscreen()
        with contextlib.closing(context):
            gl, card = load_gl(), card_name()
            version = gl.glGetString(gl.GL_VERSION).decode(errors="replace")
    yield CheckResult("opengl", "ok", f"{version} on {card}", details={"card": card})


def _openxr(paint: Paint) -> Iterator[CheckResult]:
    from .openxr import load_openxr

    load_openxr()
    from .openxr.survey import survey

    yield from survey(paint)
