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
    """A resource that maps file suffixes to the functions that read them. Use it to add a model format.

    ```python
    from raygrip.loading import ModelNode, Readers


    def read_npy(file):
        return [ModelNode(geometry=rg.PointCloud(np.load(file.path)))]


    app.world.resource(Readers).add(".npy", read_npy)
    ```
    """

    def __init__(self) -> None:
        self._by_suffix: dict[str, Callable[[ModelFile], Iterable[ModelNode]]] = {}

    def add(self, suffix: str, reader: Callable[[ModelFile], Iterable[ModelNode]]) -> None:
        """Register `reader` for the files whose names end in `suffix`, in upper or lower case.

        It replaces any earlier reader for that suffix. `load_async` calls it on another thread.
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
    """The file that is passed to a reader, with methods to load the other files that it refers to.

    To reject a bad file, the reader raises `ValueError`. The file's name is added to the error message.
    """

    def __init__(self, path: Path, readers: Readers, report: Report, outer: tuple[Path, ...] = ()) -> None:
        self.path = path
        """The path of the file."""
        self.size = path.stat().st_size
        """The length of the file in bytes."""
        self._readers, self._report = readers, report
        self._chain = (*outer, path.resolve())
        self._warnings: dict[str, None] = {}
        self._title = printable(str(path))
        self._upright: Quat | None = None
        """What stands the model up, if its format says which way that is. A part of another is not turned."""

    def report(self, progress: float) -> None:
        """Report the reader's progress, from 0 to 1. This raises an error if the job was cancelled."""
        self._report(progress)

    def warn(self, message: str) -> None:
        """Add a warning, which is logged once if the file loads successfully."""
        self._warnings[message] = None

    def read(self, reference: str | PathLike[str]) -> list[ModelNode]:
        """Read another model file in any supported format, and return its nodes. `find` locates it."""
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
        """Return the local path of a file that the model refers to, or `None` if it is not found.

        The reference may have been written on another computer or operating system. A relative path starts at
        `folder`, which defaults to the model's own folder.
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
