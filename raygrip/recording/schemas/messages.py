"""What a family of standard messages must be able to say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from raygrip.xr import Pose


class MessageKind(NamedTuple):
    """A type of message, as MCAP describes it."""

    name: str
    schema_encoding: str
    schema: bytes
    encoding: str


class Serialized(NamedTuple):
    kind: MessageKind
    data: bytes


class Family(Protocol):
    """`stamp` is in nanoseconds since 1970, and `frame` is the name of a coordinate frame."""

    profile: str

    def pose(self, stamp: int, frame: str, pose: Pose) -> Serialized: ...
    def poses(self, stamp: int, frame: str, poses: Sequence[Pose]) -> Serialized: ...
    def transforms(self, stamp: int, frame: str, children: dict[str, Pose]) -> Serialized: ...
    def joints(self, stamp: int, names: Sequence[str], values: NDArray[Any]) -> Serialized: ...
    def numbers(self, stamp: int, values: NDArray[Any]) -> Serialized: ...
    def text(self, stamp: int, text: str) -> Serialized: ...
    def compressed_image(self, stamp: int, frame: str, format: str, data: bytes) -> Serialized: ...
    def raw_image(self, stamp: int, frame: str, encoding: str, pixels: NDArray[Any]) -> Serialized: ...
