"""The ROS 2 messages of both ends. Each reader raises for one that is not fit to use."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base import checks, ros

TARGET_POSE, JOY = "target_pose", "teleop/joy"
JOINT_STATES, CURRENT_POSE, STATUS = "joint_states", "current_pose", "teleop/status"
MOST_JOINTS = 1024

Position: TypeAlias = tuple[float, float, float]
Rotation: TypeAlias = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class JointState:
    """A robot's joints at one time. `velocities` and `efforts` are empty if the robot sends none."""

    names: tuple[str, ...]
    positions: NDArray[np.float64]
    velocities: NDArray[np.float64]
    efforts: NDArray[np.float64]
    stamp_ns: int
    """The time of the state on the robot's clock, which may differ from this machine's."""


@dataclass(frozen=True)
class StampedPose:
    position: Position
    rotation: Rotation
    stamp_ns: int


@dataclass(frozen=True)
class Switch:
    """A Joy message. From the operator, `on` is the clutch. From the robot, it says that it will obey."""

    on: bool
    gripper: float
    stamp_ns: int
    operator: str = ""
    """The header's frame_id, which names the operator who sends it, or the one whom the robot obeys."""


def pack(kind: str, stamp_ns: int, frame_id: str, *fields: object) -> bytes:
    return ros.serialize(ros.stamped(kind, stamp_ns, frame_id, *fields))


def prepare() -> None:
    """rosbags generates each type's code at its first use, which must not be in a frame."""
    for kind in ("Joy", "JointState", "Image", "CompressedImage"):
        ros.store().get_msgdef(f"sensor_msgs/msg/{kind}")
    ros.store().get_msgdef("geometry_msgs/msg/PoseStamped")


def _stamp_of(message: Any) -> int:
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)


def checked_pose(position: Any, rotation: Any, stamp_ns: int) -> StampedPose:
    parts = [checks.number(part, "Each part of a rotation") for part in rotation]
    if len(parts) != 4 or not 0.9 < (length := math.hypot(*parts)) < 1.1:
        raise ValueError(f"A rotation must be a unit quaternion (x, y, z, w), not {parts}.")
    x, y, z, w = (part / length for part in parts)
    return StampedPose(checks.three_floats(position, "A position"), (x, y, z, w), stamp_ns)


def write_pose(pose: StampedPose, frame_id: str) -> bytes:
    return pack("geometry_msgs/PoseStamped", pose.stamp_ns, frame_id, ros.pose(pose.position, pose.rotation))


def read_pose(data: bytes) -> StampedPose:
    message = ros.deserialize("geometry_msgs/PoseStamped", data)
    at, turn = message.pose.position, message.pose.orientation
    return checked_pose((at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w), _stamp_of(message))


def write_switch(switch: Switch) -> bytes:
    axes = np.array([checks.number(switch.gripper, "The gripper", 0, 1)], np.float32)
    return pack("sensor_msgs/Joy", switch.stamp_ns, switch.operator, axes, np.array([switch.on], np.int32))


def read_switch(data: bytes) -> Switch:
    message = ros.deserialize("sensor_msgs/Joy", data)
    if not (len(message.axes) and len(message.buttons)):
        raise ValueError("It needs an axis for the gripper and a button for the clutch.")
    gripper = checks.number(message.axes[0], "The gripper", 0, 1)
    return Switch(bool(message.buttons[0] == 1), gripper, _stamp_of(message), message.header.frame_id)


def checked_joints(names: Sequence[str], columns: Sequence[ArrayLike], stamp_ns: int) -> JointState:
    """Velocities and efforts may be NaN, which is how drivers say that they measure none."""
    positions, velocities, efforts = (np.array(column, np.float64) for column in columns)
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"The joints' names must be a list of strings, not {names!r}.")
    if len(names) > MOST_JOINTS:
        raise ValueError(f"A robot may have {MOST_JOINTS} joints, not {len(names)}.")
    for what, column in (("positions", positions), ("velocities", velocities), ("efforts", efforts)):
        if column.shape != (len(names),) and (column.shape != (0,) or what == "positions"):
            raise ValueError(f"There are {len(names)} joints, but the {what} have the shape {column.shape}.")
    if not np.isfinite(positions).all():
        raise ValueError(f"The joints' positions must be finite, not {positions}.")
    return JointState(tuple(names), positions, velocities, efforts, stamp_ns)


def write_joints(state: JointState) -> bytes:
    columns = state.positions, state.velocities, state.efforts
    return pack("sensor_msgs/JointState", state.stamp_ns, "", list(state.names), *columns)


def read_joints(data: bytes) -> JointState:
    message = ros.deserialize("sensor_msgs/JointState", data)
    columns = message.position, message.velocity, message.effort
    return checked_joints(message.name, columns, _stamp_of(message))
