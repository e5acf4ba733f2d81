"""What `raygrip doctor` finds out from the runtime."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator

import xr

from raygrip.feel import Feel

from ..checkup import Finding, active_manifest
from ..device import DeviceError
from ..input import SIDES, Input, Side
from ..options import HeadsetOptions
from .connection import Connection
from .device import Headset
from .instance import DEPTH, HANDS, HEADLESS, LOCAL_FLOOR, PRESENCE, Instance

TITLE = "raygrip doctor"
CONTROLLER_SECONDS = 5.0

_FEATURES = {
    DEPTH: "depth layer",
    LOCAL_FLOOR: "local floor",
    HANDS: "hand tracking",
    PRESENCE: "presence",
    HEADLESS: "tracking without frames",
}


def survey() -> Iterator[Finding]:
    topic, manifest = "runtime", active_manifest()
    try:
        with contextlib.closing(Instance(TITLE, eye_gaze=True)) as instance:
            summary = f"{instance.runtime} {instance.version}" + (f", from {manifest}" if manifest else "")
            yield Finding(topic, "ok", summary, details={"manifest": manifest})
            yield _extensions(instance)
            topic = "headset"
            instance.find_headset()
            senses = {
                "hands": instance.tracks_hands,
                "eyes": instance.tracks_eyes,
                "presence": instance.senses_presence,
            }
            yield Finding(topic, "ok", instance.headset, details={"senses": senses})
        topic = "session"
        with contextlib.closing(Headset(TITLE, HeadsetOptions(mirror=False, timeout=0))) as headset:
            given = _await_controllers(headset)
            if headset.connection is None or not given.connected:
                raise DeviceError("The headset was lost at once. Check its cable, and restart the runtime.")
            yield _session(headset.connection, given)
            if refused := headset.connection.actions.refused:
                summary = f"The runtime refused those of {', '.join(refused)}."
                yield Finding("bindings", "warning", summary, "Update the runtime if you use one of these.")
            if given.focused:
                yield from (_controller(given, side) for side in SIDES)
    except DeviceError as error:
        yield Finding.of_error(topic, error, manifest=manifest)


def _await_controllers(headset: Headset) -> Input:
    feel, deadline = Feel(), time.monotonic() + CONTROLLER_SECONDS
    while True:
        given = headset.poll(feel)
        if (given.left.aim.valid and given.right.aim.valid) or time.monotonic() > deadline:
            return given


def _extensions(instance: Instance) -> Finding:
    summary = f"{len(instance.offered)} offered"
    for word, wanted in (("with", True), ("without", False)):
        if names := [name for key, name in _FEATURES.items() if (key in instance.offered) == wanted]:
            summary += f"; {word} {', '.join(names)}"
    return Finding("extensions", "ok", summary, details={"offered": instance.offered})


def _session(connection: Connection, given: Input) -> Finding:
    session, stereo = connection.session, connection.stereo
    assert stereo
    known = {int(mode): mode.name for mode in xr.EnvironmentBlendMode}
    rate_hz = round(1e9 / session.display_period) if session.display_period else None
    details = {
        "eye_sizes": stereo.sizes,
        "rate_hz": rate_hz,
        "space": session.space_type.name,
        "depth": bool(stereo.depth_format),
        "blend_modes": [known.get(mode, mode) for mode in session.blend_modes],
    }
    width, height = stereo.sizes[0]
    summary = f"{width} x {height} an eye{f' at {rate_hz} Hz' if rate_hz else ''}, in {details['space']}"
    if given.focused:
        return Finding("session", "ok", summary, details=details)
    cure = (
        "It gets no input, so controllers were not checked. Wear the headset, and close the runtime's menu."
    )
    return Finding("session", "warning", summary, cure, details)


def _controller(given: Input, side: Side) -> Finding:
    hand, topic = given.hand(side), f"{side} hand"
    details = {"profile": hand.profile, "tracked": hand.aim.tracked, "joints": hand.joints is not None}
    if not hand.profile and hand.joints is None:
        return Finding(
            topic, "warning", "No controller.", "Switch it on, and pair it in the runtime.", details
        )
    if not hand.aim.valid and hand.joints is None:
        cure = "Wake it, and hold it in front of the headset."
        return Finding(topic, "warning", f"{hand.profile} is not tracked.", cure, details)
    return Finding(topic, "ok", hand.profile or "A bare hand.", details=details)
