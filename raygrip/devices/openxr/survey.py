"""What `raygrip doctor` finds out from the runtime."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterator

import xr

from raygrip.feel import Feel
from raygrip.xr.device import DeviceError
from raygrip.xr.input import SIDES, Input, Side
from raygrip.xr.options import HeadsetOptions

from ..checkup import CheckResult
from ..display import Paint
from ..gl.cards import sharing_advice
from .connection import Connection
from .device import Headset
from .instance import (
    DEPTH,
    HANDS,
    HEADLESS,
    LOCAL_FLOOR,
    MASK,
    PRESENCE,
    REFRESH_RATE,
    VIVE_TRACKERS,
    XDEVS,
    Instance,
)
from .manifest import AS_A_USER, VARIABLE, active_manifest, ignores_variables

TITLE = "raygrip doctor"
CONTROLLER_SECONDS = 5.0
FRAMES = 30
DRAWING_SECONDS = 15.0

_FEATURES = {
    DEPTH: "depth layer",
    MASK: "visibility mask",
    REFRESH_RATE: "choice of rate",
    LOCAL_FLOOR: "local floor",
    HANDS: "hand tracking",
    PRESENCE: "presence",
    VIVE_TRACKERS: "trackers by role",
    XDEVS: "trackers by serial number",
    HEADLESS: "tracking without frames",
}


def survey(paint: Paint = lambda views: None) -> Iterator[CheckResult]:
    topic, manifest = "runtime", active_manifest()
    try:
        with contextlib.closing(Instance(TITLE, HeadsetOptions(eye_gaze=True))) as instance:
            summary = f"{instance.runtime} {instance.version}" + (f", from {manifest}" if manifest else "")
            yield CheckResult(topic, "ok", summary, details={"manifest": manifest})
            if os.environ.get(VARIABLE) and ignores_variables():
                yield CheckResult(topic, "warning", f"{VARIABLE} is ignored for an administrator.", AS_A_USER)
            yield _extensions(instance)
            topic = "headset"
            instance.find_headset()
            senses = {
                "hands": instance.tracks_hands,
                "eyes": instance.tracks_eyes,
                "presence": instance.senses_presence,
            }
            yield CheckResult(topic, "ok", instance.headset, details={"senses": senses})
        topic = "session"
        with contextlib.closing(Headset(TITLE, HeadsetOptions(mirror=False, timeout=0))) as headset:
            given = _run(headset, paint)
            if headset.connection is None:
                cause = headset.last_error or "The headset was lost at once."
                raise DeviceError(f"{cause} Check the headset's cable, and restart the runtime.")
            if headset.connection.stalled:
                raise DeviceError("The runtime does not answer. Restart it.")
            yield _session(headset.connection, given)
            yield from _frames(headset, headset.connection, given.focused)
            if refused := headset.connection.actions.refused:
                summary = f"The runtime refused those of {', '.join(refused)}."
                yield CheckResult(
                    "bindings", "warning", summary, "Update the runtime if you use one of these."
                )
            if given.focused:
                yield from (_controller(given, side) for side in SIDES)
    except DeviceError as error:
        yield CheckResult.of_error(topic, error, manifest=manifest)


def _run(headset: Headset, paint: Paint) -> Input:
    """Draw until enough frames are shown and both controllers are there, or time is up."""
    feel, start = Feel(), time.monotonic()
    while True:
        given = headset.poll(feel)
        headset.draw(paint)
        seconds, display = time.monotonic() - start, headset.connection and headset.connection.display
        waited = seconds > CONTROLLER_SECONDS
        drawn = display and (display.shown >= FRAMES or (waited and not display.was_due))
        held = given.left.aim.valid and given.right.aim.valid
        if (drawn and (held or waited)) or seconds > DRAWING_SECONDS:
            return given


def _frames(headset: Headset, connection: Connection, focused: bool) -> Iterator[CheckResult]:
    shown, card = connection.display.shown, headset.card
    if shown:
        yield CheckResult(
            "frames", "ok", f"{shown} were shown, drawn on {card}", "", {"card": card, "shown": shown}
        )
        for message in headset.said:
            cause, _, cure = message.partition(". ")
            if "needs to be worn" not in cure:  # which the session's finding says
                yield CheckResult("frames", "warning", f"{cause[0].upper()}{cause[1:]}.", cure)
    elif connection.display.was_due:
        cure = f"Wear the headset where it can track. {sharing_advice(card)}"
        yield CheckResult("frames", "problem", "The runtime wanted frames, and none could be shown.", cure)
    elif focused:  # or else the session's finding says so
        summary = f"The runtime wanted none, so drawing on {card} was not tried."
        yield CheckResult("frames", "warning", summary, "Wear the headset, and run this again.")


def _extensions(instance: Instance) -> CheckResult:
    summary = f"{len(instance.offered)} offered"
    for word, wanted in (("with", True), ("without", False)):
        if names := [name for key, name in _FEATURES.items() if (key in instance.offered) == wanted]:
            summary += f"; {word} {', '.join(names)}"
    return CheckResult("extensions", "ok", summary, details={"offered": instance.offered})


def _session(connection: Connection, given: Input) -> CheckResult:
    session, stereo = connection.session, connection.stereo
    assert stereo
    known = {int(mode): mode.name for mode in xr.EnvironmentBlendMode}
    rate_hz = round(connection.display.rate_hz) or None
    details = {
        "eye_sizes": stereo.sizes,
        "rate_hz": rate_hz,
        "rates_hz": connection.display.rates,
        "space": session.space_type.name,
        "depth": bool(stereo.depth_format),
        "blend_modes": [known.get(mode, mode) for mode in session.blend_modes],
    }
    width, height = stereo.sizes[0]
    summary = f"{width} x {height} an eye{f' at {rate_hz} Hz' if rate_hz else ''}, in {details['space']}"
    if len(connection.display.rates) > 1:
        summary += f"; it offers {', '.join(f'{rate:g}' for rate in connection.display.rates)} Hz"
    if given.focused:
        return CheckResult("session", "ok", summary, details=details)
    cure = (
        "It gets no input, so controllers were not checked. Wear the headset, and close the runtime's menu."
    )
    return CheckResult("session", "warning", summary, cure, details)


def _controller(given: Input, side: Side) -> CheckResult:
    hand, topic = given.hand(side), f"{side} hand"
    details = {"profile": hand.profile, "tracked": hand.aim.tracked, "joints": hand.joints is not None}
    if not hand.profile and hand.joints is None:
        return CheckResult(
            topic, "warning", "No controller.", "Switch it on, and pair it in the runtime.", details
        )
    if not hand.aim.valid and hand.joints is None:
        cure = "Wake it, and hold it in front of the headset."
        return CheckResult(topic, "warning", f"{hand.profile} is not tracked.", cure, details)
    return CheckResult(topic, "ok", hand.profile or "A bare hand.", details=details)
