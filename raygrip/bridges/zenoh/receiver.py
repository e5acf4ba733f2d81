"""The robot's end. It imports nothing of raygrip's scene or graphics."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from numpy.typing import ArrayLike

from raygrip._base import checks

from . import messages
from .images import write_image
from .messages import Position, Rotation, StampedPose, Switch
from .peer import Endpoints, Peer, checked_topic

_log = logging.getLogger("raygrip")


@dataclass(frozen=True, slots=True)
class RobotCommand:
    """The operator's goal in ROS's axes, with an xyzw quaternion. Follow it only while it is `live`."""

    position: Position = (0.0, 0.0, 0.0)
    rotation: Rotation = (0.0, 0.0, 0.0, 1.0)
    gripper: float = 0.0
    """The gripper's goal, from 0 for open to 1 for closed."""
    expires_ns: int = 0
    """When the command stops being live, on the clock of this machine's `time.perf_counter_ns`."""

    @property
    def live(self) -> bool:
        """Whether the robot should follow the command. If not, the robot should stand still."""
        return time.perf_counter_ns() < self.expires_ns


class CommandGate:
    """Decides which commands are live. All its times are on the robot's own steady clock.

    The operator stamps each command with the stamp of the newest state that it has seen. So a command's age
    is a round trip that the robot can measure alone, and one that waited in a buffer is known to be old.
    """

    def __init__(self, timeout: float, max_gap: float, max_gap_deg: float, epoch_ns: int) -> None:
        self.command = RobotCommand()
        self.actual: StampedPose | None = None
        self.operator = ""
        """Whom it obeys. Any other is ignored until this one has lapsed."""
        self._timeout_ns, self._epoch_ns = round(timeout * 1e9), epoch_ns
        self._max_gap, self._max_gap_deg = max_gap, max_gap_deg
        self._open_until = 0
        self._poses: deque[StampedPose] = deque(maxlen=32)
        self._held: Switch | None = None
        self._lock = threading.Lock()

    def now_ns(self) -> int:
        return self._epoch_ns + time.perf_counter_ns()

    @property
    def ready(self) -> bool:
        """Once this is false, only a released clutch makes it true again."""
        return self.now_ns() < self._open_until

    def take_pose(self, pose: StampedPose) -> None:
        with self._lock:
            self._poses.append(pose)
            self._pair()

    def take_switch(self, switch: Switch) -> None:
        with self._lock:
            if self.ready and switch.operator != self.operator:
                return
            fresh = 0 <= self.now_ns() - switch.stamp_ns < self._timeout_ns
            if not switch.on:  # a stop is obeyed however old it is
                self._held, self.command = None, replace(self.command, expires_ns=0)
                if fresh:
                    self.operator, self._open_until = switch.operator, switch.stamp_ns + self._timeout_ns
            elif fresh and switch.operator == self.operator:
                self._held = switch
                self._pair()

    def _pair(self) -> None:
        if (held := self._held) is None:
            return
        if (pose := next((pose for pose in self._poses if pose.stamp_ns == held.stamp_ns), None)) is None:
            return
        self._held = None
        if not self.ready or not (self.command.live or self._is_near(pose)):
            self._open_until = 0
            return
        self._open_until = held.stamp_ns + self._timeout_ns
        self.command = RobotCommand(
            pose.position, pose.rotation, held.gripper, self._open_until - self._epoch_ns
        )

    def _is_near(self, goal: StampedPose) -> bool:
        if (actual := self.actual) is None:
            return False
        gap = math.dist(goal.position, actual.position)
        cosine = abs(sum(a * b for a, b in zip(goal.rotation, actual.rotation, strict=True)))
        gap_deg = math.degrees(2 * math.acos(min(cosine, 1)))
        if gap <= self._max_gap and gap_deg <= self._max_gap_deg:
            return True
        _log.warning(
            "raygrip: the robot refused to start, as the goal is %.2f m and %.0f degrees away from it. "
            "Give the Clutch start_from=link.where.",
            gap,
            gap_deg,
        )
        return False


class Receiver:
    """The robot's end of a `RobotLink`. It needs no graphics, and any thread may use it.

    ```py
    with Receiver(listen="tcp/192.168.1.20:7447") as receiver:
        while robot.wait_for_next_cycle():
            receiver.send_state(robot.names, robot.joints, robot.hand_pose)
            command = receiver.command
            robot.follow(command) if command.live else robot.hold()
    ```

    A command expires `timeout` seconds after the robot sent the newest state that the operator had seen. Once
    commands have expired, the operator must press the clutch again, with the goal within `max_gap` metres and
    `max_gap_deg` degrees of the robot's hand. The other arguments are as in `RobotLink`.
    """

    def __init__(
        self,
        *,
        listen: Endpoints = (),
        connect: Endpoints = (),
        namespace: str = "",
        frame_id: str = "base_link",
        timeout: float = 0.2,
        max_gap: float = 0.05,
        max_gap_deg: float = 15.0,
        config: Mapping[str, Any] | None = None,
    ) -> None:
        self._gate = CommandGate(
            checks.positive(timeout, "timeout"),
            checks.positive(max_gap, "max_gap"),
            checks.positive(max_gap_deg, "max_gap_deg"),
            time.time_ns() - time.perf_counter_ns(),  # stamps look like ROS's, but never step
        )
        self._frame_id = frame_id
        self._peer = Peer(connect, listen, namespace, config)
        self._peer.open()
        self._peer.subscribe(messages.TARGET_POSE, messages.read_pose, self._gate.take_pose)
        self._peer.subscribe(messages.JOY, messages.read_switch, self._gate.take_switch)

    @property
    def command(self) -> RobotCommand:
        """The newest command. Read it once for each step of the control loop."""
        return self._gate.command

    @property
    def rejected(self) -> int:
        """How many malformed messages were ignored."""
        return self._peer.rejected

    def send_state(
        self,
        names: Sequence[str],
        positions: ArrayLike,
        pose: tuple[ArrayLike, ArrayLike],
        *,
        velocities: ArrayLike = (),
        efforts: ArrayLike = (),
        gripper: float | None = None,
    ) -> None:
        """Send the joints and the hand's (position, rotation) to the operator. Call this at 30 Hz or more.

        `gripper` is the gripper's current setting, and defaults to that of the last command.
        """
        stamp = self._gate.now_ns()
        joints = messages.checked_joints(names, (positions, velocities, efforts), stamp)
        self._gate.actual = actual = messages.checked_pose(*pose, stamp)
        gripper = self.command.gripper if gripper is None else gripper
        status = Switch(self._gate.ready, gripper, stamp, self._gate.operator)
        self._peer.put(messages.STATUS, messages.write_switch(status))
        self._peer.put(messages.CURRENT_POSE, messages.write_pose(actual, self._frame_id))
        self._peer.put(messages.JOINT_STATES, messages.write_joints(joints))

    def send_image(self, topic: str, image: ArrayLike) -> None:
        """Send a colour or depth image. On a topic that ends in /compressed, colour is sent as JPEG."""
        topic = checked_topic(topic)
        self._peer.put(topic, write_image(topic, image, self._gate.now_ns()), bulky=True)

    def close(self) -> None:
        """Disconnect from the network. No command is live afterwards."""
        self._peer.close()
        self._gate.take_switch(Switch(False, 0.0, 0, self._gate.operator))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
