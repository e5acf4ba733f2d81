"""ROS 2's messages through rosbags, for exports and the Zenoh bridge. A kind is as in "std_msgs/Header"."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.typesys import Stores, get_typestore


@functools.cache
def store() -> Any:
    return get_typestore(Stores.ROS2_HUMBLE)


def full_name(kind: str) -> str:
    return kind.replace("/", "/msg/")


def make(kind: str, *fields: object) -> Any:
    return store().types[full_name(kind)](*fields)


def stamped(kind: str, stamp_ns: int, frame: str, *fields: object) -> Any:
    time = make("builtin_interfaces/Time", *divmod(stamp_ns, 10**9))
    return make(kind, make("std_msgs/Header", time, frame), *fields)


def serialize(message: Any) -> bytes:
    return bytes(store().serialize_cdr(message, message.__msgtype__))


def deserialize(kind: str, data: bytes) -> Any:
    return store().deserialize_cdr(data, full_name(kind))


def pose(position: Sequence[float], rotation: Sequence[float]) -> Any:
    parts = make("geometry_msgs/Point", *position), make("geometry_msgs/Quaternion", *rotation)
    return make("geometry_msgs/Pose", *parts)


def raw_image(stamp_ns: int, frame: str, encoding: str, pixels: NDArray[Any]) -> Any:
    """The pixels must be contiguous and little-endian."""
    size, data = pixels.shape[:2], pixels.reshape(-1).view(np.uint8)
    return stamped("sensor_msgs/Image", stamp_ns, frame, *size, encoding, 0, pixels[0].nbytes, data)


def compressed_image(stamp_ns: int, frame: str, format: str, data: bytes) -> Any:
    return stamped("sensor_msgs/CompressedImage", stamp_ns, frame, format, np.frombuffer(data, np.uint8))
