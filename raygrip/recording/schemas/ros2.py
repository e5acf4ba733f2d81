"""ROS 2's messages in CDR, through the type store of rosbags."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.typesys import Stores, get_typestore

from raygrip.xr import Pose

from .messages import MessageKind, Serialized


class Ros2Family:
    profile = "ros2"

    def __init__(self) -> None:
        self._store = get_typestore(Stores.ROS2_HUMBLE)
        self._types: dict[str, Any] = {name.replace("/msg/", "/"): t for name, t in self._store.types.items()}
        self._kinds: dict[str, MessageKind] = {}

    def pose(self, stamp: int, frame: str, pose: Pose) -> Serialized:
        return self._message("geometry_msgs/PoseStamped", self._header(stamp, frame), self._pose(pose))

    def poses(self, stamp: int, frame: str, poses: Sequence[Pose]) -> Serialized:
        return self._message("geometry_msgs/PoseArray", self._header(stamp, frame), [*map(self._pose, poses)])

    def transforms(self, stamp: int, frame: str, children: dict[str, Pose]) -> Serialized:
        stamped, transform, vector, quaternion = (
            self._types[f"geometry_msgs/{name}"]
            for name in ("TransformStamped", "Transform", "Vector3", "Quaternion")
        )
        header = self._header(stamp, frame)
        transforms = [
            stamped(header, child, transform(vector(*pose.position), quaternion(*pose.rotation)))
            for child, pose in children.items()
        ]
        return self._message("tf2_msgs/TFMessage", transforms)

    def joints(self, stamp: int, names: Sequence[str], values: NDArray[Any]) -> Serialized:
        header, unknown = self._header(stamp, ""), np.empty(0)
        return self._message("sensor_msgs/JointState", header, list(names), values, unknown, unknown)

    def numbers(self, stamp: int, values: NDArray[Any]) -> Serialized:
        if not values.ndim:
            return self._message("std_msgs/Float64", float(values))
        dimensions = [
            self._types["std_msgs/MultiArrayDimension"]("", size, int(np.prod(values.shape[axis:])))
            for axis, size in enumerate(values.shape)
        ]
        layout = self._types["std_msgs/MultiArrayLayout"](dimensions, 0)
        return self._message("std_msgs/Float64MultiArray", layout, values.ravel())

    def text(self, stamp: int, text: str) -> Serialized:
        return self._message("std_msgs/String", text)

    def compressed_image(self, stamp: int, frame: str, format: str, data: bytes) -> Serialized:
        header = self._header(stamp, frame)
        return self._message("sensor_msgs/CompressedImage", header, format, np.frombuffer(data, np.uint8))

    def raw_image(self, stamp: int, frame: str, encoding: str, pixels: NDArray[Any]) -> Serialized:
        header, data = self._header(stamp, frame), pixels.view(np.uint8).ravel()
        return self._message("sensor_msgs/Image", header, *pixels.shape, encoding, 0, pixels[0].nbytes, data)

    def _header(self, stamp: int, frame: str) -> Any:
        return self._types["std_msgs/Header"](
            self._types["builtin_interfaces/Time"](*divmod(stamp, 10**9)), frame
        )

    def _pose(self, pose: Pose) -> Any:
        point, quaternion = self._types["geometry_msgs/Point"], self._types["geometry_msgs/Quaternion"]
        return self._types["geometry_msgs/Pose"](point(*pose.position), quaternion(*pose.rotation))

    def _message(self, short_name: str, *fields: Any) -> Serialized:
        message = self._types[short_name](*fields)
        if (name := message.__msgtype__) not in self._kinds:
            definition, _ = self._store.generate_msgdef(name, ros_version=2)
            self._kinds[name] = MessageKind(name, "ros2msg", definition.encode(), "cdr")
        return Serialized(self._kinds[name], bytes(self._store.serialize_cdr(message, name)))
