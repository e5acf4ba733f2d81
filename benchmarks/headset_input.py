"""Reading all input from Monado, beside the same calls through pyopenxr's wrappers.

Public API offers input only as a part of a frame, and hides the session that both must read. So this
suite takes the app's connection from the inside: its reader for raygrip, and its handles for pyopenxr.
It runs itself in tools/rig/run.sh, which tools/rig/setup.sh prepares.
"""

import ctypes
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import raygrip as rg
from raygrip.xr.input import BUTTONS, SIDES

from .harness import Row, agree, medians
from .release import NO_RASTERISING

ROOT = Path(__file__).parent.parent
AXES, POSES = ("stick", "trackpad"), ("aim", "grip")


class Wrappers:
    """Every request is made once and used again, and the answers become plain tuples."""

    def __init__(self, connection: Any) -> None:
        import xr

        self.xr, self.session, self.actions = xr, connection.session, connection.actions
        self.spaces = [self.session.head.space]
        self.spaces += [self.actions._poses[side, name].space for side in SIDES for name in POSES]
        self.hands = [self.actions._hands[side] for side in SIDES]
        self.buttons, self.axes = (
            [
                xr.ActionStateGetInfo(self.actions._actions[name], hand)
                for hand in self.hands
                for name in names
            ]
            for names in (BUTTONS, AXES)
        )
        self.sync = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(self.actions._set)])
        # The wrapper for joints asks for none of them, so this one function is called through its pointer.
        address = xr.get_instance_proc_addr(self.actions._api.instance, "xrLocateHandJointsEXT")
        self.locate_joints = ctypes.cast(address, xr.PFN_xrLocateHandJointsEXT)
        self.trackers = [connection._reader._joints[side][0]._handle for side in SIDES]
        self.joints = np.zeros(26, [("flags", np.uint64), ("values", np.float32, 8)])
        self.located, self.when = xr.HandJointLocationsEXT(), xr.HandJointsLocateInfoEXT(self.session.space)
        self.located.joint_count = len(self.joints)
        self.located._joint_locations = self.joints.ctypes.data_as(ctypes.POINTER(xr.HandJointLocationEXT))

    def read(self) -> dict[str, list[Any]]:
        xr, session = self.xr, self.session.handle
        xr.sync_actions(session, self.sync)
        buttons = [xr.get_action_state_float(session, info) for info in self.buttons]
        axes = [xr.get_action_state_vector2f(session, info) for info in self.axes]
        return {
            "poses": [self.pose(space) for space in self.spaces],
            "buttons": [state.current_state if state.is_active else None for state in buttons],
            "axes": [(s.current_state.x, s.current_state.y) if s.is_active else (0, 0) for s in axes],
            "profiles": [
                xr.get_current_interaction_profile(session, h).interaction_profile for h in self.hands
            ],
            "joints": [self.hand(tracker) for tracker in self.trackers],
        }

    def pose(self, space: Any) -> tuple[float, ...] | None:
        location, motion = self.xr.locate_space_with_velocity(space, self.session.space, self.session.time)
        if location._location_flags & 3 != 3:
            return None
        p, q, v, w = (
            location.pose.position,
            location.pose.orientation,
            motion.linear_velocity,
            motion.angular_velocity,
        )
        return p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z

    def hand(self, tracker: Any) -> np.ndarray | None:
        self.when.time = self.session.time
        if (
            result := self.xr.check_result(self.locate_joints(tracker, self.when, self.located))
        ).is_exception():
            raise result
        return self.joints["values"].copy() if self.located.is_active else None


def check(sample: Any, theirs: dict[str, list[Any]]) -> None:
    hands = sample.input.left, sample.input.right
    poses = [sample.input.head, *(getattr(hand, name) for hand in hands for name in POSES)]
    agree("poses", [(*p.position, *p.rotation) for p in poses], [p[:7] for p in theirs["poses"]], 1e-5)
    agree(
        "velocities",
        [(*p.velocity, *p.angular_velocity) for p in poses[1:]],
        [p[7:] for p in theirs["poses"][1:]],
        1e-5,
    )
    values = [sample.values[side, name] for side in SIDES for name in BUTTONS]
    agree("buttons", *([-1 if v is None else v for v in each] for each in (values, theirs["buttons"])))
    agree("the trigger is pulled", sample.values["right", "trigger"], 0.75)
    agree("sticks", [getattr(hand, name) for hand in hands for name in AXES], theirs["axes"])
    agree("controllers", [bool(hand.profile) for hand in hands], [bool(p) for p in theirs["profiles"]])
    agree("bare hands", [hand.joints is None for hand in hands], [j is None for j in theirs["joints"]])


def measure() -> list[float]:
    """Inside the rig, with a controller in each hand. The wall clock includes the waits for Monado."""
    from raygrip.app.loop import Loop
    from tests.devices.monado.remote import Remote

    with rg.App(mode="tracking") as app, Remote() as remote:
        remote.left.pose.set((-0.2, 1.1, -0.3))
        remote.right.pose.set((0.2, 1.2, -0.4), rg.Quat.from_euler(yaw_deg=20))
        remote.right.trigger, remote.left.thumbstick[:] = 0.75, (0.25, -0.5)
        remote.send()
        deadline = time.monotonic() + 30
        while app.step().input.right.aim.velocity is None:
            if time.monotonic() > deadline:
                raise TimeoutError("Monado sends no input.")
        connection = app.world.resource(Loop).device.connection
        peer = Wrappers(connection)

        def ours() -> Any:
            connection.session.sample_at(connection.session.time)
            return connection._reader.read()

        check(ours(), peer.read())
        return medians(ours, peer.read, rounds=300, repeat=5, clock=time.perf_counter)


def rows(scale: int) -> Iterator[Row]:
    if scale != 1:
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if not (Path(os.environ.get("XR_RIG_DIR") or cache / "raygrip-rig") / "stamp").exists():
        print("Input is not timed, as there is no Monado. Run tools/rig/setup.sh first.", file=sys.stderr)
        return
    command = [str(ROOT / "tools/rig/run.sh"), sys.executable, "-m", __name__]
    drawing = {name: value for name, value in os.environ.items() if name not in NO_RASTERISING}  # for Monado
    printed = subprocess.check_output(command, cwd=ROOT, env=drawing, text=True)
    ours, theirs = json.loads(printed.splitlines()[-1])
    yield Row("Reading all input from Monado", ours, "pyopenxr's wrappers", theirs, 0.4)


if __name__ == "__main__":
    print(json.dumps(measure()))
