"""Turns a recording into standard messages in one pass, with ROS's axes and names."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from raygrip._base.extras import missing
from raygrip.scene import Quat, Vec3
from raygrip.xr import Input, Pose
from raygrip.xr.input import BUTTONS, SIDES

from .. import format
from ..container import mcap_writer
from ..images import decode
from ..stream import Stream
from .messages import Family, MessageKind, Serialized

Output: TypeAlias = Iterator[tuple[str, Serialized]]

WORLD = "world"
CAMERA = "camera"
"""Every image's frame. Rerun overlays colour and depth, and shows neither if their frames are unrelated."""
CONTROLS = (*BUTTONS, "stick_x", "stick_y", "trackpad_x", "trackpad_y")


def load_family(schemas: str) -> Family:
    try:
        if schemas == "ros2":
            from .ros2 import Ros2Family

            return Ros2Family()
        from .foxglove import FoxgloveFamily

        return FoxgloveFamily()
    except ImportError as error:
        requirement = "rosbags>=0.11" if schemas == "ros2" else "foxglove-sdk>=0.30"
        raise ImportError(missing("This export", schemas, requirement, error), name=error.name) from None


def convert(stream: Stream, path: Path, family: Family) -> None:
    converter = _Converter(family)
    schemas: dict[MessageKind, int] = {}
    channels: dict[str, int] = {}
    with path.open("wb") as file, mcap_writer(file, family.profile) as mcap:
        mcap.add_metadata("raygrip.source", stream.about)
        for record, source, message in stream.records():
            if not source:
                continue
            for topic, (kind, data) in converter.convert(source, record.log_time, message):
                if kind not in schemas:
                    schemas[kind] = mcap.register_schema(kind.name, kind.schema_encoding, kind.schema)
                if topic not in channels:
                    about = {"offered_qos_profiles": ""} if family.profile == "ros2" else {}
                    channels[topic] = mcap.register_channel(topic, kind.encoding, schemas[kind], about)
                mcap.add_message(channels[topic], record.log_time, data, record.log_time)


class _Converter:
    def __init__(self, family: Family) -> None:
        self._family = family
        self._origin, self._scale = Pose(valid=True), Vec3(1, 1, 1)
        self._topics: dict[tuple[str, bool], str] = {}

    def convert(self, source: str, stamp: int, message: Any) -> Output:
        if source == format.INPUT_TOPIC:
            yield from self._input(stamp, message)
        elif source == format.ORIGIN_TOPIC:
            self._origin = _pose([*message["position"], *message["rotation"]])
            self._scale = Vec3(*map(float, message["scale"]))
        elif source in (format.MARKER_TOPIC, format.DROP_TOPIC):
            yield source, self._text(stamp, message["text" if "text" in message else "name"])
        elif source.startswith(format.CHANNEL_TOPIC):
            yield self._topic(source), self._text(stamp, json.dumps(message["value"], ensure_ascii=False))
        elif source.startswith(format.IMAGE_TOPIC):
            yield self._image(source.removeprefix(format.IMAGE_TOPIC), stamp, message)
        else:
            yield from self._log(format.LOG_TOPIC + source.split("/", 2)[2], stamp, message)

    def _input(self, stamp: int, given: Input) -> Output:
        tracked = {"/head": given.head, "/gaze": given.gaze}
        for side in SIDES:
            hand = given.hand(side)
            tracked |= {f"/{side}/grip": hand.grip, f"/{side}/aim": hand.aim}
            values = [*(getattr(hand, name).value for name in BUTTONS), *hand.stick, *hand.trackpad]
            yield f"/{side}/controls", self._family.joints(stamp, CONTROLS, np.array(values, float))
            if hand.joints is not None:
                joints = [self._in_world(_pose(row)).to_z_up() for row in hand.joints.tolist()]
                yield f"/{side}/joints", self._family.poses(stamp, WORLD, joints)
        tracked |= {self._topic(f"/trackers/{name}"): pose for name, pose in given.trackers.items()}
        poses = {topic: self._in_world(pose).to_z_up() for topic, pose in tracked.items() if pose.valid}
        yield from self._poses(stamp, WORLD, {"/origin": self._origin.to_z_up(), **poses})

    def _log(self, source: str, stamp: int, note: dict[str, Any]) -> Output:
        if note["dtype"] == "str":
            yield self._topic(source), self._text(stamp, note["value"])
            return
        if "data" in note:
            values = np.frombuffer(note["data"], note["dtype"]).reshape(note["shape"]).astype(float)
        else:
            values = np.array(note["value"], float)
        if note.get("pose"):
            if (pose := _pose(values.tolist())).valid:
                frame = note.get("frame_id")
                yield from self._poses(
                    stamp, frame or WORLD, {self._topic(source): pose if frame else pose.to_z_up()}
                )
        elif "names" in note:
            names = [_encodable(name) for name in note["names"]]
            yield self._topic(source, named=True), self._family.joints(stamp, names, values.ravel())
        else:
            yield self._topic(source), self._family.numbers(stamp, values)

    def _image(self, name: str, stamp: int, note: dict[str, Any]) -> tuple[str, Serialized]:
        # One level, so that none is another's /compressed. No name has a newline, so no two become one.
        topic = self._topic(format.IMAGE_TOPIC + name.replace("/", "\n"))
        if len(note["shape"]) == 3:
            image = self._family.compressed_image(stamp, CAMERA, note["format"], note["data"])
            return f"{topic}/compressed", image
        # Tools agree on how raw depth is laid out, and not on compressed depth.
        encoding, dtype = ("16UC1", "<u2") if note["dtype"] == "uint16" else ("mono8", "u1")
        return topic, self._family.raw_image(stamp, CAMERA, encoding, decode(note["data"], dtype))

    def _poses(self, stamp: int, frame: str, poses: dict[str, Pose]) -> Output:
        yield "/tf", self._family.transforms(stamp, frame, {topic[1:]: pose for topic, pose in poses.items()})
        for topic, pose in poses.items():
            yield topic, self._family.pose(stamp, frame, pose)

    def _text(self, stamp: int, text: str) -> Serialized:
        return self._family.text(stamp, _encodable(text))

    def _in_world(self, pose: Pose) -> Pose:
        origin, scaled = self._origin, Vec3(*(a * b for a, b in zip(pose.position, self._scale, strict=True)))
        return Pose(origin.position + origin.rotation * scaled, origin.rotation * pose.rotation, True)

    def _topic(self, source: str, named: bool = False) -> str:
        """A name that ROS accepts, and that no other stream has. A topic has only one type of message."""
        if (source, named) not in self._topics:
            parts = (re.sub(r"[^A-Za-z0-9]+", "_", part) or "_" for part in source[1:].split("/"))
            topic = wanted = "".join(f"/n{part}" if part[0].isdigit() else f"/{part}" for part in parts)
            count = 1
            while topic in self._topics.values():
                count += 1
                topic = f"{wanted.removesuffix('_')}_{count}"
            self._topics[source, named] = topic
        return self._topics[source, named]


def _pose(numbers: list[Any]) -> Pose:
    values = [float(number) for number in numbers[:7]]
    return Pose(Vec3._make(values[:3]), Quat._make(values[3:]), all(map(math.isfinite, values)))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
