"""ROS 2's messages in CDR, through the type store of rosbags."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip._base import ros
from raygrip.xr import Pose

from .messages import MessageKind, Serialized


class Ros2Family:
    profile = "ros2"

    def __init__(self) -> None:
        self._kinds: dict[str, MessageKind] = {}

    def pose(self, stamp: int, frame: str, pose: Pose) -> Serialized:
        place = ros.pose(pose.position, pose.rotation)
        return self._write(ros.stamped("geometry_msgs/PoseStamped", stamp, frame, place))

    def poses(self, stamp: int, frame: str, poses: Sequence[Pose]) -> Serialized:
        places = [ros.pose(pose.position, pose.rotation) for pose in poses]
        return self._write(ros.stamped("geometry_msgs/PoseArray", stamp, frame, places))

    def transforms(self, stamp: int, frame: str, children: dict[str, Pose]) -> Serialized:
        transforms = [
            ros.stamped("geometry_msgs/TransformStamped", stamp, frame, child, _transform(pose))
            for child, pose in children.items()
        ]
        return self._write(ros.make("tf2_msgs/TFMessage", transforms))

    def joints(self, stamp: int, names: Sequence[str], values: NDArray[Any]) -> Serialized:
        unknown = np.empty(0)
        return self._write(
            ros.stamped("sensor_msgs/JointState", stamp, "", list(names), values, unknown, unknown)
        )

    def numbers(self, stamp: int, values: NDArray[Any]) -> Serialized:
        if not values.ndim:
            return self._write(ros.make("std_msgs/Float64", float(values)))
        dimensions = [
            ros.make("std_msgs/MultiArrayDimension", "", size, int(np.prod(values.shape[axis:])))
            for axis, size in enumerate(values.shape)
        ]
        layout = ros.make("std_msgs/MultiArrayLayout", dimensions, 0)
        return self._write(ros.make("std_msgs/Float64MultiArray", layout, values.ravel()))

    def text(self, stamp: int, text: str) -> Serialized:
        return self._write(ros.make("std_msgs/String", text))

    def compressed_image(self, stamp: int, frame: str, format: str, data: bytes) -> Serialized:
        return self._write(ros.compressed_image(stamp, frame, format, data))

    def raw_image(self, stamp: int, frame: str, encoding: str, pixels: NDArray[Any]) -> Serialized:
        return self._write(ros.raw_image(stamp, frame, encoding, pixels))

    def _write(self, message: Any) -> Serialized:
        if (name := message.__msgtype__) not in self._kinds:
            definition, _ = ros.store().generate_msgdef(name, ros_version=2)
            self._kinds[name] = MessageKind(name, "ros2msg", definition.encode(), "cdr")
        return Serialized(self._kinds[name], ros.serialize(message))


def _transform(pose: Pose) -> Any:
    parts = (
        ros.make("geometry_msgs/Vector3", *pose.position),
        ros.make("geometry_msgs/Quaternion", *pose.rotation),
    )
    return ros.make("geometry_msgs/Transform", *parts)
