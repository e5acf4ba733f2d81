"""Foxglove's messages in Protobuf, through its SDK."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import Any

from foxglove import messages as fox
from numpy.typing import NDArray

from raygrip.xr import Pose

from ..format import spell_out
from .messages import MessageKind, Serialized


class FoxgloveFamily:
    profile = ""

    def pose(self, stamp: int, frame: str, pose: Pose) -> Serialized:
        return _message(fox.PoseInFrame(timestamp=_time(stamp), frame_id=frame, pose=_pose(pose)))

    def poses(self, stamp: int, frame: str, poses: Sequence[Pose]) -> Serialized:
        return _message(fox.PosesInFrame(timestamp=_time(stamp), frame_id=frame, poses=[*map(_pose, poses)]))

    def transforms(self, stamp: int, frame: str, children: dict[str, Pose]) -> Serialized:
        transforms = [
            fox.FrameTransform(
                timestamp=_time(stamp),
                parent_frame_id=frame,
                child_frame_id=child,
                translation=fox.Vector3(**pose.position._asdict()),
                rotation=fox.Quaternion(**pose.rotation._asdict()),
            )
            for child, pose in children.items()
        ]
        return _message(fox.FrameTransforms(transforms=transforms))

    def joints(self, stamp: int, names: Sequence[str], values: NDArray[Any]) -> Serialized:
        joints = [fox.JointState(name=n, position=v) for n, v in zip(names, values.tolist(), strict=True)]
        return _message(fox.JointStates(timestamp=_time(stamp), joints=joints))

    def numbers(self, stamp: int, values: NDArray[Any]) -> Serialized:
        """Foxglove has no message for plain numbers, and plots them from JSON."""
        return Serialized(
            _numbers(values.ndim > 0),
            json.dumps(
                {"data": spell_out(values.ravel().tolist() if values.ndim else values.item())}
            ).encode(),
        )

    def text(self, stamp: int, text: str) -> Serialized:
        return _message(fox.Log(timestamp=_time(stamp), level=fox.LogLevel.Info, message=text))

    def compressed_image(self, stamp: int, frame: str, format: str, data: bytes) -> Serialized:
        return _message(fox.CompressedImage(timestamp=_time(stamp), frame_id=frame, format=format, data=data))

    def raw_image(self, stamp: int, frame: str, encoding: str, pixels: NDArray[Any]) -> Serialized:
        image = fox.RawImage(
            timestamp=_time(stamp),
            frame_id=frame,
            height=pixels.shape[0],
            width=pixels.shape[1],
            encoding=encoding,
            step=pixels[0].nbytes,
            data=pixels.tobytes(),
        )
        return _message(image)


def _time(stamp: int) -> fox.Timestamp:
    return fox.Timestamp(*divmod(stamp, 10**9))


def _pose(pose: Pose) -> fox.Pose:
    return fox.Pose(
        position=fox.Vector3(**pose.position._asdict()), orientation=fox.Quaternion(**pose.rotation._asdict())
    )


def _message(message: Any) -> Serialized:
    return Serialized(_kind(message.get_schema), message.encode())


@functools.cache
def _kind(get_schema: Any) -> MessageKind:
    schema = get_schema()
    return MessageKind(schema.name, schema.encoding, schema.data, "protobuf")


@functools.cache
def _numbers(is_array: bool) -> MessageKind:
    data = {"type": "array", "items": {"type": "number"}} if is_array else {"type": "number"}
    schema = json.dumps({"type": "object", "properties": {"data": data}})
    return MessageKind(
        "raygrip.Numbers" if is_array else "raygrip.Number", "jsonschema", schema.encode(), "json"
    )
