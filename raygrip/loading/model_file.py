"""The registry of readers, and the model file that a reader is given."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from raygrip.scene import Quat
from raygrip.scene.geometry import MAX_POINTS, MAX_TRIANGLES
from raygrip.scene.texture import UnreadableImage, decode_image

from . import references
from .conversions import conversion
from .job import Report
from .model_node import ModelNode

AGAIN = "Copy or export it again."
PART_WARNINGS = 4
"""A robot's fifty meshes often share one fault."""
UNDECODABLE = "backslashreplace"
"""Keeps names apart that are not UTF-8. So would "surrogateescape", but `print` raises on its results."""


class Readers:
    """The resource that knows which function reads each kind of model file."""

    def __init__(self) -> None:
        self._by_suffix: dict[str, Callable[[ModelFile], Iterable[ModelNode]]] = {}

    def add(self, suffix: str, reader: Callable[[ModelFile], Iterable[ModelNode]]) -> None:
        """Have `reader` read the files whose names end in `suffix`, in upper or lower case.

        It replaces an earlier reader of that suffix. `load_async` calls it on another thread.
        """
        if not isinstance(suffix, str) or not re.fullmatch(r"(\.[\w+-]+)+", suffix):
            raise ValueError(f'A suffix is the end of a name with its dot, such as ".urdf", not {suffix!r}.')
        if not callable(reader):
            raise TypeError(f"A reader is a function that takes a ModelFile, not {reader!r}.")
        self._by_suffix = self._by_suffix | {suffix.lower(): reader}  # anew, as other threads may be in it

    def _reader_of(self, path: Path) -> Callable[[ModelFile], Iterable[ModelNode]]:
        known = self._by_suffix
        if suffixes := [suffix for suffix in known if path.name.lower().endswith(suffix)]:
            return known[max(suffixes, key=len)]
        cure = conversion(path) or f"Convert it to one of {', '.join(known)}."
        raise ValueError(f"Its format is not supported. {cure}")


class ModelFile:
    """The file that a reader is given, with the means to reach the files that it refers to.

    `path` is where it is, and `size` is its length in bytes. A reader refuses a bad file by raising
    `ValueError`, and the file's name is added to the message.
    """

    def __init__(self, path: Path, readers: Readers, report: Report, outer: tuple[Path, ...] = ()) -> None:
        self.path = path
        self.size = path.stat().st_size
        self._readers, self._report = readers, report
        self._chain = (*outer, path.resolve())
        self._warnings: dict[str, None] = {}
        self._title = printable(str(path))
        self._upright: Quat | None = None
        """What stands the model up, if its format says which way that is. A part of another is not turned."""

    def report(self, progress: float) -> None:
        """Say how much has been read, from 0 to 1. This raises if the job has been cancelled."""
        self._report(progress)

    def warn(self, message: str) -> None:
        """Note something to be logged once, if the file loads."""
        self._warnings[message] = None

    def read(self, reference: str | PathLike[str]) -> list[ModelNode]:
        """The nodes of another model file, in any format that has a reader. It is looked for as by `find`."""
        if not isinstance(reference, str | PathLike):
            raise TypeError(f"read takes the name or path of a file, not {reference!r}.")
        path = self.find(reference if isinstance(reference, str) else Path(reference).as_posix())
        if path is None:
            raise ValueError(f"Its part {reference} is not on this computer. Put it beside the model.")
        if path.resolve() in self._chain:
            raise ValueError(f"It includes {path.name}, which is thereby a part of itself.")
        part = ModelFile(path, self._readers, lambda _: self.report(0), self._chain)
        nodes = part._nodes()
        for warning in part._warnings:
            is_brief = len(self._warnings) < PART_WARNINGS
            self.warn(
                f"{printable(path.name)}: {warning}" if is_brief else "More of its parts have warnings."
            )
        return nodes

    def find(self, reference: str, folder: Path | None = None) -> Path | None:
        """The local file that a reference means, or None. It may come from another system or machine.

        A relative one starts in `folder`, which is this file's unless it is given.
        """
        return references.find(reference, folder or self.path.parent)

    def image(self, name: str, content: Path | bytes | None = None) -> NDArray[Any] | None:
        """Read an image that the model refers to, and return its pixels for a `Texture`.

        `find` locates the image, unless you pass its path or its encoded bytes as `content`. If the image is
        missing or damaged, this adds a warning and returns `None`.
        """
        if content is None and (content := self.find(name)) is None:
            self.warn(f"The texture {name!r} is not on this computer, so its surface is plain.")
            return None
        try:
            file = content if isinstance(content, Path) else io.BytesIO(content)
            return decode_image(file, f"The texture {name!r}")
        except UnreadableImage as error:
            self.warn(f"{error} Its surface is plain.")
            return None

    def _nodes(self) -> list[ModelNode]:
        try:
            if not self.path.is_file():
                raise ValueError("It is not a file. If it is a folder, name the model in it.")
            reader = self._readers._reader_of(self.path)
            with self.path.open("rb") as file:
                start = file.read(64)
            if not start:
                raise ValueError(f"It is empty. {AGAIN}")
            if start.startswith(b"version https://git-lfs"):
                raise ValueError("It is only a Git LFS pointer. Fetch the model with `git lfs pull`.")
            given = reader(self)
            nodes = list(given) if isinstance(given, Iterable) else None
            if nodes is None or not all(isinstance(node, ModelNode) for node in nodes):
                raise TypeError(
                    f"The reader of {self.path} must return a list of ModelNode, not {given!r:.80}."
                )
            if not nodes:
                raise ValueError("It is empty: there is nothing to draw. Check what was selected for export.")
        except ValueError as error:
            named = ValueError(f"{self._title} cannot be loaded. {error}")
            raise named.with_traceback(error.__traceback__) from error.__cause__
        return nodes


def printable(name: str) -> str:
    """The name of a file, in which Python keeps bytes that are not UTF-8 as surrogates."""
    return os.fsencode(name).decode(errors=UNDECODABLE)


def truncated(detail: str) -> ValueError:
    """The error for a file that ends too soon."""
    return ValueError(f"It is truncated: {detail}. {AGAIN}")


def check_limits(*, triangles: int = 0, points: int = 0) -> None:
    """Refuse a file that holds too much."""
    for count, limit, what in ((triangles, MAX_TRIANGLES, "triangles"), (points, MAX_POINTS, "points")):
        if count > limit:
            raise ValueError(f"It has {count:,} {what} or more, and the limit is {limit:,}. Thin them out.")
